/* The `causes` of rule files: read, checked for circles, and followed to their ends. */
#include "loader.h"
#include "rules/expr/hint.h"

enum {
    MOST_SYMPTOMS = 4096, /* that all entries name together */
    MOST_SAME = 8,
    LONGEST_CHAIN = 32,
};

/* An entry as it was written. */
struct declared {
    const struct klx_yaml_node *node;
    struct klx_cause cause;
    struct declared *same_alert; /* the next entry whose cause has this name */
    bool on_path;                /* of the search for circles */
};

struct graph {
    struct klx_loader *loader;
    KLX_VEC(struct declared *) entries;
    struct klx_map by_alert;
    size_t symptoms;
    bool in_builtin_file; /* of the entry that is being read */
};

/* Reading */

static const char **read_texts(struct klx_loader *loader, const struct klx_yaml_node *list,
                               size_t *count)
{
    struct klx_yaml_nodes nodes = klx_yaml_one_or_list(list);
    const char **texts = klx_arena_alloc(&loader->store->arena, nodes.count, sizeof *texts);
    *count = 0;
    KLX_EACH (node, nodes) {
        texts[*count] = klx_loader_text(loader, node);
        *count += texts[*count] != NULL;
    }
    return texts;
}

static void check_label_name(const struct klx_yaml_node *at, const char *name)
{
    if (!klx_label_name_valid(klx_str_of(name)))
        klx_yaml_fail(at, "`%s` is no label name", name);
}

static const char *read_alert_name(const struct graph *graph, const struct klx_yaml_node *node)
{
    struct klx_loader *loader = graph->loader;
    const char *name = klx_loader_text(loader, node);
    /* A user may have replaced a built-in rule with one of another name. */
    if (name && !loader->lost_names && !graph->in_builtin_file &&
        !klx_map_get(&loader->decls_by_alert, klx_str_of(name))) {
        klx_diagnose_warning(loader->diagnostics, klx_yaml_position(node),
                             "no rule gives an alert named `%s`, so this has no effect", name);
        struct klx_hint hint = klx_hint_start(klx_str_of(name));
        for (size_t i = 0; i < loader->decls.count && !loader->diagnostics->full; i++)
            klx_hint_offer(&hint, loader->decls.items[i]->alert);
        klx_hint_finish(&hint, loader->diagnostics, "alerts");
    }
    return name;
}

/* A name, or a map of `alert` and labels. The result has no name after a mistake. */
static struct klx_alert_matcher read_matcher(const struct graph *graph,
                                             const struct klx_yaml_node *node)
{
    struct klx_loader *loader = graph->loader;
    if (!node || node->kind != KLX_YAML_MAP)
        return (struct klx_alert_matcher){.alert = read_alert_name(graph, node)};

    const struct klx_yaml_node *alert = klx_yaml_get(node, "alert");
    if (!alert)
        klx_yaml_fail(node, "an alert with labels needs `alert`: {alert: NAME, component: etcd}");
    struct klx_alert_matcher matcher = {.alert = read_alert_name(graph, alert)};
    KLX_VEC(struct klx_label_matcher) labels = {0};
    struct klx_yaml_nodes entries = klx_yaml_entries(node);
    KLX_EACH (entry, entries) {
        if (entry == alert)
            continue;
        struct klx_label_matcher label = {.name = klx_loader_text(loader, entry->key)};
        check_label_name(entry->key, label.name);
        label.values.items = read_texts(loader, entry, &label.values.count);
        if (!label.values.count)
            klx_yaml_expected(entry, "a value or a list of values");
        KLX_PUSH(labels, label);
    }
    KLX_KEEP(&loader->store->arena, matcher.labels, labels);
    return matcher;
}

static void read_same(struct klx_loader *loader, const struct klx_yaml_node *node,
                      struct klx_cause *cause)
{
    cause->same.items = read_texts(loader, node, &cause->same.count);
    KLX_EACH (name, cause->same)
        check_label_name(node, *name);
    if (cause->same.count > MOST_SAME) {
        klx_yaml_fail(node, "`same` takes at most %d labels", MOST_SAME);
        cause->same.count = 0;
    }
}

