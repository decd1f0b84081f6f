/* Reads the certificates of a file, a directory tree or a glob. Private keys lie beside them, and
 * only a file's name can tell them apart without opening it. */
#include <fnmatch.h>
#include <sys/stat.h>

#include "input/discover/walk.h"
#include "klaxon/base/clock.h"
#include "klaxon/base/encoding.h"
#include "klaxon/base/file.h"
#include "klaxon/base/path.h"
#include "x509.h"

#define LARGEST_FILE (1024 * 1024)

enum {
    MOST_ENTRIES = 10000 /* files and directories of any kind */
};

struct certificates {
    KLX_VEC(struct klx_certificate) found; /* the first to expire comes last */
    size_t entries;
    klx_time time;
    bool failed;
    struct klx_error error; /* the last of the failures */
};

static bool matches(const char *pattern, const char *path)
{
    return fnmatch(pattern, klx_path_name(klx_str_of(path)).ptr, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* A link may give a key another name. */
static bool is_key(const char *path)
{
    static const char pattern[] = "@(*.key|*.key.*|*key.pem|key|*[-_]key)";
    char *real = klx_real_path(path);
    bool found = matches(pattern, path) || (real && matches(pattern, real));
    free(real);
    return found;
}

/* A .pem file may hold a key too, as the kubelet's do, so it is read only if it is asked for. */
static bool is_wanted(const char *path, bool named)
{
    return (named || matches("*.@(crt|cert|cer)", path)) && !is_key(path);
}

static void read_file(struct certificates *state, const char *path)
{
    struct klx_buf file = {.limit = LARGEST_FILE}, text = {0};
    struct klx_certificate certificate;
    bool read = klx_file_read(path, &file, &state->error);
    klx_decode_lines(klx_buf_view(&file), &text);
    if (read && klx_certificate_read(&certificate, path, klx_buf_view(&text), &state->error))
        KLX_PUSH(state->found, certificate);
    else
        state->failed = true;
    klx_buf_free(&text);
    klx_buf_free(&file);
}

static void on_file(void *context, const char *path, const struct klx_file_info *info, bool named)
{
    struct certificates *state = context;
    if (++state->entries <= MOST_ENTRIES && S_ISREG(info->mode) && is_wanted(path, named))
        read_file(state, path);
}

static bool is_past_limit(void *context, const char *directory)
{
    (void)directory;
    struct certificates *state = context;
    return ++state->entries > MOST_ENTRIES;
}

static void on_problem(void *context, const struct klx_error *error)
{
    struct certificates *state = context;
    state->error = *error;
    state->failed = true;
}

static int latest_first(const void *left, const void *right)
{
    const struct klx_certificate *a = left, *b = right;
    return a->expires_at != b->expires_at ? KLX_ORDER(b->expires_at, a->expires_at)
                                          : strcmp(b->path, a->path);
}

static void release(void *context)
{
    struct certificates *state = context;
    KLX_EACH (certificate, state->found)
        klx_certificate_free(certificate);
    free(state->found.items);
    *state = (struct certificates){0};
}

static void fetch(void *context, const struct klx_source *source, int cancel_fd)
{
    (void)cancel_fd;
    struct certificates *state = context;
    release(state);
    klx_walk(
        &(struct klx_walk){
            .context = state, .file = on_file, .skips = is_past_limit, .problem = on_problem},
        source->target);
    if (state->entries > MOST_ENTRIES)
        state->failed = !klx_fail(&state->error, "has over %d files", MOST_ENTRIES);
    klx_sort(state->found.items, state->found.count, sizeof *state->found.items, latest_first);
    state->time = klx_clock_wall();
}

static void deliver(void *context, const struct klx_source *source, struct klx_input_sink sink)
{
    const struct certificates *state = context;
    KLX_EACH (certificate, state->found)
        klx_certificate_send(certificate, state->time, source, sink);

    if (state->failed) {
        klx_poll_send_outcome(source, sink, KLX_SOURCE_UNREADABLE, state->error.text);
    } else if (!state->found.count) {
        klx_poll_send_outcome(source, sink, KLX_SOURCE_MISSING,
                              "no certificate is there; in a directory only .crt, .cert and .cer "
                              "files are read, and a key is never opened");
    } else {
        const struct klx_certificate *first = &state->found.items[state->found.count - 1];
        char *text = klx_format("%zu read; the first to expire is %s, at %s", state->found.count,
                                first->path, klx_time_text_seconds(first->expires_at).text);
        klx_poll_send_outcome(source, sink, KLX_SOURCE_READING, text);
        free(text);
    }
}

const struct klx_source_kind klx_certificates_source = {
    .number = 4,
    .poll = &(const struct klx_input_ops){sizeof(struct certificates), fetch, deliver, release},
};
