#include "klaxon/base/arena.h"

#include <stdalign.h>

#include "klaxon/base/buf.h"

enum {
    FIRST_BLOCK = 4 * 1024,
    LARGEST_KEPT = 64 * 1024, /* blocks double up to here; a larger one serves one request */
};

struct klx_arena_block {
    struct klx_arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

KLX_NOINLINE static void add_block(struct klx_arena *arena, size_t least)
{
    size_t usual = arena->block ? KLX_MIN(2 * arena->block->size, LARGEST_KEPT) : FIRST_BLOCK;
    size_t size = KLX_MAX(usual, least);
    struct klx_arena_block *block = klx_realloc(NULL, 1, sizeof *block + size);
    block->older = arena->block;
    block->size = size;
    *arena = (struct klx_arena){.block = block};
}

void *klx_arena_reserve(struct klx_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        klx_out_of_memory();
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->block || bytes > arena->block->size - arena->used)
        add_block(arena, bytes);
    arena->used += bytes;
    return arena->block->bytes + arena->used - bytes;
}

void *klx_arena_alloc(struct klx_arena *arena, size_t count, size_t size)
{
    void *memory = klx_arena_reserve(arena, count, size);
    return memset(memory, 0, count * size);
}

void *klx_arena_copy(struct klx_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = klx_arena_reserve(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *klx_arena_strdup(struct klx_arena *arena, klx_str text)
{
    char *copy = klx_arena_reserve(arena, text.len + 1, 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return copy;
}

char *klx_arena_format(struct klx_arena *arena, const char *format, ...)
{
    struct klx_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    char *copy = klx_arena_strdup(arena, klx_buf_view(&text));
    klx_buf_free(&text);
    return copy;
}

static void free_blocks(struct klx_arena_block *block)
{
    while (block) {
        struct klx_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

KLX_NOINLINE static void shrink(struct klx_arena *arena)
{
    if (arena->block->size > LARGEST_KEPT) {
        klx_arena_free(arena);
    } else {
        free_blocks(arena->block->older);
        arena->block->older = NULL;
    }
}

void klx_arena_reset(struct klx_arena *arena)
{
    arena->used = 0;
    if (arena->block && (arena->block->older || arena->block->size > LARGEST_KEPT))
        shrink(arena);
}

void klx_arena_free(struct klx_arena *arena)
{
    free_blocks(arena->block);
    *arena = (struct klx_arena){0};
}
