#include "needles.h"

#include "klaxon/model/list.h"
#include "multi_search.h"
#include "rules/expr/store.h"

enum {
    TELLING_LENGTH = 24,      /* a longer literal is hardly rarer */
    COST_OF_A_SHORT_ONE = 10, /* of a literal that slows the search */
    COST_OF_PARSING = 50,     /* of a haystack that other listeners are unlikely to need */
};

static const struct klx_needles none = {0};

struct klx_needles klx_needles_of_both(struct klx_needles a, struct klx_needles b)
{
    return !b.count || (a.count && a.cost <= b.cost) ? a : b;
}

void klx_alternatives_add(struct klx_alternatives *alternatives, struct klx_needles needles)
{
    alternatives->open |= !needles.count;
    alternatives->cost += needles.cost;
    KLX_EACH (needle, needles)
        KLX_PUSH(alternatives->needles, *needle);
}

struct klx_needles klx_alternatives_finish(struct klx_needle_search *search,
                                           struct klx_alternatives *alternatives)
{
    struct klx_needles needles = {.cost = alternatives->cost};
    if (alternatives->open)
        alternatives->needles.count = 0;
    KLX_KEEP(search->arena, needles, alternatives->needles);
    return needles;
}

static bool is_usual_haystack(klx_type_id type, klx_slot slot)
{
    if (type == KLX_TYPE_LOG)
        return slot == KLX_F_RAW;
    return (type != KLX_TYPE_TRACE && type != KLX_TYPE_STEP) || slot == KLX_F_NAME;
}

struct klx_needles klx_needles_from(struct klx_needle_search *search, struct klx_needle needle)
{
    if (needle.literal.len < KLX_SHORTEST_LITERAL)
        return none;
    const size_t *takers = klx_map_get(&search->taken, needle.literal);
    double length = (double)KLX_MIN(needle.literal.len, TELLING_LENGTH);
    double cost = (double)(1 + (takers ? *takers : 0)) / (length * length);
    if (needle.literal.len < KLX_FAST_LITERAL && !needle.is_level)
        cost *= COST_OF_A_SHORT_ONE;
    if (!needle.is_level && !is_usual_haystack(search->type, needle.haystack.slot))
        cost *= COST_OF_PARSING;
    return (struct klx_needles){klx_arena_copy(search->arena, &needle, 1, sizeof needle), 1, cost};
}

/* Whether no logger writes the byte as an escape, short of \u, \x and their like. */
static bool is_logged_as_it_is(char c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

struct klx_needles klx_needles_in_text(struct klx_needle_search *search, klx_field field,
                                       klx_str text)
{
    bool for_attr = field.slot == KLX_F_ATTRS;
    /* A list's items may have escapes in it. */
    if (search->type != KLX_TYPE_LOG && klx_may_be_list(field.slot))
        return none;
    if (search->type != KLX_TYPE_LOG || (field.slot != KLX_F_MESSAGE && !for_attr))
        return klx_needles_from(search, (struct klx_needle){text, field, false, false});

    struct klx_needles best = none;
    while (text.len) {
        size_t length = 0;
        while (length < text.len && is_logged_as_it_is(text.ptr[length]))
            length++;
        struct klx_needle piece = {
            klx_str_head(text, length), {.slot = KLX_F_RAW}, for_attr, false};
        best = klx_needles_of_both(best, klx_needles_from(search, piece));
        text = klx_str_from(text, length + 1);
    }
    return best;
}
