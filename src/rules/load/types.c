/* Event types: the base ones, and the graph of those that definitions derive from them. */
#include <inttypes.h>

#include "fields.h"
#include "klaxon/base/suggestion.h"
#include "rules/expr/lint.h"
#include "series.h"

enum {
    TALLEST = 16,
    MOST_FIELDS = 200,
};

static const char *const levels[] = {"debug", "info", "warning", "error", "fatal", NULL};
static const char *const phases[] = {"starting", "running", "stopping", NULL};
static const char *const *const values_by_slot[KLX_BASE_SLOTS] = {
    [KLX_F_LEVEL] = levels,
    [KLX_F_PHASE] = phases,
};

/* These base types came after the first release, so a user's own type may have such a name. It
 * takes the base type's place in the user's files. */
static bool may_be_shadowed(klx_type_id base)
{
    return base >= KLX_TYPE_METRIC;
}

static bool is_of_pack(const struct klx_loader *loader, const struct klx_yaml_node *node)
{
    KLX_EACH (file, loader->files)
        if ((*file)->yaml == node->file)
            return (*file)->of_pack;
    return false;
}

struct klx_type_decl *klx_loader_type(struct klx_loader *loader, const struct klx_yaml_node *node)
{
    const char *name;
    if (!klx_yaml_string(node, &name))
        return NULL;
    for (klx_type_id base = 0; base < KLX_BASE_TYPES; base++)
        if (strcmp(name, klx_base_types[base].name) == 0 && is_of_pack(loader, node))
            return loader->types.items[base];
    struct klx_type_decl *type = klx_map_get(&loader->types_by_name, node->text);
    if (type || loader->lost_names)
        return type;

    klx_yaml_fail(node, "unknown event `%s`: nothing produces it", name);
    struct klx_suggestion suggestion = {.typed = node->text};
    for (size_t i = 0; i < loader->types.count && !loader->diagnostics->full; i++)
        klx_suggestion_offer(&suggestion, loader->types.items[i]->name);
    if (suggestion.best)
        klx_yaml_hint(node, "did you mean `%s`?", suggestion.best);
    else
        klx_yaml_hint(node, "define it under `events`, or take one that `klaxon rules` lists");
    return NULL;
}

static const struct klx_expr *load_where(const struct klx_env *env, const struct klx_yaml_node *map,
                                         bool *never)
{
    const struct klx_yaml_node *node = klx_yaml_get(map, "where");
    const struct klx_expr *where = klx_expr_read(env, node);
    *never = klx_lint_where(env, node, where);
    if (env->type && klx_type_is_only_of_scrapes(env->type) && !env->type->definitions.count)
        klx_require_series_name(map, where);
    return where;
}

const struct klx_type_decl *klx_load_selector(struct klx_loader *loader,
                                              const struct klx_env *outer,
                                              const struct klx_yaml_node *map,
                                              struct klx_selector *selector)
{
    const struct klx_yaml_node *event = klx_yaml_get(map, "event");
    const struct klx_type_decl *type = klx_loader_type(loader, event);
    struct klx_env env = *outer;
    klx_env_set_type(&env, type);
    bool never;
    *selector = (struct klx_selector){type ? type->id : KLX_NO_TYPE, load_where(&env, map, &never)};
    if (type && type->barren)
        klx_diagnose_warning(loader->diagnostics, klx_yaml_position(event),
                             "nothing produces event `%s`: no definition of it can ever match",
                             type->name);
    return type;
}

static struct klx_type_decl *add_type(struct klx_loader *loader, const char *name)
{
    struct klx_type_decl *type = klx_arena_alloc(&loader->scratch, 1, sizeof *type);
    type->id = (klx_type_id)loader->types.count;
    type->name = name;
    type->hash = klx_str_hash(klx_str_of(name));
    KLX_PUSH(loader->types, type);
    klx_map_put(&loader->types_by_name, klx_str_of(name), type);
    return type;
}

