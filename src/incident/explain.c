#include "explain.h"

#include "klaxon/base/map.h"

/* A symptom may seem to start this long before the work that causes it, by another node's clock. */
#define CLOCK_SKEW (10 * KLX_SECOND)

enum {
    /* Of the alerts that one cause matches, a symptom looks at the latest so many that fit. */
    MOST_CANDIDATES = 32
};

struct candidate {
    struct klx_member *member;
    klx_time latest_end; /* of this one and all before it */
};

/* By start, the alerts that one cause matches and that agree on its `same` labels. */
struct candidates {
    char *key;
    KLX_VEC(struct candidate) list;
};

/* The alerts that could explain others, as either planned work or faults. */
struct index {
    KLX_VEC(const struct klx_cause *) causes; /* those that match any */
    struct klx_map by_key;
    struct klx_buf key;
};

static bool is_before(klx_time end, klx_time start)
{
    return end < start - KLX_INCIDENT_SLACK;
}

static klx_str key_of(struct index *index, const struct klx_cause *cause,
                      const struct klx_alert *alert)
{
    klx_buf_rewind(&index->key, 0);
    klx_buf_printf(&index->key, "%p\n", (const void *)cause);
    klx_add_label_key(&index->key, alert, "cluster");
    KLX_EACH (name, cause->same)
        klx_add_label_key(&index->key, alert, *name);
    return klx_buf_view(&index->key);
}

static void add_candidate(struct index *index, const struct klx_cause *cause,
                          struct klx_member *member)
{
    klx_str key = key_of(index, cause, member->alert);
    struct candidates *candidates = klx_map_get(&index->by_key, key);
    klx_time latest_end = member->alert->ends_at;
    if (candidates) {
        const struct candidate *last = &candidates->list.items[candidates->list.count - 1];
        latest_end = KLX_MAX(latest_end, last->latest_end);
    } else {
        candidates = klx_alloc(1, sizeof *candidates);
        candidates->key = klx_str_dup(key);
        klx_map_put(&index->by_key, klx_str_of(candidates->key), candidates);
    }
    KLX_PUSH(candidates->list, (struct candidate){member, latest_end});
}

static struct index index_of(const struct klx_ruleset *rules, struct klx_members members,
                             bool planned)
{
    struct index index = {0};
    KLX_EACH (cause, rules->causes) {
        size_t keys = index.by_key.count;
        KLX_EACH (member, members)
            if (cause->planned == planned && member->depth &&
                klx_alert_matches(&cause->match, &member->alert->labels))
                add_candidate(&index, cause, member);
        if (index.by_key.count > keys)
            KLX_PUSH(index.causes, cause);
    }
    return index;
}

static void candidates_free(void *value)
{
    struct candidates *candidates = value;
    free(candidates->key);
    free(candidates->list.items);
    free(candidates);
}

static void index_free(struct index *index)
{
    free(index->causes.items);
    klx_map_free(&index->by_key, candidates_free);
    klx_buf_free(&index->key);
}

struct explanation {
    struct klx_member *member; /* NULL for none */
    bool elsewhere;            /* on another node than the symptom */
    unsigned distance;         /* in the graph of causes */
    klx_duration apart;        /* between their starts */
};

static bool is_better(const struct explanation *a, const struct explanation *b)
{
    if (!b->member)
        return true;
    if (a->elsewhere != b->elsewhere)
        return b->elsewhere;
    if (a->distance != b->distance)
        return a->distance < b->distance;
    return a->apart != b->apart ? a->apart < b->apart : a->member < b->member;
}

/* How many of the candidates start before the symptom is over. */
static size_t count_started(const struct candidates *candidates, const struct klx_alert *symptom)
{
    size_t low = 0, high = candidates->list.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_before(symptom->ends_at, candidates->list.items[middle].member->alert->starts_at))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void consider(const struct candidates *candidates, const struct klx_member *symptom,
                     unsigned distance, struct explanation *best)
{
    klx_time start = symptom->alert->starts_at;
    size_t seen = 0;
    for (size_t i = count_started(candidates, symptom->alert); i-- && seen < MOST_CANDIDATES;) {
        const struct candidate *candidate = &candidates->list.items[i];
        const struct klx_alert *alert = candidate->member->alert;
        if (is_before(candidate->latest_end, start))
            break;
        if (is_before(alert->ends_at, start))
            continue;
        struct explanation explanation = {
            .member = candidate->member,
            .elsewhere = *candidate->member->nodes && *symptom->nodes &&
                         strcmp(candidate->member->nodes, symptom->nodes) != 0,
            .distance = distance,
            .apart = llabs(alert->starts_at - start),
        };
        if (is_better(&explanation, best))
            *best = explanation;
        seen++;
    }
}

static struct klx_member *best_explanation(struct index *index, const struct klx_member *member)
{
    struct explanation best = {0};
    KLX_EACH (cause, index->causes) {
        KLX_EACH (symptom, (*cause)->explains) {
            if (!klx_alert_matches(symptom->match, &member->alert->labels))
                continue;
            const struct candidates *candidates =
                klx_map_get(&index->by_key, key_of(index, *cause, member->alert));
            if (candidates)
                consider(candidates, member, symptom->distance, &best);
        }
    }
    return best.member;
}

void klx_join_symptoms(const struct klx_ruleset *rules, struct klx_members members)
{
    struct index index = index_of(rules, members, false);
    KLX_EACH (member, members) {
        struct klx_member *cause = best_explanation(&index, member);
        member->explained_by = cause;
        if (cause)
            klx_members_join(cause, member);
    }
    index_free(&index);
}

/* The orderly work that the member's whole set fits, if the member is a symptom of it. */
static struct klx_member *work_behind(struct index *index, struct klx_member *member)
{
    struct klx_member *work = best_explanation(index, member);
    if (!work)
        return NULL;
    const struct klx_alert_set *signs = klx_member_set(member), *all_work = klx_member_set(work);
    bool fits = signs->starts_at >= all_work->starts_at - CLOCK_SKEW &&
                signs->last_sign <= all_work->last_sign + KLX_INCIDENT_SLACK;
    return fits ? work : NULL;
}

void klx_join_planned(const struct klx_ruleset *rules, struct klx_members members)
{
    struct verdict {
        struct klx_member *work;
        bool is_fault; /* of a set, at its cause */
    } *verdicts = klx_alloc(members.count, sizeof *verdicts);

    /* All is judged before anything is joined, since a join moves a set's last sign. */
    struct index index = index_of(rules, members, true);
    for (size_t i = 0; i < members.count; i++) {
        struct klx_member *member = &members.items[i];
        if (member->explained_by)
            continue;
        verdicts[i].work = work_behind(&index, member);
        verdicts[klx_member_set(member)->cause - members.items].is_fault |= !verdicts[i].work;
    }
    for (size_t i = 0; i < members.count; i++)
        if (verdicts[klx_member_set(&members.items[i])->cause - members.items].is_fault)
            verdicts[i].work = NULL;

    for (size_t i = 0; i < members.count; i++) {
        if (verdicts[i].work) {
            members.items[i].explained_by = verdicts[i].work;
            klx_members_join(verdicts[i].work, &members.items[i]);
        }
    }
    index_free(&index);
    free(verdicts);
}
