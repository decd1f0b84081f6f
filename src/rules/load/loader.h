/* The state of one load, and its stages in their order.
 *
 * All files are parsed before any name is resolved, so their order does not matter. Every stage
 * runs whatever the earlier ones found, and keeps quiet about what follows from their mistakes. */
#pragma once

#include "keys.h"
#include "klaxon/rules/dispatch.h"
#include "rules/expr/params.h"

struct klx_rule_file {
    struct klx_yaml_file *yaml;
    bool builtin;
    bool of_pack;                      /* built in, or an exact copy */
    KLX_VEC(const char *) ids;         /* of the rules that it defines or overrides */
    KLX_LIST(const char *) stored_ids; /* the same in the store, once a test has needed them */
};

/* An item under one of the top-level keys. */
struct klx_entry {
    const struct klx_yaml_node *node;
    struct klx_rule_file *file;
    bool well_formed; /* all its keys are known */
};

struct klx_entries {
    struct klx_entry *items;
    size_t count;
    size_t capacity;
};

struct klx_type_decl {
    klx_type_id id;
    struct klx_type *type;
    const char *name;
    struct klx_entries definitions;
    struct klx_map stated_types; /* the nodes under `types` in any of them, by field name */
    bool entered, finished;      /* between the two, meeting it again shows a cycle */
    bool lenient;                /* see klx_env */
    bool barren;                 /* none of its definitions can ever match */
    bool follows_pack;           /* the pack defines it, or a type that it is derived from */
    unsigned height;             /* derivations between it and a base type */
    uint64_t hash; /* of all that decides which events have the type, and their fields */
};

struct klx_signal_decl {
    struct klx_signal *signal;
    const struct klx_entry *entry;
};

/* A `--set`. */
struct klx_setting {
    klx_str param, value;
    struct klx_position at;
};

struct klx_rule_decl {
    const char *id, *alert;
    struct klx_entry entry;
    struct klx_entries layers;                             /* the entry, then its overrides */
    KLX_VEC(const struct klx_yaml_node *) param_overrides; /* entries of the overrides' `params` */
    KLX_VEC(struct klx_setting) settings;
    struct klx_params params;
    struct klx_rule_decl *same_alert; /* the next with this `alert` */
    bool enabled;
};

struct klx_loader {
    const struct klx_rule_sources *sources;
    struct klx_diagnostics *diagnostics;
    struct klx_ruleset *set;
    struct klx_rule_store *store;
    struct klx_arena scratch; /* ends with the load */
    bool lost_names;          /* a mistake has hidden some, so unknown ones are not reported */

    KLX_VEC(struct klx_rule_file *) files;
    struct klx_entries events, signals, rules, overrides, causes, redactions, tests;

    KLX_VEC(struct klx_type_decl *) types; /* by klx_type_id */
    struct klx_map types_by_name;
    struct klx_map slots_by_name;
    struct klx_map signals_by_name;
    struct klx_signal *signal_room; /* the set's signals, to write to */
    KLX_VEC(struct klx_rule_decl *) decls;
    struct klx_map decls_by_id;
    struct klx_map decls_by_alert;
};

/* The stages. */
void klx_load_entries(struct klx_loader *loader);    /* entries.c */
void klx_load_types(struct klx_loader *loader);      /* types.c */
void klx_load_signals(struct klx_loader *loader);    /* signals.c */
void klx_declare_rules(struct klx_loader *loader);   /* overrides.c */
void klx_load_rules(struct klx_loader *loader);      /* rule.c */
void klx_load_causes(struct klx_loader *loader);     /* causes.c */
void klx_load_redactions(struct klx_loader *loader); /* redact.c */
void klx_load_tests(struct klx_loader *loader);      /* tests.c */

/* The file that klx_ruleset_show() returns, or NULL after the mistake of an unknown id. */
char *klx_show_rule(struct klx_loader *loader, klx_str id);

/* An environment for what `entry` says about events of `type`, which may be NULL. */
struct klx_env klx_loader_env(struct klx_loader *loader, const struct klx_entry *entry,
                              const struct klx_type_decl *type);

/* Makes the environment one of events of `type`, which is NULL after a mistake. */
void klx_env_set_type(struct klx_env *env, const struct klx_type_decl *type);

/* A copy of a node's text that lives as long as the set; NULL for NULL, or after a mistake. */
const char *klx_loader_text(struct klx_loader *loader, const struct klx_yaml_node *node);

/* The type that a node names; NULL for NULL, or after a mistake. */
struct klx_type_decl *klx_loader_type(struct klx_loader *loader, const struct klx_yaml_node *node);

/* The signal of that name, or NULL after a mistake. */
struct klx_signal *klx_loader_signal(struct klx_loader *loader, klx_str name,
                                     struct klx_position at);

/* The one slot of a field name. */
klx_slot klx_loader_slot(struct klx_loader *loader, const char *name);

/* Reads the `event` and `where` of a map, with the parameters of `outer`. Returns the type. */
const struct klx_type_decl *klx_load_selector(struct klx_loader *loader,
                                              const struct klx_env *outer,
                                              const struct klx_yaml_node *map,
                                              struct klx_selector *selector);

/* Gives the diagnostic that was added last a hint at the rule that `typed` was meant to name. */
void klx_hint_at_rules(struct klx_loader *loader, klx_str typed);

/* A new signal with only its index set. There is room for one for each entry of `signals` and of
 * `rules`. */
struct klx_signal *klx_loader_add_signal(struct klx_loader *loader);