static void read_meaning(struct klx_loader *loader, const struct klx_yaml_node *map,
                         klx_type_id type)
{
    static const char *const names[KLX_MEANINGS] = {
        [KLX_MEANS_START] = "start",
        [KLX_MEANS_READY] = "ready",
        [KLX_MEANS_STOP] = "stop",
        [KLX_MEANS_COMPONENT] = "component",
        [KLX_MEANS_TRANSACTION] = "transaction",
        [KLX_MEANS_APPLY] = "apply",
        [KLX_MEANS_HARMLESS] = "harmless",
    };
    const struct klx_yaml_node *node = klx_yaml_get(map, "means"),
                               *lasts = klx_yaml_get(map, "lasts");
    size_t meaning = 0;
    while (meaning < KLX_MEANINGS && !(node && klx_str_is(node->text, names[meaning])))
        meaning++;
    if (node && meaning == KLX_MEANINGS)
        klx_yaml_expected(node, "start, ready, stop, component, transaction, apply or harmless");
    else if ((meaning <= KLX_MEANS_STOP) != (lasts != NULL))
        klx_yaml_fail(node ? node : lasts,
                      "`lasts` goes with `means` of start, ready or stop: give both or neither");
    if (meaning == KLX_MEANINGS)
        return;

    struct klx_meant_type *meant = &loader->set->meanings[meaning];
    if (meant->type != KLX_NO_TYPE && meant->type != type) {
        klx_yaml_fail(node, "`%s` already means %s", loader->types.items[meant->type]->name,
                      names[meaning]);
        klx_yaml_hint(node, "add a definition to that event instead");
    }
    meant->type = type;
    klx_yaml_duration(lasts, &meant->lasts);
}

static void declare(struct klx_loader *loader, const struct klx_entry *entry)
{
    const struct klx_yaml_node *node = klx_yaml_get(entry->node, "event");
    const char *name = klx_loader_text(loader, node);
    struct klx_type_decl *type = klx_map_get(&loader->types_by_name, klx_str_of(name));
    if (type && type->id < KLX_BASE_TYPES && may_be_shadowed(type->id))
        type = NULL;
    if (!name) {
        loader->lost_names = true;
    } else if (type && type->id < KLX_BASE_TYPES) {
        klx_yaml_fail(node, "`%s` is a base type, which only the parser makes", name);
        klx_yaml_hint(node, "give the new type a name of its own, and write `from: %s`", name);
    } else {
        if (!klx_is_name(klx_str_of(name))) {
            klx_yaml_fail(node, "`%s` cannot name an event", name);
            klx_yaml_hint(node, "use letters, digits and _, as in lease_update");
        }
        type = type ? type : add_type(loader, name);
        KLX_PUSH(type->definitions, *entry);
        read_meaning(loader, entry->node, type->id);
        const struct klx_yaml_node *types = klx_yaml_get(entry->node, "types");
        if (types && types->kind == KLX_YAML_MAP)
            KLX_EACH (stated, *types)
                klx_map_put(&type->stated_types, stated->key->text, (void *)stated);
    }
}

static void fill_base_type(struct klx_loader *loader, struct klx_type_decl *decl)
{
    struct klx_field_vec fields = {0};
    for (klx_slot slot = 0; slot < KLX_BASE_SLOTS; slot++) {
        const struct klx_base_field *base = &klx_base_fields[slot];
        struct klx_named_field field = {
            .name = base->name,
            .field = {.slot = slot},
            .kind = base->kind,
            .unbounded = base->unbounded,
            .lower_case = slot == KLX_F_VERB,
            .label = base->name,
            .values = values_by_slot[slot],
        };
        bool has = base->types >> decl->id & 1;
        if (slot == KLX_F_ATTRS)
            decl->type->has_attrs = has;
        else if (has)
            KLX_PUSH(fields, field);
    }
    KLX_KEEP(&loader->store->arena, decl->type->fields, fields);
    decl->type->origins = 1U << (klx_type_is_logged(decl->id) ? KLX_TYPE_LOG : decl->id);
    if (decl->id == KLX_TYPE_CERTIFICATE)
        decl->type->origins |= 1U << KLX_TYPE_PROBE;
    decl->type->help = klx_base_types[decl->id].help;
    decl->finished = true;
}