static void read_entry(struct graph *graph, const struct klx_yaml_node *node)
{
    struct klx_loader *loader = graph->loader;
    struct klx_cause cause = {.match = read_matcher(graph, klx_yaml_get(node, "cause"))};
    read_same(loader, klx_yaml_get(node, "same"), &cause);
    klx_yaml_bool(klx_yaml_get(node, "planned"), &cause.planned);

    KLX_VEC(struct klx_symptom) explains = {0};
    struct klx_yaml_nodes symptoms = klx_yaml_one_or_list(klx_yaml_get(node, "explains"));
    KLX_EACH (each, symptoms) {
        struct klx_alert_matcher match = read_matcher(graph, each);
        if (++graph->symptoms == MOST_SYMPTOMS + 1)
            klx_yaml_fail(each, "`causes` may name at most %d symptoms in all", MOST_SYMPTOMS);
        if (match.alert && graph->symptoms <= MOST_SYMPTOMS)
            KLX_PUSH(explains,
                     (struct klx_symptom){
                         klx_arena_copy(&loader->store->arena, &match, 1, sizeof match), 1});
    }
    KLX_KEEP(&loader->scratch, cause.explains, explains);
    if (!cause.match.alert || !cause.explains.count)
        return;

    struct declared *entry = klx_arena_alloc(&loader->scratch, 1, sizeof *entry);
    klx_str name = klx_str_of(cause.match.alert);
    *entry = (struct declared){node, cause, klx_map_get(&graph->by_alert, name), false};
    klx_map_put(&graph->by_alert, name, entry);
    KLX_PUSH(graph->entries, entry);
}

/* Chains */

static bool has_text(const char *const *texts, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(texts[i], text) == 0)
            return true;
    return false;
}

static bool exclude_each_other(const struct klx_label_matcher *a, const struct klx_label_matcher *b)
{
    if (strcmp(a->name, b->name) != 0)
        return false;
    KLX_EACH (value, a->values)
        if (has_text(b->values.items, b->values.count, *value))
            return false;
    return true;
}

/* Whether an alert that is this symptom can be that entry's cause, whose name it has. */
static bool leads_to(const struct klx_symptom *symptom, const struct declared *entry)
{
    KLX_EACH (a, symptom->match->labels)
        KLX_EACH (b, entry->cause.match.labels)
            if (exclude_each_other(a, b))
                return false;
    return true;
}

static struct declared *first_named(const struct graph *graph, const struct klx_symptom *symptom)
{
    return klx_map_get(&graph->by_alert, klx_str_of(symptom->match->alert));
}

/* Sets the `depth` of an entry and of all that it leads to. False after a mistake. */
static bool measure(const struct graph *graph, struct declared *entry, unsigned length)
{
    if (entry->cause.depth)
        return true;
    unsigned deepest = 0;
    entry->on_path = true;
    KLX_EACH (symptom, entry->cause.explains) {
        for (struct declared *next = first_named(graph, symptom); next; next = next->same_alert) {
            if (!leads_to(symptom, next))
                continue;
            if (next->on_path)
                return klx_yaml_fail(entry->node, "`%s` cannot explain `%s`, which explains it",
                                     entry->cause.match.alert, symptom->match->alert);
            if (length + KLX_MAX(next->cause.depth, 1) > LONGEST_CHAIN)
                return klx_yaml_fail(entry->node, "a chain of causes has at most %d links",
                                     LONGEST_CHAIN);
            if (!measure(graph, next, length + 1))
                return false;
            deepest = KLX_MAX(deepest, next->cause.depth);
        }
    }
    entry->on_path = false;
    entry->cause.depth = deepest + 1;
    return true;
}

/* What a chain asks of the alert that it starts from, and of the symptoms at its end. */
struct terms {
    unsigned same;                           /* bit N stands for label N of the first entry's */
    const struct klx_label_matcher *implied; /* of the first alert, or NULL */
};

/* An entry that a chain has reached. */
struct step {
    const struct declared *entry;
    struct terms terms;
    unsigned distance;
};

typedef KLX_VEC(struct step) step_vec;

/* A label stays equal along a chain only if every link keeps it so. */
static unsigned still_same(const struct klx_cause *first, unsigned same,
                           const struct klx_cause *next)
{
    for (size_t i = 0; i < first->same.count; i++)
        if (!has_text(next->same.items, next->same.count, first->same.items[i]))
            same &= ~(1U << i);
    return same;
}

