/* A rule as a file of its own: its YAML, with overrides and `--set` worked in. */
#include "rule_reader.h"
#include "rules/expr/lexer.h"

struct excerpt {
    struct klx_loader *loader;
    const struct klx_rule_decl *decl;
    klx_node_vec definitions;
    bool *visited; /* by klx_type_id */
};

static struct klx_yaml_node scalar(const char *text, char style)
{
    return (struct klx_yaml_node){KLX_YAML_SCALAR, style, .text = klx_str_of(text)};
}

/* Takes the items. */
static struct klx_yaml_node collection(struct excerpt *excerpt, enum klx_yaml_kind kind, char style,
                                       klx_node_vec items)
{
    struct klx_yaml_node node = {.kind = kind, .style = style};
    KLX_KEEP(&excerpt->loader->scratch, node, items);
    return node;
}

static void put(struct excerpt *excerpt, klx_node_vec *map, const char *key,
                struct klx_yaml_node value)
{
    struct klx_yaml_node name = scalar(key, 0);
    value.key = klx_arena_copy(&excerpt->loader->scratch, &name, 1, sizeof name);
    KLX_PUSH(*map, value);
}

static void put_unless_empty(struct excerpt *excerpt, klx_node_vec *map, const char *key,
                             struct klx_yaml_node value)
{
    if (value.count)
        put(excerpt, map, key, value);
}

static struct klx_yaml_node params(struct excerpt *excerpt)
{
    klx_node_vec map = {0};
    KLX_EACH (param, excerpt->decl->params) {
        klx_node_vec values = {0};
        KLX_EACH (text, param->values) {
            /* Quotes keep a string from being read back as something else. */
            bool misleads =
                !**text || strcasecmp(*text, "null") == 0 || strcmp(*text, "~") == 0 ||
                (param->kind == KLX_STRING && klx_kind_by_looks(klx_str_of(*text)) != KLX_STRING);
            KLX_PUSH(values, scalar(*text, misleads ? '"' : 0));
        }
        struct klx_yaml_node list = collection(excerpt, KLX_YAML_LIST, '[', values);
        put(excerpt, &map, param->name, param->is_list ? list : list.items[0]);
    }
    return collection(excerpt, KLX_YAML_MAP, 0, map);
}

static struct klx_yaml_node exceptions(struct excerpt *excerpt)
{
    klx_node_vec list = {0};
    KLX_EACH (layer, excerpt->decl->layers) {
        struct klx_yaml_nodes nodes = klx_yaml_one_or_list(klx_yaml_get(layer->node, "except"));
        KLX_EACH (node, nodes)
            KLX_PUSH(list, *node);
    }
    return collection(excerpt, KLX_YAML_LIST, 0, list);
}

/* That of the last layer that has the key, or NULL. */
static const struct klx_yaml_node *value_in_force(const struct klx_rule_decl *decl, const char *key)
{
    const struct klx_yaml_node *value = NULL;
    for (size_t i = decl->layers.count; !value && i-- > 0;)
        value = klx_yaml_get(decl->layers.items[i].node, key);
    return value;
}

static struct klx_yaml_node rule(struct excerpt *excerpt)
{
    const struct klx_rule_decl *decl = excerpt->decl;
    klx_node_vec map = {0};
    for (const struct klx_yaml_key *key = klx_key_tables[KLX_KEYS_RULE].keys; key->name; key++) {
        const char *name = key->name;
        const struct klx_yaml_node *last = value_in_force(decl, name);
        if (strcmp(name, "params") == 0)
            put_unless_empty(excerpt, &map, name, params(excerpt));
        else if (strcmp(name, "except") == 0)
            put_unless_empty(excerpt, &map, name, exceptions(excerpt));
        else if (strcmp(name, "labels") == 0 || strcmp(name, "annotations") == 0)
            put_unless_empty(excerpt, &map, name,
                             collection(excerpt, KLX_YAML_MAP, 0, klx_layered_entries(decl, name)));
        else if (last)
            put(excerpt, &map, name, *last);
        else if (strcmp(name, "logs") == 0 && decl->entry.file->of_pack)
            put(excerpt, &map, name,
                collection(excerpt, KLX_YAML_LIST, 0, klx_control_plane_nodes(excerpt->loader)));
    }
    return collection(excerpt, KLX_YAML_MAP, 0, map);
}

