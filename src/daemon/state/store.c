#include "store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "checkpoint.h"
#include "klaxon/base/clock.h"
#include "klaxon/base/file.h"
#include "klaxon/base/log.h"
#include "klaxon/base/thread/worker.h"

#define CURRENT "checkpoint"
#define NEXT "checkpoint.new"
#define DAMAGED "checkpoint.damaged"

#define PATIENCE_AT_START (3 * KLX_SECOND)
#define RETRY_AT_START_AFTER (100 * KLX_MILLISECOND)
#define HANGS_AFTER (10 * KLX_SECOND)
#define RETRY_AFTER (10 * KLX_SECOND)

enum {
    TRIES_AT_START = 5
};

enum outcome {
    PENDING,
    DONE,
    FAILED,  /* by a fault of the disk, which may pass */
    REFUSED, /* the directory is not ours to write in */
};

struct klx_store {
    char *path;
    int directory; /* open and locked, or -1; the thread's own */

    struct klx_worker worker;
    enum outcome opening;
    struct klx_error opening_error;
    struct klx_buf saved;
    struct klx_buf waiting;
    bool to_set_aside;
    klx_mono busy_since; /* 0 while the thread sleeps */
    struct klx_store_stats stats;
};

static void make_parents(const char *path)
{
    char *part = klx_strdup(path);
    for (char *slash = part; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(part, 0755);
        *slash = '/';
    }
    free(part);
}

static enum outcome read_checkpoint(const char *directory, struct klx_buf *saved,
                                    enum klx_checkpoint_verdict *verdict, struct klx_error *error)
{
    char *path = klx_format("%s/" CURRENT, directory);
    enum outcome outcome = DONE;
    *saved = (struct klx_buf){.limit = KLX_CHECKPOINT_MOST_BYTES};
    *verdict = KLX_CHECKPOINT_SOUND;
    if (access(path, F_OK) == 0 || errno != ENOENT) {
        if (klx_file_read(path, saved, error) || saved->truncated)
            *verdict = klx_checkpoint_judge(klx_buf_view(saved));
        else
            outcome = FAILED;
    }
    if (*verdict == KLX_CHECKPOINT_NEWER) {
        klx_fail(error,
                 "%s: was written by a newer release of klaxon; run that release, or remove "
                 "the file to start afresh",
                 path);
        outcome = REFUSED;
    }
    if (outcome != DONE || *verdict != KLX_CHECKPOINT_SOUND)
        klx_buf_free(saved);
    free(path);
    return outcome;
}

static void set_aside(struct klx_store *store)
{
    bool moved = renameat(store->directory, CURRENT, store->directory, DAMAGED) == 0;
    klx_log(KLX_LOG_WARNING, "%s/" CURRENT ": is damaged%s; what cannot be read starts afresh",
            store->path, moved ? " and was set aside as " DAMAGED : "");
    pthread_mutex_lock(&store->worker.lock);
    store->stats.set_aside++;
    pthread_mutex_unlock(&store->worker.lock);
}

/* The lock is on the directory itself, so it works where nothing can be written. A file system
 * that has no locks goes without. */
static enum outcome claim(struct klx_store *store, struct klx_buf *saved, struct klx_error *error)
{
    make_parents(store->path);
    int fd = -1;
    if (mkdir(store->path, 0700) == 0 || errno == EEXIST)
        fd = open(store->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        klx_fail_errno(error, "%s", store->path);
        return FAILED;
    }

    enum outcome outcome = REFUSED;
    enum klx_checkpoint_verdict verdict = KLX_CHECKPOINT_SOUND;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        klx_fail(error, "%s: is in use by another klaxon; give each its own state directory",
                 store->path);
    else
        outcome = read_checkpoint(store->path, saved, &verdict, error);
    if (outcome != DONE) {
        close(fd);
        return outcome;
    }
    store->directory = fd;
    if (verdict == KLX_CHECKPOINT_DAMAGED)
        set_aside(store);
    return DONE;
}

static bool replace(const struct klx_store *store, klx_str file, struct klx_error *error)
{
    int directory = store->directory;
    int fd = openat(directory, NEXT, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0600);
    bool replaced = fd >= 0 && klx_write_all(fd, file) && fsync(fd) == 0 &&
                    renameat(directory, NEXT, directory, CURRENT) == 0 && fsync(directory) == 0;
    if (!replaced)
        klx_fail_errno(error, "%s/" NEXT, store->path);
    if (fd >= 0)
        close(fd);
    if (!replaced)
        unlinkat(directory, NEXT, 0);
    return replaced;
}

static bool write_file(struct klx_store *store, klx_str file, struct klx_error *error)
{
    struct stat status;
    if (store->directory >= 0 && fstat(store->directory, &status) == 0 && status.st_nlink == 0) {
        close(store->directory); /* somebody has removed it */
        store->directory = -1;
    }
    struct klx_buf outdated = {0};
    bool claimed = store->directory >= 0 || claim(store, &outdated, error) == DONE;
    klx_buf_free(&outdated);
    return claimed && replace(store, file, error);
}

static void warn(const struct klx_error *error)
{
    klx_log(KLX_LOG_WARNING, "cannot keep state: %s; alerts go out all the same", error->text);
}

