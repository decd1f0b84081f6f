#include "klaxon/report/event.h"

#include "klaxon/base/text.h"
#include "klaxon/model/list.h"
#include "klaxon/report/style.h"

static void write_attr(void *context, klx_str key, klx_str value)
{
    klx_json_add_view(context, key, klx_json_string(value));
}

static void write_field(cJSON *json, const char *name, struct klx_event *event, klx_slot slot)
{
    klx_value value = klx_event_get(event, slot);
    if (klx_is_list(event, slot, value))
        klx_json_add(json, name, klx_list_json(value.string));
    else if (value.kind)
        klx_json_add(json, name, klx_value_json(value));
}

/* A field of the same name goes first. */
static void write_source(cJSON *json, const char *name, const char *value)
{
    if (value && !cJSON_GetObjectItemCaseSensitive(json, name))
        klx_json_add(json, name, klx_json_text(value));
}

void klx_report_event_json(struct klx_buf *out, struct klx_event *event,
                           const struct klx_type *type, const struct klx_event_source *source)
{
    cJSON *json = cJSON_CreateObject();
    klx_json_add(json, "event", klx_json_text(type->name));
    klx_json_add(json, "time", klx_json_time(event->time));
    KLX_EACH (field, type->fields)
        if (field->field.slot != KLX_F_TIME && field->field.slot != KLX_F_RAW)
            write_field(json, field->name, event, field->field.slot);
    write_source(json, "cluster", klx_labels_get(source->labels, "cluster"));
    write_source(json, "node", klx_labels_get(source->labels, "node"));
    write_source(json, "file", source->file);
    if (type->has_attrs)
        klx_event_each_attr(event, write_attr, klx_json_add(json, "attrs", cJSON_CreateObject()));
    write_field(json, "raw", event, KLX_F_RAW);
    klx_json_print_line(out, json);
}

struct line {
    struct klx_buf *out;
    bool colour;
};

static bool needs_quotes(klx_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] <= ' ' || text.ptr[i] > '~' || text.ptr[i] == '"')
            return true;
    return text.len == 0;
}

static void add_pair(const struct line *line, const char *prefix, klx_str key, klx_value value)
{
    struct klx_buf text = {0};
    klx_buf_printf(&text, " %s%.*s=", prefix, KLX_FMT(key));
    klx_add_styled(line->out, line->colour, KLX_DIM, klx_buf_text(&text), 0);
    klx_buf_rewind(&text, 0);
    if (value.kind == KLX_STRING && needs_quotes(value.string))
        klx_json_print(&text, klx_json_string(value.string));
    else
        klx_value_add_text(&text, value);
    klx_text_add_one_line(line->out, klx_buf_view(&text));
    klx_buf_free(&text);
}

static void add_attr(void *context, klx_str key, klx_str value)
{
    add_pair(context, "attrs.", key, klx_value_string(value));
}

/* What repeats on every line, or repeats another field, is left to the JSON form. */
static bool is_telling(klx_slot slot)
{
    static const klx_slot others[] = {
        KLX_F_TIME, KLX_F_COMPONENT,  KLX_F_PHASE,    KLX_F_VERSION, KLX_F_UPTIME, KLX_F_PATTERN,
        KLX_F_URL,  KLX_F_USER_AGENT, KLX_F_AUDIT_ID, KLX_F_RAW,     KLX_F_GROUPS, KLX_F_API_GROUP,
    };
    for (size_t i = 0; i < KLX_COUNT(others); i++)
        if (slot == others[i])
            return false;
    return true;
}

static bool is_derived(const struct klx_event *event, klx_slot slot)
{
    for (; event->parent; event = event->parent)
        for (size_t i = 0; i < event->binding_count; i++)
            if (event->bindings[i].slot == slot)
                return true;
    return false;
}

/* The fields that rule files derived are what the type is for, so they come first. */
static void add_fields(const struct line *line, struct klx_event *event,
                       const struct klx_type *type, bool derived)
{
    KLX_EACH (field, type->fields) {
        klx_slot slot = field->field.slot;
        if (is_derived(event, slot) != derived || (!derived && !is_telling(slot)))
            continue;
        klx_value value = klx_event_field(event, field->field);
        if (value.kind)
            add_pair(line, "", klx_str_of(field->name), value);
    }
}

/* Adds "prod/cp-1/etcd ", or as much of it as is known. */
static void add_writer(const struct line *line, struct klx_event *event,
                       const struct klx_labels *labels)
{
    klx_value component = klx_event_get(event, KLX_F_COMPONENT);
    const klx_str parts[] = {
        klx_labels_view(labels, "cluster"),
        klx_labels_view(labels, "node"),
        component.kind == KLX_STRING ? component.string : KLX_STR(""),
    };
    size_t start = line->out->len;
    for (size_t i = 0; i < KLX_COUNT(parts); i++) {
        klx_buf_add_text(line->out, parts[i].len && line->out->len > start ? "/" : "");
        klx_text_add_one_line(line->out, parts[i]);
    }
    klx_buf_add_text(line->out, line->out->len > start ? " " : "");
}

void klx_report_event_text(struct klx_buf *out, struct klx_event *event,
                           const struct klx_type *type, const struct klx_event_source *source,
                           bool colour)
{
    struct line line = {out, colour};
    klx_buf_printf(out, "%s ", klx_time_text(event->time).text);
    add_writer(&line, event, source->labels);
    klx_add_styled(out, colour, KLX_BOLD, type->name, 0);
    add_fields(&line, event, type, true);
    add_fields(&line, event, type, false);
    /* Only log records have a level. The keys of the others were shown as request fields. */
    if (klx_event_get(event, KLX_F_LEVEL).kind)
        klx_event_each_attr(event, add_attr, &line);
    if (strcmp(source->file, "-") != 0)
        add_pair(&line, "", KLX_STR("file"), klx_value_string(klx_str_of(source->file)));
    klx_buf_add_byte(out, '\n');
}
