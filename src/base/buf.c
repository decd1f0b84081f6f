#include "klaxon/base/buf.h"

#include <stdio.h>

KLX_NOINLINE static size_t grow(struct klx_buf *buf, size_t wanted)
{
    if (buf->limit && wanted > buf->limit - buf->len) {
        wanted = buf->limit - buf->len;
        buf->truncated = true;
    }
    size_t needed = buf->len + wanted + 1;
    if (!buf->data || needed > buf->capacity) {
        size_t doubled = KLX_MAX(2 * buf->capacity, 64);
        if (buf->limit)
            doubled = KLX_MIN(doubled, buf->limit + 1);
        buf->capacity = KLX_MAX(doubled, needed);
        buf->data = klx_realloc(buf->data, buf->capacity, 1);
    }
    return wanted;
}

/* Makes room for up to `wanted` more bytes and a NUL, and returns how many the ceiling allows. */
static inline size_t reserve(struct klx_buf *buf, size_t wanted)
{
    bool fits = buf->data && wanted < buf->capacity - buf->len &&
                (!buf->limit || wanted <= buf->limit - buf->len);
    return fits ? wanted : grow(buf, wanted);
}

void klx_buf_add(struct klx_buf *buf, klx_str bytes)
{
    if (bytes.len == 0)
        return;
    size_t room = reserve(buf, bytes.len);
    memcpy(buf->data + buf->len, bytes.ptr, room);
    buf->len += room;
    buf->data[buf->len] = '\0';
}

void klx_buf_add_byte(struct klx_buf *buf, char byte)
{
    if (reserve(buf, 1))
        buf->data[buf->len++] = byte;
    buf->data[buf->len] = '\0';
}

void klx_buf_add_text(struct klx_buf *buf, const char *text)
{
    klx_buf_add(buf, klx_str_of(text));
}

void klx_buf_vprintf(struct klx_buf *buf, const char *format, va_list arguments)
{
    char small[128];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, arguments);
    if (length >= (int)sizeof small) {
        size_t room = reserve(buf, (size_t)length);
        vsnprintf(buf->data + buf->len, room + 1, format, again);
        buf->len += room;
    } else if (length > 0) {
        klx_buf_add(buf, (klx_str){small, (size_t)length});
    }
    va_end(again);
}

void klx_buf_printf(struct klx_buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

void klx_buf_rewind(struct klx_buf *buf, size_t len)
{
    if (len < buf->len) {
        buf->len = len;
        buf->data[len] = '\0';
    }
    buf->truncated = false;
}

char *klx_buf_take(struct klx_buf *buf)
{
    char *text = buf->data ? buf->data : klx_alloc(1, 1);
    *buf = (struct klx_buf){.limit = buf->limit};
    return text;
}

void klx_buf_free(struct klx_buf *buf)
{
    free(buf->data);
    *buf = (struct klx_buf){.limit = buf->limit};
}
