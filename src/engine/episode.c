#include "episode.h"

#include "render.h"

/* `call` is the group's, from before its trigger's last verdict. */
static void report_progress(struct klx_group *group, struct klx_trigger_call *call)
{
    const struct klx_groups *groups = group->owner;
    struct klx_engine_context *context = groups->context;
    if (!context->observer.progress ||
        (context->observer.ignores_learners && groups->rule->trigger.kind->learns))
        return;

    klx_buf_rewind(&context->scratch, 0);
    if (groups->rule->by.count)
        klx_render_group(group, &context->scratch);
    struct klx_progress progress = {
        .rule = groups->rule,
        .group = klx_buf_view(&context->scratch),
        .time = context->clock.log_time,
        .firing = group->episode.open,
    };
    call->firing = group->episode.open;
    if (groups->ops->progress)
        groups->ops->progress(call, &progress);
    context->observer.progress(context->observer.context, &progress);
}

static void add_evidence(struct klx_group *group, const struct klx_matched_event *matched)
{
    struct klx_groups *groups = group->owner;
    if (!group->evidence)
        group->evidence = klx_evidence_new(groups->rule);
    groups->context->stats.evidence_dropped +=
        klx_evidence_add(group->evidence, matched, klx_groups_room(groups));
}

static void drop_evidence(struct klx_group *group)
{
    klx_evidence_free(group->evidence);
    group->evidence = NULL;
}

KLX_NOINLINE static void open_episode(struct klx_group *group)
{
    struct klx_groups *groups = group->owner;
    group->episode = (struct klx_episode){
        .open = true,
        .before_component = !groups->context->process.component.len,
        .starts_at = groups->context->clock.log_time,
        .closes_at = KLX_NEVER,
    };
    if (!group->evidence)
        group->evidence = klx_evidence_new(groups->rule);
    groups->firing++;
    groups->unannounced++;
}

static void close_episode(struct klx_group *group, klx_time ends_at)
{
    struct klx_groups *groups = group->owner;
    struct klx_engine_context *context = groups->context;
    bool announced = group->episode.announced;
    struct klx_alert *alert = klx_render_alert(group);
    alert->ends_at = KLX_MAX(ends_at, alert->starts_at);

    groups->firing--;
    groups->unannounced -= !announced;
    klx_alert_free(group->episode.inherited);
    group->episode = (struct klx_episode){0};
    drop_evidence(group);
    context->sink(context->sink_context, alert, announced ? KLX_RESOLVED : KLX_CAME_AND_WENT);
}

static void trim_pending(struct klx_group *group, klx_time from)
{
    if (group->owner->ops->slides)
        klx_pending_events_forget_before(&group->pending, from);
    else if (!group->episode.open && group->evidence && group->evidence->first_at < from)
        drop_evidence(group);
}

KLX_NOINLINE static void absorb_pending(struct klx_group *group)
{
    struct klx_groups *groups = group->owner;
    struct klx_pending_events_cursor cursor = {0};
    struct klx_matched_event matched;
    /* The pending events' memory is about to be free, so it must not crowd out their own evidence.
     */
    size_t freed = KLX_MIN(klx_pending_events_bytes(&group->pending), group->evidence_bytes);
    klx_group_charge(group, group->evidence_bytes - freed);

    while (klx_pending_events_next(&group->pending, groups->rule, &cursor, &matched,
                                   groups->context->values))
        add_evidence(group, &matched);
    klx_pending_events_release(&group->pending);
}

KLX_NOINLINE static void keep_event(struct klx_group *group, struct klx_event *event,
                                    bool as_pending)
{
    struct klx_groups *groups = group->owner;
    struct klx_engine_context *context = groups->context;
    struct klx_matched_event matched = klx_matched_event_of(event, groups->rule, context->clock.now,
                                                            context->redactor, context->values);
    if (!as_pending || !groups->ops->slides)
        add_evidence(group, &matched);
    else if (!klx_pending_events_add(&group->pending, groups->rule, &matched,
                                     klx_groups_room(groups)))
        context->stats.evidence_dropped += groups->rule->columns.count;
}

/* When an episode closes whose trigger last held at `held_at`. */
static klx_time closing_time(const struct klx_rule *rule, klx_time held_at)
{
    klx_duration keep = rule->until ? rule->max_age : rule->keep_firing_for;
    return keep == KLX_NEVER ? KLX_NEVER : held_at + keep;
}

/* Carries out a verdict, which is on `event` unless that is NULL. */
static inline void apply_verdict(struct klx_group *group, struct klx_verdict verdict,
                                 struct klx_event *event)
{
    const struct klx_rule *rule = group->owner->rule;
    bool holds_now = verdict.hold != KLX_HOLDS_NOT;

    trim_pending(group, verdict.pending_from);
    if (holds_now && !group->episode.open)
        open_episode(group);
    if (holds_now && group->pending.entries.count)
        absorb_pending(group);
    if (event && verdict.use != KLX_USE_NOTHING) {
        keep_event(group, event,
                   !holds_now && (verdict.use == KLX_USE_PENDING || !group->episode.open));
        group->episode.recovery.begun = false;
    }

