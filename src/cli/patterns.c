#include <unistd.h>

#include "klaxon/analysis/pattern_counts.h"
#include "klaxon/base/log.h"
#include "klaxon/report/patterns.h"
#include "replay.h"

enum {
    SCREENFUL = 20 /* patterns, of which most take two lines */
};

struct count {
    struct klx_pattern_counter *census;
    enum cli_status status;
    bool read_anything;
};

static struct count count_patterns(const struct cli_args *args, const struct klx_ruleset *rules,
                                   struct cli_strings paths, bool is_baseline)
{
    struct count count = {.census = klx_pattern_counter_new(rules)};
    struct klx_pass pass = {.rules = rules, .observer = klx_pattern_counter_observer(count.census)};
    /* --since and --until pick out the incident, and would leave nothing of the baseline. */
    count.status =
        is_baseline ? cli_replay_whole(args, paths, &pass, 1) : cli_replay(args, paths, &pass, 1);
    count.read_anything = cli_read_anything(&pass.findings);
    klx_findings_free(&pass.findings);

    uint64_t left_out = klx_pattern_counter_left_out(count.census);
    if (left_out)
        klx_log(KLX_LOG_WARNING, "too many patterns; records left out%s: %s",
                is_baseline ? " of the baseline, whose patterns may pass for new" : "",
                klx_count_text(left_out).text);
    return count;
}

static void print_patterns(const struct cli_args *args, const struct klx_patterns *patterns,
                           size_t top)
{
    struct klx_buf text = {0};
    if (cli_wants_json(args))
        klx_report_patterns_json(&text, patterns, top);
    else
        klx_report_patterns(&text, patterns, top, cli_terminal(STDOUT_FILENO));
    cli_print(&text);
    klx_buf_free(&text);
}

static enum cli_status run(const struct cli_args *args)
{
    size_t top = cli_wants_json(args) ? SIZE_MAX : SCREENFUL;
    if (!cli_read_top(args, &top))
        return CLI_TROUBLE;
    struct klx_rule_sources sources = cli_replay_sources(args);
    struct klx_ruleset *rules = cli_load_rules(&sources);
    if (!rules)
        return CLI_TROUBLE;

    struct count baseline = {0}, log = {.status = CLI_TROUBLE};
    struct cli_strings healthy = cli_values(args, "baseline");
    if (healthy.count)
        baseline = count_patterns(args, rules, healthy, true);
    /* Against half a baseline, old patterns would pass for new. */
    if (baseline.status == CLI_DONE)
        log = count_patterns(args, rules, args->operands, false);
    if (log.read_anything)
        print_patterns(args, klx_pattern_counter_patterns(log.census, baseline.census), top);

    klx_pattern_counter_free(log.census);
    klx_pattern_counter_free(baseline.census);
    klx_ruleset_free(rules);
    return log.status;
}

const struct cli_command cli_patterns = {
    .name = "patterns",
    .operands = "PATH...",
    .least_operands = 1,
    .summary = "boil a log down to its message patterns",
    .description =
        "Counts the records of each pattern, which is a message with its names, numbers\n"
        "and addresses masked, and says which rules cover it. Errors come first. Traces\n"
        "are counted by name, audit records by verb, resource and status.\n"
        "\n"
        "It is the first thing to run on an unknown incident, best with a healthy log as\n"
        "the baseline. --since and --until do not apply to the baseline.",
    .examples = "klaxon patterns kube-apiserver.log\n"
                "klaxon patterns --baseline yesterday.log.gz --since 30m kube-apiserver.log",
    .flags =
        (const struct cli_flag[]){
            {"baseline", "PATH", "show only what is new or much more frequent than there", true},
            {"top", "N", "show this many patterns, or all (default: 20; in JSON, all)", false},
            CLI_FORMAT_FLAG,
            CLI_TIME_FLAGS,
            {0},
        },
    .reads_logs = true,
    .run = run,
};
