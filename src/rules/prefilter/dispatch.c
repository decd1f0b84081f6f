#include "dispatch.h"

#include "prefilter.h"
#include "rules/derive/field_mapping.h"

enum {
    MOST_COMPONENTS = 3 /* that get a dispatch table of their own */
};

struct type_listeners {
    struct klx_listeners all;
    const struct klx_prefilter *filter;
};

/* Half of an API server's lines show that it is one. Once that is known, it pays to stop looking.
 */
struct klx_dispatch {
    const struct type_listeners *by_type;
    klx_str component;                      /* empty in the table that serves any */
    const struct klx_prefilter *log_filter; /* without the signs of that component */
    const bool *names_another;              /* by type: it may lead to a sign of another */
    const struct klx_dispatch *next;
};

typedef KLX_VEC(const struct klx_listener *) listener_vec;

static void enlist(listener_vec *by_type, struct klx_arena *arena, struct klx_selector selector,
                   struct klx_listener listener)
{
    listener.where = selector.where;
    KLX_PUSH(by_type[selector.type], klx_arena_copy(arena, &listener, 1, sizeof listener));
}

static void enlist_conditions(listener_vec *by_type, struct klx_arena *arena,
                              const struct klx_rule *rule)
{
    for (size_t i = 0; i < rule->conditions.count; i++) {
        const struct klx_rule_condition *condition = &rule->conditions.items[i];
        enlist(by_type, arena, condition->selector,
               (struct klx_listener){KLX_ROLE_CONDITION, .rule = rule, .condition = i});
        if (condition->relapse)
            enlist(by_type, arena,
                   (struct klx_selector){condition->selector.type, condition->relapse},
                   (struct klx_listener){KLX_ROLE_RELAPSE, .rule = rule, .condition = i});
    }
}

static void enlist_all(listener_vec *by_type, struct klx_arena *arena,
                       const struct klx_ruleset *set)
{
    KLX_EACH (type, set->types) {
        KLX_EACH (definition, type->definitions) {
            struct klx_listener listener = {KLX_ROLE_DEFINITION, .definition = *definition};
            if ((*definition)->type == set->meanings[KLX_MEANS_COMPONENT].type)
                listener.sign_of = klx_definition_constant(*definition, KLX_F_COMPONENT);
            enlist(by_type, arena, (*definition)->from, listener);
        }
    }
    KLX_EACH (rule, set->rules) {
        enlist(by_type, arena, rule->match, (struct klx_listener){KLX_ROLE_MATCH, .rule = rule});
        if (rule->trigger.kind->has_next)
            enlist(by_type, arena, rule->trigger.next,
                   (struct klx_listener){KLX_ROLE_NEXT, .rule = rule});
        if (rule->until)
            enlist(by_type, arena, *rule->until,
                   (struct klx_listener){KLX_ROLE_UNTIL, .rule = rule});
        enlist_conditions(by_type, arena, rule);
    }
    KLX_EACH (signal, set->signals) {
        KLX_EACH (selector, signal->present)
            enlist(by_type, arena, *selector,
                   (struct klx_listener){KLX_ROLE_PRESENT, .signal = signal});
        KLX_EACH (selector, signal->absent)
            enlist(by_type, arena, *selector,
                   (struct klx_listener){KLX_ROLE_ABSENT, .signal = signal});
    }
}

static bool may_name_another(const struct klx_dispatch *dispatch, struct klx_listeners listeners)
{
    KLX_EACH (listener, listeners)
        if ((*listener)->role == KLX_ROLE_DEFINITION &&
            dispatch->names_another[(*listener)->definition->type] &&
            !klx_is_sign_of(*listener, dispatch->component))
            return true;
    return false;
}

/* A dispatch table like `general`, less the signs of `component` in `log` events. */
static struct klx_dispatch *narrowed(const struct klx_ruleset *set,
                                     const struct klx_dispatch *general, struct klx_arena *arena,
                                     klx_str component)
{
    bool *names_another = klx_arena_alloc(arena, set->types.count, sizeof *names_another);
    struct klx_dispatch dispatch = {
        .by_type = general->by_type,
        .component = component,
        .log_filter = klx_prefilter_without_signs(general->log_filter, arena, component),
        .names_another = names_another,
        .next = general->next,
    };
    names_another[set->meanings[KLX_MEANS_COMPONENT].type] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (klx_type_id type = 0; type < set->types.count; type++)
            if (!names_another[type] && may_name_another(&dispatch, general->by_type[type].all))
                names_another[type] = grew = true;
    }
    return klx_arena_copy(arena, &dispatch, 1, sizeof dispatch);
}

static const struct klx_dispatch *find(const struct klx_dispatch *general, klx_str component)
{
    for (const struct klx_dispatch *each = general->next; each; each = each->next)
        if (klx_str_equal(each->component, component))
            return each;
    return general;
}

const struct klx_dispatch *klx_dispatch_build(const struct klx_ruleset *set,
                                              struct klx_arena *arena)
{
    listener_vec *enlisted = klx_alloc(set->types.count, sizeof *enlisted);
    struct type_listeners *by_type = klx_arena_alloc(arena, set->types.count, sizeof *by_type);
    enlist_all(enlisted, arena, set);
    for (klx_type_id type = 0; type < set->types.count; type++) {
        KLX_KEEP(arena, by_type[type].all, enlisted[type]);
        by_type[type].filter = klx_prefilter_build(arena, type, by_type[type].all);
    }
    free(enlisted);

    struct klx_dispatch *general = klx_arena_alloc(arena, 1, sizeof *general);
    *general = (struct klx_dispatch){by_type, .log_filter = by_type[KLX_TYPE_LOG].filter};
    size_t components = 0;
    KLX_EACH (listener, by_type[KLX_TYPE_LOG].all) {
        klx_str component = (*listener)->sign_of;
        if (component.len && find(general, component) == general && components++ < MOST_COMPONENTS)
            general->next = narrowed(set, general, arena, component);
    }
    return general;
}

const struct klx_dispatch *klx_dispatch_of(const struct klx_ruleset *set, klx_str known_component)
{
    return find(set->dispatch, known_component);
}

struct klx_listeners klx_dispatch_all(const struct klx_ruleset *set, klx_type_id type)
{
    return set->dispatch->by_type[type].all;
}

bool klx_has_listeners(const struct klx_ruleset *set, klx_type_id type)
{
    return klx_dispatch_all(set, type).count > 0;
}

KLX_NOINLINE static struct klx_listeners pick_from_all(const struct klx_dispatch *dispatch,
                                                       struct klx_matcher *matcher,
                                                       struct klx_event *event)
{
    return klx_prefilter_pick(dispatch->by_type[event->type].filter, matcher, event);
}

struct klx_listeners klx_listeners_of(const struct klx_dispatch *dispatch,
                                      struct klx_matcher *matcher, struct klx_event *event)
{
    bool is_log = event->type == KLX_TYPE_LOG;
    struct klx_listeners listeners = klx_prefilter_pick(
        is_log ? dispatch->log_filter : dispatch->by_type[event->type].filter, matcher, event);

    /* A sign that was left out could win over that of another component. */
    if (is_log && dispatch->component.len && may_name_another(dispatch, listeners))
        return pick_from_all(dispatch, matcher, event);
    return listeners;
}
