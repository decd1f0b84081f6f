#include "metric_event.h"

#include <math.h>

#include "exposition.h"

#define FARTHEST klx_duration_seconds(KLX_LONGEST)

static klx_value finite_or_missing(double number)
{
    return isfinite(number) ? klx_value_number(number) : KLX_NO_VALUE;
}

/* Takes the text. */
static klx_value kept(const struct klx_metric_record *record, struct klx_buf *text)
{
    klx_str copy = klx_arena_keep(record->scratch, klx_buf_view(text));
    klx_buf_free(text);
    return klx_value_unless_empty(copy);
}

/* The sample line of an alert, such as `a_seconds{verb="get"} 5 (+3) above 1 up to 1.25`. */
static klx_value raw_of(const struct klx_metric_record *record)
{
    const struct klx_reading *reading = record->reading;
    struct klx_buf text = {0};
    klx_buf_printf(&text, record->labels.len ? "%.*s{%.*s}" : "%.*s%.*s", KLX_FMT(record->name),
                   KLX_FMT(record->labels));
    klx_buf_printf(&text, " %.15g", reading->value);
    if (isfinite(reading->increase) && reading->increase != 0)
        klx_buf_printf(&text, " (%+.15g)", reading->increase);
    if (isfinite(reading->above))
        klx_buf_printf(&text, " above %.15g", reading->above);
    if (isfinite(reading->up_to))
        klx_buf_printf(&text, " up to %.15g", reading->up_to);
    return kept(record, &text);
}

static klx_value field(void *context, klx_slot slot)
{
    const struct klx_metric_record *record = context;
    switch (slot) {
    case KLX_F_NAME:
        return klx_value_string(record->name);
    case KLX_F_VALUE:
        return klx_value_number(record->reading->value);
    case KLX_F_INCREASE:
        return finite_or_missing(record->reading->increase);
    case KLX_F_ABOVE:
        return finite_or_missing(record->reading->above);
    case KLX_F_UP_TO:
        return finite_or_missing(record->reading->up_to);
    case KLX_F_RAW:
        return raw_of(record);
    default:
        return KLX_NO_VALUE;
    }
}

/* The series `name` of this scrape that has the record's labels, or else none. An id is the sum of
 * the hashes of a name and of each label. */
static const struct klx_series *find_other(const struct klx_metric_record *record, klx_str name)
{
    uint64_t labels = record->reading->id - klx_str_hash(record->name);
    const struct klx_series *other = klx_series_find(record->table, klx_str_hash(name) + labels);
    if (!other)
        other = klx_series_find(record->table, klx_str_hash(name));
    return other && other->seen == record->table->scrape ? other : NULL;
}

static double seconds_to(const struct klx_metric_record *record, double goal)
{
    const struct klx_series *own = klx_series_find(record->table, record->reading->id);
    if (record->reading->value >= goal)
        return 0;
    return own && own->rate > 0 ? (goal - record->reading->value) / own->rate : NAN;
}

/* As every attribute it is text, which the field's kind is parsed from. */
static klx_value compare(const struct klx_metric_record *record,
                         enum klx_series_comparison comparison, klx_str name)
{
    const struct klx_series *other = find_other(record, name);
    struct klx_buf text = {0};
    if (other && comparison == KLX_VALUE_OF)
        klx_buf_printf(&text, "%.15g", other->value);
    else if (other && comparison == KLX_PERCENT_OF && other->value != 0)
        klx_buf_printf(&text, "%.1f", 100 * record->reading->value / other->value);
    else if (other && comparison == KLX_TIME_TO && seconds_to(record, other->value) < FARTHEST)
        klx_buf_printf(&text, "%.0fs", seconds_to(record, other->value));
    return kept(record, &text);
}

static klx_value value_of(const struct klx_metric_record *record, struct klx_sample_label label)
{
    if (klx_str_find_byte(label.value, '\\') == KLX_NOT_FOUND)
        return klx_value_unless_empty(label.value);
    struct klx_buf text = {0};
    klx_label_add_unescaped(&text, label.value);
    return kept(record, &text);
}

static klx_value attr(void *context, klx_str key)
{
    const struct klx_metric_record *record = context;
    enum klx_series_comparison comparison = klx_eat_series_comparison(&key);
    if (comparison != KLX_NO_COMPARISON)
        return compare(record, comparison, key);
    struct klx_sample_label label;
    for (klx_str rest = record->labels; klx_label_next(&rest, &label);)
        if (klx_str_equal(label.name, key))
            return value_of(record, label);
    return KLX_NO_VALUE;
}

static void each_attr(void *context, klx_attr_visitor *visit, void *visit_context)
{
    const struct klx_metric_record *record = context;
    struct klx_sample_label label;
    for (klx_str rest = record->labels; klx_label_next(&rest, &label);)
        visit(visit_context, label.name, value_of(record, label).string);
}

void klx_metric_event_init(struct klx_event *event, klx_time time, struct klx_metric_record *record)
{
    static const struct klx_field_reader reader = {field, attr, each_attr};
    klx_event_init(event, KLX_TYPE_METRIC, time, &reader, record);
}
