#include "klaxon/base/codec.h"

#include <math.h>

/* Seven bits a byte, lowest first; the top bit says that more follow. */
void klx_put_uint(struct klx_buf *out, uint64_t value)
{
    char bytes[10];
    size_t length = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[length++] = (char)(value | 0x80);
    bytes[length++] = (char)value;
    klx_buf_add(out, (klx_str){bytes, length});
}

/* The sign goes to the lowest bit, so that small negative numbers stay short. */
void klx_put_int(struct klx_buf *out, int64_t value)
{
    uint64_t doubled = (uint64_t)value << 1;
    klx_put_uint(out, value < 0 ? ~doubled : doubled);
}

void klx_put_bool(struct klx_buf *out, bool value)
{
    klx_put_uint(out, value);
}

void klx_put_double(struct klx_buf *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    klx_put_uint(out, bits);
}

void klx_put_bytes(struct klx_buf *out, klx_str bytes)
{
    klx_put_uint(out, bytes.len);
    klx_buf_add(out, bytes);
}

size_t klx_open_section(const struct klx_buf *out)
{
    return out->len;
}

/* The length is added after the content, which makes room for it, and then moved to the front. */
void klx_close_section(struct klx_buf *out, size_t start)
{
    char length[10];
    size_t content = out->len - start;
    klx_put_uint(out, content);
    size_t width = out->len - start - content;
    memcpy(length, out->data + start + content, width);
    memmove(out->data + start + width, out->data + start, content);
    memcpy(out->data + start, length, width);
}

static int fail(struct klx_decoder *in)
{
    *in = (struct klx_decoder){.failed = true};
    return 0;
}

uint64_t klx_get_uint(struct klx_decoder *in)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && klx_more(in); shift += 7) {
        unsigned char byte = (unsigned char)in->rest.ptr[0];
        in->rest = klx_str_from(in->rest, 1);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return (uint64_t)fail(in);
}

int64_t klx_get_int(struct klx_decoder *in)
{
    uint64_t bits = klx_get_uint(in);
    return (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1);
}

bool klx_get_bool(struct klx_decoder *in)
{
    return klx_get_uint(in) != 0;
}

double klx_get_double(struct klx_decoder *in)
{
    uint64_t bits = klx_get_uint(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : fail(in);
}

klx_time klx_get_time(struct klx_decoder *in)
{
    klx_time time = klx_get_int(in);
    bool usable = time >= -KLX_LONGEST && time <= KLX_LATEST;
    return usable || time == KLX_NEVER ? time : fail(in);
}

klx_time klx_get_past(struct klx_decoder *in, klx_time latest)
{
    klx_time time = klx_get_time(in);
    return time <= latest && time != KLX_NEVER ? time : fail(in);
}

unsigned klx_get_choice(struct klx_decoder *in, unsigned choices)
{
    uint64_t choice = klx_get_uint(in);
    return choice < choices ? (unsigned)choice : (unsigned)fail(in);
}

size_t klx_get_count(struct klx_decoder *in, size_t most)
{
    uint64_t count = klx_get_uint(in);
    return count <= most && count <= in->rest.len ? (size_t)count : (size_t)fail(in);
}

klx_str klx_get_bytes(struct klx_decoder *in)
{
    size_t length = klx_get_count(in, SIZE_MAX);
    klx_str bytes = klx_str_head(in->rest, length);
    in->rest = klx_str_from(in->rest, length);
    return bytes;
}

struct klx_decoder klx_get_section(struct klx_decoder *in)
{
    klx_str bytes = klx_get_bytes(in);
    return (struct klx_decoder){.rest = bytes, .failed = in->failed};
}
