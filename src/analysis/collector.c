#include "collector.h"

#include "near_miss.h"
#include "path_tracker.h"
#include "timeline.h"

struct klx_collector {
    const struct klx_pass *pass;
    struct klx_alerts alerts;
    bool *observed_types;
    struct klx_near_miss_tracker *tracker;
    struct klx_path_tracker *paths;
    struct klx_timeline timeline;
    struct klx_redactor *redactor; /* for the timeline */
};

struct klx_collector *klx_collector_new(const struct klx_pass *pass)
{
    struct klx_collector *collector = klx_alloc(1, sizeof *collector);
    collector->pass = pass;
    collector->tracker = klx_near_miss_tracker_new(pass->rules);
    collector->paths = klx_path_tracker_new(pass->rules);
    collector->redactor = pass->wants_timeline ? klx_redactor_new(pass->rules) : NULL;

    size_t types = pass->rules->types.count;
    bool wants_all = pass->wants_timeline || pass->observer.event;
    collector->observed_types = klx_alloc(types, sizeof *collector->observed_types);
    for (klx_type_id type = 0; type < types; type++)
        collector->observed_types[type] = wants_all ||
                                          klx_near_miss_tracker_needs(collector->tracker, type) ||
                                          klx_path_tracker_needs(collector->paths, type);
    return collector;
}

/* A replay never announces, so each episode comes here exactly once. */
void klx_collector_take(void *context, struct klx_alert *alert, enum klx_change change)
{
    (void)change;
    struct klx_collector *collector = context;
    KLX_PUSH(collector->alerts, alert);
}

static void see_event(void *context, struct klx_event *event)
{
    struct klx_collector *collector = context;
    const struct klx_pass *pass = collector->pass;
    klx_near_miss_tracker_see_event(collector->tracker, event);
    klx_path_tracker_see(collector->paths, event);
    if (pass->wants_timeline)
        klx_timeline_see(&collector->timeline, pass->rules, collector->redactor, event);
    if (pass->observer.event)
        pass->observer.event(pass->observer.context, event);
}

static void see_progress(void *context, const struct klx_progress *progress)
{
    struct klx_collector *collector = context;
    const struct klx_observer *observer = &collector->pass->observer;
    klx_near_miss_tracker_see_progress(collector->tracker, progress);
    if (observer->progress)
        observer->progress(observer->context, progress);
}

static void see_dropped(void *context, const struct klx_rule *rule,
                        const struct klx_rule_condition *by)
{
    const struct klx_observer *observer = &((struct klx_collector *)context)->pass->observer;
    if (observer->dropped)
        observer->dropped(observer->context, rule, by);
}

struct klx_engine_options klx_collector_options(struct klx_collector *collector,
                                                const struct klx_labels *labels)
{
    return (struct klx_engine_options){
        .rules = collector->pass->rules,
        .labels = labels,
        .sink = klx_collector_take,
        .context = collector,
        .observer = {see_event, see_progress, collector, collector->observed_types, see_dropped,
                     collector->pass->observer.ignores_learners},
    };
}

void klx_collector_hand_over(struct klx_collector *collector, struct klx_findings *findings,
                             size_t input)
{
    KLX_EACH (alert, collector->alerts)
        KLX_PUSH(findings->alerts, *alert);
    size_t first = findings->near_misses.count;
    klx_near_miss_tracker_report(collector->tracker, &findings->near_misses);
    for (size_t i = first; i < findings->near_misses.count; i++)
        findings->near_misses.items[i].input = input;
    klx_path_tracker_report(collector->paths, &findings->paths);
    klx_timeline_merge(&findings->timeline, &collector->timeline, input);

    free(collector->alerts.items);
    free(collector->observed_types);
    klx_near_miss_tracker_free(collector->tracker);
    klx_path_tracker_free(collector->paths);
    klx_timeline_free(&collector->timeline);
    klx_redactor_free(collector->redactor);
    free(collector);
}
