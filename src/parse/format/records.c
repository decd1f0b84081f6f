/* A message may span lines with no marker at all, so a text record is held until the next starts.
 * The hard part is the line that is no record: it may belong to the held one, or be what a person
 * typed below a paste. */
#include "records.h"

#include "console.h"
#include "klaxon/kube/messages.h"
#include "klaxon/kube/request_info.h"
#include "parse/syntax/json_cursor.h"

/* The lines of one record are written at once, so they reach an envelope within this time. */
#define ONE_WRITE (10 * KLX_MILLISECOND)

enum {
    MOST_BLANKS = 2,
    SAMPLED_RECORDS = 64,
};

static bool holds_klog(klx_str body)
{
    for (size_t at = 0; at < KLX_MIN(body.len, KLX_LONGEST_PREFIX); at++)
        if (klx_klog_starts(klx_str_from(body, at)))
            return true;
    return false;
}

/* An unknown envelope with a timestamp passes for a record, and would hide all that it holds. */
KLX_NOINLINE static void sample(struct klx_records *records, const struct klx_log_record *record)
{
    records->wrapped += record->format != KLX_FORMAT_KLOG && holds_klog(record->body);
    records->status->stats.wrapped = 2 * records->wrapped > records->status->stats.records;
}

static void emit_log(struct klx_records *records, struct klx_log_record *record, klx_time time,
                     klx_str component, klx_str stream)
{
    struct klx_event event;
    record->scratch = &records->emitter->scratch;
    record->patterns = &records->patterns;
    klx_event_init(&event, KLX_TYPE_LOG, time, &klx_log_reader, record);
    event.verbatim = record->format == KLX_FORMAT_KLOG && !klx_is_string(record->body);
    klx_event_set_string(&event, KLX_F_LEVEL, klx_level_name(record->level));
    if (++records->status->stats.records <= SAMPLED_RECORDS)
        sample(records, record);
    klx_emit(records->emitter, &event, record->raw, component, stream);
}

static void drop_doubtful(struct klx_records *records)
{
    struct klx_held *held = &records->held;
    if (held->doubtful_lines == 0)
        return;
    klx_lines_not_understood(records->status, held->doubtful_lines, held->first_doubtful);
    klx_buf_rewind(&held->text, held->sure_length);
    held->doubtful_lines = 0;
}

KLX_NOINLINE void klx_records_close(struct klx_records *records, bool followed)
{
    struct klx_held *held = &records->held;
    if (held->text.len == 0)
        return;
    if (!followed || held->blanks)
        drop_doubtful(records);

    klx_str raw = klx_buf_view(&held->text);
    struct klx_log_record record = {
        .format = held->format,
        .level = held->level,
        .raw = raw,
        .body = klx_str_from(raw, held->body_at),
        .caller = klx_str_head(klx_str_from(raw, held->caller_at), held->caller_length),
    };
    emit_log(records, &record, held->time, klx_buf_view(&held->stream_id.component),
             klx_buf_view(&held->stream_id.stream));
    klx_recycle(records->status, &held->text);
    held->in_block = false;
}

klx_time klx_records_start(struct klx_records *records, const struct klx_timestamp *own,
                           const struct klx_envelope *envelope)
{
    if (records->held.text.len)
        klx_records_close(records, true);
    records->calendar.in_container = envelope->stream.len && !envelope->timestamp.grain;
    klx_time time = klx_calendar_place(&records->calendar, own, &envelope->timestamp);
    records->status->stats.year_guessed = records->calendar.guessed;
    if (records->next->count && time != KLX_NEVER)
        klx_traces_expire(records->next, time, envelope->stream);
    return time;
}

bool klx_records_log(struct klx_records *records, struct klx_log_record *record,
                     const struct klx_timestamp *own, const struct klx_envelope *envelope)
{
    if (!own->grain && !envelope->timestamp.grain)
        return false;
    klx_time time = klx_records_start(records, own, envelope);
    if (!record->level)
        record->level = envelope->level;
    emit_log(records, record, time, envelope->component, envelope->stream);
    return true;
}

void klx_records_audit(struct klx_records *records, struct klx_audit_record *record,
                       const struct klx_envelope *envelope)
{
    struct klx_timestamp timestamp = {0};
    klx_str value = record->staged.len ? record->staged : record->received;
    klx_timestamp_parse(klx_unquote(value, &records->emitter->scratch), &timestamp);

    /* Audit records are shipped in batches, so an envelope's time says little. */
    struct klx_envelope untimed = {.stream = envelope->stream};
    klx_time time = klx_records_start(records, &timestamp, timestamp.grain ? &untimed : envelope);
    if (time == KLX_NEVER) {
        klx_not_understood(records->status);
        return;
    }
    struct klx_event event;
    record->scratch = &records->emitter->scratch;
    klx_event_init(&event, KLX_TYPE_AUDIT, time, &klx_audit_reader, record);
    records->status->stats.records++;
    klx_emit(records->emitter, &event, record->raw, KLX_AUDITING_COMPONENT, envelope->stream);
}

