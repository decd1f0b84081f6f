#include "klaxon/base/str.h"

#include <math.h>
#include <xxhash.h>

#include "klaxon/base/alloc.h"
#include "klaxon/base/lanes.h"

#define USUAL_LINE 1024

/* Compares only where the first and the last byte are right. `starts` is at least KLX_LANES. */
static size_t find_by_ends(klx_str text, klx_str part, size_t starts)
{
    signed char first = (signed char)part.ptr[0], last = (signed char)part.ptr[part.len - 1];
    for (size_t next = 0; next < starts; next += KLX_LANES) {
        const char *at = text.ptr + KLX_MIN(next, starts - KLX_LANES);
        uint32_t bits =
            klx_lanes_bits((klx_lanes_at(at) == first) & (klx_lanes_at(at + part.len - 1) == last));
        for (; bits; bits &= bits - 1)
            if (memcmp(at + __builtin_ctz(bits), part.ptr, part.len) == 0)
                return (size_t)(at - text.ptr) + (size_t)__builtin_ctz(bits);
    }
    return KLX_NOT_FOUND;
}

/* memmem() is never quadratic, but takes longer to set up than a line takes to search. */
size_t klx_str_find(klx_str text, klx_str part)
{
    if (part.len == 0)
        return 0;
    if (part.len > text.len)
        return KLX_NOT_FOUND;
    size_t starts = text.len - part.len + 1;
    if (starts >= KLX_LANES && text.len <= USUAL_LINE)
        return find_by_ends(text, part, starts);
    const char *found = memmem(text.ptr, text.len, part.ptr, part.len);
    return found ? (size_t)(found - text.ptr) : KLX_NOT_FOUND;
}

size_t klx_str_find_last(klx_str text, klx_str part)
{
    if (part.len == 0)
        return text.len;
    size_t starts = text.len >= part.len ? text.len - part.len + 1 : 0;
    while (starts > 0) {
        const char *found = memrchr(text.ptr, part.ptr[0], starts);
        if (!found)
            break;
        starts = (size_t)(found - text.ptr);
        if (memcmp(found, part.ptr, part.len) == 0)
            return starts;
    }
    return KLX_NOT_FOUND;
}

bool klx_str_contains(klx_str text, klx_str part)
{
    return klx_str_find(text, part) != KLX_NOT_FOUND;
}

klx_str klx_str_trim(klx_str text)
{
    while (text.len && klx_is_space(text.ptr[0]))
        text = klx_str_from(text, 1);
    while (text.len && klx_is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

int klx_str_compare(klx_str a, klx_str b)
{
    size_t shared = KLX_MIN(a.len, b.len);
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : KLX_ORDER(a.len, b.len);
}

int klx_compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char *klx_str_dup(klx_str text)
{
    char *copy = klx_realloc(NULL, text.len + 1, 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return copy;
}

bool klx_str_eat_integer(klx_str *text, int64_t *value)
{
    int64_t sum = 0;
    size_t digits = 0;
    for (; digits < text->len && klx_is_digit(text->ptr[digits]); digits++) {
        if (digits == 18)
            return false;
        sum = sum * 10 + (text->ptr[digits] - '0');
    }
    if (digits == 0)
        return false;
    *value = sum;
    *text = klx_str_from(*text, digits);
    return true;
}

bool klx_str_to_number(klx_str text, double *value)
{
    char copy[64];
    if (text.len == 0 || text.len >= sizeof copy)
        return false;
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    /* strtod() would also take white space, hexadecimal, "inf" and "nan". */
    if (strspn(copy, "0123456789+-.eE") != text.len)
        return false;

    char *end;
    double number = strtod(copy, &end);
    if (*end || !isfinite(number))
        return false;
    *value = number;
    return true;
}

uint64_t klx_str_hash(klx_str text)
{
    return XXH3_64bits(text.ptr, text.len);
}
