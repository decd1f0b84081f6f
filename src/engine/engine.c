/* The way of one base event: deadlines, derived events, the process state, then the rules. */
#include "episode.h"
#include "notice.h"
#include "state.h"

static bool observes(const struct klx_observer *observer, klx_type_id type)
{
    return observer->event && (!observer->types || observer->types[type]);
}

static void context_init(struct klx_engine_context *context,
                         const struct klx_engine_options *options, struct klx_redactor *redactor)
{
    context->sink = options->sink;
    context->sink_context = options->context;
    context->observer = options->observer;
    context->redactor = redactor;
    context->budget = options->budget;
    klx_process_state_init(&context->process, options->rules, options->labels);
}

static void context_release(struct klx_engine_context *context)
{
    klx_process_state_release(&context->process);
    klx_buf_free(&context->scratch);
    free(context->timers.items);
}

struct klx_engine *klx_engine_new(const struct klx_engine_options *options)
{
    struct klx_engine *engine = klx_alloc(1, sizeof *engine);
    context_init(&engine->context, options, klx_redactor_new(options->rules));
    context_init(&engine->merged, options, engine->context.redactor);
    engine->copies.rules = options->rules;
    klx_deriver_init(&engine->deriver, options->rules);
    engine->context.matcher = engine->merged.matcher = engine->deriver.matcher;

    klx_type_id sign = options->rules->meanings[KLX_MEANS_COMPONENT].type;
    engine->signs_wanted = sign == KLX_NO_TYPE || klx_has_listeners(options->rules, sign) ||
                           observes(&options->observer, sign);

    engine->rules.count = options->rules->rules.count;
    engine->rules.items = klx_alloc(engine->rules.count, sizeof *engine->rules.items);
    KLX_EACH (rule, options->rules->rules)
        klx_groups_init(&engine->rules.items[rule->index],
                        rule->merged ? &engine->merged : &engine->context, rule);
    return engine;
}

void klx_engine_free(struct klx_engine *engine)
{
    if (!engine)
        return;
    KLX_EACH (groups, engine->rules)
        klx_groups_release(groups);
    free(engine->rules.items);
    klx_deriver_release(&engine->deriver);
    klx_buf_free(&engine->copies.queue);
    free(engine->copied.bindings.items);
    klx_redactor_free(engine->context.redactor);
    context_release(&engine->merged);
    context_release(&engine->context);
    free(engine);
}

KLX_NOINLINE static void run_timers(struct klx_engine_context *context, klx_time last_due)
{
    for (klx_time due; (due = klx_timers_next(&context->timers)) <= last_due;) {
        klx_log_clock_move(&context->clock, due);
        klx_episodes_on_timer(context->timers.items[0]);
    }
}

void klx_run_clock(struct klx_engine_context *context, klx_time time, klx_time last_due)
{
    context->heading_for = time;
    if (klx_timers_next(&context->timers) <= last_due)
        run_timers(context, last_due);
    klx_log_clock_move(&context->clock, time);
}

void klx_engine_reach(struct klx_engine *engine, klx_time logged)
{
    struct klx_engine_context *context = &engine->context;
    bool is_first = !context->clock.running;
    klx_time time = klx_log_clock_place(&context->clock, logged);
    if (is_first) {
        engine->merged.clock = context->clock;
        KLX_EACH (groups, engine->rules)
            groups->since = time;
    }
    /* At a tie, events come before timers. */
    klx_run_clock(context, time, time - 1);
}

static void update_process_state(struct klx_engine *engine, struct klx_event *base)
{
    struct klx_engine_context *context = &engine->context;
    for (size_t i = 1; i < engine->deriver.events.count; i++)
        if (klx_process_state_apply(&context->process, engine->deriver.events.items[i].event,
                                    context->clock.now))
            klx_process_state_annotate(&context->process, base, context->clock.now);
}

static bool wants(struct klx_engine *engine, const struct klx_listener *listener,
                  struct klx_event *event)
{
    return klx_expr_holds(listener->where, engine->deriver.matcher, event);
}

