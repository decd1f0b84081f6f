/* The literals in a regex. PCRE2 has accepted the pattern, so it is well formed and not deep. This
 * reads the everyday part of the syntax; anything else gives up, which only costs speed. */
#include "regex_literals.h"

#include "klaxon/base/buf.h"

struct walk {
    struct klx_needle_search *search;
    klx_field field;
    klx_str rest;
    bool gave_up;
};

enum repetition {
    ONCE,
    ONCE_OR_MORE,
    PERHAPS_NEVER
};

static const struct klx_needles none = {0};

static bool at_one_of(const struct walk *walk, const char *bytes)
{
    return walk->rest.len && walk->rest.ptr[0] && strchr(bytes, walk->rest.ptr[0]);
}

static bool eat(struct walk *walk, const char *text)
{
    return klx_str_eat(&walk->rest, klx_str_of(text));
}

static char take(struct walk *walk)
{
    char c = (char)(walk->rest.len ? walk->rest.ptr[0] : '\0');
    walk->rest = klx_str_from(walk->rest, 1);
    return c;
}

static void give_up(struct walk *walk)
{
    walk->gave_up = true;
    walk->rest = (klx_str){0};
}

/* After a backslash: the byte that the escape stands for, or 0 for a class or an assertion. */
static char read_escape(struct walk *walk)
{
    bool is_known_letter = at_one_of(walk, "dDwWsShHvVRbBAzZKnrt");
    char c = take(walk);
    if (!klx_is_letter(c) && !klx_is_digit(c))
        return c;
    if (!is_known_letter)
        give_up(walk);
    return '\0';
}

static void skip_class(struct walk *walk)
{
    eat(walk, "^");
    eat(walk, "]");
    while (walk->rest.len && !eat(walk, "]")) {
        if (eat(walk, "[:")) {
            while (at_one_of(walk, "^abcdefghijklmnopqrstuvwxyz"))
                take(walk);
            if (!eat(walk, ":]"))
                give_up(walk);
        } else if (take(walk) == '\\') {
            read_escape(walk);
        }
    }
}

static enum repetition read_repetition(struct walk *walk)
{
    enum repetition repetition = PERHAPS_NEVER;
    int64_t least = 0, most;
    if (eat(walk, "+")) {
        repetition = ONCE_OR_MORE;
    } else if (eat(walk, "{")) {
        bool counted = klx_str_eat_integer(&walk->rest, &least);
        if (eat(walk, ","))
            klx_str_eat_integer(&walk->rest, &most);
        if (!counted || !eat(walk, "}"))
            give_up(walk);
        repetition = least ? ONCE_OR_MORE : PERHAPS_NEVER;
    } else if (!eat(walk, "*") && !eat(walk, "?")) {
        return ONCE;
    }
    if (at_one_of(walk, "?+"))
        take(walk);
    return repetition;
}

static struct klx_needles read_alternatives(struct walk *walk);

/* After the opening bracket. */
static struct klx_needles read_group(struct walk *walk)
{
    bool is_assertion = eat(walk, "?=") || eat(walk, "?!") || eat(walk, "?<=") || eat(walk, "?<!");
    if (!is_assertion && (eat(walk, "?<") || eat(walk, "?P<"))) {
        klx_str_cut(&walk->rest, '>');
    } else if (!is_assertion && eat(walk, "?")) {
        /* The search ignores case anyway, and these other options leave literals alone. */
        while (at_one_of(walk, "imsU-"))
            take(walk);
        if (eat(walk, ")"))
            return none;
        if (!eat(walk, ":") && !eat(walk, ">"))
            give_up(walk);
    }
    struct klx_needles inner = read_alternatives(walk);
    eat(walk, ")");
    return is_assertion ? none : inner;
}

/* Reads one item. Returns the byte that it stands for, or 0 after giving any needles in `inner`. */
static char read_item(struct walk *walk, struct klx_needles *inner)
{
    if (at_one_of(walk, "*+?{"))
        give_up(walk);
    char c = take(walk);
    if (c == '\\')
        return read_escape(walk);
    if (c == '(')
        *inner = read_group(walk);
    else if (c == '[')
        skip_class(walk);
    return (char)(strchr("([.^$", c) ? '\0' : c);
}

static struct klx_needles end_run(struct walk *walk, struct klx_buf *run)
{
    if (!run->len)
        return none;
    klx_str text = klx_arena_keep(walk->search->arena, klx_buf_view(run));
    klx_buf_rewind(run, 0);
    return klx_needles_in_text(walk->search, walk->field, text);
}

static struct klx_needles read_sequence(struct walk *walk)
{
    struct klx_needles best = none;
    struct klx_buf run = {0};
    while (walk->rest.len && !at_one_of(walk, "|)")) {
        struct klx_needles inner = none;
        char byte = read_item(walk, &inner);
        enum repetition repetition = read_repetition(walk);
        if (repetition != PERHAPS_NEVER)
            best = klx_needles_of_both(best, inner);
        if (repetition != PERHAPS_NEVER && byte)
            klx_buf_add_byte(&run, byte);
        if (repetition != ONCE || !byte)
            best = klx_needles_of_both(best, end_run(walk, &run));
    }
    best = klx_needles_of_both(best, end_run(walk, &run));
    klx_buf_free(&run);
    return best;
}

static struct klx_needles read_alternatives(struct walk *walk)
{
    struct klx_alternatives alternatives = {0};
    do
        klx_alternatives_add(&alternatives, read_sequence(walk));
    while (eat(walk, "|"));
    return klx_alternatives_finish(walk->search, &alternatives);
}

struct klx_needles klx_needles_in_regex(struct klx_needle_search *search, klx_field field,
                                        klx_str pattern)
{
    struct walk walk = {search, field, pattern, false};
    struct klx_needles needles = read_alternatives(&walk);
    return walk.gave_up || walk.rest.len ? none : needles;
}
