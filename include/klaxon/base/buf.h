/* A growing byte buffer with a ceiling. */
#pragma once

#include <stdarg.h>

#include "klaxon/base/alloc.h"
#include "klaxon/base/str.h"

/* All zeros is empty and has no ceiling, for text whose size the caller already bounds. Give one
 * as `struct klx_buf line = {.limit = 4096}`: bytes past it are dropped and set `truncated`.
 * Adding may move `data`, which invalidates views of it. */
struct klx_buf {
    char *data; /* NUL-terminated, or NULL before the first byte */
    size_t len;
    size_t capacity;
    size_t limit;
    bool truncated;
};

void klx_buf_add(struct klx_buf *buf, klx_str bytes);
void klx_buf_add_byte(struct klx_buf *buf, char byte);
void klx_buf_add_text(struct klx_buf *buf, const char *text);
KLX_PRINTF(2, 3) void klx_buf_printf(struct klx_buf *buf, const char *format, ...);
KLX_PRINTF(2, 0) void klx_buf_vprintf(struct klx_buf *buf, const char *format, va_list arguments);

/* Keeps the first `len` bytes and the memory, and forgets any truncation. */
void klx_buf_rewind(struct klx_buf *buf, size_t len);

/* Hands over the content as a heap string, never NULL, and leaves the buffer empty. */
char *klx_buf_take(struct klx_buf *buf);

/* Leaves the buffer empty, with its ceiling. */
void klx_buf_free(struct klx_buf *buf);

static inline const char *klx_buf_text(const struct klx_buf *buf)
{
    return buf->data ? buf->data : "";
}

static inline klx_str klx_buf_view(const struct klx_buf *buf)
{
    return (klx_str){klx_buf_text(buf), buf->len};
}
