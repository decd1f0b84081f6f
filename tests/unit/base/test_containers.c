#include "unit.h"

#include "klaxon/base/arena.h"
#include "klaxon/base/codec.h"
#include "klaxon/base/map.h"

static void a_map_agrees_with_an_array(void **state)
{
    enum {
        KEYS = 300
    };
    uint32_t keys[KEYS];
    bool present[KEYS] = {0};
    struct klx_map map = {0};
    uint64_t seed = 7;
    size_t count = 0;
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = i;

    for (unsigned round = 0; round < 100000; round++) {
        size_t i = unit_random(&seed, KEYS);
        klx_str key = {(const char *)&keys[i], sizeof keys[i]};
        assert_ptr_equal(klx_map_get(&map, key), present[i] ? &keys[i] : NULL);
        count -= present[i];
        present[i] = unit_random(&seed, 2);
        count += present[i];
        if (present[i])
            klx_map_put(&map, key, &keys[i]);
        else
            klx_map_remove(&map, key);
        assert_int_equal(map.count, count);
    }
    for (size_t cursor = 0; klx_map_next(&map, &cursor);)
        count--;
    assert_int_equal(count, 0);
    klx_map_free(&map, NULL);
}

static void a_buffer_stops_at_its_ceiling(void **state)
{
    struct klx_buf buf = {.limit = 200};
    klx_buf_printf(&buf, "%199s", "x");
    assert_false(buf.truncated);
    klx_buf_printf(&buf, "%-300s", "yz");
    assert_true(buf.truncated);
    assert_int_equal(strlen(buf.data), 200);
    assert_string_equal(buf.data + 198, "xy");
    klx_buf_free(&buf);
}

static void an_arena_does_not_move_what_it_gave(void **state)
{
    struct klx_arena arena = {0};
    const char *first = klx_arena_format(&arena, "%d", 42);
    for (size_t size = 0; size < 200000; size = 2 * size + 1)
        assert_int_equal((uintptr_t)memset(klx_arena_alloc(&arena, size, 1), 'x', size) %
                             _Alignof(max_align_t),
                         0);
    assert_string_equal(first, "42");
    klx_arena_reset(&arena);
    assert_int_equal(*(char *)klx_arena_alloc(&arena, 1, 1), 0);
    klx_arena_free(&arena);
}

/* These bytes are in users' checkpoints. */
static const klx_str encoded =
    KLX_STR_INIT("\xac\x02\x03\x02hi\x80\x80\x80\x80\x80\x80\x80\xfc\x3f");

static void the_encoding_never_changes(void **state)
{
    struct klx_buf out = {0};
    klx_put_uint(&out, 300);
    klx_put_int(&out, -2);
    klx_put_bytes(&out, KLX_STR("hi"));
    klx_put_double(&out, 1.5);
    assert_view_equal(klx_buf_view(&out), encoded.ptr);
    klx_buf_free(&out);
}

static void every_cut_of_an_encoding_fails(void **state)
{
    for (size_t length = 0; length <= encoded.len; length++) {
        struct klx_decoder in = {.rest = klx_str_head(encoded, length)};
        bool right = klx_get_uint(&in) == 300 && klx_get_int(&in) == -2 &&
                     klx_str_is(klx_get_bytes(&in), "hi") && klx_get_double(&in) == 1.5;
        assert_int_equal(right, length == encoded.len);
        assert_int_equal(in.failed, !right);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(a_buffer_stops_at_its_ceiling),
        cmocka_unit_test(an_arena_does_not_move_what_it_gave),
        cmocka_unit_test(the_encoding_never_changes),
        cmocka_unit_test(every_cut_of_an_encoding_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
