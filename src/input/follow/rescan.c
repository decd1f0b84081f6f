/* A rescan walks every source and matches what it finds with the files that are followed. inotify
 * only says when one is due, so a lost event can delay a file but never lose it. */
#include "follower.h"
#include "input/discover/walk.h"

/* At the cap, an origin gives way to one that was written to this much later. */
#define IDLE_AFTER KLX_HOUR

struct rescan {
    struct klx_follower *follower;
    struct klx_backend_context *context;
    size_t source;
    struct klx_map tails;   /* by id */
    struct klx_map refused; /* the keys of origins past the cap */
};

static struct klx_followed_source *source_of(const struct rescan *rescan)
{
    return &rescan->follower->sources.items[rescan->source];
}

static void report(struct klx_followed_source *source, const struct klx_error *error)
{
    if (!source->problem.text[0])
        source->problem = *error;
}

static void on_problem(void *context, const struct klx_error *error)
{
    report(source_of(context), error);
    source_of(context)->unreachable = true;
}

static void on_directory(void *context, const char *path)
{
    struct rescan *rescan = context;
    klx_watcher_directory(&rescan->follower->watcher, path);
}

/* While klaxon was down, a file may have been renamed to what looks like another log. */
static struct klx_file_set *file_set_that_had(const struct rescan *rescan,
                                              const struct klx_file_id *id)
{
    KLX_EACH (origin, rescan->follower->origins) {
        struct klx_file_set *set = klx_file_set_of((*origin)->backend);
        if (set && (*origin)->source == rescan->source && id->born != 0 &&
            klx_file_set_orphan_of(set, id))
            return set;
    }
    return NULL;
}

static size_t count_origins(const struct klx_follower *follower)
{
    size_t count = 0;
    KLX_EACH (origin, follower->origins)
        count += (*origin)->source != KLX_NO_SOURCE;
    return count;
}

static void refuse(struct rescan *rescan, const char *key)
{
    if (klx_map_get(&rescan->refused, klx_str_of(key)))
        return;
    char *copy = klx_strdup(key);
    klx_map_put(&rescan->refused, klx_str_of(copy), copy);
}

static void forget_file(struct rescan *rescan, struct klx_file_set *set, size_t index)
{
    klx_map_remove(&rescan->tails, klx_file_id_key(&set->files.items[index]->id));
    klx_file_set_drop(set, index);
}

/* Whether there is room for one more origin, if need be in place of an idle one. */
static bool make_room_for_origin(struct rescan *rescan, klx_time modified)
{
    struct klx_follower *follower = rescan->follower;
    if (count_origins(follower) < follower->options.max_origins)
        return true;
    size_t idlest = KLX_NOT_FOUND;
    klx_time earliest = modified - IDLE_AFTER;
    for (size_t i = 0; i < follower->origins.count; i++) {
        struct klx_followed_origin *origin = follower->origins.items[i];
        klx_time written = origin->backend->kind->modified(origin->backend);
        if (klx_file_set_of(origin->backend) && written && written < earliest) {
            idlest = i;
            earliest = written;
        }
    }
    if (idlest == KLX_NOT_FOUND)
        return false;

    struct klx_followed_origin *origin = follower->origins.items[idlest];
    struct klx_file_set *set = klx_file_set_of(origin->backend);
    while (set->files.count)
        forget_file(rescan, set, set->files.count - 1);
    if (origin->announced)
        klx_input_send(follower->options.sink,
                       (struct klx_input_message){KLX_ORIGIN_GONE, .key = origin->key});
    klx_follower_remove(follower, idlest);
    rescan->context->rescan = true; /* to report it as not read */
    return true;
}

/* Whether there is room for `tail`, if need be in place of the idlest file. One that has given way
 * stays out even when others are deleted, or it would be read a second time. */