static klx_str without_padding(klx_str line)
{
    while (klx_last(line) == ' ')
        line.len--;
    return line;
}

static bool opens_block(klx_str line)
{
    return klx_str_ends(without_padding(line), KLX_STR("=<"));
}

static void hold(struct klx_records *records, klx_str line, const struct klx_header *header,
                 enum klx_record_format format, const struct klx_envelope *envelope)
{
    struct klx_held *held = &records->held;
    held->time = klx_records_start(records, &header->timestamp, envelope);
    klx_buf_add(&held->text, without_padding(line));
    klx_stream_id_set(&held->stream_id, envelope);
    held->envelope_wall = envelope->timestamp.wall;
    held->format = format;
    held->level = header->level ? header->level : envelope->level;
    held->body_at = line.len - header->body.len;
    held->caller_at = header->caller.len ? (size_t)(header->caller.ptr - line.ptr) : 0;
    held->caller_length = header->caller.len;
    held->in_block = format == KLX_FORMAT_KLOG && opens_block(line);
    held->in_dump = false;
    held->blanks = 0;
    held->doubtful_lines = 0;
}

/* Gives the held record a time, though neither it nor its envelope has a timestamp. */
KLX_NOINLINE static void place_undated(struct klx_records *records, struct klx_elapsed elapsed)
{
    records->status->stats.undated += records->held.time == KLX_NEVER;
    records->held.time = klx_calendar_place_elapsed(&records->calendar, elapsed);
}

static void hold_plain(struct klx_records *records, klx_str line, const struct klx_header *header,
                       struct klx_elapsed elapsed, const struct klx_envelope *envelope)
{
    hold(records, line, header, KLX_FORMAT_PLAIN, envelope);
    if (!header->timestamp.grain && !envelope->timestamp.grain)
        place_undated(records, elapsed);
}

void klx_records_klog(struct klx_records *records, klx_str line, const struct klx_header *header,
                      const struct klx_envelope *envelope)
{
    hold(records, line, header, KLX_FORMAT_KLOG, envelope);
    if (records->held.time == KLX_NEVER)
        place_undated(records, (struct klx_elapsed){0});
}

void klx_records_whole_klog(struct klx_records *records, klx_str line,
                            const struct klx_header *header, const struct klx_envelope *envelope)
{
    struct klx_log_record record = {
        .format = KLX_FORMAT_KLOG,
        .level = header->level,
        .raw = line,
        .body = header->body,
        .caller = header->caller,
    };
    klx_time time = klx_records_start(records, &header->timestamp, envelope);
    emit_log(records, &record, time, envelope->component, envelope->stream);
}

KLX_NOINLINE void klx_records_trace(struct klx_records *records, klx_str line,
                                    const struct klx_opening *opening,
                                    const struct klx_envelope *envelope)
{
    line = without_padding(line);
    struct klx_open_trace *trace = klx_traces_find(records->next, opening, envelope->stream);
    if (trace) {
        klx_records_close(records, true);
        klx_traces_continue(records->next, trace, line, opening);
        return;
    }
    klx_time guess = records->calendar.options->now;
    struct klx_timestamp own = klx_trace_timestamp(&records->calendar, opening, envelope, &guess);
    klx_time time = klx_records_start(records, &own, envelope);
    klx_traces_start(records->next, line, opening, time == KLX_NEVER ? guess : time, envelope);
}

static bool is_open_ended(const struct klx_held *held)
{
    return held->in_block || klx_is_one_of(klx_last(klx_buf_view(&held->text)), "{[(");
}

bool klx_records_unfinished(const struct klx_records *records)
{
    return is_open_ended(&records->held);
}

static bool starts_dump(klx_str line)
{
    return klx_str_eat(&line, KLX_STR("goroutine ")) && klx_is_digit(klx_peek(line, 0));
}

static bool is_stack_frame(klx_str line)
{
    return klx_peek(line, 0) == '\t' || klx_str_starts(line, KLX_STR("  ")) ||
           klx_str_starts(line, KLX_STR("created by ")) ||
           klx_str_starts(line, KLX_STR("runtime stack:")) ||
           klx_str_starts(line, KLX_STR("...")) ||
           (klx_last(line) == ')' && klx_peek(line, klx_until_any(line, " (").len) == '(');
}

static bool looks_continued(klx_str line)
{
    return klx_is_one_of(line.ptr[0], " \t}])");
}

/* A paste may have gained an empty line after each. Whether the record is plainly not over. */
static bool goes_on_after_blank(const struct klx_held *held, klx_str line)
{
    bool has_lines = klx_str_find_byte(klx_buf_view(&held->text), '\n') != KLX_NOT_FOUND;
    return held->blanks == 1 && !held->in_dump && held->doubtful_lines == 0 &&
           (klx_is_known_continuation(line) ||
            (looks_continued(line) && (has_lines || is_open_ended(held))));
}

static bool same_stream(const struct klx_held *held, const struct klx_envelope *envelope)
{
    return !envelope->stream.len ||
           (klx_str_equal(envelope->stream, klx_buf_view(&held->stream_id.stream)) &&
            klx_str_equal(envelope->component, klx_buf_view(&held->stream_id.component)));
}

