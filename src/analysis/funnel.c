#include "klaxon/analysis/funnel.h"

#include "klaxon/base/text.h"
#include "klaxon/rules/dispatch.h"
#include "pattern_key.h"

struct entry {
    const struct klx_rule *rule;
    struct klx_funnel funnel;
};

struct klx_funnels {
    const struct klx_ruleset *rules;
    struct klx_matcher *matcher;
    KLX_VEC(struct entry) entries;
};

static struct klx_selector_counts counts_of(const struct klx_ruleset *rules,
                                            struct klx_selector selector)
{
    struct klx_selector_counts counts = {.type = rules->types.items[selector.type].name};
    for (size_t i = 0; i < klx_expr_clause_count(selector.where); i++)
        KLX_PUSH(counts.clauses, (struct klx_clause_count){
                                     .text = klx_expr_text(klx_expr_clause(selector.where, i))});
    return counts;
}

struct klx_funnels *klx_funnels_new(const struct klx_ruleset *rules, const char *name)
{
    struct klx_funnels *funnels = klx_alloc(1, sizeof *funnels);
    funnels->rules = rules;
    funnels->matcher = klx_matcher_new();
    KLX_EACH (rule, rules->rules) {
        if (strcmp(rule->id, name) != 0 && strcmp(rule->alert, name) != 0)
            continue;
        struct entry entry = {rule, {.rule = counts_of(rules, rule->match)}};
        KLX_EACH (definition, rules->types.items[rule->match.type].definitions)
            KLX_PUSH(entry.funnel.definitions, counts_of(rules, (*definition)->from));
        KLX_PUSH(funnels->entries, entry);
    }
    return funnels;
}

static void free_counts(struct klx_selector_counts *counts)
{
    KLX_EACH (clause, counts->clauses)
        free(clause->example);
    free(counts->clauses.items);
    free(counts->example);
}

void klx_funnels_free(struct klx_funnels *funnels)
{
    if (!funnels)
        return;
    KLX_EACH (entry, funnels->entries) {
        KLX_EACH (counts, entry->funnel.definitions)
            free_counts(counts);
        free(entry->funnel.definitions.items);
        free_counts(&entry->funnel.rule);
    }
    free(funnels->entries.items);
    klx_matcher_free(funnels->matcher);
    free(funnels);
}

static void keep_example(char **example, struct klx_event *event)
{
    if (!*example)
        *example =
            klx_str_dup(klx_utf8_head(klx_event_get(event, KLX_F_RAW).string, KLX_LONGEST_EXAMPLE));
}

static void reject(struct klx_clause_count *clause, struct klx_event *event)
{
    clause->rejected++;
    keep_example(&clause->example, event);
}

/* `logs` counts as a last clause, from the first event that it rejects. */
static void count_event(struct klx_selector_counts *counts, struct klx_selector selector,
                        const struct klx_expr *logs, struct klx_matcher *matcher,
                        struct klx_event *event)
{
    if (event->type != selector.type)
        return;
    counts->events++;
    klx_matcher_reset(matcher);
    size_t clauses = klx_expr_clause_count(selector.where);
    for (size_t i = 0; i < clauses; i++) {
        if (!klx_expr_holds(klx_expr_clause(selector.where, i), matcher, event)) {
            reject(&counts->clauses.items[i], event);
            return;
        }
    }
    if (!klx_expr_holds(logs, matcher, event)) {
        if (counts->clauses.count == clauses)
            KLX_PUSH(counts->clauses, (struct klx_clause_count){.text = klx_expr_text(logs)});
        reject(&counts->clauses.items[clauses], event);
        return;
    }
    counts->passed++;
    keep_example(&counts->example, event);
}

static void see_event(void *context, struct klx_event *event)
{
    struct klx_funnels *funnels = context;
    KLX_EACH (entry, funnels->entries) {
        const struct klx_type *type = &funnels->rules->types.items[entry->rule->match.type];
        for (size_t i = 0; i < type->definitions.count; i++)
            count_event(&entry->funnel.definitions.items[i], type->definitions.items[i]->from, NULL,
                        funnels->matcher, event);
        count_event(&entry->funnel.rule, entry->rule->match, entry->rule->logs, funnels->matcher,
                    event);
    }
}

static void see_dropped(void *context, const struct klx_rule *rule,
                        const struct klx_rule_condition *by)
{
    struct klx_funnels *funnels = context;
    KLX_EACH (entry, funnels->entries) {
        if (entry->rule != rule)
            continue;
        entry->funnel.dropped++;
        entry->funnel.dropped_by.key = by->key;
        entry->funnel.dropped_by.looks_only_here =
            by->kind == KLX_GIVEN && by->scope == KLX_SCOPE_ORIGIN;
        entry->funnel.dropped_by.type = funnels->rules->types.items[by->selector.type].name;
    }
}

struct klx_observer klx_funnels_observer(struct klx_funnels *funnels)
{
    return (struct klx_observer){.event = see_event, .dropped = see_dropped, .context = funnels};
}

const struct klx_funnel *klx_funnel_at(const struct klx_funnels *funnels, size_t index,
                                       const struct klx_rule **rule)
{
    if (index >= funnels->entries.count)
        return NULL;
    *rule = funnels->entries.items[index].rule;
    return &funnels->entries.items[index].funnel;
}
