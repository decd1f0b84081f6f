#include "json_path.h"

/* Each level reads its text again, so this bounds the time as well as the stack. */
enum {
    DEEPEST_PATH = 32
};

static void add_item(struct klx_json_list *list, klx_str item)
{
    klx_buf_add_byte(&list->text, list->text.len ? ',' : '[');
    klx_buf_add(&list->text, item);
}

void klx_json_list_add(struct klx_json_list *list, klx_str value)
{
    if (klx_is_array(value))
        for (klx_str item; klx_item_next(&value, &item);)
            add_item(list, item);
    else if (value.len && !klx_str_is(value, "null"))
        add_item(list, value);
}

klx_str klx_json_list_finish(struct klx_json_list *list, struct klx_arena *arena)
{
    klx_str text = {0};
    if (list->text.len) {
        klx_buf_add_byte(&list->text, ']');
        text = (klx_str){klx_arena_copy(arena, list->text.data, list->text.len, 1), list->text.len};
    }
    klx_buf_free(&list->text);
    return text;
}

static klx_str find(klx_str value, klx_str path, struct klx_arena *arena, int depth);

static klx_str find_in_object(klx_str object, klx_str path, struct klx_arena *arena, int depth)
{
    klx_str found = {0};
    for (struct klx_pair member; !found.len && klx_member_next(&object, &member);) {
        klx_str below = path;
        if (klx_str_eat(&below, member.key) && (!below.len || klx_eat_byte(&below, '.')))
            found = find(member.value, below, arena, depth);
    }
    return found;
}

static klx_str find_in_list(klx_str list, klx_str path, struct klx_arena *arena, int depth)
{
    klx_str below = path, item;
    int64_t index;
    if (klx_str_eat_integer(&below, &index) && (!below.len || klx_eat_byte(&below, '.'))) {
        while (klx_item_next(&list, &item))
            if (index-- == 0)
                return find(item, below, arena, depth);
        return (klx_str){0};
    }
    struct klx_json_list all = {0};
    while (klx_item_next(&list, &item))
        klx_json_list_add(&all, find(item, path, arena, depth));
    return klx_json_list_finish(&all, arena);
}

static klx_str find(klx_str value, klx_str path, struct klx_arena *arena, int depth)
{
    if (!path.len)
        return value;
    if (depth < DEEPEST_PATH && klx_is_object(value))
        return find_in_object(value, path, arena, depth + 1);
    if (depth < DEEPEST_PATH && klx_is_array(value))
        return find_in_list(value, path, arena, depth + 1);
    return (klx_str){0};
}

klx_str klx_json_path_find(klx_str value, klx_str path, struct klx_arena *arena)
{
    /* Rules often ask for a key that is not there, which a search shows sooner than a walk. */
    if (klx_is_object(value) && !klx_str_contains(value, klx_until_any(path, ".")))
        return (klx_str){0};
    return find(value, path, arena, 0);
}
