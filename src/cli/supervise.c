/* A pod is ready only while all its containers run. Beside an API server, klaxon's container must
 * therefore outlive anything that can happen to klaxon. */
#include <signal.h>
#include <spawn.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "klaxon/base/clock.h"
#include "klaxon/base/log.h"

#define FIRST_PAUSE (250 * KLX_MILLISECOND)
#define LONGEST_PAUSE (30 * KLX_SECOND)

struct supervisor {
    const char **argv;
    sigset_t signals; /* blocked, and taken with sigwaitinfo() */
    bool stopping;
};

static bool is_stop(int signal)
{
    return signal == SIGTERM || signal == SIGINT;
}

static pid_t start(const struct supervisor *supervisor)
{
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    /* Started as /proc/self/exe, it would be called "exe" in top and in the kernel's log. */
    const char *self = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    pid_t child;
    int failure =
        posix_spawn(&child, self, NULL, &attributes, (char *const *)supervisor->argv, environ);
    posix_spawnattr_destroy(&attributes);
    if (failure)
        klx_log(KLX_LOG_ERROR, "cannot start %s: %s", supervisor->argv[1], strerror(failure));
    return failure ? 0 : child;
}

/* Whether `child` has ended. As a container's first process we inherit orphans, and reap those. */
static bool reap(pid_t child, int *status)
{
    pid_t ended;
    do
        ended = waitpid(-1, status, WNOHANG);
    while (ended > 0 && ended != child);
    return ended == child;
}

/* Passes signals on until the child ends. */
static void attend(struct supervisor *supervisor, pid_t child)
{
    int status = 0;
    do {
        int signal = sigwaitinfo(&supervisor->signals, NULL);
        if (signal > 0 && signal != SIGCHLD)
            kill(child, signal);
        supervisor->stopping |= is_stop(signal);
    } while (!reap(child, &status));
    if (!supervisor->stopping)
        klx_log(KLX_LOG_ERROR, "%s ended with %s %d and will be started again", supervisor->argv[1],
                WIFSIGNALED(status) ? "signal" : "status",
                WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
}

/* SIGHUP cuts the pause short. */
static void rest(struct supervisor *supervisor, klx_duration pause)
{
    struct timespec timeout = {pause / KLX_SECOND, pause % KLX_SECOND};
    int signal;
    do
        signal = sigtimedwait(&supervisor->signals, NULL, &timeout);
    while (signal == SIGCHLD);
    supervisor->stopping = is_stop(signal);
}

static enum cli_status run(const struct cli_args *args)
{
    struct supervisor supervisor = {.argv = klx_alloc(args->operands.count + 2, sizeof(char *))};
    supervisor.argv[0] = "klaxon";
    memcpy(supervisor.argv + 1, args->operands.items, args->operands.count * sizeof(char *));

    static const int taken[] = {SIGTERM, SIGINT, SIGHUP, SIGCHLD};
    sigemptyset(&supervisor.signals);
    for (size_t i = 0; i < KLX_COUNT(taken); i++)
        sigaddset(&supervisor.signals, taken[i]);
    sigprocmask(SIG_BLOCK, &supervisor.signals, NULL);

    for (klx_duration pause = FIRST_PAUSE; !supervisor.stopping;
         pause = KLX_MIN(2 * pause, LONGEST_PAUSE)) {
        klx_mono started = klx_clock_mono();
        pid_t child = start(&supervisor);
        if (child)
            attend(&supervisor, child);
        if (klx_mono_since(klx_clock_mono(), started) > LONGEST_PAUSE)
            pause = FIRST_PAUSE;
        if (!supervisor.stopping)
            rest(&supervisor, pause);
    }
    free(supervisor.argv);
    return CLI_DONE;
}

const struct cli_command cli_supervise = {
    .name = "supervise",
    .operands = "-- COMMAND...",
    .least_operands = 1,
    .summary = "keep a command running, for a sidecar that must not exit",
    .description =
        "Runs a klaxon command and starts it again whenever it ends, after a pause that\n"
        "grows to 30 s. Only SIGTERM or SIGINT ends it, so neither a crash nor a bad\n"
        "config makes the API server's pod unready. Signals are passed on.",
    .examples = "klaxon supervise -- watch --config /etc/klaxon/klaxon.yaml",
    .ignores_rules = true,
    .run = run,
};
