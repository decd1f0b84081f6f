#include "klaxon/report/explain.h"

#include "klaxon/report/text.h"
#include "phrases.h"

enum {
    COUNT_WIDTH = 11,
    TEXT_COLUMN = COUNT_WIDTH + 2,
    DETAIL_COLUMN = TEXT_COLUMN + 2,
    MOST_LISTED = 10,
};

struct page {
    struct klx_buf *out;
    struct klx_terminal terminal;
};

KLX_PRINTF(3, 4)
static void add_row(const struct page *page, uint64_t count, const char *format, ...)
{
    struct klx_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    klx_buf_printf(page->out, "%*s  ", COUNT_WIDTH, klx_count_text(count).text);
    klx_add_wrapped(page->out, klx_buf_view(&text), TEXT_COLUMN, page->terminal.width);
    klx_buf_free(&text);
}

static void add_example(const struct page *page, const char *example)
{
    if (example)
        klx_add_quote(page->out, page->terminal, DETAIL_COLUMN, klx_str_of(example));
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void add_counts(const struct page *page, const struct klx_selector_counts *counts)
{
    add_row(page, counts->events, "%s event%s", counts->type, plural(counts->events));
    KLX_EACH (clause, counts->clauses) {
        if (counts->events)
            add_row(page, clause->rejected, "rejected by: %s", clause->text);
        add_example(page, clause->example);
    }
}

static bool is_group_of(const struct klx_near_miss *miss, const struct klx_rule *rule)
{
    return !miss->field && strcmp(miss->rule_id, rule->id) == 0;
}

static void add_groups(const struct page *page, const struct klx_rule *rule,
                       const struct klx_findings *findings)
{
    size_t groups = 0;
    KLX_EACH (miss, findings->near_misses)
        groups += is_group_of(miss, rule);
    add_row(page, groups, "group%s%s", plural(groups),
            groups >= KLX_MOST_NEAR_GROUPS ? ", and perhaps more" : "");

    size_t listed = 0;
    KLX_EACH (miss, findings->near_misses) {
        if (!is_group_of(miss, rule) || listed++ >= MOST_LISTED)
            continue;
        struct klx_buf text = {0};
        if (findings->inputs.count > 1 && miss->input != KLX_NOT_FOUND)
            klx_buf_printf(&text, "%s: ", findings->inputs.items[miss->input].name);
        klx_buf_printf(&text, "%s%s", miss->group, *miss->group ? ": " : "");
        klx_phrase_progress(&text, miss, rule);
        klx_buf_printf(page->out, "%*s", DETAIL_COLUMN, "");
        klx_add_styled(page->out, page->terminal.colour, miss->fired ? KLX_YELLOW : KLX_PLAIN,
                       miss->fired ? "fired" : "quiet", strlen("fired  "));
        klx_add_wrapped(page->out, klx_buf_view(&text), DETAIL_COLUMN + strlen("fired  "),
                        page->terminal.width);
        klx_buf_free(&text);
    }
}

static size_t count_alerts(const struct klx_rule *rule, const struct klx_findings *findings,
                           const struct klx_alert **first)
{
    size_t count = 0;
    KLX_EACH (alert, findings->alerts)
        if (strcmp((*alert)->rule_id, rule->id) == 0 && count++ == 0)
            *first = *alert;
    return count;
}

static void add_alerts(const struct page *page, const struct klx_rule *rule,
                       const struct klx_findings *findings)
{
    const struct klx_alert *first;
    size_t count = count_alerts(rule, findings, &first), listed = 0;
    add_row(page, count, "alert%s", plural(count));
    KLX_EACH (alert, findings->alerts) {
        if (strcmp((*alert)->rule_id, rule->id) == 0 && listed++ < MOST_LISTED) {
            klx_buf_printf(page->out, "%*s", DETAIL_COLUMN, "");
            klx_report_alert_line(page->out, *alert, findings->inputs.count > 1,
                                  page->terminal.colour);
        }
    }
}

void klx_report_funnel(struct klx_buf *out, const struct klx_rule *rule,
                       const struct klx_funnel *funnel, const struct klx_findings *findings,
                       struct klx_terminal terminal)
{
    struct page page = {out, terminal};
    struct klx_buf text = {0};
    klx_add_styled(out, terminal.colour, KLX_BOLD, rule->id, 0);
    klx_buf_printf(&text, "  %s:%u", rule->position.file, rule->position.line);
    klx_add_styled(out, terminal.colour, KLX_DIM, klx_buf_text(&text), 0);
    klx_buf_add_byte(out, '\n');

    uint64_t lines = 0;
    KLX_EACH (summary, findings->inputs)
        lines += summary->lines;
    add_row(&page, lines, "line%s read", plural(lines));
    /* How the type is derived only matters when nothing came of it. */
    if (!funnel->rule.events)
        KLX_EACH (definition, funnel->definitions)
            add_counts(&page, definition);
    add_counts(&page, &funnel->rule);
    add_row(&page, funnel->rule.passed, "matched");
    add_example(&page, funnel->rule.example);
    if (funnel->dropped)
        add_row(&page, funnel->dropped, "dropped by `%s` on %s", funnel->dropped_by.key,
                funnel->dropped_by.type);
    add_groups(&page, rule, findings);
    add_alerts(&page, rule, findings);

    klx_buf_rewind(&text, 0);
    klx_report_verdict(&text, rule, funnel, findings);
    klx_buf_add_byte(out, '\n');
    klx_add_styled(out, terminal.colour, KLX_PLAIN, klx_buf_text(&text), 0);
    klx_buf_add_byte(out, '\n');
    klx_buf_free(&text);
}

/* The last clause that any event reached is the one that the nearest events failed. */
static const struct klx_clause_count *
last_rejecting_clause(const struct klx_selector_counts *counts)
{
    const struct klx_clause_count *last = NULL;
    KLX_EACH (clause, counts->clauses)
        if (clause->rejected)
            last = clause;
    return last;
}

static void add_why_no_events(struct klx_buf *out, const struct klx_rule *rule,
                              const struct klx_funnel *funnel, const struct klx_findings *findings)
{
    klx_buf_printf(out, "the log has no %s events", funnel->rule.type);
    KLX_EACH (definition, funnel->definitions) {
        if (definition->passed) {
            klx_buf_add_text(out, ": the `extract` of its definition matches none of the ");
            klx_buf_printf(out, "%s events that pass its `where`", definition->type);
            return;
        }
    }
    KLX_EACH (coverage, findings->coverage)
        if (rule->needs && coverage->signal == rule->needs->name &&
            strcmp(coverage->alert, rule->alert) == 0)
            klx_buf_printf(out, ", and %s without %s",
                           coverage->level == KLX_COVERAGE_BLIND ? "it is blind"
                                                                 : "it may be blind",
                           coverage->about);
}

static const struct klx_near_miss *nearest_near_miss(const struct klx_rule *rule,
                                                     const struct klx_findings *findings,
                                                     bool to_threshold)
{
    KLX_EACH (miss, findings->near_misses)
        if (strcmp(miss->rule_id, rule->id) == 0 && (miss->field != NULL) == to_threshold)
            return miss;
    return NULL;
}

static void add_why_no_match(struct klx_buf *out, const struct klx_rule *rule,
                             const struct klx_selector_counts *counts,
                             const struct klx_findings *findings)
{
    klx_buf_printf(out, "no %s event got past `%s`", counts->type,
                   last_rejecting_clause(counts)->text);
    const struct klx_near_miss *nearest = nearest_near_miss(rule, findings, true);
    if (nearest) {
        klx_buf_add_text(out, "; the nearest had ");
        klx_value_add_text(out, nearest->reached);
    }
}

/* How long the rule learns, if no log that was read is that long; else 0. */
static klx_duration unfinished_learning(const struct klx_rule *rule,
                                        const struct klx_findings *findings)
{
    KLX_EACH (summary, findings->inputs)
        if (summary->last - summary->first >= rule->trigger.learn)
            return 0;
    return rule->trigger.learn;
}

static void add_why_no_trigger(struct klx_buf *out, const struct klx_rule *rule,
                               const struct klx_selector_counts *counts,
                               const struct klx_findings *findings)
{
    klx_add_counted(out, counts->passed, "event");
    klx_duration learn = unfinished_learning(rule, findings);
    if (learn) {
        klx_buf_printf(out, " matched, but it first learns for %s, and the log is shorter",
                       klx_duration_text(learn).text);
        return;
    }
    klx_buf_add_text(out, " matched, but its trigger never held");
    const struct klx_near_miss *nearest = nearest_near_miss(rule, findings, false);
    if (nearest) {
        klx_buf_printf(out, "; at best%s%s: ", *nearest->group ? ", for " : "", nearest->group);
        klx_phrase_progress(out, nearest, rule);
    }
}

void klx_report_verdict(struct klx_buf *out, const struct klx_rule *rule,
                        const struct klx_funnel *funnel, const struct klx_findings *findings)
{
    const struct klx_alert *first = NULL;
    size_t alerts = count_alerts(rule, findings, &first);
    klx_buf_printf(out, "%s %s", rule->id, first ? "fired " : "did not fire because ");
    if (first) {
        klx_add_counted(out, alerts, "time");
        klx_buf_printf(out, ", first at %s, because ", klx_moment_text(first->starts_at).text);
        klx_add_counted(out, funnel->rule.passed, "event");
        klx_buf_printf(out, " of type %s matched%s", funnel->rule.type,
                       rule->trigger.kind->name ? " and its trigger held" : "");
    } else if (!funnel->rule.events) {
        add_why_no_events(out, rule, funnel, findings);
    } else if (!funnel->rule.passed) {
        add_why_no_match(out, rule, &funnel->rule, findings);
    } else if (funnel->dropped == funnel->rule.passed) {
        klx_add_counted(out, funnel->dropped, "event");
        klx_buf_printf(out, " matched, but its `%s` on %s dropped %s", funnel->dropped_by.key,
                       funnel->dropped_by.type, funnel->dropped == 1 ? "it" : "them all");
        if (funnel->dropped_by.looks_only_here)
            klx_buf_add_text(out, "; without `scope: node`, it looks only in the log of the match");
    } else {
        add_why_no_trigger(out, rule, &funnel->rule, findings);
    }
    klx_buf_add_byte(out, '.');
    KLX_EACH (use, findings->paths)
        if (klx_path_is_unseen(use) && strcmp(use->rule_id, rule->id) == 0)
            klx_buf_printf(out, " No %s event had %s.", use->type, use->path);
}
