/* Events to alerts, for one origin. It does no I/O and reads no clock, so the same events and
 * ticks always give the same alerts. */
#pragma once

#include "klaxon/model/alert.h"
#include "klaxon/rules/ruleset.h"

enum klx_change {
    KLX_FIRED,
    KLX_RESOLVED,
    KLX_CAME_AND_WENT, /* it ended before klx_engine_announce() had reported it as fired */
    KLX_STILL_FIRING,
};

/* Takes ownership of `alert`. It must not call the engine. */
typedef void klx_alert_sink(void *context, struct klx_alert *alert, enum klx_change change);

/* How near a group is to its rule's trigger. */
struct klx_progress {
    const struct klx_rule *rule;
    klx_str group; /* for people: `webhook="a.example.com"`; empty without `by` */
    klx_time time;
    klx_value reached; /* a number of events or a duration ... */
    klx_value needed;  /* ... and the one at which the trigger holds */
    bool firing;
};

/* Watches the engine at work. Any function may be NULL. */
struct klx_observer {
    /* Every event, base or derived, before the rules see it. */
    void (*event)(void *context, struct klx_event *event);
    /* After each event that a rule matched, unless its trigger has no use for it (a known value),
     * when a deadline makes a trigger hold, and when `not_followed_by` gets its answer. */
    void (*progress)(void *context, const struct klx_progress *progress);
    void *context;
    /* By type, whether `event` has a use for it; NULL for all. It must outlive the engine. */
    const bool *types;
    /* A `given` or an `unless` has dropped a match. */
    void (*dropped)(void *context, const struct klx_rule *rule,
                    const struct klx_rule_condition *by);
    bool ignores_learners; /* `progress` has no use for the rules that learn what is usual */
};

/* The memory that the groups of several engines share, all on one thread. As it fills, evidence
 * stops growing. Then the new groups of a rule are folded into its overflow group: first those of
 * `info` rules, then of warnings, and last of critical ones. */
struct klx_budget {
    size_t limit, used; /* bytes */
};

struct klx_engine_options {
    const struct klx_ruleset *rules; /* must outlive the engine */
    const struct klx_labels *labels; /* the origin's, which are copied; or NULL */
    klx_alert_sink *sink;            /* NULL derives events for the observer, and runs no rule */
    void *context;
    struct klx_observer observer;
    struct klx_budget *budget; /* must outlive the engine; NULL for none */
};

struct klx_engine_stats {
    uint64_t events;           /* base events */
    uint64_t late_events;      /* slightly behind the clock, and counted as now */
    uint64_t stale_events;     /* too old for a rule of a wider scope when they reached it */
    uint64_t clock_jumps;      /* far behind it, so that the timers were rebased */
    uint64_t groups;           /* held now */
    uint64_t groups_evicted;   /* idle ones, dropped at the cap */
    uint64_t overflow_events;  /* folded into a group labelled overflow="true" */
    uint64_t evidence_dropped; /* values that a cap kept out of an alert's text */
    uint64_t regex_cutoffs;
    const char *last_cutoff; /* "FILE:LINE" of that regex, or NULL */
};

struct klx_engine;

struct klx_engine *klx_engine_new(const struct klx_engine_options *options);
void klx_engine_free(struct klx_engine *engine);

/* Applies the deadlines before a base event's time, then the event. Rules and the observer
 * find in it `phase`, `version`, `uptime` and, unless it has its own, `component`. Episodes that
 * end go to the sink. */
void klx_engine_feed(struct klx_engine *engine, struct klx_event *event);

/* Applies every deadline up to and including `now`. An earlier time than the clock's, or any time
 * before the first event, changes nothing. */
void klx_engine_advance(struct klx_engine *engine, klx_time now);

/* The clock, or KLX_NEVER before the first event. */
klx_time klx_engine_now(const struct klx_engine *engine);

/* No alert changes before this time unless an event comes; KLX_NEVER if none ever would. */
klx_time klx_engine_deadline(const struct klx_engine *engine);

/* Gives the sink, as KLX_FIRED, each open episode that it has not been told of. Call it when the
 * input at hand is drained, so that an alert's first text holds all the evidence. */
void klx_engine_announce(struct klx_engine *engine);

/* Whether an episode is open. */
bool klx_engine_is_firing(const struct klx_engine *engine);

/* Renders every open episode afresh and gives it to `sink` as KLX_STILL_FIRING. */
void klx_engine_each_firing(struct klx_engine *engine, klx_alert_sink *sink, void *context);

/* The origin's labels, with a `component` that was learned from the log if they had none. */
const struct klx_labels *klx_engine_labels(const struct klx_engine *engine);

/* Overwrites the secrets in text that is yet to be parsed, by the `redact` patterns in force. */
void klx_engine_mask_secrets(const struct klx_engine *engine, char *text, size_t length);

/* What the last `started` event gave; missing if unknown. */
klx_value klx_engine_version(const struct klx_engine *engine);

/* What the log has shown of a signal since the process last started. */
enum klx_signal_state klx_engine_signal(const struct klx_engine *engine,
                                        const struct klx_signal *signal);

struct klx_engine_stats klx_engine_stats(const struct klx_engine *engine);

/* Everything but the statistics, with a section per rule under its id and `match_hash`. */
void klx_engine_save(const struct klx_engine *engine, struct klx_buf *out);

/* Loads into a new engine, perhaps with other rules. A rule without a section starts empty. An
 * announced episode whose rule is gone or changed goes to the sink as KLX_RESOLVED; one whose
 * labels have changed does so too, and is announced again under the new ones. But if the pack has
 * changed too, the change to a rule that follows it is taken for the upgrade's, and the episode
 * goes on. False if `saved` is damaged: the engine is then only fit to be freed. */
bool klx_engine_load(struct klx_engine *engine, klx_str saved);
