/* Where the events of a log were lost on their way to one rule. Text is borrowed from the rule
 * set, except for the examples. */
#pragma once

#include "klaxon/base/alloc.h"
#include "klaxon/base/str.h"

/* One operand of the outermost `and`. An event is charged to the first that rejects it. */
struct klx_clause_count {
    const char *text;
    uint64_t rejected;
    char *example; /* the raw text of a rejected event, or NULL */
};

/* The events of one type, and what a `where` made of them. */
struct klx_selector_counts {
    const char *type;
    uint64_t events;
    KLX_VEC(struct klx_clause_count) clauses;
    uint64_t passed;
    char *example; /* of one that passed, or NULL */
};

struct klx_funnel {
    KLX_VEC(struct klx_selector_counts) definitions; /* of the rule's type, if that is derived */
    struct klx_selector_counts rule;
    uint64_t dropped; /* matches, by a `given` or an `unless` */
    struct {
        const char *key, *type;
        bool looks_only_here; /* it is a `given` that sees no other log than the match's */
    } dropped_by;             /* the last of them */
};