    if (verdict.hold == KLX_HOLDS)
        group->episode.closes_at = KLX_NEVER;
    else if (holds_now || group->holds)
        group->episode.closes_at = closing_time(rule, group->owner->context->clock.now);
    group->holds = verdict.hold == KLX_HOLDS;
    group->pinned = verdict.pinned;
    group->deadline = verdict.deadline;
}

void klx_episodes_on_match(struct klx_groups *groups, struct klx_event *event)
{
    struct klx_trigger_call call = klx_groups_call(groups, NULL);
    if (groups->rule->weight) {
        call.weight = klx_event_weight(event, groups->rule);
        if (!call.weight)
            return;
    }
    if (groups->ops->admit && !groups->ops->admit(&call, event))
        return;
    struct klx_group *group = klx_groups_obtain(groups, klx_groups_key_of(groups, event));
    klx_call_set_group(&call, group);
    apply_verdict(group, groups->ops->on_event(&call, event), event);
    report_progress(group, &call);
    klx_group_settle(group);
}

void klx_episode_resume(struct klx_group *group, bool held)
{
    const struct klx_groups *groups = group->owner;
    const struct klx_rule *rule = groups->rule;
    struct klx_trigger_call call = klx_groups_call(groups, group);
    klx_time last_match = group->evidence->last_at, *closes_at = &group->episode.closes_at;

    if (held && groups->ops->resume) {
        struct klx_verdict verdict = groups->ops->resume(&call, last_match);
        apply_verdict(group, verdict, NULL);
    } else if (held) {
        *closes_at = closing_time(rule, call.at.now);
    } else if (rule->until || !groups->ops->resume || *closes_at == KLX_NEVER) {
        *closes_at = closing_time(rule, last_match);
    }
}

void klx_episode_limit_age(struct klx_group *group)
{
    const struct klx_rule *rule = group->owner->rule;
    if (group->episode.open && !group->holds && group->episode.closes_at == KLX_NEVER)
        group->episode.closes_at = closing_time(rule, group->evidence->last_at);
}

static void wake_trigger(struct klx_group *group)
{
    const struct klx_trigger_ops *ops = group->owner->ops;
    struct klx_trigger_call call = klx_groups_call(group->owner, group);
    struct klx_verdict verdict = ops->on_deadline(&call);
    /* Only damaged state gives a deadline that has passed, and it must not stop the clock. */
    if (verdict.deadline <= call.at.now)
        verdict = (struct klx_verdict){.deadline = KLX_NEVER};
    apply_verdict(group, verdict, NULL);
    if (verdict.hold != KLX_HOLDS_NOT)
        report_progress(group, &call);
}

/* Ends an open episode whatever its trigger says, which then starts afresh. May free the group. */
static void end_and_restart(struct klx_group *group, klx_time ends_at)
{
    const struct klx_trigger_ops *ops = group->owner->ops;
    close_episode(group, ends_at);
    if (!ops->on_until) {
        klx_group_free(group);
        return;
    }
    struct klx_trigger_call call = klx_groups_call(group->owner, group);
    apply_verdict(group, ops->on_until(&call), NULL);
    klx_group_settle(group);
}

void klx_episodes_on_timer(struct klx_timer *timer)
{
    struct klx_group *group = (struct klx_group *)timer;
    const struct klx_log_clock *clock = &group->owner->context->clock;
    const struct klx_recovery *recovery = &group->episode.recovery;
    if (recovery->begun && recovery->due <= clock->now) {
        end_and_restart(group, KLX_MIN(recovery->ends_at, clock->log_time));
        return;
    }
    /* The trigger goes first: if it holds at the instant of closing, the episode goes on. */
    if (group->deadline <= clock->now)
        wake_trigger(group);
    if (group->episode.open && group->episode.closes_at <= clock->now)
        close_episode(group, clock->log_time);
    klx_group_settle(group);
}

static bool keys_agree(klx_str a, klx_str b, uint64_t ignored)
{
    for (; a.len || b.len; ignored >>= 1) {
        bool equal = klx_str_equal(klx_str_cut(&a, '\n'), klx_str_cut(&b, '\n'));
        if (!equal && !(ignored & 1))
            return false;
    }
    return true;
}

/* A bit for each part of a group's key that need not agree with an event's. An inherited alert may
 * lack the labels of new `by` fields, and its key may have further parts: see upgrade.h. */
static uint64_t unknown_fields(const struct klx_group *group)
{
    if (!group->episode.inherited)
        return 0;
    uint64_t unknown = UINT64_MAX;
    klx_str key = klx_group_key(group);
    for (size_t i = 0; i < group->owner->rule->by.count; i++)
        if (klx_str_cut(&key, '\n').len)
            unknown &= ~(UINT64_C(1) << i);
    return unknown;
}

typedef void action(struct klx_group *group, const struct klx_rule_notice *notice);

/* Acts on each busy group that agrees with the event on the `by` fields that its type has. The
 * overflow group stands in for every group that does not exist. `act` may free the group. */
