#include "kept.h"

enum {
    GRAIN = 32 /* so that strings of about one length share one allocation */
};

void klx_kept_set(struct klx_kept *kept, klx_value value)
{
    kept->value = value;
    if (value.kind != KLX_STRING)
        return;
    if (value.string.len >= kept->capacity) {
        kept->capacity = (value.string.len / GRAIN + 1) * GRAIN;
        kept->bytes = klx_realloc(kept->bytes, kept->capacity, 1);
    }
    if (value.string.len)
        memcpy(kept->bytes, value.string.ptr, value.string.len);
    kept->value.string.ptr = kept->bytes;
}

void klx_kept_release(struct klx_kept *kept)
{
    free(kept->bytes);
}

void klx_put_value(struct klx_buf *out, klx_value value)
{
    klx_put_uint(out, value.kind);
    if (value.kind == KLX_STRING)
        klx_put_bytes(out, value.string);
    else if (value.kind == KLX_NUMBER)
        klx_put_double(out, value.number);
    else if (value.kind != KLX_MISSING)
        klx_put_int(out, value.integer);
}

klx_value klx_get_value(struct klx_decoder *in, enum klx_kind kind)
{
    uint64_t saved = klx_get_uint(in);
    if (saved != KLX_MISSING && saved != kind)
        in->failed = true;
    if (saved == KLX_MISSING || in->failed)
        return KLX_NO_VALUE;

    klx_value value = {.kind = kind};
    if (kind == KLX_STRING)
        value.string = klx_get_bytes(in);
    else if (kind == KLX_NUMBER)
        value.number = klx_get_double(in);
    else if (kind == KLX_TIME)
        value.integer = klx_get_time(in);
    else
        value.integer = klx_get_int(in);
    return value;
}

unsigned klx_get_choice(struct klx_decoder *in, unsigned choices)
{
    uint64_t choice = klx_get_uint(in);
    if (choice < choices)
        return (unsigned)choice;
    in->failed = true;
    return 0;
}

size_t klx_open_section(const struct klx_buf *out)
{
    return out->len;
}

/* The length is written after the content, which makes room for it, and then rotated to the front.
 */
void klx_close_section(struct klx_buf *out, size_t start)
{
    char length[16];
    size_t content = out->len - start;
    klx_put_uint(out, content);
    size_t width = out->len - start - content;
    memcpy(length, out->data + start + content, width);
    memmove(out->data + start + width, out->data + start, content);
    memcpy(out->data + start, length, width);
}
