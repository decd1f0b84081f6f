/* A rule's `scope`, and the keys that look at other events: `given`, `unless` and `recovered`. */
#include <inttypes.h>

#include "rule_reader.h"
#include "rules/expr/expr_tree.h"

enum {
    MOST_CONDITIONS = 8 /* under one key */
};

const char *const klx_scope_names[KLX_SCOPES] = {
    [KLX_SCOPE_ORIGIN] = "origin",
    [KLX_SCOPE_NODE] = "node",
    [KLX_SCOPE_CLUSTER] = "cluster",
};

static const struct condition_key {
    const char *name;
    enum klx_key_table_id keys;
    const char *duration;
} condition_keys[] = {
    [KLX_GIVEN] = {"given", KLX_KEYS_PRECONDITION, "within"},
    [KLX_UNLESS] = {"unless", KLX_KEYS_PRECONDITION, "within"},
    [KLX_RECOVERED] = {"recovered", KLX_KEYS_RECOVERED, "for"},
};

static enum klx_scope scope_of(const struct klx_yaml_node *map, enum klx_scope usual)
{
    const struct klx_yaml_node *node = klx_yaml_get(map, "scope");
    if (!node)
        return usual;
    for (enum klx_scope scope = 0; scope < KLX_SCOPES; scope++)
        if (klx_str_is(node->text, klx_scope_names[scope]))
            return scope;
    klx_yaml_expected(node, "origin, node or cluster");
    return KLX_SCOPE_CLUSTER; /* of which nothing further is complained */
}

void klx_read_scope(struct klx_rule_reader *reader)
{
    enum klx_scope scope = reader->rule->scope = scope_of(reader->node, KLX_SCOPE_ORIGIN);
    if (scope != KLX_SCOPE_ORIGIN)
        klx_buf_printf(&reader->digest, "\nscope %s", klx_scope_names[scope]);
}

/* A base type other than `probe` holds all sorts of things, so that one of its events does not
 * contradict another. */
static const struct klx_expr *relapse_of(struct klx_rule_store *store, struct klx_selector evidence)
{
    bool is_one_matter = evidence.type >= KLX_BASE_TYPES || evidence.type == KLX_TYPE_PROBE;
    return evidence.where && is_one_matter ? klx_expr_join(store, KLX_OP_NOT, &evidence.where, 1)
                                           : NULL;
}

void klx_check_same_origin(const struct klx_rule_reader *reader, const struct klx_yaml_node *map,
                           struct klx_selector other)
{
    if (reader->rule->match.type == KLX_NO_TYPE || other.type == KLX_NO_TYPE)
        return;
    const struct klx_type_decl *own = reader->loader->types.items[reader->rule->match.type];
    const struct klx_type_decl *wanted = reader->loader->types.items[other.type];
    if (own->type->origins & wanted->type->origins)
        return;
    struct klx_diagnostics *diagnostics = reader->loader->diagnostics;
    klx_diagnose_warning(diagnostics, klx_yaml_position(klx_yaml_get(map, "event")),
                         "this can never come: no origin has both `%s` and `%s` events", own->name,
                         wanted->name);
    klx_diagnose_hint(diagnostics,
                      "add `scope: node` to the rule, or to its `unless` or `recovered`");
}

static bool names_a_component(const struct klx_expr *where)
{
    for (size_t i = 0; i < klx_expr_clause_count(where); i++) {
        const struct klx_expr *clause = klx_expr_clause(where, i);
        if (clause->op == KLX_OP_EQUAL && !clause->negated &&
            clause->field->field.slot == KLX_F_COMPONENT)
            return true;
    }
    return false;
}

/* Whoever names a component here most likely means another than the match's. */
static void warn_of_other_component(const struct klx_rule_reader *reader,
                                    const struct klx_rule_condition *condition,
                                    const struct klx_yaml_node *map)
{
    if (reader->rule->of_pack || klx_yaml_get(map, "scope") ||
        !names_a_component(condition->selector.where))
        return;
    klx_diagnose_warning(reader->loader->diagnostics, klx_yaml_position(klx_yaml_get(map, "where")),
                         "this names a component, but sees only the log of the match");
    klx_diagnose_hint(reader->loader->diagnostics,
                      "add `scope: node` for another log, or `scope: origin` for the same one");
}

static void check_scope(const struct klx_rule *rule, const struct klx_rule_condition *condition,
                        const struct klx_yaml_node *map)
{
    const struct klx_yaml_node *scope = klx_yaml_get(map, "scope");
    if (condition->elsewhere && condition->scope != KLX_SCOPE_CLUSTER) {
        klx_yaml_fail(scope, "`elsewhere` looks at other nodes, which needs the scope `cluster`");
        klx_yaml_hint(scope, "leave `scope` out");
    } else if (condition->kind == KLX_RECOVERED && condition->scope < rule->scope) {
        klx_yaml_fail(scope, "`recovered` cannot have a narrower scope than its rule's `%s`",
                      klx_scope_names[rule->scope]);
        klx_yaml_hint(scope, "leave `scope` out; with `by: [node]` each node recovers by itself");
    }
}

