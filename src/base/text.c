#include "klaxon/base/text.h"

#define REPLACEMENT 0xfffdU

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

uint32_t klx_utf8_next(klx_str *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    klx_str start = *text;
    unsigned char lead = (unsigned char)start.ptr[0];
    *text = klx_str_from(start, 1);
    if (lead < 0x80)
        return lead;

    size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead >= 0xf8 || length > start.len)
        return REPLACEMENT;
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(start.ptr[i]))
            return REPLACEMENT;
        code = code << 6 | ((unsigned char)start.ptr[i] & 0x3fU);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return REPLACEMENT;
    *text = klx_str_from(start, length);
    return code;
}

void klx_utf8_add(struct klx_buf *out, uint32_t code_point)
{
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        bytes[i] = (char)(0x80 | (code_point & 0x3f));
    bytes[0] = (char)(leads[length] | code_point);
    klx_buf_add(out, (klx_str){bytes, length});
}

klx_str klx_utf8_head(klx_str text, size_t bytes)
{
    for (int back = 0;
         back < 3 && bytes > 0 && bytes < text.len && is_continuation(text.ptr[bytes]); back++)
        bytes--;
    return klx_str_head(text, bytes);
}

size_t klx_utf8_length(klx_str text)
{
    size_t length = 0;
    for (; text.len; length++)
        klx_utf8_next(&text);
    return length;
}

/* Line and paragraph separators, and the marks that reorder the text around them. */
static bool steers_layout(uint32_t code)
{
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

static void add_printable(struct klx_buf *out, klx_str text, bool keep_lines)
{
    while (text.len) {
        size_t plain = 0;
        while (plain < text.len && text.ptr[plain] >= ' ' && text.ptr[plain] <= '~')
            plain++;
        klx_buf_add(out, klx_str_head(text, plain));
        text = klx_str_from(text, plain);
        if (!text.len)
            break;

        uint32_t code = klx_utf8_next(&text);
        bool is_blank = code == '\n' || code == '\t';
        if (is_blank && !keep_lines)
            klx_buf_add_text(out, code == '\n' ? "\\n" : "\\t");
        else if (!is_blank && code < 0xa0)
            klx_buf_printf(out, "\\x%02x", code);
        else if (steers_layout(code))
            klx_buf_printf(out, "\\u%04x", code);
        else
            klx_utf8_add(out, code);
    }
}

void klx_text_add_printable(struct klx_buf *out, klx_str text)
{
    add_printable(out, text, true);
}

void klx_text_add_one_line(struct klx_buf *out, klx_str text)
{
    add_printable(out, text, false);
}