static bool make_room_for_file(struct rescan *rescan, struct klx_file_set *set,
                               const struct klx_tail *tail)
{
    if (tail->info.modified < set->passed_over)
        return false;
    if (set->files.count < KLX_MOST_FILES)
        return true;
    size_t index = klx_file_set_idlest(set);
    const struct klx_tail *idlest = set->files.items[index];
    if (!klx_tail_is_idler(idlest, tail))
        return false;
    set->passed_over = idlest->info.modified;
    rescan->follower->stats.files_refused += idlest->seen;
    forget_file(rescan, set, index);
    return true;
}

/* Whether `labels` has all that a file's path says, as far as its source leaves that standing. */
static bool fits_path(const struct klx_labels *labels, const struct klx_labels *of_path,
                      const struct klx_labels *of_source)
{
    size_t agreeing = 0;
    KLX_EACH (label, *of_path) {
        const char *had = klx_labels_get(labels, label->name);
        if (!had || !klx_str_is(klx_labels_view(of_source, label->name), label->value) ||
            strcmp(label->name, "component") == 0)
            continue;
        if (strcmp(had, label->value) != 0)
            return false;
        agreeing++;
    }
    return agreeing > 0;
}

/* The saved origin of a file whose source has changed its labels. Its state must go on, since the
 * line that raised an alert may have been rotated away. NULL if there is none. */
static struct klx_followed_origin *former_origin(const struct klx_follower *follower,
                                                 const struct klx_file_info *info,
                                                 const struct klx_labels *natural,
                                                 const struct klx_labels *labels)
{
    struct klx_followed_origin *by_path = NULL;
    KLX_EACH (origin, follower->origins) {
        if ((*origin)->source != KLX_NO_SOURCE)
            continue;
        if (klx_file_set_orphan_of(klx_file_set_of((*origin)->backend), &info->id))
            return *origin;
        if (fits_path(&(*origin)->labels, natural, labels))
            by_path = *origin;
    }
    return by_path;
}

/* The file set of the origin with these labels, which is added if need be; or NULL. */
static struct klx_file_set *file_set_for(struct rescan *rescan, const char *path,
                                         const struct klx_labels *natural,
                                         const struct klx_file_info *info, struct klx_error *error)
{
    struct klx_follower *follower = rescan->follower;
    struct klx_labels labels = {0};
    klx_labels_merge(&labels, natural);
    char *key = klx_source_relabel(source_of(rescan), &labels);
    struct klx_followed_origin *origin = klx_map_get(&follower->by_key, klx_str_of(key));
    if (!origin && (origin = former_origin(follower, info, natural, &labels)))
        klx_follower_relabel(follower, origin, &labels);
    if (!origin && make_room_for_origin(rescan, info->modified))
        origin = klx_follower_add(follower, &labels, rescan->source, klx_file_set_new());

    struct klx_file_set *set = origin ? klx_file_set_of(origin->backend) : NULL;
    if (set && origin->source == KLX_NO_SOURCE)
        origin->source = rescan->source;
    if (!origin) {
        refuse(rescan, key);
        klx_fail(error, "%s: is not read, as %zu origins are the limit; narrow the source", path,
                 follower->options.max_origins);
    } else if (!set) {
        klx_fail(error, "%s: has the same labels as a pipe or a journal, %s", path, key);
    }
    klx_labels_free(&labels);
    free(key);
    return set;
}

/* NULL if the file is not followed. That is no error if it is only too old. */
static struct klx_tail *adopt(struct rescan *rescan, const char *path,
                              const struct klx_file_info *info, struct klx_error *error)
{
    struct klx_log_name name = klx_log_name_of(path);
    struct klx_file_set *set = file_set_that_had(rescan, &info->id);
    if (!set)
        set = file_set_for(rescan, path, &name.labels, info, error);
    if (!set) {
        klx_log_name_free(&name);
        return NULL;
    }

    struct klx_tail *tail = klx_tail_new(path, info, name, rescan->context->now);
    if (!make_room_for_file(rescan, set, tail)) {
        rescan->follower->stats.files_refused++;
        klx_tail_free(tail);
        return NULL;
    }
    tail->found = ++rescan->follower->files_found;
    klx_file_set_take(set, tail);
    klx_map_put(&rescan->tails, klx_file_id_key(&tail->id), tail);
    return tail;
}

