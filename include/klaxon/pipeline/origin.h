/* An origin: one component's stream across rotations and restarts, from bytes to alerts.
 *
 * It has one parser and one engine. Where the input interleaves the logs of several processes, each
 * gets a further engine, labelled `stream` and with what a shipper says of it, so that they are
 * never merged. */
#pragma once

#include "klaxon/engine/engine.h"
#include "klaxon/parse/parser.h"
#include "klaxon/pipeline/merger.h"

struct klx_origin_options {
    struct klx_parse_options parse;
    struct klx_engine_options engine;
    klx_time since, until; /* events outside are dropped; 0 is no bound */
    /* A bit for each label of a stream that stays as the origin has it, or lacks it. */
    unsigned fixed_labels;
    bool component_is_guessed; /* from a file's name, so a stream that names its own keeps that */
};

struct klx_origin_stats {
    struct klx_parse_stats parse;
    struct klx_engine_stats engine; /* summed over its engines */
    uint64_t streams_folded; /* events of streams past the cap, which share the first engine */
    klx_time first, last;    /* the earliest and latest event; 0 before any */
};

struct klx_origin;

struct klx_origin *klx_origin_new(const struct klx_origin_options *options);
void klx_origin_free(struct klx_origin *origin);

/* Write bytes to this, and pause and flush it. Its events go to the origin's engines. */
struct klx_parser *klx_origin_parser(struct klx_origin *origin);

/* For a log that has ended: takes its silent streams as far as the last record, and no further. */
void klx_origin_finish(struct klx_origin *origin);

/* Tells it the wall clock, which until then is its parser's `now`. */
void klx_origin_set_now(struct klx_origin *origin, klx_time wall);

/* Frees the parser of a log that has ended, and with it the statistics. */
void klx_origin_close(struct klx_origin *origin);

/* Feeds an event that no log holds: a probe's, or klaxon's own. */
void klx_origin_feed(struct klx_origin *origin, struct klx_event *event);

/* For the end of old lines: a stream whose lines lag those of others is taken to have fallen silent
 * long ago, and not to have a slow clock, until it logs again. */
void klx_origin_forget_lags(struct klx_origin *origin);

/* Says that nothing was logged for `quiet` after the last event: moves each clock that far past it.
 */
void klx_origin_idle(struct klx_origin *origin, klx_duration quiet);

/* For a log that is never quiet: moves the clocks of the streams that have been silent since the
 * last call on by `elapsed`, but not past the origin's last event. */
void klx_origin_carry_silent(struct klx_origin *origin, klx_duration elapsed);

/* The least `quiet` at which klx_origin_idle() may change an alert, or KLX_NEVER. */
klx_duration klx_origin_next_idle(const struct klx_origin *origin);

/* As the engine's functions of the same names, over all its engines. */
void klx_origin_announce(struct klx_origin *origin);
void klx_origin_each_firing(struct klx_origin *origin, klx_alert_sink *sink, void *context);

/* Adds its streams for the merger. `id` tells the origin from others; `behind` says that its log
 * has more to read. */
void klx_origin_add_members(const struct klx_origin *origin, uint64_t id, bool behind,
                            struct klx_merger_members *members);

/* Whether its merged rules have yet to see what it read a while ago. */
bool klx_origin_has_backlog(const struct klx_origin *origin);

/* The labels of the stream whose event is being fed, for an observer. */
const struct klx_labels *klx_origin_event_labels(const struct klx_origin *origin);

/* Engine 0 always exists. NULL past the last. */
const struct klx_engine *klx_origin_engine(const struct klx_origin *origin, size_t index);

struct klx_origin_stats klx_origin_stats(const struct klx_origin *origin);

/* The parser's and the engines' state. A reload is a save, then a load into a new origin. After a
 * failed load the origin is only fit to be freed. */
void klx_origin_save(const struct klx_origin *origin, struct klx_buf *out);
bool klx_origin_load(struct klx_origin *origin, klx_str saved);
