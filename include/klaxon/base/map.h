/* A hash table from byte strings to pointers. */
#pragma once

#include "klaxon/base/str.h"

struct klx_map_entry {
    klx_str key;
    void *value;
    uint64_t hash;
};

/* All zeros is an empty map. Keys are borrowed, usually from the value, and must stay in place
 * while they are in the map. Values are never NULL. */
struct klx_map {
    struct klx_map_entry *entries;
    size_t count;
    size_t capacity;
};

/* The value under `key`, or NULL. */
void *klx_map_get(const struct klx_map *map, klx_str key);

/* Adds an entry, or replaces the one with an equal key. */
void klx_map_put(struct klx_map *map, klx_str key, void *value);

/* Returns the value that was under `key`, or NULL. */
void *klx_map_remove(struct klx_map *map, klx_str key);

/* The next value, or NULL after the last. Start with `*cursor` at 0 and do not change the map
 * meanwhile. The order differs between runs: sort before anything is shown. */
void *klx_map_next(const struct klx_map *map, size_t *cursor);

/* Frees the table, and each value with `free_value` unless that is NULL. Leaves an empty map. */
void klx_map_free(struct klx_map *map, void (*free_value)(void *));

/* A key that is a view of `*hash`. */
static inline klx_str klx_key_of_hash(const uint64_t *hash)
{
    return (klx_str){(const char *)hash, sizeof *hash};
}
