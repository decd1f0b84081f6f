/* The man page, written from the table of commands so that it cannot fall behind. */
#include "commands.h"

/* Adds lines of text that roff takes literally. */
static void add_roff(struct klx_buf *out, const char *text)
{
    for (klx_str lines = klx_str_of(text); lines.len;) {
        klx_str line = klx_str_cut(&lines, '\n');
        klx_buf_add_text(out, line.len ? "\\&" : ".PP");
        for (size_t i = 0; i < line.len; i++) {
            char c = line.ptr[i];
            if (c == '-')
                klx_buf_add_text(out, "\\-");
            else if (c == '\\')
                klx_buf_add_text(out, "\\e");
            else if (c == '\'')
                klx_buf_add_text(out, "\\(aq");
            else
                klx_buf_add_byte(out, c);
        }
        klx_buf_add_byte(out, '\n');
    }
}

static void add_flag(struct klx_buf *out, const struct cli_flag *flag)
{
    char *synopsis = cli_flag_synopsis(flag);
    klx_buf_add_text(out, ".TP\n.B ");
    add_roff(out, synopsis);
    add_roff(out, flag->help);
    add_roff(out, flag->repeatable ? "(repeatable)" : "");
    free(synopsis);
}

static void add_command(struct klx_buf *out, const struct cli_command *command)
{
    klx_buf_printf(out, ".SS \"klaxon %s %s\"\n", command->name,
                   command->operands ? command->operands : "");
    add_roff(out, command->description);
    const struct cli_flag *flag;
    for (size_t i = 0; (flag = cli_flag_at(command, i)); i++)
        add_flag(out, flag);
    klx_buf_add_text(out, ".PP\n.EX\n");
    add_roff(out, command->examples);
    klx_buf_add_text(out, ".EE\n");
}

static enum cli_status run(const struct cli_args *args)
{
    (void)args;
    struct klx_buf page = {0};
    klx_buf_add_text(&page,
                     ".TH KLAXON 1 \"\" \"klaxon " KLX_VERSION_TEXT "\"\n"
                     ".SH NAME\nklaxon \\- alerts from the logs of a Kubernetes control plane\n"
                     ".SH SYNOPSIS\n.B klaxon\n.I COMMAND\n[FLAGS] [ARGUMENTS]\n.SH DESCRIPTION\n");
    add_roff(&page, cli_about);
    add_roff(&page, cli_paths_help);
    klx_buf_add_text(&page, ".SH COMMANDS\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        add_command(&page, *command);
    klx_buf_add_text(&page, ".SH \"EXIT STATUS\"\n");
    add_roff(&page, cli_status_help);
    klx_buf_add_text(&page, ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
                            ".SH FILES\n.TP\n.I /usr/share/doc/klaxon\nThe reference for rules, "
                            "logs and the daemon.\n");
    cli_print(&page);
    klx_buf_free(&page);
    return CLI_DONE;
}

const struct cli_command cli_manual = {
    .name = "manual",
    .summary = "print the man page",
    .description = "Prints the man page, in roff. The package installs it.",
    .examples = "klaxon manual | man -l -",
    .ignores_rules = true,
    .run = run,
};
