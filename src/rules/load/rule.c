/* A rule's parameters, events, groups and trigger. */
#include <inttypes.h>

#include "rule_reader.h"
#include "series.h"

#define USUAL_MAX_AGE (7 * KLX_DAY)

enum {
    MOST_BY = 8
};

/* Reads the `event` and `where` of a map, and adds them to the digest. Returns the type. */
static const struct klx_type_decl *read_selector(struct klx_rule_reader *reader,
                                                 const struct klx_yaml_node *map,
                                                 struct klx_selector *selector)
{
    const struct klx_type_decl *type =
        klx_load_selector(reader->loader, &reader->env, map, selector);
    klx_buf_printf(&reader->digest, "\nevent %" PRIx64 " %s", type ? type->hash : 0,
                   klx_expr_text(selector->where));
    reader->rule->follows_pack |= type && type->follows_pack;
    return type;
}

/* The event of `until` or `not_followed_by`. */
static void read_awaited(struct klx_rule_reader *reader, const struct klx_yaml_node *map,
                         struct klx_selector *selector)
{
    read_selector(reader, map, selector);
    if (reader->rule->scope == KLX_SCOPE_ORIGIN)
        klx_check_same_origin(reader, map, *selector);
}

static void read_params(struct klx_rule_reader *reader)
{
    struct klx_rule_decl *decl = reader->decl;
    const struct klx_yaml_node *declared = klx_yaml_get(reader->node, "params");
    decl->params.rule_id = decl->id;
    decl->params.lenient = !declared && !decl->entry.well_formed;
    klx_params_declare(&reader->env, declared);
    KLX_EACH (entry, decl->param_overrides)
        klx_params_override(&reader->env, *entry);
    KLX_EACH (setting, decl->settings)
        klx_params_set(&reader->env, setting->param, setting->value, setting->at);

    KLX_VEC(struct klx_text_pair) pairs = {0};
    KLX_EACH (param, decl->params)
        KLX_PUSH(pairs, (struct klx_text_pair){param->name, param->text});
    KLX_KEEP(&reader->loader->store->arena, reader->rule->params, pairs);
}

static void read_match(struct klx_rule_reader *reader)
{
    struct klx_selector *match = &reader->rule->match;
    struct klx_rule_store *store = reader->loader->store;
    klx_env_set_type(&reader->env, read_selector(reader, reader->node, match));

    KLX_VEC(const struct klx_expr *) clauses = {0};
    if (match->where)
        KLX_PUSH(clauses, match->where);
    KLX_EACH (layer, reader->decl->layers) {
        struct klx_env env = reader->env;
        env.trusted = layer->file->builtin;
        struct klx_yaml_nodes nodes = klx_yaml_one_or_list(klx_yaml_get(layer->node, "except"));
        KLX_EACH (node, nodes) {
            const struct klx_expr *except = klx_expr_read(&env, node);
            klx_lint_where(&env, node, except);
            klx_buf_printf(&reader->digest, "\nexcept %s", klx_expr_text(except));
            if (except)
                KLX_PUSH(clauses, klx_expr_join(store, KLX_OP_NOT, &except, 1));
        }
    }
    if (clauses.count)
        match->where = klx_expr_join(store, KLX_OP_AND, clauses.items, clauses.count);
    free(clauses.items);

    klx_yaml_bool(klx_yaml_get(reader->node, "fallback"), &reader->rule->fallback);
    klx_buf_add_text(&reader->digest, reader->rule->fallback ? "\nfallback" : "");
}

static bool is_origin_label(const struct klx_loader *loader, const char *name)
{
    static const char *const usual[] = {"component", "node", "namespace", "pod", "source"};
    for (size_t i = 0; i < KLX_COUNT(usual); i++)
        if (strcmp(name, usual[i]) == 0)
            return true;
    KLX_EACH (label, loader->sources->origin_labels)
        if (strcmp(name, *label) == 0)
            return true;
    return false;
}

