#include "scopes.h"

#include "klaxon/base/map.h"

#define AGREE_WITHIN (5 * KLX_SECOND)

static klx_str label_of(const struct klx_merger_member *member, const char *name)
{
    return klx_labels_view(klx_engine_labels(member->engine), name);
}

void klx_roster_fill(struct klx_roster *roster, const struct klx_merger_members *members)
{
    roster->count = 0;
    KLX_EACH (member, *members)
        KLX_PUSH(*roster, (struct klx_located){
                              member, {label_of(member, "cluster"), label_of(member, "node")}});

    klx_str several = KLX_STR("");
    struct klx_map only_node = {0}; /* by cluster */
    KLX_EACH (stream, *roster) {
        struct klx_location *location = &stream->location;
        if (!location->node.len)
            continue;
        const klx_str *known = klx_map_get(&only_node, location->cluster);
        bool agrees = !known || klx_str_equal(*known, location->node);
        klx_map_put(&only_node, location->cluster, agrees ? &location->node : &several);
    }
    KLX_EACH (stream, *roster) {
        const klx_str *node = klx_map_get(&only_node, stream->location.cluster);
        if (node && !stream->location.node.len)
            stream->location.node = *node;
    }
    klx_map_free(&only_node, NULL);
}

bool klx_same_scope(enum klx_scope scope, struct klx_location a, struct klx_location b)
{
    return klx_str_equal(a.cluster, b.cluster) &&
           (scope == KLX_SCOPE_CLUSTER || klx_str_equal(a.node, b.node));
}

static bool runs_in(const struct klx_located *stream, enum klx_scope scope,
                    struct klx_location location)
{
    return klx_engine_now(stream->member->engine) != KLX_NEVER &&
           klx_same_scope(scope, stream->location, location);
}

struct klx_labels klx_shared_labels(const struct klx_roster *roster, enum klx_scope scope,
                                    struct klx_location location)
{
    struct klx_labels shared = {0};
    bool is_first = true;
    KLX_EACH (stream, *roster) {
        if (stream->member->is_klaxon || !runs_in(stream, scope, location))
            continue;
        if (is_first)
            klx_labels_merge(&shared, klx_engine_labels(stream->member->engine));
        is_first = false;
        for (size_t i = shared.count; i-- > 0;)
            if (!klx_str_is(label_of(stream->member, shared.items[i].name), shared.items[i].value))
                klx_labels_set(&shared, shared.items[i].name, KLX_STR(""));
    }
    klx_labels_set(&shared, "cluster", location.cluster);
    if (scope == KLX_SCOPE_NODE)
        klx_labels_set(&shared, "node", location.node);
    return shared;
}

static int compare_times(const void *a, const void *b)
{
    return KLX_ORDER(*(const klx_time *)a, *(const klx_time *)b);
}

klx_time klx_shared_clock(const struct klx_roster *roster, enum klx_scope scope,
                          struct klx_location location, klx_time wall)
{
    KLX_VEC(klx_time) clocks = {0};
    bool all_live = wall != KLX_NEVER;
    KLX_EACH (stream, *roster) {
        if (!stream->member->is_klaxon && runs_in(stream, scope, location))
            KLX_PUSH(clocks, klx_engine_now(stream->member->engine));
        all_live &= stream->member->read_to == KLX_NEVER;
    }
    if (!clocks.count)
        return wall;
    klx_sort(clocks.items, clocks.count, sizeof *clocks.items, compare_times);
    klx_time latest = clocks.items[clocks.count - 1], median = clocks.items[(clocks.count - 1) / 2];
    klx_time latest_agreeing = median;
    size_t agreeing = 0;
    KLX_EACH (clock, clocks) {
        if (llabs(*clock - median) < AGREE_WITHIN) {
            latest_agreeing = *clock;
            agreeing++;
        }
    }
    free(clocks.items);
    /* A majority knows the time better than klaxon's own clock, which may have stepped. */
    bool has_majority = all_live && 2 * agreeing > clocks.count;
    return KLX_MIN(has_majority ? latest_agreeing : latest, KLX_MAX(wall, median));
}
