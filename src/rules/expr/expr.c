/* Evaluating an expression, and looking into one. */
#include "expr_tree.h"
#include "klaxon/model/list.h"
#include "regex.h"

/* NULL unless it is, or is text that reads as, the field's kind. It may be kept in `*spare`. */
static inline const klx_value *value_of(struct klx_event *event,
                                        const struct klx_named_field *field, klx_value *spare)
{
    const klx_value *value = spare;
    if (field->field.slot == KLX_F_ATTRS)
        *spare = klx_event_field(event, field->field);
    else
        value = klx_event_at(event, field->field.slot);

    if (value->kind == KLX_STRING && field->kind != KLX_STRING) {
        *spare = klx_value_parse(value->string, field->kind);
        value = spare;
    }
    return value->kind && value->kind == field->kind ? value : NULL;
}

static inline bool relates(enum klx_operator op, const klx_value *left, const klx_value *right)
{
    switch (op) {
    case KLX_OP_LESS:
        return klx_value_compare(*left, *right) < 0;
    case KLX_OP_AT_MOST:
        return klx_value_compare(*left, *right) <= 0;
    case KLX_OP_GREATER:
        return klx_value_compare(*left, *right) > 0;
    case KLX_OP_AT_LEAST:
        return klx_value_compare(*left, *right) >= 0;
    case KLX_OP_CONTAINS:
        return klx_str_contains(left->string, right->string);
    case KLX_OP_STARTS:
        return klx_str_starts(left->string, right->string);
    case KLX_OP_ENDS:
        return klx_str_ends(left->string, right->string);
    default:
        return left->kind == KLX_STRING ? klx_str_equal(left->string, right->string)
                                        : klx_value_compare(*left, *right) == 0;
    }
}

static klx_value without_patch(const klx_value *version)
{
    return (klx_value){KLX_VERSION,
                       .integer = version->integer & ~KLX_VERSION_OF(0, 0, UINT16_MAX)};
}

KLX_NOINLINE static bool is_within(const struct klx_expr *comparison, klx_str text)
{
    struct klx_network address;
    if (klx_ip_address_parse(text, &address))
        KLX_EACH (literal, comparison->literals)
            if (literal->network && klx_network_has(literal->network, &address))
                return true;
    return false;
}

bool klx_comparison_accepts(const struct klx_expr *comparison, const klx_value *value)
{
    if (comparison->op == KLX_OP_WITHIN && is_within(comparison, value->string))
        return !comparison->negated;
    KLX_EACH (literal, comparison->literals) {
        klx_value minor;
        if (literal->without_patch)
            minor = without_patch(value);
        if (relates(comparison->op, literal->without_patch ? &minor : value, &literal->value))
            return !comparison->negated;
    }
    return comparison->negated;
}

/* `contains` on a list asks for a whole item, or "system:nodes" would be in "system:nodes-2". */
static bool list_holds(const struct klx_expr *expr, klx_str list, struct klx_event *event)
{
    klx_value spare;
    const klx_value *item =
        expr->other ? value_of(event, expr->other, &spare) : &expr->literals.items[0].value;
    return item && klx_list_has(list, item->string) != expr->negated;
}

KLX_NOINLINE static bool comparison_holds(const struct klx_expr *expr, struct klx_matcher *matcher,
                                          struct klx_event *event)
{
    if (expr->op == KLX_OP_EXISTS)
        return klx_event_field(event, expr->field->field).kind != KLX_MISSING;
    klx_value spares[2];
    const klx_value *value = value_of(event, expr->field, &spares[0]);
    if (!value)
        return false;
    if (expr->regex)
        return klx_regex_matches(expr->regex, matcher, value->string) != expr->negated;
    if (expr->op == KLX_OP_CONTAINS && klx_is_list(event, expr->field->field.slot, *value))
        return list_holds(expr, value->string, event);
    if (!expr->other)
        return klx_comparison_accepts(expr, value);
    const klx_value *other = value_of(event, expr->other, &spares[1]);
    return other && relates(expr->op, value, other) != expr->negated;
}

/* `==`, `!=`, `in` or `not in` on a string: most conditions are, and this spares them the rest. */
static inline bool is_choice_of_strings(const struct klx_expr *expr)
{
    return expr->op == KLX_OP_EQUAL && expr->field->kind == KLX_STRING && !expr->other &&
           expr->field->field.slot != KLX_F_ATTRS;
}

