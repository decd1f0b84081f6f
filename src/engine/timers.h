/* The deadlines of one engine, earliest first. */
#pragma once

#include "klaxon/base/alloc.h"
#include "klaxon/base/time.h"

/* Lives inside what it wakes. Timers that are due together run in the order of `rank`, then of
 * `name`, so the order does not depend on how they came to be set. */
struct klx_timer {
    klx_time due;
    size_t rank;
    klx_str name;
    size_t place; /* in the heap, counting from 1; 0 while it is not set */
};

/* A binary heap. All zeros is empty; release it with free(timers.items). */
struct klx_timers {
    struct klx_timer **items;
    size_t count;
    size_t capacity;
};

/* Sets, moves or, with KLX_NEVER, cancels a timer. */
void klx_timers_set(struct klx_timers *timers, struct klx_timer *timer, klx_time due);

/* When the earliest timer, `items[0]`, is due; KLX_NEVER if there is none. */
static inline klx_time klx_timers_next(const struct klx_timers *timers)
{
    return timers->count ? timers->items[0]->due : KLX_NEVER;
}
