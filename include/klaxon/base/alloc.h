/* Heap allocation that cannot fail, and growing arrays.
 *
 * Everything that klaxon keeps has a ceiling, so running out of memory means that the machine has.
 * These functions then print one line and exit with status 2. State on disk is only ever replaced
 * atomically, so the next start resumes from it. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "klaxon/base/inline.h"

#define KLX_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KLX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KLX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define KLX_ORDER(a, b) (((a) > (b)) - ((a) < (b))) /* as strcmp(), for numbers */
#define KLX_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* Zeroed memory for `count` objects, never NULL. Release it with free(). */
__attribute__((returns_nonnull)) void *klx_alloc(size_t count, size_t size);

/* Like reallocarray(), never NULL. New bytes are not zeroed. */
__attribute__((returns_nonnull)) void *klx_realloc(void *memory, size_t count, size_t size);

/* A copy of `text`, or NULL for NULL. */
char *klx_strdup(const char *text);

/* A new string, formatted as by printf(). */
KLX_PRINTF(1, 2) char *klx_format(const char *format, ...);

/* For when a library reports that its own allocation failed. */
_Noreturn void klx_out_of_memory(void);

/* A growing array. All zeros is empty; release it with free(vec.items). */
#define KLX_VEC(type)    \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Appends a value. Pointers into the array are invalid afterwards. */
#define KLX_PUSH(vec, ...)                                                                 \
    do {                                                                                   \
        (vec).items =                                                                      \
            klx_make_room((vec).items, (vec).count, &(vec).capacity, sizeof *(vec).items); \
        (vec).items[(vec).count] = (__VA_ARGS__);                                          \
        (vec).count++;                                                                     \
    } while (0)

/* Loops with `item` pointing at each element of anything that has `items` and `count`, neither of
 * which the loop may change. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared */
#define KLX_EACH(item, vec)                                                              \
    for (__typeof__(&*(vec).items) item = (vec).items,                                   \
                                   item##_end = (vec).count ? item + (vec).count : item; \
         item != item##_end; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Returns `items`, moved, with room for more than `*capacity`. */
__attribute__((returns_nonnull)) void *klx_grow(void *items, size_t *capacity, size_t size);

/* Returns `items`, moved if need be, with room for one more than `count`. */
static inline void *klx_make_room(void *items, size_t count, size_t *capacity, size_t size)
{
    return items && count < *capacity ? items : klx_grow(items, capacity, size);
}

/* qsort() that accepts the NULL of an empty array. */
void klx_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
