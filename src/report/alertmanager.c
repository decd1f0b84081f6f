#include "klaxon/report/alertmanager.h"

#include "klaxon/base/arena.h"
#include "klaxon/base/embedded.h"

extern const struct klx_embedded klx_alertmanager_head[], klx_alertmanager_template[];

typedef KLX_VEC(const char *) text_vec;

/* Alert names that have the same `rest`, and so can share an inhibit rule. */
struct family {
    const char *rest; /* the YAML that follows the matcher of their names */
    text_vec names;
};

typedef KLX_VEC(struct family) family_vec;

static void add_once(text_vec *texts, const char *text)
{
    KLX_EACH (known, *texts)
        if (strcmp(*known, text) == 0)
            return;
    KLX_PUSH(*texts, text);
}

static void join_family(family_vec *families, const char *name, const struct klx_buf *rest,
                        struct klx_arena *arena)
{
    KLX_EACH (family, *families) {
        if (strcmp(family->rest, klx_buf_text(rest)) == 0) {
            add_once(&family->names, name);
            return;
        }
    }
    KLX_PUSH(*families, (struct family){.rest = klx_arena_format(arena, "%s", klx_buf_text(rest))});
    add_once(&families->items[families->count - 1].names, name);
}

static void families_free(family_vec *families)
{
    KLX_EACH (family, *families)
        free(family->names.items);
    free(families->items);
}

/* Adds `name=~"a|b"` as an item of a list. A value is quoted for the regex, for the matcher and
 * for YAML; a class such as [.] passes the last two as it is. */
static void add_matcher(struct klx_buf *out, const char *name, const char *const *values,
                        size_t count)
{
    klx_buf_printf(out, "'%s=~\"", name);
    for (size_t i = 0; i < count; i++) {
        klx_buf_add_text(out, i ? "|" : "");
        for (const char *c = values[i]; *c; c++) {
            if (strchr(".+*?(){}|$", *c))
                klx_buf_printf(out, "[%c]", *c);
            else if (strchr("\\\"'^[]", *c) || (unsigned char)*c < ' ')
                klx_buf_printf(out, "\\\\x%02x", *c);
            else
                klx_buf_add_byte(out, *c);
        }
    }
    klx_buf_add_text(out, "\"'");
}

static void add_label_matchers(struct klx_buf *out, const struct klx_alert_matcher *matcher)
{
    klx_buf_add_text(out, ", emitter=\"klaxon\"");
    KLX_EACH (label, matcher->labels) {
        klx_buf_add_text(out, ", ");
        add_matcher(out, label->name, label->values.items, label->values.count);
    }
}

/* A set of severities has a bit for each. */
static unsigned severities_of(const struct klx_ruleset *rules, const char *alert)
{
    unsigned severities = 0;
    KLX_EACH (rule, rules->rules)
        if (strcmp(rule->alert, alert) == 0)
            severities |= 1U << rule->severity;
    return severities;
}

/* A critical cause hides every symptom, a warning or planned work all but the critical. */
static const struct tier {
    enum klx_severity severity;
    const char *source, *target;
} tiers[] = {
    {KLX_SEVERITY_CRITICAL, ", severity=\"critical\"", ""},
    {KLX_SEVERITY_WARNING, ", severity!~\"info|none\"", ", severity!=\"critical\""},
};

static const struct tier planned_tier = {KLX_SEVERITY_WARNING, "", ", severity!=\"critical\""};

/* Whether the alert has a tier that notifies, and that is no graver than `cause`. */
static bool can_be_hidden(const struct klx_ruleset *rules, const char *alert,
                          enum klx_severity cause)
{
    return severities_of(rules, alert) & (1U << KLX_SEVERITY_WARNING | 1U << cause);
}

static void add_inhibitions(family_vec *sources, const struct klx_ruleset *rules,
                            const struct klx_cause *cause, const struct tier *tier,
                            struct klx_arena *arena)
{
    struct klx_buf rest = {0};
    family_vec targets = {0};
    KLX_EACH (symptom, cause->explains) {
        if (!can_be_hidden(rules, symptom->match->alert, tier->severity))
            continue;
        klx_buf_rewind(&rest, 0);
        add_label_matchers(&rest, symptom->match);
        join_family(&targets, symptom->match->alert, &rest, arena);
    }
    KLX_EACH (target, targets) {
        klx_sort(target->names.items, target->names.count, sizeof(char *), klx_compare_texts);
        klx_buf_rewind(&rest, 0);
        add_label_matchers(&rest, &cause->match);
        klx_buf_printf(&rest, "%s]\n    target_matchers: [", tier->source);
        add_matcher(&rest, "alertname", target->names.items, target->names.count);
        klx_buf_printf(&rest, "%s%s]\n    equal: [cluster", target->rest, tier->target);
        KLX_EACH (label, cause->same)
            klx_buf_printf(&rest, ", %s", *label);
        klx_buf_add_text(&rest, "]\n");
        join_family(sources, cause->match.alert, &rest, arena);
    }
    families_free(&targets);
    klx_buf_free(&rest);
}

static void add_causes(struct klx_buf *out, const struct klx_ruleset *rules)
{
    struct klx_arena arena = {0};
    family_vec sources = {0};
    KLX_EACH (cause, rules->causes) {
        unsigned severities = severities_of(rules, cause->match.alert);
        if (cause->planned)
            add_inhibitions(&sources, rules, cause, &planned_tier, &arena);
        for (size_t i = 0; !cause->planned && i < KLX_COUNT(tiers); i++)
            if (severities & (1U << tiers[i].severity))
                add_inhibitions(&sources, rules, cause, &tiers[i], &arena);
    }
    KLX_EACH (source, sources) {
        klx_buf_add_text(out, "  - source_matchers: [");
        add_matcher(out, "alertname", source->names.items, source->names.count);
        klx_buf_add_text(out, source->rest);
    }
    families_free(&sources);
    klx_arena_free(&arena);
}

/* A critical tier hides the warning of its own name and `by` values, not that of another webhook.
 * Labels that both alerts lack are equal, so one rule serves all names. */
static void add_tiers(struct klx_buf *out, const struct klx_ruleset *rules)
{
    text_vec equal = {0};
    add_once(&equal, "cluster");
    add_once(&equal, "alertname");
    KLX_EACH (rule, rules->rules)
        if (rule->severity == KLX_SEVERITY_CRITICAL &&
            severities_of(rules, rule->alert) != 1U << KLX_SEVERITY_CRITICAL)
            KLX_EACH (field, rule->by)
                add_once(&equal, field->label);

    klx_buf_add_text(out, "  - source_matchers: [emitter=\"klaxon\", severity=\"critical\"]\n"
                          "    target_matchers: [emitter=\"klaxon\", severity!=\"critical\"]\n"
                          "    equal: [");
    KLX_EACH (label, equal)
        klx_buf_printf(out, "%s%s", label == equal.items ? "" : ", ", *label);
    klx_buf_add_text(out, "]\n");
    free(equal.items);
}

void klx_report_alertmanager_config(struct klx_buf *out, const struct klx_ruleset *rules)
{
    klx_buf_add(out, klx_alertmanager_head[0].content);
    add_tiers(out, rules);
    add_causes(out, rules);
}

klx_str klx_report_alertmanager_template(void)
{
    return klx_alertmanager_template[0].content;
}
