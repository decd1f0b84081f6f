#include "klaxon/analysis/event_counter.h"

#include "klaxon/base/arena.h"
#include "klaxon/base/codec.h"
#include "klaxon/base/map.h"

enum {
    MOST_BYTES = 128 * 1024 * 1024 /* of all rows: about a million of them */
};

struct klx_event_counter {
    struct klx_event_counts counts;
    struct klx_map by_key;
    struct klx_arena arena;
    size_t bytes;
    struct klx_buf key;
};

struct klx_event_counter *klx_event_counter_new(const char *const *fields, size_t field_count)
{
    struct klx_event_counter *counter = klx_alloc(1, sizeof *counter);
    counter->counts = (struct klx_event_counts){.fields = fields, .field_count = field_count};
    return counter;
}

void klx_event_counter_free(struct klx_event_counter *counter)
{
    if (!counter)
        return;
    free(counter->counts.rows.items);
    klx_map_free(&counter->by_key, NULL);
    klx_arena_free(&counter->arena);
    klx_buf_free(&counter->key);
    free(counter);
}

static klx_str key_of(struct klx_event_counter *counter, const klx_value *values)
{
    klx_buf_rewind(&counter->key, 0);
    for (size_t i = 0; i < counter->counts.field_count; i++) {
        klx_put_uint(&counter->key, values[i].kind);
        if (values[i].kind == KLX_STRING)
            klx_put_bytes(&counter->key, values[i].string);
        else if (values[i].kind)
            klx_put_int(&counter->key, values[i].integer);
    }
    return klx_buf_view(&counter->key);
}

static struct klx_event_count *add_row(struct klx_event_counter *counter, klx_str key,
                                       const klx_value *values)
{
    size_t count = counter->counts.field_count;
    klx_value *kept = klx_arena_copy(&counter->arena, values, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        if (kept[i].kind == KLX_STRING)
            kept[i].string = klx_arena_keep(&counter->arena, kept[i].string);

    struct klx_event_count *row = klx_arena_alloc(&counter->arena, 1, sizeof *row);
    row->values = kept;
    counter->bytes += sizeof *row + count * sizeof *kept + sizeof(struct klx_map_entry);
    klx_map_put(&counter->by_key, klx_arena_keep(&counter->arena, key), row);
    KLX_PUSH(counter->counts.rows, row);
    return row;
}

void klx_event_counter_add(struct klx_event_counter *counter, struct klx_event *event,
                           const klx_value *values, uint64_t serial)
{
    klx_str key = key_of(counter, values);
    struct klx_event_count *row = klx_map_get(&counter->by_key, key);
    if (!row && counter->bytes >= MOST_BYTES) {
        counter->counts.left_out++;
        return;
    }
    row = row ? row : add_row(counter, key, values);
    row->count += row->last_serial != serial;
    counter->counts.events += row->last_serial != serial;
    row->last_serial = serial;

    klx_value duration = klx_event_get(event, KLX_F_DURATION);
    if (duration.kind == KLX_DURATION &&
        (!row->slowest.kind || duration.integer > row->slowest.integer))
        row->slowest = duration;
}

/* Rows of one count go by their values. */
static int most_frequent_first(const void *left, const void *right, void *context)
{
    const struct klx_event_counts *counts = context;
    const struct klx_event_count *a = *(struct klx_event_count *const *)left;
    const struct klx_event_count *b = *(struct klx_event_count *const *)right;
    int order = KLX_ORDER(b->count, a->count);
    for (size_t i = 0; !order && i < counts->field_count; i++) {
        order = KLX_ORDER(a->values[i].kind, b->values[i].kind);
        if (!order && a->values[i].kind)
            order = klx_value_compare(a->values[i], b->values[i]);
    }
    return order;
}

const struct klx_event_counts *klx_event_counter_counts(struct klx_event_counter *counter)
{
    struct klx_event_counts *counts = &counter->counts;
    if (counts->rows.count)
        qsort_r(counts->rows.items, counts->rows.count, sizeof(struct klx_event_count *),
                most_frequent_first, counts);
    return counts;
}