static bool is_free_label(const struct klx_rule_reader *reader, const struct klx_yaml_node *node,
                          const char *label)
{
    bool collides =
        reader->rule->scope == KLX_SCOPE_ORIGIN && is_origin_label(reader->loader, label);
    if (!collides && !klx_label_is_reserved(label))
        return true;
    klx_yaml_fail(node, "`by` would give the label `%s`, which collides with %s", label,
                  klx_label_is_reserved(label) ? "klaxon's own" : "the origin's");
    if (klx_str_is(node->text, "component") || klx_str_is(node->text, "node"))
        return klx_yaml_hint(node, "leave it out: each %s's log has alerts of its own", label);
    return klx_yaml_hint(node,
                         "give the field another name in an event's definition, as "
                         "`set: {affected_%s: %s}`",
                         label, node->text.ptr);
}

static void read_by(struct klx_rule_reader *reader)
{
    const struct klx_yaml_node *list = klx_yaml_get(reader->node, "by");
    struct klx_yaml_nodes nodes = klx_yaml_one_or_list(list);
    if (nodes.count > MOST_BY) {
        klx_yaml_fail(list, "`by` may list at most %d fields", MOST_BY);
        return;
    }
    KLX_VEC(struct klx_named_field) fields = {0};
    KLX_EACH (node, nodes) {
        struct klx_named_field field;
        if (!klx_env_read_field(&reader->env, node, &field) ||
            !is_free_label(reader, node, field.label))
            continue;
        KLX_EACH (earlier, fields)
            if (strcmp(earlier->label, field.label) == 0)
                klx_yaml_fail(node, "`by` gives the label `%s` twice", field.label);
        klx_lint_by(&reader->env, node, &field, reader->rule->match.where);
        klx_buf_printf(&reader->digest, "\nby %s", field.name);
        KLX_PUSH(fields, field);
    }
    KLX_KEEP(&reader->loader->store->arena, reader->rule->by, fields);
}

static void read_weight(struct klx_rule_reader *reader)
{
    const struct klx_yaml_node *node = klx_yaml_get(reader->node, "weight");
    struct klx_named_field field;
    if (!node || !klx_env_read_field(&reader->env, node, &field))
        return;
    if (field.field.slot == KLX_F_ATTRS && field.kind == KLX_STRING)
        field.kind = KLX_NUMBER;
    if (field.kind != KLX_NUMBER)
        klx_yaml_fail(node, "`weight` takes a number, and `%s` is a %s", field.name,
                      klx_kind_name(field.kind));
    klx_buf_printf(&reader->digest, "\nweight %s", field.name);
    KLX_PUSH(reader->trigger_fields, field);
    reader->rule->weight = klx_arena_copy(&reader->loader->store->arena, &field, 1, sizeof field);
}

static const struct klx_trigger_kind *trigger_kind_named(const char *name)
{
    for (const struct klx_trigger_kind *const *kind = klx_trigger_kinds; *kind; kind++)
        if ((*kind)->keys && strcmp((*kind)->name, name) == 0)
            return *kind;
    return NULL;
}

static void read_trigger(struct klx_rule_reader *reader)
{
    struct klx_trigger *trigger = &reader->rule->trigger;
    trigger->kind = &klx_each_kind;
    KLX_EACH (map, *reader->node) {
        const struct klx_trigger_kind *kind = trigger_kind_named(map->name);
        if (!kind)
            continue;
        if (trigger->kind->name) {
            klx_yaml_fail(map->key,
                          "a rule has at most one trigger, and this one has `%s` and `%s`",
                          trigger->kind->name, map->name);
            klx_yaml_hint(map, "remove one, or make two rules");
            continue;
        }
        trigger->kind = kind;
        klx_buf_printf(&reader->digest, "\n%s", kind->name);
        const char *what = klx_arena_format(&reader->loader->scratch, "`%s`", kind->name);
        if (!klx_yaml_check_keys(map, kind->keys, what))
            continue;
        if (kind->has_next)
            read_awaited(reader, map, &trigger->next);
        kind->read(&(struct klx_trigger_reader){&reader->env, reader->rule, map, &reader->digest,
                                                &reader->trigger_fields},
                   trigger);
    }
}

