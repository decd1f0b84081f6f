/* libyaml says what its parser expected. This finds what the author did. */
#include <yaml.h>

#include "file.h"
#include "klaxon/base/text.h"

#define NO_BREAK_SPACE "\xc2\xa0"

struct scene {
    const char *problem; /* libyaml's words */
    klx_str line;
    klx_str before; /* the part of the line before the problem */
    klx_str value;  /* what follows the line's first ": " */
    klx_str previous_line;
    bool in_brackets;
};

static bool says(const struct scene *scene, const char *words)
{
    return strstr(scene->problem, words) != NULL;
}

static bool starts_with_one_of(klx_str text, const char *bytes)
{
    return text.len && text.ptr[0] && strchr(bytes, text.ptr[0]);
}

static bool has_tab(const struct scene *scene)
{
    klx_str text = klx_str_trim(scene->line);
    return says(scene, "tab character") ||
           (text.len && memchr(scene->line.ptr, '\t', (size_t)(text.ptr - scene->line.ptr)));
}

static bool has_no_break_space(const struct scene *scene)
{
    return klx_str_contains(scene->line, KLX_STR(NO_BREAK_SPACE)) ||
           klx_str_contains(scene->previous_line, KLX_STR(NO_BREAK_SPACE));
}

static bool has_fence(const struct scene *scene)
{
    return klx_str_starts(klx_str_trim(scene->line), KLX_STR("```"));
}

static bool has_bad_escape(const struct scene *scene)
{
    return says(scene, "escape") || says(scene, "hexdecimal");
}

static bool has_open_quote(const struct scene *scene)
{
    return says(scene, "unexpected end of stream") || says(scene, "unexpected document indicator");
}

static bool has_bare_template(const struct scene *scene)
{
    return klx_str_starts(scene->value, KLX_STR("{{")) ||
           (scene->in_brackets && klx_str_contains(scene->line, KLX_STR("{{")) &&
            !klx_str_contains(scene->line, KLX_STR("\"")));
}

static bool has_colon_in_value(const struct scene *scene)
{
    return says(scene, "mapping values") && klx_str_contains(scene->before, KLX_STR(": "));
}

static bool has_text_after_quote(const struct scene *scene)
{
    return starts_with_one_of(scene->value, "'\"") && scene->before.ptr &&
           scene->before.ptr + scene->before.len > scene->value.ptr;
}

static bool has_special_start(const struct scene *scene)
{
    return starts_with_one_of(scene->value, "*&!%@`");
}

static bool follows_prose(const struct scene *scene)
{
    return says(scene, "mapping values") && scene->previous_line.len &&
           !klx_str_contains(scene->previous_line, KLX_STR(": "));
}

static bool lacks_colon(const struct scene *scene)
{
    return says(scene, "expected ':'");
}

static bool is_in_brackets(const struct scene *scene)
{
    return scene->in_brackets;
}

/* The first that fits is given. */
static const struct cause {
    bool (*fits)(const struct scene *scene);
    const char *hint;
} causes[] = {
    {has_tab, "indent with spaces: YAML does not allow tabs"},
    {has_no_break_space, "there are no-break spaces here, as web pages have: retype them"},
    {has_fence, "remove the ``` lines, which belong to the page that this was copied from"},
    {has_bad_escape, "in double quotes a backslash is an escape: put a regex in single quotes"},
    {has_open_quote, "the quote that opens here is never closed"},
    {has_bare_template, "put text with {{ }} in quotes, or YAML takes the braces for a map"},
    {has_colon_in_value, "a value with \": \" in it needs single quotes around all of it"},
    {has_text_after_quote, "a quote ends before the value does: put single quotes around all of "
                           "it, and write '' for one inside"},
    {has_special_start, "a value that starts with this character needs quotes around it"},
    {follows_prose, "the line above is not `key: value`: put a space after its colon or, if it is "
                    "a title, # before it"},
    {lacks_colon, "write `key: value`, with a space after the colon, or start a comment with #"},
    {is_in_brackets, "close each [ and {, and quote a value that has , [ ] { } or \": \" in it"},
};

static const char *hint_for(const struct scene *scene)
{
    for (size_t i = 0; i < KLX_COUNT(causes); i++)
        if (causes[i].fits(scene))
            return causes[i].hint;
    return "check the indentation: keys of one map, and items of one list, start in one column";
}

static struct scene scene_at(const struct klx_yaml_file *file, struct klx_position at)
{
    struct scene scene = {.line = klx_yaml_line(file, at.line)};
    klx_str rest = scene.line;
    for (unsigned column = 1; column < at.column && rest.len; column++)
        klx_utf8_next(&rest);
    scene.before = klx_str_head(scene.line, scene.line.len - rest.len);

    size_t colon = klx_str_find(scene.line, KLX_STR(": "));
    if (colon != KLX_NOT_FOUND)
        scene.value = klx_str_trim(klx_str_from(scene.line, colon + 1));
    for (unsigned number = at.line - 1; number > 0 && !scene.previous_line.len; number--)
        scene.previous_line = klx_str_trim(klx_yaml_line(file, number));
    return scene;
}

static void report_encoding(const struct klx_yaml_file *file, const yaml_parser_t *parser,
                            klx_str input)
{
    struct klx_position at = {file->name, 1, 1 + file->margin};
    for (klx_str before = klx_str_head(input, parser->problem_offset); before.len;) {
        bool newline = klx_utf8_next(&before) == '\n';
        at.line += newline;
        at.column = newline ? 1 + file->margin : at.column + 1;
    }
    klx_diagnose_error(file->diagnostics, at, "not YAML text: %s", parser->problem);
    klx_diagnose_hint(file->diagnostics, "save the file as UTF-8, without control characters");
}

void klx_yaml_report_syntax(const struct klx_yaml_file *file, const yaml_parser_t *parser,
                            klx_str input)
{
    if (parser->error == YAML_MEMORY_ERROR)
        klx_out_of_memory();
    if (parser->error == YAML_READER_ERROR) {
        report_encoding(file, parser, input);
        return;
    }
    const char *context = parser->context ? parser->context : "";
    bool in_brackets = strstr(context, "flow") != NULL;

    /* What is left open is noticed lines later, and is best shown where it began. */
    bool left_open =
        in_brackets || strstr(context, "simple key") || strstr(context, "scanning a quoted scalar");
    bool earlier = left_open && parser->context_mark.line < parser->problem_mark.line;
    yaml_mark_t mark = earlier ? parser->context_mark : parser->problem_mark;
    struct klx_position at = {file->name, (unsigned)mark.line + 1,
                              (unsigned)mark.column + 1 + file->margin};
    if (at.line > file->line_starts.count)
        at = (struct klx_position){file->name, (unsigned)file->line_starts.count, 0};

    struct scene scene = scene_at(file, at);
    scene.problem = parser->problem;
    scene.in_brackets = in_brackets;
    klx_diagnose_error(file->diagnostics, at, "not valid YAML: %s", parser->problem);
    klx_diagnose_hint(file->diagnostics, "%s", hint_for(&scene));
}
