/* Incidents as a report lists them: those that read alike are one entry, and the gravest lead. */
#pragma once

#include "klaxon/model/findings.h"

/* One fault, each time that it came: incidents with one title, severity and place. */
struct klx_fault {
    KLX_VEC(const struct klx_incident *) incidents; /* by start; borrowed */
    const struct klx_incident *longest;             /* the first of those; it stands for all */
    char *place;                                    /* what the title leaves out; may be empty */
};

struct klx_faults {
    struct klx_fault *items; /* by severity, then by start */
    size_t count;
    size_t capacity;
};

struct klx_faults klx_faults_of(const struct klx_findings *findings);
void klx_faults_free(struct klx_faults *faults);

static inline const struct klx_incident *klx_fault_first(const struct klx_fault *fault)
{
    return fault->incidents.items[0];
}

/* "planned", or the name of its severity. */
const char *klx_fault_severity_name(const struct klx_fault *fault);

/* "2026-04-22 06:07:10 to 06:08:11 (1m1s); 1 of 3 nodes; the longest of 3, ...". */
void klx_phrase_fault_span(struct klx_buf *out, const struct klx_fault *fault);
