/* Saved state. Brackets are sections, to whose end a later release may add.
 *
 *     engine: FORMAT [clock] [process pack_hash] [merged] count [rule]...
 *     merged: clock [copies]
 *     rule:   id match_hash merged [since columns [shared] sightings] count [group]...
 *     group:  [alert] key verdict episode recovery [evidence] [pending] [trigger] labels
 *
 * `alert` is an announced episode as it was rendered, or empty. It comes first because it is all
 * that can be read of a group whose rule is gone, and all that is needed to resolve it.
 *
 * `labels` is there if the alert is inherited: those that the rule in force would give it. The
 * first release wrote neither that nor `pack_hash`, and its format has nothing of `merged`,
 * `sightings` and `recovery`. */
#include "episode.h"
#include "render.h"
#include "state.h"
#include "upgrade.h"

enum {
    FIRST_FORMAT = 1,
    FORMAT = 2,
};

/* Writes what `statement` adds to `out` as one section. */
#define IN_SECTION(out, statement)              \
    do {                                        \
        size_t section = klx_open_section(out); \
        statement;                              \
        klx_close_section(out, section);        \
    } while (0)

typedef void trigger_saver(const struct klx_trigger_call *call, struct klx_buf *out);
typedef void trigger_loader(const struct klx_trigger_call *call, struct klx_decoder *in);

static void save_trigger(trigger_saver *save, struct klx_trigger_call call, struct klx_buf *out)
{
    IN_SECTION(out, if (save) save(&call, out));
}

static void save_announced(struct klx_group *group, struct klx_buf *out)
{
    if (!group->episode.announced)
        return;
    struct klx_alert *alert = klx_render_alert(group);
    klx_alert_save(alert, out);
    klx_alert_free(alert);
}

static void save_recovery(const struct klx_recovery *recovery, struct klx_buf *out)
{
    klx_put_bool(out, recovery->begun);
    if (!recovery->begun)
        return;
    klx_put_int(out, recovery->ends_at);
    klx_put_int(out, recovery->due);
    klx_put_uint(out, recovery->witness);
}

static void save_group(struct klx_group *group, struct klx_buf *out)
{
    IN_SECTION(out, save_announced(group, out));
    klx_put_bytes(out, klx_group_key(group));
    klx_put_bool(out, group->holds);
    klx_put_bool(out, group->pinned);
    klx_put_int(out, group->deadline);
    klx_put_bool(out, group->episode.open);
    klx_put_bool(out, group->episode.before_component);
    klx_put_int(out, group->episode.starts_at);
    klx_put_int(out, group->episode.closes_at);
    save_recovery(&group->episode.recovery, out);
    IN_SECTION(out, if (group->evidence) klx_evidence_save(group->evidence, out));
    IN_SECTION(out, klx_pending_events_save(&group->pending, out));
    save_trigger(group->owner->ops->save, klx_groups_call(group->owner, group), out);
    if (group->episode.inherited) {
        struct klx_labels own = {0};
        klx_render_labels(group, &own);
        klx_labels_save(&own, out);
        klx_labels_free(&own);
    }
}

/* Lists are saved in their order, which loading then gives them again. */
static void save_list(const struct klx_group_list *list, struct klx_buf *out)
{
    for (struct klx_group *group = TAILQ_FIRST(list); group; group = TAILQ_NEXT(group, link))
        IN_SECTION(out, save_group(group, out));
}

static void save_common(const struct klx_groups *groups, struct klx_buf *out)
{
    klx_put_int(out, groups->since);
    klx_columns_save(groups->rule, out);
    save_trigger(groups->ops->save_shared, klx_groups_call(groups, NULL), out);
    klx_sightings_save(&groups->sightings, out);
}

static void save_rule(const struct klx_groups *groups, struct klx_buf *out)
{
    klx_put_bytes(out, klx_str_of(groups->rule->id));
    klx_put_uint(out, groups->rule->match_hash);
    klx_put_bool(out, groups->rule->merged);
    IN_SECTION(out, save_common(groups, out));
    klx_put_uint(out, groups->by_key.count);
    save_list(&groups->busy, out);
    save_list(&groups->idle, out);
}

