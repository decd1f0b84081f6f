#include <sys/stat.h>

#include "cli.h"
#include "klaxon/base/arena.h"
#include "klaxon/daemon/config.h"
#include "klaxon/report/diagnostics.h"
#include "klaxon/rules/files.h"
#include "klaxon/yaml/yaml.h"

/* The operands, told apart. */
struct inputs {
    struct klx_arena arena;
    struct klx_rule_paths all;
    struct cli_strings configs;
    struct cli_strings rule_paths;
    KLX_VEC(struct klx_rule_text) piped; /* rule files that cannot be read twice */
    size_t rule_files;
    bool unreadable;
};

static void add_input(struct inputs *inputs, const char *path, struct klx_diagnostics *diagnostics)
{
    struct klx_buf text = {0};
    struct stat status;
    bool is_regular = stat(path, &status) != 0 || S_ISREG(status.st_mode);
    if (!klx_yaml_read_file(path, &text, diagnostics)) {
        inputs->unreadable = true;
    } else if (!klx_is_config(klx_buf_view(&text))) {
        inputs->rule_files++;
        if (is_regular)
            KLX_PUSH(inputs->rule_paths, path);
        else
            KLX_PUSH(inputs->piped, (struct klx_rule_text){
                                        path, klx_arena_keep(&inputs->arena, klx_buf_view(&text))});
    } else if (is_regular) {
        KLX_PUSH(inputs->configs, path);
    } else {
        klx_diagnose_error(diagnostics, (struct klx_position){.file = path},
                           "a config is checked as a file, since its paths start from there");
        inputs->unreadable = true;
    }
    klx_buf_free(&text);
}

static void add_operand(struct inputs *inputs, const char *operand,
                        struct klx_diagnostics *diagnostics)
{
    size_t first = inputs->all.count;
    klx_rule_paths_add(&inputs->all, strcmp(operand, "-") == 0 ? "/dev/stdin" : operand,
                       diagnostics);
    inputs->unreadable |= inputs->all.count == first;
    for (size_t i = first; i < inputs->all.count; i++)
        add_input(inputs, inputs->all.items[i], diagnostics);
}

static void free_inputs(struct inputs *inputs)
{
    klx_arena_free(&inputs->arena);
    klx_rule_paths_free(&inputs->all);
    free(inputs->configs.items);
    free(inputs->rule_paths.items);
    free(inputs->piped.items);
}

static void add_totals(struct klx_buf *out, const struct klx_ruleset *rules, bool of_pack)
{
    size_t own_rules = 0;
    KLX_EACH (rule, rules->rules)
        own_rules += of_pack || !rule->builtin;
    klx_add_counted(out, own_rules, "rule");
    klx_buf_add_text(out, " and ");
    klx_add_counted(out, rules->tests.count, "test");
}

static void check_rules(const struct cli_args *args, const struct inputs *inputs,
                        struct klx_diagnostics *diagnostics, struct klx_buf *summary)
{
    struct klx_rule_sources sources = cli_rule_sources(args);
    sources.paths.items = inputs->rule_paths.items;
    sources.paths.count = inputs->rule_paths.count;
    sources.texts.items = inputs->piped.items;
    sources.texts.count = inputs->piped.count;
    sources.builtin_tests = !inputs->rule_files;
    struct klx_ruleset *rules = klx_ruleset_load(&sources, diagnostics);
    if (!rules)
        return;
    if (inputs->rule_files)
        klx_add_counted(summary, inputs->rule_files, "rule file");
    else
        klx_buf_add_text(summary, "the built-in pack");
    klx_buf_add_text(summary, " with ");
    add_totals(summary, rules, !inputs->rule_files);
    klx_ruleset_free(rules);
}

static void print_verdict(const struct klx_diagnostics *diagnostics, const struct klx_buf *summary)
{
    size_t warnings = 0;
    KLX_EACH (diagnostic, *diagnostics)
        warnings += !diagnostic->is_error;
    struct klx_buf text = {0};
    if (diagnostics->errors) {
        klx_buf_add_text(&text, "FAILED: ");
        klx_add_counted(&text, diagnostics->errors, "mistake");
    } else {
        klx_buf_printf(&text, "OK: %s", klx_buf_text(summary));
    }
    if (warnings) {
        klx_buf_add_text(&text, "; ");
        klx_add_counted(&text, warnings, "warning");
    }
    klx_buf_add_byte(&text, '\n');
    cli_print(&text);
    klx_buf_free(&text);
}

static enum cli_status run(const struct cli_args *args)
{
    struct inputs inputs = {0};
    struct klx_diagnostics diagnostics = {0};
    struct klx_buf summary = {0};
    struct cli_strings flagged = cli_values(args, "rules");
    KLX_EACH (path, flagged)
        add_operand(&inputs, *path, &diagnostics);
    KLX_EACH (path, args->operands)
        add_operand(&inputs, *path, &diagnostics);

    if (inputs.rule_files || (!inputs.configs.count && !inputs.unreadable))
        check_rules(args, &inputs, &diagnostics, &summary);
    KLX_EACH (path, inputs.configs)
        klx_config_check(*path, &diagnostics);
    if (inputs.configs.count) {
        klx_buf_add_text(&summary, summary.len ? ", " : "");
        klx_add_counted(&summary, inputs.configs.count, "config file");
    }
    /* A rule file that a config names may have been an operand too. */
    klx_diagnostics_sort(&diagnostics, 0);
    klx_log_diagnostics(&diagnostics);
    inputs.unreadable |= diagnostics.system_failed;
    if (!inputs.unreadable)
        print_verdict(&diagnostics, &summary);

    enum cli_status status = diagnostics.errors ? CLI_FINDINGS : CLI_DONE;
    if (inputs.unreadable)
        status = CLI_TROUBLE;
    klx_buf_free(&summary);
    klx_diagnostics_free(&diagnostics);
    free_inputs(&inputs);
    return status;
}

const struct cli_command cli_check = {
    .name = "check",
    .operands = "[FILE...]",
    .summary = "validate rule and config files",
    .description =
        "Reports every mistake in the given files, with its line and how to mend it, and\n"
        "warns of rules that cannot work. Rule files are loaded together, on top of the\n"
        "built-in pack. A file with keys such as `sources` or `receivers` is checked as a\n"
        "config, with the rule files that it names.\n"
        "\n"
        "The exit status is 1 for a mistake and 2 for a file that cannot be read.",
    .examples = "klaxon check mine.yaml\n"
                "klaxon check /etc/klaxon/klaxon.yaml /etc/klaxon/rules/",
    .run = run,
};
