/* The memory of a rule set. */
#pragma once

#include "klaxon/base/arena.h"
#include "klaxon/base/map.h"
#include "klaxon/model/diagnostics.h"

/* Turns a finished KLX_VEC into a KLX_LIST in an arena. */
#define KLX_KEEP(arena, list, vec)                                                           \
    do {                                                                                     \
        (list).items = klx_arena_copy(arena, (vec).items, (vec).count, sizeof *(vec).items); \
        (list).count = (vec).count;                                                          \
        free((vec).items);                                                                   \
    } while (0)

/* Owns all that is compiled. All zeros is empty. */
struct klx_rule_store {
    struct klx_arena arena;
    struct klx_regex *regexes;   /* the newest; each points to the one before */
    struct klx_map pack_regexes; /* by pattern, since the pack uses some in many places */
    struct klx_map file_names;
    struct klx_map rules_by_copy_hash;
    KLX_VEC(const char *) compared_series; /* those in fields such as `percent_of.NAME` */
    size_t expanded; /* bytes that parameters have added to expressions and templates */
};

const char *klx_rule_store_text(struct klx_rule_store *store, klx_str text);

/* The same position, with a file name that lives as long as the store. */
struct klx_position klx_rule_store_position(struct klx_rule_store *store, struct klx_position at);

void klx_rule_store_free(struct klx_rule_store *store);
