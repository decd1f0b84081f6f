#include "file.h"

#include "klaxon/base/file.h"

struct klx_yaml_file *klx_yaml_parse(const char *name, klx_str text, enum klx_yaml_privacy privacy,
                                     struct klx_diagnostics *diagnostics)
{
    if (text.len > KLX_YAML_MAX_BYTES) {
        klx_diagnose_error(diagnostics, (struct klx_position){.file = name},
                           "is larger than the limit of %zu KiB", KLX_YAML_MAX_BYTES / 1024);
        return NULL;
    }
    struct klx_yaml_file *file = klx_alloc(1, sizeof *file);
    file->name = klx_arena_strdup(&file->arena, klx_str_of(name));
    file->privacy = privacy;
    file->diagnostics = diagnostics;
    file->documents = (struct klx_yaml_node){.kind = KLX_YAML_LIST, .file = file};
    klx_yaml_set_source(file, text);
    if (klx_yaml_build_tree(file))
        return file;
    klx_yaml_close(file);
    return NULL;
}

bool klx_yaml_read_file(const char *path, struct klx_buf *text, struct klx_diagnostics *diagnostics)
{
    struct klx_error error;
    text->limit = KLX_YAML_MAX_BYTES;
    if (klx_file_read(path, text, &error))
        return true;
    klx_str cause = klx_str_from(klx_str_of(error.text), strlen(path) + strlen(": "));
    klx_diagnose_error(diagnostics, (struct klx_position){.file = path}, "%.*s", KLX_FMT(cause));
    diagnostics->system_failed |= error.system_failed;
    return false;
}

struct klx_yaml_file *klx_yaml_load(const char *path, enum klx_yaml_privacy privacy,
                                    struct klx_diagnostics *diagnostics)
{
    struct klx_buf text = {0};
    struct klx_yaml_file *file = NULL;
    if (klx_yaml_read_file(path, &text, diagnostics))
        file = klx_yaml_parse(path, klx_buf_view(&text), privacy, diagnostics);
    klx_buf_free(&text);
    return file;
}

void klx_yaml_close(struct klx_yaml_file *file)
{
    if (!file)
        return;
    if (file->privacy == KLX_YAML_PUBLIC)
        klx_diagnostics_quote(file->diagnostics, file->name, klx_buf_view(&file->source));
    klx_arena_free(&file->arena);
    klx_buf_free(&file->source);
    free(file->line_starts.items);
    free(file);
}

const struct klx_yaml_node *klx_yaml_documents(const struct klx_yaml_file *file)
{
    return &file->documents;
}
