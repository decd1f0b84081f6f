/* The event types, rules and tests in force. Immutable once loaded, so threads may share one. */
#pragma once

#include "klaxon/rules/causes.h"
#include "klaxon/rules/rule.h"
#include "klaxon/rules/test.h"

struct klx_type {
    const char *name;
    const char *help; /* or NULL */
    bool has_attrs;
    unsigned origins; /* that can have it: a bit each at KLX_TYPE_LOG, KLX_TYPE_PROBE and so on */
    KLX_LIST(struct klx_named_field) fields; /* inherited ones included, `attrs.*` not */
    /* Read as fields where it has none of the name. They are the same in every type. */
    KLX_LIST(struct klx_named_field) origin_labels;
    KLX_LIST(const struct klx_definition *) definitions; /* none for a base type */
};

static inline bool klx_type_is_of_logs(const struct klx_type *type)
{
    return type->origins & 1U << KLX_TYPE_LOG;
}

static inline bool klx_type_is_only_of_scrapes(const struct klx_type *type)
{
    return type->origins == 1U << KLX_TYPE_METRIC;
}

#define KLX_NO_TYPE UINT32_MAX

/* What a definition's `means` says of its type. C knows these, and no type by its name. */
enum klx_meaning {
    KLX_MEANS_START,       /* a process began; it may give `version` */
    KLX_MEANS_READY,       /* it finished starting */
    KLX_MEANS_STOP,        /* it began to shut down */
    KLX_MEANS_COMPONENT,   /* only the `component` that it sets writes such a record */
    KLX_MEANS_TRANSACTION, /* a write to storage, as its client timed it */
    KLX_MEANS_APPLY,       /* a request, as the storage timed it */
    KLX_MEANS_HARMLESS,    /* the record needs no `fallback` rule */
    KLX_MEANINGS,
};

struct klx_meant_type {
    klx_type_id type;   /* or KLX_NO_TYPE */
    klx_duration lasts; /* how long the phase that it sets goes on, at most */
};

struct klx_ruleset {
    KLX_LIST(struct klx_type) types; /* by klx_type_id */
    KLX_LIST(struct klx_rule) rules; /* the enabled ones */
    KLX_LIST(const char *) disabled; /* the ids of the others */
    KLX_LIST(struct klx_signal) signals;
    struct klx_series_names series;
    KLX_LIST(struct klx_cause) causes;
    KLX_LIST(struct klx_rule_test) tests;
    struct klx_meant_type meanings[KLX_MEANINGS];
    uint64_t pack_hash; /* of the built-in files, which tells an upgrade from a restart */

    /* Private to src/rules. */
    struct klx_rule_store *store;
    const struct klx_dispatch *dispatch;
    const struct klx_secret_search *secret_search;
};

/* A rule file that is already in memory. */
struct klx_rule_text {
    const char *name;
    klx_str content;
};

/* What to load, in this order. The pack's event types and signals are always loaded. A file that
 * is named twice is loaded once, and an exact copy of one of the pack's takes its place. */
struct klx_rule_sources {
    bool no_builtin_rules;
    bool builtin_tests; /* load the pack's tests too */
    bool only_logs;     /* will be read, so no rule needs to wait for a probe or a scrape */
    KLX_LIST(const char *) paths; /* files, directories and globs */
    KLX_LIST(struct klx_rule_text) texts;
    KLX_LIST(const char *) settings;      /* "RULE.param=VALUE" */
    KLX_LIST(const char *) assumptions;   /* "SIGNAL=present" or "SIGNAL=absent" */
    KLX_LIST(const char *) origin_labels; /* names that `by` may not use, beyond the usual ones */
};

/* Adds every mistake and warning to `diagnostics`. Returns NULL if there was a mistake. */
struct klx_ruleset *klx_ruleset_load(const struct klx_rule_sources *sources,
                                     struct klx_diagnostics *diagnostics);
void klx_ruleset_free(struct klx_ruleset *set);

/* Loads the same way and returns, on the heap, a rule file that holds rule `id` as it is in force,
 * with the definitions and the signal that it needs, unless built in. For the name of a derived
 * type, it holds that type's definitions. NULL after a mistake. */
char *klx_ruleset_show(const struct klx_rule_sources *sources, const char *id,
                       struct klx_diagnostics *diagnostics);

/* NULL, or KLX_NO_TYPE, if there is none. */
const struct klx_rule *klx_ruleset_rule(const struct klx_ruleset *set, const char *id);
const struct klx_rule *klx_ruleset_rule_of_copy(const struct klx_ruleset *set, uint64_t copy_hash);
klx_type_id klx_ruleset_type(const struct klx_ruleset *set, const char *name);

/* Compiles an expression from outside a rule file against the fields of `type`. It lives as long
 * as the set, which must not be in use by another thread yet. NULL after a mistake. */
const struct klx_expr *klx_ruleset_compile(struct klx_ruleset *set, klx_type_id type, klx_str text,
                                           struct klx_position at,
                                           struct klx_diagnostics *diagnostics);

/* A condition on an alert's labels, such as a receiver's `match`: an expression in which every
 * name is a string field. It stands alone, so it outlives reloads. NULL after a mistake. */
struct klx_label_filter;
struct klx_labels;
struct klx_label_filter *klx_label_filter_new(klx_str text, struct klx_position at,
                                              struct klx_diagnostics *diagnostics);
bool klx_label_filter_holds(struct klx_label_filter *filter, const struct klx_labels *labels);
void klx_label_filter_free(struct klx_label_filter *filter);
