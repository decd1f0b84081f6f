/* The first stage: the pack and the user's files, parsed and sorted into entries. */
#include <sys/stat.h>

#include "klaxon/base/embedded.h"
#include "klaxon/rules/files.h"
#include "loader.h"

extern const struct klx_embedded klx_pack_files[];

enum {
    MOST_ENTRIES = 10000 /* of each kind */
};

struct text {
    const char *name;
    klx_str content;
    bool builtin, of_pack;
};

typedef KLX_VEC(struct text) text_vec;

static void add_text(text_vec *texts, const char *name, klx_str content)
{
    struct text text = {name, content, false, false};
    KLX_EACH (earlier, *texts) {
        if (earlier->builtin && klx_str_equal(earlier->content, content)) {
            *earlier = (struct text){name, content, .of_pack = true};
            return;
        }
    }
    KLX_PUSH(*texts, text);
}

static bool is_first_sight(struct klx_loader *loader, struct klx_map *seen, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    char *identity = klx_arena_format(&loader->scratch, "%ju:%ju", (uintmax_t)status.st_dev,
                                      (uintmax_t)status.st_ino);
    bool first = !klx_map_get(seen, klx_str_of(identity));
    klx_map_put(seen, klx_str_of(identity), identity);
    return first;
}

static void add_paths(struct klx_loader *loader, text_vec *texts)
{
    struct klx_rule_paths paths = {0};
    struct klx_map seen = {0};
    KLX_EACH (path, loader->sources->paths)
        klx_rule_paths_add(&paths, *path, loader->diagnostics);
    KLX_EACH (path, paths) {
        struct klx_buf bytes = {0};
        if (is_first_sight(loader, &seen, *path) &&
            klx_yaml_read_file(*path, &bytes, loader->diagnostics))
            add_text(texts, klx_arena_strdup(&loader->scratch, klx_str_of(*path)),
                     klx_arena_keep(&loader->scratch, klx_buf_view(&bytes)));
        klx_buf_free(&bytes);
    }
    klx_map_free(&seen, NULL);
    klx_rule_paths_free(&paths);
}

/* Most of the pack is tests, and parsing them would be most of every start. */
static klx_str without_final_tests(klx_str content)
{
    size_t start = klx_str_find(content, KLX_STR("\ntests:"));
    if (start == KLX_NOT_FOUND)
        return content;
    klx_str rest = klx_str_from(content, start + 1);
    for (klx_str_cut(&rest, '\n'); rest.len; klx_str_cut(&rest, '\n'))
        if (klx_is_letter(rest.ptr[0]))
            return content;
    return klx_str_head(content, start + 1);
}

static bool has_room(struct klx_loader *loader, const struct klx_entries *entries,
                     const struct klx_yaml_node *node)
{
    if (entries->count < MOST_ENTRIES)
        return true;
    loader->lost_names = true;
    return klx_yaml_fail(node, "this is one more than the limit of %d of its kind", MOST_ENTRIES);
}

/* These need be no maps. */
static void collect_redactions(struct klx_loader *loader, struct klx_rule_file *file,
                               struct klx_yaml_nodes nodes)
{
    for (size_t i = 0; i < nodes.count && has_room(loader, &loader->redactions, &nodes.items[i]);
         i++)
        KLX_PUSH(loader->redactions, (struct klx_entry){.node = &nodes.items[i], .file = file});
}

static void collect(struct klx_loader *loader, struct klx_rule_file *file,
                    struct klx_yaml_nodes nodes, enum klx_key_table_id table,
                    struct klx_entries *entries)
{
    KLX_EACH (node, nodes) {
        if (!has_room(loader, entries, node))
            return;
        size_t errors = loader->diagnostics->errors;
        if (klx_check_map(node, table))
            KLX_PUSH(*entries,
                     (struct klx_entry){node, file, loader->diagnostics->errors == errors});
        else
            loader->lost_names = true;
    }
}

