/* How much of its fault an alert can see in the input at hand. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Ordered from worst to best. */
enum klx_coverage_level {
    KLX_COVERAGE_BLIND,
    KLX_COVERAGE_UNKNOWN,
    KLX_COVERAGE_PARTIAL,
    KLX_COVERAGE_FULL,
};

struct klx_coverage {
    const char *alert;
    enum klx_coverage_level level;

    /* The rest is for a level short of full. */
    bool not_read;       /* blind because no log of that component is read, which may be meant */
    const char *signal;  /* the name of what is lacking, or NULL if nothing would help */
    const char *about;   /* that signal in words */
    const char *cure;    /* how to get it */
    const char *partial; /* what a partial view misses */
};

struct klx_coverage_list {
    struct klx_coverage *items;
    size_t count;
    size_t capacity;
};

/* "blind", "unknown", "partial" or "full". */
const char *klx_coverage_level_name(enum klx_coverage_level level);
