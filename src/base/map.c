/* Open addressing with linear probing, at most half full. */
#include "klaxon/base/map.h"

#include <xxhash.h>

#include "klaxon/base/alloc.h"

/* Keys come from logs. An address that the loader randomises seeds the hash, so that a stranger
 * cannot prepare keys that collide. */
static uint64_t hash_of(klx_str key)
{
    static const char anchor;
    return key.len == 0 ? 0 : XXH3_64bits_withSeed(key.ptr, key.len, (uintptr_t)&anchor);
}

/* The entry of `key`, or the free one where it would go. */
static struct klx_map_entry *locate(const struct klx_map *map, klx_str key, uint64_t hash)
{
    size_t mask = map->capacity - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        struct klx_map_entry *entry = &map->entries[i];
        if (!entry->value || (entry->hash == hash && klx_str_equal(entry->key, key)))
            return entry;
    }
}

static void grow(struct klx_map *map)
{
    struct klx_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = klx_alloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *locate(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
    free(old.entries);
}

void *klx_map_get(const struct klx_map *map, klx_str key)
{
    return map->count ? locate(map, key, hash_of(key))->value : NULL;
}

void klx_map_put(struct klx_map *map, klx_str key, void *value)
{
    if (2 * (map->count + 1) > map->capacity)
        grow(map);
    uint64_t hash = hash_of(key);
    struct klx_map_entry *entry = locate(map, key, hash);
    map->count += !entry->value;
    *entry = (struct klx_map_entry){key, value, hash};
}

void *klx_map_remove(struct klx_map *map, klx_str key)
{
    struct klx_map_entry *entry = map->count ? locate(map, key, hash_of(key)) : NULL;
    void *value = entry ? entry->value : NULL;
    if (!value)
        return NULL;

    /* Pull back each later entry whose probe passed the hole, so that no tombstone is needed. */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(entry - map->entries);
    for (size_t i = (hole + 1) & mask; map->entries[i].value; i = (i + 1) & mask) {
        if (((i - map->entries[i].hash) & mask) >= ((i - hole) & mask)) {
            map->entries[hole] = map->entries[i];
            hole = i;
        }
    }
    map->entries[hole].value = NULL;
    map->count--;
    return value;
}

void *klx_map_next(const struct klx_map *map, size_t *cursor)
{
    while (*cursor < map->capacity) {
        void *value = map->entries[(*cursor)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void klx_map_free(struct klx_map *map, void (*free_value)(void *))
{
    size_t cursor = 0;
    for (void *value; free_value && (value = klx_map_next(map, &cursor));)
        free_value(value);
    free(map->entries);
    *map = (struct klx_map){0};
}
