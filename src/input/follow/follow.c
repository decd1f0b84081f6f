/* A follower's step: take inotify's events, rescan if need be, read from each origin. */
#include "follower.h"

/* With inotify a rescan is only a safety net. Without, it is how every write is noticed. */
#define SAFETY_INTERVAL (30 * KLX_SECOND)
#define POLL_INTERVAL (500 * KLX_MILLISECOND)

/* So that a storm of changes in a watched directory cannot take a core. */
#define RESCAN_SPACING (20 * KLX_MILLISECOND)

enum {
    STEP_WORK = 4 * KLX_CHUNK,
    LEAST_READ_WORK = 1024, /* a read costs some system calls even if it reads nothing */
    MOST_TORN_RESCANS = 10, /* in a row; a directory that never stands still must be read too */
};

static struct klx_backend_context new_context(struct klx_follower *follower, const char *key)
{
    return (struct klx_backend_context){
        .now = follower->stepped,
        .scratch = follower->scratch,
        .stats = &follower->stats,
        .options = &follower->options,
        .key = key,
        .wake = KLX_MONO_NEVER,
    };
}

static void ask_for_rescan(struct klx_follower *follower)
{
    follower->next_rescan = klx_mono_add(follower->last_rescan, RESCAN_SPACING);
}

static void on_written(void *context, int watch)
{
    struct klx_follower *follower = context;
    KLX_EACH (origin, follower->origins) {
        struct klx_file_set *set = klx_file_set_of((*origin)->backend);
        for (size_t i = 0; set && i < set->files.count; i++) {
            if (set->files.items[i]->watch == watch) {
                set->files.items[i]->resting = false;
                (*origin)->progress = KLX_MORE;
            }
        }
    }
}

/* A walk that a rotation has overtaken may have missed a file and found a later one. */
static void distrust_torn_rescan(struct klx_follower *follower, struct klx_backend_context *context)
{
    bool torn = klx_watcher_drain(&follower->watcher, on_written, follower);
    context->rescan |= torn;
    follower->torn_rescans = torn ? follower->torn_rescans + 1 : 0;
    if (!torn || follower->torn_rescans > MOST_TORN_RESCANS)
        return;
    KLX_EACH (origin, follower->origins)
        if (klx_file_set_of((*origin)->backend))
            klx_file_set_of((*origin)->backend)->stale = true;
}

static void announce(const struct klx_follower *follower, struct klx_followed_origin *origin)
{
    const struct klx_file_set *set = klx_file_set_of(origin->backend);
    struct klx_origin_start start = {
        .resumed = origin->resumed,
        .initial = !follower->started,
        .piped = origin->backend->kind->piped,
        .backlog = set ? klx_file_set_lag(set) : 0,
    };
    klx_input_send(follower->options.sink,
                   (struct klx_input_message){KLX_ORIGIN_APPEARED,
                                              follower->sources.items[origin->source].config->name,
                                              origin->key, klx_str_of(origin->former_key),
                                              origin->labels, .start = start});
    origin->announced = true;
}

static void rescan(struct klx_follower *follower)
{
    struct klx_backend_context context = new_context(follower, NULL);
    klx_follower_rescan(follower, &context);
    distrust_torn_rescan(follower, &context);
    follower->last_rescan = context.now;
    follower->next_rescan =
        klx_mono_add(context.now, follower->watcher.blind ? POLL_INTERVAL : SAFETY_INTERVAL);
    if (context.rescan)
        ask_for_rescan(follower);

    KLX_EACH (origin, follower->origins)
        if (!(*origin)->announced)
            announce(follower, *origin);
}

/* Returns the work that it took. */
static size_t read_origin(struct klx_follower *follower, struct klx_followed_origin *origin)
{
    struct klx_backend_context context = new_context(follower, origin->key);
    origin->progress = origin->backend->kind->read(origin->backend, &context);
    origin->wake = context.wake;
    origin->behind |= context.delivered;
    if (context.rescan)
        ask_for_rescan(follower);
    if (origin->progress == KLX_AT_END && origin->behind) {
        origin->behind = false;
        klx_time modified = origin->backend->kind->modified(origin->backend);
        klx_input_send(follower->options.sink,
                       (struct klx_input_message){KLX_ORIGIN_AT_END, .key = origin->key,
                                                  .modified = modified});
    }
    return KLX_MAX(context.work, LEAST_READ_WORK);
}

