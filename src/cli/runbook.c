/* The runbooks are compiled in, since they are wanted when the network is in doubt. */
#include <stdio.h>

#include "cli.h"
#include "klaxon/base/embedded.h"
#include "klaxon/base/suggestion.h"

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

static klx_str runbook_of(const char *alert)
{
    klx_str section = {0};
    for (const struct klx_embedded *file = klx_runbook_files; file->path && !section.len; file++)
        section = section_of(file->content, alert);
    return klx_str_trim(section);
}

/* `klaxon rules` lists ids, so those name their alert too. NULL after printing a mistake. */
static const char *find_alert(const struct cli_args *args, const struct klx_ruleset *pack,
                              const char *name)
{
    struct klx_suggestion suggestion = {.typed = klx_str_of(name)};
    KLX_EACH (rule, pack->rules) {
        if (strcmp(rule->alert, name) == 0 || strcmp(rule->id, name) == 0)
            return rule->alert;
        klx_suggestion_offer(&suggestion, rule->alert);
    }
    if (suggestion.best)
        cli_usage_error(args, "no built-in alert is named \"%s\"; did you mean %s?", name,
                        suggestion.best);
    else
        cli_usage_error(args, "no built-in alert is named \"%s\"; 'klaxon rules' lists them", name);
    return NULL;
}

static enum cli_status print_runbooks(const struct cli_args *args, const struct klx_ruleset *pack)
{
    KLX_EACH (name, args->operands) {
        const char *alert = find_alert(args, pack, *name);
        if (!alert)
            return CLI_TROUBLE;
        klx_str runbook = runbook_of(alert);
        printf("%s%.*s\n", name == args->operands.items ? "" : "\n", KLX_FMT(runbook));
    }
    return CLI_DONE;
}

static enum cli_status run(const struct cli_args *args)
{
    struct klx_ruleset *pack = cli_load_rules(&(struct klx_rule_sources){0});
    enum cli_status status = pack ? print_runbooks(args, pack) : CLI_TROUBLE;
    klx_ruleset_free(pack);
    return status;
}

const struct cli_command cli_runbook = {
    .name = "runbook",
    .operands = "ALERT...",
    .least_operands = 1,
    .summary = "print what an alert means and what to do",
    .description =
        "Prints the runbook of a built-in alert: its meaning, its impact, how to diagnose\n"
        "it and how to fix it. A rule's id stands for the alert that it raises.",
    .examples = "klaxon runbook EtcdTransactionSlow",
    .ignores_rules = true,
    .run = run,
};