static void read_ending(struct klx_rule_reader *reader)
{
    klx_value keep = klx_value_duration(5 * KLX_MINUTE);
    KLX_EACH (layer, reader->decl->layers)
        klx_read_setting(&reader->env, klx_yaml_get(layer->node, "keep_firing_for"),
                         &klx_any_duration, &keep);
    reader->rule->keep_firing_for = keep.integer;
    klx_buf_printf(&reader->digest, "\nkeep %" PRId64, keep.integer);

    const struct klx_yaml_node *node = klx_yaml_get(reader->node, "until");
    if (klx_check_map(node, KLX_KEYS_UNTIL)) {
        struct klx_selector *until =
            klx_arena_alloc(&reader->loader->store->arena, 1, sizeof *until);
        read_awaited(reader, node, until);
        reader->rule->until = until;

        /* The end of what klaxon says of itself is never missed. */
        klx_value age =
            klx_value_duration(until->type == KLX_TYPE_KLAXON ? KLX_NEVER : USUAL_MAX_AGE);
        klx_read_setting(&reader->env, klx_yaml_get(node, "max_age"), &klx_above_zero, &age);
        reader->rule->max_age = age.integer;
    }
}

static void read_coverage(struct klx_rule_reader *reader)
{
    const struct klx_yaml_node *needs = klx_yaml_get(reader->node, "needs");
    const char *name;
    if (klx_yaml_string(needs, &name))
        reader->rule->needs =
            klx_loader_signal(reader->loader, needs->text, klx_yaml_position(needs));
    else
        reader->rule->needs = klx_signal_of_series(reader->loader, reader->rule);
    reader->rule->partial = klx_loader_text(reader->loader, klx_yaml_get(reader->node, "partial"));
}

static void warn_of_unused_params(const struct klx_rule_reader *reader)
{
    KLX_EACH (param, reader->decl->params) {
        if (param->used)
            continue;
        klx_diagnose_warning(reader->env.diagnostics, klx_yaml_position(param->declared->key),
                             "parameter `%s` is never used, so setting it changes nothing",
                             param->name);
        klx_diagnose_hint(reader->env.diagnostics, "write $%s where it is meant", param->name);
    }
}

static struct klx_rule read_rule(struct klx_loader *loader, struct klx_rule_decl *decl,
                                 const struct klx_expr *control_plane)
{
    size_t errors = loader->diagnostics->errors;
    struct klx_rule rule = {
        .id = decl->id,
        .alert = decl->alert,
        .position = klx_rule_store_position(loader->store, klx_yaml_position(decl->entry.node)),
        .builtin = decl->entry.file->builtin,
        .of_pack = decl->entry.file->of_pack,
        .follows_pack = decl->entry.file->of_pack,
    };
    struct klx_rule_reader reader = {
        .loader = loader,
        .decl = decl,
        .node = decl->entry.node,
        .env = klx_loader_env(loader, &decl->entry, NULL),
        .rule = &rule,
    };
    reader.env.params = &decl->params;
    decl->enabled = true;
    KLX_EACH (layer, decl->layers)
        klx_yaml_bool(klx_yaml_get(layer->node, "enabled"), &decl->enabled);

    read_params(&reader);
    klx_read_logs(&reader, control_plane);
    read_match(&reader);
    klx_read_scope(&reader);
    read_by(&reader);
    read_weight(&reader);
    read_trigger(&reader);
    read_ending(&reader);
    klx_read_conditions(&reader);
    klx_read_labels_and_annotations(&reader);
    read_coverage(&reader);
    /* A use may be hidden by a mistake, or have been replaced by an override. */
    bool saw_all_uses = decl->entry.well_formed && !reader.env.lenient &&
                        loader->diagnostics->errors == errors && decl->layers.count == 1;
    if (!rule.builtin && saw_all_uses)
        warn_of_unused_params(&reader);
    rule.match_hash = klx_str_hash(klx_buf_view(&reader.digest));
    klx_list_copied_fields(&reader);
    klx_buf_free(&reader.digest);
    free(reader.trigger_fields.items);
    return rule;
}

