#include "fields.h"

enum {
    MOST_FIELDS = 64
};

static size_t key_length(klx_str text)
{
    size_t length = 0;
    for (char c; (c = klx_peek(text, length)); length++)
        if (!klx_is_letter(c) && (length == 0 || (!klx_is_digit(c) && !klx_is_one_of(c, "-_."))))
            break;
    return klx_peek(text, length) == ':' ? length : 0;
}

/* Nothing is escaped, so a value runs to the next ",key:". An error and a user agent may hold just
 * that, and are known to come last and next to last. */
static size_t value_length(klx_str key, klx_str rest)
{
    if (klx_str_is(key, "err") || klx_str_is(key, "error"))
        return rest.len;
    size_t last =
        klx_str_is(key, "user-agent") ? klx_str_find_last(rest, KLX_STR(",")) : KLX_NOT_FOUND;
    if (klx_str_starts(klx_str_from(rest, last), KLX_STR(",verb:")))
        return last;

    for (klx_str after = rest; after.len;) {
        klx_str_cut(&after, ',');
        if (key_length(after))
            return rest.len - after.len - 1;
    }
    return rest.len;
}

static bool next_field(klx_str *fields, struct klx_pair *field)
{
    size_t length = key_length(*fields);
    if (length == 0)
        return false;
    field->key = klx_str_head(*fields, length);
    klx_str rest = klx_str_from(*fields, length + 1);
    field->value = klx_str_head(rest, value_length(field->key, rest));
    *fields = klx_str_from(rest, field->value.len + 1);
    return true;
}

/* A client's Accept header comes first and may pose as any field, so the last one counts. */
static klx_value find_field(const struct klx_span *span, klx_str key)
{
    klx_value found = KLX_NO_VALUE;
    klx_str fields = span->fields;
    struct klx_pair field;
    for (size_t seen = 0; seen < MOST_FIELDS && next_field(&fields, &field); seen++)
        if (klx_str_equal(field.key, key))
            found = klx_value_string(field.value);
    return found;
}

static klx_str field_of(const struct klx_span *span, const char *key)
{
    return find_field(span, klx_str_of(key)).string;
}

static klx_str url_of(const struct klx_span *span)
{
    return klx_peek(span->subject, 0) == '/' ? span->subject : field_of(span, "url");
}

static klx_str key_of(const struct klx_span *span)
{
    klx_str subject = span->subject;
    return klx_str_eat(&subject, KLX_STR("key=")) ? klx_str_cut(&subject, ',')
                                                  : field_of(span, "key");
}

static bool is_listing(const struct klx_span *span)
{
    return klx_str_contains(span->name, KLX_STR("List"));
}

static struct klx_target target_of(const struct klx_span *span)
{
    klx_str url = url_of(span);
    return url.len ? klx_target_of_url(url) : klx_target_of_key(key_of(span), is_listing(span));
}

/* Written "leases", "leases.coordination.k8s.io" or "apps/v1, Resource=deployments". */
static klx_str resource_of(const struct klx_span *span, struct klx_arena *scratch)
{
    klx_str resource = field_of(span, "resource");
    if (klx_str_find_byte(resource, '=') != KLX_NOT_FOUND)
        klx_str_cut(&resource, '=');
    if (!resource.len)
        resource = target_of(span).resource;
    if (!resource.len)
        resource = klx_resource_of_type(span->subject.len ? span->subject : field_of(span, "type"),
                                        scratch);
    return klx_str_cut(&resource, '.');
}

static klx_str verb_of(const struct klx_span *span)
{
    static const struct {
        const char *spelling, *verb;
    } verbs[] = {
        {"GET", "get"},
        {"LIST", "list"},
        {"WATCH", "watch"},
        {"POST", "create"},
        {"PUT", "update"},
        {"PATCH", "patch"},
        {"APPLY", "patch"},
        {"DELETE", "delete"},
        {"CREATE", "create"},
        {"UPDATE", "update"},
        {"CONNECT", "connect"},
        {"Get", "get"},
        {"List", "list"},
        {"Create", "create"},
        {"Update", "update"},
        {"Patch", "patch"},
        {"Delete", "delete"},
        {"GuaranteedUpdate", "update"},
        {"GetToList", "list"},
        {"cacher.Get", "get"},
        {"cacher.GetList", "list"},
        {"cacher", "list"},
        {"DELETECOLLECTION", "deletecollection"},
    };
    klx_str spelling = field_of(span, "verb");
    if (!spelling.len)
        spelling = field_of(span, "operation");
    if (!spelling.len)
        spelling = klx_until_any(span->name, " (");

    for (size_t i = 0; i < KLX_COUNT(verbs); i++) {
        if (!klx_str_is(spelling, verbs[i].spelling))
            continue;
        klx_str verb = klx_str_of(verbs[i].verb);
        if (klx_str_is(verb, "delete") && url_of(span).len && !target_of(span).name.len)
            return KLX_STR("deletecollection");
        return verb;
    }
    return (klx_str){0};
}