/* A rule that was pasted without the key above it would give a mistake for each of its own. */
static bool is_bare_entry(const struct klx_yaml_node *root)
{
    const struct klx_yaml_node *entry =
        root->kind == KLX_YAML_LIST && root->count ? root->items : root;
    bool is_rule = klx_yaml_get(entry, "alert") != NULL;
    if (!is_rule && !klx_yaml_get(entry, "event"))
        return false;
    klx_yaml_fail(root, "%s stands at the top of the file", is_rule ? "a rule" : "an event");
    klx_yaml_hint(root, "put the line `%s:` above it, and indent it as an item of that list",
                  is_rule ? "rules" : "events");
    return true;
}

static bool is_manifest(const struct klx_yaml_node *root)
{
    if (!klx_yaml_get(root, "apiVersion"))
        return false;
    klx_yaml_fail(root, "this is a Kubernetes manifest, not a rule file");
    klx_yaml_hint(root, "a rule file starts with `rules:`, `events:`, `overrides:` or `tests:`");
    return true;
}

static void collect_document(struct klx_loader *loader, struct klx_rule_file *file,
                             const struct klx_yaml_node *root)
{
    const struct klx_rule_sources *sources = loader->sources;
    size_t errors = loader->diagnostics->errors;
    bool is_map = !is_bare_entry(root) && !is_manifest(root) && klx_check_map(root, KLX_KEYS_FILE);
    loader->lost_names |= loader->diagnostics->errors > errors;
    if (!is_map)
        return;
    collect(loader, file, klx_yaml_one_or_list(klx_yaml_get(root, "events")), KLX_KEYS_DEFINITION,
            &loader->events);
    collect(loader, file, klx_yaml_one_or_list(klx_yaml_get(root, "signals")), KLX_KEYS_SIGNAL,
            &loader->signals);
    collect_redactions(loader, file, klx_yaml_one_or_list(klx_yaml_get(root, "redact")));
    if (file->builtin && sources->no_builtin_rules)
        return;
    collect(loader, file, klx_yaml_one_or_list(klx_yaml_get(root, "rules")), KLX_KEYS_RULE,
            &loader->rules);
    collect(loader, file, klx_yaml_entries(klx_yaml_get(root, "overrides")), KLX_KEYS_OVERRIDE,
            &loader->overrides);
    collect(loader, file, klx_yaml_one_or_list(klx_yaml_get(root, "causes")), KLX_KEYS_CAUSE,
            &loader->causes);
    if (!file->builtin || sources->builtin_tests)
        collect(loader, file, klx_yaml_one_or_list(klx_yaml_get(root, "tests")), KLX_KEYS_TEST,
                &loader->tests);
}

static void parse_text(struct klx_loader *loader, const struct text *text)
{
    bool skip_tests = text->builtin && !loader->sources->builtin_tests;
    size_t errors = loader->diagnostics->errors;
    struct klx_yaml_file *yaml =
        klx_yaml_parse(text->name, skip_tests ? without_final_tests(text->content) : text->content,
                       KLX_YAML_PUBLIC, loader->diagnostics);
    loader->lost_names |= loader->diagnostics->errors > errors;
    if (!yaml)
        return;
    struct klx_rule_file *file = klx_arena_alloc(&loader->scratch, 1, sizeof *file);
    *file =
        (struct klx_rule_file){.yaml = yaml, .builtin = text->builtin, .of_pack = text->of_pack};
    KLX_PUSH(loader->files, file);

    const struct klx_yaml_node *documents = klx_yaml_documents(yaml);
    if (!documents->count && !text->builtin)
        klx_diagnose_warning(loader->diagnostics, klx_yaml_position(documents), "is empty");
    KLX_EACH (root, *documents)
        collect_document(loader, file, root);
}

void klx_load_entries(struct klx_loader *loader)
{
    text_vec texts = {0};
    for (const struct klx_embedded *file = klx_pack_files; file->path; file++) {
        KLX_PUSH(texts, (struct text){klx_arena_format(&loader->scratch, "built-in %s", file->path),
                                      file->content, true, true});
        loader->set->pack_hash = 31 * loader->set->pack_hash + klx_str_hash(file->content);
    }
    size_t errors = loader->diagnostics->errors;
    add_paths(loader, &texts);
    loader->lost_names = loader->diagnostics->errors > errors;
    KLX_EACH (text, loader->sources->texts)
        add_text(&texts, text->name, text->content);

    KLX_EACH (text, texts)
        parse_text(loader, text);
    free(texts.items);
}
