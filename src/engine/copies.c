/* A copy is kept as it is saved. Brackets are sections:
 *
 *     [copy_hash role condition time at logged [process] value...]
 *
 * The values are those of the rule's `copied` for a match, and otherwise only those of its `by`. */
#include "copies.h"

#include "engine/evidence/evidence.h"
#include "engine/evidence/owned_value.h"
#include "klaxon/base/text.h"

static size_t value_count(const struct klx_copy *copy)
{
    return copy->role == KLX_ROLE_MATCH ? copy->rule->copied.count : copy->rule->by.count;
}

static bool has_role(const struct klx_rule *rule, enum klx_role role, size_t condition)
{
    switch (role) {
    case KLX_ROLE_MATCH:
        return true;
    case KLX_ROLE_NEXT:
        return rule->trigger.kind->has_next;
    case KLX_ROLE_UNTIL:
        return rule->until;
    case KLX_ROLE_CONDITION:
    case KLX_ROLE_RELAPSE:
        return condition < rule->conditions.count;
    default:
        return false;
    }
}

static bool read_copy(const struct klx_ruleset *rules, struct klx_decoder in, struct klx_copy *copy)
{
    uint64_t hash = klx_get_uint(&in);
    *copy = (struct klx_copy){.role = klx_get_choice(&in, KLX_ROLES)};
    copy->condition = klx_get_uint(&in);
    copy->time = klx_get_past(&in, KLX_END_OF_TIME);
    copy->at = klx_get_past(&in, KLX_END_OF_TIME);
    copy->details = in.rest;
    copy->rule = klx_ruleset_rule_of_copy(rules, hash);
    return !in.failed && copy->at >= 0 && copy->rule &&
           has_role(copy->rule, copy->role, copy->condition);
}

/* Reads the first sound copy from `head` on. */
static void find_oldest(struct klx_copies *copies)
{
    struct klx_decoder in = {.rest = klx_copies_bytes(copies)};
    while (klx_more(&in)) {
        copies->head = copies->queue.len - in.rest.len;
        if (read_copy(copies->rules, klx_get_section(&in), &copies->oldest)) {
            copies->second = copies->queue.len - in.rest.len;
            return;
        }
    }
    klx_buf_free(&copies->queue);
    copies->head = copies->second = 0;
}

/* Frees what was dropped, once that is the larger part. */
static void compact(struct klx_copies *copies)
{
    klx_str rest = klx_copies_bytes(copies);
    if (copies->head <= rest.len)
        return;
    memmove(copies->queue.data, rest.ptr, rest.len);
    klx_buf_rewind(&copies->queue, rest.len);
    copies->second -= copies->head;
    copies->head = 0;
}

static void put_values(struct klx_buf *out, const struct klx_copy *copy, struct klx_event *event,
                       struct klx_redactor *redactor)
{
    size_t count = value_count(copy);
    klx_str line = count ? klx_redact_record(redactor, event) : KLX_STR("");
    for (size_t i = 0; i < count; i++) {
        klx_field field = copy->rule->copied.items[i].field;
        klx_value value = field.slot == KLX_F_RAW
                              ? klx_value_string(line)
                              : klx_redact_field(redactor, klx_event_field(event, field));
        if (value.kind == KLX_STRING)
            value.string = klx_utf8_head(value.string, KLX_LONGEST_SAMPLE);
        klx_put_value(out, value);
    }
}

void klx_copies_add(struct klx_copies *copies, const struct klx_copy *copy, struct klx_event *event,
                    const struct klx_process_state *process, struct klx_redactor *redactor)
{
    struct klx_buf *out = &copies->queue;
    bool is_first = !out->len;
    compact(copies);
    size_t whole = klx_open_section(out);
    klx_put_uint(out, copy->rule->copy_hash);
    klx_put_uint(out, copy->role);
    klx_put_uint(out, copy->condition);
    klx_put_int(out, copy->time);
    klx_put_int(out, copy->at);
    klx_put_int(out, event->time);

    size_t section = klx_open_section(out);
    klx_process_state_save_moment(process, out);
    klx_close_section(out, section);
    put_values(out, copy, event, redactor);
    klx_close_section(out, whole);
    if (is_first)
        find_oldest(copies);
    /* The queue may have moved. */
    copies->oldest.details.ptr = out->data + copies->second - copies->oldest.details.len;
}

const struct klx_copy *klx_copies_next(const struct klx_copies *copies)
{
    return copies->queue.len ? &copies->oldest : NULL;
}

void klx_copies_drop(struct klx_copies *copies)
{
    copies->head = copies->second;
    find_oldest(copies);
}

void klx_copies_load(struct klx_copies *copies, klx_str saved)
{
    klx_buf_add(&copies->queue, saved);
    find_oldest(copies);
}

static klx_value copied_value(const struct klx_copied_event *copied, klx_field field)
{
    for (size_t i = 0; i < copied->bindings.count; i++) {
        klx_field own = copied->rule->copied.items[i].field;
        if (own.slot == field.slot && klx_str_equal(own.attr, field.attr))
            return copied->bindings.items[i].value;
    }
    return KLX_NO_VALUE;
}

static klx_value read_field(void *record, klx_slot slot)
{
    return copied_value(record, (klx_field){.slot = slot});
}

static klx_value read_attr(void *record, klx_str key)
{
    return copied_value(record, (klx_field){KLX_F_ATTRS, key});
}

static void each_attr(void *record, klx_attr_visitor *visit, void *context)
{
    const struct klx_copied_event *copied = record;
    for (size_t i = 0; i < copied->bindings.count; i++) {
        const struct klx_binding *binding = &copied->bindings.items[i];
        if (binding->slot == KLX_F_ATTRS && binding->value.kind == KLX_STRING)
            visit(context, copied->rule->copied.items[i].field.attr, binding->value.string);
    }
}

static klx_type_id type_of(const struct klx_copy *copy)
{
    const struct klx_rule *rule = copy->rule;
    switch (copy->role) {
    case KLX_ROLE_MATCH:
        return rule->match.type;
    case KLX_ROLE_NEXT:
        return rule->trigger.next.type;
    case KLX_ROLE_UNTIL:
        return rule->until->type;
    default:
        return rule->conditions.items[copy->condition].selector.type;
    }
}

static klx_value get_any_value(struct klx_decoder *in)
{
    struct klx_decoder ahead = *in;
    return klx_get_value(in, klx_get_choice(&ahead, KLX_TIME + 1));
}

bool klx_copy_open(const struct klx_copy *copy, struct klx_copied_event *out,
                   struct klx_process_state *process)
{
    static const struct klx_field_reader reader = {read_field, read_attr, each_attr};
    struct klx_decoder in = {.rest = copy->details};
    klx_event_init(&out->event, type_of(copy), klx_get_past(&in, KLX_END_OF_TIME), &reader, out);
    out->event.redacted = true;
    struct klx_decoder moment = klx_get_section(&in);
    if (process)
        klx_process_state_load_moment(process, &moment, copy->at);

    out->rule = copy->rule;
    out->bindings.count = 0;
    for (size_t i = 0; i < value_count(copy); i++)
        KLX_PUSH(out->bindings,
                 (struct klx_binding){copy->rule->copied.items[i].field.slot, get_any_value(&in)});
    out->event.bindings = out->bindings.items;
    out->event.binding_count = out->bindings.count;
    return !in.failed && !moment.failed;
}
