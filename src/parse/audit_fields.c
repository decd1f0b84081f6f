#include "fields.h"
#include "members.h"
#include "stamp.h"

static const char *const paths[KLX_BASE_SLOTS] = {
    [KLX_F_STAGE] = "stage",
    [KLX_F_USER] = "user.username",
    [KLX_F_CODE] = "responseStatus.code",
    [KLX_F_VERB] = "verb",
    [KLX_F_RESOURCE] = "objectRef.resource",
    [KLX_F_SUBRESOURCE] = "objectRef.subresource",
    [KLX_F_OBJECT_NAME] = "objectRef.name",
    [KLX_F_OBJECT_NAMESPACE] = "objectRef.namespace",
    [KLX_F_URL] = "requestURI",
    [KLX_F_CLIENT_IP] = "sourceIPs",
    [KLX_F_USER_AGENT] = "userAgent",
    [KLX_F_AGENT] = "userAgent",
    [KLX_F_AUDIT_ID] = "auditID",
};

static klx_value duration_of(const struct klx_audit_record *record)
{
    struct klx_stamp from, to;
    if (!klx_stamp_parse(klx_unquote(record->received, record->scratch), &from) ||
        !klx_stamp_parse(klx_unquote(record->staged, record->scratch), &to))
        return KLX_NO_VALUE;
    klx_duration duration = (to.wall - to.offset) - (from.wall - from.offset);
    return klx_distance(duration, 0) > KLX_LONGEST ? KLX_NO_VALUE : klx_value_duration(duration);
}

static klx_value read_field(void *opaque, klx_slot slot)
{
    const struct klx_audit_record *record = opaque;
    if (slot == KLX_F_DURATION)
        return duration_of(record);
    if (!paths[slot])
        return KLX_NO_VALUE;

    klx_str value = klx_member_find(record->raw, klx_str_of(paths[slot]));
    klx_str list = value;
    if (klx_is_array(list) && !klx_item_next(&list, &value))
        return KLX_NO_VALUE;
    if (slot == KLX_F_CODE)
        return klx_value_parse(klx_unquote(value, record->scratch), KLX_NUMBER);
    if (!klx_is_string(value))
        return KLX_NO_VALUE;
    value = klx_unquote(value, record->scratch);
    return klx_value_unless_empty(slot == KLX_F_AGENT ? klx_agent_of(value) : value);
}

static klx_str annotations_of(const struct klx_audit_record *record)
{
    return klx_member_find(record->raw, KLX_STR("annotations"));
}

static klx_value read_attr(void *opaque, klx_str key)
{
    const struct klx_audit_record *record = opaque;
    klx_str value = klx_member_find(annotations_of(record), key);
    return value.len ? klx_value_string(klx_unquote(value, record->scratch)) : KLX_NO_VALUE;
}

static void each_attr(void *opaque, klx_attr_visitor *visit, void *context)
{
    const struct klx_audit_record *record = opaque;
    klx_str rest = annotations_of(record);
    for (struct klx_pair member; klx_member_next(&rest, &member);)
        visit(context, member.key, klx_unquote(member.value, record->scratch));
}

const struct klx_field_reader klx_audit_reader = {read_field, read_attr, each_attr};
