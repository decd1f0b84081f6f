#include <unistd.h>

#include "klaxon/analysis/funnel.h"
#include "klaxon/base/suggestion.h"
#include "klaxon/report/explain.h"
#include "replay.h"

static enum cli_status unknown_rule(const struct cli_args *args, const struct klx_ruleset *rules,
                                    const char *name)
{
    struct klx_suggestion suggestion = {.typed = klx_str_of(name)};
    KLX_EACH (rule, rules->rules)
        klx_suggestion_offer(&suggestion, rule->id);
    if (suggestion.best)
        return cli_usage_error(args, "no rule \"%s\" is in force; did you mean %s?", name,
                               suggestion.best);
    return cli_usage_error(args, "no rule \"%s\" is in force; 'klaxon rules' lists them", name);
}

static void add_funnel(struct klx_buf *out, const struct klx_rule *rule,
                       const struct klx_funnel *funnel, const struct klx_findings *findings)
{
    klx_buf_add_text(out, out->len ? "\n" : "");
    klx_report_funnel(out, rule, funnel, findings, cli_terminal(STDOUT_FILENO));
}

/* The rule that was asked for by id comes last, so that the output ends with its verdict. Beside
 * it, those that wait for a probe or a scrape would only say that a log is none. */
static void print_funnels(const struct klx_ruleset *rules, const struct klx_funnels *funnels,
                          const char *name, const struct klx_findings *findings)
{
    struct klx_buf text = {0};
    const struct klx_rule *rule;
    const struct klx_funnel *funnel;
    bool has_id = klx_ruleset_rule(rules, name) != NULL;
    for (size_t i = 0; (funnel = klx_funnel_at(funnels, i, &rule)); i++) {
        bool is_moot = has_id && !funnel->rule.events &&
                       !klx_type_is_of_logs(&rules->types.items[rule->match.type]);
        if (strcmp(rule->id, name) != 0 && !is_moot)
            add_funnel(&text, rule, funnel, findings);
    }
    for (size_t i = 0; (funnel = klx_funnel_at(funnels, i, &rule)); i++)
        if (strcmp(rule->id, name) == 0)
            add_funnel(&text, rule, funnel, findings);
    cli_print(&text);
    klx_buf_free(&text);
}

static enum cli_status run(const struct cli_args *args)
{
    struct klx_rule_sources sources = cli_replay_sources(args);
    struct klx_ruleset *rules = cli_load_rules(&sources);
    if (!rules)
        return CLI_TROUBLE;

    const char *name = args->operands.items[0];
    struct cli_strings paths = {args->operands.items + 1, args->operands.count - 1, 0};
    struct klx_funnels *funnels = klx_funnels_new(rules, name);
    struct klx_pass pass = {.rules = rules, .observer = klx_funnels_observer(funnels)};
    const struct klx_rule *first;
    enum cli_status status = klx_funnel_at(funnels, 0, &first) ? cli_replay(args, paths, &pass, 1)
                                                               : unknown_rule(args, rules, name);
    if (cli_read_anything(&pass.findings))
        print_funnels(rules, funnels, name, &pass.findings);

    klx_findings_free(&pass.findings);
    klx_funnels_free(funnels);
    klx_ruleset_free(rules);
    return status;
}

const struct cli_command cli_explain = {
    .name = "explain",
    .operands = "RULE PATH...",
    .least_operands = 2,
    .summary = "say why a rule fired or did not",
    .description =
        "Follows the logs through one rule: the events of its type, how many each clause\n"
        "rejected, how near each group came to the trigger, and the reason in a sentence.\n"
        "RULE is a rule's id, or an alert's name for all the rules that raise it.",
    .examples = "klaxon explain WebhookFailingOpen kube-apiserver.log\n"
                "klaxon explain --rules mine.yaml PodListFlood audit.log",
    .flags = (const struct cli_flag[]){CLI_TIME_FLAGS, {0}},
    .reads_logs = true,
    .run = run,
};
