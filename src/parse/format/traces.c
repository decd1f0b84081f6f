#include "traces.h"

#include "trace_line.h"

/* How far the log must move on before a trace that lacks its END is given up. */
#define PATIENCE (2 * KLX_SECOND)
#define OLD_PATIENCE (10 * KLX_MILLISECOND)

enum {
    DEEPEST = 16
};

/* What follows the tag, which is the first thing in a line to end in "]:". */
static klx_str body_of(klx_str line)
{
    const char *end = line.ptr + line.len;
    for (const char *at = line.ptr; end - (at = klx_find_near(at, end, ']')) >= 2; at++)
        if (at[1] == ':')
            return klx_str_between(at + 2, end);
    return klx_str_between(end, end);
}

static inline void emit(struct klx_traces *traces, const struct klx_open_trace *trace,
                        struct klx_trace_record record, klx_str raw, klx_duration duration)
{
    struct klx_event event;
    klx_event_init(&event, record.depth ? KLX_TYPE_STEP : KLX_TYPE_TRACE, trace->time,
                   &klx_trace_reader, &record);
    if (record.spans[record.depth].name.len)
        klx_event_set_string(&event, KLX_F_NAME, record.spans[record.depth].name);
    if (duration >= 0)
        klx_event_set_duration(&event, KLX_F_DURATION, duration);
    if (record.depth && trace->total >= 0)
        klx_event_set_duration(&event, KLX_F_TOTAL, trace->total);
    klx_emit(traces->next, &event, raw, klx_buf_view(&trace->stream_id.component),
             klx_buf_view(&trace->stream_id.stream));
}

static struct klx_span with_room(struct klx_span span, struct klx_span_fields *room)
{
    room->is_split = false;
    span.split = room;
    return span;
}

static void emit_all(struct klx_traces *traces, struct klx_open_trace *trace)
{
    struct klx_span spans[DEEPEST + 1];
    struct klx_span_fields fields[DEEPEST + 1];
    spans[0] = with_room((struct klx_span){0}, &fields[0]);
    size_t open = 0; /* nested traces; brackets tell, since a paste may lose the indentation */
    for (klx_str rest = klx_buf_view(&trace->lines); rest.len;) {
        klx_str raw = klx_str_cut(&rest, '\n');
        if (!rest.len && trace->has_end && klx_str_ends(raw, KLX_STR("] END")))
            break; /* it has been read already */
        struct klx_trace_line line;
        klx_trace_line_parse(body_of(raw), &line);
        if (line.kind == KLX_TRACE_HEADER) {
            spans[0] = with_room(line.span, &fields[0]);
            trace->total = trace->total < 0 ? klx_trace_line_duration(&line) : trace->total;
        }
        if (line.kind < KLX_TRACE_NESTED || line.kind == KLX_TRACE_END)
            continue;

        size_t depth = KLX_MIN(open + 1, DEEPEST);
        spans[depth] = with_room(line.span, &fields[depth]);
        klx_duration duration = klx_trace_line_duration(&line);
        if (duration >= 0)
            emit(traces, trace, (struct klx_trace_record){spans, depth, &traces->next->scratch},
                 raw, duration);
        open += line.kind == KLX_TRACE_NESTED;
        open -= KLX_MIN(open, line.closes);
    }
    traces->status->stats.records++;
    emit(traces, trace, (struct klx_trace_record){spans, 0, &traces->next->scratch},
         klx_buf_view(&trace->lines), trace->total);
}

static void close_trace(struct klx_traces *traces, struct klx_open_trace *trace)
{
    emit_all(traces, trace);
    klx_recycle(traces->status, &trace->lines);

    struct klx_open_trace *last = &traces->items[--traces->count];
    if (trace == last)
        return;
    struct klx_open_trace spare = *trace;
    memmove(trace, trace + 1, (size_t)(last - trace) * sizeof *trace);
    *last = spare;
}

/* journalctl names the process only on the first line of a message. */
static bool is_of(const struct klx_open_trace *trace, klx_str stream)
{
    return !stream.len || klx_str_equal(stream, klx_buf_view(&trace->stream_id.stream));
}

KLX_NOINLINE void klx_traces_expire(struct klx_traces *traces, klx_time now, klx_str stream)
{
    for (size_t i = 0; i < traces->count;) {
        struct klx_open_trace *trace = &traces->items[i];
        klx_duration patience = trace->old_steps && trace->has_header ? OLD_PATIENCE : PATIENCE;
        if (klx_distance(now, trace->time) > patience && is_of(trace, stream))
            close_trace(traces, trace);
        else
            i++;
    }
}

void klx_traces_flush(struct klx_traces *traces, bool all)
{
    for (size_t i = 0; i < traces->count;) {
        if (all || traces->items[i].has_end)
            close_trace(traces, &traces->items[i]);
        else
            i++;
    }
}

