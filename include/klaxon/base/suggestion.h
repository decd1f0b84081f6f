/* Finding the name that someone meant. */
#pragma once

#include "klaxon/base/str.h"

/* Offer each known name in turn; `best` is then the likeliest to have been meant, or NULL.
 * Start as `struct klx_suggestion suggestion = {.typed = word}`. */
struct klx_suggestion {
    klx_str typed;
    const char *best;
    size_t distance;
};

void klx_suggestion_offer(struct klx_suggestion *suggestion, const char *name);
