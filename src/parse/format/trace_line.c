#include "trace_line.h"

enum {
    LONGEST_TAIL = 128
}; /* of the times that end a line */

enum klx_trace_line_kind klx_trace_line_kind(klx_str body)
{
    klx_eat_spaces(&body);
    if (klx_eat_byte(&body, '"'))
        return KLX_TRACE_HEADER;
    if (klx_str_starts(body, KLX_STR("---\"")))
        return KLX_TRACE_STEP;
    if (!klx_eat_byte(&body, '['))
        return KLX_TRACE_UNKNOWN;
    if (!klx_is_digit(klx_peek(body, 0)))
        return klx_peek(body, 0) == '"' ? KLX_TRACE_NESTED : KLX_TRACE_UNKNOWN;
    klx_str_cut(&body, ']');
    klx_str_cut(&body, ']');
    klx_eat_spaces(&body);
    bool is_end = klx_str_eat(&body, KLX_STR("END")) && !klx_is_alnum(klx_peek(body, 0));
    return is_end ? KLX_TRACE_END : KLX_TRACE_OLD_STEP;
}

static klx_duration duration_of(klx_str text)
{
    klx_duration duration;
    return klx_duration_parse(text, &duration) ? duration : -1;
}

klx_duration klx_trace_line_duration(const struct klx_trace_line *line)
{
    return duration_of(line->duration);
}

klx_duration klx_trace_end_total(klx_str body)
{
    klx_eat_spaces(&body);
    klx_eat_byte(&body, '[');
    return duration_of(klx_str_cut(&body, ']'));
}

/* Cuts `*text` before the last "(", if that is near its end, and gives what followed that. */
static bool cut_tail(klx_str *text, klx_str *tail)
{
    size_t window = KLX_MIN(text->len, LONGEST_TAIL);
    const char *end = text->ptr + text->len;
    const char *bracket = memrchr(end - window, '(', window);
    if (!bracket)
        return false;
    *tail = klx_str_between(bracket + 1, end);
    *text = klx_str_between(text->ptr, bracket);
    return true;
}

/* Up to 1.15 a name went on: "Patch /api/v1/...", "GuaranteedUpdate etcd3: *core.Event". */
static void split_subject(struct klx_span *span)
{
    size_t space = klx_str_find_byte(span->name, ' ');
    klx_str rest = klx_str_from(span->name, space);
    if (klx_str_starts(rest, KLX_STR(" /"))) {
        span->subject = klx_str_from(rest, 1);
        span->name.len = space;
    } else if (klx_str_eat(&rest, KLX_STR(" etcd3: "))) {
        span->subject = rest;
        span->name.len = space + sizeof " etcd3" - 1;
    }
}

/* Removes all up to the end of the quoted name. */
static klx_str eat_name(klx_str *body)
{
    klx_str_cut(body, '"');
    klx_str quoted = {body->ptr - 1, body->len + 1};
    size_t length = klx_quoted_length(quoted);
    klx_str name = klx_str_head(*body, length == KLX_NOT_FOUND ? length : length - 2);
    *body = klx_str_from(*body, name.len + 1);
    return name;
}

static void parse_header(klx_str *body, struct klx_trace_line *line)
{
    klx_str rest = *body, tail;
    bool found = cut_tail(&rest, &tail);
    if (found && klx_str_eat(&tail, KLX_STR("total time: "))) {
        if (klx_str_find_byte(tail, ')') != KLX_NOT_FOUND)
            line->duration = klx_str_cut(&tail, ')');
        *body = rest;
        found = cut_tail(&rest, &tail);
    } else if (found && klx_str_starts(KLX_STR("total time: "), tail)) {
        found = cut_tail(&rest, &tail);
    }
    if (found && (klx_str_eat(&tail, KLX_STR("started: ")) || klx_is_digit(klx_peek(tail, 0)))) {
        line->when = tail;
        *body = rest;
    }
    split_subject(&line->span);
}

static void parse_item(klx_str *body, struct klx_trace_line *line)
{
    klx_str rest = *body, tail = {0};
    if (!klx_str_ends(rest, KLX_STR("ms")))
        cut_tail(&rest, &tail);
    while (klx_last(rest) == ' ')
        rest.len--;
    const char *space = memrchr(rest.ptr, ' ', rest.len);
    if (!space || !klx_str_ends(rest, KLX_STR("ms")))
        return;
    line->duration = klx_str_between(space + 1, rest.ptr + rest.len);
    line->when = klx_str_cut(&tail, ')');
    while (klx_eat_byte(&tail, ']'))
        line->closes++;
    *body = klx_str_between(rest.ptr, space);
}

KLX_NOINLINE static void parse_old_step(klx_str body, struct klx_trace_line *line)
{
    klx_str_cut(&body, ']'); /* the time so far */
    klx_str_cut(&body, '[');
    klx_str own = klx_str_cut(&body, ']');
    line->span.name = klx_str_trim(body);
    if (line->span.name.len)
        line->duration = own;
}

void klx_trace_line_parse(klx_str body, struct klx_trace_line *line)
{
    line->kind = klx_trace_line_kind(body);
    line->span = (struct klx_span){0};
    line->duration = line->when = (klx_str){0};
    line->closes = 0;
    if (line->kind == KLX_TRACE_OLD_STEP) {
        parse_old_step(body, line);
    } else if (line->kind != KLX_TRACE_UNKNOWN && line->kind != KLX_TRACE_END) {
        line->span.name = eat_name(&body);
        if (line->kind == KLX_TRACE_HEADER)
            parse_header(&body, line);
        else
            parse_item(&body, line);
        line->span.fields = klx_str_trim(body);
    }
}
