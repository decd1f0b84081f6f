/* libyaml's events to a tree. Its own loader has no limits and does not merge. */
#include <yaml.h>

#include "file.h"
#include "klaxon/base/map.h"

enum {
    BYTES_PER_NODE = 32
};

typedef KLX_VEC(struct klx_yaml_node) node_vec;

struct anchor {
    struct klx_yaml_node node;
    size_t weight; /* what each alias of it adds to the builder's */
};

struct builder {
    struct klx_yaml_file *file;
    klx_str input;
    yaml_parser_t parser;
    yaml_event_t event;
    struct klx_map anchors;
    size_t weight; /* nodes so far, as if aliases were copies */
    unsigned depth;
};

static bool read_node(struct builder *builder, const char *name, struct klx_yaml_node *node);

static bool next_event(struct builder *builder)
{
    yaml_event_delete(&builder->event);
    if (yaml_parser_parse(&builder->parser, &builder->event))
        return true;
    klx_yaml_report_syntax(builder->file, &builder->parser, builder->input);
    return false;
}

static void keep_items(struct builder *builder, struct klx_yaml_node *node, node_vec *items)
{
    node->items =
        klx_arena_copy(&builder->file->arena, items->items, items->count, sizeof *items->items);
    node->count = items->count;
    free(items->items);
}

static bool read_scalar(struct builder *builder, struct klx_yaml_node *node)
{
    static const char styles[] = {
        [YAML_SINGLE_QUOTED_SCALAR_STYLE] = '\'',
        [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = '"',
        [YAML_LITERAL_SCALAR_STYLE] = '|',
        [YAML_FOLDED_SCALAR_STYLE] = '>',
    };
    const yaml_event_t *event = &builder->event;
    klx_str text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && !klx_str_starts(klx_str_of(tag), KLX_STR("tag:yaml.org,"))) {
        klx_yaml_fail(node, "YAML takes a leading ! for a tag, and klaxon has no tags");
        return klx_yaml_hint(node, "put the value in quotes; in an expression, write `not` for !");
    }
    if (klx_str_find_byte(text, '\0') != KLX_NOT_FOUND)
        return klx_yaml_fail(node, "text may not hold a NUL character");

    node->style = styles[event->data.scalar.style];
    node->text = klx_arena_keep(&builder->file->arena, text);
    bool null = !text.len || klx_str_is(text, "~") || strcasecmp(node->text.ptr, "null") == 0;
    node->kind = null && !node->style && !tag ? KLX_YAML_NULL : KLX_YAML_SCALAR;
    builder->weight += text.len / BYTES_PER_NODE;
    return true;
}

static bool read_alias(struct builder *builder, struct klx_yaml_node *node)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    const struct anchor *anchor = klx_map_get(&builder->anchors, klx_str_of(name));
    if (!anchor) {
        klx_yaml_fail(node, "this alias has no anchor before it");
        return klx_yaml_hint(node, "a value that starts with * needs quotes around it");
    }
    builder->weight += anchor->weight;
    if (builder->weight > KLX_YAML_MAX_NODES)
        return klx_yaml_fail(node, "aliases expand this file beyond the limit of %d values",
                             KLX_YAML_MAX_NODES);
    *node = anchor->node;
    return true;
}

