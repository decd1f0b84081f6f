#include "klaxon/input/source.h"

#include "klaxon/http/credentials.h"

struct source_copy {
    struct klx_source source;
    struct klx_arena arena;
};

uint64_t klx_source_signature(const struct klx_source *source)
{
    struct klx_buf text = {0};
    klx_put_uint(&text, source->kind->number);
    klx_put_bytes(&text, klx_str_of(source->target));
    klx_labels_save(&source->labels, &text);
    for (size_t i = 0; i < source->drop_label_count; i++)
        klx_put_bytes(&text, klx_str_of(source->drop_labels[i]));
    uint64_t signature = klx_str_hash(klx_buf_view(&text));
    klx_buf_free(&text);
    return signature;
}

void klx_source_drop_labels(const struct klx_source *source, struct klx_labels *labels)
{
    for (size_t i = 0; i < source->drop_label_count; i++)
        klx_labels_set(labels, source->drop_labels[i], KLX_STR(""));
}

static const char *const *copy_texts(struct klx_arena *arena, const char *const *texts,
                                     size_t count)
{
    const char **copies = klx_arena_alloc(arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i] = klx_arena_text(arena, texts[i]);
    return copies;
}

struct klx_source *klx_source_copy(const struct klx_source *source)
{
    struct source_copy *owner = klx_alloc(1, sizeof *owner);
    struct klx_arena *arena = &owner->arena;
    struct klx_source *copy = &owner->source;
    *copy = *source;
    copy->name = klx_arena_text(arena, source->name);
    copy->target = klx_arena_text(arena, source->target);
    copy->labels = (struct klx_labels){0};
    klx_labels_merge(&copy->labels, &source->labels);
    copy->drop_labels = copy_texts(arena, source->drop_labels, source->drop_label_count);
    copy->series.items = copy_texts(arena, source->series.items, source->series.count);

    klx_http_options_keep(&copy->http, arena);
    return copy;
}

void klx_source_free(struct klx_source *copy)
{
    if (!copy)
        return;
    klx_labels_free(&copy->labels);
    klx_arena_free(&((struct source_copy *)copy)->arena);
    free(copy);
}
