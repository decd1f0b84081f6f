/* Most texts hold no secret. One pass looks for the literals of all patterns, and only a pattern
 * whose literal is there, or which has none, is run. */
#include "secret_search.h"

#include "rules/prefilter/multi_search.h"
#include "rules/prefilter/regex_literals.h"

struct klx_secret_search {
    KLX_LIST(struct klx_secret_pattern) patterns;
    const bool *without_literal;             /* for each pattern */
    const struct klx_multi_search *literals; /* tagged with their pattern's index */
};

static struct klx_needles needles_in(struct klx_arena *arena, const struct klx_regex *regex)
{
    struct klx_needle_search search = {.arena = arena, .type = KLX_TYPE_LOG};
    return regex ? klx_needles_in_regex(&search, (klx_field){.slot = KLX_F_RAW},
                                        klx_regex_pattern(regex))
                 : (struct klx_needles){0};
}

const struct klx_secret_search *klx_secret_search_build(struct klx_arena *arena,
                                                        const struct klx_secret_pattern *patterns,
                                                        size_t count)
{
    bool *without_literal = klx_arena_alloc(arena, count, sizeof *without_literal);
    KLX_VEC(struct klx_search_literal) literals = {0};
    for (size_t i = 0; i < count; i++) {
        struct klx_needles needles = klx_needles_of_both(needles_in(arena, patterns[i].when),
                                                         needles_in(arena, patterns[i].regex));
        without_literal[i] = !needles.count;
        KLX_EACH (needle, needles)
            KLX_PUSH(literals, (struct klx_search_literal){needle->literal, i});
    }
    struct klx_secret_search search = {
        .patterns = {klx_arena_copy(arena, patterns, count, sizeof *patterns), count},
        .without_literal = without_literal,
        .literals = klx_multi_search_build(arena, literals.items, literals.count),
    };
    free(literals.items);
    return klx_arena_copy(arena, &search, 1, sizeof search);
}

static void add_matches(const struct klx_secret_pattern *pattern, struct klx_matcher *matcher,
                        klx_str text, klx_spans *secrets)
{
    klx_str match;
    if (pattern->when && klx_regex_find(pattern->when, matcher, text, 0, &match) == KLX_NO_MATCH)
        return;
    for (size_t from = 0; from < text.len;) {
        enum klx_regex_result result = klx_regex_find(pattern->regex, matcher, text, from, &match);
        if (result == KLX_NO_MATCH)
            return;
        if (result == KLX_CUT_OFF)
            match = klx_str_from(text, from);
        size_t start = (size_t)(match.ptr - text.ptr), end = start + match.len;
        if (match.len)
            KLX_PUSH(*secrets, (struct klx_secret_place){start, end});
        from = KLX_MAX(end, from + 1);
    }
}

static void mark(void *context, size_t pattern)
{
    bool *worth_running = context;
    worth_running[pattern] = true;
}

void klx_secret_search_run(const struct klx_secret_search *search, struct klx_matcher *matcher,
                           klx_str text, klx_spans *secrets)
{
    size_t count = search->patterns.count;
    bool *worth_running =
        klx_arena_copy(klx_matcher_arena(matcher), search->without_literal, count, sizeof(bool));
    klx_multi_search_scan(search->literals, text, mark, worth_running);
    for (size_t i = 0; i < count; i++)
        if (worth_running[i])
            add_matches(&search->patterns.items[i], matcher, text, secrets);
}
