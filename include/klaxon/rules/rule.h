/* A loaded rule: plain data, with parameters and overrides applied. It belongs to its rule set. */
#pragma once

#include "klaxon/model/diagnostics.h"
#include "klaxon/rules/expr.h"
#include "klaxon/rules/template.h"

/* A fixed array that KLX_EACH can walk. */
#define KLX_LIST(type)     \
    struct {               \
        type const *items; \
        size_t count;      \
    }

struct klx_named_field {
    const char *name; /* as written: "webhook", "attrs.name" */
    klx_field field;
    enum klx_kind kind; /* an `attrs.*` value is a string, to be parsed if this says otherwise */
    bool unbounded;     /* takes ever new values */
    bool lower_case;    /* never has a capital letter */
    const char *label;  /* the label that it gives in `by`: "some_key" for attrs.some-key */
    const char *const *values; /* all that it can take, up to a NULL; or NULL if that is open */
};

struct klx_text_pair {
    const char *name;
    const char *value;
};

/* The events of a type for which an expression holds. */
struct klx_selector {
    klx_type_id type;
    const struct klx_expr *where; /* or NULL */
};

enum klx_trigger_kind {
    KLX_TRIGGER_EACH, /* the rule names no trigger */
    KLX_TRIGGER_COUNT,
    KLX_TRIGGER_PERSISTS,
    KLX_TRIGGER_ABSENT,
    KLX_TRIGGER_NOT_FOLLOWED_BY,
    KLX_TRIGGER_ANOMALY,
    KLX_TRIGGER_NEW_VALUE,
    KLX_TRIGGER_KINDS,
};

/* Its key in a rule, such as "count"; NULL for KLX_TRIGGER_EACH. */
const char *klx_trigger_name(enum klx_trigger_kind kind);

#define KLX_MAX_AT_LEAST 100000

struct klx_trigger {
    enum klx_trigger_kind kind;
    union {
        struct {
            size_t at_least;
            klx_duration within;
            const struct klx_named_field *distinct; /* or NULL */
        } count;
        struct {
            klx_duration length; /* the key `for` */
            klx_duration gap;
        } persists;
        struct {
            klx_duration length; /* the key `for` */
            klx_duration forget_after;
        } absent;
        struct {
            struct klx_selector next;
            klx_duration within;
        } not_followed_by;
        struct {
            const struct klx_named_field *of; /* NULL for `of: rate` */
            klx_duration window;              /* what is compared with the baseline (1m) */
            klx_duration learn;               /* no alert before this much was seen (1h) */
            size_t at_least; /* events in a window, below which it is no incident (10) */
            double factor;   /* times the usual, at least (3) */
        } anomaly;
        struct {
            const struct klx_named_field *of;
            klx_duration learn;
            size_t at_least;     /* how often the new value must come (1) */
            klx_duration within; /* in this time (10m) */
        } new_value;
    };
};

/* A field whose values an episode keeps for the templates. */
struct klx_column {
    struct klx_named_field source;
    unsigned functions; /* a bit for each klx_function that is applied to it */
};

struct klx_annotation {
    const char *name;
    const struct klx_template *template;
};

struct klx_rule {
    size_t index; /* in its rule set */
    const char *id;
    const char *alert;
    struct klx_position position;
    bool builtin;

    struct klx_selector match; /* each `except` is one more clause of its `where` */
    KLX_LIST(struct klx_named_field) by;
    struct klx_trigger trigger;
    klx_duration keep_firing_for;
    const struct klx_selector *until; /* or NULL */
    /* Of all that decides when the rule fires: the fields above, and the definitions of the types
     * that they name. State is kept across a reload while it stays the same. */
    uint64_t match_hash;

    KLX_LIST(struct klx_text_pair) params;
    KLX_LIST(struct klx_text_pair) labels;
    KLX_LIST(struct klx_annotation) annotations;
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
