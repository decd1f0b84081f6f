#include <stdio.h>
#include <unistd.h>

#include "event_query.h"
#include "klaxon/analysis/event_counter.h"
#include "klaxon/base/log.h"
#include "klaxon/report/event.h"
#include "klaxon/report/event_counts.h"
#include "replay.h"

struct printer {
    struct cli_event_query query;
    struct klx_matcher *matcher;
    bool json, colour;

    /* With --by. */
    struct klx_event_counter *counter;
    uint64_t serial; /* of what is being counted */
    bool after_step;
};

static bool is_wanted(struct printer *printer, struct klx_event *event)
{
    klx_matcher_reset(printer->matcher);
    return printer->query.wanted[event->type] &&
           klx_expr_holds(printer->query.types[event->type].where, printer->matcher, event);
}

static void format_event(void *context, struct klx_event *event,
                         const struct klx_event_source *source, struct klx_buf *line)
{
    struct printer *printer = context;
    if (!is_wanted(printer, event))
        return;
    const struct klx_type *type = &printer->query.rules->types.items[event->type];
    if (printer->json)
        klx_report_event_json(line, event, type, source);
    else
        klx_report_event_text(line, event, type, source, printer->colour);
}

static void print_line(void *context, klx_str line)
{
    (void)context;
    cli_write(line);
}

/* One request is an `audit` and a `request`, or some steps and then their `trace`. So unless types
 * were named, it is records that are counted. */
static void count_event(void *context, struct klx_event *event,
                        const struct klx_event_source *source, struct klx_buf *line)
{
    (void)line;
    struct printer *printer = context;
    const struct cli_event_query *query = &printer->query;
    if (query->named || (!event->parent && !printer->after_step))
        printer->serial++;
    if (!event->parent)
        printer->after_step = event->type == KLX_TYPE_STEP;
    if (!is_wanted(printer, event))
        return;

    klx_value values[CLI_MOST_BY];
    bool has_value = false;
    for (size_t i = 0; i < query->by_count; i++) {
        values[i] = cli_event_query_value(query, i, event, source);
        has_value |= values[i].kind != KLX_MISSING;
    }
    if (has_value || query->named)
        klx_event_counter_add(printer->counter, event, values, printer->serial);
}

static enum cli_status print_counts(const struct cli_args *args, struct printer *printer,
                                    size_t top)
{
    const struct cli_event_query *query = &printer->query;
    printer->counter = klx_event_counter_new(query->by, query->by_count);
    struct klx_event_merge merge = {
        .rules = query->rules,
        .types = query->named ? query->wanted : NULL,
        .format = count_event,
        .context = printer,
    };
    enum cli_status status = cli_replay_merged(args, &merge);

    const struct klx_event_counts *counts = klx_event_counter_counts(printer->counter);
    struct klx_buf text = {0};
    if (printer->json)
        klx_report_event_counts_json(&text, counts, top);
    else if (status == CLI_DONE || counts->events)
        klx_report_event_counts(&text, counts, top, printer->colour);
    cli_print(&text);
    if (counts->left_out)
        klx_log(KLX_LOG_WARNING, "too many different values; events left out of the counts: %s",
                klx_count_text(counts->left_out).text);
    klx_buf_free(&text);
    klx_event_counter_free(printer->counter);
    return status;
}

static enum cli_status answer(const struct cli_args *args, struct printer *printer)
{
    const struct cli_event_query *query = &printer->query;
    size_t top = SIZE_MAX;
    if (!cli_read_top(args, &top))
        return CLI_TROUBLE;
    if (query->by_count)
        return print_counts(args, printer, top);
    if (cli_value(args, "top"))
        return cli_usage_error(args, "--top needs --by, to say what is counted");
    return cli_replay_merged(args, &(struct klx_event_merge){query->rules, query->wanted,
                                                             format_event, print_line, printer});
}

static enum cli_status run(const struct cli_args *args)
{
    struct klx_rule_sources sources = cli_replay_sources(args);
    struct klx_ruleset *rules = cli_load_rules(&sources);
    if (!rules)
        return CLI_TROUBLE;

    struct printer printer = {
        .matcher = klx_matcher_new(),
        .json = cli_wants_json(args),
        .colour = cli_terminal(STDOUT_FILENO).colour,
    };
    enum cli_status status =
        cli_event_query_read(&printer.query, args, rules) ? answer(args, &printer) : CLI_TROUBLE;
    if (klx_matcher_cutoffs(printer.matcher, &(const char *){NULL}))
        klx_log(KLX_LOG_WARNING,
                "the regex in --where backtracks too much; it was cut off, and taken not to match");

    klx_matcher_free(printer.matcher);
    klx_arena_free(&printer.query.arena);
    klx_ruleset_free(rules);
    return status;
}

const struct cli_command cli_events = {
    .name = "events",
    .operands = "PATH...",
    .least_operands = 1,
    .summary = "print or count the events that rules see",
    .description =
        "Prints each event in the logs: the base event of a record, then the types that\n"
        "rule files derive from it. 'klaxon rules' lists the types and their fields.\n"
        "Several logs are merged in time order, and each event names its node, component\n"
        "and file. The text form shows the telling fields, the JSON form all of them.\n"
        "Nothing is redacted.\n"
        "\n"
        "--by counts instead, with the slowest duration where there is one. It takes any\n"
        "field, and event, node, cluster and file. Without --event, a record counts once.",
    .examples = "klaxon events --event etcd_txn --where 'duration > 1s' kube-apiserver.log\n"
                "klaxon events --event request --by user,verb,resource --top 10 audit.log\n"
                "klaxon events --event webhook_failure --format json /var/log/pods | jq .webhook",
    .flags =
        (const struct cli_flag[]){
            {"event", "TYPE", "print only this type", true},
            {"where", "EXPR", "print only events for which this holds", false},
            {"by", "FIELD", "count events by this field, or by several: a,b", true},
            {"top", "N", "print only the N most frequent", false},
            CLI_FORMAT_FLAG,
            CLI_TIME_FLAGS,
            {0},
        },
    .reads_logs = true,
    .prints_as_it_reads = true,
    .run = run,
};
