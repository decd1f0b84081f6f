/* The table of commands, and the help that is written from it. */
#pragma once

#include "cli.h"

/* Ends with NULL. */
extern const struct cli_command *const cli_commands[];

/* The command's flag at `index`: its own first, then the shared ones. NULL past the last. */
const struct cli_flag *cli_flag_at(const struct cli_command *command, size_t index);

/* Whether the flag's `value` lists its choices. */
static inline bool cli_flag_has_choices(const struct cli_flag *flag)
{
    return flag->value && strchr(flag->value, '|');
}

/* "--html FILE", as a new string. */
char *cli_flag_synopsis(const struct cli_flag *flag);

/* Parses the words after the command's name. False after printing a mistake. */
bool cli_args_parse(struct cli_args *args, char **words);
void cli_args_free(struct cli_args *args);

void cli_add_overview(struct klx_buf *out);
void cli_add_help(struct klx_buf *out, const struct cli_command *command);

extern const char cli_about[];
extern const char cli_paths_help[];
extern const char cli_status_help[];
