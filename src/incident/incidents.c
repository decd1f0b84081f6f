#include "klaxon/incident/incidents.h"

#include "explain.h"
#include "repeats.h"
#include "wording.h"

static struct klx_incident_id id_from(const struct klx_alert *first)
{
    struct klx_buf key = {0};
    klx_alert_add_episode_key(&key, first);
    struct klx_incident_id id = klx_incident_id_of(klx_buf_view(&key));
    klx_buf_free(&key);
    return id;
}

static struct klx_incident incident_from(struct klx_member *first)
{
    const struct klx_alert_set *set = klx_member_set(first);
    return (struct klx_incident){
        .id = id_from(first->alert),
        .severity = set->cause->planned ? KLX_SEVERITY_INFO : set->severity,
        .planned = set->cause->planned,
        .starts_at = set->starts_at,
        .ends_at = set->ends_at,
        .first_sign = KLX_NEVER,
        .last_sign = set->last_sign,
        .cause = set->cause->alert,
    };
}

static unsigned level_of(struct klx_member *member)
{
    unsigned level = 0;
    for (; member->explained_by; member = member->explained_by)
        level++;
    return level + !klx_member_is_cause(member);
}

static bool sets_times(struct klx_member *member)
{
    return klx_sets_times(member->severity, klx_member_set(member)->severity);
}

static void add_member(struct klx_incident *incident, struct klx_member *member)
{
    unsigned level = level_of(member);
    struct klx_incident_alert alert = {
        .alert = member->alert,
        .level = level,
        .first_sign = member->first_sign,
        .last_sign = member->last_sign,
        .evidence_ends = member->evidence_ends,
    };
    KLX_PUSH(incident->alerts, alert);
    if (sets_times(member)) {
        incident->first_sign = KLX_MIN(incident->first_sign, member->first_sign);
        incident->evidence_ends = KLX_MAX(incident->evidence_ends, member->evidence_ends);
    }
    for (klx_str rest = klx_str_of(member->nodes); !level && rest.len;)
        KLX_PUSH(incident->nodes, klx_str_dup(klx_str_cut(&rest, ',')));
}

static void sort_nodes(struct klx_incident *incident)
{
    char **nodes = incident->nodes.items;
    klx_sort(nodes, incident->nodes.count, sizeof *nodes, klx_compare_texts);
    size_t kept = 0;
    for (size_t i = 0; i < incident->nodes.count; i++) {
        if (kept && strcmp(nodes[kept - 1], nodes[i]) == 0)
            free(nodes[i]);
        else
            nodes[kept++] = nodes[i];
    }
    incident->nodes.count = kept;
}

static int by_level(const void *left, const void *right)
{
    const struct klx_incident_alert *a = left, *b = right;
    return a->level != b->level ? KLX_ORDER(a->level, b->level)
                                : klx_alert_compare(a->alert, b->alert);
}

/* One incident for each set, but for orderly work that did no harm. */
static struct klx_incidents collect(struct klx_members members, struct klx_arena *arena)
{
    struct slot {
        bool wanted;
        size_t number;                                               /* of its incident, from 1 */
    } *slots = klx_arena_alloc(arena, members.count, sizeof *slots); /* of a set, at its cause */
    KLX_EACH (member, members)
        slots[klx_member_set(member)->cause - members.items].wanted |= !member->planned;

    struct klx_incidents incidents = {0};
    KLX_EACH (member, members) {
        struct slot *slot = &slots[klx_member_set(member)->cause - members.items];
        if (slot->wanted && !slot->number && sets_times(member)) {
            KLX_PUSH(incidents, incident_from(member));
            slot->number = incidents.count;
        }
    }
    if (!incidents.items)
        return incidents;
    KLX_EACH (member, members) {
        size_t number = slots[klx_member_set(member)->cause - members.items].number;
        if (number)
            add_member(&incidents.items[number - 1], member);
    }
    return incidents;
}

struct klx_incidents klx_incidents_of(const struct klx_incident_context *context,
                                      struct klx_alert *const *alerts, size_t count)
{
    struct klx_arena arena = {0};
    struct klx_members members = klx_members_of(context, alerts, count, &arena);
    klx_join_symptoms(context->rules, members);
    klx_join_simultaneous(members);
    klx_join_planned(context->rules, members);
    klx_join_returns(members);
    struct klx_incidents incidents = collect(members, &arena);
    klx_arena_free(&arena);

    struct klx_node_counts counts = klx_count_nodes(context);
    KLX_EACH (incident, incidents) {
        sort_nodes(incident);
        klx_sort(incident->alerts.items, incident->alerts.count, sizeof *incident->alerts.items,
                 by_level);
        klx_incident_word(incident, &counts);
    }
    klx_node_counts_free(&counts);
    return incidents;
}

static bool has_own_annotation(const struct klx_rule *rule, const char *name)
{
    KLX_EACH (annotation, rule->annotations)
        if (strcmp(annotation->name, name) == 0)
            return true;
    return false;
}

static void annotate(struct klx_alert *alert, const struct klx_rule *rule, const char *name,
                     const char *text)
{
    if (!rule || !has_own_annotation(rule, name))
        klx_labels_set(&alert->annotations, name, klx_str_of(text));
}

void klx_incident_annotate(const struct klx_incident *incident, const struct klx_ruleset *rules)
{
    struct klx_buf symptoms = {0};
    klx_incident_add_symptoms(&symptoms, incident);
    KLX_EACH (member, incident->alerts) {
        const struct klx_rule *rule = klx_ruleset_rule(rules, member->alert->rule_id);
        member->alert->incident = incident->id;
        member->alert->is_symptom = member->level > 0;
        annotate(member->alert, rule, "cause", member->level ? incident->title : NULL);
        annotate(member->alert, rule, "impact", member->level ? NULL : klx_buf_text(&symptoms));
    }
    klx_buf_free(&symptoms);
}
