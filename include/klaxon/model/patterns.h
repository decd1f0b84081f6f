/* A log boiled down to its patterns: what the pipeline counts and the report prints. */
#pragma once

#include "klaxon/base/alloc.h"
#include "klaxon/base/time.h"

/* A record's level, with traces set apart. Ordered by how much it tells about an incident. */
enum klx_rank {
    KLX_RANK_DEBUG,
    KLX_RANK_INFO,
    KLX_RANK_TRACE, /* a slow operation, which is logged as info */
    KLX_RANK_WARNING,
    KLX_RANK_ERROR,
    KLX_RANK_FATAL,
};

static inline const char *klx_rank_name(enum klx_rank level)
{
    static const char *const names[] = {"debug", "info", "trace", "warning", "error", "fatal"};
    return names[level];
}

typedef KLX_VEC(const char *) klx_alert_names;

struct klx_pattern_count {
    const char *event;   /* "log", "trace" or "audit" */
    klx_str pattern;     /* a template, a trace's name, or a request's verb, resource and status */
    klx_str example;     /* from its first record, what the pattern leaves out */
    enum klx_rank level; /* the highest of its records */
    uint64_t count;
    klx_time first, last;
    klx_alert_names rules; /* the alerts whose rules matched one of its records */

    /* After a comparison. */
    uint64_t baseline_count; /* 0: the pattern is new */
    double factor;           /* otherwise it is this many times as frequent */
};

struct klx_patterns {
    KLX_VEC(const struct klx_pattern_count *) shown; /* the most telling first */
    bool compared; /* only what differs from a baseline is shown */
    size_t found;  /* patterns, shown or not */
    uint64_t records;
};
