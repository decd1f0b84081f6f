/* A loaded rule: plain data, with parameters and overrides applied. It belongs to its rule set. */
#pragma once

#include "klaxon/model/alert.h"
#include "klaxon/model/diagnostics.h"
#include "klaxon/rules/expr.h"
#include "klaxon/rules/template.h"
#include "klaxon/rules/trigger.h"

/* A fixed array that KLX_EACH can walk. */
#define KLX_LIST(type)     \
    struct {               \
        type const *items; \
        size_t count;      \
    }

struct klx_text_pair {
    const char *name;
    const char *value;
};

#define KLX_MOST_COLUMNS 32

/* A field whose values an episode keeps for the templates. */
struct klx_column {
    struct klx_named_field source;
    unsigned functions; /* a bit for each klx_function that is applied to it */
};

struct klx_annotation {
    const char *name;
    const struct klx_template *template;
};

/* A label whose value is looked up by that of another. */
struct klx_label_table {
    const char *name;
    const char *from;
    KLX_LIST(struct klx_text_pair) rows; /* each `name` is a glob; the first that matches counts */
    struct klx_position position;
};

/* Whose events a rule sees. Ordered by width; saved state holds these numbers. */
enum klx_scope {
    KLX_SCOPE_ORIGIN,
    KLX_SCOPE_NODE,
    KLX_SCOPE_CLUSTER,
    KLX_SCOPES,
};

extern const char *const klx_scope_names[KLX_SCOPES];

enum klx_condition_kind {
    KLX_GIVEN,     /* a match counts only if the event lies within `length` before it */
    KLX_UNLESS,    /* a match counts only if it does not */
    KLX_RECOVERED, /* an alert is over if no match follows the event for `length` */
};

/* Events of another type that bear on a rule. */
struct klx_rule_condition {
    enum klx_condition_kind kind;
    const char *key; /* the kind, as a rule file spells it */
    struct klx_selector selector;
    enum klx_scope scope;
    bool elsewhere; /* only on another node than the match */
    klx_duration length;
    const struct klx_expr *relapse; /* events of the type that belie a recovery; or NULL */
    uint64_t hash;                  /* tells it from others in saved state */
};

struct klx_rule {
    size_t index; /* in its rule set */
    const char *id;
    const char *alert;
    struct klx_position position;
    bool builtin;
    bool of_pack;      /* built in, or in an exact copy of a built-in file */
    bool follows_pack; /* that, or it rests on a built-in event: an upgrade may change it */

    const struct klx_expr *logs; /* over `component` alone: whose logs it sees; NULL for all */
    struct klx_selector match;   /* each `except` is a further clause of its `where` */
    bool fallback; /* it takes only records that no rule which knows their meaning has matched */
    KLX_LIST(struct klx_named_field) by;
    const struct klx_named_field *weight; /* how many events each stands for; NULL for one */
    struct klx_trigger trigger;
    klx_duration keep_firing_for;
    const struct klx_selector *until; /* or NULL */
    enum klx_scope scope;
    /* Of all that decides when the rule fires: the fields above, and the definitions of the types
     * that they name. State is kept across a reload while it stays the same. */
    uint64_t match_hash;

    /* A change to these two leaves the rule's state sound, so they are not in that hash. */
    KLX_LIST(struct klx_rule_condition) conditions;
    klx_duration max_age; /* of an alert that waits for its `until`, or KLX_NEVER */

    bool merged; /* it or a condition looks beyond one origin: see klaxon/engine/merged.h */
    KLX_LIST(struct klx_named_field) copied; /* all that is read of a match, `by` first */
    uint64_t copy_hash;                      /* of all that reading such a copy rests on */

    KLX_LIST(struct klx_text_pair) params;
    KLX_LIST(struct klx_text_pair) labels;
    enum klx_severity severity; /* as those have it */
    KLX_LIST(struct klx_label_table) label_tables;
    KLX_LIST(struct klx_annotation) annotations;
    KLX_LIST(const char *) removed_annotations; /* which takes away klaxon's own too */
    bool without_samples;                       /* `samples` is one of them */
    KLX_LIST(struct klx_column) columns;

    const struct klx_signal *needs; /* or NULL */
    const char *partial;            /* what it misses even with that signal, or NULL */
};

/* Ordered: of two pieces of evidence, the higher one stands. Saved state holds these numbers. */
enum klx_signal_state {
    KLX_SIGNAL_NOT_READ, /* no log of its components was seen */
    KLX_SIGNAL_UNKNOWN,  /* one was, and it does not tell */
    KLX_SIGNAL_ABSENT,
    KLX_SIGNAL_PRESENT,
};

/* Something that rules need in order to see, such as traces or etcd's log. A log of one of its
 * `components` makes it present or, if it has `present` selectors, unknown until an event tells. */
struct klx_signal {
    size_t index; /* in its rule set */
    const char *name;
    const char *about; /* a noun phrase: "the API server's traces" */
    const char *cure;
    KLX_LIST(const char *) components;
    KLX_LIST(struct klx_selector) present;
    KLX_LIST(struct klx_selector) absent;
    enum klx_signal_state assumed; /* as the user states it; KLX_SIGNAL_NOT_READ if they do not */
};
