#include "klaxon/http/credentials.h"

#include "klaxon/base/file.h"

enum {
    MOST_SYSTEM_CA = 4 * 1024 * 1024
};

void klx_http_options_keep(struct klx_http_options *options, struct klx_arena *arena)
{
    options->username = klx_arena_text(arena, options->username);
    options->proxy = klx_arena_text(arena, options->proxy);
    struct klx_credentials *credentials = &options->credentials;
    klx_str *const parts[] = {
        &credentials->url,     &credentials->bearer_token, &credentials->password,
        &credentials->ca,      &credentials->certificate,  &credentials->key,
        &credentials->headers, &credentials->problem,
    };
    for (size_t i = 0; i < KLX_COUNT(parts); i++)
        parts[i]->ptr = klx_arena_strdup(arena, *parts[i]);
}

bool klx_credentials_equal(const struct klx_credentials *a, const struct klx_credentials *b)
{
    return klx_str_equal(a->url, b->url) && klx_str_equal(a->bearer_token, b->bearer_token) &&
           klx_str_equal(a->password, b->password) && klx_str_equal(a->ca, b->ca) &&
           klx_str_equal(a->certificate, b->certificate) && klx_str_equal(a->key, b->key) &&
           klx_str_equal(a->headers, b->headers) && klx_str_equal(a->problem, b->problem);
}

void klx_read_system_ca(struct klx_buf *out)
{
    const char *paths[] = {
        getenv("SSL_CERT_FILE"),
        "/etc/ssl/certs/ca-certificates.crt",
        "/etc/pki/tls/certs/ca-bundle.crt",
    };
    struct klx_error ignored;
    out->limit = MOST_SYSTEM_CA;
    for (size_t i = 0; i < KLX_COUNT(paths) && !out->len; i++)
        if (paths[i] && !klx_file_read(paths[i], out, &ignored))
            klx_buf_free(out);
}