static void save_process(const struct klx_process_state *process, struct klx_buf *out)
{
    klx_process_state_save(process, out);
    klx_put_uint(out, process->rules->pack_hash);
}

static void save_merged(const struct klx_engine *engine, struct klx_buf *out)
{
    klx_log_clock_save(&engine->merged.clock, out);
    klx_put_bytes(out, klx_copies_bytes(&engine->copies));
}

/* Most rules have none, and a checkpoint may hold hundreds of engines. */
static bool has_state(const struct klx_groups *groups)
{
    return groups->by_key.count || groups->sightings.count || groups->rule->trigger.kind->learns;
}

void klx_engine_save(const struct klx_engine *engine, struct klx_buf *out)
{
    klx_put_uint(out, FORMAT);
    IN_SECTION(out, klx_log_clock_save(&engine->context.clock, out));
    IN_SECTION(out, save_process(&engine->context.process, out));
    IN_SECTION(out, save_merged(engine, out));
    size_t count = 0;
    KLX_EACH (groups, engine->rules)
        count += has_state(groups);
    klx_put_uint(out, count);
    KLX_EACH (groups, engine->rules)
        if (has_state(groups))
            IN_SECTION(out, save_rule(groups, out));
}

struct loader {
    struct klx_engine *engine;
    uint64_t format;
    bool *loaded;              /* by the rule's index */
    bool upgraded;             /* the state was saved under another pack */
    klx_saved_columns columns; /* of the rule at hand */
    bool redefined;            /* the upgrade has changed when that rule fires */
    /* To be resolved, but only once all of the state has proved sound. */
    KLX_VEC(struct klx_alert *) orphans;
};

static void load_trigger(trigger_loader *load, struct klx_trigger_call call, struct klx_decoder *in)
{
    struct klx_decoder section = klx_get_section(in);
    if (load && !section.failed)
        load(&call, &section);
    klx_leave_section(in, &section);
}

static struct klx_alert *load_announced(struct klx_decoder *in)
{
    struct klx_decoder section = klx_get_section(in);
    struct klx_alert *alert = klx_more(&section) ? klx_alert_load(&section) : NULL;
    klx_leave_section(in, &section);
    return alert;
}

static klx_time get_deadline(struct klx_decoder *in, klx_time now)
{
    klx_time deadline = klx_get_time(in);
    if (deadline != KLX_NEVER && deadline > now + 2 * KLX_LONGEST)
        in->failed = true;
    return deadline;
}

static struct klx_verdict load_verdict(struct klx_decoder *in, klx_time now)
{
    struct klx_verdict verdict = {.hold = klx_get_bool(in) ? KLX_HOLDS : KLX_HOLDS_NOT};
    verdict.pinned = klx_get_bool(in);
    verdict.deadline = get_deadline(in, now);
    return verdict;
}

static struct klx_recovery load_recovery(struct klx_decoder *in, klx_time now)
{
    struct klx_recovery recovery = {.begun = klx_get_bool(in)};
    if (recovery.begun) {
        recovery.ends_at = klx_get_past(in, KLX_NEVER);
        recovery.due = get_deadline(in, now);
        recovery.witness = klx_get_uint(in);
    }
    return recovery;
}

static struct klx_episode load_episode(const struct loader *loader, struct klx_decoder *in,
                                       klx_time now)
{
    struct klx_episode episode = {.open = klx_get_bool(in)};
    episode.before_component = klx_get_bool(in);
    episode.starts_at = klx_get_past(in, KLX_NEVER);
    episode.closes_at = get_deadline(in, now);
    if (loader->format > FIRST_FORMAT)
        episode.recovery = load_recovery(in, now);
    in->failed |= episode.recovery.begun && !episode.open;
    return episode;
}

static void load_evidence(struct loader *loader, struct klx_group *group, struct klx_decoder *in)
{
    struct klx_decoder section = klx_get_section(in);
    if (group->episode.open || klx_more(&section)) {
        group->evidence = klx_evidence_new(group->owner->rule);
        klx_evidence_load(group->evidence, &loader->columns, &section,
                          group->owner->context->clock.now);
    }
    klx_leave_section(in, &section);
}

