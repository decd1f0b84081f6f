/* What the commands share: their description, from which flags are parsed and help is written. */
#pragma once

#include "klaxon/base/buf.h"
#include "klaxon/parse/parser.h"
#include "klaxon/report/style.h"
#include "klaxon/rules/ruleset.h"

enum cli_status {
    CLI_DONE,
    CLI_FINDINGS, /* --fail-on, a failed test or check */
    CLI_TROUBLE,  /* wrong usage, a bad rule file, input that is unreadable or not understood */
};

struct cli_flag {
    const char *name;  /* without the dashes; NULL ends a table */
    const char *value; /* "FILE", or the only choices, as "text|json"; NULL for a switch */
    const char *help;
    bool repeatable;
};

/* clang-format off */
#define CLI_FORMAT_FLAG {"format", "text|json", "json prints one object a line (default: text)", false}
#define CLI_TIME_FLAGS \
    {"since", "TIME", "skip records before a time (UTC by default), date or age", false}, \
    {"until", "TIME", "skip records after a time, date or age", false}
/* clang-format on */

struct cli_strings {
    const char **items;
    size_t count;
    size_t capacity;
};

/* A parsed command line. Its strings are those of argv. */
struct cli_args {
    const struct cli_command *command;
    struct cli_strings operands;
    struct cli_strings *values; /* for each flag of the command */
};

struct cli_command {
    const char *name;
    const char *operands; /* for the usage line: "PATH...", "[FILE...]"; NULL for none */
    size_t least_operands;
    const char *summary;          /* one line, in lower case */
    const char *description;      /* paragraphs, wrapped at 80 columns */
    const char *examples;         /* command lines, one a line */
    const struct cli_flag *flags; /* its own, or NULL */
    bool reads_logs;              /* it has --year and the other flags about logs too */
    bool ignores_rules;           /* it lacks --rules and the other flags about rules */
    bool prints_as_it_reads;      /* so a progress bar would be in its way */
    enum cli_status (*run)(const struct cli_args *args);
};

extern const struct cli_command cli_alertmanager_config, cli_scan, cli_watch, cli_events, cli_check,
    cli_test, cli_explain, cli_rules, cli_patterns, cli_doctor, cli_runbook, cli_supervise,
    cli_completion, cli_manual;

/* A flag's value, "" for a switch, or NULL if it was not given. */
const char *cli_value(const struct cli_args *args, const char *flag);

/* Every value of a repeatable flag. The list belongs to `args`. */
struct cli_strings cli_values(const struct cli_args *args, const char *flag);

/* Prints the mistake and where to find help. Returns CLI_TROUBLE. */
KLX_PRINTF(2, 3)
enum cli_status cli_usage_error(const struct cli_args *args, const char *format, ...);

/* What --rules, --no-builtin-rules, --set and --assume ask for. It borrows from `args`. */
struct klx_rule_sources cli_rule_sources(const struct cli_args *args);

/* Loads rules and prints mistakes and warnings to stderr. NULL after a mistake. */
struct klx_ruleset *cli_load_rules(const struct klx_rule_sources *sources);

/* What --year, --timezone and --label-key ask for, as of now. False after printing a mistake. */
bool cli_parser_options(const struct cli_args *args, struct klx_parse_options *options);

/* Writes to stdout. main() reports a failed write. */
void cli_write(klx_str text);

/* False, with the cause in errno, if any write to stdout has failed. */
bool cli_flush(void);

/* Writes `text` and empties it. */
void cli_print(struct klx_buf *text);

/* Reads --top N, where `all` is SIZE_MAX; without the flag `*top` stays. False after printing a
 * mistake. */
bool cli_read_top(const struct cli_args *args, size_t *top);

/* Whether `--format json` was given. */
bool cli_wants_json(const struct cli_args *args);

/* Colour only on a terminal, and not under NO_COLOR. */
struct klx_terminal cli_terminal(int fd);

/* False after printing why the file could not be written. */
bool cli_write_file(const char *path, klx_str content);