/* What a listener's event would show of its signal; KLX_SIGNAL_UNKNOWN if it is of no signal. */
static enum klx_signal_state shown_by(const struct klx_listener *listener)
{
    return listener->role == KLX_ROLE_PRESENT  ? KLX_SIGNAL_PRESENT
           : listener->role == KLX_ROLE_ABSENT ? KLX_SIGNAL_ABSENT
                                               : KLX_SIGNAL_UNKNOWN;
}

static enum klx_signal_state *state_of(struct klx_engine *engine, const struct klx_signal *signal)
{
    return &engine->context.process.signals[signal->index];
}

static void tell_rule(struct klx_engine *engine, const struct klx_listener *listener,
                      struct klx_event *event)
{
    struct klx_engine_context *context = &engine->context;
    const struct klx_rule *rule = listener->rule;
    if (rule->merged) {
        struct klx_copy copy = {rule, listener->role, listener->condition,
                                .time = context->clock.log_time, .at = context->clock.now};
        klx_copies_add(&engine->copies, &copy, event, &context->process, context->redactor);
    } else {
        struct klx_rule_notice notice = {listener->role, listener->condition, event,
                                         .at = context->clock.now};
        klx_notify_rule(&engine->rules.items[rule->index], &notice);
    }
}

/* Tells a listener that is no match: it raises a signal, or bears on a rule's matches. */
static void tell_other(struct klx_engine *engine, const struct klx_listener *listener,
                       struct klx_event *event)
{
    if (shown_by(listener) != KLX_SIGNAL_UNKNOWN) {
        enum klx_signal_state *state = state_of(engine, listener->signal);
        if (*state < shown_by(listener) && wants(engine, listener, event))
            *state = shown_by(listener);
        return;
    }
    struct klx_groups *groups = &engine->rules.items[listener->rule->index];
    if ((groups->rule->merged || klx_rule_cares(groups, listener->role, listener->condition)) &&
        wants(engine, listener, event))
        tell_rule(engine, listener, event);
}

/* Tells the rules that are fallbacks, or the others, of their matches. Returns whether the record
 * is explained: it is harmless, or was matched by a rule that does not just learn what is usual. */
static bool tell_matches(struct klx_engine *engine, bool fallback)
{
    klx_type_id harmless = engine->deriver.rules->meanings[KLX_MEANS_HARMLESS].type;
    bool explained = false;
    KLX_EACH (routed, engine->deriver.events) {
        explained |= routed->event->type == harmless;
        KLX_EACH (listener, routed->listeners) {
            if ((*listener)->role != KLX_ROLE_MATCH)
                continue;
            const struct klx_rule *rule = (*listener)->rule;
            if (rule->fallback != fallback || !wants(engine, *listener, routed->event) ||
                !klx_expr_holds(rule->logs, engine->deriver.matcher, routed->event))
                continue;
            tell_rule(engine, *listener, routed->event);
            explained |= !rule->trigger.kind->learns;
        }
    }
    return explained;
}

/* Matches go last, so that no record answers or ends what it begins itself. */
static void tell_listeners(struct klx_engine *engine)
{
    KLX_EACH (routed, engine->deriver.events)
        KLX_EACH (listener, routed->listeners)
            if ((*listener)->role != KLX_ROLE_MATCH)
                tell_other(engine, *listener, routed->event);
    if (!tell_matches(engine, false))
        tell_matches(engine, true);
}

KLX_NOINLINE static void follow_component(struct klx_engine *engine)
{
    struct klx_process_state *process = &engine->context.process;
    if (!engine->signs_wanted)
        klx_deriver_know(&engine->deriver, klx_buf_view(&process->last_component));
    process->component_changed = false;
}

