/* `count` with `distinct`: holds while the window has `at_least` different values. Only that
 * many matter, the ones seen last. An event without a value is evidence but adds none. */
#include <sys/queue.h>

#include "klaxon/base/map.h"
#include "trigger.h"

struct value {
    TAILQ_ENTRY(value) link;
    uint64_t hash;
    klx_time seen;
};

struct window {
    struct klx_map by_hash;
    TAILQ_HEAD(, value) by_age; /* the longest unseen first; set up with the first value */
    klx_time newest;            /* event, with a value or without */
};

static struct value *take_out(struct window *window, struct value *value)
{
    TAILQ_REMOVE(&window->by_age, value, link);
    return klx_map_remove(&window->by_hash, klx_key_of_hash(&value->hash));
}

static void see(struct window *window, uint64_t hash, klx_time time, size_t most)
{
    if (!window->by_hash.count)
        TAILQ_INIT(&window->by_age);

    struct value *value = klx_map_get(&window->by_hash, klx_key_of_hash(&hash));
    if (value) {
        TAILQ_REMOVE(&window->by_age, value, link);
    } else {
        struct value *oldest = TAILQ_FIRST(&window->by_age);
        bool full = oldest && window->by_hash.count == most;
        value = full ? take_out(window, oldest) : klx_alloc(1, sizeof *value);
        value->hash = hash;
        klx_map_put(&window->by_hash, klx_key_of_hash(&value->hash), value);
    }
    value->seen = time;
    TAILQ_INSERT_TAIL(&window->by_age, value, link);
}

static void forget_before(struct window *window, klx_time time)
{
    struct value *oldest = TAILQ_FIRST(&window->by_age);
    while (oldest && oldest->seen < time) {
        struct value *next = TAILQ_NEXT(oldest, link);
        free(take_out(window, oldest));
        oldest = next;
    }
}

static struct klx_verdict on_event(const struct klx_trigger_call *call, struct klx_event *event)
{
    const struct klx_trigger *trigger = &call->rule->trigger;
    struct window *window = call->state;
    klx_time opens = call->at.now - trigger->count.within;
    window->newest = call->at.now;

    klx_value value = klx_named_value(event, trigger->count.distinct);
    if (value.kind != KLX_MISSING)
        see(window, klx_value_hash(value), call->at.now, trigger->count.at_least);
    forget_before(window, opens);

    const struct value *oldest = TAILQ_FIRST(&window->by_age);
    bool full = oldest && window->by_hash.count == trigger->count.at_least;
    return (struct klx_verdict){
        .hold = full ? KLX_HOLDS : KLX_HOLDS_NOT,
        .deadline = (full ? oldest->seen : window->newest) + trigger->count.within,
        .pending_from = opens,
    };
}

/* The window has fallen short. What is left in it counts until it has emptied. */
static struct klx_verdict on_deadline(const struct klx_trigger_call *call)
{
    const struct window *window = call->state;
    klx_time empties = window->newest + call->rule->trigger.count.within;
    return (struct klx_verdict){.deadline = empties > call->at.now ? empties : KLX_NEVER};
}

static struct klx_verdict resume(const struct klx_trigger_call *call, klx_time last_match)
{
    const struct klx_trigger *trigger = &call->rule->trigger;
    struct window *window = call->state;
    window->newest = last_match;
    /* The values are not known. Any will do, and those that come take their places. */
    for (uint64_t hash = 0; hash < trigger->count.at_least; hash++)
        see(window, hash, last_match, trigger->count.at_least);
    return (struct klx_verdict){.hold = KLX_HOLDS, .deadline = last_match + trigger->count.within};
}

static void progress(const struct klx_trigger_call *call, struct klx_progress *progress)
{
    const struct window *window = call->state;
    progress->reached = klx_value_number((double)window->by_hash.count);
    progress->needed = klx_value_number((double)call->rule->trigger.count.at_least);
}

static void save(const struct klx_trigger_call *call, struct klx_buf *out)
{
    const struct window *window = call->state;
    klx_put_int(out, window->newest);
    klx_put_uint(out, window->by_hash.count);
    for (const struct value *value = TAILQ_FIRST(&window->by_age); value;
         value = TAILQ_NEXT(value, link)) {
        klx_put_uint(out, value->hash);
        klx_put_int(out, value->seen);
    }
}

static void load(const struct klx_trigger_call *call, struct klx_decoder *in)
{
    struct window *window = call->state;
    size_t most = call->rule->trigger.count.at_least;
    window->newest = klx_get_past(in, call->at.now);
    for (size_t left = klx_get_count(in, most); left > 0; left--) {
        uint64_t hash = klx_get_uint(in);
        see(window, hash, klx_get_past(in, call->at.now), most);
    }
}

static void release(const struct klx_trigger_call *call)
{
    struct window *window = call->state;
    klx_map_free(&window->by_hash, free);
}

const struct klx_trigger_ops klx_trigger_count_distinct = {
    .state_size = sizeof(struct window),
    .slides = true,
    .on_event = on_event,
    .on_deadline = on_deadline,
    .resume = resume,
    .progress = progress,
    .save = save,
    .load = load,
    .release = release,
};