static struct klx_open_trace *find(struct klx_traces *traces, uint64_t id, klx_str stream)
{
    KLX_EACH (trace, *traces)
        if (trace->id == id && is_of(trace, stream))
            return trace;
    return NULL;
}

static struct klx_open_trace *open_trace(struct klx_traces *traces, uint64_t id, klx_time time,
                                         const struct klx_envelope *envelope)
{
    if (traces->count == KLX_MOST_OPEN_TRACES)
        close_trace(traces, traces->items);
    struct klx_open_trace *trace = &traces->items[traces->count++];
    trace->id = id;
    trace->time = time;
    trace->total = -1;
    trace->has_header = trace->has_end = trace->old_steps = false;
    klx_stream_id_set(&trace->stream_id, envelope);
    return trace;
}

/* When a trace was printed. Its header has the year that klog's lacks, and can stand in for it. */
static struct klx_timestamp timestamp_of(struct klx_calendar *calendar,
                                         const struct klx_trace_line *line,
                                         const struct klx_opening *opening)
{
    struct klx_timestamp timestamp =
        opening->has_header ? opening->header.timestamp : (struct klx_timestamp){0};
    struct klx_timestamp started;
    klx_str when = line->when;
    if (line->kind != KLX_TRACE_HEADER || !klx_timestamp_eat(&when, &started) || !started.dated)
        return timestamp;
    if (opening->has_header) {
        klx_calendar_date(calendar, &timestamp, &started);
        return timestamp;
    }
    started.wall += KLX_MAX(klx_trace_line_duration(line), 0);
    return started;
}

struct klx_timestamp klx_trace_timestamp(struct klx_calendar *calendar,
                                         const struct klx_opening *opening,
                                         const struct klx_envelope *envelope, klx_time *guess)
{
    struct klx_trace_line line;
    klx_trace_line_parse(opening->body, &line);
    struct klx_timestamp timestamp = timestamp_of(calendar, &line, opening), clock;
    if (!timestamp.grain && !envelope->timestamp.grain &&
        klx_timestamp_eat_clock(&line.when, &clock))
        *guess = klx_calendar_place_clock(calendar, clock.wall);
    return timestamp;
}

static void add_line(struct klx_open_trace *trace, klx_str line)
{
    if (trace->lines.len)
        klx_buf_add_byte(&trace->lines, '\n');
    klx_buf_add(&trace->lines, line);
}

static struct klx_open_trace *take_header(struct klx_traces *traces, uint64_t id, klx_str line,
                                          klx_time time, const struct klx_envelope *envelope)
{
    struct klx_open_trace *trace = find(traces, id, envelope->stream);
    if (trace && trace->has_header) {
        close_trace(traces, trace);
        trace = NULL;
    }
    if (!trace)
        trace = open_trace(traces, id, time, envelope);
    traces->seen_backwards |= trace->has_end;

    /* An export that sorts by whole seconds may have put other lines of the trace first. */
    char *earlier = trace->lines.len ? klx_buf_take(&trace->lines) : NULL;
    add_line(trace, line);
    if (earlier)
        add_line(trace, klx_str_of(earlier));
    free(earlier);
    trace->time = time;
    trace->has_header = true;
    return trace;
}

static void note_kind(struct klx_traces *traces, struct klx_open_trace *trace, klx_str body)
{
    enum klx_trace_line_kind kind = klx_trace_line_kind(body);
    trace->old_steps |= kind == KLX_TRACE_OLD_STEP;
    if (kind == KLX_TRACE_END) {
        trace->total = klx_trace_end_total(body);
        trace->has_end = true;
    }
    if (trace->has_header && trace->has_end)
        close_trace(traces, trace);
}

struct klx_open_trace *klx_traces_find(struct klx_traces *traces, const struct klx_opening *opening,
                                       klx_str stream)
{
    struct klx_open_trace *trace = find(traces, klx_str_hash(opening->trace_id), stream);
    return trace && klx_trace_line_kind(opening->body) != KLX_TRACE_HEADER ? trace : NULL;
}

void klx_traces_continue(struct klx_traces *traces, struct klx_open_trace *trace, klx_str line,
                         const struct klx_opening *opening)
{
    add_line(trace, line);
    note_kind(traces, trace, opening->body);
}

void klx_traces_start(struct klx_traces *traces, klx_str line, const struct klx_opening *opening,
                      klx_time time, const struct klx_envelope *envelope)
{
    uint64_t id = klx_str_hash(opening->trace_id);
    if (klx_trace_line_kind(opening->body) == KLX_TRACE_HEADER)
        note_kind(traces, take_header(traces, id, line, time, envelope), opening->body);
    else
        klx_traces_continue(traces, open_trace(traces, id, time, envelope), line, opening);
}
