/* A follower's saved state: for each origin one section, with its labels, the signature of its
 * source, the tag of its kind of backend, and a section that is the backend's own. */
#include "follower.h"

enum {
    MOST_SAVED_ORIGINS = 65536
};

static void save_origin(const struct klx_follower *follower,
                        const struct klx_followed_origin *origin, struct klx_buf *out)
{
    bool has_source = origin->source != KLX_NO_SOURCE;
    size_t section = klx_open_section(out);
    klx_labels_save(&origin->labels, out);
    klx_put_uint(out, has_source ? follower->sources.items[origin->source].signature : 0);
    klx_put_uint(out, origin->backend->kind->tag);
    size_t backend = klx_open_section(out);
    origin->backend->kind->save(origin->backend, out);
    klx_close_section(out, backend);
    klx_close_section(out, section);
}

void klx_follower_save(const struct klx_follower *follower, struct klx_buf *out)
{
    klx_put_uint(out, follower->origins.count);
    KLX_EACH (origin, follower->origins)
        save_origin(follower, *origin, out);
}

static size_t source_signed(const struct klx_follower *follower, uint64_t signature)
{
    for (size_t i = 0; i < follower->sources.count; i++)
        if (follower->sources.items[i].signature == signature &&
            !follower->sources.items[i].is_feed)
            return i;
    return KLX_NO_SOURCE;
}

/* The pipe or journal that was saved with `labels`, which its source has changed since; or NULL. */
static struct klx_followed_origin *relabelled_feed(const struct klx_follower *follower,
                                                   const struct klx_labels *labels, uint64_t tag)
{
    const char *name = klx_labels_get(labels, "source");
    KLX_EACH (origin, follower->origins)
        if (name && !(*origin)->resumed && (*origin)->backend->kind->tag == tag &&
            klx_str_is(klx_labels_view(&(*origin)->labels, "source"), name))
            return *origin;
    return NULL;
}

/* A file set whose source has changed is kept until the first rescan, which may find its labels
 * under another. A pipe or a journal has its origin already, or no longer has one. */
static bool load_origin(struct klx_follower *follower, struct klx_decoder *in)
{
    struct klx_labels labels = {0};
    klx_labels_load(&labels, in);
    size_t source = source_signed(follower, klx_get_uint(in));
    uint64_t tag = klx_get_uint(in);
    struct klx_decoder backend = klx_get_section(in);

    struct klx_buf key = {0};
    klx_labels_add_text(&key, &labels);
    struct klx_followed_origin *origin = klx_map_get(&follower->by_key, klx_buf_view(&key));
    if (!origin && tag == klx_file_set_kind.tag)
        origin = klx_follower_add(follower, &labels, source, klx_file_set_new());
    if (!origin && (origin = relabelled_feed(follower, &labels, tag)))
        origin->former_key = klx_str_dup(klx_buf_view(&key));
    if (origin && !origin->resumed && tag == origin->backend->kind->tag) {
        origin->backend->kind->load(origin->backend, &backend);
        origin->resumed = true;
    }
    klx_buf_free(&key);
    klx_labels_free(&labels);
    return !in->failed && !backend.failed;
}

bool klx_follower_open(struct klx_follower *follower, klx_str saved)
{
    klx_follower_reset(follower);
    if (!saved.len)
        return true;
    struct klx_decoder in = {.rest = saved};
    for (size_t left = klx_get_count(&in, MOST_SAVED_ORIGINS); left > 0 && !in.failed; left--) {
        struct klx_decoder section = klx_get_section(&in);
        in.failed |= !load_origin(follower, &section);
    }
    if (in.failed)
        klx_follower_reset(follower);
    return !in.failed;
}
