#include "klaxon/yaml/read.h"
#include "unit.h"

static struct klx_diagnostics diagnostics;
static struct klx_yaml_file *file;

static int close_file(void **state)
{
    klx_yaml_close(file);
    file = NULL;
    klx_diagnostics_free(&diagnostics);
    return 0;
}

/* The first document, or NULL if the text is refused. */
static const struct klx_yaml_node *parse_as(klx_str text, enum klx_yaml_privacy privacy)
{
    close_file(NULL);
    file = klx_yaml_parse("a.yaml", text, privacy, &diagnostics);
    return file ? klx_yaml_documents(file)->items : NULL;
}

static const struct klx_yaml_node *parse(const char *text)
{
    return parse_as(klx_str_of(text), KLX_YAML_PUBLIC);
}

static void a_file_reads_the_same_however_it_was_saved_or_pasted(void **state)
{
    static const klx_str forms[] = {
        KLX_STR_INIT("a: |\n  \xc3\xa9\nb: c"),
        KLX_STR_INIT("\xef\xbb\xbf"
                     "a: |\r\n  \xc3\xa9\r\nb: c\r\n"),
        KLX_STR_INIT("a: |\r  \xc3\xa9\rb: c\r"),
        KLX_STR_INIT("# title\n\n    ---\n    a: |\n      \xc3\xa9\n    b: c\n"),
        KLX_STR_INIT("\ta: |\n\t  \xc3\xa9\n\tb: c\n"),
        KLX_STR_INIT("---\n---\na: |\n  \xc3\xa9\nb: c\n...\n"),
        KLX_STR_INIT("\xff\xfe"
                     "a\0:\0 \0|\0\n\0 \0\xe9\0\n\0b\0:\0 \0c\0"),
        KLX_STR_INIT("\0a\0:\0 \0|\0\n\0 \0\xe9\0\n\0b\0:\0 \0c"),
    };
    for (size_t i = 0; i < KLX_COUNT(forms); i++) {
        const struct klx_yaml_node *root = parse_as(forms[i], KLX_YAML_PUBLIC);
        assert_int_equal(diagnostics.count, 0);
        assert_view_equal(klx_yaml_get(root, "a")->text, "\xc3\xa9\n");
        assert_view_equal(klx_yaml_get(root, "b")->text, "c");
    }
}

static void positions_are_those_of_the_file_as_it_is(void **state)
{
    const struct klx_yaml_node *root = parse("   a: &x \"one\\n\\u00e9\n     two\"\n");
    struct klx_position at =
        klx_yaml_position_in(klx_yaml_get(root, "a"), strlen("one\n\xc3\xa9 t"));
    assert_int_equal(klx_yaml_position(root).column, 4);
    assert_int_equal(at.line, 2);
    assert_int_equal(at.column, 7);
}

static void a_map_keeps_its_own_keys_over_merged_ones(void **state)
{
    const struct klx_yaml_node *root =
        parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}");
    const struct klx_yaml_node *merged = klx_yaml_get(root, "c");
    assert_int_equal(merged->count, 3);
    assert_view_equal(klx_yaml_get(merged, "x")->text, "3");
    assert_view_equal(klx_yaml_get(merged, "y")->text, "1");
    assert_view_equal(klx_yaml_get(merged, "z")->text, "2");
}

static void bombs_are_refused_with_the_limit_named(void **state)
{
    struct klx_buf text = {0};
    klx_buf_add_text(&text, "a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++)
        klx_buf_printf(&text, "a%d: &a%d [*a%d, *a%d, *a%d]\n", i, i, i - 1, i - 1, i - 1);
    assert_null(parse(text.data));
    assert_contains(diagnostics.items[0].message, "aliases expand this file beyond the limit");

    klx_buf_rewind(&text, 0);
    for (int i = 0; i < 10000; i++)
        klx_buf_add_byte(&text, '[');
    assert_null(parse(text.data));
    assert_contains(diagnostics.items[0].message, "limit of 32 levels");

    klx_buf_printf(&text, "%*s", (int)KLX_YAML_MAX_BYTES, "");
    assert_null(parse(text.data));
    assert_contains(diagnostics.items[0].message, "limit of 4096 KiB");

    assert_null(parse("a: &a [*a]"));
    assert_null(parse("a: caf\xe9 au lait"));
    assert_contains(diagnostics.items[0].hint, "UTF-8");
    klx_buf_free(&text);
}

static void readers_give_typed_values_and_keep_defaults(void **state)
{
    const struct klx_yaml_node *root =
        parse("{on: Yes, off: OFF, n: -3, d: 1h30m, one: a, none: ~}");
    bool flag = false;
    int64_t number = 7;
    klx_duration duration = 0;
    assert_true(klx_yaml_bool(klx_yaml_get(root, "on"), &flag) && flag);
    assert_true(klx_yaml_bool(klx_yaml_get(root, "off"), &flag) && !flag);
    assert_true(klx_yaml_duration(klx_yaml_get(root, "d"), &duration) &&
                duration == 90 * KLX_MINUTE);
    assert_false(klx_yaml_integer(klx_yaml_get(root, "absent"), 0, 9, &number));
    assert_int_equal(klx_yaml_one_or_list(klx_yaml_get(root, "one")).count, 1);
    assert_int_equal(klx_yaml_one_or_list(klx_yaml_get(root, "none")).count, 0);
    assert_int_equal(diagnostics.count, 0);

    assert_false(klx_yaml_integer(klx_yaml_get(root, "n"), 0, 9, &number));
    assert_int_equal(number, 7);
    assert_string_equal(diagnostics.items[0].message,
                        "`n` must be a whole number from 0 to 9, not \"-3\"");
}

static void a_secret_file_is_never_quoted(void **state)
{
    static const struct klx_yaml_key keys[] = {{"hold", false, NULL}, {0}};
    const struct klx_yaml_node *root =
        parse_as(KLX_STR("{hold: hunter2, token:hunter2 }"), KLX_YAML_SECRET);
    klx_duration duration;
    klx_yaml_check_keys(root, keys, "a receiver");
    klx_yaml_duration(klx_yaml_get(root, "hold"), &duration);
    klx_yaml_close(file);
    file = NULL;

    struct klx_buf text = {0};
    KLX_EACH (diagnostic, diagnostics)
        klx_diagnostic_add_text(&text, diagnostic);
    assert_int_equal(diagnostics.errors, 2);
    assert_null(strstr(klx_buf_text(&text), "hunter2"));
    klx_buf_free(&text);
}

static void written_text_keeps_its_layout(void **state)
{
    static const char text[] = "a:\n"
                               "  - b: 'x: y'\n"
                               "    c: |\n"
                               "      one\n"
                               "\n"
                               "      two\n"
                               "    d: {e: [1, \"2\"], f: null}\n"
                               "  - []\n";
    struct klx_buf written = {0};
    klx_yaml_add_text(&written, parse(text));
    assert_string_equal(klx_buf_text(&written), text);
    klx_buf_free(&written);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved_or_pasted),
        cmocka_unit_test(positions_are_those_of_the_file_as_it_is),
        cmocka_unit_test(a_map_keeps_its_own_keys_over_merged_ones),
        cmocka_unit_test(bombs_are_refused_with_the_limit_named),
        cmocka_unit_test(readers_give_typed_values_and_keep_defaults),
        cmocka_unit_test(a_secret_file_is_never_quoted),
        cmocka_unit_test(written_text_keeps_its_layout),
    };
    return cmocka_run_group_tests(tests, NULL, close_file);
}
