/* Rule sets from text, and events from `name=value` pairs. */
#pragma once

#include "klaxon/rules/dispatch.h"
#include "unit.h"

/* What a load gave. The pack's rules are left out unless `sources` is given. */
struct loaded {
    struct klx_ruleset *set;
    struct klx_diagnostics diagnostics;
};

/* Loads `text` as "mine.yaml". */
struct loaded try_load(const char *text);
struct loaded try_load_with(const char *text, struct klx_rule_sources sources);
void unload(struct loaded *loaded);

/* Fails the test at any mistake or warning. */
struct klx_ruleset *load(const char *text);

/* All diagnostics as they are printed; free it. */
char *diagnostics_text(const struct klx_diagnostics *diagnostics);

/* A base event whose fields are `pairs`, such as "duration=2s" and "attrs.a=b", up to a NULL. */
void make_event(struct klx_event *event, klx_type_id type, const char *const *pairs);
#define PAIRS(...) ((const char *const[]){__VA_ARGS__, NULL})
