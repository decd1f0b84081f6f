/* Following a systemd unit through journalctl, which knows every format of the journal and spares
 * klaxon a link to libsystemd. Each line is an entry in JSON and carries its own cursor. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input/discover/log_name.h"
#include "line_reader.h"

#define FIRST_BACKOFF KLX_SECOND
#define LONGEST_BACKOFF (30 * KLX_SECOND)

/* An empty pipe need not mean the end: journalctl may still be opening or searching its files. */
#define STARTUP (2 * KLX_SECOND)
#define LULL (250 * KLX_MILLISECOND)

/* A first start reads enough to learn a version and baselines, not years of journal. */
#define FIRST_START_LINES "--lines=100000"

enum {
    LONGEST_CURSOR = 512,
    LONGEST_STDERR = 512,
};

struct journal {
    struct klx_backend backend;
    char *unit;
    int epoll;
    char *cursor; /* of the last entry delivered, or NULL */
    klx_time newest;

    pid_t child; /* 0 between runs */
    struct klx_lines out, err;
    struct klx_buf errors; /* what this run wrote to stderr */
    klx_mono started, last_output, restart;
    bool ever_started, has_output, caught_up, mid_line;
    bool may_be_of_earlier_boot; /* the cursor, since it was loaded */
    klx_duration backoff;

    enum klx_source_state state;
    struct klx_error why;
};

static void set_reading(struct journal *journal)
{
    journal->state = KLX_SOURCE_READING;
    journal->why.text[0] = '\0';
}

/* Returns 0 or an errno. The child gets a process group, and none of the daemon's signal setup. */
static int spawn(pid_t *child, char *const *arguments, int out, int err)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&files) != 0 || posix_spawnattr_init(&attributes) != 0)
        klx_out_of_memory();
    posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, err, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);

    int cause = posix_spawnp(child, arguments[0], &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

/* Returns the end for the child to write to, or -1. */
static int open_pipe(struct klx_lines *lines, int epoll)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    klx_lines_open(lines, ends[0], epoll);
    return ends[1];
}

/* Since systemd 250 --follow shows only the present boot, and no flag undoes that in all versions.
 * So a first run without it fetches what was logged before the machine went down. */
static bool follows(const struct journal *journal)
{
    return !journal->cursor || !journal->may_be_of_earlier_boot;
}

static int run(struct journal *journal, const char *program)
{
    char *unit = klx_format("--unit=%s", journal->unit);
    char *after = journal->cursor ? klx_format("--after-cursor=%s", journal->cursor) : NULL;
    /* Without --all, a field of over 4 KiB is printed as null. */
    char *arguments[] = {
        (char *)program,
        unit,
        "--output=json",
        "--all",
        follows(journal) ? "--follow" : "--no-pager",
        after ? "--no-tail" : FIRST_START_LINES,
        after,
        NULL,
    };
    int out = open_pipe(&journal->out, journal->epoll);
    int err = out < 0 ? -1 : open_pipe(&journal->err, journal->epoll);
    int cause = err < 0 ? errno : spawn(&journal->child, arguments, out, err);
    if (out >= 0)
        close(out);
    if (err >= 0)
        close(err);
    free(after);
    free(unit);
    return cause;
}

/* Returns the child's status, as waitpid() gives it. An unfinished entry will be sent again. */
static int stop(struct journal *journal)
{
    int status = 0;
    if (journal->child > 0) {
        kill(-journal->child, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(journal->child, &status, 0));
    }
    journal->child = 0;
    klx_lines_close(&journal->out);
    klx_lines_close(&journal->err);
    klx_lines_drop(&journal->out);
    klx_lines_drop(&journal->err);
    return status;
}

static void back_off(struct journal *journal, struct klx_backend_context *context)
{
    bool ran_well = klx_mono_since(context->now, journal->started) > LONGEST_BACKOFF;
    journal->backoff = ran_well || !journal->backoff
                           ? FIRST_BACKOFF
                           : KLX_MIN(2 * journal->backoff, LONGEST_BACKOFF);
    journal->restart = klx_mono_add(context->now, journal->backoff);
    journal->state = KLX_SOURCE_UNREADABLE;
    klx_backend_wake_at(context, journal->restart);
}

static void start(struct journal *journal, struct klx_backend_context *context)
{
    context->stats->journal_restarts += journal->ever_started;
    journal->ever_started = true;
    journal->has_output = journal->caught_up = false;
    journal->started = context->now;
    klx_buf_rewind(&journal->errors, 0);

    int cause = run(journal, context->options->journalctl);
    if (cause == 0)
        return;
    journal->child = 0;
    stop(journal);
    errno = cause;
    klx_fail_errno(&journal->why, "unit %s: cannot run %s", journal->unit,
                   context->options->journalctl);
    back_off(journal, context);
}

static klx_str first_error_line(const struct journal *journal)
{
    klx_str text = klx_str_trim(klx_buf_view(&journal->errors));
    return klx_str_cut(&text, '\n');
}

static void read_stderr(struct journal *journal, struct klx_backend_context *context)
{
    klx_str lines;
    if (klx_lines_next(&journal->err, context, &lines))
        klx_buf_add(&journal->errors, lines);
}