static klx_str either(klx_str first, klx_str second)
{
    return first.len ? first : second;
}

static klx_str request_field(const struct klx_span *span, klx_slot slot, struct klx_arena *scratch)
{
    switch (slot) {
    case KLX_F_VERB:
        return verb_of(span);
    case KLX_F_RESOURCE:
        return resource_of(span, scratch);
    case KLX_F_SUBRESOURCE:
        return either(field_of(span, "subresource"), target_of(span).subresource);
    case KLX_F_OBJECT_NAME: /* outside requests, `name` is that of a reflector or a queue */
        return either(url_of(span).len ? field_of(span, "name") : (klx_str){0},
                      target_of(span).name);
    case KLX_F_OBJECT_NAMESPACE:
        return either(field_of(span, "namespace"), target_of(span).namespace);
    case KLX_F_URL:
        return url_of(span);
    case KLX_F_CLIENT_IP:
        return field_of(span, "client");
    case KLX_F_USER_AGENT:
        return field_of(span, "user-agent");
    case KLX_F_AGENT:
        return klx_agent_of(field_of(span, "user-agent"));
    case KLX_F_AUDIT_ID:
        return field_of(span, "audit-id");
    default:
        return (klx_str){0};
    }
}

static klx_value error_of(const struct klx_span *span)
{
    klx_str error = either(field_of(span, "err"), field_of(span, "error"));
    return klx_str_is(error, "<nil>") ? KLX_NO_VALUE : klx_value_unless_empty(error);
}

static klx_value step_field(const struct klx_trace_record *record, klx_slot slot)
{
    if (slot == KLX_F_PARENT)
        return klx_value_unless_empty(record->spans[record->depth - 1].name);
    if (slot == KLX_F_ERROR)
        return error_of(&record->spans[record->depth]);
    klx_str key = {0};
    for (size_t i = record->depth + 1; i-- > 0 && !key.len;)
        key = key_of(&record->spans[i]);
    return klx_value_unless_empty(key);
}

static klx_value read_field(void *opaque, klx_slot slot)
{
    const struct klx_trace_record *record = opaque;
    if (slot == KLX_F_NAME)
        return klx_value_unless_empty(record->spans[record->depth].name);
    if (slot == KLX_F_PARENT || slot == KLX_F_ERROR || slot == KLX_F_KEY)
        return record->depth ? step_field(record, slot) : KLX_NO_VALUE;

    /* Where the header is lost, the outermost nested trace still says much of the request. */
    const struct klx_span *request = record->spans;
    if (!request->name.len && record->depth > 0 && (record->depth > 1 || request[1].fields.len))
        request++;
    return klx_value_unless_empty(request_field(request, slot, record->scratch));
}

/* A step has its own fields, then those of the traces around it, innermost first. The request's
 * are left out below a header that has a URL, because they have fields of their own. */
static size_t outermost(const struct klx_trace_record *record)
{
    return record->depth > 0 && url_of(record->spans).len ? 1 : 0;
}

static klx_value find_from(const struct klx_trace_record *record, size_t from, klx_str key)
{
    klx_value found = KLX_NO_VALUE;
    for (size_t i = record->depth + 1; i-- > from && found.kind == KLX_MISSING;)
        found = find_field(&record->spans[i], key);
    return found;
}

static klx_value read_attr(void *opaque, klx_str key)
{
    return find_from(opaque, outermost(opaque), key);
}

static void each_attr(void *opaque, klx_attr_visitor *visit, void *context)
{
    const struct klx_trace_record *record = opaque;
    size_t from = outermost(record), listed = 0;
    for (size_t i = record->depth + 1; i-- > from;) {
        klx_str fields = record->spans[i].fields;
        for (struct klx_pair field; listed < MOST_FIELDS && next_field(&fields, &field); listed++)
            if (find_from(record, from, field.key).string.ptr == field.value.ptr)
                visit(context, field.key, field.value);
    }
}

const struct klx_field_reader klx_trace_reader = {read_field, read_attr, each_attr};
