/* A follower's insides, from the outside in:
 *
 *     source     what the config names: a path, a glob or a unit
 *     origin     one log that a source has found, known by its labels
 *     backend    where an origin's bytes come from: a file set, a pipe or the journal
 *     file set   an origin's files, oldest first
 *     tail       one of those files
 *     cursor     how far a file's content has been delivered; an orphan if the file has vanished
 *
 * origins.c creates and frees them, rescan.c finds the files, follow.c reads the origins
 * round-robin, and positions.c saves and loads them. */
#pragma once

#include "file_set.h"
#include "klaxon/base/map.h"
#include "watcher.h"

/* The source of a loaded origin that none has yet taken up. */
#define KLX_NO_SOURCE SIZE_MAX

struct klx_followed_source {
    struct klx_source *config;
    uint64_t signature; /* to know the source again after a reload */

    bool is_feed;             /* a pipe or the journal, which is one origin and is never scanned */
    struct klx_backend *feed; /* its origin's; NULL if an earlier source has the same labels */

    /* What the last rescan found. */
    bool has_files;
    bool unreachable;         /* some directory could not be read */
    struct klx_error problem; /* empty if there was none */
    struct klx_error absence; /* why it has no files */

    /* What was last sent. */
    enum klx_source_state state;
    char *why;
};

struct klx_followed_origin {
    struct klx_labels labels;
    char *key;
    char *former_key; /* if the config has changed its labels; or NULL */
    size_t source;    /* an index, or KLX_NO_SOURCE */
    struct klx_backend *backend;
    bool announced, resumed;

    enum klx_read_result progress; /* KLX_MORE also when something has woken it */
    klx_mono wake;
    bool behind;       /* KLX_ORIGIN_AT_END is owed */
    klx_mono vanished; /* since when it has had no file; KLX_NEVER while it has one */
};

struct klx_follower {
    struct klx_follow_options options; /* with defaults, and without `sources` */
    KLX_VEC(struct klx_followed_source) sources;
    KLX_VEC(struct klx_followed_origin *) origins;
    struct klx_map by_key;
    size_t next_origin;

    int epoll;
    struct klx_watcher watcher;
    bool started;
    klx_mono last_rescan, next_rescan, stepped;
    uint64_t files_found;
    uint64_t torn_rescans; /* in a row: names changed while they ran */
    struct klx_follow_stats stats;
    char *scratch;
};

/* Drops and adds the labels that `source` says. Returns the origin's key, as a new string. */
char *klx_source_relabel(const struct klx_followed_source *source, struct klx_labels *labels);

/* Takes over `backend`. The origin is announced in the next step. */
struct klx_followed_origin *klx_follower_add(struct klx_follower *follower,
                                             const struct klx_labels *labels, size_t source,
                                             struct klx_backend *backend);

/* Gives an origin that has yet to be announced other labels, which no origin has. */
void klx_follower_relabel(struct klx_follower *follower, struct klx_followed_origin *origin,
                          const struct klx_labels *labels);

/* Sends no message. */
void klx_follower_remove(struct klx_follower *follower, size_t index);

/* Removes every origin, then adds those of pipes and journals. */
void klx_follower_reset(struct klx_follower *follower);

/* Brings every file set up to date with the file system. Sets `context->rescan` if that must be
 * done again soon. */
void klx_follower_rescan(struct klx_follower *follower, struct klx_backend_context *context);
