/* Laying out text for a terminal. Whatever these functions add is made printable first. */
#pragma once

#include "klaxon/base/buf.h"
#include "klaxon/model/alert.h"

#define KLX_USUAL_WIDTH 100

struct klx_terminal {
    bool colour;
    size_t width; /* in characters */
};

enum klx_style {
    KLX_PLAIN,
    KLX_BOLD,
    KLX_DIM,
    KLX_RED,
    KLX_YELLOW,
    KLX_GREEN,
    KLX_BLUE,
};

enum klx_style klx_style_of_severity(enum klx_severity severity);

/* Adds `text` on one line, then spaces up to `width` characters. */
void klx_add_styled(struct klx_buf *out, bool colour, enum klx_style style, const char *text,
                    size_t width);

/* Adds `title` in bold, on a line of its own. A blank line sets it off from any text above. */
void klx_add_heading(struct klx_buf *out, bool colour, const char *title);

/* Adds "> text" as one dim, indented line, which ends in "..." if the terminal is too narrow. */
void klx_add_quote(struct klx_buf *out, struct klx_terminal terminal, size_t indent, klx_str text);

/* Adds `text` and a newline. The line so far holds `indent` characters; further lines get as many
 * spaces. Lines break between words so as to stay within `width`. */
void klx_add_wrapped(struct klx_buf *out, klx_str text, size_t indent, size_t width);

/* The same on a new line, which it indents too. */
void klx_add_paragraph(struct klx_buf *out, klx_str text, size_t indent, size_t width);

/* "1,234,567". */
struct klx_short_text klx_count_text(uint64_t count);

/* Adds "1 line" or "1,200 lines". */
void klx_add_counted(struct klx_buf *out, uint64_t count, const char *noun);

/* "2026-04-22 06:07:10", in UTC. */
struct klx_short_text klx_moment_text(klx_time time);
