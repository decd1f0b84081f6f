/* The listeners of one event type. */
#pragma once

#include "klaxon/base/arena.h"
#include "klaxon/rules/dispatch.h"

/* One for each of the set's types, in `arena`. */
const struct klx_audience *klx_audiences_build(const struct klx_ruleset *set,
                                               struct klx_arena *arena);
