/* The command line. Not getopt_long(), which accepts any prefix of a flag: each new flag would
 * then break somebody's script. */
#include <stdio.h>

#include "commands.h"
#include "klaxon/base/log.h"
#include "klaxon/base/suggestion.h"

enum cli_status cli_usage_error(const struct cli_args *args, const char *format, ...)
{
    struct klx_buf message = {0};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&message, format, arguments);
    va_end(arguments);
    klx_log(KLX_LOG_ERROR, "%s", klx_buf_text(&message));
    fprintf(stderr, "Try 'klaxon %s --help'.\n", args->command->name);
    klx_buf_free(&message);
    return CLI_TROUBLE;
}

static size_t flag_count(const struct cli_command *command)
{
    size_t count = 0;
    while (cli_flag_at(command, count))
        count++;
    return count;
}

static size_t flag_index(const struct cli_command *command, klx_str name)
{
    const struct cli_flag *flag;
    for (size_t i = 0; (flag = cli_flag_at(command, i)); i++)
        if (klx_str_is(name, flag->name))
            return i;
    return KLX_NOT_FOUND;
}

static enum cli_status unknown_flag(const struct cli_args *args, klx_str word, klx_str name)
{
    struct klx_suggestion suggestion = {.typed = name};
    const struct cli_flag *flag;
    for (size_t i = 0; (flag = cli_flag_at(args->command, i)); i++)
        klx_suggestion_offer(&suggestion, flag->name);
    if (suggestion.best)
        return cli_usage_error(args, "unknown flag %.*s; did you mean --%s?", KLX_FMT(word),
                               suggestion.best);
    return cli_usage_error(args, "unknown flag %.*s", KLX_FMT(word));
}

static bool is_allowed(const struct cli_flag *flag, const char *value)
{
    if (!cli_flag_has_choices(flag))
        return true;
    for (klx_str choices = klx_str_of(flag->value); choices.len;)
        if (klx_str_is(klx_str_cut(&choices, '|'), value))
            return true;
    return false;
}

/* Takes the flag at `**words` and, if it needs one, the word after it. */
static enum cli_status take_flag(struct cli_args *args, char ***words)
{
    const char *equals = strchr(**words, '=');
    klx_str word = equals ? klx_str_between(**words, equals) : klx_str_of(**words);
    klx_str name = word;
    size_t index =
        klx_str_eat(&name, KLX_STR("--")) ? flag_index(args->command, name) : KLX_NOT_FOUND;
    if (index == KLX_NOT_FOUND)
        return unknown_flag(args, word, name);

    const struct cli_flag *flag = cli_flag_at(args->command, index);
    const char *value = "";
    if (flag->value) {
        value = equals ? equals + 1 : *++*words;
        if (!value || !*value || klx_str_starts(klx_str_of(value), KLX_STR("--")))
            return cli_usage_error(args, "--%s needs a value: %s", flag->name, flag->value);
        if (!is_allowed(flag, value))
            return cli_usage_error(args, "--%s takes %s, not \"%s\"", flag->name, flag->value,
                                   value);
    } else if (equals) {
        return cli_usage_error(args, "--%s takes no value", flag->name);
    }
    if (flag->value && !flag->repeatable && args->values[index].count)
        klx_log(KLX_LOG_WARNING, "--%s is given again, and only the last counts", flag->name);
    KLX_PUSH(args->values[index], value);
    return CLI_DONE;
}

bool cli_args_parse(struct cli_args *args, char **words)
{
    const struct cli_command *command = args->command;
    args->values = klx_alloc(flag_count(command), sizeof *args->values);
    for (bool flags_ended = false; *words; words++) {
        if (flags_ended || (*words)[0] != '-' || strcmp(*words, "-") == 0)
            KLX_PUSH(args->operands, *words);
        else if (strcmp(*words, "--") == 0)
            flags_ended = true;
        else if (take_flag(args, &words) != CLI_DONE)
            return false;
    }

    enum cli_status status = CLI_DONE;
    if (args->operands.count < command->least_operands)
        status = cli_usage_error(args, "too few arguments: klaxon %s %s", command->name,
                                 command->operands);
    else if (args->operands.count && !command->operands)
        status = cli_usage_error(args, "unexpected argument \"%s\"", args->operands.items[0]);
    return status == CLI_DONE;
}

void cli_args_free(struct cli_args *args)
{
    for (size_t i = 0, count = flag_count(args->command); i < count; i++)
        free(args->values[i].items);
    free(args->values);
    free(args->operands.items);
}

struct cli_strings cli_values(const struct cli_args *args, const char *flag)
{
    size_t index = flag_index(args->command, klx_str_of(flag));
    return index == KLX_NOT_FOUND ? (struct cli_strings){0} : args->values[index];
}

const char *cli_value(const struct cli_args *args, const char *flag)
{
    struct cli_strings values = cli_values(args, flag);
    return values.count ? values.items[values.count - 1] : NULL;
}
