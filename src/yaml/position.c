/* The way back from a node, or from a byte of its text, to where it was written. */
#include "file.h"
#include "klaxon/base/text.h"

struct klx_position klx_yaml_position(const struct klx_yaml_node *node)
{
    return (struct klx_position){node->file->name, node->line, node->column};
}

struct cursor {
    klx_str rest;
    struct klx_position at;
};

static char peek(const struct cursor *cursor, size_t ahead)
{
    return (char)(ahead < cursor->rest.len ? cursor->rest.ptr[ahead] : '\0');
}

static void step(struct cursor *cursor, size_t characters)
{
    for (; characters > 0 && cursor->rest.len; characters--) {
        bool newline = klx_utf8_next(&cursor->rest) == '\n';
        cursor->at.line += newline;
        cursor->at.column = newline ? 1 : cursor->at.column + 1;
    }
}

static void skip_blanks(struct cursor *cursor, char style)
{
    for (;;) {
        char escaped = peek(cursor, 1);
        if (klx_is_space(peek(cursor, 0)))
            step(cursor, 1);
        else if (style == '"' && peek(cursor, 0) == '\\' && escaped &&
                 strchr("ntrvf \t\n", escaped))
            step(cursor, 2);
        else
            return;
    }
}

/* How many characters of the source stand for the next one of the value. */
static size_t written_length(const struct cursor *cursor, char style)
{
    if (style == '\'' && peek(cursor, 0) == '\'')
        return 2;
    if (style != '"' || peek(cursor, 0) != '\\')
        return 1;
    switch (peek(cursor, 1)) {
    case 'x':
        return strlen("\\xe9");
    case 'u':
        return strlen("\\u20ac");
    case 'U':
        return strlen("\\U0001f600");
    default:
        return strlen("\\n");
    }
}

/* A cursor past a scalar's anchor, tag and opening quote or header. */
static struct cursor start_of_text(const struct klx_yaml_node *node)
{
    const struct klx_yaml_file *file = node->file;
    struct cursor cursor = {
        .rest = klx_str_from(klx_buf_view(&file->source), file->line_starts.items[node->line - 1]),
        .at = {file->name, node->line, 1},
    };
    step(&cursor, node->column - 1);
    while (peek(&cursor, 0) == '&' || peek(&cursor, 0) == '!') {
        while (cursor.rest.len && !klx_is_space(peek(&cursor, 0)))
            step(&cursor, 1);
        skip_blanks(&cursor, 0);
    }
    if (node->style == '|' || node->style == '>')
        while (cursor.rest.len && peek(&cursor, 0) != '\n')
            step(&cursor, 1);
    else if (node->style)
        step(&cursor, 1);
    return cursor;
}

/* Folding and indentation change only white space, so the other characters of the value and of the
 * source can be paired off. */
struct klx_position klx_yaml_position_in(const struct klx_yaml_node *node, size_t offset)
{
    bool would_be_shown = !node->file->diagnostics->full;
    if (!would_be_shown || node->kind != KLX_YAML_SCALAR ||
        node->line > node->file->line_starts.count)
        return klx_yaml_position(node);
    struct cursor cursor = start_of_text(node);
    for (klx_str before = klx_str_head(node->text, offset); before.len;) {
        bool blank = klx_is_space(before.ptr[0]);
        klx_utf8_next(&before);
        if (!blank) {
            skip_blanks(&cursor, node->style);
            step(&cursor, written_length(&cursor, node->style));
        }
    }
    if (klx_str_trim(klx_str_from(node->text, offset)).len)
        skip_blanks(&cursor, node->style);
    return cursor.at;
}
