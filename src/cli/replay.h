/* Replaying the PATHs of a command line, for every command that reads finished logs. */
#pragma once

#include "cli.h"
#include "klaxon/analysis/event_merge.h"

/* The rules that `args` name, for a replay: it has no probes or scrapes. */
struct klx_rule_sources cli_replay_sources(const struct cli_args *args);

/* Reads `paths` as the flags in `args` say, with a progress bar where that helps, and fills in each
 * pass's findings. Prints what went wrong, and then returns CLI_TROUBLE; the findings still hold
 * whatever could be read. */
enum cli_status cli_replay(const struct cli_args *args, struct cli_strings paths,
                           struct klx_pass *passes, size_t pass_count);

/* The same, whatever --since and --until say. */
enum cli_status cli_replay_whole(const struct cli_args *args, struct cli_strings paths,
                                 struct klx_pass *passes, size_t pass_count);

/* The same for the operands, whose events are merged in time order. */
enum cli_status cli_replay_merged(const struct cli_args *args, const struct klx_event_merge *merge);

/* Whether any record was read, so that a report has something to stand on. */
bool cli_read_anything(const struct klx_findings *findings);