/* False if the listeners could only raise signals that are up already. */
static bool may_change_state(struct klx_engine *engine, struct klx_listeners listeners)
{
    KLX_EACH (each, listeners) {
        enum klx_signal_state shown = shown_by(*each);
        if (shown == KLX_SIGNAL_UNKNOWN || *state_of(engine, (*each)->signal) < shown)
            return true;
    }
    return false;
}

KLX_NOINLINE static void handle(struct klx_engine *engine, struct klx_event *base,
                                struct klx_listeners listeners)
{
    struct klx_engine_context *context = &engine->context;
    klx_process_state_annotate(&context->process, base, context->clock.now);
    klx_derive(&engine->deriver, base, listeners);
    update_process_state(engine, base);
    KLX_EACH (routed, engine->deriver.events)
        if (observes(&context->observer, routed->event->type))
            context->observer.event(context->observer.context, routed->event);
    if (context->sink)
        tell_listeners(engine);
}

void klx_engine_feed(struct klx_engine *engine, struct klx_event *event)
{
    struct klx_engine_context *context = &engine->context;
    context->stats.events++;
    klx_engine_reach(engine, event->time);
    event->bindings = context->process.label_fields.items;
    event->binding_count = context->process.label_fields.count;
    klx_process_state_meet(&context->process, event);
    if (context->process.component_changed)
        follow_component(engine);

    struct klx_listeners listeners = klx_deriver_start(&engine->deriver, event);
    if (may_change_state(engine, listeners) || observes(&context->observer, event->type))
        handle(engine, event, listeners);
}

void klx_engine_advance(struct klx_engine *engine, klx_time now)
{
    struct klx_engine_context *context = &engine->context;
    if (!context->clock.running || now < context->clock.log_time)
        return;
    klx_time time = klx_log_clock_when(&context->clock, now);
    klx_run_clock(context, time, time);
}

klx_time klx_engine_now(const struct klx_engine *engine)
{
    return engine->context.clock.running ? engine->context.clock.log_time : KLX_NEVER;
}

klx_time klx_engine_deadline(const struct klx_engine *engine)
{
    klx_time due = klx_timers_next(&engine->context.timers);
    return due == KLX_NEVER ? KLX_NEVER : klx_log_clock_log_time_at(&engine->context.clock, due);
}

void klx_engine_announce(struct klx_engine *engine)
{
    KLX_EACH (groups, engine->rules)
        klx_episodes_announce(groups);
}

bool klx_engine_is_firing(const struct klx_engine *engine)
{
    KLX_EACH (groups, engine->rules)
        if (groups->firing)
            return true;
    return false;
}

void klx_engine_each_firing(struct klx_engine *engine, klx_alert_sink *sink, void *context)
{
    KLX_EACH (groups, engine->rules)
        klx_episodes_each_firing(groups, sink, context);
}

const struct klx_labels *klx_engine_labels(const struct klx_engine *engine)
{
    return &engine->context.process.labels;
}

void klx_engine_mask_secrets(const struct klx_engine *engine, char *text, size_t length)
{
    klx_redact_in_place(engine->context.redactor, text, length);
}

klx_value klx_engine_version(const struct klx_engine *engine)
{
    return engine->context.process.version;
}

enum klx_signal_state klx_engine_signal(const struct klx_engine *engine,
                                        const struct klx_signal *signal)
{
    return engine->context.process.signals[signal->index];
}

struct klx_engine_stats klx_engine_stats(const struct klx_engine *engine)
{
    struct klx_engine_stats stats = engine->context.stats;
    const struct klx_engine_stats *merged = &engine->merged.stats;
    stats.stale_events = merged->stale_events;
    stats.groups += merged->groups;
    stats.groups_evicted += merged->groups_evicted;
    stats.overflow_events += merged->overflow_events;
    stats.evidence_dropped += merged->evidence_dropped;
    stats.late_events = engine->context.clock.late_events;
    stats.clock_jumps = engine->context.clock.jumps;
    stats.regex_cutoffs = klx_matcher_cutoffs(engine->deriver.matcher, &stats.last_cutoff);
    return stats;
}
