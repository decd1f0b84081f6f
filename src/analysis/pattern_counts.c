#include "klaxon/analysis/pattern_counts.h"

#include "klaxon/base/arena.h"
#include "klaxon/base/map.h"
#include "klaxon/base/text.h"
#include "klaxon/parse/pattern.h"
#include "klaxon/rules/dispatch.h"
#include "pattern_key.h"

enum {
    /* What makes a pattern much more frequent than in the baseline. */
    LEAST_FACTOR = 3,
    LEAST_COUNT = 10,
    LEAST_MINUTES = 3, /* with records, for its mean rate to count: fewer are a burst */
};

/* A longer pause lies between two unrelated files, or says little about rates. */
#define LONGEST_PAUSE KLX_HOUR

struct entry {
    struct klx_pattern_count public;
    klx_str key; /* the event type as one byte, then the pattern */
    /* Its minutes start at a record, so that a burst is never cut in two. */
    klx_time minute_start;
    uint64_t in_minute, busiest_minute, minutes;
};

struct klx_pattern_counter {
    const struct klx_ruleset *rules;
    struct klx_matcher *matcher;
    struct klx_arena arena;
    struct klx_map entries;
    struct klx_buf key, example;
    klx_alert_names *covering; /* of the base event whose derived events are coming, or NULL */
    klx_alert_names of_steps;  /* steps come before their trace */
    klx_time latest;
    klx_duration span;
    uint64_t left_out;
    struct klx_patterns result;
};

struct klx_pattern_counter *klx_pattern_counter_new(const struct klx_ruleset *rules)
{
    struct klx_pattern_counter *counter = klx_alloc(1, sizeof *counter);
    counter->rules = rules;
    counter->matcher = klx_matcher_new();
    counter->key.limit = 1 + KLX_PATTERN_MAX;
    counter->example.limit = 2 * (size_t)KLX_LONGEST_EXAMPLE;
    counter->latest = KLX_NEVER;
    return counter;
}

static void release_entry(void *entry)
{
    free(((struct entry *)entry)->public.rules.items);
}

void klx_pattern_counter_free(struct klx_pattern_counter *counter)
{
    if (!counter)
        return;
    klx_map_free(&counter->entries, release_entry);
    klx_arena_free(&counter->arena);
    klx_matcher_free(counter->matcher);
    klx_buf_free(&counter->key);
    klx_buf_free(&counter->example);
    free(counter->of_steps.items);
    free(counter->result.shown.items);
    free(counter);
}

static struct entry *new_entry(struct klx_pattern_counter *counter, struct klx_event *event)
{
    klx_buf_rewind(&counter->example, 0);
    klx_pattern_key_add_example(&counter->example, event);
    klx_str example =
        klx_utf8_head(klx_str_trim(klx_buf_view(&counter->example)), KLX_LONGEST_EXAMPLE);

    struct entry *entry = klx_arena_alloc(&counter->arena, 1, sizeof *entry);
    entry->key = klx_arena_keep(&counter->arena, klx_buf_view(&counter->key));
    entry->public = (struct klx_pattern_count){
        .event = klx_base_types[event->type].name,
        .pattern = klx_str_from(entry->key, 1),
        .example = klx_arena_keep(&counter->arena, example),
        .first = event->time,
        .last = event->time,
    };
    klx_map_put(&counter->entries, entry->key, entry);
    return entry;
}

/* NULL if the pattern is new and there is no room. */
static struct entry *entry_of(struct klx_pattern_counter *counter, struct klx_event *event,
                              enum klx_rank level)
{
    klx_buf_rewind(&counter->key, 0);
    klx_buf_add_byte(&counter->key, (char)event->type);
    klx_pattern_key_add_pattern(&counter->key, event);
    struct entry *entry = klx_map_get(&counter->entries, klx_buf_view(&counter->key));
    size_t room = KLX_PATTERN_COUNTER_MOST_PATTERNS / 4 * (level > KLX_RANK_INFO ? 4 : 3);
    return entry || counter->entries.count >= room ? entry : new_entry(counter, event);
}

static void count_in(struct entry *entry, klx_time time, enum klx_rank level)
{
    struct klx_pattern_count *public = &entry->public;
    if (!public->count || llabs(time - entry->minute_start) >= KLX_MINUTE) {
        entry->minute_start = time;
        entry->in_minute = 0;
        entry->minutes++;
    }
    entry->in_minute++;
    entry->busiest_minute = KLX_MAX(entry->busiest_minute, entry->in_minute);
    public->count++;
    public->level = KLX_MAX(public->level, level);
    public->first = KLX_MIN(public->first, time);
    public->last = KLX_MAX(public->last, time);
}

static void extend_span(struct klx_pattern_counter *counter, klx_time time)
{
    klx_duration step = time - counter->latest;
    if (step > 0)
        counter->span += KLX_MIN(step, LONGEST_PAUSE);
    if (step > 0 || step < -KLX_MINUTE)
        counter->latest = time;
}

/* Returns the entry that it was counted in, or NULL. */
static struct entry *count_record(struct klx_pattern_counter *counter, struct klx_event *event)
{
    if (!klx_pattern_key_is_final(event))
        return NULL;

