/* `new_value`: holds once when a value that the learning period did not show has come `at_least`
 * times `within` a while. Only the hashes of values are kept.
 *
 * A value is *pending* from its first event, *reported* from the instant that it holds, and in the
 * end *known*. One that stays rare for as long as the learning period is known without an alert,
 * as it would have been had it come a little earlier. */
#include <sys/queue.h>

#include "klaxon/base/map.h"
#include "trigger.h"

enum {
    STEM_LETTERS = 16,
    MOST_VALUES = 16384, /* of a rule; the one that has been silent longest makes room */
    MOST_TIMES =
        2 * KLX_MAX_AT_LEAST, /* of all its pending values; beyond it they are known at once */
};

/* Saved state holds these numbers. */
enum stage {
    KNOWN,
    PENDING,
    REPORTED, /* its events still join the open episode */
};

struct value {
    uint64_t hash;
    enum stage stage;
    klx_time until;          /* the last instant before it is known */
    KLX_VEC(klx_time) times; /* while pending: its events in the window, from `oldest` on */
    size_t oldest;
    TAILQ_ENTRY(value) link;
};

struct memory {
    struct klx_map values;
    TAILQ_HEAD(, value) by_silence; /* the longest first; set up with the first value */
    size_t times;
    int64_t version;        /* of the origin, or 0 */
    klx_time upgraded_at;   /* when that version started */
    struct value *admitted; /* handed from admit() to on_event() */
};

struct group {
    size_t reached; /* by the value of its latest event */
};

static void settle(struct memory *memory, struct value *value, enum stage stage)
{
    memory->times -= value->times.count;
    free(value->times.items);
    memset(&value->times, 0, sizeof value->times);
    value->oldest = 0;
    value->stage = stage;
}

static void free_value(void *value)
{
    free(((struct value *)value)->times.items);
    free(value);
}

static struct value *add_value(struct memory *memory, uint64_t hash)
{
    if (!memory->values.count)
        TAILQ_INIT(&memory->by_silence);
    struct value *value = klx_alloc(1, sizeof *value);
    value->hash = hash;
    klx_map_put(&memory->values, klx_key_of_hash(&value->hash), value);
    TAILQ_INSERT_TAIL(&memory->by_silence, value, link);
    return value;
}

static void forget_most_silent(struct memory *memory)
{
    struct value *value = TAILQ_FIRST(&memory->by_silence);
    TAILQ_REMOVE(&memory->by_silence, value, link);
    klx_map_remove(&memory->values, klx_key_of_hash(&value->hash));
    settle(memory, value, KNOWN);
    free_value(value);
}

/* The value under `hash`, now the one seen last; or NULL. */
static struct value *recall(struct memory *memory, uint64_t hash)
{
    struct value *value = klx_map_get(&memory->values, klx_key_of_hash(&hash));
    if (value) {
        TAILQ_REMOVE(&memory->by_silence, value, link);
        TAILQ_INSERT_TAIL(&memory->by_silence, value, link);
    }
    return value;
}

static struct value *remember(const struct klx_trigger_call *call, uint64_t hash)
{
    struct memory *memory = call->shared;
    if (memory->values.count == MOST_VALUES) {
        forget_most_silent(memory);
        ++*call->lost;
    }
    return add_value(memory, hash);
}

/* Each group has its own values. They share a table, so that a group can come and go. */
static uint64_t hash_in_group(const struct klx_rule *rule, struct klx_event *event, klx_value value)
{
    static const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = klx_value_hash(value);
    KLX_EACH (field, rule->by) {
        klx_value part = klx_named_value(event, field);
        hash = hash * odd + (part.kind == KLX_MISSING ? 0 : klx_value_hash(part));
    }
    return hash;
}

static void note_version(const struct klx_trigger_call *call)
{
    struct memory *memory = call->shared;
    const struct klx_moment *at = &call->at;
    if (at->version.kind == KLX_MISSING || at->version.integer == memory->version)
        return;
    memory->version = at->version.integer;
    memory->upgraded_at = KLX_MIN(at->started_at, at->now);
}

