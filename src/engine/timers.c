#include "timers.h"

static bool precedes(const struct klx_timer *a, const struct klx_timer *b)
{
    if (a->due != b->due)
        return a->due < b->due;
    if (a->rank != b->rank)
        return a->rank < b->rank;
    return klx_str_compare(a->name, b->name) < 0;
}

static struct klx_timer *at(const struct klx_timers *timers, size_t place)
{
    return timers->items[place - 1];
}

static void put(struct klx_timers *timers, size_t place, struct klx_timer *timer)
{
    timers->items[place - 1] = timer;
    timer->place = place;
}

/* Fills the hole at `place` with `timer`, moving the hole up or down until it fits. */
static void sift(struct klx_timers *timers, size_t place, struct klx_timer *timer)
{
    for (; place > 1 && precedes(timer, at(timers, place / 2)); place /= 2)
        put(timers, place, at(timers, place / 2));

    for (size_t child; (child = 2 * place) <= timers->count; place = child) {
        if (child < timers->count && precedes(at(timers, child + 1), at(timers, child)))
            child++;
        if (!precedes(at(timers, child), timer))
            break;
        put(timers, place, at(timers, child));
    }
    put(timers, place, timer);
}

static void cancel(struct klx_timers *timers, struct klx_timer *timer)
{
    struct klx_timer *last = timers->items[--timers->count];
    if (last != timer)
        sift(timers, timer->place, last);
    timer->place = 0;
}

void klx_timers_set(struct klx_timers *timers, struct klx_timer *timer, klx_time due)
{
    if (timer->place && timer->due == due)
        return;
    timer->due = due;
    if (due == KLX_NEVER) {
        if (timer->place)
            cancel(timers, timer);
        return;
    }
    if (!timer->place) {
        KLX_PUSH(*timers, timer);
        timer->place = timers->count;
    }
    sift(timers, timer->place, timer);
}
