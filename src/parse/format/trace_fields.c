#include "fields.h"
#include "klaxon/kube/request_info.h"

static bool is_in_key(char c)
{
    return klx_is_alnum(c) || klx_is_one_of(c, "-_.");
}

/* Removes "key:" and returns the key; empty if there is none. */
static klx_str eat_key(klx_str *text)
{
    if (!klx_is_letter(klx_peek(*text, 0)))
        return (klx_str){0};
    size_t length = 1;
    while (length < text->len && is_in_key(text->ptr[length]))
        length++;
    if (klx_peek(*text, length) != ':')
        return (klx_str){0};
    klx_str key = {text->ptr, length};
    *text = klx_str_from(*text, length + 1);
    return key;
}

/* An error and a user agent may hold anything, and are known to come last and next to last. */
static size_t known_length(klx_str key, klx_str rest)
{
    if (klx_str_is(key, "err") || klx_str_is(key, "error"))
        return rest.len;
    if (!klx_str_is(key, "user-agent"))
        return 0;
    size_t last = klx_str_find_last(rest, KLX_STR(","));
    return klx_str_starts(klx_str_from(rest, last), KLX_STR(",verb:")) ? last : 0;
}

/* Nothing is escaped, so a value runs to the next ",key:". */
static void split(klx_str rest, struct klx_span_fields *fields)
{
    fields->is_split = true;
    fields->count = 0;
    for (klx_str key = eat_key(&rest); key.len && fields->count < KLX_MOST_SPAN_FIELDS;) {
        struct klx_pair *field = &fields->items[fields->count++];
        *field = (struct klx_pair){key, rest};
        rest = klx_str_from(rest, known_length(key, rest));
        for (key.len = 0; rest.len && !key.len;) {
            klx_str_cut(&rest, ',');
            key = eat_key(&rest);
        }
        if (key.len)
            field->value = klx_str_between(field->value.ptr, key.ptr - 1);
    }
}

static const struct klx_span_fields *fields_of(const struct klx_span *span)
{
    if (!span->split->is_split)
        split(span->fields, span->split);
    return span->split;
}

/* A client's Accept header comes first and may pose as any field, so the last one counts. */
static inline const struct klx_pair *find_field(const struct klx_span *span, klx_str key)
{
    const struct klx_span_fields *fields = fields_of(span);
    for (size_t i = fields->count; i-- > 0;)
        if (klx_str_equal(fields->items[i].key, key))
            return &fields->items[i];
    return NULL;
}

static inline klx_str field_of(const struct klx_span *span, const char *key)
{
    const struct klx_pair *field = find_field(span, klx_str_of(key));
    return field ? field->value : (klx_str){0};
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

static struct klx_request_info request_of(const struct klx_span *span)
{
    klx_str url = url_of(span);
    return url.len ? klx_request_of_url(url) : klx_request_of_key(key_of(span), is_listing(span));
}

/* Written "leases", "leases.coordination.k8s.io" or "apps/v1, Resource=deployments". */
static klx_str resource_of(const struct klx_span *span, struct klx_arena *scratch)
{
    klx_str resource = field_of(span, "resource");
    if (klx_str_find_byte(resource, '=') != KLX_NOT_FOUND)
        klx_str_cut(&resource, '=');
    if (!resource.len)
        resource = request_of(span).resource;
    if (!resource.len)
        resource = klx_resource_of_type(span->subject.len ? span->subject : field_of(span, "type"),
                                        scratch);
    return klx_str_cut(&resource, '.');
}

static klx_str verb_of(const struct klx_span *span)
{
    klx_str spelling = field_of(span, "verb");
    if (!spelling.len)
        spelling = field_of(span, "operation");
    if (!spelling.len)
        spelling = klx_until_any(span->name, " (");
    return klx_request_verb(spelling, url_of(span));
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
        return either(field_of(span, "subresource"), request_of(span).subresource);
    case KLX_F_OBJECT_NAME: /* outside requests, `name` is that of a reflector or a queue */
        return either(url_of(span).len ? field_of(span, "name") : (klx_str){0},
                      request_of(span).name);
    case KLX_F_OBJECT_NAMESPACE:
        return either(field_of(span, "namespace"), request_of(span).namespace);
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

static const struct klx_pair *find_attr(const struct klx_trace_record *record, klx_str key)
{
    const struct klx_pair *found = NULL;
    for (size_t from = outermost(record), i = record->depth + 1; i-- > from && !found;)
        found = find_field(&record->spans[i], key);
    return found;
}

static klx_value read_attr(void *opaque, klx_str key)
{
    const struct klx_pair *found = find_attr(opaque, key);
    return found ? klx_value_string(found->value) : KLX_NO_VALUE;
}

static void each_attr(void *opaque, klx_attr_visitor *visit, void *context)
{
    const struct klx_trace_record *record = opaque;
    size_t from = outermost(record), listed = 0;
    for (size_t i = record->depth + 1; i-- > from;)
        KLX_EACH (field, *fields_of(&record->spans[i]))
            if (listed++ < KLX_MOST_SPAN_FIELDS && find_attr(record, field->key) == field)
                visit(context, field->key, field->value);
}

const struct klx_field_reader klx_trace_reader = {read_field, read_attr, each_attr};
