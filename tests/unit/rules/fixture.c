#include "fixture.h"

struct loaded try_load_with(const char *text, struct klx_rule_sources sources)
{
    struct klx_rule_text file = {"mine.yaml", klx_str_of(text)};
    struct loaded loaded = {0};
    sources.texts.items = &file;
    sources.texts.count = 1;
    loaded.set = klx_ruleset_load(&sources, &loaded.diagnostics);
    return loaded;
}

struct loaded try_load(const char *text)
{
    return try_load_with(text, (struct klx_rule_sources){.no_builtin_rules = true});
}

void unload(struct loaded *loaded)
{
    klx_ruleset_free(loaded->set);
    klx_diagnostics_free(&loaded->diagnostics);
}

char *diagnostics_text(const struct klx_diagnostics *diagnostics)
{
    struct klx_buf text = {0};
    KLX_EACH (diagnostic, *diagnostics)
        klx_diagnostic_add_text(&text, diagnostic);
    return klx_buf_take(&text);
}

struct klx_ruleset *load(const char *text)
{
    struct loaded loaded = try_load(text);
    char *said = diagnostics_text(&loaded.diagnostics);
    assert_string_equal(said, "");
    free(said);
    return loaded.set;
}

static klx_value look_up(const char *const *pairs, klx_str prefix, klx_str name, enum klx_kind kind)
{
    for (; *pairs; pairs++) {
        klx_str rest = klx_str_of(*pairs);
        if (klx_str_eat(&rest, prefix) && klx_str_eat(&rest, name) &&
            klx_str_eat(&rest, KLX_STR("=")))
            return klx_value_parse(rest, kind);
    }
    return KLX_NO_VALUE;
}

static klx_value read_field(void *pairs, klx_slot slot)
{
    return look_up(pairs, KLX_STR(""), klx_str_of(klx_base_fields[slot].name),
                   klx_base_fields[slot].kind);
}

static klx_value read_attr(void *pairs, klx_str key)
{
    return look_up(pairs, KLX_STR("attrs."), key, KLX_STRING);
}

void make_event(struct klx_event *event, klx_type_id type, const char *const *pairs)
{
    static const struct klx_field_reader reader = {.field = read_field, .attr = read_attr};
    klx_event_init(event, type, 0, &reader, (void *)pairs);
}
