#include "klaxon/yaml/read.h"

#include <inttypes.h>
#include <strings.h>

#include "file.h"
#include "klaxon/base/suggestion.h"
#include "klaxon/base/text.h"

enum {
    LONGEST_SHOWN = 60
};

bool klx_yaml_fail(const struct klx_yaml_node *node, const char *format, ...)
{
    struct klx_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    klx_diagnose_error(node->file->diagnostics, klx_yaml_position(node), "%s", klx_buf_text(&text));
    klx_buf_free(&text);
    return false;
}

bool klx_yaml_hint(const struct klx_yaml_node *node, const char *format, ...)
{
    struct klx_buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    klx_diagnose_hint(node->file->diagnostics, "%s", klx_buf_text(&text));
    klx_buf_free(&text);
    return false;
}

const struct klx_yaml_node *klx_yaml_get(const struct klx_yaml_node *map, const char *key)
{
    if (map && map->kind == KLX_YAML_MAP)
        KLX_EACH (value, *map)
            if (strcmp(value->key->text.ptr, key) == 0)
                return value;
    return NULL;
}

bool klx_yaml_expected(const struct klx_yaml_node *node, const char *expected)
{
    const char *name = node->name ? node->name : "the file";
    if (node->kind == KLX_YAML_NULL)
        return klx_yaml_fail(node->key ? node->key : node, "`%s` has no value: it must be %s", name,
                             expected);
    if (node->kind != KLX_YAML_SCALAR)
        return klx_yaml_fail(node, "`%s` must be %s, not a %s", name, expected,
                             node->kind == KLX_YAML_MAP ? "map" : "list");
    if (node->file->privacy == KLX_YAML_SECRET || node->text.len > LONGEST_SHOWN)
        return klx_yaml_fail(node, "`%s` must be %s", name, expected);
    return klx_yaml_fail(node, "`%s` must be %s, not \"%s\"", name, expected, node->text.ptr);
}

static bool is_synonym(const struct klx_yaml_key *key, klx_str word)
{
    for (klx_str rest = klx_str_of(key->synonyms); rest.len;)
        if (klx_str_equal(klx_str_cut(&rest, ' '), word))
            return true;
    return false;
}

/* The name in `keys` that `word` is, or was most likely meant to be; or NULL. */
static const char *meant_key(const struct klx_yaml_key *keys, klx_str word)
{
    for (const struct klx_yaml_key *key = keys; key->name; key++)
        if (klx_str_is(word, key->name))
            return key->name;
    struct klx_suggestion suggestion = {.typed = klx_str_cut(&word, ':')};
    for (const struct klx_yaml_key *key = keys; key->name; key++) {
        if (is_synonym(key, suggestion.typed))
            return key->name;
        klx_suggestion_offer(&suggestion, key->name);
    }
    return suggestion.best;
}

static void hint_at_keys(const struct klx_yaml_node *node, const struct klx_yaml_key *keys)
{
    struct klx_buf names = {0};
    for (const struct klx_yaml_key *key = keys; key->name; key++)
        klx_buf_printf(&names, "%s%s", key == keys ? "" : ", ", key->name);
    klx_yaml_hint(node, "the keys here are %s", klx_buf_text(&names));
    klx_buf_free(&names);
}

static void report_unknown_key(const struct klx_yaml_node *key, const struct klx_yaml_key *keys,
                               const char *meant, const char *what)
{
    /* Without a space after its colon, a key holds its value too. */
    size_t colon = klx_str_find_byte(key->text, ':');
    bool hidden = key->file->privacy == KLX_YAML_SECRET;
    klx_yaml_fail(key, "unknown key `%.*s` in %s",
                  KLX_FMT(klx_utf8_head(key->text, hidden ? colon : LONGEST_SHOWN)), what);
    if (klx_str_contains(key->text, KLX_STR("\xc2\xa0")))
        klx_yaml_hint(key, "there are no-break spaces here, as web pages have: retype them");
    else if (colon != KLX_NOT_FOUND)
        klx_yaml_hint(key, "put a space after the colon");
    else if (meant)
        klx_yaml_hint(key, "did you mean `%s`?", meant);
    else
        hint_at_keys(key, keys);
}

