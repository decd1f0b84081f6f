#include "faults.h"

#include "klaxon/base/arena.h"
#include "klaxon/base/map.h"
#include "klaxon/report/style.h"
#include "phrases.h"

static int gravest_first(const void *left, const void *right)
{
    const struct klx_incident *a = klx_fault_first(left), *b = klx_fault_first(right);
    int order = KLX_ORDER(b->severity, a->severity);
    if (order == 0)
        order = KLX_ORDER(a->planned, b->planned);
    return order ? order : KLX_ORDER(a, b); /* as in the findings, by start */
}

static klx_time end_of(const struct klx_incident *incident)
{
    return incident->evidence_ends != KLX_NEVER ? incident->evidence_ends : incident->last_sign;
}

static klx_duration length_of(const struct klx_incident *incident)
{
    return end_of(incident) - incident->first_sign;
}

struct klx_faults klx_faults_of(const struct klx_findings *findings)
{
    /* It never grows, so the map can point into it. */
    struct klx_faults faults = {klx_alloc(findings->incidents.count, sizeof *faults.items), 0,
                                findings->incidents.count};
    struct klx_map known = {0};
    struct klx_arena keys = {0};
    KLX_EACH (incident, findings->incidents) {
        struct klx_buf place = {0};
        klx_phrase_place(&place, incident, findings->inputs.count > 1);
        klx_str key =
            klx_str_of(klx_arena_format(&keys, "%d %d %s\n%s", incident->severity,
                                        incident->planned, incident->title, klx_buf_text(&place)));
        struct klx_fault *fault = klx_map_get(&known, key);
        if (!fault) {
            fault = &faults.items[faults.count++];
            fault->place = klx_buf_take(&place);
            klx_map_put(&known, key, fault);
        }
        KLX_PUSH(fault->incidents, incident);
        if (!fault->longest || length_of(incident) > length_of(fault->longest))
            fault->longest = incident;
        klx_buf_free(&place);
    }
    klx_map_free(&known, NULL);
    klx_arena_free(&keys);
    klx_sort(faults.items, faults.count, sizeof *faults.items, gravest_first);
    return faults;
}

void klx_faults_free(struct klx_faults *faults)
{
    KLX_EACH (fault, *faults) {
        free(fault->incidents.items);
        free(fault->place);
    }
    free(faults->items);
}

const char *klx_fault_severity_name(const struct klx_fault *fault)
{
    const struct klx_incident *incident = klx_fault_first(fault);
    return incident->planned ? "planned" : klx_severity_name(incident->severity);
}

void klx_phrase_fault_span(struct klx_buf *out, const struct klx_fault *fault)
{
    const struct klx_incident *longest = fault->longest;
    klx_duration lasted = length_of(longest);
    klx_phrase_span(out, longest->first_sign, end_of(longest));
    if (longest->evidence_ends == KLX_NEVER)
        klx_buf_add_text(out, ", firing when the logs end");
    else if (lasted >= KLX_SECOND)
        klx_buf_printf(out, " (%s)", klx_duration_text(lasted - lasted % KLX_SECOND).text);
    if (longest->reach)
        klx_buf_printf(out, "; %s", longest->reach);

    size_t count = fault->incidents.count;
    if (count == 1)
        return;
    const struct klx_incident *last = fault->incidents.items[count - 1];
    klx_buf_printf(out, "; the longest of %zu, which began from %s to %s", count,
                   klx_moment_text(klx_fault_first(fault)->first_sign).text,
                   klx_moment_text(last->first_sign).text);
    if (last != longest && last->evidence_ends == KLX_NEVER)
        klx_buf_add_text(out, "; the last is firing when the logs end");
}