/* Collects the user's definitions of the type that `node` names, and of its ancestors. The same is
 * done for the nodes up to `depth` levels below it, such as a rule's `until`. */
static void collect_definitions(struct excerpt *excerpt, const struct klx_yaml_node *node,
                                unsigned depth)
{
    const struct klx_yaml_node *name = klx_yaml_get(node, "from");
    name = name ? name : klx_yaml_get(node, "event");
    const struct klx_type_decl *type =
        name ? klx_map_get(&excerpt->loader->types_by_name, name->text) : NULL;
    if (type && !excerpt->visited[type->id]) {
        excerpt->visited[type->id] = true;
        KLX_EACH (entry, type->definitions) {
            collect_definitions(excerpt, entry->node, 0);
            if (!entry->file->builtin)
                KLX_PUSH(excerpt->definitions, *entry->node);
        }
    }
    for (size_t i = 0; depth > 0 && i < node->count; i++)
        collect_definitions(excerpt, &node->items[i], depth - 1);
}

static void add_section(struct excerpt *excerpt, struct klx_buf *out, const char *key,
                        klx_node_vec items)
{
    klx_node_vec map = {0};
    put(excerpt, &map, key, collection(excerpt, KLX_YAML_LIST, 0, items));
    struct klx_yaml_node section = collection(excerpt, KLX_YAML_MAP, 0, map);
    if (!section.items[0].count)
        return;
    klx_buf_add_text(out, out->len ? "\n" : "");
    klx_yaml_add_text(out, &section);
}

static char *show_type(struct klx_loader *loader, const struct klx_type_decl *type)
{
    klx_node_vec definitions = {0};
    KLX_EACH (entry, type->definitions)
        KLX_PUSH(definitions, *entry->node);
    struct klx_buf out = {0};
    add_section(&(struct excerpt){.loader = loader}, &out, "events", definitions);
    return klx_buf_take(&out);
}

char *klx_show_rule(struct klx_loader *loader, klx_str id)
{
    const struct klx_rule_decl *decl = klx_map_get(&loader->decls_by_id, id);
    const struct klx_type_decl *type = klx_map_get(&loader->types_by_name, id);
    if (!decl && type && type->definitions.count)
        return show_type(loader, type);
    if (!decl) {
        klx_diagnose_error(loader->diagnostics, (struct klx_position){0}, "unknown rule `%.*s`",
                           KLX_FMT(id));
        klx_hint_at_rules(loader, id);
        return NULL;
    }
    struct excerpt excerpt = {
        .loader = loader,
        .decl = decl,
        .visited = klx_arena_alloc(&loader->scratch, loader->types.count, sizeof(bool)),
    };
    klx_node_vec signals = {0}, rules = {0};
    KLX_PUSH(rules, rule(&excerpt));
    collect_definitions(&excerpt, decl->entry.node, 2);

    const struct klx_yaml_node *needs = klx_yaml_get(decl->entry.node, "needs");
    const struct klx_signal_decl *signal =
        needs ? klx_map_get(&loader->signals_by_name, needs->text) : NULL;
    if (signal && !signal->entry->file->builtin) {
        KLX_PUSH(signals, *signal->entry->node);
        collect_definitions(&excerpt, signal->entry->node, 2);
    }
    struct klx_buf out = {0};
    add_section(&excerpt, &out, "events", excerpt.definitions);
    add_section(&excerpt, &out, "signals", signals);
    add_section(&excerpt, &out, "rules", rules);
    return klx_buf_take(&out);
}
