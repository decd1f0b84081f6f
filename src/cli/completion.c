/* Shell completion, written from the table of commands so that it cannot fall behind. */
#include "commands.h"

static void add_choices(struct klx_buf *out, const struct cli_flag *flag)
{
    for (const char *at = flag->value; *at; at++)
        klx_buf_add_byte(out, (char)(*at == '|' ? ' ' : *at));
}

/* With no word to offer, `-o default` falls back on file names. */
static void add_bash(struct klx_buf *out)
{
    klx_buf_add_text(
        out, "_klaxon() {\n"
             "    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
             "    case $COMP_CWORD,${COMP_WORDS[1]},${COMP_WORDS[COMP_CWORD - 1]},$word in\n"
             "    1,*) words='--help --version");
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        klx_buf_printf(out, " %s", (*command)->name);
    klx_buf_add_text(out, "' ;;\n");

    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        const struct cli_flag *flag;
        klx_buf_printf(out, "    *,%s,*,-*) words='--help", (*command)->name);
        for (size_t i = 0; (flag = cli_flag_at(*command, i)); i++)
            klx_buf_printf(out, " --%s", flag->name);
        klx_buf_add_text(out, "' ;;\n");
        for (size_t i = 0; (flag = cli_flag_at(*command, i)); i++) {
            if (cli_flag_has_choices(flag)) {
                klx_buf_printf(out, "    *,%s,--%s,*) words='", (*command)->name, flag->name);
                add_choices(out, flag);
                klx_buf_add_text(out, "' ;;\n");
            }
        }
    }
    klx_buf_add_text(out, "    esac\n"
                          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                          "}\n"
                          "complete -o default -F _klaxon klaxon\n");
}

/* Help text inside single quotes, where zsh also gives brackets and colons a meaning. */
static void add_quoted(struct klx_buf *out, const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            klx_buf_add_text(out, "'\\''");
        else
            klx_buf_printf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void add_zsh_flag(struct klx_buf *out, const struct cli_flag *flag)
{
    klx_buf_printf(out, " \\\n    '%s--%s%s[", flag->repeatable ? "*" : "", flag->name,
                   flag->value ? "=" : "");
    add_quoted(out, flag->help, "[]:");
    if (cli_flag_has_choices(flag)) {
        klx_buf_add_text(out, "]:value:(");
        add_choices(out, flag);
        klx_buf_add_text(out, ")'");
    } else {
        klx_buf_add_text(out, flag->value ? "]:value:_files'" : "]'");
    }
}

static void add_zsh(struct klx_buf *out)
{
    klx_buf_add_text(out, "#compdef klaxon\nlocal -a commands=(\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        klx_buf_printf(out, "    '%s:", (*command)->name);
        add_quoted(out, (*command)->summary, "");
        klx_buf_add_text(out, "'\n");
    }
    klx_buf_add_text(
        out, ")\nif (( CURRENT == 2 )); then\n    _describe command commands\n    return\nfi\n"
             "shift words\n(( CURRENT-- ))\ncase $words[1] in\n");
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        klx_buf_printf(out, "%s) _arguments '*:file:_files'", (*command)->name);
        const struct cli_flag *flag;
        for (size_t i = 0; (flag = cli_flag_at(*command, i)); i++)
            add_zsh_flag(out, flag);
        klx_buf_add_text(out, " ;;\n");
    }
    klx_buf_add_text(out, "esac\n");
}

static void add_fish(struct klx_buf *out)
{
    for (const struct cli_command *const *command = cli_commands; *command; command++) {
        klx_buf_printf(out, "complete -c klaxon -n __fish_use_subcommand -f -a %s -d '",
                       (*command)->name);
        add_quoted(out, (*command)->summary, "");
        klx_buf_add_text(out, "'\n");

        const struct cli_flag *flag;
        for (size_t i = 0; (flag = cli_flag_at(*command, i)); i++) {
            klx_buf_printf(out, "complete -c klaxon -n '__fish_seen_subcommand_from %s' -l %s -d '",
                           (*command)->name, flag->name);
            add_quoted(out, flag->help, "");
            if (cli_flag_has_choices(flag)) {
                klx_buf_add_text(out, "' -x -a '");
                add_choices(out, flag);
                klx_buf_add_text(out, "'\n");
            } else {
                klx_buf_add_text(out, flag->value ? "' -r\n" : "'\n");
            }
        }
    }
}

static enum cli_status run(const struct cli_args *args)
{
    static const struct {
        const char *name;
        void (*add)(struct klx_buf *out);
    } shells[] = {{"bash", add_bash}, {"zsh", add_zsh}, {"fish", add_fish}};

    for (size_t i = 0; i < KLX_COUNT(shells); i++) {
        if (strcmp(args->operands.items[0], shells[i].name) == 0) {
            struct klx_buf script = {0};
            shells[i].add(&script);
            cli_print(&script);
            klx_buf_free(&script);
            return CLI_DONE;
        }
    }
    return cli_usage_error(args, "no completion for \"%s\"; there is for bash, zsh and fish",
                           args->operands.items[0]);
}

const struct cli_command cli_completion = {
    .name = "completion",
    .operands = "bash|zsh|fish",
    .least_operands = 1,
    .summary = "print a shell's completion script",
    .description = "Prints the script that completes commands and flags. The package installs it.",
    .examples = "source <(klaxon completion bash)\n"
                "klaxon completion zsh > \"${fpath[1]}/_klaxon\"",
    .ignores_rules = true,
    .run = run,
};
