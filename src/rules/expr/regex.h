/* PCRE2 on bytes, within limits, and the matcher that holds its state. */
#pragma once

#include "env.h"

#define KLX_MAX_GROUPS 63

struct klx_regex;

/* `pattern` stands at `offset` in the snippet; `verbatim` if it does so without quotes or escapes,
 * so that a mistake can be shown inside it. It belongs to the environment's store. NULL after a
 * mistake.
 */
const struct klx_regex *klx_regex_compile(const struct klx_env *env, klx_str pattern,
                                          const struct klx_snippet *snippet, size_t offset,
                                          bool verbatim);

void klx_regex_free_all(struct klx_regex *newest);

klx_str klx_regex_pattern(const struct klx_regex *regex);

/* The names of the groups, in the order in which they are written. */
struct klx_regex_group {
    const char *name;
    uint32_t number;
};

size_t klx_regex_groups(const struct klx_regex *regex,
                        struct klx_regex_group groups[KLX_MAX_GROUPS]);

enum klx_regex_result {
    KLX_NO_MATCH,
    KLX_MATCH,
    KLX_CUT_OFF, /* at a limit, which the matcher counts */
};

/* Searches from offset `from` on. With KLX_MATCH, `*match` is a view of `subject`. */
enum klx_regex_result klx_regex_find(const struct klx_regex *regex, struct klx_matcher *matcher,
                                     klx_str subject, size_t from, klx_str *match);

/* False also when it was cut off. */
bool klx_regex_matches(const struct klx_regex *regex, struct klx_matcher *matcher, klx_str subject);

/* What a group took from `subject` in the match that was just made; missing if it took no part. */
klx_value klx_matcher_group(const struct klx_matcher *matcher, klx_str subject, uint32_t number);

/* Memory that lasts until the matcher is reset. */
struct klx_arena *klx_matcher_arena(struct klx_matcher *matcher);
