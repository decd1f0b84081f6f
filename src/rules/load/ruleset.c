#include "loader.h"
#include "rules/expr/expr_tree.h"
#include "rules/prefilter/dispatch.h"
#include "series.h"

static void run_stages(struct klx_loader *loader, const struct klx_rule_sources *sources,
                       struct klx_diagnostics *diagnostics)
{
    struct klx_ruleset *set = klx_alloc(1, sizeof *set);
    set->store = klx_alloc(1, sizeof *set->store);
    *loader = (struct klx_loader){sources, diagnostics, set, .store = set->store};

    size_t first = diagnostics->count;
    klx_load_entries(loader);
    klx_load_types(loader);
    klx_load_signals(loader);
    klx_declare_rules(loader);
    klx_load_rules(loader);
    klx_load_causes(loader);
    klx_load_redactions(loader);
    klx_load_tests(loader);
    klx_diagnostics_sort(diagnostics, first);
}

/* Frees all but the set. */
static void loader_free(struct klx_loader *loader)
{
    KLX_EACH (file, loader->files) {
        klx_yaml_close((*file)->yaml);
        free((*file)->ids.items);
    }
    KLX_EACH (type, loader->types) {
        free((*type)->definitions.items);
        klx_map_free(&(*type)->stated_types, NULL);
    }
    KLX_EACH (decl, loader->decls) {
        free((*decl)->layers.items);
        free((*decl)->param_overrides.items);
        free((*decl)->settings.items);
        free((*decl)->params.items);
    }
    void *arrays[] = {
        loader->files.items,      loader->events.items,    loader->signals.items,
        loader->rules.items,      loader->overrides.items, loader->causes.items,
        loader->redactions.items, loader->tests.items,     loader->types.items,
        loader->decls.items,
    };
    for (size_t i = 0; i < KLX_COUNT(arrays); i++)
        free(arrays[i]);
    struct klx_map *maps[] = {
        &loader->types_by_name, &loader->slots_by_name,  &loader->signals_by_name,
        &loader->decls_by_id,   &loader->decls_by_alert,
    };
    for (size_t i = 0; i < KLX_COUNT(maps); i++)
        klx_map_free(maps[i], NULL);
    klx_arena_free(&loader->scratch);
}

struct klx_ruleset *klx_ruleset_load(const struct klx_rule_sources *sources,
                                     struct klx_diagnostics *diagnostics)
{
    struct klx_loader loader;
    size_t errors = diagnostics->errors;
    run_stages(&loader, sources, diagnostics);
    loader_free(&loader);
    if (diagnostics->errors > errors) {
        klx_ruleset_free(loader.set);
        return NULL;
    }
    loader.set->dispatch = klx_dispatch_build(loader.set, &loader.store->arena);
    klx_list_series(loader.set);
    KLX_EACH (rule, loader.set->rules)
        klx_map_put(&loader.store->rules_by_copy_hash, klx_key_of_hash(&rule->copy_hash),
                    (void *)rule);
    return loader.set;
}

char *klx_ruleset_show(const struct klx_rule_sources *sources, const char *id,
                       struct klx_diagnostics *diagnostics)
{
    struct klx_loader loader;
    size_t errors = diagnostics->errors;
    run_stages(&loader, sources, diagnostics);
    char *text = diagnostics->errors == errors ? klx_show_rule(&loader, klx_str_of(id)) : NULL;
    loader_free(&loader);
    klx_ruleset_free(loader.set);
    return text;
}

void klx_ruleset_free(struct klx_ruleset *set)
{
    if (!set)
        return;
    klx_rule_store_free(set->store);
    free(set->store);
    free(set);
}

const struct klx_rule *klx_ruleset_rule(const struct klx_ruleset *set, const char *id)
{
    KLX_EACH (rule, set->rules)
        if (strcmp(rule->id, id) == 0)
            return rule;
    return NULL;
}

const struct klx_rule *klx_ruleset_rule_of_copy(const struct klx_ruleset *set, uint64_t copy_hash)
{
    return klx_map_get(&set->store->rules_by_copy_hash, klx_key_of_hash(&copy_hash));
}

klx_type_id klx_ruleset_type(const struct klx_ruleset *set, const char *name)
{
    /* From the end, since the user's type may have the name of a base type. */
    for (size_t id = set->types.count; id-- > 0;)
        if (strcmp(set->types.items[id].name, name) == 0)
            return (klx_type_id)id;
    return KLX_NO_TYPE;
}

const struct klx_expr *klx_ruleset_compile(struct klx_ruleset *set, klx_type_id type, klx_str text,
                                           struct klx_position at,
                                           struct klx_diagnostics *diagnostics)
{
    struct klx_env env = {set->store, diagnostics, .type = &set->types.items[type]};
    return klx_expr_compile(&env, &(struct klx_snippet){.text = text, .start = at});
}
