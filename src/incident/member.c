#include "member.h"

#include "klaxon/base/timestamp.h"

void klx_add_label_key(struct klx_buf *key, const struct klx_alert *alert, const char *name)
{
    const char *value = klx_labels_get(&alert->labels, name);
    klx_buf_printf(key, "%s=%s\n", name, value ? value : "");
}

/* Tiers of one alert may differ in `by`, so a label without a value is left out. */
static const char *fault_of(const struct klx_alert *alert, const struct klx_rule *rule,
                            struct klx_arena *arena)
{
    struct klx_buf key = {0};
    klx_add_label_key(&key, alert, "alertname");
    klx_add_label_key(&key, alert, "cluster");
    for (size_t i = 0; rule && i < rule->by.count; i++) {
        const char *label = rule->by.items[i].label;
        if (strcmp(label, "node") != 0 && klx_labels_get(&alert->labels, label))
            klx_add_label_key(&key, alert, label);
    }
    const char *fault = klx_arena_strdup(arena, klx_buf_view(&key));
    klx_buf_free(&key);
    return fault;
}

/* The one node of the alert's cluster that has `place` as its address; otherwise `place`. */
static klx_str node_at(const struct klx_incident_context *context, const struct klx_alert *alert,
                       klx_str place)
{
    klx_str found = {0};
    KLX_EACH (origin, context->origins) {
        klx_str node = klx_labels_view(*origin, "node");
        if (!node.len || !klx_str_equal(klx_labels_view(*origin, "address"), place) ||
            !klx_str_equal(klx_labels_view(*origin, "cluster"),
                           klx_labels_view(&alert->labels, "cluster")))
            continue;
        if (found.len && !klx_str_equal(found, node))
            return place;
        found = node;
    }
    return found.len ? found : place;
}

/* A template's hole without a value reads "unknown". */
static const char *nodes_of(const struct klx_incident_context *context,
                            const struct klx_alert *alert, struct klx_arena *arena)
{
    klx_str rest = klx_labels_view(&alert->annotations, "nodes");
    if (!rest.len)
        return klx_arena_strdup(arena, klx_labels_view(&alert->labels, "node"));

    struct klx_buf nodes = {0};
    while (rest.len) {
        klx_str place = klx_str_trim(klx_str_cut(&rest, ','));
        if (!place.len || klx_str_is(place, "none") || klx_str_is(place, "unknown"))
            continue;
        klx_buf_add_text(&nodes, nodes.len ? "," : "");
        klx_buf_add(&nodes, node_at(context, alert, place));
    }
    const char *kept = klx_arena_strdup(arena, klx_buf_view(&nodes));
    klx_buf_free(&nodes);
    return kept;
}

static klx_time annotated_time(const struct klx_alert *alert, const char *name)
{
    klx_str text = klx_labels_view(&alert->annotations, name);
    klx_time time = alert->starts_at;
    klx_time_eat(&text, &time, NULL);
    return time;
}

/* An alert of silence starts after its last event, and one with `until` does not time out. */
static klx_time evidence_end_of(const struct klx_alert *alert, const struct klx_rule *rule)
{
    klx_time last_seen = annotated_time(alert, "last_seen");
    bool timed_out = !klx_alert_firing(alert) && rule && !rule->until &&
                     last_seen >= alert->starts_at - KLX_MILLISECOND &&
                     alert->ends_at - last_seen >= rule->keep_firing_for;
    return timed_out ? KLX_MAX(last_seen, alert->starts_at) : alert->ends_at;
}

static void describe(struct klx_member *member, const struct klx_incident_context *context,
                     struct klx_arena *arena)
{
    const struct klx_ruleset *rules = context->rules;
    const struct klx_alert *alert = member->alert;
    const struct klx_rule *rule = klx_ruleset_rule(rules, alert->rule_id);
    member->fault = fault_of(alert, rule, arena);
    member->nodes = nodes_of(context, alert, arena);
    member->first_sign = KLX_MIN(annotated_time(alert, "first_seen"), alert->starts_at);
    member->last_sign = KLX_MAX(annotated_time(alert, "last_seen"), alert->starts_at);
    member->evidence_ends = evidence_end_of(alert, rule);
    member->severity = klx_alert_severity(alert);
    KLX_EACH (cause, rules->causes) {
        if (klx_alert_matches(&cause->match, &alert->labels)) {
            member->depth = KLX_MAX(member->depth, cause->depth);
            member->planned |= cause->planned;
        }
    }
    member->own_set = (struct klx_alert_set){
        .cause = member,
        .starts_at = alert->starts_at,
        .ends_at = alert->ends_at,
        .last_sign = member->last_sign,
        .severity = member->severity,
    };
}

static int by_start(const void *left, const void *right)
{
    const struct klx_member *a = left, *b = right;
    return klx_alert_compare(a->alert, b->alert);
}

struct klx_members klx_members_of(const struct klx_incident_context *context,
                                  struct klx_alert *const *alerts, size_t count,
                                  struct klx_arena *arena)
{
    struct klx_members members = {klx_arena_alloc(arena, count, sizeof *members.items), count};
    for (size_t i = 0; i < count; i++)
        members.items[i].alert = alerts[i];
    klx_sort(members.items, count, sizeof *members.items, by_start);
    KLX_EACH (member, members)
        describe(member, context, arena);
    return members;
}

struct klx_alert_set *klx_member_set(struct klx_member *member)
{
    struct klx_alert_set *set = &member->own_set;
    for (; set->merged_into; set = set->merged_into)
        if (set->merged_into->merged_into)
            set->merged_into = set->merged_into->merged_into;
    return set;
}

static bool is_better_cause(const struct klx_member *a, const struct klx_member *b)
{
    if (!a->explained_by != !b->explained_by)
        return !a->explained_by;
    if (a->depth != b->depth)
        return a->depth > b->depth;
    if (a->severity != b->severity)
        return a->severity > b->severity;
    return a < b;
}

bool klx_sets_times(enum klx_severity severity, enum klx_severity gravest)
{
    return severity >= KLX_SEVERITY_WARNING || gravest < KLX_SEVERITY_WARNING;
}

static void merge_times(struct klx_alert_set *set, const struct klx_alert_set *other)
{
    if (!klx_sets_times(other->severity, set->severity))
        return;
    bool own = klx_sets_times(set->severity, other->severity);
    set->starts_at = own ? KLX_MIN(set->starts_at, other->starts_at) : other->starts_at;
    set->ends_at = own ? KLX_MAX(set->ends_at, other->ends_at) : other->ends_at;
    set->last_sign = own ? KLX_MAX(set->last_sign, other->last_sign) : other->last_sign;
}

void klx_members_join(struct klx_member *a, struct klx_member *b)
{
    struct klx_alert_set *set = klx_member_set(a), *other = klx_member_set(b);
    if (set == other)
        return;
    other->merged_into = set;
    if (is_better_cause(other->cause, set->cause))
        set->cause = other->cause;
    merge_times(set, other);
    set->severity = KLX_MAX(set->severity, other->severity);
}

bool klx_member_is_cause(struct klx_member *member)
{
    return !member->explained_by &&
           strcmp(member->fault, klx_member_set(member)->cause->fault) == 0;
}
