/* A file's text as it was saved or pasted, and the way back into it from a node. */
#include "file.h"
#include "klaxon/base/text.h"

static uint32_t utf16_unit(klx_str bytes, size_t at, bool big_endian)
{
    uint32_t first = (uint8_t)bytes.ptr[at], second = (uint8_t)bytes.ptr[at + 1];
    return big_endian ? first << 8 | second : second << 8 | first;
}

static void add_utf16(struct klx_buf *out, klx_str bytes, bool big_endian)
{
    for (size_t at = 0; at + 1 < bytes.len; at += 2) {
        uint32_t code = utf16_unit(bytes, at, big_endian);
        uint32_t low = at + 3 < bytes.len ? utf16_unit(bytes, at + 2, big_endian) : 0;
        if (code >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
            at += 2;
        }
        klx_utf8_add(out, code);
    }
}

/* Without a byte order mark, UTF-16 shows in the zero half of its first character. */
static klx_str as_utf8(klx_str bytes, struct klx_buf *scratch)
{
    bool big_endian = klx_str_starts(bytes, KLX_STR("\xfe\xff"));
    bool marked = big_endian || klx_str_starts(bytes, KLX_STR("\xff\xfe"));
    if (marked || (bytes.len >= 2 && !bytes.ptr[0] != !bytes.ptr[1])) {
        add_utf16(scratch, bytes, big_endian || !bytes.ptr[0]);
        return klx_buf_view(scratch);
    }
    return bytes;
}

static size_t indentation(klx_str line)
{
    /* In the source every line is followed by a newline, which ends the span. */
    return line.len ? strspn(line.ptr, " \t") : 0;
}

static unsigned common_margin(const struct klx_yaml_file *file)
{
    size_t margin = SIZE_MAX;
    for (size_t number = 1; margin && number <= file->line_starts.count; number++) {
        klx_str line = klx_yaml_line(file, number);
        size_t indent = indentation(line);
        if (indent < line.len && line.ptr[indent] != '#')
            margin = KLX_MIN(margin, indent);
    }
    return margin == SIZE_MAX ? 0 : (unsigned)margin;
}

void klx_yaml_add_normalised(struct klx_buf *out, klx_str bytes)
{
    struct klx_buf scratch = {0};
    klx_str rest = as_utf8(bytes, &scratch);
    while (rest.len) {
        /* Files that were joined with cat have a mark on later lines too. */
        klx_str_eat(&rest, KLX_STR("\xef\xbb\xbf"));
        klx_str lines = klx_str_cut(&rest, '\n');
        do {
            klx_buf_add(out, klx_str_cut(&lines, '\r'));
            klx_buf_add_byte(out, '\n');
        } while (lines.len);
    }
    klx_buf_free(&scratch);
}

void klx_yaml_set_source(struct klx_yaml_file *file, klx_str bytes)
{
    klx_yaml_add_normalised(&file->source, bytes);
    for (klx_str rest = klx_buf_view(&file->source); rest.len; klx_str_cut(&rest, '\n'))
        KLX_PUSH(file->line_starts, (uint32_t)(file->source.len - rest.len));
    file->margin = common_margin(file);
}

void klx_yaml_add_dedented(struct klx_buf *out, const struct klx_yaml_file *file)
{
    for (size_t number = 1; number <= file->line_starts.count; number++) {
        klx_str line = klx_yaml_line(file, number);
        klx_buf_add(out, klx_str_from(line, KLX_MIN(indentation(line), file->margin)));
        klx_buf_add_byte(out, '\n');
    }
}

klx_str klx_yaml_line(const struct klx_yaml_file *file, size_t number)
{
    if (number < 1 || number > file->line_starts.count)
        return (klx_str){0};
    size_t start = file->line_starts.items[number - 1];
    size_t next =
        number < file->line_starts.count ? file->line_starts.items[number] : file->source.len;
    return (klx_str){klx_buf_text(&file->source) + start, next - 1 - start};
}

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
    char escaped = peek(cursor, 1);
    return escaped == 'x' ? 4 : escaped == 'u' ? 6 : escaped == 'U' ? 10 : 2;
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