static bool read_items(struct builder *builder, const char *name, node_vec *items)
{
    while (next_event(builder)) {
        if (builder->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        struct klx_yaml_node item;
        if (!read_node(builder, name, &item))
            return false;
        KLX_PUSH(*items, item);
    }
    return false;
}

static bool read_list(struct builder *builder, struct klx_yaml_node *node)
{
    node_vec items = {0};
    node->kind = KLX_YAML_LIST;
    node->style = builder->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE ? '[' : 0;
    bool valid = read_items(builder, node->name, &items);
    keep_items(builder, node, &items);
    return valid;
}

struct map_in_progress {
    node_vec values;
    node_vec merged;
    struct klx_map keys;
};

/* Returns the key that the map already has under that name, or adds the value. */
static const struct klx_yaml_node *add_value(struct map_in_progress *map,
                                             const struct klx_yaml_node *value)
{
    const struct klx_yaml_node *earlier = klx_map_get(&map->keys, value->key->text);
    if (!earlier) {
        klx_map_put(&map->keys, value->key->text, (void *)value->key);
        KLX_PUSH(map->values, *value);
    }
    return earlier;
}

static bool add_merged(struct map_in_progress *map, const struct klx_yaml_node *value)
{
    if (value->kind == KLX_YAML_MAP) {
        KLX_PUSH(map->merged, *value);
        return true;
    }
    bool maps = value->kind == KLX_YAML_LIST;
    KLX_EACH (item, *value) {
        maps = maps && item->kind == KLX_YAML_MAP;
        KLX_PUSH(map->merged, *item);
    }
    return maps || klx_yaml_fail(value->key, "`<<` must be given a map or a list of maps");
}

static bool read_entry(struct builder *builder, const char *name, struct map_in_progress *map)
{
    struct klx_yaml_node *key = klx_arena_alloc(&builder->file->arena, 1, sizeof *key);
    if (!read_node(builder, name, key))
        return false;
    if (key->kind == KLX_YAML_LIST || key->kind == KLX_YAML_MAP) {
        klx_yaml_fail(key, "not valid YAML: a key must be text");
        return klx_yaml_hint(key,
                             "put text with {{ }} in quotes, or YAML takes the braces for a map");
    }
    key->kind = KLX_YAML_SCALAR;

    struct klx_yaml_node value;
    if (!next_event(builder) || !read_node(builder, key->text.ptr, &value))
        return false;
    value.key = key;
    if (!key->style && klx_str_is(key->text, "<<"))
        return add_merged(map, &value);

    const struct klx_yaml_node *earlier = add_value(map, &value);
    if (earlier) {
        klx_yaml_fail(key, "duplicate key `%s`", key->text.ptr);
        klx_yaml_hint(key, "it is also on line %u: join the two, or remove one", earlier->line);
    }
    return true;
}

static bool read_entries(struct builder *builder, const char *name, struct map_in_progress *map)
{
    while (next_event(builder)) {
        if (builder->event.type == YAML_MAPPING_END_EVENT)
            return true;
        if (!read_entry(builder, name, map))
            return false;
    }
    return false;
}

static bool read_map(struct builder *builder, struct klx_yaml_node *node)
{
    struct map_in_progress map = {0};
    node->kind = KLX_YAML_MAP;
    node->style = builder->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE ? '[' : 0;
    bool valid = read_entries(builder, node->name, &map);
    for (size_t i = 0; valid && i < map.merged.count; i++)
        KLX_EACH (value, map.merged.items[i])
            add_value(&map, value);

    keep_items(builder, node, &map.values);
    free(map.merged.items);
    klx_map_free(&map.keys, NULL);
    return valid;
}

static const char *anchor_of(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return (const char *)event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return (const char *)event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT:
        return (const char *)event->data.mapping_start.anchor;
    default:
        return NULL;
    }
}

static bool read_content(struct builder *builder, struct klx_yaml_node *node)
{
    switch (builder->event.type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(builder, node);
    case YAML_ALIAS_EVENT:
        return read_alias(builder, node);
    case YAML_SEQUENCE_START_EVENT:
        return read_list(builder, node);
    default:
        return read_map(builder, node);
    }
}

/* Reads the node that the current event starts. */
static bool read_node(struct builder *builder, const char *name, struct klx_yaml_node *node)
{
    struct klx_yaml_file *file = builder->file;
    *node = (struct klx_yaml_node){
        .line = (unsigned)builder->event.start_mark.line + 1,
        .column = (unsigned)builder->event.start_mark.column + 1 + file->margin,
        .file = file,
        .name = name,
    };
    size_t weight_before = builder->weight++;
    if (builder->weight > KLX_YAML_MAX_NODES)
        return klx_yaml_fail(node, "the file has more than the limit of %d values",
                             KLX_YAML_MAX_NODES);
    if (builder->depth == KLX_YAML_MAX_DEPTH)
        return klx_yaml_fail(node, "nested deeper than the limit of %d levels", KLX_YAML_MAX_DEPTH);

    const char *anchor_name = anchor_of(&builder->event);
    if (anchor_name)
        anchor_name = klx_arena_strdup(&file->arena, klx_str_of(anchor_name));
    builder->depth++;
    bool valid = read_content(builder, node);
    builder->depth--;
    node->name = name;
    if (valid && anchor_name) {
        struct anchor anchor = {*node, builder->weight - weight_before};
        klx_map_put(&builder->anchors, klx_str_of(anchor_name),
                    klx_arena_copy(&file->arena, &anchor, 1, sizeof anchor));
    }
    return valid;
}

static bool read_documents(struct builder *builder, node_vec *documents)
{
    while (next_event(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct klx_yaml_node root;
        if (!next_event(builder) || !read_node(builder, NULL, &root))
            return false;
        if (root.kind != KLX_YAML_NULL)
            KLX_PUSH(*documents, root);
    }
    return false;
}

bool klx_yaml_build_tree(struct klx_yaml_file *file)
{
    struct klx_buf dedented = {0};
    if (file->margin)
        klx_yaml_add_dedented(&dedented, file);
    struct builder builder = {
        .file = file,
        .input = klx_buf_view(file->margin ? &dedented : &file->source),
    };
    if (!yaml_parser_initialize(&builder.parser))
        klx_out_of_memory();
    yaml_parser_set_encoding(&builder.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)builder.input.ptr,
                                 builder.input.len);
    node_vec documents = {0};
    bool valid = read_documents(&builder, &documents);
    keep_items(&builder, &file->documents, &documents);

    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    klx_map_free(&builder.anchors, NULL);
    klx_buf_free(&dedented);
    return valid;
}
