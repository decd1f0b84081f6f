/* Whose logs a rule sees: its own `logs`, or for a rule of the pack the `control_plane` lists. */
#include "rule_reader.h"
#include "rules/expr/expr_tree.h"

/* A log is chosen by its component alone, so that the choice can be made before it is read. */
static const struct klx_named_field component = {
    .name = "component",
    .field = {.slot = KLX_F_COMPONENT},
    .kind = KLX_STRING,
    .label = "component",
};
static const struct klx_type any_log = {.name = "logs", .fields = {&component, 1}};

klx_node_vec klx_control_plane_nodes(const struct klx_loader *loader)
{
    klx_node_vec all = {0};
    KLX_EACH (file, loader->files) {
        KLX_EACH (root, *klx_yaml_documents((*file)->yaml)) {
            struct klx_yaml_nodes nodes = klx_yaml_one_or_list(klx_yaml_get(root, "control_plane"));
            KLX_EACH (node, nodes)
                KLX_PUSH(all, *node);
        }
    }
    return all;
}

/* An expression that holds if one of the nodes' does; NULL if there is none. */
static const struct klx_expr *read_any(struct klx_loader *loader, struct klx_params *params,
                                       struct klx_yaml_nodes nodes)
{
    struct klx_env env = {loader->store, loader->diagnostics, &any_log, .params = params};
    KLX_VEC(const struct klx_expr *) choices = {0};
    KLX_EACH (node, nodes) {
        const struct klx_expr *choice = klx_expr_read(&env, node);
        if (choice)
            KLX_PUSH(choices, choice);
    }
    const struct klx_expr *any =
        choices.count ? klx_expr_join(loader->store, KLX_OP_OR, choices.items, choices.count)
                      : NULL;
    free(choices.items);
    return any;
}

const struct klx_expr *klx_read_control_plane(struct klx_loader *loader)
{
    klx_node_vec nodes = klx_control_plane_nodes(loader);
    const struct klx_expr *any =
        read_any(loader, NULL, (struct klx_yaml_nodes){nodes.items, nodes.count});
    free(nodes.items);
    if (!any)
        return NULL;
    struct klx_expr *named = klx_arena_copy(&loader->store->arena, any, 1, sizeof *any);
    named->text = "control_plane"; /* the lists themselves would fill half a screen */
    return named;
}

void klx_read_logs(struct klx_rule_reader *reader, const struct klx_expr *control_plane)
{
    const struct klx_yaml_node *own = klx_yaml_get(reader->node, "logs");
    if (own)
        reader->rule->logs =
            read_any(reader->loader, reader->env.params, klx_yaml_one_or_list(own));
    else if (reader->rule->of_pack)
        reader->rule->logs = control_plane;
}
