#include "klaxon/model/diagnostics.h"

#include "klaxon/base/text.h"

enum {
    MOST_KEPT = 100,
    LONGEST_TEXT = 1024,
    SHOWN_AROUND_CARET = 70, /* characters on either side */
};

KLX_PRINTF(1, 0) static char *bounded_text(const char *format, va_list arguments)
{
    struct klx_buf text = {.limit = LONGEST_TEXT};
    klx_buf_vprintf(&text, format, arguments);
    return klx_buf_take(&text);
}

KLX_PRINTF(4, 0)
static void add(struct klx_diagnostics *list, bool is_error, struct klx_position at,
                const char *format, va_list arguments)
{
    list->errors += is_error;
    /* Warnings never crowd out the first error. */
    list->full = list->count >= MOST_KEPT && !(is_error && list->errors == 1);
    if (list->full)
        return;
    struct klx_diagnostic diagnostic = {
        .is_error = is_error,
        .file = klx_strdup(at.file ? at.file : "klaxon"),
        .line = at.line,
        .column = at.column,
        .message = bounded_text(format, arguments),
    };
    KLX_PUSH(*list, diagnostic);
}

void klx_diagnose_error(struct klx_diagnostics *list, struct klx_position at, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(list, true, at, format, arguments);
    va_end(arguments);
}

void klx_diagnose_warning(struct klx_diagnostics *list, struct klx_position at, const char *format,
                          ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(list, false, at, format, arguments);
    va_end(arguments);
}

void klx_diagnose_hint(struct klx_diagnostics *list, const char *format, ...)
{
    if (list->full || list->count == 0)
        return;
    struct klx_diagnostic *last = &list->items[list->count - 1];
    va_list arguments;
    va_start(arguments, format);
    free(last->hint);
    last->hint = bounded_text(format, arguments);
    va_end(arguments);
}

static void release(struct klx_diagnostic *diagnostic)
{
    free(diagnostic->file);
    free(diagnostic->message);
    free(diagnostic->hint);
    free(diagnostic->source_line);
}

static int by_place(const void *left, const void *right)
{
    const struct klx_diagnostic *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (order == 0 && a->line != b->line)
        order = a->line < b->line ? -1 : 1;
    if (order == 0 && a->column != b->column)
        order = a->column < b->column ? -1 : 1;
    return order ? order : strcmp(a->message, b->message);
}

void klx_diagnostics_sort(struct klx_diagnostics *list, size_t first)
{
    if (first >= list->count)
        return;
    klx_sort(list->items + first, list->count - first, sizeof *list->items, by_place);
    size_t kept = first + 1;
    for (size_t i = kept; i < list->count; i++) {
        if (by_place(&list->items[kept - 1], &list->items[i]) != 0) {
            list->items[kept++] = list->items[i];
        } else {
            list->errors -= list->items[i].is_error;
            release(&list->items[i]);
        }
    }
    list->count = kept;
}

void klx_diagnostics_quote(struct klx_diagnostics *list, const char *file, klx_str text)
{
    KLX_EACH (diagnostic, *list) {
        if (diagnostic->source_line || strcmp(diagnostic->file, file) != 0)
            continue;
        klx_str rest = text, line = {0};
        unsigned number = 0;
        for (; number < diagnostic->line && rest.len; number++)
            line = klx_str_cut(&rest, '\n');
        if (klx_str_ends(line, KLX_STR("\r")))
            line.len--;
        if (number == diagnostic->line && line.len)
            diagnostic->source_line = klx_str_dup(line);
    }
}

/* Removes and returns the first `count` characters. */
static klx_str cut_characters(klx_str *text, size_t count)
{
    klx_str whole = *text;
    for (; count > 0 && text->len; count--)
        klx_utf8_next(text);
    return klx_str_head(whole, whole.len - text->len);
}

static void add_source_line(struct klx_buf *out, const struct klx_diagnostic *diagnostic)
{
    klx_str rest = klx_str_of(diagnostic->source_line);
    size_t before = diagnostic->column ? diagnostic->column - 1 : 0;
    size_t skipped = before > SHOWN_AROUND_CARET ? before - SHOWN_AROUND_CARET : 0;
    cut_characters(&rest, skipped);

    klx_buf_printf(out, "%5u | ", diagnostic->line);
    size_t margin = out->len;
    klx_buf_add_text(out, skipped ? "..." : "");
    klx_text_add_one_line(out, cut_characters(&rest, before - skipped));
    size_t caret = klx_utf8_length(klx_str_from(klx_buf_view(out), margin));
    klx_text_add_one_line(out, cut_characters(&rest, SHOWN_AROUND_CARET));
    klx_buf_add_text(out, rest.len ? "...\n" : "\n");
    if (diagnostic->column)
        klx_buf_printf(out, "      | %*s^\n", (int)caret, "");
}

void klx_diagnostic_add_text(struct klx_buf *out, const struct klx_diagnostic *diagnostic)
{
    klx_text_add_one_line(out, klx_str_of(diagnostic->file));
    if (diagnostic->line)
        klx_buf_printf(out, ":%u", diagnostic->line);
    if (diagnostic->line && diagnostic->column)
        klx_buf_printf(out, ":%u", diagnostic->column);
    klx_buf_add_text(out, diagnostic->is_error ? ": error: " : ": warning: ");
    klx_text_add_one_line(out, klx_str_of(diagnostic->message));
    klx_buf_add_byte(out, '\n');
    if (diagnostic->source_line)
        add_source_line(out, diagnostic);
    if (diagnostic->hint) {
        klx_buf_add_text(out, "      hint: ");
        klx_text_add_one_line(out, klx_str_of(diagnostic->hint));
        klx_buf_add_byte(out, '\n');
    }
}

void klx_diagnostics_free(struct klx_diagnostics *list)
{
    KLX_EACH (diagnostic, *list)
        release(diagnostic);
    free(list->items);
    *list = (struct klx_diagnostics){0};
}