static enum klx_read_result on_exit_of_child(struct journal *journal,
                                             struct klx_backend_context *context)
{
    read_stderr(journal, context);
    int status = stop(journal);
    /* It closes its output just before it exits, so stop() may have been the quicker. */
    bool ran_to_its_end = status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    if (!follows(journal) && ran_to_its_end && !journal->mid_line) {
        journal->may_be_of_earlier_boot = journal->ever_started = false;
        return KLX_MORE;
    }
    klx_str complaint = first_error_line(journal);
    klx_fail(&journal->why, "unit %s: journalctl ended with %s %d%s%.*s", journal->unit,
             WIFEXITED(status) ? "status" : "signal",
             WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), complaint.len ? ": " : "",
             KLX_FMT(complaint));

    /* "Failed to seek to cursor" would be the answer for ever. */
    if (!journal->has_output && klx_str_contains(complaint, KLX_STR("cursor"))) {
        free(journal->cursor);
        journal->cursor = NULL;
        journal->may_be_of_earlier_boot = false;
    }
    if (journal->mid_line)
        klx_backend_end_file(context);
    journal->mid_line = false;
    back_off(journal, context);
    return KLX_AT_END;
}

/* The string under the last `key`. Inside a message its quotes would be escaped. */
static klx_str last_value(klx_str entries, klx_str key)
{
    size_t at = klx_str_find_last(entries, key);
    if (at == KLX_NOT_FOUND)
        return (klx_str){0};
    klx_str rest = klx_str_from(entries, at + key.len);
    klx_str_cut(&rest, '"');
    return klx_str_head(rest, klx_str_find_byte(rest, '"'));
}

static void remember(struct journal *journal, klx_str cursor)
{
    if (cursor.len == 0 || cursor.len > LONGEST_CURSOR)
        return;
    free(journal->cursor);
    journal->cursor = klx_str_dup(cursor);
}

static void deliver(struct journal *journal, struct klx_backend_context *context, klx_str entries)
{
    klx_backend_deliver(context, entries);
    remember(journal, last_value(entries, KLX_STR("\"__CURSOR\"")));
    klx_str timestamp = last_value(entries, KLX_STR("\"__REALTIME_TIMESTAMP\""));
    int64_t microseconds;
    if (klx_str_eat_integer(&timestamp, &microseconds) &&
        microseconds < KLX_NEVER / 2 / KLX_MICROSECOND)
        journal->newest = microseconds * KLX_MICROSECOND;
    journal->mid_line = !klx_str_ends(entries, KLX_STR("\n"));
    journal->has_output = true;
    journal->last_output = context->now;
    set_reading(journal);
}

/* journalctl follows in silence for a misspelt unit, and with a hint if it lacks permission. */
static void judge_silence(struct journal *journal)
{
    klx_str complaint = first_error_line(journal);
    if (journal->cursor || journal->has_output) {
        set_reading(journal);
    } else if (complaint.len > 0) {
        journal->state = KLX_SOURCE_UNREADABLE;
        klx_fail(&journal->why, "unit %s: journalctl says: %.*s", journal->unit,
                 KLX_FMT(complaint));
    } else {
        journal->state = KLX_SOURCE_MISSING;
        klx_fail(&journal->why, "unit %s: the journal has no entries for it", journal->unit);
    }
}

static enum klx_read_result read_more(struct klx_backend *backend,
                                      struct klx_backend_context *context)
{
    struct journal *journal = (struct journal *)backend;
    if (!journal->child &&
        (!journal->ever_started || klx_backend_reached(context, journal->restart)))
        start(journal, context);
    if (!journal->child)
        return KLX_AT_END;

    read_stderr(journal, context);
    klx_str entries;
    if (klx_lines_next(&journal->out, context, &entries)) {
        if (entries.len > 0)
            deliver(journal, context, entries);
        return KLX_MORE;
    }
    if (!journal->out.open)
        return on_exit_of_child(journal, context);

    klx_mono settled = journal->has_output ? klx_mono_add(journal->last_output, LULL)
                                           : klx_mono_add(journal->started, STARTUP);
    if (!journal->caught_up && !klx_backend_reached(context, settled))
        return KLX_WAITING;
    journal->caught_up = journal->has_output;
    judge_silence(journal);
    return KLX_AT_END;
}

static klx_time modified(const struct klx_backend *backend)
{
    return ((const struct journal *)backend)->newest;
}

static enum klx_source_state state(const struct klx_backend *backend, const char **why)
{
    const struct journal *journal = (const struct journal *)backend;
    *why = journal->why.text;
    return journal->state;
}

static void save(const struct klx_backend *backend, struct klx_buf *out)
{
    const struct journal *journal = (const struct journal *)backend;
    klx_put_bytes(out, klx_str_of(journal->cursor));
    klx_put_int(out, journal->newest);
}

static void load(struct klx_backend *backend, struct klx_decoder *in)
{
    struct journal *journal = (struct journal *)backend;
    remember(journal, klx_get_bytes(in));
    journal->may_be_of_earlier_boot = journal->cursor != NULL;
    klx_time newest = klx_get_time(in);
    journal->newest = newest == KLX_NEVER ? 0 : newest;
}

static void free_journal(struct klx_backend *backend)
{
    struct journal *journal = (struct journal *)backend;
    stop(journal);
    klx_buf_free(&journal->errors);
    free(journal->cursor);
    free(journal->unit);
    free(journal);
}

static const struct klx_backend_kind journal_kind = {
    .tag = 'j',
    .read = read_more,
    .modified = modified,
    .state = state,
    .save = save,
    .load = load,
    .free = free_journal,
};

static struct klx_backend *open_feed(const char *unit, int epoll, struct klx_labels *labels)
{
    char *name = klx_format("journal:%s", unit);
    klx_labels_set(labels, "source", klx_str_of(name));
    klx_labels_set(labels, "component", klx_str_of(klx_component_named(klx_str_of(unit))));
    free(name);

    struct journal *journal = klx_alloc(1, sizeof *journal);
    *journal = (struct journal){
        .backend = {&journal_kind},
        .unit = klx_strdup(unit),
        .epoll = epoll,
        .errors.limit = LONGEST_STDERR,
    };
    return &journal->backend;
}

const struct klx_source_kind klx_journal_source = {.number = 1, .open_feed = open_feed};
