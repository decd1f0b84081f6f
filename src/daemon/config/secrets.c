#include "secrets.h"

#include "klaxon/base/encoding.h"
#include "klaxon/base/file.h"

#define LARGEST_FILE (2 * 1024 * 1024) /* several times a bundle of all public authorities */

static bool is_pem(enum klx_secret kind)
{
    return kind == KLX_SECRET_CA || kind == KLX_SECRET_CERTIFICATE || kind == KLX_SECRET_KEY;
}

/* `content` is followed by a NUL. */
static bool is_fit(enum klx_secret kind, const char *path, klx_str content, struct klx_error *error)
{
    struct klx_error cause;
    if (!content.len)
        return klx_fail(error, "%s: is empty", path);
    if (is_pem(kind) && !strstr(content.ptr, "-----BEGIN "))
        return klx_fail(error, "%s: is not in PEM form", path);
    if (strlen(content.ptr) != content.len)
        return klx_fail(error, "%s: is not text: it holds a NUL byte", path);
    if (kind == KLX_SECRET_HEADER && strpbrk(content.ptr, "\r\n"))
        return klx_fail(error, "%s: has more than one line", path);
    if (kind == KLX_SECRET_URL && !klx_url_check(content.ptr, &cause))
        return klx_fail(error, "%s: %s", path, cause.text);
    return true;
}

struct reading {
    struct klx_secrets *secrets;
    struct klx_file_versions *versions;
    struct klx_diagnostics *diagnostics;
    klx_str problem; /* of the credentials at hand */
};

/* It may be saved in any way that the config may: UTF-16, a byte order mark, CRLF. */
static klx_str read_secret(struct reading *reading, enum klx_secret kind, const char *path)
{
    if (!path)
        return (klx_str){0};
    klx_file_versions_add(reading->versions, path);
    struct klx_arena *arena = &reading->secrets->arena;
    struct klx_buf file = {.limit = LARGEST_FILE}, text = {0};
    struct klx_error error;
    bool read = klx_file_read(path, &file, &error);
    klx_decode_lines(klx_buf_view(&file), &text);
    klx_str content = klx_str_trim(klx_buf_view(&text));
    content.ptr = klx_arena_strdup(arena, content);
    klx_buf_free(&text);
    klx_buf_free(&file);
    if (read && is_fit(kind, path, content, &error))
        return content;
    klx_diagnose_error(reading->diagnostics, (struct klx_position){0}, "%s", error.text);
    reading->problem = klx_str_of(klx_arena_format(arena, "%s", error.text));
    reading->secrets->partial = true;
    return (klx_str){0};
}

static klx_str read_headers(struct reading *reading, const struct klx_secret_files *files)
{
    struct klx_buf lines = {0};
    KLX_EACH (header, files->headers) {
        klx_str value = header->value ? klx_str_of(header->value)
                                      : read_secret(reading, KLX_SECRET_HEADER, header->path);
        klx_buf_printf(&lines, "%s: ", header->name);
        klx_buf_add(&lines, value);
        klx_buf_add_byte(&lines, '\n');
    }
    klx_str kept = klx_arena_keep(&reading->secrets->arena, klx_buf_view(&lines));
    klx_buf_free(&lines);
    return kept;
}

static struct klx_credentials read_credentials(struct reading reading,
                                               const struct klx_secret_files *files)
{
    klx_str contents[KLX_SECRET_KINDS];
    for (enum klx_secret kind = 0; kind < KLX_SECRET_KINDS; kind++)
        contents[kind] = read_secret(&reading, kind, files->paths[kind]);
    klx_str headers = read_headers(&reading, files);
    return (struct klx_credentials){
        .url = contents[KLX_SECRET_URL],
        .bearer_token = contents[KLX_SECRET_TOKEN],
        .password = contents[KLX_SECRET_PASSWORD],
        .ca = contents[KLX_SECRET_CA],
        .certificate = contents[KLX_SECRET_CERTIFICATE],
        .key = contents[KLX_SECRET_KEY],
        .headers = headers,
        .problem = reading.problem,
    };
}

struct klx_secrets *klx_secrets_read(const struct klx_config *config,
                                     struct klx_file_versions *versions,
                                     struct klx_diagnostics *diagnostics)
{
    struct klx_secrets *secrets = klx_alloc(1, sizeof *secrets);
    struct klx_arena *arena = &secrets->arena;
    struct reading reading = {secrets, versions, .diagnostics = diagnostics};
    secrets->receivers =
        klx_arena_alloc(arena, config->receivers.count, sizeof *secrets->receivers);
    secrets->sources = klx_arena_alloc(arena, config->sources.count, sizeof *secrets->sources);
    for (size_t i = 0; i < config->receivers.count; i++)
        secrets->receivers[i] = read_credentials(reading, &config->receivers.items[i].files);
    for (size_t i = 0; i < config->sources.count; i++)
        secrets->sources[i] = read_credentials(reading, &config->sources.items[i].files);
    secrets->alerts = read_credentials(
        reading, &(struct klx_secret_files){.paths[KLX_SECRET_TOKEN] = config->alerts_token_file});
    return secrets;
}

void klx_secrets_free(struct klx_secrets *secrets)
{
    if (!secrets)
        return;
    klx_arena_free(&secrets->arena);
    free(secrets);
}

struct klx_receiver klx_secrets_receiver(const struct klx_secrets *secrets,
                                         const struct klx_config *config, size_t index)
{
    struct klx_receiver receiver = config->receivers.items[index].receiver;
    receiver.http.credentials = secrets->receivers[index];
    return receiver;
}