static const char *const *united_values(struct klx_loader *loader, const char *const *a,
                                        const char *const *b)
{
    if (a == b)
        return a;
    if (!a || !b)
        return NULL; /* one of them may take any value */
    KLX_VEC(const char *) all = {0};
    for (; *a; a++)
        KLX_PUSH(all, *a);
    for (size_t known = all.count; *b; b++) {
        size_t i = 0;
        while (i < known && strcmp(all.items[i], *b) != 0)
            i++;
        if (i == known)
            KLX_PUSH(all, *b);
    }
    KLX_PUSH(all, NULL);
    const char *const *kept =
        klx_arena_copy(&loader->store->arena, all.items, all.count, sizeof *all.items);
    free(all.items);
    return kept;
}

/* Adds one definition's fields to its type's. */
static void unite(struct klx_loader *loader, struct klx_type_decl *type,
                  const struct klx_entry *entry, struct klx_field_vec *all,
                  const struct klx_field_vec *own)
{
    KLX_EACH (field, *own) {
        struct klx_named_field *known = klx_field_vec_find(all, field->field.slot);
        if (!known && all->count == MOST_FIELDS) {
            klx_yaml_fail(entry->node, "an event may have at most %d fields", MOST_FIELDS);
            type->lenient = true;
            return;
        }
        if (!known) {
            KLX_PUSH(*all, *field);
            continue;
        }
        known->unbounded &= field->unbounded;
        known->lower_case &= field->lower_case;
        known->values = united_values(loader, known->values, field->values);
        if (known->kind != field->kind && !type->lenient) {
            klx_yaml_fail(
                entry->node, "`%s` is a %s here, and a %s in an earlier definition of `%s`",
                field->name, klx_kind_name(field->kind), klx_kind_name(known->kind), type->name);
            klx_yaml_hint(entry->node, "add `types: {%s: %s}`, or use another name", field->name,
                          klx_kind_name(known->kind));
        }
    }
}

static void resolve(struct klx_loader *loader, struct klx_type_decl *type, unsigned depth);

static struct klx_type_decl *resolve_parent(struct klx_loader *loader, struct klx_type_decl *type,
                                            const struct klx_yaml_node *from, unsigned depth)
{
    struct klx_type_decl *parent = klx_loader_type(loader, from);
    if (!parent)
        return NULL;
    if (parent->entered && !parent->finished) {
        klx_yaml_fail(from, "event `%s` is derived from itself%s%s", type->name,
                      parent == type ? "" : ", by way of ", parent == type ? "" : parent->name);
        klx_yaml_hint(from, "every chain of `from` must end at log, trace, step or audit");
        return NULL;
    }
    if (depth < TALLEST)
        resolve(loader, parent, depth + 1);
    if (!parent->finished || parent->height == TALLEST) {
        klx_yaml_fail(from, "a chain of `from` may be at most %d events long", TALLEST);
        return NULL;
    }
    type->height = KLX_MAX(type->height, parent->height + 1);
    type->type->has_attrs |= parent->type->has_attrs;
    return parent;
}

static const struct klx_definition *load_definition(struct klx_loader *loader,
                                                    struct klx_type_decl *type,
                                                    const struct klx_entry *entry,
                                                    struct klx_field_vec *fields, unsigned depth)
{
    const struct klx_type_decl *parent =
        resolve_parent(loader, type, klx_yaml_get(entry->node, "from"), depth);
    struct klx_env env = klx_loader_env(loader, entry, parent);
    struct klx_definition *definition =
        klx_arena_alloc(&loader->store->arena, 1, sizeof *definition);
    bool never;
    definition->type = type->id;
    definition->from.type = parent ? parent->id : KLX_NO_TYPE;
    definition->from.where = load_where(&env, entry->node, &never);
    definition->order = (size_t)(entry - type->definitions.items);
    definition->position = klx_rule_store_position(loader->store, klx_yaml_position(entry->node));
    type->follows_pack |= entry->file->of_pack || (parent && parent->follows_pack);
    type->type->origins |= parent ? parent->type->origins : ~0U;
    type->barren &= never || (parent && parent->barren);

