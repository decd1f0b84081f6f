#include "env.h"

#include "hint.h"
#include "klaxon/model/labels.h"
#include "lexer.h"

bool klx_is_name(klx_str text)
{
    return klx_label_name_valid(text) && !klx_is_keyword(text);
}

const struct klx_named_field *klx_type_field(const struct klx_type *type, klx_str name)
{
    KLX_EACH (field, type->fields)
        if (klx_str_is(name, field->name))
            return field;
    KLX_EACH (field, type->origin_labels)
        if (klx_str_is(name, field->name))
            return field;
    return NULL;
}

static struct klx_named_field attr_field(struct klx_rule_store *store,
                                         const struct klx_token *token)
{
    char *label =
        klx_arena_format(&store->arena, "%s%.*s", klx_is_digit(token->value.ptr[0]) ? "_" : "",
                         KLX_FMT(token->value));
    for (char *c = label; *c; c++)
        if (!klx_is_letter(*c) && !klx_is_digit(*c))
            *c = '_';
    return (struct klx_named_field){
        .name = klx_rule_store_text(store, token->text),
        .field = {KLX_F_ATTRS, klx_str_of(klx_rule_store_text(store, token->value))},
        .kind = KLX_STRING,
        .label = label,
    };
}

/* A field such as `percent_of.NAME`. The series that it names must be kept too. */
static bool comparison_field(struct klx_rule_store *store, const struct klx_token *token,
                             struct klx_named_field *field)
{
    klx_str series = token->text;
    enum klx_series_comparison comparison = klx_eat_series_comparison(&series);
    if (comparison == KLX_NO_COMPARISON || !series.len)
        return false;
    KLX_PUSH(store->compared_series, klx_rule_store_text(store, series));
    *field = attr_field(store, token);
    field->kind = comparison == KLX_TIME_TO ? KLX_DURATION : KLX_NUMBER;
    field->unbounded = true;
    return true;
}

static void hint_at_fields(const struct klx_lexer *lexer)
{
    const struct klx_type *type = lexer->env->type;
    struct klx_diagnostics *diagnostics = lexer->env->diagnostics;
    klx_str name = lexer->token.text;
    klx_str rest = name, stem = klx_str_cut(&rest, '.');
    if (klx_str_is(stem, "attrs") || klx_str_is(stem, "attr")) {
        klx_diagnose_hint(diagnostics, "a structured key is written attrs.KEY");
        return;
    }
    struct klx_hint hint = klx_hint_start(klx_str_is(name, "msg") ? KLX_STR("message") : name);
    KLX_EACH (field, type->fields)
        klx_hint_offer(&hint, field->name);
    klx_hint_offer(&hint, "node");
    if (type->has_attrs)
        klx_hint_offer(&hint, "attrs.KEY");
    klx_hint_finish(&hint, diagnostics, "fields");
}

bool klx_env_field(const struct klx_lexer *lexer, struct klx_named_field *field)
{
    const struct klx_env *env = lexer->env;
    const struct klx_token *token = &lexer->token;
    if (env->of_labels || (token->is_attr && env->type && env->type->has_attrs)) {
        *field = attr_field(env->store, token);
        return true;
    }
    if (env->type && klx_type_is_only_of_scrapes(env->type) &&
        comparison_field(env->store, token, field))
        return true;
    const struct klx_named_field *found = env->type ? klx_type_field(env->type, token->text) : NULL;
    if (found) {
        *field = *found;
    } else if (env->type && !env->lenient) {
        klx_diagnose_error(env->diagnostics, klx_lexer_position(lexer),
                           "event `%s` has no field `%.*s`", env->type->name, KLX_FMT(token->text));
        hint_at_fields(lexer);
    }
    return found != NULL;
}

bool klx_env_read_field(const struct klx_env *env, const struct klx_yaml_node *node,
                        struct klx_named_field *field)
{
    struct klx_snippet snippet;
    if (!klx_snippet_of(node, &snippet))
        return false;
    struct klx_lexer lexer = klx_lexer_start(env, &snippet, 0);
    if (lexer.token.kind == KLX_TOKEN_BROKEN)
        return false;
    if (lexer.token.kind != KLX_TOKEN_NAME || klx_str_trim(lexer.rest).len) {
        klx_yaml_expected(node, "the name of one field");
        return klx_yaml_hint(node, "a list is written [a, b], and an odd key attrs.\"a b\"");
    }
    return klx_env_field(&lexer, field);
}
