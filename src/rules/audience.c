#include "audience.h"

#include "loader.h"

struct klx_audience {
    struct klx_listeners all;
};

typedef KLX_VEC(const struct klx_listener *) listener_vec;

static void enlist(listener_vec *by_type, struct klx_arena *arena, struct klx_selector selector,
                   struct klx_listener listener)
{
    listener.where = selector.where;
    KLX_PUSH(by_type[selector.type], klx_arena_copy(arena, &listener, 1, sizeof listener));
}

static void enlist_all(listener_vec *by_type, struct klx_arena *arena,
                       const struct klx_ruleset *set)
{
    KLX_EACH (type, set->types)
        KLX_EACH (definition, type->definitions)
            enlist(by_type, arena, (*definition)->from,
                   (struct klx_listener){KLX_ROLE_DEFINITION, .definition = *definition});
    KLX_EACH (rule, set->rules) {
        enlist(by_type, arena, rule->match, (struct klx_listener){KLX_ROLE_MATCH, .rule = rule});
        if (rule->trigger.kind == KLX_TRIGGER_NOT_FOLLOWED_BY)
            enlist(by_type, arena, rule->trigger.not_followed_by.next,
                   (struct klx_listener){KLX_ROLE_NEXT, .rule = rule});
        if (rule->until)
            enlist(by_type, arena, *rule->until,
                   (struct klx_listener){KLX_ROLE_UNTIL, .rule = rule});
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

const struct klx_audience *klx_audiences_build(const struct klx_ruleset *set,
                                               struct klx_arena *arena)
{
    listener_vec *by_type = klx_alloc(set->types.count, sizeof *by_type);
    struct klx_audience *audiences = klx_arena_alloc(arena, set->types.count, sizeof *audiences);
    enlist_all(by_type, arena, set);
    for (size_t type = 0; type < set->types.count; type++)
        KLX_KEEP(arena, audiences[type].all, by_type[type]);
    free(by_type);
    return audiences;
}

struct klx_listeners klx_listeners_of(const struct klx_ruleset *set, struct klx_matcher *matcher,
                                      struct klx_event *event)
{
    (void)matcher;
    return set->private->audiences[event->type].all;
}
