#include "wording.h"

enum {
    MOST_NODES_IN_TITLE = 3
};

static void note_node(struct klx_map *nodes, const struct klx_labels *labels)
{
    if (klx_labels_view(labels, "node").len)
        klx_map_put(nodes, klx_labels_view(labels, "node"), nodes);
}

struct klx_node_counts klx_count_nodes(const struct klx_incident_context *context)
{
    struct klx_node_counts counts = {0};
    KLX_EACH (origin, context->origins) {
        struct klx_map *nodes =
            klx_map_get(&counts.by_cluster, klx_labels_view(*origin, "cluster"));
        if (!nodes) {
            nodes = klx_alloc(1, sizeof *nodes);
            klx_map_put(&counts.by_cluster, klx_labels_view(*origin, "cluster"), nodes);
        }
        note_node(nodes, *origin);
    }
    return counts;
}

static void nodes_free(void *nodes)
{
    klx_map_free(nodes, NULL);
    free(nodes);
}

void klx_node_counts_free(struct klx_node_counts *counts)
{
    klx_map_free(&counts->by_cluster, nodes_free);
}

static bool continues_name(char c)
{
    return klx_is_letter(c) || klx_is_digit(c) || c == '-';
}

/* "cp-10" does not name cp-1. */
static bool names(const char *text, const char *node)
{
    for (const char *at = strstr(text, node); at; at = strstr(at + 1, node))
        if ((at == text || !continues_name(at[-1])) && !continues_name(at[strlen(node)]))
            return true;
    return false;
}

static char *title_of(const struct klx_incident *incident)
{
    const char *summary = klx_labels_get(&incident->cause->annotations, "summary");
    struct klx_buf title = {0};
    klx_buf_add_text(&title, summary ? summary : klx_alert_name(incident->cause));

    size_t count = incident->nodes.count, named = 0;
    KLX_EACH (node, incident->nodes)
        named += names(klx_buf_text(&title), *node);
    if (named == count)
        return klx_buf_take(&title);

    if (count > MOST_NODES_IN_TITLE)
        klx_buf_printf(&title, " on %zu nodes", count);
    for (size_t i = 0; count <= MOST_NODES_IN_TITLE && i < count; i++) {
        klx_buf_add_text(&title, i == 0 ? " on " : i + 1 < count ? ", " : " and ");
        klx_buf_add_text(&title, incident->nodes.items[i]);
    }
    return klx_buf_take(&title);
}

/* Those where the cause lies or, if it lies on none, those that suffer. */
static size_t nodes_reached(const struct klx_incident *incident)
{
    struct klx_map nodes = {0};
    KLX_EACH (member, incident->alerts)
        note_node(&nodes, &member->alert->labels);
    size_t suffering = nodes.count;
    klx_map_free(&nodes, NULL);
    return incident->nodes.count ? incident->nodes.count : suffering;
}

/* The `reach` of the gravest alert that has one. */
static const char *stated_reach(const struct klx_incident *incident)
{
    const struct klx_alert *gravest = NULL;
    KLX_EACH (member, incident->alerts)
        if (klx_labels_get(&member->alert->annotations, "reach") &&
            (!gravest || klx_alert_severity(member->alert) > klx_alert_severity(gravest)))
            gravest = member->alert;
    return gravest ? klx_labels_get(&gravest->annotations, "reach") : NULL;
}

static char *reach_of(const struct klx_incident *incident, const struct klx_node_counts *counts)
{
    const struct klx_map *read =
        klx_map_get(&counts->by_cluster, klx_labels_view(&incident->cause->labels, "cluster"));
    size_t known = read ? read->count : 0, reached = nodes_reached(incident);

    struct klx_buf reach = {0};
    if (known == 1)
        klx_buf_add_text(&reach, "seen from one node only");
    else if (known && reached)
        klx_buf_printf(&reach, "%zu of %zu nodes", reached, KLX_MAX(known, reached));
    const char *stated = stated_reach(incident);
    if (stated)
        klx_buf_printf(&reach, "%s%s", reach.len ? "; " : "", stated);
    return reach.len ? klx_buf_take(&reach) : NULL;
}

void klx_incident_word(struct klx_incident *incident, const struct klx_node_counts *counts)
{
    incident->title = title_of(incident);
    incident->reach = reach_of(incident, counts);
}