/* The same for two rules whose alerts Alertmanager could take for one. */
static klx_str identity_of(struct klx_arena *arena, const struct klx_rule *rule)
{
    KLX_VEC(const char *) parts = {0};
    KLX_EACH (label, rule->labels)
        KLX_PUSH(parts, klx_arena_format(arena, "%s=%s", label->name, label->value));
    KLX_EACH (field, rule->by)
        KLX_PUSH(parts, field->label);
    klx_sort(parts.items, parts.count, sizeof *parts.items, klx_compare_texts);

    struct klx_buf text = {0};
    klx_buf_add_text(&text, rule->alert);
    KLX_EACH (part, parts)
        klx_buf_printf(&text, "\n%s", *part);
    klx_str identity = klx_arena_keep(arena, klx_buf_view(&text));
    klx_buf_free(&text);
    free(parts.items);
    return identity;
}

static void warn_of_twins(struct klx_loader *loader)
{
    struct klx_map seen = {0};
    KLX_EACH (rule, loader->set->rules) {
        klx_str identity = identity_of(&loader->scratch, rule);
        const struct klx_rule *twin = klx_map_get(&seen, identity);
        if (!twin) {
            klx_map_put(&seen, identity, (void *)rule);
            continue;
        }
        klx_diagnose_warning(loader->diagnostics, rule->position,
                             "%s and %s can give the same labels, and then each would resolve the "
                             "other's alert",
                             twin->id, rule->id);
        klx_diagnose_hint(loader->diagnostics, "let them differ in `severity` or another label");
    }
    klx_map_free(&seen, NULL);
}

static bool may_have_label(const struct klx_loader *loader, const struct klx_rule *rule,
                           const char *name)
{
    KLX_EACH (field, rule->by)
        if (strcmp(field->label, name) == 0)
            return true;
    KLX_EACH (label, rule->labels)
        if (strcmp(label->name, name) == 0)
            return true;
    return is_origin_label(loader, name) || klx_label_is_reserved(name) ||
           strcmp(name, "cluster") == 0;
}

static klx_str place_of(struct klx_loader *loader, const struct klx_label_table *table)
{
    struct klx_position at = table->position;
    return klx_str_of(klx_arena_format(&loader->scratch, "%s:%u:%u", at.file, at.line, at.column));
}

/* An override may give one table to many rules, and it is enough if one has the label to look up.
 */
static void warn_of_blind_tables(struct klx_loader *loader)
{
    struct klx_map settled = {0};
    KLX_EACH (rule, loader->set->rules)
        KLX_EACH (table, rule->label_tables)
            if (may_have_label(loader, rule, table->from))
                klx_map_put(&settled, place_of(loader, table), (void *)table);
    KLX_EACH (rule, loader->set->rules) {
        KLX_EACH (table, rule->label_tables) {
            klx_str place = place_of(loader, table);
            if (klx_map_get(&settled, place))
                continue;
            klx_map_put(&settled, place, (void *)table);
            klx_diagnose_warning(loader->diagnostics, table->position,
                                 "the alerts of %s have no label `%s` to look up", rule->id,
                                 table->from);
            klx_diagnose_hint(loader->diagnostics,
                              "`from` takes a field of the rule's `by`, or a label of the origin");
        }
    }
    klx_map_free(&settled, NULL);
}

void klx_load_rules(struct klx_loader *loader)
{
    struct klx_arena *arena = &loader->store->arena;
    struct klx_rule *rules = klx_arena_alloc(arena, loader->decls.count, sizeof *rules);
    KLX_VEC(const char *) disabled = {0};
    const struct klx_expr *control_plane = klx_read_control_plane(loader);
    loader->set->rules.items = rules;
    KLX_EACH (decl, loader->decls) {
        struct klx_rule rule = read_rule(loader, *decl, control_plane);
        rule.index = loader->set->rules.count;
        if ((*decl)->enabled)
            rules[loader->set->rules.count++] = rule;
        else
            KLX_PUSH(disabled, rule.id);
    }
    KLX_KEEP(arena, loader->set->disabled, disabled);
    if (loader->diagnostics->errors)
        return;
    warn_of_twins(loader);
    warn_of_blind_tables(loader);
}
