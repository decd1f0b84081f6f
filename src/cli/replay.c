#include "replay.h"

#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "klaxon/base/clock.h"
#include "klaxon/base/log.h"

enum {
    BAR_WIDTH = 30
};

#define ERASE_LINE "\r\033[K"
#define BAR_DELAY (500 * KLX_MILLISECOND)
#define BAR_INTERVAL (100 * KLX_MILLISECOND)

struct progress {
    bool wanted;
    bool shown;
    uint64_t total; /* 0 if a pipe makes it unknown */
    klx_mono due;
};

static void show_progress(void *context, uint64_t bytes)
{
    struct progress *progress = context;
    cli_flush(); /* so that events from a slow pipe show as they come */
    klx_mono now = klx_clock_mono();
    if (!progress->wanted || !klx_mono_reached(now, progress->due))
        return;
    progress->due = klx_mono_add(now, BAR_INTERVAL);
    progress->shown = true;

    fputs(ERASE_LINE, stderr);
    if (bytes > progress->total) { /* the total is unknown, or a file has grown */
        fprintf(stderr, "%.0f MB", (double)bytes / 1e6);
        return;
    }
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', bytes * BAR_WIDTH / KLX_MAX(progress->total, 1));
    fprintf(stderr, "[%-*s] %.0f of %.0f MB", BAR_WIDTH, bar, (double)bytes / 1e6,
            (double)progress->total / 1e6);
}

static uint64_t total_size(const struct klx_inputs *inputs)
{
    uint64_t total = 0;
    KLX_EACH (input, *inputs) {
        KLX_EACH (file, input->files) {
            if (file->once)
                return 0;
            total += file->size;
        }
    }
    return total;
}

/* Reads a time, a date or how long ago. */
static bool parse_bound(const struct cli_args *args, const char *flag, klx_time now,
                        klx_time *bound)
{
    const char *value = cli_value(args, flag);
    klx_duration ago;
    if (!value)
        return true;
    if (klx_duration_parse(klx_str_of(value), &ago)) {
        *bound = now - ago;
        return true;
    }

    static const char *const completions[] = {"", ":00", "T00:00:00"}; /* of a minute, of a date */
    for (size_t i = 0; i < KLX_COUNT(completions); i++) {
        char *whole = klx_format("%s%s", value, completions[i]);
        klx_value time = klx_value_parse(klx_str_of(whole), KLX_TIME);
        free(whole);
        if (time.kind) {
            *bound = time.integer;
            return true;
        }
    }
    cli_usage_error(args,
                    "--%s takes a time (2026-04-22T06:00:00Z), a date or an age (2h), not \"%s\"",
                    flag, value);
    return false;
}

static bool parse_flags(const struct cli_args *args, struct klx_replay *replay)
{
    if (!cli_parser_options(args, &replay->parse) ||
        !parse_bound(args, "since", replay->parse.now, &replay->since) ||
        !parse_bound(args, "until", replay->parse.now, &replay->until))
        return false;
    if (replay->until && replay->until < replay->since) {
        cli_usage_error(args, "--until lies before --since");
        return false;
    }
    replay->component = cli_value(args, "component");

    cpu_set_t cpus;
    replay->threads = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
    return true;
}

struct klx_rule_sources cli_replay_sources(const struct cli_args *args)
{
    struct klx_rule_sources sources = cli_rule_sources(args);
    sources.only_logs = true;
    return sources;
}

bool cli_read_anything(const struct klx_findings *findings)
{
    KLX_EACH (summary, findings->inputs)
        if (summary->records || (summary->skipped && summary->component))
            return true;
    return false;
}

static enum cli_status print_problems(const struct klx_findings *findings, struct cli_strings paths)
{
    enum cli_status status = CLI_DONE;
    KLX_EACH (summary, findings->inputs) {
        KLX_EACH (warning, summary->warnings)
            klx_log(KLX_LOG_WARNING, "%s", *warning);
        KLX_EACH (error, summary->errors) {
            klx_log(KLX_LOG_ERROR, "%s", *error);
            status = CLI_TROUBLE;
        }
    }
    KLX_EACH (use, findings->paths)
        if (klx_path_is_unseen(use))
            klx_log(KLX_LOG_WARNING, "%s reads %s, which no %s event had (of %s)", use->rule_id,
                    use->path, use->type, klx_count_text(use->events).text);
    if (status == CLI_TROUBLE || cli_read_anything(findings))
        return status;
    KLX_EACH (path, paths)
        klx_log(KLX_LOG_ERROR, "%s: no file in it holds log records", *path);
    return CLI_TROUBLE;
}

/* One reading of PATHs. It must not move once it has begun. */
struct session {
    struct cli_strings paths;
    struct progress progress;
    struct klx_replay replay;
    struct klx_inputs inputs;
};

/* False after printing a mistake. */
static bool begin(struct session *session, const struct cli_args *args, struct cli_strings paths)
{
    *session = (struct session){
        .paths = paths,
        .progress = {.due = klx_mono_add(klx_clock_mono(), BAR_DELAY)},
        .replay = {.progress = show_progress, .context = &session->progress},
    };
    if (!parse_flags(args, &session->replay))
        return false;

    struct klx_error error;
    if (!klx_discover(paths.items, paths.count, &session->inputs, &error)) {
        klx_log(KLX_LOG_ERROR, "%s", error.text);
        return false;
    }
    session->progress.total = total_size(&session->inputs);
    session->progress.wanted =
        isatty(STDERR_FILENO) && !(args->command->prints_as_it_reads && isatty(STDOUT_FILENO));
    return true;
}

static enum cli_status end(struct session *session, const struct klx_findings *findings)
{
    if (session->progress.shown)
        fputs(ERASE_LINE, stderr);
    klx_inputs_free(&session->inputs);
    return print_problems(findings, session->paths);
}

static enum cli_status replay_paths(const struct cli_args *args, struct cli_strings paths,
                                    struct klx_pass *passes, size_t pass_count, bool whole)
{
    struct session session;
    if (!begin(&session, args, paths))
        return CLI_TROUBLE;
    if (whole)
        session.replay.since = session.replay.until = 0;
    klx_replay_run(&session.replay, &session.inputs, passes, pass_count);
    return end(&session, &passes[0].findings);
}

enum cli_status cli_replay(const struct cli_args *args, struct cli_strings paths,
                           struct klx_pass *passes, size_t pass_count)
{
    return replay_paths(args, paths, passes, pass_count, false);
}

enum cli_status cli_replay_whole(const struct cli_args *args, struct cli_strings paths,
                                 struct klx_pass *passes, size_t pass_count)
{
    return replay_paths(args, paths, passes, pass_count, true);
}

/* The usual limit is 1,024, and a bundle may hold more logs than that. */
static void allow_many_open_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

enum cli_status cli_replay_merged(const struct cli_args *args, const struct klx_event_merge *merge)
{
    struct session session;
    if (!begin(&session, args, args->operands))
        return CLI_TROUBLE;
    allow_many_open_files();
    struct klx_findings findings = {0};
    klx_event_merge_run(merge, &session.replay, &session.inputs, &findings);
    enum cli_status status = end(&session, &findings);
    klx_findings_free(&findings);
    return status;
}
