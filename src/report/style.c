#include "klaxon/report/style.h"

#include <inttypes.h>
#include <stdio.h>

#include "klaxon/base/text.h"

enum {
    NARROWEST_COLUMN = 30,
    LONGEST_CHARACTER = 4, /* bytes of UTF-8 */
};

enum klx_style klx_style_of_severity(enum klx_severity severity)
{
    static const enum klx_style styles[] = {
        [KLX_SEVERITY_NONE] = KLX_DIM,
        [KLX_SEVERITY_INFO] = KLX_BLUE,
        [KLX_SEVERITY_WARNING] = KLX_YELLOW,
        [KLX_SEVERITY_CRITICAL] = KLX_RED,
    };
    return styles[severity];
}

void klx_add_styled(struct klx_buf *out, bool colour, enum klx_style style, const char *text,
                    size_t width)
{
    static const char *const codes[] = {
        [KLX_BOLD] = "1",      [KLX_DIM] = "2",    [KLX_RED] = "1;31",
        [KLX_YELLOW] = "1;33", [KLX_GREEN] = "32", [KLX_BLUE] = "36",
    };
    bool painted = colour && style != KLX_PLAIN;
    if (painted)
        klx_buf_printf(out, "\033[%sm", codes[style]);
    size_t start = out->len;
    klx_text_add_one_line(out, klx_str_of(text));
    size_t length = klx_utf8_length(klx_str_from(klx_buf_view(out), start));
    klx_buf_printf(out, "%s%*s", painted ? "\033[0m" : "",
                   (int)(width > length ? width - length : 0), "");
}

void klx_add_heading(struct klx_buf *out, bool colour, const char *title)
{
    klx_buf_add_text(out, out->len ? "\n" : "");
    klx_add_styled(out, colour, KLX_BOLD, title, 0);
    klx_buf_add_byte(out, '\n');
}

static void add_clipped(struct klx_buf *out, klx_str text, size_t width)
{
    width = KLX_MAX(width, NARROWEST_COLUMN);
    size_t start = out->len;
    klx_text_add_one_line(out, klx_utf8_head(text, LONGEST_CHARACTER * (width + 1)));

    klx_str rest = klx_str_from(klx_buf_view(out), start);
    if (klx_utf8_length(rest) <= width)
        return;
    for (size_t kept = 0; kept < width - strlen("..."); kept++)
        klx_utf8_next(&rest);
    klx_buf_rewind(out, out->len - rest.len);
    klx_buf_add_text(out, "...");
}

void klx_add_quote(struct klx_buf *out, struct klx_terminal terminal, size_t indent, klx_str text)
{
    struct klx_buf line = {0};
    klx_buf_printf(&line, "%*s> ", (int)indent, "");
    add_clipped(&line, text, terminal.width > line.len ? terminal.width - line.len : 0);
    klx_add_styled(out, terminal.colour, KLX_DIM, klx_buf_text(&line), 0);
    klx_buf_add_byte(out, '\n');
    klx_buf_free(&line);
}

void klx_add_wrapped(struct klx_buf *out, klx_str text, size_t indent, size_t width)
{
    width = KLX_MAX(width, indent + NARROWEST_COLUMN);
    struct klx_buf printable = {0};
    klx_text_add_printable(&printable, klx_str_trim(text));

    size_t column = indent;
    for (klx_str lines = klx_buf_view(&printable); lines.len;) {
        for (klx_str words = klx_str_cut(&lines, '\n'); words.len;) {
            klx_str word = klx_str_cut(&words, ' ');
            size_t length = klx_utf8_length(word);
            if (column > indent && column + 1 + length > width) {
                klx_buf_printf(out, "\n%*s", (int)indent, "");
                column = indent;
            } else if (column > indent) {
                klx_buf_add_byte(out, ' ');
                column++;
            }
            klx_buf_add(out, word);
            column += length;
        }
        column = width; /* the next word starts a line */
    }
    klx_buf_add_byte(out, '\n');
    klx_buf_free(&printable);
}

void klx_add_paragraph(struct klx_buf *out, klx_str text, size_t indent, size_t width)
{
    klx_buf_printf(out, "%*s", (int)indent, "");
    klx_add_wrapped(out, text, indent, width);
}

struct klx_short_text klx_count_text(uint64_t count)
{
    char digits[24];
    struct klx_short_text out = {{0}};
    size_t length = (size_t)snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (size_t i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            out.text[at++] = ',';
        out.text[at++] = digits[i];
    }
    return out;
}

void klx_add_counted(struct klx_buf *out, uint64_t count, const char *noun)
{
    klx_buf_printf(out, "%s %s%s", klx_count_text(count).text, noun, count == 1 ? "" : "s");
}

struct klx_short_text klx_moment_text(klx_time time)
{
    struct klx_short_text out = klx_time_text_seconds(time);
    out.text[strlen("2026-04-22")] = ' ';
    out.text[strlen("2026-04-22 06:07:10")] = '\0';
    return out;
}
