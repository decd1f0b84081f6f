/* `anomaly`: holds while a window has `at_least` events, and their number or a field's level is
 * `factor` times what it usually peaks at. */
#include <math.h>

#include "baseline.h"
#include "trigger.h"

enum {
    TICKS = 12,      /* a window slides in this many steps */
    MOST_LATEST = 31 /* values of which a level is the median */
};

struct series {
    bool started;
    bool holds;
    int64_t tick; /* the newest of the window, counted from 1970 */
    uint32_t counts[TICKS];
    uint64_t count; /* their sum */

    double latest[MOST_LATEST]; /* the field's values, oldest first */
    size_t latest_count;

    /* The highest measure of the episode, and what was usual at that time. */
    double observed, usual;
    struct klx_baseline baseline;
};

static klx_duration tick_length(const struct klx_trigger_call *call)
{
    return KLX_MAX(call->rule->trigger.anomaly.window / TICKS, 1);
}

static void slide(const struct klx_trigger_call *call)
{
    struct series *series = call->state;
    int64_t tick = call->at.now / tick_length(call);
    for (int64_t old = KLX_MAX(series->tick, tick - TICKS); old < tick; old++) {
        uint32_t *count = &series->counts[(uint64_t)(old + 1) % TICKS];
        series->count -= *count;
        *count = 0;
    }
    series->tick = tick;
}

static size_t latest_wanted(const struct klx_trigger_call *call)
{
    return KLX_MIN(KLX_MAX(call->rule->trigger.anomaly.at_least, 1), MOST_LATEST);
}

/* Durations are in nanoseconds. False if the event has no such value. */
KLX_NOINLINE static bool read_value(const struct klx_trigger_call *call, struct klx_event *event,
                                    double *number)
{
    klx_value value = klx_named_value(event, call->rule->trigger.anomaly.of);
    if (value.kind != KLX_NUMBER && value.kind != KLX_DURATION)
        return false;
    *number = fmax(value.kind == KLX_NUMBER ? value.number : (double)value.integer, 0);
    return true;
}

static void remember(const struct klx_trigger_call *call, double value)
{
    struct series *series = call->state;
    if (series->latest_count == latest_wanted(call))
        memmove(series->latest, series->latest + 1, --series->latest_count * sizeof(double));
    series->latest[series->latest_count++] = value;
}

