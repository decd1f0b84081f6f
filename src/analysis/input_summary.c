#include "input_summary.h"

#include <inttypes.h>

#include "klaxon/kube/components.h"

static char *name_of(const struct klx_input *input)
{
    const char *source = klx_labels_get(&input->labels, "source");
    return klx_strdup(source ? source : input->files.items[input->files.count - 1].path);
}

/* Each engine may have learnt another component; they are listed once each. */
static void identify(struct klx_input_summary *summary, const struct klx_origin *origin)
{
    struct klx_labels seen = {0};
    const struct klx_engine *engine;
    for (size_t i = 0; (engine = klx_origin_engine(origin, i)); i++) {
        struct klx_labels labels = {0};
        klx_labels_merge(&labels, klx_engine_labels(engine));
        KLX_PUSH(summary->streams, labels);
        const char *component = klx_labels_get(&labels, "component");
        if (component)
            klx_labels_set(&seen, component, KLX_STR("seen"));
        if (!summary->version.kind)
            summary->version = klx_engine_version(engine);
    }
    struct klx_buf list = {0};
    KLX_EACH (component, seen)
        klx_buf_printf(&list, "%s%s", list.len ? ", " : "", component->name);
    summary->component = list.data;
    klx_labels_free(&seen);
}

static const char *why_no_records(const struct klx_read_outcome *outcome,
                                  const struct klx_parse_stats *stats)
{
    if (outcome->binary)
        return "is binary data, not a log";
    if (stats->not_understood == 0)
        return "is empty";
    return "holds no log records: no line has a klog header, a timestamp or a known JSON form";
}

static void add_errors(struct klx_input_summary *summary, const struct klx_read_outcome *outcome,
                       const struct klx_parse_stats *stats, const char *refusal)
{
    KLX_EACH (failure, outcome->failures)
        KLX_PUSH(summary->errors, klx_strdup(failure->text));
    if (refusal)
        KLX_PUSH(summary->errors, klx_format("%s: %s", summary->name, refusal));
    if (!stats->records && !summary->errors.count)
        KLX_PUSH(summary->errors,
                 klx_format("%s: %s", summary->name, why_no_records(outcome, stats)));
}

static void add_warnings(struct klx_input_summary *summary, const struct klx_origin_stats *stats)
{
    const struct {
        uint64_t count;
        const char *what;
    } limits[] = {
        {stats->parse.truncated, "lines or records cut at the size limit"},
        {stats->parse.undated, "records with no date near them, and so with a guessed time"},
        {stats->streams_folded, "events of more streams than can be told apart"},
        {stats->engine.overflow_events,
         "events of more groups than a rule can hold, counted as overflow=\"true\""},
        {stats->engine.groups_evicted, "idle groups forgotten because a rule had too many"},
        {stats->engine.clock_jumps,
         "times that its clock goes back, which rules take as no time passing"},
    };
    for (size_t i = 0; i < KLX_COUNT(limits); i++)
        if (limits[i].count)
            KLX_PUSH(summary->warnings, klx_format("%s: %s: %" PRIu64, summary->name,
                                                   limits[i].what, limits[i].count));

    if (stats->engine.regex_cutoffs)
        KLX_PUSH(
            summary->warnings,
            klx_format(
                "%s: the regex at %s backtracks too much; it was cut off, and taken not to match, "
                "on %" PRIu64 " of the events",
                summary->name, stats->engine.last_cutoff, stats->engine.regex_cutoffs));
    if (stats->parse.records && stats->parse.not_understood > stats->parse.lines / 2)
        KLX_PUSH(summary->warnings,
                 klx_format("%s: most lines were not understood, the first at line %" PRIu64,
                            summary->name, stats->parse.first_not_understood));
    if (stats->parse.wrapped)
        KLX_PUSH(summary->warnings,
                 klx_format("%s: klog lines stand behind a prefix that klaxon does not know, so "
                            "rules may miss them; cut it off, with sed or jq",
                            summary->name));
    if (stats->parse.records && !stats->engine.events)
        KLX_PUSH(summary->warnings,
                 klx_format("%s: no record lies in the time asked for", summary->name));
}

/* An archive that lies in a directory may be anything, unless its name shows it to be a log. */
static bool may_be_skipped(const struct klx_input *input, const struct klx_read_outcome *outcome)
{
    size_t excused = klx_labels_get(&input->labels, "component") ? 0 : outcome->refused;
    return !input->named && outcome->failures.count == excused;
}

/* A dump holds an error in place of a log that it could not fetch, as from a node that is down. */
static bool is_of_control_plane_pod(const struct klx_input *input)
{
    return klx_node_of_control_plane_pod(klx_labels_view(&input->labels, "pod")).len > 0;
}

struct klx_input_summary klx_input_summary_of(const struct klx_input *input,
                                              const struct klx_read_outcome *outcome,
                                              struct klx_origin *origin)
{
    struct klx_origin_stats stats = klx_origin_stats(origin);
    struct klx_input_summary summary = {
        .name = name_of(input),
        .files = input->files.count,
        .lines = stats.parse.lines,
        .records = stats.parse.records,
        .not_understood = stats.parse.not_understood,
        .first_not_understood = stats.parse.first_not_understood,
        .first = stats.first,
        .last = stats.last,
        .year_guessed = stats.parse.year_guessed,
    };
    const char *refusal = klx_parser_refusal(klx_origin_parser(origin));
    summary.skipped = !stats.parse.records && !refusal && may_be_skipped(input, outcome);
    if (summary.skipped) {
        KLX_EACH (failure, outcome->failures)
            KLX_PUSH(summary.warnings, klx_format("not read: %s", failure->text));
        if (stats.parse.not_understood && is_of_control_plane_pod(input))
            KLX_PUSH(summary.warnings,
                     klx_format("%s: %s", summary.name, why_no_records(outcome, &stats.parse)));
    } else {
        identify(&summary, origin);
        add_errors(&summary, outcome, &stats.parse, refusal);
        add_warnings(&summary, &stats);
    }
    return summary;
}
