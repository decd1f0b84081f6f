/* A follower's sources and origins, from its creation to its end. */
#include <sys/epoll.h>
#include <unistd.h>

#include "follower.h"
#include "klaxon/base/thread/wakeup.h"

#define DEFAULT_FORGET_AFTER (10 * KLX_MINUTE)

enum {
    DEFAULT_MAX_ORIGINS = 256
};

static char *text_of(const struct klx_labels *labels)
{
    struct klx_buf text = {0};
    klx_labels_add_text(&text, labels);
    return klx_buf_take(&text);
}

char *klx_source_relabel(const struct klx_followed_source *source, struct klx_labels *labels)
{
    klx_source_drop_labels(source->config, labels);
    klx_labels_merge(labels, &source->config->labels);
    return text_of(labels);
}

struct klx_followed_origin *klx_follower_add(struct klx_follower *follower,
                                             const struct klx_labels *labels, size_t source,
                                             struct klx_backend *backend)
{
    struct klx_followed_origin *origin = klx_alloc(1, sizeof *origin);
    *origin = (struct klx_followed_origin){
        .key = text_of(labels),
        .source = source,
        .backend = backend,
        .progress = KLX_MORE,
        .wake = KLX_MONO_NEVER,
        .behind = true,
        .vanished = KLX_MONO_NEVER,
    };
    klx_labels_merge(&origin->labels, labels);
    KLX_PUSH(follower->origins, origin);
    klx_map_put(&follower->by_key, klx_str_of(origin->key), origin);
    return origin;
}

void klx_follower_relabel(struct klx_follower *follower, struct klx_followed_origin *origin,
                          const struct klx_labels *labels)
{
    klx_map_remove(&follower->by_key, klx_str_of(origin->key));
    origin->former_key = origin->key;
    origin->key = text_of(labels);
    klx_labels_free(&origin->labels);
    klx_labels_merge(&origin->labels, labels);
    klx_map_put(&follower->by_key, klx_str_of(origin->key), origin);
}

void klx_follower_remove(struct klx_follower *follower, size_t index)
{
    struct klx_followed_origin **slot = &follower->origins.items[index];
    struct klx_followed_origin *origin = *slot;
    memmove(slot, slot + 1, (--follower->origins.count - index) * sizeof *slot);
    klx_map_remove(&follower->by_key, klx_str_of(origin->key));
    origin->backend->kind->free(origin->backend);
    klx_labels_free(&origin->labels);
    free(origin->key);
    free(origin->former_key);
    free(origin);
}

static void remove_all(struct klx_follower *follower)
{
    while (follower->origins.count > 0)
        klx_follower_remove(follower, follower->origins.count - 1);
}

static void add_if_stream(struct klx_follower *follower, size_t index)
{
    struct klx_followed_source *source = &follower->sources.items[index];
    const char *target = source->config->target;
    struct klx_labels labels = {0};
    source->feed = source->config->kind->open_feed(target, follower->epoll, &labels);
    source->is_feed = source->feed != NULL;
    if (!source->is_feed)
        return;

    char *key = klx_source_relabel(source, &labels);
    if (klx_map_get(&follower->by_key, klx_str_of(key))) {
        klx_fail(&source->problem, "%s: has the same labels as an earlier source, %s", target, key);
        source->feed->kind->free(source->feed);
        source->feed = NULL;
    } else {
        klx_follower_add(follower, &labels, index, source->feed);
    }
    klx_labels_free(&labels);
    free(key);
}

void klx_follower_reset(struct klx_follower *follower)
{
    remove_all(follower);
    for (size_t i = 0; i < follower->sources.count; i++)
        add_if_stream(follower, i);
}

static struct klx_follow_options with_defaults(struct klx_follow_options options)
{
    options.sources = NULL;
    options.max_origins = options.max_origins ? options.max_origins : DEFAULT_MAX_ORIGINS;
    options.forget_after = options.forget_after ? options.forget_after : DEFAULT_FORGET_AFTER;
    options.journalctl = klx_strdup(options.journalctl ? options.journalctl : "journalctl");
    return options;
}

struct klx_follower *klx_follower_new(const struct klx_follow_options *options)
{
    struct klx_follower *follower = klx_alloc(1, sizeof *follower);
    follower->options = with_defaults(*options);
    follower->epoll = klx_descriptor_or_exit(epoll_create1(EPOLL_CLOEXEC));
    follower->scratch = klx_realloc(NULL, KLX_SCRATCH, 1);
    klx_watcher_open(&follower->watcher, follower->epoll, !options->poll);
    for (size_t i = 0; i < options->source_count; i++) {
        const struct klx_source *source = &options->sources[i];
        if (klx_source_is_log(source))
            KLX_PUSH(follower->sources,
                     (struct klx_followed_source){.config = klx_source_copy(source),
                                                  .signature = klx_source_signature(source)});
    }
    return follower;
}

void klx_follower_free(struct klx_follower *follower)
{
    if (!follower)
        return;
    remove_all(follower);
    KLX_EACH (source, follower->sources) {
        klx_source_free(source->config);
        free(source->why);
    }
    klx_map_free(&follower->by_key, NULL);
    klx_watcher_close(&follower->watcher);
    close(follower->epoll);
    free(follower->origins.items);
    free(follower->sources.items);
    free((char *)follower->options.journalctl);
    free(follower->scratch);
    free(follower);
}