/* What only the rule that saved it can read. */
static void load_progress(struct loader *loader, struct klx_group *group,
                          struct klx_verdict verdict, struct klx_decoder *in)
{
    const struct klx_groups *groups = group->owner;
    group->holds = verdict.hold == KLX_HOLDS;
    group->pinned = verdict.pinned;
    group->deadline = verdict.deadline;
    in->failed |= group->deadline != KLX_NEVER && !groups->ops->on_deadline;

    struct klx_decoder section = klx_get_section(in);
    klx_pending_events_load(&group->pending, groups->rule, &loader->columns, &section,
                            groups->context->clock.now);
    klx_leave_section(in, &section);
    load_trigger(groups->ops->load, klx_groups_call(groups, group), in);
}

/* Makes `announced` the alert of the group's episode, unless the user has changed its labels. */
static void load_alert(const struct loader *loader, struct klx_group *group,
                       const struct klx_alert *announced, struct klx_decoder *in)
{
    struct klx_groups *groups = group->owner;
    struct klx_labels now = {0}, saved = {0};
    bool was_inherited = klx_more(in);
    if (was_inherited)
        klx_labels_load(&saved, in);
    klx_render_labels(group, &now);

    bool same = klx_labels_compare(&now, was_inherited ? &saved : &announced->labels) == 0;
    bool relabelled = !same && loader->upgraded && groups->rule->of_pack &&
                      klx_upgrade_same_origin(groups, &now, &announced->labels);
    group->episode.announced = same || relabelled;
    if (relabelled || (same && (was_inherited || loader->redefined))) {
        group->episode.inherited = klx_alert_copy(announced);
        groups->has_inherited = true;
    }
    klx_labels_free(&now);
    klx_labels_free(&saved);
}

/* Returns whether `announced`, which may be NULL, goes on as the group's episode. */
static bool load_group(struct loader *loader, struct klx_groups *groups,
                       const struct klx_alert *announced, struct klx_decoder *in)
{
    klx_time now = groups->context->clock.now;
    klx_str key = klx_get_bytes(in);
    struct klx_verdict verdict = load_verdict(in, now);
    struct klx_episode episode = load_episode(loader, in, now);
    in->failed |= !loader->redefined && klx_map_get(&groups->by_key, key);
    if (in->failed || (loader->redefined && !episode.open))
        return false;

    struct klx_group *group = !loader->redefined ? klx_groups_add(groups, key)
                              : announced        ? klx_upgrade_add_group(groups, announced, key)
                                                 : klx_upgrade_add_unannounced(groups, key);
    if (!group)
        return false;
    group->episode = episode;
    load_evidence(loader, group, in);
    if (loader->redefined) {
        klx_get_bytes(in); /* the old trigger's pending events ... */
        klx_get_bytes(in); /* ... and its state */
        klx_episode_resume(group, verdict.hold == KLX_HOLDS);
    } else {
        load_progress(loader, group, verdict, in);
    }
    klx_episode_limit_age(group);
    if (announced && episode.open)
        load_alert(loader, group, announced, in);

    bool goes_on = group->episode.announced;
    groups->firing += episode.open;
    groups->unannounced += episode.open && !goes_on;
    klx_group_settle(group);
    return goes_on;
}

static void load_common(struct loader *loader, struct klx_groups *groups, struct klx_decoder *in)
{
    klx_time since = klx_get_past(in, loader->engine->context.clock.now);
    loader->columns.count = 0;
    klx_columns_load(&loader->columns, groups->rule, in);
    if (loader->redefined)
        return;
    groups->since = since;
    load_trigger(groups->ops->load_shared, klx_groups_call(groups, NULL), in);
    if (loader->format > FIRST_FORMAT)
        klx_sightings_load(&groups->sightings, in);
}

/* The groups of the rule that a section was saved for, or NULL if it is gone or the user has
 * changed it. */