/* The lower median, which a minority of outliers cannot move. */
KLX_NOINLINE static double level(const struct series *series)
{
    double sorted[MOST_LATEST] = {0};
    for (size_t i = 0; i < series->latest_count; i++) {
        size_t place = i;
        for (; place > 0 && sorted[place - 1] > series->latest[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = series->latest[i];
    }
    return sorted[series->latest_count ? (series->latest_count - 1) / 2 : 0];
}

static double measure(const struct klx_trigger_call *call)
{
    const struct series *series = call->state;
    return call->rule->trigger.anomaly.of ? level(series) : (double)series->count;
}

static bool is_warming_up(const struct klx_trigger_call *call)
{
    const struct series *series = call->state;
    return call->at.now - series->baseline.since < call->rule->trigger.learn;
}

static bool is_anomalous(const struct klx_trigger_call *call, double observed, double usual)
{
    const struct klx_trigger *trigger = &call->rule->trigger;
    const struct series *series = call->state;
    /* No events are a rate of zero, but they say nothing about a level. */
    if (is_warming_up(call) || (trigger->anomaly.of && usual == 0))
        return false;
    return series->count >= trigger->anomaly.at_least && observed > usual &&
           observed >= trigger->anomaly.factor * usual;
}

/* A group with a history stays, or its next events would be held against a baseline of zero. */
static struct klx_verdict verdict_until(const struct klx_trigger_call *call, klx_time deadline,
                                        enum klx_use use)
{
    const struct series *series = call->state;
    return (struct klx_verdict){
        .hold = series->holds ? KLX_HOLDS : KLX_HOLDS_NOT,
        .deadline = series->holds ? (series->tick + 1) * tick_length(call) : deadline,
        .pinned = deadline != KLX_NEVER,
        .pending_from = (series->tick + 1 - TICKS) * tick_length(call),
        .use = use,
    };
}

static klx_time window_end(const struct klx_trigger_call *call)
{
    const struct series *series = call->state;
    return (series->tick + TICKS) * tick_length(call);
}

static bool admit(const struct klx_trigger_call *call, struct klx_event *event)
{
    double value;
    return !call->rule->trigger.anomaly.of || read_value(call, event, &value);
}

static void count_event(const struct klx_trigger_call *call)
{
    struct series *series = call->state;
    if (!series->started) {
        /* The rate was zero for as long as the rule has watched in vain. */
        bool is_level = call->rule->trigger.anomaly.of;
        klx_baseline_start(&series->baseline, is_level ? call->at.now : call->at.rule_since);
        series->started = true;
    }
    slide(call);
    uint32_t *count = &series->counts[(uint64_t)series->tick % TICKS];
    uint32_t added = (uint32_t)KLX_MIN(call->weight, UINT32_MAX - *count);
    *count += added;
    series->count += added;
}

static struct klx_verdict on_event(const struct klx_trigger_call *call, struct klx_event *event)
{
    struct series *series = call->state;
    count_event(call);
    double value = (double)series->count;
    if (call->rule->trigger.anomaly.of && read_value(call, event, &value))
        remember(call, value);

    double observed = measure(call);
    klx_baseline_add(&series->baseline, call->at.now, observed, is_warming_up(call));
    double usual = klx_baseline_usual(&series->baseline, call->at.now);
    series->holds = is_anomalous(call, observed, usual);
    if (!call->firing || (series->holds && observed > series->observed)) {
        series->observed = observed;
        series->usual = usual;
    }

    /* Only the excess is evidence: it shows what makes the difference, and the usual flow of
     * events is spared the copying. */
    enum klx_use use = series->holds   ? KLX_USE_EVIDENCE
                       : value > usual ? KLX_USE_PENDING
                                       : KLX_USE_NOTHING;
    return verdict_until(call, window_end(call), use);
}

static struct klx_verdict on_deadline(const struct klx_trigger_call *call)
{
    struct series *series = call->state;
    slide(call);
    if (series->holds)
        series->holds =
            is_anomalous(call, measure(call), klx_baseline_usual(&series->baseline, call->at.now));
    if (series->count)
        return verdict_until(call, window_end(call), KLX_USE_NOTHING);
    if (klx_baseline_expiry(&series->baseline) <= call->at.now)
        return verdict_until(call, KLX_NEVER, KLX_USE_NOTHING);

    /* Days without a record of any kind are a hole in the log, not a quiet time. */
    if (call->at.heading_for != KLX_NEVER)
        klx_baseline_skip_days(&series->baseline, (call->at.heading_for - call->at.now) / KLX_DAY);
    return verdict_until(call, klx_baseline_expiry(&series->baseline), KLX_USE_NOTHING);
}

static struct klx_verdict on_until(const struct klx_trigger_call *call)
{
    struct series *series = call->state;
    slide(call);
    series->holds = false;
    series->count = 0;
    memset(series->counts, 0, sizeof series->counts);
    struct klx_verdict verdict = verdict_until(call, window_end(call), KLX_USE_NOTHING);
    verdict.pending_from = KLX_NEVER;
    return verdict;
}

/* A measure as the kind of value that it is of. */
static klx_value as_value(const struct klx_trigger_call *call, double measure)
{
    const struct klx_named_field *of = call->rule->trigger.anomaly.of;
    if (of && of->kind == KLX_DURATION)
        return klx_value_duration(llround(fmin(measure, (double)KLX_LONGEST)));
    return klx_value_number(round(measure * 1000) / 1000);
}

static void progress(const struct klx_trigger_call *call, struct klx_progress *progress)
{
    const struct klx_trigger *trigger = &call->rule->trigger;
    struct series *series = call->state;
    double needed = trigger->anomaly.factor * series->usual;
    double reached = is_warming_up(call) ? 0 : measure(call);
    if (trigger->anomaly.of) {
        progress->reached = as_value(call, reached);
        progress->needed = as_value(call, needed);
    } else {
        klx_value_set_number(&progress->reached, reached);
        klx_value_set_number(&progress->needed,
                             KLX_MAX(ceil(needed), (double)trigger->anomaly.at_least));
    }
}

static void write_measure(const struct klx_trigger_call *call, enum klx_function function,
                          struct klx_buf *out)
{
    const struct series *series = call->state;
    klx_value_add_text(out,
                       as_value(call, function == KLX_FN_USUAL ? series->usual : series->observed));
}

static void save(const struct klx_trigger_call *call, struct klx_buf *out)
{
    const struct series *series = call->state;
    klx_put_bool(out, series->holds);
    klx_put_int(out, series->tick * tick_length(call));
    for (size_t i = 0; i < TICKS; i++)
        klx_put_uint(out, series->counts[i]);
    klx_put_uint(out, series->latest_count);
    for (size_t i = 0; i < series->latest_count; i++)
        klx_put_double(out, series->latest[i]);
    klx_put_double(out, series->observed);
    klx_put_double(out, series->usual);
    klx_baseline_save(&series->baseline, out);
}

static void load(const struct klx_trigger_call *call, struct klx_decoder *in)
{
    struct series *series = call->state;
    series->started = true;
    series->holds = klx_get_bool(in);
    series->tick = klx_get_past(in, call->at.now) / tick_length(call);
    for (size_t i = 0; i < TICKS; i++) {
        series->counts[i] = (uint32_t)klx_get_uint(in);
        series->count += series->counts[i];
    }
    series->latest_count = klx_get_count(in, latest_wanted(call));
    for (size_t i = 0; i < series->latest_count; i++)
        series->latest[i] = fmax(klx_get_double(in), 0);
    series->observed = fmax(klx_get_double(in), 0);
    series->usual = fmax(klx_get_double(in), 0);
    klx_baseline_load(&series->baseline, in);
    series->baseline.hour = KLX_MIN(series->baseline.hour, call->at.now / KLX_HOUR);
}

const struct klx_trigger_ops klx_trigger_anomaly = {
    .state_size = sizeof(struct series),
    .most_groups = 1000,
    .slides = true,
    .admit = admit,
    .on_event = on_event,
    .on_deadline = on_deadline,
    .on_until = on_until,
    .progress = progress,
    .write_measure = write_measure,
    .save = save,
    .load = load,
};