/* Goes round from where the last step stopped, until all have passed or the work is used up. */
static void read_origins(struct klx_follower *follower)
{
    /* Asking a pipe costs no more than asking epoll which pipe to ask. */
    KLX_EACH (origin, follower->origins)
        if (klx_mono_reached(follower->stepped, (*origin)->wake) ||
            !klx_file_set_of((*origin)->backend))
            (*origin)->progress = KLX_MORE;

    size_t work = 0;
    for (size_t passes = 0; passes < follower->origins.count && work < STEP_WORK;) {
        follower->next_origin %= follower->origins.count;
        struct klx_followed_origin *origin = follower->origins.items[follower->next_origin++];
        if (origin->progress == KLX_MORE) {
            work += read_origin(follower, origin);
            passes = 0;
        } else {
            passes++;
        }
    }
}

/* When the origin will be let go, if ever. A deleted file is first read to its end. */
static klx_mono expiry_of(const struct klx_follower *follower,
                          const struct klx_followed_origin *origin)
{
    if (origin->vanished.ns == KLX_NEVER || klx_file_set_of(origin->backend)->files.count > 0)
        return KLX_MONO_NEVER;
    return klx_mono_add(origin->vanished, follower->options.forget_after);
}

static void expire_origins(struct klx_follower *follower)
{
    for (size_t i = follower->origins.count; i-- > 0;) {
        struct klx_followed_origin *origin = follower->origins.items[i];
        if (origin->behind || !klx_mono_reached(follower->stepped, expiry_of(follower, origin)))
            continue;
        klx_input_send(follower->options.sink,
                       (struct klx_input_message){KLX_ORIGIN_GONE, .key = origin->key});
        klx_follower_remove(follower, i);
        if (follower->stats.origins_refused > 0)
            ask_for_rescan(follower);
    }
}

static const char *problem_of_files(const struct klx_follower *follower, size_t source)
{
    KLX_EACH (origin, follower->origins) {
        const struct klx_file_set *set = klx_file_set_of((*origin)->backend);
        for (size_t i = 0; set && i < set->files.count; i++)
            if (set->files.items[i]->problem && set->files.items[i]->source == source)
                return set->files.items[i]->problem;
    }
    return NULL;
}

static enum klx_source_state state_of(const struct klx_follower *follower, size_t index,
                                      const char **why)
{
    const struct klx_followed_source *source = &follower->sources.items[index];
    if (source->feed)
        return source->feed->kind->state(source->feed, why);
    *why = source->problem.text[0] ? source->problem.text : problem_of_files(follower, index);
    if (*why)
        return KLX_SOURCE_UNREADABLE;
    *why = source->has_files ? "" : source->absence.text;
    return source->has_files ? KLX_SOURCE_READING : KLX_SOURCE_MISSING;
}

static void report_sources(struct klx_follower *follower)
{
    for (size_t i = 0; i < follower->sources.count; i++) {
        struct klx_followed_source *source = &follower->sources.items[i];
        const char *why;
        enum klx_source_state state = state_of(follower, i, &why);
        if (source->why && state == source->state && strcmp(why, source->why) == 0)
            continue;
        free(source->why);
        source->why = klx_strdup(why);
        source->state = state;
        klx_input_send(follower->options.sink,
                       (struct klx_input_message){KLX_SOURCE_STATE, source->config->name,
                                                  .text = klx_str_of(why), .state = state});
    }
}

void klx_follower_step(struct klx_follower *follower, klx_mono now)
{
    follower->stepped = now;
    if (klx_watcher_drain(&follower->watcher, on_written, follower))
        ask_for_rescan(follower);
    if (!follower->started || klx_mono_reached(now, follower->next_rescan))
        rescan(follower);
    follower->started = true;
    read_origins(follower);
    expire_origins(follower);
    report_sources(follower);
}

int klx_follower_fd(const struct klx_follower *follower)
{
    return follower->epoll;
}

klx_mono klx_follower_deadline(const struct klx_follower *follower)
{
    klx_mono deadline = follower->next_rescan;
    KLX_EACH (origin, follower->origins) {
        if ((*origin)->progress == KLX_MORE)
            return klx_mono_add(follower->stepped, -1);
        deadline = klx_mono_earlier(deadline, (*origin)->wake);
        deadline = klx_mono_earlier(deadline, expiry_of(follower, *origin));
    }
    return deadline;
}

bool klx_follower_caught_up(const struct klx_follower *follower)
{
    KLX_EACH (origin, follower->origins)
        if ((*origin)->progress != KLX_AT_END)
            return false;
    return follower->started;
}

struct klx_follow_stats klx_follower_stats(const struct klx_follower *follower)
{
    struct klx_follow_stats stats = follower->stats;
    stats.polling = follower->watcher.blind;
    KLX_EACH (origin, follower->origins) {
        const struct klx_file_set *set = klx_file_set_of((*origin)->backend);
        stats.files += set ? set->files.count : 0;
        stats.lag_bytes += set ? klx_file_set_lag(set) : 0;
    }
    return stats;
}
