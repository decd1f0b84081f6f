/* The interface between `watch` and every kind of input: a source says what to read, and messages
 * say what was read.
 *
 * A new kind is a file that defines a klx_source_kind, in src/input/follow if it gives a log and in
 * src/input/poll if it gives events, and a row in src/daemon/config/sources.c. */
#pragma once

#include "klaxon/http/client.h"
#include "klaxon/model/event.h"
#include "klaxon/model/labels.h"

struct klx_source {
    const struct klx_source_kind *kind;
    const char *name;               /* unique, and fit to show */
    const char *target;             /* a path, a unit or a URL */
    struct klx_labels labels;       /* added to those of its origins, which they overrule */
    const char *const *drop_labels; /* removed first; origins that then look alike are one */
    size_t drop_label_count;
    bool optional; /* it is no problem that it is missing */

    /* Of a polled source. */
    klx_duration every;
    struct klx_http_options http;
    struct klx_series_names series; /* those that rules name */
};

enum klx_source_state {
    KLX_SOURCE_READING,
    KLX_SOURCE_MISSING,    /* it has no file at present, or nothing answers */
    KLX_SOURCE_UNREADABLE, /* some of it cannot be read; the rest still is */
    KLX_SOURCE_ENDED,      /* stdin or a pipe has been closed, and all of it delivered */
};

enum klx_input_message_type {
    /* The origin `key` of `source` has appeared, with `labels`. See `start`. If the config has
     * changed its labels, `text` is the key that it had. */
    KLX_ORIGIN_APPEARED,
    /* `text` is whole lines of one file, as UTF-8. Only a line of over 256 KiB comes in pieces,
     * with nothing else of this origin between them, and only a file's last line may lack its
     * newline. */
    KLX_ORIGIN_BYTES,
    /* A file has been left for a newer one, or given up. Any unfinished line ends here. */
    KLX_ORIGIN_FILE_ENDED,
    /* All that has been written so far is delivered. It comes once after a log has appeared and
     * once after each run of bytes; until then the origin's clock must not be advanced. */
    KLX_ORIGIN_AT_END,
    /* A polled source gives `event`. Its one origin has the source's name as its key. */
    KLX_ORIGIN_EVENT,
    /* The origin has had no file for a long time. */
    KLX_ORIGIN_GONE,

    /* `source` is in `state`. Unless that is reading, `text` names the path and the cause. */
    KLX_SOURCE_STATE,
    /* A poll of `source` is over. `text` is the outcome, in one line. */
    KLX_SOURCE_POLLED,
    /* The saved positions are damaged, so every log is read from its start. */
    KLX_POSITIONS_LOST,
};

struct klx_origin_start {
    bool resumed;     /* it goes on from a saved position, and not from the start of its files */
    bool initial;     /* it was there when following began */
    bool piped;       /* it holds nothing from before that */
    uint64_t backlog; /* bytes to read, as stored */
};

struct klx_poll_outcome {
    bool ok;
    int code; /* an HTTP status, or 0 */
    klx_duration duration;
};

/* All that it points to is borrowed for the call. */
struct klx_input_message {
    enum klx_input_message_type type;
    const char *source; /* its name */
    const char *key;    /* of the origin, the same in every run */
    klx_str text;
    struct klx_labels labels;
    union {
        struct klx_origin_start start;
        klx_time modified; /* at an end: when the newest data was written; 0 if that is unknown */
        struct klx_event *event;
        struct klx_poll_outcome poll;
        struct {
            enum klx_source_state state;
            unsigned tolerated; /* times in a row, before it replaces a known state */
        };
    };
};

struct klx_input_sink {
    void (*take)(void *context, const struct klx_input_message *message);
    void *context;
};

static inline void klx_input_send(struct klx_input_sink sink, struct klx_input_message message)
{
    sink.take(sink.context, &message);
}

/* An input alternates between fetching, on a thread of its own, and delivering, on the main loop.
 * The two never overlap, so its state needs no lock and holds one result at most. The state of a
 * polled source outlasts a reload, which may drop a result and change all but the target. */
struct klx_input_ops {
    size_t size; /* of the state, which starts as all zeros */

    /* May block. It should return soon after `cancel_fd` has become readable. */
    void (*fetch)(void *state, const struct klx_source *source, int cancel_fd);

    /* Sends what was fetched, and must not block. */
    void (*deliver)(void *state, const struct klx_source *source, struct klx_input_sink sink);

    /* Frees what the state holds, on the input's thread. */
    void (*release)(void *state);
};

struct klx_backend;

/* It has one of `open_feed` and `poll`. */
struct klx_source_kind {
    uint64_t number; /* in signatures, and so in saved state */

    /* The backend of the source's one origin, whose labels it sets; NULL if `target` names files to
     * search for. The backend adds its descriptors to `epoll` as it opens them. */
    struct klx_backend *(*open_feed)(const char *target, int epoll, struct klx_labels *labels);

    const struct klx_input_ops *poll;
};

/* A file, a pipe, a directory tree, a glob, or "-" for stdin. */
extern const struct klx_source_kind klx_path_source;
/* A systemd unit, read through journalctl. */
extern const struct klx_source_kind klx_journal_source;
/* The URL of an API server's /readyz. */
extern const struct klx_source_kind klx_probe_source;
/* The URL of a component's /metrics. */
extern const struct klx_source_kind klx_metrics_source;
/* A certificate's file, a directory tree or a glob. */
extern const struct klx_source_kind klx_certificates_source;

static inline bool klx_source_is_log(const struct klx_source *source)
{
    return !source->kind->poll;
}

/* A hash of all that decides which origins a log gives. It is stored, so it must not change. */
uint64_t klx_source_signature(const struct klx_source *source);

/* Removes the labels that `source` drops. */
void klx_source_drop_labels(const struct klx_source *source, struct klx_labels *labels);

/* A copy that borrows nothing. Only such a copy is for klx_source_free(), which accepts NULL. */
struct klx_source *klx_source_copy(const struct klx_source *source);
void klx_source_free(struct klx_source *copy);
