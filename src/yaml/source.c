/* A file's text, however it was saved or pasted, as lines of UTF-8. */
#include "file.h"
#include "klaxon/base/text.h"

static uint32_t utf16_unit(klx_str bytes, size_t at, bool big_endian)
{
    uint32_t first = (uint8_t)bytes.ptr[at], second = (uint8_t)bytes.ptr[at + 1];
    return big_endian ? first << 8 | second : second << 8 | first;
}

static bool is_surrogate_pair(uint32_t high, uint32_t low)
{
    return (high & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
}

static void add_utf16(struct klx_buf *out, klx_str bytes, bool big_endian)
{
    for (size_t at = 0; at + 1 < bytes.len; at += 2) {
        uint32_t code = utf16_unit(bytes, at, big_endian);
        uint32_t low = at + 3 < bytes.len ? utf16_unit(bytes, at + 2, big_endian) : 0;
        if (is_surrogate_pair(code, low)) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
            at += 2;
        }
        klx_utf8_add(out, code);
    }
}

/* Without a byte order mark, UTF-16 shows in the zero half of its first character. */
static klx_str as_utf8(klx_str bytes, struct klx_buf *scratch)
{
    if (bytes.len < 2)
        return bytes;
    bool big_endian = klx_str_starts(bytes, KLX_STR("\xfe\xff")) || (!bytes.ptr[0] && bytes.ptr[1]);
    bool little_endian =
        klx_str_starts(bytes, KLX_STR("\xff\xfe")) || (bytes.ptr[0] && !bytes.ptr[1]);
    if (!big_endian && !little_endian)
        return bytes;
    add_utf16(scratch, bytes, big_endian);
    return klx_buf_view(scratch);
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
        klx_str_eat(&rest, KLX_BOM);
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
