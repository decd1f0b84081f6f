/* The runbooks are compiled in, since they are wanted when the network is in doubt. */
#include <stdio.h>

#include "cli.h"
#include "klaxon/base/embedded.h"

extern const struct klx_embedded klx_runbook_files[];

/* How many # a Markdown heading starts with; 0 for another line. */
static size_t heading_level(klx_str line)
{
    size_t level = 0;
    while (level < line.len && line.ptr[level] == '#')
        level++;
    return level < line.len && line.ptr[level] == ' ' ? level : 0;
}

/* From the heading `title` to the next of its level or above; empty if there is none. */
static klx_str section_of(klx_str document, const char *title)
{
    const char *start = NULL;
    size_t level = 0;
    bool in_code = false;
    while (document.len) {
        klx_str line = klx_str_cut(&document, '\n');
        in_code ^= klx_str_starts(line, KLX_STR("```"));
        size_t line_level = in_code ? 0 : heading_level(line);
        if (start && line_level && line_level <= level)
            return klx_str_between(start, line.ptr);
        if (!start && line_level && klx_str_is(klx_str_from(line, line_level + 1), title)) {
            start = line.ptr;
            level = line_level;
        }
    }
    return start ? klx_str_between(start, document.ptr) : KLX_STR("");
}

static enum cli_status run(const struct cli_args *args)
{
    KLX_EACH (alert, args->operands) {
        klx_str section = {0};
        for (const struct klx_embedded *file = klx_runbook_files; file->path && !section.len;
             file++)
            section = section_of(file->content, *alert);
        if (!section.len)
            return cli_usage_error(
                args, "no built-in alert is named \"%s\"; 'klaxon rules' lists them", *alert);
        printf("%s%.*s\n", alert == args->operands.items ? "" : "\n",
               KLX_FMT(klx_str_trim(section)));
    }
    return CLI_DONE;
}

const struct cli_command cli_runbook = {
    .name = "runbook",
    .operands = "ALERT...",
    .least_operands = 1,
    .summary = "print what an alert means and what to do",
    .description =
        "Prints the runbook of a built-in alert: its meaning, its impact, how to diagnose\n"
        "it and how to fix it.",
    .examples = "klaxon runbook EtcdTransactionSlow",
    .ignores_rules = true,
    .run = run,
};
