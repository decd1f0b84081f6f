/* Following logs as they are written, rotated, compressed and deleted: every line once, and each
 * origin's files oldest first. It reads no clock and waits for nothing but the file system:
 *
 *     klx_follower_open(follower, saved);
 *     for (;;) {
 *         klx_follower_step(follower, now);
 *         wait until klx_follower_fd() is readable or klx_follower_deadline() has come;
 *     }
 */
#pragma once

#include "klaxon/input/source.h"

/* From `max_origins` on, a zero or NULL gives the default that is named. */
struct klx_follow_options {
    /* The logs among them are copied. A file that several match belongs to the first. */
    const struct klx_source *sources;
    size_t source_count;
    struct klx_input_sink sink;
    bool poll;                 /* do without inotify, as when the kernel refuses it */
    size_t max_origins;        /* 256; a source with more is unreadable, and says why */
    klx_duration forget_after; /* 10m, so that an origin outlives the edit of a pod's manifest */
    const char *journalctl;    /* "journalctl", looked up in PATH */
};

struct klx_follow_stats {
    uint64_t files;           /* at present */
    uint64_t lag_bytes;       /* written and not yet read; compressed files count as stored */
    uint64_t origins_refused; /* at present, for being past `max_origins` */
    uint64_t files_refused;   /* at present, for being the idlest of too many in their origin */
    uint64_t rotations;       /* files left for a newer one */
    uint64_t truncations;     /* files that were cut or overwritten in place */
    uint64_t read_errors;     /* files that could not be read to their end */
    uint64_t journal_restarts;
    bool polling; /* some files are polled, because inotify is off or cannot see them */
};

struct klx_follower;

/* Touches no file. */
struct klx_follower *klx_follower_new(const struct klx_follow_options *options);

/* Accepts NULL. Ends journalctl and sends no message. */
void klx_follower_free(struct klx_follower *follower);

/* Call it once, before the first step. `saved` is empty, or from klx_follower_save() of a follower
 * with any sources: origins that this one still has are resumed, even while they have no file, and
 * the others never appear. False if `saved` is damaged, and none of it is used. */
bool klx_follower_open(struct klx_follower *follower, klx_str saved);

/* Looks for changes and sends at most about 1 MiB, taking the origins in turn. The first step
 * announces every origin that exists and the state of every source; later ones announce changes. A
 * step without cause does no harm. */
void klx_follower_step(struct klx_follower *follower, klx_mono now);

/* Becomes readable (POLLIN) when a step is due. It stays the same, and is not to be read. */
int klx_follower_fd(const struct klx_follower *follower);

/* When a step is due at the latest. While any origin has more to deliver, that is in the past. */
klx_mono klx_follower_deadline(const struct klx_follower *follower);

/* Whether a step has been made and every origin was at its end after the last one. */
bool klx_follower_caught_up(const struct klx_follower *follower);

struct klx_follow_stats klx_follower_stats(const struct klx_follower *follower);

/* The positions after all that has been sent, by origin key. Touches no file. */
void klx_follower_save(const struct klx_follower *follower, struct klx_buf *out);