    const char *help = klx_loader_text(loader, klx_yaml_get(entry->node, "help"));
    if (!type->type->help)
        type->type->help = help;

    struct klx_mapping_builder mapping = {.loader = loader, .type = type, .env = env};
    klx_buf_printf(&mapping.digest, "%" PRIx64 " %" PRIx64 " %s", type->hash,
                   parent ? parent->hash : 0, klx_expr_text(definition->from.where));
    definition->of_pack = entry->file->of_pack;
    definition->mapping = klx_field_mapping_load(&mapping, entry->node);
    type->lenient |= mapping.env.lenient || !entry->well_formed;
    type->hash = klx_str_hash(klx_buf_view(&mapping.digest));
    unite(loader, type, entry, fields, &mapping.fields);
    klx_buf_free(&mapping.digest);
    free(mapping.fields.items);
    return definition;
}

static void resolve(struct klx_loader *loader, struct klx_type_decl *type, unsigned depth)
{
    if (type->entered || type->finished)
        return;
    type->entered = type->barren = true;
    struct klx_field_vec fields = {0};
    KLX_VEC(const struct klx_definition *) definitions = {0};
    KLX_EACH (entry, type->definitions)
        KLX_PUSH(definitions, load_definition(loader, type, entry, &fields, depth));
    KLX_KEEP(&loader->store->arena, type->type->fields, fields);
    KLX_KEEP(&loader->store->arena, type->type->definitions, definitions);
    type->finished = true;
}

static struct klx_named_field label_field(struct klx_loader *loader, const char *label)
{
    struct klx_arena *arena = &loader->store->arena;
    const char *name = klx_arena_strdup(arena, klx_str_of(label));
    /* A slot of its own, so that a type's field of the same name inherits nothing from it. */
    klx_slot slot = klx_loader_slot(loader, klx_arena_format(arena, "origin.%s", name));
    return (struct klx_named_field){name, {.slot = slot}, KLX_STRING, .label = name};
}

static void declare_origin_labels(struct klx_loader *loader, struct klx_type *types)
{
    static const char *const usual[] = {"node", "cluster", "namespace", "pod", "source", "stream"};
    struct klx_field_vec fields = {0};
    for (size_t i = 0; i < KLX_COUNT(usual); i++)
        KLX_PUSH(fields, label_field(loader, usual[i]));
    KLX_EACH (label, loader->sources->origin_labels)
        if (strcmp(*label, "component") != 0)
            KLX_PUSH(fields, label_field(loader, *label));
    KLX_KEEP(&loader->store->arena, types[0].origin_labels, fields);
    for (size_t i = 1; i < loader->types.count; i++)
        types[i].origin_labels = types[0].origin_labels;
}

void klx_load_types(struct klx_loader *loader)
{
    struct klx_ruleset *set = loader->set;
    for (klx_slot slot = 0; slot < KLX_BASE_SLOTS; slot++)
        klx_loader_slot(loader, klx_base_fields[slot].name);
    for (klx_type_id id = 0; id < KLX_BASE_TYPES; id++)
        add_type(loader, klx_base_types[id].name);
    for (size_t i = 0; i < KLX_MEANINGS; i++)
        set->meanings[i].type = KLX_NO_TYPE;
    KLX_EACH (entry, loader->events)
        declare(loader, entry);

    struct klx_type *types =
        klx_arena_alloc(&loader->store->arena, loader->types.count, sizeof *types);
    set->types.items = types;
    set->types.count = loader->types.count;
    declare_origin_labels(loader, types);
    KLX_EACH (type, loader->types) {
        (*type)->type = &types[(*type)->id];
        (*type)->type->name = (*type)->name;
        if ((*type)->id < KLX_BASE_TYPES)
            fill_base_type(loader, *type);
    }
    KLX_EACH (type, loader->types)
        resolve(loader, *type, 0);
}