static inline bool choice_holds(const struct klx_expr *expr, struct klx_event *event)
{
    const klx_value *value = klx_event_at(event, expr->field->field.slot);
    if (value->kind != KLX_STRING)
        return false;
    KLX_EACH (literal, expr->literals)
        if (klx_str_equal(value->string, literal->value.string))
            return !expr->negated;
    return expr->negated;
}

bool klx_expr_holds(const struct klx_expr *expr, struct klx_matcher *matcher,
                    struct klx_event *event)
{
    if (!expr)
        return true;
    switch (expr->op) {
    case KLX_OP_TRUE:
        return true;
    case KLX_OP_FALSE:
        return false;
    case KLX_OP_NOT:
        return !klx_expr_holds(expr->operands.items[0], matcher, event);
    case KLX_OP_AND:
    case KLX_OP_OR: {
        bool decisive = expr->op == KLX_OP_OR;
        KLX_EACH (operand, expr->operands)
            if ((is_choice_of_strings(*operand)
                     ? choice_holds(*operand, event)
                     : klx_expr_holds(*operand, matcher, event)) == decisive)
                return decisive;
        return !decisive;
    }
    default:
        return is_choice_of_strings(expr) ? choice_holds(expr, event)
                                          : comparison_holds(expr, matcher, event);
    }
}

const char *klx_expr_text(const struct klx_expr *expr)
{
    return expr ? expr->text : "true";
}

const struct klx_named_field *klx_expr_field(const struct klx_expr *expr)
{
    return expr ? expr->field : NULL;
}

void klx_expr_each_field(const struct klx_expr *expr,
                         void (*visit)(void *context, const struct klx_named_field *field),
                         void *context)
{
    if (!expr)
        return;
    if (expr->field)
        visit(context, expr->field);
    if (expr->other)
        visit(context, expr->other);
    KLX_EACH (operand, expr->operands)
        klx_expr_each_field(*operand, visit, context);
}

size_t klx_expr_clause_count(const struct klx_expr *expr)
{
    if (!expr)
        return 0;
    return expr->op == KLX_OP_AND ? expr->operands.count : 1;
}

const struct klx_expr *klx_expr_clause(const struct klx_expr *expr, size_t index)
{
    return expr->op == KLX_OP_AND ? expr->operands.items[index] : expr;
}

bool klx_expr_requires(const struct klx_expr *expr, klx_slot slot, const char *text)
{
    for (size_t i = 0; i < klx_expr_clause_count(expr); i++) {
        const struct klx_expr *clause = klx_expr_clause(expr, i);
        if (is_choice_of_strings(clause) && clause->field->field.slot == slot && !clause->negated &&
            clause->literals.count == 1 && klx_str_is(clause->literals.items[0].value.string, text))
            return true;
    }
    return false;
}

bool klx_expr_threshold(const struct klx_expr *expr, struct klx_threshold *threshold)
{
    if (!expr || (expr->op != KLX_OP_GREATER && expr->op != KLX_OP_AT_LEAST) || expr->other ||
        (expr->field->kind != KLX_DURATION && expr->field->kind != KLX_NUMBER))
        return false;
    *threshold = (struct klx_threshold){expr->field->name, expr->field->field,
                                        expr->literals.items[0].value};
    return true;
}

klx_duration klx_expr_least_duration(const struct klx_expr *expr)
{
    klx_duration least = 0;
    for (size_t i = 0; i < klx_expr_clause_count(expr); i++) {
        struct klx_threshold threshold;
        if (klx_expr_threshold(klx_expr_clause(expr, i), &threshold) &&
            threshold.field.slot == KLX_F_DURATION && threshold.limit.kind == KLX_DURATION)
            least = KLX_MAX(least, threshold.limit.integer);
    }
    return least;
}

enum klx_kind klx_expr_kind_of(const struct klx_expr *expr, const struct klx_named_field *field)
{
    if (!expr)
        return field->kind;
    if (expr->field && klx_same_field(expr->field->field, field->field))
        return expr->field->kind;
    KLX_EACH (operand, expr->operands) {
        enum klx_kind kind = klx_expr_kind_of(*operand, field);
        if (kind != field->kind)
            return kind;
    }
    return field->kind;
}
