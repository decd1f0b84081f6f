/* The series that rules name. A scrape keeps no others, so every choice of `metric` events must
 * say which it wants. */
#include "series.h"

#include "rules/expr/expr_tree.h"
#include "rules/prefilter/dispatch.h"

typedef KLX_VEC(const char *) name_vec;

/* Comparisons of the form `name == ...` or `name in [...]`, on `metric` events. */
struct choices {
    KLX_VEC(struct klx_selector) found;
    const struct klx_ruleset *set;
    bool *visited; /* for each type */
};

static bool names_its_series(const struct klx_expr *where)
{
    if (where->op == KLX_OP_EQUAL)
        return where->field->field.slot == KLX_F_NAME && !where->negated && !where->other;
    size_t naming = 0;
    KLX_EACH (operand, where->operands)
        naming += names_its_series(*operand);
    return where->op == KLX_OP_AND ? naming > 0
                                   : where->op == KLX_OP_OR && naming == where->operands.count;
}

void klx_require_series_name(const struct klx_yaml_node *map, const struct klx_expr *where)
{
    const struct klx_yaml_node *node = klx_yaml_get(map, "where");
    if (where ? names_its_series(where) : node != NULL)
        return;
    klx_yaml_fail(node ? node : map, "a `where` on `metric` events must name their series");
    klx_yaml_hint(node ? node : map, "write name == \"a_total\" or name in [...]: a scrape keeps "
                                     "only the series that are named in full");
}

static void find_in(struct choices *choices, const struct klx_expr *where)
{
    if (!where || !names_its_series(where))
        return;
    if (where->op == KLX_OP_EQUAL)
        KLX_PUSH(choices->found, (struct klx_selector){KLX_TYPE_METRIC, where});
    KLX_EACH (operand, where->operands)
        find_in(choices, *operand);
}

static void find_behind(struct choices *choices, struct klx_selector selector)
{
    if (selector.type == KLX_TYPE_METRIC)
        find_in(choices, selector.where);
    if (selector.type == KLX_NO_TYPE || choices->visited[selector.type])
        return;
    choices->visited[selector.type] = true;
    KLX_EACH (definition, choices->set->types.items[selector.type].definitions)
        find_behind(choices, (*definition)->from);
}

/* Adds the names that are chosen, then sorts all and leaves each once. */
static void add_names(name_vec *names, const struct choices *choices)
{
    KLX_EACH (choice, choices->found)
        KLX_EACH (literal, choice->where->literals)
            KLX_PUSH(*names, klx_rule_store_text(choices->set->store, literal->value.string));
    klx_sort(names->items, names->count, sizeof *names->items, klx_compare_texts);
    size_t kept = 0;
    for (size_t i = 0; i < names->count; i++)
        if (!kept || strcmp(names->items[kept - 1], names->items[i]) != 0)
            names->items[kept++] = names->items[i];
    names->count = kept;
}

const struct klx_signal *klx_signal_of_series(struct klx_loader *loader,
                                              const struct klx_rule *rule)
{
    struct klx_ruleset *set = loader->set;
    if (rule->match.type == KLX_NO_TYPE ||
        !klx_type_is_only_of_scrapes(&set->types.items[rule->match.type]))
        return NULL;
    struct choices choices = {.set = set, .visited = klx_alloc(set->types.count, sizeof(bool))};
    find_behind(&choices, rule->match);
    name_vec names = {0};
    add_names(&names, &choices);
    struct klx_buf list = {0};
    KLX_EACH (name, names)
        klx_buf_printf(&list, "%s%s", list.len ? " or " : "", *name);

    struct klx_arena *arena = &loader->store->arena;
    struct klx_signal *signal = klx_loader_add_signal(loader);
    signal->name = klx_arena_format(arena, "series_of_%s", rule->id);
    signal->about = klx_arena_format(arena, "the series %s", klx_buf_text(&list));
    signal->cure = klx_arena_format(arena,
                                    "Give `klaxon watch` a `metrics` source that has %s. A counter "
                                    "may be missing until it first counts",
                                    klx_buf_text(&list));
    KLX_KEEP(arena, signal->present, choices.found);
    klx_buf_free(&list);
    free(names.items);
    free(choices.visited);
    return signal;
}

/* A definition alone is no reason to keep a series, so disabling a rule drops its series. */
void klx_list_series(struct klx_ruleset *set)
{
    struct choices choices = {.set = set, .visited = klx_alloc(set->types.count, sizeof(bool))};
    for (klx_type_id type = 0; type < set->types.count; type++) {
        struct klx_listeners listeners = klx_dispatch_all(set, type);
        KLX_EACH (listener, listeners)
            if ((*listener)->role != KLX_ROLE_DEFINITION)
                find_behind(&choices, (struct klx_selector){type, (*listener)->where});
    }
    name_vec names = {0};
    KLX_EACH (name, set->store->compared_series)
        KLX_PUSH(names, *name);
    add_names(&names, &choices);
    KLX_KEEP(&set->store->arena, set->series, names);
    free(choices.found.items);
    free(choices.visited);
}