/* An alert has the labels of the first that `same` has kept equal so far. So what a later entry
 * asks of such a label, it asks of the first alert. */
static const struct klx_label_matcher *implied_label(const struct klx_cause *first, unsigned same,
                                                     const struct klx_cause *next)
{
    KLX_EACH (label, next->match.labels)
        for (size_t i = 0; i < first->same.count; i++)
            if (same >> i & 1 && strcmp(first->same.items[i], label->name) == 0)
                return label;
    return NULL;
}

static bool asks_no_more(struct terms a, struct terms b)
{
    return !(a.same & ~b.same) && (!a.implied || a.implied == b.implied);
}

static struct terms terms_after(const struct klx_cause *first, struct terms before,
                                const struct klx_cause *next)
{
    return (struct terms){
        .same = still_same(first, before.same, next),
        .implied = before.implied ? before.implied : implied_label(first, before.same, next),
    };
}

/* Breadth first. A step is left out if an earlier one reached its entry asking for no more. */
static step_vec walk(const struct graph *graph, const struct declared *first)
{
    step_vec steps = {0};
    KLX_PUSH(steps, (struct step){first, {.same = (1U << first->cause.same.count) - 1}, 1});
    for (size_t i = 0; i < steps.count; i++) {
        struct step from = steps.items[i];
        KLX_EACH (symptom, from.entry->cause.explains) {
            for (struct declared *to = first_named(graph, symptom); to; to = to->same_alert) {
                struct terms terms = terms_after(&first->cause, from.terms, &to->cause);
                bool wanted = !to->cause.planned && leads_to(symptom, to);
                for (size_t j = 0; wanted && j < steps.count; j++)
                    wanted =
                        steps.items[j].entry != to || !asks_no_more(steps.items[j].terms, terms);
                if (wanted)
                    KLX_PUSH(steps, (struct step){to, terms, from.distance + 1});
            }
        }
    }
    return steps;
}

static bool same_terms(struct terms a, struct terms b)
{
    return a.same == b.same && a.implied == b.implied;
}

/* The entry with all that it explains on these terms. */
static struct klx_cause gather(const struct declared *first, const step_vec *steps,
                               struct terms terms, struct klx_arena *arena)
{
    struct klx_cause cause = first->cause;
    KLX_VEC(struct klx_label_matcher) labels = {0};
    KLX_EACH (label, first->cause.match.labels)
        KLX_PUSH(labels, *label);
    if (terms.implied)
        KLX_PUSH(labels, *terms.implied);
    KLX_KEEP(arena, cause.match.labels, labels);

    KLX_VEC(const char *) names = {0};
    for (size_t i = 0; i < first->cause.same.count; i++)
        if (terms.same >> i & 1)
            KLX_PUSH(names, first->cause.same.items[i]);
    KLX_KEEP(arena, cause.same, names);

    KLX_VEC(struct klx_symptom) explains = {0};
    KLX_EACH (step, *steps)
        if (same_terms(step->terms, terms))
            KLX_EACH (symptom, step->entry->cause.explains)
                KLX_PUSH(explains, (struct klx_symptom){symptom->match, step->distance});
    KLX_KEEP(arena, cause.explains, explains);
    return cause;
}

static void follow_chains(const struct graph *graph)
{
    struct klx_arena *arena = &graph->loader->store->arena;
    KLX_VEC(struct klx_cause) causes = {0};
    KLX_EACH (entry, graph->entries) {
        step_vec steps = walk(graph, *entry);
        KLX_EACH (step, steps) {
            const struct step *earliest = steps.items;
            while (!same_terms(earliest->terms, step->terms))
                earliest++;
            if (earliest == step)
                KLX_PUSH(causes, gather(*entry, &steps, step->terms, arena));
        }
        free(steps.items);
    }
    KLX_KEEP(arena, graph->loader->set->causes, causes);
}

void klx_load_causes(struct klx_loader *loader)
{
    struct graph graph = {.loader = loader};
    KLX_EACH (entry, loader->causes) {
        graph.in_builtin_file = entry->file->builtin;
        read_entry(&graph, entry->node);
    }

    bool sound = true;
    KLX_EACH (entry, graph.entries)
        sound = sound && measure(&graph, *entry, 1);
    if (sound)
        follow_chains(&graph);
    free(graph.entries.items);
    klx_map_free(&graph.by_alert, NULL);
}