/* A misspelt key is one mistake, not also a missing key. */
static bool is_attempted(const struct klx_yaml_node *map, const struct klx_yaml_key *keys,
                         const char *name)
{
    KLX_EACH (value, *map)
        if (meant_key(keys, value->key->text) == name)
            return true;
    return false;
}

bool klx_yaml_check_keys(const struct klx_yaml_node *node, const struct klx_yaml_key *keys,
                         const char *what)
{
    if (!node)
        return false;
    if (node->kind != KLX_YAML_MAP && node->kind != KLX_YAML_NULL) {
        klx_yaml_fail(node, "%s must be a map of `key: value`, not %s", what,
                      node->kind == KLX_YAML_LIST ? "a list" : "a single value");
        hint_at_keys(node, keys);
        return false;
    }
    KLX_EACH (value, *node) {
        const char *meant = meant_key(keys, value->key->text);
        if (!meant || !klx_str_is(value->key->text, meant))
            report_unknown_key(value->key, keys, meant, what);
    }
    for (const struct klx_yaml_key *key = keys; key->name; key++) {
        if (key->required && !is_attempted(node, keys, key->name)) {
            klx_yaml_fail(node->key ? node->key : node, "%s needs the key `%s`", what, key->name);
            hint_at_keys(node, keys);
        }
    }
    return true;
}

struct klx_yaml_nodes klx_yaml_entries(const struct klx_yaml_node *node)
{
    if (node && node->kind == KLX_YAML_MAP)
        return (struct klx_yaml_nodes){node->items, node->count};
    if (node && node->kind != KLX_YAML_NULL) {
        klx_yaml_expected(node, "a map");
        klx_yaml_hint(node, "write {name: value}, or one `name: value` a line without a dash");
    }
    return (struct klx_yaml_nodes){0};
}

struct klx_yaml_nodes klx_yaml_one_or_list(const struct klx_yaml_node *node)
{
    if (!node || node->kind == KLX_YAML_NULL)
        return (struct klx_yaml_nodes){0};
    if (node->kind == KLX_YAML_LIST)
        return (struct klx_yaml_nodes){node->items, node->count};
    return (struct klx_yaml_nodes){node, 1};
}

bool klx_yaml_string(const struct klx_yaml_node *node, const char **value)
{
    if (!node)
        return false;
    if (node->kind == KLX_YAML_SCALAR) {
        *value = node->text.ptr;
        return true;
    }
    klx_yaml_expected(node, "text");
    if (node->kind != KLX_YAML_NULL)
        klx_yaml_hint(node, "text that starts with [ or {, or has \": \" in it, needs quotes");
    return false;
}

bool klx_yaml_bool(const struct klx_yaml_node *node, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    if (!node)
        return false;
    for (size_t i = 0; node->kind == KLX_YAML_SCALAR && i < KLX_COUNT(words); i++) {
        if (strcasecmp(node->text.ptr, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return klx_yaml_expected(node, "true or false");
}

bool klx_yaml_integer(const struct klx_yaml_node *node, int64_t least, int64_t most, int64_t *value)
{
    if (!node)
        return false;
    klx_str rest = node->text;
    int64_t sign = klx_str_eat(&rest, KLX_STR("-")) ? -1 : 1;
    int64_t size;
    if (klx_str_eat_integer(&rest, &size) && !rest.len && sign * size >= least &&
        sign * size <= most) {
        *value = sign * size;
        return true;
    }
    char *expected = klx_format("a whole number from %" PRId64 " to %" PRId64, least, most);
    klx_yaml_expected(node, expected);
    free(expected);
    return false;
}

bool klx_yaml_duration(const struct klx_yaml_node *node, klx_duration *value)
{
    klx_duration duration;
    if (!node)
        return false;
    if (klx_duration_parse(node->text, &duration) && duration >= 0) {
        *value = duration;
        return true;
    }
    klx_yaml_expected(node, "a duration");
    return klx_yaml_hint(node, "write a number and its unit: 500ms, 30s, 5m, 1h30m, 2d");
}
