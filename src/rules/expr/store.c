#include "store.h"

#include "regex.h"

const char *klx_rule_store_text(struct klx_rule_store *store, klx_str text)
{
    return klx_arena_strdup(&store->arena, text);
}

struct klx_position klx_rule_store_position(struct klx_rule_store *store, struct klx_position at)
{
    klx_str name = klx_str_of(at.file);
    at.file = klx_map_get(&store->file_names, name);
    if (!at.file) {
        char *copy = klx_arena_strdup(&store->arena, name);
        klx_map_put(&store->file_names, klx_str_of(copy), copy);
        at.file = copy;
    }
    return at;
}

void klx_rule_store_free(struct klx_rule_store *store)
{
    klx_regex_free_all(store->regexes);
    klx_map_free(&store->pack_regexes, NULL);
    klx_map_free(&store->file_names, NULL);
    klx_map_free(&store->rules_by_copy_hash, NULL);
    free(store->compared_series.items);
    klx_arena_free(&store->arena);
}
