/* Memory for things that all end together: a record's scratch, a loaded rule set. */
#pragma once

#include "klaxon/base/alloc.h"
#include "klaxon/base/str.h"

/* All zeros is an empty arena. What it hands out never moves. */
struct klx_arena {
    struct klx_arena_block *block;
    size_t used; /* bytes of the newest block */
};

/* Zeroed memory for `count` objects, aligned for any type. */
__attribute__((returns_nonnull)) void *klx_arena_alloc(struct klx_arena *arena, size_t count,
                                                       size_t size);

/* The same, not zeroed. */
__attribute__((returns_nonnull)) void *klx_arena_reserve(struct klx_arena *arena, size_t count,
                                                         size_t size);

/* A copy of `count` objects, such as the items of a finished KLX_VEC. */
void *klx_arena_copy(struct klx_arena *arena, const void *items, size_t count, size_t size);

/* A copy of `text` with a NUL after it. */
char *klx_arena_strdup(struct klx_arena *arena, klx_str text);

/* The same for a string, of which NULL stays NULL. */
static inline const char *klx_arena_text(struct klx_arena *arena, const char *text)
{
    return text ? klx_arena_strdup(arena, klx_str_of(text)) : NULL;
}

/* The same, as a view. */
static inline klx_str klx_arena_keep(struct klx_arena *arena, klx_str text)
{
    return (klx_str){klx_arena_strdup(arena, text), text.len};
}

KLX_PRINTF(2, 3) char *klx_arena_format(struct klx_arena *arena, const char *format, ...);

/* Ends everything handed out but keeps a block, so that a warm arena allocates nothing. */
void klx_arena_reset(struct klx_arena *arena);

void klx_arena_free(struct klx_arena *arena);
