#include "klaxon/base/alloc.h"

#include <unistd.h>

#include "klaxon/base/buf.h"
#include "klaxon/base/file.h"

void klx_out_of_memory(void)
{
    klx_write_all(STDERR_FILENO, KLX_STR("klaxon: error: out of memory\n"));
    _exit(2);
}

void *klx_alloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        klx_out_of_memory();
    return memory;
}

void *klx_realloc(void *memory, size_t count, size_t size)
{
    void *moved = reallocarray(memory, count ? count : 1, size ? size : 1);
    if (!moved)
        klx_out_of_memory();
    return moved;
}

char *klx_strdup(const char *text)
{
    return text ? klx_str_dup(klx_str_of(text)) : NULL;
}

char *klx_format(const char *format, ...)
{
    struct klx_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    return klx_buf_take(&text);
}

void *klx_grow(void *items, size_t *capacity, size_t size)
{
    *capacity = *capacity ? 2 * *capacity : 4;
    return klx_realloc(items, *capacity, size);
}

void klx_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}
