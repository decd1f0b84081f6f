#include "commands.h"
#include "klaxon/report/style.h"

enum {
    HELP_WIDTH = 80,
    SYNOPSIS_WIDTH = 24,
    HELP_COLUMN = 2 + SYNOPSIS_WIDTH + 2,
};

const char cli_about[] =
    "klaxon reads the logs of a Kubernetes control plane, runs rules over them and\n"
    "sends alerts to Alertmanager or Slack.\n";

const char cli_paths_help[] =
    "A PATH is a file (also .gz, .xz or .zst), a directory, a glob, or - for stdin.\n";

const char cli_status_help[] =
    "Exit status: 0 done; 1 findings (--fail-on, a failed test or check); 2 wrong\n"
    "usage, a bad rule file, or input that is unreadable or not understood.\n";

void cli_add_overview(struct klx_buf *out)
{
    klx_buf_printf(out, "Usage: klaxon COMMAND [FLAGS] [ARGUMENTS]\n\n%s\nCommands:\n", cli_about);
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        klx_buf_printf(out, "  %-19s  %s\n", (*command)->name, (*command)->summary);
    klx_buf_printf(out, "\n%sTry 'klaxon COMMAND --help', or 'klaxon --version'.\n\n%s",
                   cli_paths_help, cli_status_help);
}

static void add_flag(struct klx_buf *out, const struct cli_flag *flag)
{
    char *synopsis = cli_flag_synopsis(flag);
    if (strlen(synopsis) <= SYNOPSIS_WIDTH)
        klx_buf_printf(out, "  %-*s  ", SYNOPSIS_WIDTH, synopsis);
    else
        klx_buf_printf(out, "  %s\n%*s", synopsis, HELP_COLUMN, "");
    free(synopsis);

    char *help = klx_format("%s%s", flag->help, flag->repeatable ? " (repeatable)" : "");
    klx_add_wrapped(out, klx_str_of(help), HELP_COLUMN, HELP_WIDTH);
    free(help);
}

void cli_add_help(struct klx_buf *out, const struct cli_command *command)
{
    const char *operands = command->operands ? command->operands : "";
    klx_buf_printf(out, "Usage: klaxon %s%s%s%s\n\n%.*s\n", command->name,
                   cli_flag_at(command, 0) ? " [FLAGS]" : "", *operands ? " " : "", operands,
                   KLX_FMT(klx_str_trim(klx_str_of(command->description))));
    if (strstr(operands, "PATH"))
        klx_buf_printf(out, "\n%s", cli_paths_help);

    const struct cli_flag *flag;
    for (size_t i = 0; (flag = cli_flag_at(command, i)); i++) {
        klx_buf_add_text(out, i == 0 ? "\nFlags:\n" : "");
        add_flag(out, flag);
    }

    klx_buf_add_text(out, "\nExamples:\n");
    for (klx_str examples = klx_str_of(command->examples); examples.len;) {
        klx_str line = klx_str_cut(&examples, '\n');
        klx_buf_printf(out, "  %.*s\n", KLX_FMT(line));
    }
}