static void on_file(void *context, const char *path, const struct klx_file_info *info, bool named)
{
    (void)named;
    struct rescan *rescan = context;
    source_of(rescan)->has_files = true;
    struct klx_tail *tail = klx_map_get(&rescan->tails, klx_file_id_key(&info->id));
    if (tail && tail->seen)
        return;

    struct klx_error error;
    error.text[0] = '\0';
    if (tail)
        klx_tail_seen(tail, path, info, rescan->context->now);
    else if (S_ISREG(info->mode))
        tail = adopt(rescan, path, info, &error);
    else
        klx_fail(&error, "%s: is not a regular file", path);
    if (!tail) {
        report(source_of(rescan), &error);
        return;
    }
    tail->source = rescan->source;
    tail->watch = klx_watcher_file(&rescan->follower->watcher, path);
}

static void walk_source(struct rescan *rescan)
{
    struct klx_followed_source *source = source_of(rescan);
    const struct klx_walk walk = {
        .with_rotated = true,
        .context = rescan,
        .file = on_file,
        .directory = on_directory,
        .problem = on_problem,
    };
    source->has_files = source->unreachable = false;
    source->problem.text[0] = '\0';
    klx_walk(&walk, source->config->target);
    if (!source->has_files)
        klx_walk_explain_nothing(source->config->target, &source->absence);
}

static void begin_file_set(struct rescan *rescan, struct klx_file_set *set)
{
    klx_file_set_begin_rescan(set, &rescan->follower->stats);
    KLX_EACH (tail, set->files)
        klx_map_put(&rescan->tails, klx_file_id_key(&(*tail)->id), *tail);
}

static void end_file_set(struct rescan *rescan, struct klx_followed_origin *origin,
                         struct klx_file_set *set)
{
    klx_file_set_end_rescan(set, rescan->context);
    bool any_left = false;
    KLX_EACH (tail, set->files) {
        any_left |= !(*tail)->gone;
        if ((*tail)->gone)
            klx_watcher_keep(&rescan->follower->watcher, (*tail)->watch);
    }
    /* The files of a source that cannot be looked into may well be there. */
    if (any_left || rescan->follower->sources.items[origin->source].unreachable)
        origin->vanished = KLX_MONO_NEVER;
    else if (origin->vanished.ns == KLX_NEVER)
        origin->vanished = rescan->context->now;
    origin->progress = KLX_MORE;
}

void klx_follower_rescan(struct klx_follower *follower, struct klx_backend_context *context)
{
    struct rescan rescan = {.follower = follower, .context = context};
    follower->stats.files_refused = 0;
    klx_watcher_begin(&follower->watcher);
    KLX_EACH (origin, follower->origins)
        if (klx_file_set_of((*origin)->backend))
            begin_file_set(&rescan, klx_file_set_of((*origin)->backend));

    for (; rescan.source < follower->sources.count; rescan.source++)
        if (!source_of(&rescan)->is_feed)
            walk_source(&rescan);
    follower->stats.origins_refused = rescan.refused.count;
    klx_map_free(&rescan.refused, free);
    klx_map_free(&rescan.tails, NULL);

    for (size_t i = follower->origins.count; i-- > 0;) {
        struct klx_followed_origin *origin = follower->origins.items[i];
        if (origin->source == KLX_NO_SOURCE)
            klx_follower_remove(follower, i);
        else if (klx_file_set_of(origin->backend))
            end_file_set(&rescan, origin, klx_file_set_of(origin->backend));
    }
    context->rescan |= klx_watcher_end(&follower->watcher);
}
