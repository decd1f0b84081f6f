#include "literals.h"

#include "regex_literals.h"
#include "rules/derive/field_mapping.h"
#include "rules/expr/regex.h"

static const struct klx_needles none = {0};

/* There are so few levels that the listeners of each can be listed beforehand. */
static struct klx_needles needles_in_literal(struct klx_needle_search *search,
                                             const struct klx_expr *comparison, klx_str literal)
{
    klx_field field = comparison->field->field;
    if (comparison->op == KLX_OP_EQUAL && field.slot == KLX_F_LEVEL)
        return klx_needles_from(search, (struct klx_needle){literal, field, .is_level = true});
    return klx_needles_in_text(search, field, literal);
}

/* The engine may change these two between finding the listeners and asking them. */
static bool is_settled(klx_field field)
{
    return field.slot != KLX_F_COMPONENT && field.slot != KLX_F_PHASE;
}

static struct klx_needles needles_in_comparison(struct klx_needle_search *search,
                                                const struct klx_expr *comparison)
{
    const struct klx_named_field *field = comparison->field;
    if (comparison->negated || field->kind != KLX_STRING || !is_settled(field->field))
        return none;
    if (comparison->regex)
        return klx_needles_in_regex(search, field->field, klx_regex_pattern(comparison->regex));
    struct klx_alternatives alternatives = {0};
    KLX_EACH (literal, comparison->literals)
        klx_alternatives_add(&alternatives,
                             needles_in_literal(search, comparison, literal->value.string));
    return klx_alternatives_finish(search, &alternatives);
}

static struct klx_needles needles_in_expr(struct klx_needle_search *search,
                                          const struct klx_expr *expr)
{
    struct klx_needles best = none;
    struct klx_alternatives alternatives = {0};
    if (!expr)
        return none;
    switch (expr->op) {
    case KLX_OP_AND:
        KLX_EACH (operand, expr->operands)
            best = klx_needles_of_both(best, needles_in_expr(search, *operand));
        return best;
    case KLX_OP_OR:
        KLX_EACH (operand, expr->operands)
            klx_alternatives_add(&alternatives, needles_in_expr(search, *operand));
        return klx_alternatives_finish(search, &alternatives);
    case KLX_OP_MATCHES:
    case KLX_OP_EQUAL:
    case KLX_OP_CONTAINS:
    case KLX_OP_STARTS:
    case KLX_OP_ENDS:
        return needles_in_comparison(search, expr);
    default:
        return none;
    }
}

struct klx_needles klx_needles_of(struct klx_needle_search *search,
                                  const struct klx_listener *listener)
{
    struct klx_needles needles = needles_in_expr(search, listener->where);
    if (listener->role == KLX_ROLE_DEFINITION && listener->definition->mapping->extractions.count) {
        const struct klx_extraction *first = listener->definition->mapping->extractions.items;
        if (is_settled(first->subject))
            needles =
                klx_needles_of_both(needles, klx_needles_in_regex(search, first->subject,
                                                                  klx_regex_pattern(first->regex)));
    }
    KLX_EACH (needle, needles) {
        size_t *takers = klx_map_get(&search->taken, needle->literal);
        if (!takers) {
            takers = klx_arena_alloc(search->arena, 1, sizeof *takers);
            klx_map_put(&search->taken, needle->literal, takers);
        }
        ++*takers;
    }
    return needles;
}