static bool write_waiting(struct klx_store *store)
{
    struct klx_buf file = store->waiting;
    store->waiting = (struct klx_buf){0};
    bool to_set_aside = store->to_set_aside;
    store->to_set_aside = false;
    store->busy_since = klx_clock_mono();
    pthread_mutex_unlock(&store->worker.lock);

    struct klx_error error;
    if (to_set_aside)
        set_aside(store);
    bool written = write_file(store, klx_buf_view(&file), &error);

    pthread_mutex_lock(&store->worker.lock);
    struct klx_store_stats *stats = &store->stats;
    store->busy_since = (klx_mono){0};
    if (written && !stats->healthy)
        klx_log(KLX_LOG_INFO, "state is being kept in %s again", store->path);
    if (!written && stats->healthy)
        warn(&error);
    stats->healthy = written;
    stats->writes += written;
    stats->failures += !written;
    if (written) {
        stats->bytes = file.len;
        stats->last_success = klx_clock_wall();
    }
    if (!written && !store->waiting.len)
        store->waiting = file;
    else
        klx_buf_free(&file);
    return written;
}

/* A start without the checkpoint soon overwrites it, which one hiccup of the disk is not worth. */
static enum outcome claim_at_start(struct klx_store *store, struct klx_buf *saved,
                                   struct klx_error *error)
{
    for (int tries = 1;; tries++) {
        enum outcome outcome = claim(store, saved, error);
        if (outcome != FAILED || !error->system_failed || tries == TRIES_AT_START)
            return outcome;
        nanosleep(&(struct timespec){.tv_nsec = RETRY_AT_START_AFTER}, NULL);
    }
}

static void keep_writing(void *context)
{
    struct klx_store *store = context;
    struct klx_worker *worker = &store->worker;
    struct klx_buf saved = {0};
    struct klx_error error = {0};
    pthread_mutex_unlock(&worker->lock);
    enum outcome opening = claim_at_start(store, &saved, &error);
    pthread_mutex_lock(&worker->lock);
    store->opening = opening;
    store->opening_error = error;
    store->saved = saved;
    pthread_cond_broadcast(&worker->changed);

    while (!worker->stopping) {
        if (!store->waiting.len)
            klx_worker_wait(worker, KLX_MONO_NEVER);
        else if (!write_waiting(store))
            klx_worker_sleep(worker, klx_mono_add(klx_clock_mono(), RETRY_AFTER));
    }
    if (store->waiting.len)
        write_waiting(store);
}

struct klx_store *klx_store_open(const char *directory, struct klx_buf *saved,
                                 struct klx_error *error)
{
    struct klx_store *store = klx_alloc(1, sizeof *store);
    store->path = klx_strdup(directory);
    store->directory = -1;
    klx_fail(&store->opening_error, "%s: does not answer", directory);
    klx_worker_start(&store->worker, "checkpoint", keep_writing, store);

    klx_mono deadline = klx_mono_add(klx_clock_mono(), PATIENCE_AT_START);
    pthread_mutex_lock(&store->worker.lock);
    while (store->opening == PENDING && klx_worker_wait(&store->worker, deadline))
        continue;
    enum outcome opening = store->opening;
    *error = store->opening_error;
    *saved = store->saved;
    store->saved = (struct klx_buf){0};
    store->stats.healthy = opening == DONE;
    pthread_mutex_unlock(&store->worker.lock);

    if (opening == REFUSED) {
        klx_store_close(store, KLX_MONO_NEVER);
        return NULL;
    }
    if (opening != DONE)
        warn(error);
    return store;
}

void klx_store_write(struct klx_store *store, struct klx_buf *file)
{
    pthread_mutex_lock(&store->worker.lock);
    klx_buf_free(&store->waiting);
    store->waiting = *file;
    pthread_cond_broadcast(&store->worker.changed);
    pthread_mutex_unlock(&store->worker.lock);
    *file = (struct klx_buf){0};
}

void klx_store_set_aside(struct klx_store *store)
{
    pthread_mutex_lock(&store->worker.lock);
    store->to_set_aside = true;
    pthread_mutex_unlock(&store->worker.lock);
}

struct klx_store_stats klx_store_stats(struct klx_store *store)
{
    pthread_mutex_lock(&store->worker.lock);
    struct klx_store_stats stats = store->stats;
    if (store->busy_since.ns && klx_mono_since(klx_clock_mono(), store->busy_since) > HANGS_AFTER)
        stats.healthy = false;
    pthread_mutex_unlock(&store->worker.lock);
    return stats;
}

bool klx_store_close(struct klx_store *store, klx_mono deadline)
{
    if (!klx_worker_stop(&store->worker, deadline)) {
        klx_log(KLX_LOG_WARNING, "%s: does not answer; the last checkpoint was not written",
                store->path);
        return false;
    }
    if (store->directory >= 0)
        close(store->directory);
    klx_buf_free(&store->saved);
    klx_buf_free(&store->waiting);
    free(store->path);
    free(store);
    return true;
}

static bool can_be_created(const char *directory)
{
    char *copy = klx_strdup(directory);
    char *ancestor = dirname(copy);
    while (access(ancestor, F_OK) != 0 && errno == ENOENT && strlen(ancestor) > 1)
        ancestor = dirname(ancestor);
    bool writable = access(ancestor, W_OK | X_OK) == 0;
    free(copy);
    return writable;
}

bool klx_store_examine(const char *directory, struct klx_error *finding)
{
    if (access(directory, R_OK | W_OK | X_OK) != 0) {
        if (errno != ENOENT || !can_be_created(directory))
            return klx_fail_errno(finding, "cannot be written");
        snprintf(finding->text, sizeof finding->text, "will be created");
        return true;
    }
    struct klx_buf saved;
    enum klx_checkpoint_verdict verdict;
    if (read_checkpoint(directory, &saved, &verdict, finding) != DONE)
        return false;
    if (verdict == KLX_CHECKPOINT_DAMAGED)
        return klx_fail(finding, "its checkpoint is damaged and will be set aside");
    snprintf(finding->text, sizeof finding->text, "writable, %s",
             saved.len ? "with a sound checkpoint" : "no checkpoint yet");
    klx_buf_free(&saved);
    return true;
}
