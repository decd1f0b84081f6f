/* What a change of rules does to the alerts of the same logs. */
#pragma once

#include "klaxon/model/findings.h"
#include "klaxon/report/style.h"

enum klx_difference_kind {
    KLX_ADDED,
    KLX_REMOVED,
    KLX_CHANGED, /* the same labels at an overlapping time, with another start, end or count */
};

struct klx_difference {
    enum klx_difference_kind kind;
    const struct klx_alert *alert; /* as it is now; for a removed one, as it was */
    const struct klx_alert *was;   /* for a changed one */
};

/* It borrows the alerts; release it with free(comparison.items). */
struct klx_comparison {
    struct klx_difference *items; /* by start */
    size_t count;
    size_t capacity;
    size_t unchanged;
};

/* Both lists are sorted by start. */
struct klx_comparison klx_compare_alerts(const struct klx_alerts *before,
                                         const struct klx_alerts *after);

void klx_report_comparison(struct klx_buf *out, const struct klx_comparison *comparison,
                           bool with_source, bool colour);

/* A line for each difference: the alert, with "change" set to added, removed or changed. */
void klx_report_comparison_json(struct klx_buf *out, const struct klx_comparison *comparison);