static struct klx_groups *claim_rule(struct loader *loader, struct klx_decoder *in)
{
    klx_str id = klx_get_bytes(in);
    uint64_t match_hash = klx_get_uint(in);
    KLX_EACH (groups, loader->engine->rules) {
        const struct klx_rule *rule = groups->rule;
        if (!klx_str_is(id, rule->id))
            continue;
        loader->redefined = rule->match_hash != match_hash;
        if (loader->redefined && !(loader->upgraded && rule->follows_pack))
            return NULL;
        in->failed |= loader->loaded[rule->index];
        loader->loaded[rule->index] = true;
        return in->failed ? NULL : groups;
    }
    return NULL;
}

/* For a rule that has changed clocks: its state must not lie in its new clock's future. */
static void catch_up(struct klx_engine *engine, struct klx_groups *groups)
{
    const struct klx_engine_context *old =
        groups->rule->merged ? &engine->context : &engine->merged;
    if (groups->context->clock.now < old->clock.now)
        klx_log_clock_move(&groups->context->clock, old->clock.now);
}

static void load_rule(struct loader *loader, struct klx_decoder *in)
{
    struct klx_groups *groups = claim_rule(loader, in);
    bool was_merged = loader->format > FIRST_FORMAT && klx_get_bool(in);
    if (groups && groups->rule->merged != was_merged)
        catch_up(loader->engine, groups);
    struct klx_decoder section = klx_get_section(in);
    if (groups)
        load_common(loader, groups, &section);
    klx_leave_section(in, &section);

    size_t count = klx_get_count(in, SIZE_MAX);
    /* Only a running clock can have made a group. */
    in->failed |= count && !loader->engine->context.clock.running;
    for (; count > 0 && !in->failed; count--) {
        section = klx_get_section(in);
        struct klx_alert *announced = load_announced(&section);
        if (groups && load_group(loader, groups, announced, &section))
            klx_alert_free(announced);
        else if (announced)
            KLX_PUSH(loader->orphans, announced);
        klx_leave_section(in, &section);
    }
}

static void load_merged(const struct loader *loader, struct klx_decoder *in)
{
    struct klx_engine *engine = loader->engine;
    engine->merged.clock = engine->context.clock;
    if (loader->format == FIRST_FORMAT)
        return;
    struct klx_decoder section = klx_get_section(in);
    klx_log_clock_load(&engine->merged.clock, &section);
    klx_copies_load(&engine->copies, klx_get_bytes(&section));
    klx_leave_section(in, &section);
}

static void load_engine(struct loader *loader, struct klx_decoder *in)
{
    struct klx_engine_context *context = &loader->engine->context;
    loader->format = klx_get_uint(in);
    in->failed |= loader->format < FIRST_FORMAT || loader->format > FORMAT;

    struct klx_decoder section = klx_get_section(in);
    klx_log_clock_load(&context->clock, &section);
    klx_leave_section(in, &section);
    KLX_EACH (groups, loader->engine->rules)
        groups->since = context->clock.now;

    section = klx_get_section(in);
    struct klx_decoder again = section;
    klx_process_state_load_moment(&loader->engine->merged.process, &again, context->clock.now);
    klx_process_state_load(&context->process, &section, context->clock.now);
    loader->upgraded =
        !klx_more(&section) || klx_get_uint(&section) != context->process.rules->pack_hash;
    klx_leave_section(in, &section);
    load_merged(loader, in);

    for (size_t left = klx_get_count(in, SIZE_MAX); left > 0 && !in->failed; left--) {
        section = klx_get_section(in);
        load_rule(loader, &section);
        klx_leave_section(in, &section);
    }
}

bool klx_engine_load(struct klx_engine *engine, klx_str saved)
{
    struct klx_engine_context *context = &engine->context;
    struct klx_decoder in = {.rest = saved};
    struct loader loader = {
        .engine = engine,
        .loaded = klx_alloc(engine->rules.count, sizeof *loader.loaded),
    };
    load_engine(&loader, &in);

    KLX_EACH (orphan, loader.orphans) {
        struct klx_alert *alert = *orphan;
        alert->ends_at = KLX_MAX(context->clock.log_time, alert->starts_at);
        if (in.failed)
            klx_alert_free(alert);
        else
            context->sink(context->sink_context, alert, KLX_RESOLVED);
    }
    free(loader.orphans.items);
    free(loader.columns.items);
    free(loader.loaded);
    return !in.failed;
}