static bool is_of_patterns(const struct klx_trigger_call *call)
{
    return call->rule->trigger.new_value.of->field.slot == KLX_F_PATTERN;
}

/* When the wording of the running version will have been learned. */
static klx_time upgrade_end(const struct klx_trigger_call *call)
{
    const struct memory *memory = call->shared;
    return memory->upgraded_at + call->rule->trigger.learn;
}

/* Notes how a pattern begins, and says whether an earlier one began alike. A move to structured
 * logging changes a message's case, punctuation and end: "timeout or abort while handling: <*>"
 * became "Timeout or abort while handling". */
static bool share_stem(const struct klx_trigger_call *call, struct klx_event *event,
                       klx_str pattern)
{
    char stem[1 + STEM_LETTERS] = {0}; /* no pattern starts with NUL */
    for (size_t i = 0, len = 1; i < pattern.len && len < sizeof stem; i++)
        if (klx_is_letter(pattern.ptr[i]))
            stem[len++] = (char)(pattern.ptr[i] | 0x20);

    uint64_t hash =
        hash_in_group(call->rule, event, klx_value_string((klx_str){stem, sizeof stem}));
    if (recall(call->shared, hash))
        return true;
    remember(call, hash);
    return false;
}

/* Reworded messages that share no stem turn up one by one. An episode that they open is held until
 * they are learned, so that they make one alert and none is lost. */
static void hold_after_upgrade(const struct klx_trigger_call *call, struct klx_verdict *verdict)
{
    bool is_open = call->firing || verdict->hold != KLX_HOLDS_NOT;
    if (is_open && is_of_patterns(call) && call->at.now < upgrade_end(call)) {
        verdict->hold = KLX_HOLDS;
        verdict->deadline = upgrade_end(call);
    }
}

static struct value *add_first_seen(const struct klx_trigger_call *call, struct klx_event *event,
                                    klx_value seen)
{
    const struct klx_trigger *trigger = &call->rule->trigger;
    klx_time now = call->at.now;
    bool is_reworded = is_of_patterns(call) && seen.kind == KLX_STRING &&
                       share_stem(call, event, seen.string) && now < upgrade_end(call);

    struct value *value = remember(call, hash_in_group(call->rule, event, seen));
    if (!is_reworded && now - call->at.rule_since >= trigger->learn) {
        value->stage = PENDING;
        value->until = now + KLX_MAX(trigger->learn, trigger->new_value.within);
    }
    return value;
}

static bool admit(const struct klx_trigger_call *call, struct klx_event *event)
{
    klx_value seen = klx_named_value(event, call->rule->trigger.new_value.of);
    if (seen.kind == KLX_MISSING)
        return false;

    struct memory *memory = call->shared;
    note_version(call);
    struct value *value = recall(memory, hash_in_group(call->rule, event, seen));
    if (!value)
        value = add_first_seen(call, event, seen);
    if (value->stage != KNOWN && call->at.now > value->until)
        settle(memory, value, KNOWN);
    memory->admitted = value;
    return value->stage != KNOWN;
}

/* Notes one more event of a pending value, and returns how many it has from `start` on. */
static size_t count_since(struct memory *memory, struct value *value, klx_time start, klx_time now)
{
    KLX_PUSH(value->times, now);
    memory->times++;
    while (value->times.items[value->oldest] < start)
        value->oldest++;

    size_t count = value->times.count - value->oldest;
    if (value->oldest >= count) {
        memmove(value->times.items, value->times.items + value->oldest, count * sizeof(klx_time));
        memory->times -= value->oldest;
        value->times.count = count;
        value->oldest = 0;
    }
    return count;
}

static struct klx_verdict judge(const struct klx_trigger_call *call)
{
    const struct klx_trigger *trigger = &call->rule->trigger;
    struct memory *memory = call->shared;
    struct group *group = call->state;
    struct value *value = memory->admitted;
    klx_time now = call->at.now, start = now - trigger->new_value.within;
    struct klx_verdict verdict = {.deadline = now + trigger->new_value.within,
                                  .pending_from = start};

