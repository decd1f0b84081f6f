#include "lint.h"

#include "klaxon/base/suggestion.h"
#include "klaxon/model/alert.h"

enum {
    MOST_CLAUSES_COMPARED = 64
};

static void warn_of_value(const struct klx_lexer *lexer, const struct klx_named_field *field)
{
    klx_diagnose_warning(lexer->env->diagnostics, klx_lexer_position(lexer), "`%s` is never %.*s",
                         field->name, KLX_FMT(lexer->token.text));
}

static bool has_capital(klx_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] >= 'A' && text.ptr[i] <= 'Z')
            return true;
    return false;
}

void klx_lint_value(const struct klx_lexer *lexer, const struct klx_named_field *field)
{
    struct klx_diagnostics *diagnostics = lexer->env->diagnostics;
    klx_str value = lexer->token.value;
    if (lexer->env->trusted || lexer->env->lenient)
        return;
    if (field->lower_case && has_capital(value)) {
        warn_of_value(lexer, field);
        klx_diagnose_hint(diagnostics, "verbs are spelt as in the audit log: get, list, watch, "
                                       "create, update, patch, delete");
    }
    if (!field->values)
        return;
    for (const char *const *known = field->values; *known; known++)
        if (klx_str_is(value, *known))
            return;

    struct klx_buf values = {0};
    for (const char *const *known = field->values; *known; known++)
        klx_buf_printf(&values, "%s\"%s\"", values.len ? ", " : "", *known);
    warn_of_value(lexer, field);
    klx_diagnose_hint(diagnostics, "it is one of %s", klx_buf_text(&values));
    klx_buf_free(&values);
}

void klx_lint_network(const struct klx_lexer *lexer, const struct klx_named_field *field)
{
    klx_str value = lexer->token.value;
    if (field->field.slot != KLX_F_CLIENT_IP || !klx_looks_like_network(value))
        return;
    warn_of_value(lexer, field);
    klx_diagnose_hint(lexer->env->diagnostics, "a network goes in a list: %s in [\"%.*s\"]",
                      field->name, KLX_FMT(value));
}

static bool is_choice(const struct klx_expr *expr)
{
    return expr->op == KLX_OP_EQUAL && !expr->negated && expr->literals.count;
}

static bool leaves_no_range(const struct klx_expr *lower, const struct klx_expr *upper)
{
    if ((lower->op != KLX_OP_GREATER && lower->op != KLX_OP_AT_LEAST) ||
        (upper->op != KLX_OP_LESS && upper->op != KLX_OP_AT_MOST))
        return false;
    int order = klx_value_compare(lower->literals.items[0].value, upper->literals.items[0].value);
    return order > 0 || (order == 0 && (lower->op == KLX_OP_GREATER || upper->op == KLX_OP_LESS));
}

/* Whether `b` is false whenever `a` is true, as far as is plain to see. */
static bool excludes(const struct klx_expr *a, const struct klx_expr *b)
{
    if (b->op == KLX_OP_NOT)
        return strcmp(a->text, b->operands.items[0]->text) == 0;
    if (!a->literals.count || !b->literals.count || a->regex || b->regex ||
        !klx_same_field(a->field->field, b->field->field) || a->field->kind != b->field->kind)
        return false;
    /* v1.31 is itself a range, so against v1.31.2 neither reasoning below is sound. */
    if (a->field->kind == KLX_VERSION &&
        (a->literals.count + b->literals.count > 2 ||
         a->literals.items[0].without_patch != b->literals.items[0].without_patch))
        return false;
    if (!is_choice(a))
        return leaves_no_range(a, b);
    if (a->literals.count > MOST_CLAUSES_COMPARED)
        return false;
    KLX_EACH (literal, a->literals)
        if (klx_comparison_accepts(b, &literal->value))
            return false;
    return true;
}

/* If it never holds, `clash` may be given two clauses that show why. */
static bool never_holds(const struct klx_expr *expr, const struct klx_expr *clash[2])
{
    if (expr->op == KLX_OP_OR) {
        KLX_EACH (operand, expr->operands)
            if (!never_holds(*operand, clash))
                return false;
        return true;
    }
    if (expr->op != KLX_OP_AND)
        return expr->op == KLX_OP_FALSE;

    size_t count = KLX_MIN(expr->operands.count, MOST_CLAUSES_COMPARED);
    const struct klx_expr *const *clauses = expr->operands.items;
    for (size_t i = 0; i < count; i++) {
        if (never_holds(clauses[i], clash))
            return true;
        for (size_t j = 0; j < i; j++) {
            if (excludes(clauses[i], clauses[j]) || excludes(clauses[j], clauses[i])) {
                clash[0] = clauses[j];
                clash[1] = clauses[i];
                return true;
            }
        }
    }
    return false;
}

bool klx_lint_where(const struct klx_env *env, const struct klx_yaml_node *node,
                    const struct klx_expr *where)
{
    const struct klx_expr *clash[2] = {0};
    if (env->trusted || !where || !never_holds(where, clash))
        return false;
    klx_diagnose_warning(env->diagnostics, klx_yaml_position(node), "this can never be true");
    if (clash[0])
        klx_diagnose_hint(env->diagnostics, "no event has both `%s` and `%s`: did you mean `or`?",
                          clash[0]->text, clash[1]->text);
    return true;
}

void klx_lint_by(const struct klx_env *env, const struct klx_yaml_node *node,
                 const struct klx_named_field *field, const struct klx_expr *where)
{
    if (env->trusted || !field->unbounded)
        return;
    for (size_t i = 0; i < klx_expr_clause_count(where); i++) {
        const struct klx_expr *clause = klx_expr_clause(where, i);
        if (is_choice(clause) && klx_same_field(clause->field->field, field->field))
            return;
    }
    klx_diagnose_warning(env->diagnostics, klx_yaml_position(node),
                         "`%s` is unbounded, and each of its values makes an alert of its own",
                         field->name);
    klx_diagnose_hint(env->diagnostics,
                      "leave it out of `by` and show it in the description: {{ top(%s, 3) }}",
                      field->name);
}

void klx_lint_severity(const struct klx_env *env, const struct klx_yaml_node *node,
                       const char *severity)
{
    enum klx_severity known;
    if (klx_severity_parse(severity, &known))
        return;
    struct klx_suggestion suggestion = {.typed = klx_str_of(severity)};
    for (known = KLX_SEVERITY_NONE; known <= KLX_SEVERITY_CRITICAL; known++)
        klx_suggestion_offer(&suggestion, klx_severity_name(known));
    if (!suggestion.best)
        return;
    klx_diagnose_warning(env->diagnostics, klx_yaml_position(node),
                         "severity \"%s\" is unknown, and counts as a warning", severity);
    klx_diagnose_hint(env->diagnostics, "did you mean `%s`?", suggestion.best);
}