enum continuation {
    APART,
    DOUBTFUL, /* part of the record if the log goes on right below */
    PART,
};

static enum continuation continuation_of(const struct klx_records *records, klx_str line,
                                         const struct klx_envelope *envelope)
{
    const struct klx_held *held = &records->held;
    if (held->text.len == 0 || !same_stream(held, envelope))
        return APART;
    if (starts_dump(line) || (held->in_dump && is_stack_frame(line)))
        return PART;
    if (held->blanks)
        return goes_on_after_blank(held, line) ? PART : APART;

    bool timed = envelope->timestamp.grain != 0;
    bool pasted = !timed && records->is_prose;
    if (pasted && records->is_prose(line) && (!held->in_block || line.ptr[0] == '`'))
        return APART;
    if (is_open_ended(held))
        return PART;
    bool is_klog = held->format == KLX_FORMAT_KLOG;
    klx_str body = klx_str_from(klx_buf_view(&held->text), held->body_at);
    if (is_klog && klx_is_structured(body))
        return APART;
    if (looks_continued(line) || klx_is_known_continuation(line))
        return PART;
    if (!timed)
        return pasted ? DOUBTFUL : PART;
    klx_duration later = klx_distance(envelope->timestamp.wall, held->envelope_wall);
    return is_klog && later < KLX_MAX(ONE_WRITE, envelope->timestamp.grain) ? PART : APART;
}

static void extend(struct klx_records *records, klx_str line, enum continuation continuation)
{
    struct klx_held *held = &records->held;
    if (held->blanks)
        drop_doubtful(records);
    if (continuation == PART) {
        held->doubtful_lines = 0;
    } else if (held->doubtful_lines++ == 0) {
        held->sure_length = held->text.len;
        held->first_doubtful = records->status->line;
    }
    held->in_dump |= starts_dump(line);
    size_t blanks = held->in_dump ? KLX_MIN(held->blanks, MOST_BLANKS) : 0;
    for (size_t i = 0; i <= blanks; i++)
        klx_buf_add_byte(&held->text, '\n');
    klx_buf_add(&held->text, without_padding(line));
    held->blanks = 0;
    if (klx_str_starts(line, KLX_STR(" >")) || klx_str_starts(line, KLX_STR(">")))
        held->in_block = held->in_block && opens_block(line);
}

/* A line of dmesg, or one that an envelope says is the kernel's. Each is a record. */
static bool read_kernel(struct klx_records *records, klx_str line, struct klx_envelope envelope)
{
    bool named = klx_str_equal(envelope.component, KLX_KERNEL);
    struct klx_console_header console = {0};
    if (named && envelope.timestamp.grain) {
        if (!klx_header_dmesg(line, &console))
            klx_header_level_only(line, &console.header);
    } else if (envelope.timestamp.grain || !klx_header_dmesg(line, &console)) {
        return false;
    }
    /* In a stream of its own, it lends its name to no log that is pasted below it. */
    envelope.component = KLX_KERNEL;
    if (!envelope.stream.len && !named)
        envelope.stream = KLX_KERNEL;
    hold_plain(records, line, &console.header, console.elapsed, &envelope);
    return true;
}

/* Holds `line` if its start shows it to be a record. */
static bool read_plain(struct klx_records *records, klx_str line,
                       const struct klx_envelope *envelope)
{
    const struct klx_held *held = &records->held;
    klx_str bare = line;
    klx_eat_any(&bare, " \t>*");

    /* Indented below a record, what has no timestamp may be output that the record quotes. */
    bool may_be_quoted =
        klx_is_one_of(line.ptr[0], " \t") && held->text.len && held->format == KLX_FORMAT_KLOG;
    if (!may_be_quoted && read_kernel(records, bare, *envelope))
        return true;

    struct klx_console_header console = {0};
    if ((may_be_quoted || !klx_header_logrus(bare, &console)) &&
        !klx_header_plain(line, &console.header) &&
        !klx_header_bare(held->text.len ? line : bare, &console.header))
        return false;
    hold_plain(records, bare, &console.header, console.elapsed, envelope);
    records->held.in_dump = console.header.level == KLX_FATAL;
    return true;
}

void klx_records_other(struct klx_records *records, klx_str line,
                       const struct klx_envelope *envelope)
{
    struct klx_held *held = &records->held;
    if (held->in_block && klx_is_one_of(klx_peek(line, 0), " \t") && same_stream(held, envelope)) {
        extend(records, line, PART);
        return;
    }
    if (klx_strip_end(line, " \t>*").len == 0 && !(held->in_block && line.len)) {
        held->blanks++;
        return;
    }

    if (read_plain(records, line, envelope))
        return;
    enum continuation continuation = continuation_of(records, line, envelope);
    if (continuation != APART) {
        extend(records, line, continuation);
    } else if (envelope->timestamp.grain) {
        struct klx_header header;
        klx_header_level_only(line, &header);
        hold(records, line, &header, KLX_FORMAT_PLAIN, envelope);
    } else {
        klx_records_close(records, false);
        klx_not_understood(records->status);
    }
}
