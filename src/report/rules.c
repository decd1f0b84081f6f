#include "klaxon/report/rules.h"

#include "klaxon/rules/dispatch.h"
#include "phrases.h"

enum column {
    RULE,
    SEVERITY,
    EVENT,
    TRIGGER,
    COLUMNS, /* the parameters follow, as long as they are */
};

enum {
    GAP = 2,
    TYPE_INDENT = 4,
};

struct row {
    const char *cells[COLUMNS];
};

static struct row row_of(const struct klx_ruleset *set, const struct klx_rule *rule)
{
    const char *trigger = rule->trigger.kind->name;
    return (struct row){{rule->id, klx_phrase_severity(rule),
                         set->types.items[rule->match.type].name, trigger ? trigger : "-"}};
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(const struct klx_rule *const *)a)->id,
                  (*(const struct klx_rule *const *)b)->id);
}

static void add_rule(struct klx_buf *out, const struct klx_ruleset *set,
                     const struct klx_rule *rule, const size_t widths[COLUMNS], bool colour)
{
    struct row row = row_of(set, rule);
    enum klx_severity severity = KLX_SEVERITY_WARNING;
    klx_severity_parse(row.cells[SEVERITY], &severity);
    for (size_t i = 0; i < COLUMNS; i++) {
        bool is_last = i == TRIGGER && !rule->params.count;
        klx_add_styled(out, colour, i == SEVERITY ? klx_style_of_severity(severity) : KLX_PLAIN,
                       row.cells[i], is_last ? 0 : widths[i] + GAP);
    }
    KLX_EACH (param, rule->params) {
        char *text = klx_format("%s%s=%s", param == rule->params.items ? "" : " ", param->name,
                                param->value);
        klx_add_styled(out, colour, KLX_PLAIN, text, 0);
        free(text);
    }
    klx_buf_add_byte(out, '\n');
}

