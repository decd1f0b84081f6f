/* String views: a pointer and a length, passed by value.
 *
 * A view borrows its bytes, need not end in NUL and may contain NUL. All zeros is the empty view.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "klaxon/base/inline.h"

typedef struct {
    const char *ptr;
    size_t len;
} klx_str;

/* The view of a string literal. Static tables use KLX_STR_INIT. */
#define KLX_STR_INIT(literal)           \
    {                                   \
        "" literal, sizeof(literal) - 1 \
    }
#define KLX_STR(literal) ((klx_str)KLX_STR_INIT(literal))

/* The two printf() arguments of "%.*s". */
#define KLX_FMT(view) (int)(view).len, (view).ptr ? (view).ptr : ""

#define KLX_NOT_FOUND SIZE_MAX

/* The byte order mark, as UTF-8. */
#define KLX_BOM KLX_STR("\xef\xbb\xbf")

/* The view of a C string; empty for NULL. */
static inline klx_str klx_str_of(const char *text)
{
    return (klx_str){text, text ? strlen(text) : 0};
}

static inline klx_str klx_str_between(const char *begin, const char *end)
{
    return (klx_str){begin, (size_t)(end - begin)};
}

/* The first `count` bytes, or all if there are fewer. */
static inline klx_str klx_str_head(klx_str text, size_t count)
{
    return (klx_str){text.ptr, count < text.len ? count : text.len};
}

/* What follows the first `count` bytes; empty if there are fewer. */
static inline klx_str klx_str_from(klx_str text, size_t count)
{
    if (count > text.len)
        count = text.len;
    return count ? (klx_str){text.ptr + count, text.len - count} : text;
}

KLX_INLINE bool klx_str_equal(klx_str a, klx_str b)
{
    return a.len == b.len && (b.len == 0 || memcmp(a.ptr, b.ptr, b.len) == 0);
}

KLX_INLINE bool klx_str_is(klx_str text, const char *other)
{
    return klx_str_equal(text, klx_str_of(other));
}

KLX_INLINE bool klx_str_starts(klx_str text, klx_str prefix)
{
    return text.len >= prefix.len && klx_str_equal((klx_str){text.ptr, prefix.len}, prefix);
}

KLX_INLINE bool klx_str_ends(klx_str text, klx_str suffix)
{
    return text.len >= suffix.len &&
           klx_str_equal(klx_str_from(text, text.len - suffix.len), suffix);
}

/* Removes `prefix` from the front of `*text` if it is there. */
KLX_INLINE bool klx_str_eat(klx_str *text, klx_str prefix)
{
    if (!klx_str_starts(*text, prefix))
        return false;
    if (prefix.len)
        *text = (klx_str){text->ptr + prefix.len, text->len - prefix.len};
    return true;
}

/* The offset of the first `byte`, or KLX_NOT_FOUND. */
KLX_INLINE size_t klx_str_find_byte(klx_str text, char byte)
{
    const char *found = text.len ? memchr(text.ptr, byte, text.len) : NULL;
    return found ? (size_t)(found - text.ptr) : KLX_NOT_FOUND;
}

/* Character classes of ASCII, whatever the locale. */
static inline bool klx_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool klx_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool klx_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* The offset of the first or last `part`, or KLX_NOT_FOUND. */
size_t klx_str_find(klx_str text, klx_str part);
size_t klx_str_find_last(klx_str text, klx_str part);
bool klx_str_contains(klx_str text, klx_str part);

/* Removes and returns what precedes the first `separator`, which is dropped. Without one, that is
 * all of `*text`. */
KLX_INLINE klx_str klx_str_cut(klx_str *text, char separator)
{
    klx_str all = *text;
    if (all.len == 0)
        return all;
    const char *end = all.ptr + all.len, *found = memchr(all.ptr, separator, all.len);
    *text = klx_str_between(found ? found + 1 : end, end);
    return klx_str_between(all.ptr, found ? found : end);
}

/* Without the white space at either end. */
klx_str klx_str_trim(klx_str text);

/* Byte order, as strcmp(). */
int klx_str_compare(klx_str a, klx_str b);

/* The same for two items of an array of C strings, as qsort() and bsearch() want it. */
int klx_compare_texts(const void *a, const void *b);

/* A NUL-terminated copy on the heap. */
char *klx_str_dup(klx_str text);

/* Removes 1 to 18 leading digits and stores their value. Changes nothing if it returns false. */
bool klx_str_eat_integer(klx_str *text, int64_t *value);

/* Reads all of `text` as a finite decimal number. */
bool klx_str_to_number(klx_str text, double *value);

/* XXH3. It is the same on every machine and in every release, so it may be stored. */
uint64_t klx_str_hash(klx_str text);
