#include <stdio.h>
#include <unistd.h>

#include "cli.h"
#include "klaxon/report/diagnostics.h"
#include "klaxon/report/rules.h"

static enum cli_status show(const struct klx_rule_sources *sources, const char *id)
{
    struct klx_diagnostics diagnostics = {0};
    char *yaml = klx_ruleset_show(sources, id, &diagnostics);
    klx_log_diagnostics(&diagnostics);
    klx_diagnostics_free(&diagnostics);
    if (!yaml)
        return CLI_TROUBLE;
    cli_write(klx_str_of(yaml));
    free(yaml);
    return CLI_DONE;
}

static enum cli_status run(const struct cli_args *args)
{
    struct klx_rule_sources sources = cli_rule_sources(args);
    const char *id = cli_value(args, "show");
    if (id && cli_wants_json(args))
        return cli_usage_error(args, "--show prints YAML, and does not go with --format json");
    if (id)
        return show(&sources, id);

    struct klx_ruleset *rules = cli_load_rules(&sources);
    if (!rules)
        return CLI_TROUBLE;
    struct klx_buf text = {0};
    if (cli_wants_json(args))
        klx_report_rules_json(&text, rules);
    else
        klx_report_rules(&text, rules, cli_terminal(STDOUT_FILENO));
    cli_print(&text);
    klx_buf_free(&text);
    klx_ruleset_free(rules);
    return CLI_DONE;
}

const struct cli_command cli_rules = {
    .name = "rules",
    .summary = "list the rules and event types in force",
    .description =
        "Lists the rules with their parameters, and the event types with their fields.\n"
        "With --show it prints one rule as a file to start from, with overrides and --set\n"
        "worked in; or the definitions of one event type.",
    .examples = "klaxon rules\n"
                "klaxon rules --show WebhookFailingOpen > mine.yaml",
    .flags =
        (const struct cli_flag[]){
            {"show", "RULE", "print the rule with this id, or this event type, as YAML", false},
            CLI_FORMAT_FLAG,
            {0},
        },
    .run = run,
};
