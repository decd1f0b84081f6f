#include "near_miss.h"

#include "klaxon/base/map.h"

/* A rule's clause of the form `field > limit`, and the event that came nearest to passing it. */
struct limit {
    const struct klx_rule *rule;
    size_t clause;
    struct klx_threshold threshold;
    klx_duration best; /* starts at half the limit, below which it is no near miss */
    klx_time time;     /* of that event; 0 before one */
};

struct limits {
    struct limit *items;
    size_t count;
    size_t capacity;
};

struct klx_near_miss_tracker {
    const struct klx_ruleset *rules;
    struct klx_matcher *matcher;
    struct limits *limits;  /* for each event type */
    struct klx_map *groups; /* for each rule: group to struct klx_near_miss */
};

static void add_limit(struct klx_near_miss_tracker *tracker, const struct klx_rule *rule)
{
    const struct klx_expr *where = rule->match.where;
    for (size_t i = 0; i < klx_expr_clause_count(where); i++) {
        struct limit limit = {.rule = rule, .clause = i};
        if (klx_expr_threshold(klx_expr_clause(where, i), &limit.threshold) &&
            limit.threshold.limit.kind == KLX_DURATION &&
            limit.threshold.field.slot != KLX_F_UPTIME) {
            limit.best = limit.threshold.limit.integer / 2;
            KLX_PUSH(tracker->limits[rule->match.type], limit);
            return;
        }
    }
}

struct klx_near_miss_tracker *klx_near_miss_tracker_new(const struct klx_ruleset *rules)
{
    struct klx_near_miss_tracker *tracker = klx_alloc(1, sizeof *tracker);
    tracker->rules = rules;
    tracker->matcher = klx_matcher_new();
    tracker->limits = klx_alloc(rules->types.count, sizeof *tracker->limits);
    tracker->groups = klx_alloc(rules->rules.count, sizeof *tracker->groups);
    KLX_EACH (rule, rules->rules)
        if (rule->match.type != KLX_TYPE_LOG) /* parsing every line would undo the prefilter */
            add_limit(tracker, rule);
    return tracker;
}

static void free_near_miss(void *value)
{
    struct klx_near_miss *miss = value;
    free(miss->group);
    free(miss);
}

void klx_near_miss_tracker_free(struct klx_near_miss_tracker *tracker)
{
    if (!tracker)
        return;
    for (size_t type = 0; type < tracker->rules->types.count; type++)
        free(tracker->limits[type].items);
    KLX_EACH (rule, tracker->rules->rules)
        klx_map_free(&tracker->groups[rule->index], free_near_miss);
    free(tracker->limits);
    free(tracker->groups);
    klx_matcher_free(tracker->matcher);
    free(tracker);
}

static bool other_clauses_hold(const struct limit *limit, struct klx_matcher *matcher,
                               struct klx_event *event)
{
    const struct klx_expr *where = limit->rule->match.where;
    klx_matcher_reset(matcher);
    for (size_t i = 0; i < klx_expr_clause_count(where); i++)
        if (i != limit->clause && !klx_expr_holds(klx_expr_clause(where, i), matcher, event))
            return false;
    return klx_expr_holds(limit->rule->logs, matcher, event);
}

bool klx_near_miss_tracker_needs(const struct klx_near_miss_tracker *tracker, klx_type_id type)
{
    return tracker->limits[type].count > 0;
}

void klx_near_miss_tracker_see_event(struct klx_near_miss_tracker *tracker, struct klx_event *event)
{
    KLX_EACH (limit, tracker->limits[event->type]) {
        if (tracker->groups[limit->rule->index].count)
            continue;
        klx_value value = klx_event_field(event, limit->threshold.field);
        if (value.kind == KLX_STRING)
            value = klx_value_parse(value.string, KLX_DURATION);
        if (value.kind == KLX_DURATION && value.integer > limit->best &&
            other_clauses_hold(limit, tracker->matcher, event)) {
            limit->best = value.integer;
            limit->time = event->time;
        }
    }
}

void klx_near_miss_tracker_see_progress(struct klx_near_miss_tracker *tracker,
                                        const struct klx_progress *progress)
{
    struct klx_map *groups = &tracker->groups[progress->rule->index];
    struct klx_near_miss *miss = klx_map_get(groups, progress->group);
    if (!miss) {
        if (groups->count >= KLX_MOST_NEAR_GROUPS)
            return;
        miss = klx_alloc(1, sizeof *miss);
        miss->rule_id = progress->rule->id;
        miss->alert = progress->rule->alert;
        miss->group = klx_str_dup(progress->group);
        klx_map_put(groups, (klx_str){miss->group, progress->group.len}, miss);
    }

    miss->events++;
    miss->fired |= progress->firing;
    if (miss->reached.kind != progress->reached.kind ||
        klx_value_compare(progress->reached, miss->reached) > 0) {
        miss->time = progress->time;
        miss->reached = progress->reached;
        miss->needed = progress->needed;
    }
}

static struct klx_near_miss near_miss_of(const struct limit *limit)
{
    return (struct klx_near_miss){
        .rule_id = limit->rule->id,
        .alert = limit->rule->alert,
        .group = klx_strdup(""),
        .field = limit->threshold.name,
        .time = limit->time,
        .reached = klx_value_duration(limit->best),
        .needed = limit->threshold.limit,
    };
}

void klx_near_miss_tracker_report(const struct klx_near_miss_tracker *tracker,
                                  struct klx_near_misses *out)
{
    KLX_EACH (rule, tracker->rules->rules) {
        size_t cursor = 0;
        for (const struct klx_near_miss *known;
             (known = klx_map_next(&tracker->groups[rule->index], &cursor));) {
            struct klx_near_miss copy = *known;
            copy.group = klx_strdup(known->group);
            KLX_PUSH(*out, copy);
        }
    }
    for (size_t type = 0; type < tracker->rules->types.count; type++)
        KLX_EACH (limit, tracker->limits[type])
            if (limit->time && limit->best <= limit->threshold.limit.integer &&
                !tracker->groups[limit->rule->index].count)
                KLX_PUSH(*out, near_miss_of(limit));
}

static int nearest_first(const void *left, const void *right)
{
    const struct klx_near_miss *a = left, *b = right;
    int order = KLX_ORDER(klx_near_miss_ratio(b), klx_near_miss_ratio(a));
    if (order == 0)
        order = strcmp(a->rule_id, b->rule_id);
    if (order == 0)
        order = strcmp(a->group, b->group);
    return order ? order : KLX_ORDER(a->input, b->input);
}

void klx_near_misses_sort(struct klx_near_misses *near_misses)
{
    klx_sort(near_misses->items, near_misses->count, sizeof *near_misses->items, nearest_first);
}
