#include "klaxon/daemon/doctor.h"

#include <unistd.h>

#include "watch.h"

static enum cli_status run(const struct cli_args *args)
{
    static const enum cli_status statuses[] = {
        [KLX_HEALTHY] = CLI_DONE,
        [KLX_PROBLEMS_FOUND] = CLI_FINDINGS,
        [KLX_CANNOT_EXAMINE] = CLI_TROUBLE,
    };
    struct klx_flags flags;
    if (!cli_watch_flags(args, &flags))
        return CLI_TROUBLE;

    struct klx_doctor_options options = {
        .send_test = cli_value(args, "send-test") != NULL,
        .colour = cli_terminal(STDOUT_FILENO).colour,
    };
    struct klx_buf report = {0};
    enum klx_diagnosis diagnosis = klx_doctor(&flags, options, &report);
    cli_print(&report);
    klx_buf_free(&report);
    return statuses[diagnosis];
}

const struct cli_command cli_doctor = {
    .name = "doctor",
    .operands = "[PATH...]",
    .summary = "check the sources, rules, state and receivers of watch",
    .description =
        "Takes what `watch` takes. Reads each source once and says whether it is readable\n"
        "and understood, which rules cannot see their events, whether state can be kept\n"
        "and whether each receiver answers. It may run beside a running klaxon.\n"
        "\n"
        "Exits with 1 if it finds a problem.",
    .examples = "klaxon doctor --config /etc/klaxon/klaxon.yaml\n"
                "klaxon doctor --config /etc/klaxon/klaxon.yaml --send-test",
    .flags =
        (const struct cli_flag[]){
            CLI_WATCH_FLAGS,
            {"send-test", NULL, "post a KlaxonTest alert to every receiver", false},
            {0},
        },
    .reads_logs = true,
    .run = run,
};