    enum klx_rank level = klx_pattern_key_rank(event);
    counter->result.records++;
    extend_span(counter, event->time);
    struct entry *entry = entry_of(counter, event, level);
    if (entry)
        count_in(entry, event->time, level);
    else
        counter->left_out++;
    return entry;
}

static bool is_among(const klx_alert_names *names, const char *alert)
{
    KLX_EACH (name, *names)
        if (strcmp(*name, alert) == 0)
            return true;
    return false;
}

static void note_rules(struct klx_pattern_counter *counter, struct klx_event *event)
{
    klx_matcher_reset(counter->matcher);
    struct klx_listeners listeners =
        klx_listeners_of(klx_dispatch_of(counter->rules, KLX_STR("")), counter->matcher, event);
    KLX_EACH (each, listeners) {
        const struct klx_listener *listener = *each;
        if (listener->role != KLX_ROLE_MATCH)
            continue;
        if (!listener->rule->trigger.kind->learns && !listener->rule->fallback &&
            !is_among(counter->covering, listener->rule->alert) &&
            klx_expr_holds(listener->where, counter->matcher, event) &&
            klx_expr_holds(listener->rule->logs, counter->matcher, event))
            KLX_PUSH(*counter->covering, listener->rule->alert);
    }
}

static void take_rules_of_steps(struct klx_pattern_counter *counter)
{
    KLX_EACH (alert, counter->of_steps)
        if (counter->covering && !is_among(counter->covering, *alert))
            KLX_PUSH(*counter->covering, *alert);
    counter->of_steps.count = 0;
}

static void observe(void *context, struct klx_event *event)
{
    struct klx_pattern_counter *counter = context;
    if (event->type == KLX_TYPE_STEP) {
        counter->covering = &counter->of_steps;
    } else if (event->type < KLX_BASE_TYPES) {
        struct entry *entry = count_record(counter, event);
        counter->covering = entry ? &entry->public.rules : NULL;
    }
    if (event->type == KLX_TYPE_TRACE)
        take_rules_of_steps(counter);
    if (counter->covering)
        note_rules(counter, event);
}

struct klx_observer klx_pattern_counter_observer(struct klx_pattern_counter *counter)
{
    return (struct klx_observer){.event = observe, .context = counter};
}

uint64_t klx_pattern_counter_left_out(const struct klx_pattern_counter *counter)
{
    return counter->left_out;
}

static double mean_rate(const struct klx_pattern_counter *counter, const struct entry *entry)
{
    return (double)entry->public.count / (double)KLX_MAX(counter->span, KLX_MINUTE);
}

/* Busiest minutes compare bursts, such as a start-up, between logs of any length. Mean rates find
 * what trickles. */
static double factor_of(const struct klx_pattern_counter *counter, const struct entry *entry,
                        const struct klx_pattern_counter *baseline, const struct entry *usual)
{
    double burst = 0, flow = 0;
    if (entry->busiest_minute >= LEAST_COUNT)
        burst = (double)entry->busiest_minute / (double)usual->busiest_minute;
    if (entry->public.count >= LEAST_COUNT && entry->minutes >= LEAST_MINUTES)
        flow = mean_rate(counter, entry) / mean_rate(baseline, usual);
    return KLX_MAX(burst, flow);
}

static bool stands_out(const struct klx_pattern_counter *counter, struct entry *entry,
                       const struct klx_pattern_counter *baseline)
{
    const struct entry *usual = klx_map_get(&baseline->entries, entry->key);
    entry->public.baseline_count = usual ? usual->public.count : 0;
    entry->public.factor = usual ? factor_of(counter, entry, baseline, usual) : 0;
    return !usual || entry->public.factor >= LEAST_FACTOR;
}

/* An info that a rule knows may be a warning, since JSON logs do not tell them apart. */
static int weight_of(const struct klx_pattern_count *pattern)
{
    return 2 * (int)pattern->level + (pattern->level == KLX_RANK_INFO && pattern->rules.count);
}

static int most_telling_first(const void *a, const void *b)
{
    const struct klx_pattern_count *left = *(const struct klx_pattern_count *const *)a;
    const struct klx_pattern_count *right = *(const struct klx_pattern_count *const *)b;
    if (weight_of(left) != weight_of(right))
        return weight_of(left) > weight_of(right) ? -1 : 1;
    if (!left->baseline_count != !right->baseline_count)
        return left->baseline_count ? 1 : -1;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    if (left->first != right->first)
        return left->first < right->first ? -1 : 1;
    int order = klx_str_compare(left->pattern, right->pattern);
    return order ? order : strcmp(left->event, right->event);
}

const struct klx_patterns *klx_pattern_counter_patterns(struct klx_pattern_counter *counter,
                                                        const struct klx_pattern_counter *baseline)
{
    struct klx_patterns *result = &counter->result;
    result->compared = baseline != NULL;
    result->found = counter->entries.count;
    result->shown.count = 0;
    size_t cursor = 0;
    for (struct entry *entry; (entry = klx_map_next(&counter->entries, &cursor));)
        if (!baseline || stands_out(counter, entry, baseline))
            KLX_PUSH(result->shown, &entry->public);
    klx_sort((void *)result->shown.items, result->shown.count, sizeof *result->shown.items,
             most_telling_first);
    return result;
}
