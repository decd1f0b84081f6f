/* Following a field mapping. */
#include <math.h>

#include "field_mapping.h"
#include "rules/expr/regex.h"

static klx_value as_text(klx_value value, struct klx_arena *arena)
{
    struct klx_buf text = {0};
    klx_value_add_text(&text, value);
    klx_str kept = klx_arena_keep(arena, klx_buf_view(&text));
    klx_buf_free(&text);
    return klx_value_string(kept);
}

klx_value klx_field_target_convert(const struct klx_field_target *target, klx_value value,
                                   struct klx_arena *arena)
{
    if (!value.kind || value.kind == target->kind)
        return value;
    if (target->kind == KLX_STRING)
        return as_text(value, arena);
    if (value.kind == KLX_STRING)
        value = klx_value_parse(value.string, target->unit ? KLX_NUMBER : target->kind);
    if (value.kind == KLX_NUMBER && target->unit) {
        double length = value.number * (double)target->unit;
        return fabs(length) <= (double)KLX_LONGEST ? klx_value_duration(llround(length))
                                                   : KLX_NO_VALUE;
    }
    return value.kind == target->kind ? value : KLX_NO_VALUE;
}

/* A binding shows only once it is made, so until then a field mapping reads the parent's field. */
static void bind(struct klx_event *event, struct klx_binding *bindings,
                 const struct klx_field_target *target, klx_value value)
{
    bindings[target->binding] = (struct klx_binding){target->slot, value};
    event->binding_count = KLX_MAX(event->binding_count, target->binding + 1);
}

static bool extract(const struct klx_extraction *extraction, struct klx_matcher *matcher,
                    struct klx_event *event, struct klx_binding *bindings)
{
    klx_value subject = klx_event_field(event, extraction->subject);
    if (subject.kind != KLX_STRING ||
        !klx_regex_matches(extraction->regex, matcher, subject.string))
        return false;
    KLX_EACH (capture, extraction->captures) {
        if (capture->repeated && bindings[capture->target.binding].value.kind)
            continue;
        klx_value text = klx_matcher_group(matcher, subject.string, capture->group);
        bind(event, bindings, &capture->target,
             klx_field_target_convert(&capture->target, text, klx_matcher_arena(matcher)));
    }
    return true;
}

static klx_value choose(const struct klx_assignment *assignment, struct klx_matcher *matcher,
                        struct klx_event *event)
{
    KLX_EACH (choice, assignment->choices) {
        if (!klx_expr_holds(choice->condition, matcher, event))
            continue;
        if (choice->constant.kind)
            return choice->constant;
        klx_value value = klx_field_target_convert(
            &assignment->target, klx_event_field(event, choice->field), klx_matcher_arena(matcher));
        if (value.kind)
            return value;
    }
    return KLX_NO_VALUE;
}

klx_str klx_definition_constant(const struct klx_definition *definition, klx_slot slot)
{
    klx_str constant = {0};
    KLX_EACH (assignment, definition->mapping->assignments) {
        if (assignment->target.slot != slot)
            continue;
        const struct klx_choice *first = assignment->choices.items;
        bool is_constant =
            assignment->choices.count && !first->condition && first->constant.kind == KLX_STRING;
        constant = is_constant ? first->constant.string : (klx_str){0};
    }
    return constant;
}

bool klx_definition_apply(const struct klx_definition *definition, struct klx_matcher *matcher,
                          struct klx_event *parent, struct klx_event *derived)
{
    const struct klx_field_mapping *mapping = definition->mapping;
    struct klx_binding *bindings =
        klx_arena_alloc(klx_matcher_arena(matcher), mapping->binding_count, sizeof *bindings);
    klx_event_derive(derived, definition->type, parent, bindings, 0);
    KLX_EACH (extraction, mapping->extractions)
        if (!extract(extraction, matcher, derived, bindings))
            return false;
    KLX_EACH (assignment, mapping->assignments)
        bind(derived, bindings, &assignment->target, choose(assignment, matcher, derived));
    return true;
}