    if (value->stage == REPORTED) {
        verdict.use = call->firing ? KLX_USE_EVIDENCE : KLX_USE_NOTHING;
        group->reached = call->firing ? trigger->new_value.at_least : 0;
        return verdict;
    }
    group->reached = count_since(memory, value, start, now);
    if (group->reached >= trigger->new_value.at_least) {
        settle(memory, value, REPORTED);
        value->until = now + call->rule->keep_firing_for;
        verdict.hold = KLX_HOLDS_ONCE;
        return verdict;
    }
    if (memory->times > MOST_TIMES) {
        settle(memory, value, KNOWN);
        ++*call->lost;
    }
    verdict.use = KLX_USE_PENDING;
    return verdict;
}

static struct klx_verdict on_event(const struct klx_trigger_call *call, struct klx_event *event)
{
    (void)event;
    struct klx_verdict verdict = judge(call);
    hold_after_upgrade(call, &verdict);
    return verdict;
}

static struct klx_verdict on_deadline(const struct klx_trigger_call *call)
{
    (void)call;
    return (struct klx_verdict){.deadline = KLX_NEVER, .pending_from = KLX_NEVER};
}

static void progress(const struct klx_trigger_call *call, struct klx_progress *progress)
{
    const struct group *group = call->state;
    progress->reached = klx_value_number((double)group->reached);
    progress->needed = klx_value_number((double)call->rule->trigger.new_value.at_least);
}

static void save_value(const struct value *value, struct klx_buf *out)
{
    klx_put_uint(out, value->hash);
    klx_put_uint(out, value->stage);
    if (value->stage == KNOWN)
        return;
    klx_put_int(out, value->until);
    klx_put_uint(out, value->times.count - value->oldest);
    for (size_t i = value->oldest; i < value->times.count; i++)
        klx_put_int(out, value->times.items[i]);
}

static void save_shared(const struct klx_trigger_call *call, struct klx_buf *out)
{
    const struct memory *memory = call->shared;
    klx_put_int(out, memory->version);
    klx_put_int(out, memory->upgraded_at);
    klx_put_uint(out, memory->values.count);
    for (const struct value *value = TAILQ_FIRST(&memory->by_silence); value;
         value = TAILQ_NEXT(value, link))
        save_value(value, out);
}

static void load_value(const struct klx_trigger_call *call, struct klx_decoder *in)
{
    struct memory *memory = call->shared;
    uint64_t hash = klx_get_uint(in), stage = klx_get_uint(in);
    if (stage > REPORTED || klx_map_get(&memory->values, klx_key_of_hash(&hash))) {
        in->failed = true;
        return;
    }
    struct value *value = add_value(memory, hash);
    value->stage = (enum stage)stage;
    if (stage == KNOWN)
        return;
    value->until = klx_get_time(in);
    for (size_t left = klx_get_count(in, MOST_TIMES - memory->times); left > 0; left--) {
        KLX_PUSH(value->times, klx_get_past(in, call->at.now));
        memory->times++;
    }
}

static void load_shared(const struct klx_trigger_call *call, struct klx_decoder *in)
{
    struct memory *memory = call->shared;
    memory->version = klx_get_int(in);
    memory->upgraded_at = klx_get_past(in, call->at.now);
    for (size_t left = klx_get_count(in, MOST_VALUES); left > 0 && !in->failed; left--)
        load_value(call, in);
}

static void release_shared(const struct klx_trigger_call *call)
{
    struct memory *memory = call->shared;
    klx_map_free(&memory->values, free_value);
}

const struct klx_trigger_ops klx_trigger_new_value = {
    .state_size = sizeof(struct group),
    .shared_size = sizeof(struct memory),
    .slides = true,
    .admit = admit,
    .on_event = on_event,
    .on_deadline = on_deadline,
    .progress = progress,
    .save_shared = save_shared,
    .load_shared = load_shared,
    .release_shared = release_shared,
};
