#include "bundle.h"

#include <unistd.h>

#include "klaxon/base/path.h"
#include "klaxon/input/reader.h"
#include "klaxon/kube/bundles.h"
#include "klaxon/kube/components.h"
#include "klaxon/kube/manifest.h"

enum {
    LONGEST_POD_MANIFEST = 256 * 1024
};

static char *below_root(const struct klx_layout_match *match, const char *name)
{
    return klx_format("%.*s%s", KLX_FMT(match->root), name);
}

static bool has_marker(const struct klx_layout_match *match)
{
    if (!match->layout->marker)
        return true;
    char *path = below_root(match, match->layout->marker);
    bool has = access(path, F_OK) == 0;
    free(path);
    return has;
}

static bool next_match(const char *path, struct klx_layout_match *match)
{
    while (klx_layout_next_match(klx_str_of(path), match))
        if (has_marker(match))
            return true;
    return false;
}

static bool is_of_logs(const struct klx_layout *layout)
{
    return layout->kind == KLX_LOG_OF_CLUSTER || layout->kind == KLX_LOG_OF_NODE;
}

bool klx_bundle_excludes_file(const char *path)
{
    struct klx_layout_match match = {0};
    return next_match(path, &match) && !is_of_logs(match.layout);
}

bool klx_bundle_excludes_directory(const char *path)
{
    char *prefix = klx_format("%s/", path);
    struct klx_layout_match match = {0};
    bool excluded = next_match(prefix, &match) && match.layout->kind == KLX_NO_LOGS_BELOW;
    free(prefix);
    return excluded;
}

static void take_node_from_manifest(const struct klx_layout_match *match, struct klx_labels *labels)
{
    klx_str above = klx_str_between(match->root.ptr, match->pod.ptr);
    char *path =
        klx_format("%.*s%.*s/%.*s.yaml", KLX_FMT(above), KLX_FMT(match->pod), KLX_FMT(match->pod));
    struct klx_buf manifest = {.limit = LONGEST_POD_MANIFEST};
    klx_read_head(path, &manifest);
    klx_str node = klx_node_in_pod_manifest(klx_buf_view(&manifest));
    if (node.len)
        klx_labels_set(labels, "node", node);
    klx_buf_free(&manifest);
    free(path);
}

static void name_container(struct klx_labels *labels)
{
    char *component = klx_str_dup(klx_component_of_container(klx_labels_view(labels, "pod"),
                                                             klx_labels_view(labels, "component")));
    klx_labels_set(labels, "component", klx_str_of(component));
    free(component);
}

/* Files that lie together and are named after components are taken to belong together. */
static struct klx_bundle_place place_without_layout(const struct klx_log_name *name)
{
    const char *component = klx_labels_get(&name->labels, "component");
    if (!component)
        return (struct klx_bundle_place){0};
    klx_str directory = klx_path_directory(klx_str_of(name->unrotated));
    for (klx_str rest = klx_str_head(directory, directory.len - 1); rest.len;) {
        klx_str last = klx_path_eat_name(&rest);
        if (!klx_str_is(last, "logs") && !klx_component_of_directory(last).len)
            break;
        directory.len = rest.len + 1;
    }
    return (struct klx_bundle_place){klx_str_dup(directory), .node = KLX_NODE_PERHAPS};
}

struct klx_bundle_place klx_bundle_place_of(struct klx_log_name *name)
{
    struct klx_layout_match match = {0};
    bool found;
    while ((found = next_match(name->unrotated, &match)) && !is_of_logs(match.layout))
        continue;
    /* This machine's /var/log may hold the logs of any number of others. */
    if (!found || klx_str_is(match.root, "/"))
        return place_without_layout(name);

    const struct klx_layout *layout = match.layout;
    klx_layout_set_labels(&match, &name->labels);
    if (name->pod || (match.pod.len && match.container.len))
        name_container(&name->labels);
    if (layout->has_pod_manifest) {
        take_node_from_manifest(&match, &name->labels);
        /* The container's directory also holds previous.insecure.log and rotated/. */
        free(name->origin_key);
        name->origin_key =
            klx_str_dup(klx_str_between(match.root.ptr, match.container.ptr + match.container.len));
    }
    return (struct klx_bundle_place){
        .root = klx_str_dup(match.root),
        .node = layout->kind == KLX_LOG_OF_NODE ? KLX_NODE_SURELY : KLX_NODE_NOT,
        .is_of_one_component =
            klx_labels_get(&name->labels, "component") &&
            (name->pod || match.pod.len || match.container.len || match.unit.len),
        .part_of = layout->part_of ? below_root(&match, layout->part_of) : NULL,
    };
}

void klx_bundle_place_free(struct klx_bundle_place *place)
{
    free(place->root);
    free(place->part_of);
    *place = (struct klx_bundle_place){0};
}