static struct klx_rule_condition read_condition(struct klx_rule_reader *reader,
                                                enum klx_condition_kind kind,
                                                const struct klx_yaml_node *map)
{
    const struct condition_key *key = &condition_keys[kind];
    struct klx_rule_condition condition = {.kind = kind, .key = key->name};
    const struct klx_type_decl *type =
        klx_load_selector(reader->loader, &reader->env, map, &condition.selector);
    klx_yaml_bool(klx_yaml_get(map, "elsewhere"), &condition.elsewhere);
    condition.scope = scope_of(map, condition.elsewhere ? KLX_SCOPE_CLUSTER : reader->rule->scope);
    check_scope(reader->rule, &condition, map);
    if (condition.scope == KLX_SCOPE_ORIGIN) {
        klx_check_same_origin(reader, map, condition.selector);
        if (kind != KLX_RECOVERED)
            warn_of_other_component(reader, &condition, map);
    }

    klx_value length = klx_value_duration(0);
    klx_read_setting(&reader->env, klx_yaml_get(map, key->duration), &klx_any_duration, &length);
    condition.length = length.integer;
    if (kind == KLX_RECOVERED)
        condition.relapse = relapse_of(reader->loader->store, condition.selector);

    const char *digest =
        klx_arena_format(&reader->loader->scratch, "%s %s %d %s", key->name, type ? type->name : "",
                         condition.scope, klx_expr_text(condition.selector.where));
    condition.hash = klx_str_hash(klx_str_of(digest));
    return condition;
}

/* Evidence that cannot come is not worth the copies that a rule across origins takes. */
static bool is_moot(const struct klx_loader *loader, const struct klx_rule_condition *condition)
{
    klx_type_id type = condition->selector.type;
    return loader->sources->only_logs && condition->kind != KLX_GIVEN && type != KLX_NO_TYPE &&
           !klx_type_is_of_logs(loader->types.items[type]->type);
}

void klx_read_conditions(struct klx_rule_reader *reader)
{
    struct klx_rule *rule = reader->rule;
    KLX_VEC(struct klx_rule_condition) conditions = {0};
    for (enum klx_condition_kind kind = 0; kind < KLX_COUNT(condition_keys); kind++) {
        const struct condition_key *key = &condition_keys[kind];
        const struct klx_yaml_node *list = klx_yaml_get(reader->node, key->name);
        struct klx_yaml_nodes nodes = klx_yaml_one_or_list(list);
        if (nodes.count > MOST_CONDITIONS)
            klx_yaml_fail(list, "`%s` may list at most %d events", key->name, MOST_CONDITIONS);
        KLX_EACH (node, nodes) {
            if (kind == KLX_UNLESS && node->kind == KLX_YAML_SCALAR) {
                klx_yaml_expected(node, "a map with `event` and `within`");
                klx_yaml_hint(node, "a condition on the rule's own event goes under `except`");
            } else if (klx_check_map(node, key->keys)) {
                struct klx_rule_condition condition = read_condition(reader, kind, node);
                if (!is_moot(reader->loader, &condition))
                    KLX_PUSH(conditions, condition);
            }
        }
    }
    rule->merged = rule->scope != KLX_SCOPE_ORIGIN;
    KLX_EACH (condition, conditions)
        rule->merged |= condition->scope != KLX_SCOPE_ORIGIN;
    KLX_KEEP(&reader->loader->store->arena, rule->conditions, conditions);
}

void klx_list_copied_fields(struct klx_rule_reader *reader)
{
    struct klx_rule *rule = reader->rule;
    KLX_VEC(struct klx_named_field) fields = {0};
    KLX_EACH (field, rule->by)
        KLX_PUSH(fields, *field);
    KLX_EACH (column, rule->columns)
        KLX_PUSH(fields, column->source);
    KLX_EACH (field, reader->trigger_fields)
        KLX_PUSH(fields, *field);
    if (!rule->without_samples)
        KLX_PUSH(fields, (struct klx_named_field){.name = "raw", .field = {.slot = KLX_F_RAW}});

    struct klx_buf digest = {0};
    klx_buf_printf(&digest, "%s %" PRIx64, rule->id, rule->match_hash);
    KLX_EACH (field, fields)
        klx_buf_printf(&digest, " %s", field->name);
    KLX_EACH (condition, rule->conditions)
        klx_buf_printf(&digest, " %" PRIx64, condition->hash);
    rule->copy_hash = klx_str_hash(klx_buf_view(&digest));
    klx_buf_free(&digest);
    KLX_KEEP(&reader->loader->store->arena, rule->copied, fields);
}