static void address(struct klx_groups *groups, const struct klx_rule_notice *notice, action *act)
{
    if (TAILQ_EMPTY(&groups->busy))
        return;
    uint64_t lacking = klx_groups_lacking_fields(groups, notice->event->type);
    klx_str key = klx_groups_key_of(groups, notice->event);
    struct klx_group *exact = lacking ? NULL : klx_map_get(&groups->by_key, key);
    bool to_overflow = !exact;
    if (!lacking && !groups->has_inherited) {
        struct klx_group *group = exact ? exact : klx_map_get(&groups->by_key, KLX_OVERFLOW_KEY);
        if (group && group->busy)
            act(group, notice);
        return;
    }

    /* Acting reuses the scratch that the key is in. */
    char *own_key = klx_str_dup(key);
    for (struct klx_group *group = TAILQ_FIRST(&groups->busy), *next; group; group = next) {
        next = TAILQ_NEXT(group, link);
        if (klx_group_is_overflow(group)
                ? to_overflow
                : keys_agree(klx_group_key(group), (klx_str){own_key, key.len},
                             lacking | unknown_fields(group)))
            act(group, notice);
    }
    free(own_key);
}

static void answer(struct klx_group *group, const struct klx_rule_notice *notice)
{
    (void)notice;
    struct klx_trigger_call call = klx_groups_call(group->owner, group);
    report_progress(group, &call); /* how long the answer took, before the trigger forgets it */
    apply_verdict(group, group->owner->ops->on_next(&call), NULL);
    klx_group_settle(group);
}

static void end_now(struct klx_group *group, const struct klx_rule_notice *notice)
{
    (void)notice;
    if (group->episode.open)
        end_and_restart(group, group->owner->context->clock.log_time);
}

static uint64_t witness_of(const struct klx_group *group, const struct klx_rule_notice *notice)
{
    return group->owner->rule->conditions.items[notice->condition].hash ^ notice->from.origin;
}

/* Of several pieces of evidence, the one counts that will first have lasted long enough. */
static void begin_recovery(struct klx_group *group, const struct klx_rule_notice *notice)
{
    const struct klx_groups *groups = group->owner;
    struct klx_recovery *recovery = &group->episode.recovery;
    klx_time due = notice->at + groups->rule->conditions.items[notice->condition].length;
    if (!group->episode.open || notice->at < group->evidence->last_at ||
        (recovery->begun && recovery->due <= due))
        return;
    *recovery = (struct klx_recovery){
        .begun = true,
        .ends_at = klx_log_clock_log_time_at(&groups->context->clock, notice->at),
        .due = due,
        .witness = witness_of(group, notice),
    };
    klx_group_settle(group);
}

static void relapse(struct klx_group *group, const struct klx_rule_notice *notice)
{
    struct klx_recovery *recovery = &group->episode.recovery;
    if (!recovery->begun || recovery->witness != witness_of(group, notice))
        return;
    recovery->begun = false;
    klx_group_settle(group);
}

KLX_NOINLINE void klx_episodes_on_other(struct klx_groups *groups,
                                        const struct klx_rule_notice *notice)
{
    static action *const actions[KLX_ROLES] = {
        [KLX_ROLE_NEXT] = answer,
        [KLX_ROLE_UNTIL] = end_now,
        [KLX_ROLE_CONDITION] = begin_recovery,
        [KLX_ROLE_RELAPSE] = relapse,
    };
    if (groups->firing || notice->role == KLX_ROLE_NEXT)
        address(groups, notice, actions[notice->role]);
}

klx_time klx_episodes_last_recovery(const struct klx_groups *groups, klx_time limit)
{
    klx_time last = 0;
    for (const struct klx_group *group = TAILQ_FIRST(&groups->busy); group;
         group = TAILQ_NEXT(group, link))
        if (group->episode.recovery.begun && group->episode.recovery.due <= limit)
            last = KLX_MAX(last, group->episode.recovery.due);
    return last;
}

void klx_episodes_keep_labels(struct klx_groups *groups)
{
    for (struct klx_group *group = TAILQ_FIRST(&groups->busy); group;
         group = TAILQ_NEXT(group, link)) {
        if (group->episode.announced && !group->episode.inherited) {
            group->episode.inherited = klx_render_alert(group);
            groups->has_inherited = true;
        }
    }
}

void klx_episodes_announce(struct klx_groups *groups)
{
    struct klx_engine_context *context = groups->context;
    for (struct klx_group *group = TAILQ_FIRST(&groups->busy); group && groups->unannounced;
         group = TAILQ_NEXT(group, link)) {
        if (!group->episode.open || group->episode.announced)
            continue;
        group->episode.announced = true;
        groups->unannounced--;
        context->sink(context->sink_context, klx_render_alert(group), KLX_FIRED);
    }
}

void klx_episodes_each_firing(const struct klx_groups *groups, klx_alert_sink *sink, void *context)
{
    for (struct klx_group *group = TAILQ_FIRST(&groups->busy); group;
         group = TAILQ_NEXT(group, link))
        if (group->episode.open)
            sink(context, klx_render_alert(group), KLX_STILL_FIRING);
}