static void add_rules(struct klx_buf *out, const struct klx_ruleset *set,
                      struct klx_terminal terminal)
{
    static const struct row headings = {{"RULE", "SEVERITY", "EVENT", "TRIGGER"}};
    size_t widths[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        widths[i] = strlen(headings.cells[i]);
    KLX_VEC(const struct klx_rule *) rules = {0};
    KLX_EACH (rule, set->rules) {
        struct row row = row_of(set, rule);
        for (size_t i = 0; i < COLUMNS; i++)
            widths[i] = KLX_MAX(widths[i], strlen(row.cells[i]));
        KLX_PUSH(rules, rule);
    }
    klx_sort(rules.items, rules.count, sizeof *rules.items, by_id);

    for (size_t i = 0; i < COLUMNS; i++)
        klx_add_styled(out, terminal.colour, KLX_BOLD, headings.cells[i], widths[i] + GAP);
    klx_add_styled(out, terminal.colour, KLX_BOLD, "PARAMETERS", 0);
    klx_buf_add_byte(out, '\n');
    KLX_EACH (rule, rules)
        add_rule(out, set, *rule, widths, terminal.colour);
    free(rules.items);

    struct klx_buf disabled = {0};
    KLX_EACH (id, set->disabled)
        klx_buf_printf(&disabled, "%s%s", disabled.len ? ", " : "Switched off: ", *id);
    if (disabled.len) {
        klx_buf_add_byte(out, '\n');
        klx_add_wrapped(out, klx_buf_view(&disabled), 0, terminal.width);
    }
    klx_buf_free(&disabled);
}

/* The type that a definition is derived from, or NULL if an earlier one has named it. */
static const struct klx_type *new_parent(const struct klx_ruleset *set, const struct klx_type *type,
                                         size_t index)
{
    klx_type_id parent = type->definitions.items[index]->from.type;
    for (size_t i = 0; i < index; i++)
        if (type->definitions.items[i]->from.type == parent)
            return NULL;
    return &set->types.items[parent];
}

static bool is_inherited(const struct klx_ruleset *set, const struct klx_type *type,
                         const struct klx_named_field *field)
{
    KLX_EACH (definition, type->definitions) {
        bool found = false;
        KLX_EACH (other, set->types.items[(*definition)->from.type].fields)
            found |= other->field.slot == field->field.slot && other->kind == field->kind;
        if (!found)
            return false;
    }
    return type->definitions.count > 0;
}

static void add_field(struct klx_buf *out, const struct klx_named_field *field)
{
    klx_buf_printf(out, "%s%s", out->len ? ", " : "fields: ", field->name);
    if (field->kind != KLX_STRING && strcmp(field->name, klx_kind_name(field->kind)) != 0)
        klx_buf_printf(out, " (%s)", klx_kind_name(field->kind));
    for (const char *const *value = field->values; value && *value; value++)
        klx_buf_printf(out, "%s%s%s", value == field->values ? " (" : " | ", *value,
                       value[1] ? "" : ")");
}

static void add_type(struct klx_buf *out, const struct klx_ruleset *set,
                     const struct klx_type *type, struct klx_terminal terminal)
{
    struct klx_buf parents = {0}, fields = {0};
    for (size_t i = 0; i < type->definitions.count; i++) {
        const struct klx_type *parent = new_parent(set, type, i);
        if (parent)
            klx_buf_printf(&parents, "%s%s", parents.len ? ", " : " from ", parent->name);
    }
    KLX_EACH (field, type->fields)
        if (!is_inherited(set, type, field))
            add_field(&fields, field);
    if (type->has_attrs && !type->definitions.count)
        klx_buf_add_text(&fields, ", attrs.*");

    klx_add_styled(out, terminal.colour, KLX_BOLD, type->name, 0);
    klx_add_styled(out, terminal.colour, KLX_DIM, klx_buf_text(&parents), 0);
    klx_buf_add_byte(out, '\n');
    if (klx_str_of(type->help).len)
        klx_add_paragraph(out, klx_str_of(type->help), TYPE_INDENT, terminal.width);
    if (fields.len)
        klx_add_paragraph(out, klx_buf_view(&fields), TYPE_INDENT, terminal.width);
    klx_buf_free(&parents);
    klx_buf_free(&fields);
}

void klx_report_rules(struct klx_buf *out, const struct klx_ruleset *set,
                      struct klx_terminal terminal)
{
    add_rules(out, set, terminal);
    klx_buf_add_byte(out, '\n');
    klx_add_styled(out, terminal.colour, KLX_BOLD, "EVENT TYPES", 0);
    klx_buf_add_text(out, " (each also has the fields of the type that it is from)\n");
    KLX_EACH (type, set->types)
        add_type(out, set, type, terminal);
}

static cJSON *pairs_json(const struct klx_text_pair *pairs, size_t count)
{
    cJSON *json = cJSON_CreateObject();
    for (size_t i = 0; i < count; i++)
        klx_json_add(json, pairs[i].name, klx_json_text(pairs[i].value));
    return json;
}

static void write_rule(struct klx_buf *out, const struct klx_ruleset *set,
                       const struct klx_rule *rule)
{
    cJSON *json = cJSON_CreateObject();
    klx_json_add(json, "rule", klx_json_text(rule->id));
    klx_json_add(json, "alert", klx_json_text(rule->alert));
    klx_json_add(json, "event", klx_json_text(set->types.items[rule->match.type].name));
    klx_json_add(json, "where",
                 klx_json_text(rule->match.where ? klx_expr_text(rule->match.where) : NULL));
    klx_json_add(json, "logs", klx_json_text(rule->logs ? klx_expr_text(rule->logs) : NULL));
    cJSON *by = klx_json_add(json, "by", cJSON_CreateArray());
    KLX_EACH (field, rule->by)
        klx_json_append(by, klx_json_text(field->name));
    klx_json_add(json, "trigger", klx_json_text(rule->trigger.kind->name));
    klx_json_add(json, "keep_firing_for", klx_json_duration(rule->keep_firing_for));
    klx_json_add(json, "params", pairs_json(rule->params.items, rule->params.count));
    klx_json_add(json, "labels", pairs_json(rule->labels.items, rule->labels.count));
    klx_json_add(json, "needs", klx_json_text(rule->needs ? rule->needs->name : NULL));
    klx_json_add(json, "builtin", cJSON_CreateBool(rule->builtin));
    klx_json_add(json, "file", klx_json_text(rule->position.file));
    klx_json_add(json, "line", cJSON_CreateNumber(rule->position.line));
    klx_json_print_line(out, json);
}

static void write_type(struct klx_buf *out, const struct klx_ruleset *set,
                       const struct klx_type *type)
{
    cJSON *json = cJSON_CreateObject();
    klx_json_add(json, "event", klx_json_text(type->name));
    klx_json_add(json, "help", klx_json_text(type->help));
    cJSON *from = klx_json_add(json, "from", cJSON_CreateArray());
    for (size_t i = 0; i < type->definitions.count; i++) {
        const struct klx_type *parent = new_parent(set, type, i);
        if (parent)
            klx_json_append(from, klx_json_text(parent->name));
    }
    cJSON *fields = klx_json_add(json, "fields", cJSON_CreateObject());
    KLX_EACH (field, type->fields)
        klx_json_add(fields, field->name, klx_json_text(klx_kind_name(field->kind)));
    klx_json_add(json, "attrs", cJSON_CreateBool(type->has_attrs));
    klx_json_print_line(out, json);
}

void klx_report_rules_json(struct klx_buf *out, const struct klx_ruleset *set)
{
    KLX_EACH (rule, set->rules)
        write_rule(out, set, rule);
    KLX_EACH (type, set->types)
        write_type(out, set, type);
}
