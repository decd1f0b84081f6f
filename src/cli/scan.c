#include <stdio.h>
#include <unistd.h>

#include "klaxon/base/log.h"
#include "klaxon/report/compare.h"
#include "klaxon/report/html.h"
#include "klaxon/report/text.h"
#include "replay.h"

/* The passes over the logs. */
enum {
    NEW, /* with the rules in force */
    OLD, /* with those of --compare */
};

/* JSON output holds alerts only, but a rule that may be blind is never passed over. */
static void warn_of_blind_rules(const struct klx_coverage_list *coverage)
{
    struct klx_coverage_list limited = {0};
    KLX_EACH (entry, *coverage)
        if (entry->cure && !entry->not_read)
            KLX_PUSH(limited, *entry);

    struct klx_buf text = {0};
    struct klx_terminal terminal = {cli_terminal(STDERR_FILENO).colour, KLX_USUAL_WIDTH};
    klx_report_coverage(&text, &limited, terminal);
    if (text.len) {
        klx_log(KLX_LOG_WARNING, "coverage is short of full:");
        fputs(klx_buf_text(&text), stderr);
    }
    klx_buf_free(&text);
    free(limited.items);
}

static void print_json(const struct klx_findings *findings, bool incidents)
{
    struct klx_buf line = {0};
    size_t count = incidents ? findings->incidents.count : findings->alerts.count;
    for (size_t i = 0; i < count; i++) {
        klx_json_print_line(&line, incidents ? klx_incident_json(&findings->incidents.items[i])
                                             : klx_alert_json(findings->alerts.items[i], NULL));
        cli_print(&line);
    }
    klx_buf_free(&line);
}

static void print_findings(const struct cli_args *args, const struct klx_pass *pass)
{
    struct klx_buf text = {0};
    if (cli_wants_json(args)) {
        print_json(&pass->findings, cli_value(args, "incidents") != NULL);
        warn_of_blind_rules(&pass->findings.coverage);
    } else {
        enum klx_report_lead lead =
            cli_value(args, "alerts") ? KLX_LEAD_WITH_ALERTS : KLX_LEAD_WITH_INCIDENTS;
        klx_report_findings(&text, &pass->findings, pass->rules, lead, cli_terminal(STDOUT_FILENO));
        cli_print(&text);
    }
    klx_buf_free(&text);
}

static void print_comparison(const struct cli_args *args, const struct klx_findings *before,
                             const struct klx_findings *after)
{
    struct klx_comparison comparison = klx_compare_alerts(&before->alerts, &after->alerts);
    struct klx_buf text = {0};
    if (cli_wants_json(args))
        klx_report_comparison_json(&text, &comparison);
    else
        klx_report_comparison(&text, &comparison, after->inputs.count > 1,
                              cli_terminal(STDOUT_FILENO).colour);
    cli_print(&text);
    warn_of_blind_rules(&after->coverage);
    klx_buf_free(&text);
    free(comparison.items);
}

static bool write_page(const char *path, const struct klx_pass *pass)
{
    struct klx_buf page = {0};
    klx_report_html(&page, &pass->findings, pass->rules);
    bool written = cli_write_file(path, klx_buf_view(&page));
    klx_buf_free(&page);
    return written;
}

/* False without a `severity_name`. */
static bool reaches(const struct klx_alerts *alerts, const char *severity_name)
{
    enum klx_severity least;
    if (!klx_severity_parse(severity_name, &least))
        return false;
    KLX_EACH (alert, *alerts)
        if (klx_alert_severity(*alert) >= least)
            return true;
    return false;
}

static enum cli_status scan(const struct cli_args *args, struct klx_pass *passes, size_t pass_count)
{
    const char *page_path = cli_value(args, "html");
    const struct klx_findings *findings = &passes[NEW].findings;
    passes[NEW].wants_timeline = page_path != NULL;
    enum cli_status status = cli_replay(args, args->operands, passes, pass_count);

    /* "No incidents" is only said of logs that were read whole. */
    if (status == CLI_TROUBLE && !findings->alerts.count)
        return status;
    if (pass_count > OLD)
        print_comparison(args, &passes[OLD].findings, findings);
    else
        print_findings(args, &passes[NEW]);
    if (page_path && !write_page(page_path, &passes[NEW]))
        return CLI_TROUBLE;
    return status == CLI_DONE && reaches(&findings->alerts, cli_value(args, "fail-on"))
               ? CLI_FINDINGS
               : status;
}

static enum cli_status run(const struct cli_args *args)
{
    if (cli_value(args, "incidents") && cli_value(args, "alerts"))
        return cli_usage_error(args, "give --incidents or --alerts, not both");
    struct klx_rule_sources sources = cli_replay_sources(args);
    struct cli_strings old_paths = cli_values(args, "compare");
    struct klx_rule_sources old_sources = {
        .no_builtin_rules = sources.no_builtin_rules,
        .only_logs = sources.only_logs,
        .paths = {old_paths.items, old_paths.count},
    };
    struct klx_ruleset *new = cli_load_rules(&sources);
    struct klx_ruleset *old = old_paths.count ? cli_load_rules(&old_sources) : NULL;
    struct klx_observer observer = {.ignores_learners = true}; /* they have no near misses */
    struct klx_pass passes[] = {
        [NEW] = {.rules = new, .observer = observer}, [OLD] = {.rules = old, .observer = observer}};

    enum cli_status status = CLI_TROUBLE;
    if (new && (old || !old_paths.count))
        status = scan(args, passes, old ? 2 : 1);
    klx_findings_free(&passes[NEW].findings);
    klx_findings_free(&passes[OLD].findings);
    klx_ruleset_free(new);
    klx_ruleset_free(old);
    return status;
}

const struct cli_command cli_scan = {
    .name = "scan",
    .operands = "PATH...",
    .least_operands = 1,
    .summary = "replay logs and report what would have fired",
    .description =
        "Replays logs on their own timestamps and prints the incidents, the near misses,\n"
        "the rules that cannot see their events, and what was read. Nothing is sent.",
    .examples = "klaxon scan /var/log/pods\n"
                "kubectl -n kube-system logs kube-apiserver-cp-1 | klaxon scan -\n"
                "klaxon scan --html incident.html --since 6h support-bundle/\n"
                "klaxon scan --rules new.yaml --compare old.yaml last-week/",
    .flags =
        (const struct cli_flag[]){
            CLI_FORMAT_FLAG,
            {"incidents", NULL, "list incidents; the default for text", false},
            {"alerts", NULL, "list alerts; the default for JSON", false},
            {"html", "FILE", "also write a self-contained page", false},
            {"fail-on", "info|warning|critical", "exit with 1 if an alert is at least this severe",
             false},
            {"compare", "OLD_RULES", "show what --rules and --set change, against these rule files",
             true},
            CLI_TIME_FLAGS,
            {0},
        },
    .reads_logs = true,
    .run = run,
};
