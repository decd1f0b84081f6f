#include "audience.h"

#include "clues.h"
#include "expr_tree.h"
#include "finder.h"
#include "loader.h"
#include "regex.h"

/* A field in which literals are looked for. Each is tagged with its listener's index. */
struct haystack {
    klx_field field;
    const struct klx_finder *finder;    /* of parts of it; or NULL */
    KLX_LIST(struct klx_sought) wholes; /* values that it may have */
};

struct klx_audience {
    struct klx_listeners all;
    struct klx_listeners unfiltered; /* those without clues */
    const uint64_t *unfiltered_bits; /* the same, as a bit for each of `all` */
    KLX_LIST(struct haystack) haystacks;
    KLX_LIST(size_t) attr_readers; /* those that have an `attrs.*` value looked for in `raw` */
};

typedef KLX_VEC(const struct klx_listener *) listener_vec;

static void enlist(listener_vec *by_type, struct klx_arena *arena, struct klx_selector selector,
                   struct klx_listener listener)
{
    listener.where = selector.where;
    KLX_PUSH(by_type[selector.type], klx_arena_copy(arena, &listener, 1, sizeof listener));
}

static void enlist_all(listener_vec *by_type, struct klx_arena *arena,
                       const struct klx_ruleset *set)
{
    KLX_EACH (type, set->types)
        KLX_EACH (definition, type->definitions)
            enlist(by_type, arena, (*definition)->from,
                   (struct klx_listener){KLX_ROLE_DEFINITION, .definition = *definition});
    KLX_EACH (rule, set->rules) {
        enlist(by_type, arena, rule->match, (struct klx_listener){KLX_ROLE_MATCH, .rule = rule});
        if (rule->trigger.kind == KLX_TRIGGER_NOT_FOLLOWED_BY)
            enlist(by_type, arena, rule->trigger.not_followed_by.next,
                   (struct klx_listener){KLX_ROLE_NEXT, .rule = rule});
        if (rule->until)
            enlist(by_type, arena, *rule->until,
                   (struct klx_listener){KLX_ROLE_UNTIL, .rule = rule});
    }
    KLX_EACH (signal, set->signals) {
        KLX_EACH (selector, signal->present)
            enlist(by_type, arena, *selector,
                   (struct klx_listener){KLX_ROLE_PRESENT, .signal = signal});
        KLX_EACH (selector, signal->absent)
            enlist(by_type, arena, *selector,
                   (struct klx_listener){KLX_ROLE_ABSENT, .signal = signal});
    }
}

static size_t words_for(const struct klx_audience *audience)
{
    return (audience->all.count + 63) / 64;
}

struct haystack_draft {
    klx_field field;
    KLX_VEC(struct klx_sought) parts, wholes;
};

typedef KLX_VEC(struct haystack_draft) haystack_vec;

static void add_clue(haystack_vec *haystacks, struct klx_arena *arena, const struct klx_clue *clue,
                     size_t listener)
{
    size_t i = 0;
    while (i < haystacks->count && !klx_same_field(haystacks->items[i].field, clue->haystack))
        i++;
    if (i == haystacks->count)
        KLX_PUSH(*haystacks, (struct haystack_draft){.field = clue->haystack});
    klx_str literal = {klx_arena_strdup(arena, clue->literal), clue->literal.len};
    if (clue->whole)
        KLX_PUSH(haystacks->items[i].wholes, (struct klx_sought){literal, listener});
    else
        KLX_PUSH(haystacks->items[i].parts, (struct klx_sought){literal, listener});
}

static void keep_haystacks(struct klx_audience *audience, struct klx_arena *arena,
                           haystack_vec *drafts)
{
    KLX_VEC(struct haystack) haystacks = {0};
    KLX_EACH (draft, *drafts) {
        struct haystack haystack = {.field = draft->field};
        if (draft->parts.count)
            haystack.finder = klx_finder_build(arena, draft->parts.items, draft->parts.count);
        free(draft->parts.items);
        KLX_KEEP(arena, haystack.wholes, draft->wholes);
        KLX_PUSH(haystacks, haystack);
    }
    KLX_KEEP(arena, audience->haystacks, haystacks);
    free(drafts->items);
}

static void build_filter(struct klx_audience *audience, struct klx_arena *arena, klx_type_id type)
{
    struct klx_arena scratch = {0};
    struct klx_clue_search search = {.arena = &scratch, .type = type};
    uint64_t *bits = klx_arena_alloc(arena, words_for(audience), sizeof *bits);
    haystack_vec haystacks = {0};
    listener_vec unfiltered = {0};
    KLX_VEC(size_t) attr_readers = {0};
    for (size_t i = 0; i < audience->all.count; i++) {
        struct klx_clues clues = klx_clues_of(&search, audience->all.items[i]);
        bool reads_attr = false;
        KLX_EACH (clue, clues) {
            add_clue(&haystacks, arena, clue, i);
            reads_attr |= clue->for_attr;
        }
        if (reads_attr)
            KLX_PUSH(attr_readers, i);
        if (!clues.count) {
            KLX_PUSH(unfiltered, audience->all.items[i]);
            bits[i / 64] |= UINT64_C(1) << i % 64;
        }
    }
    audience->unfiltered_bits = bits;
    KLX_KEEP(arena, audience->unfiltered, unfiltered);
    KLX_KEEP(arena, audience->attr_readers, attr_readers);
    keep_haystacks(audience, arena, &haystacks);
    klx_map_free(&search.taken, NULL);
    klx_arena_free(&scratch);
}

const struct klx_audience *klx_audiences_build(const struct klx_ruleset *set,
                                               struct klx_arena *arena)
{
    listener_vec *by_type = klx_alloc(set->types.count, sizeof *by_type);
    struct klx_audience *audiences = klx_arena_alloc(arena, set->types.count, sizeof *audiences);
    enlist_all(by_type, arena, set);
    for (klx_type_id type = 0; type < set->types.count; type++) {
        KLX_KEEP(arena, audiences[type].all, by_type[type]);
        build_filter(&audiences[type], arena, type);
    }
    free(by_type);
    return audiences;
}

struct klx_listeners klx_audience_all(const struct klx_ruleset *set, klx_type_id type)
{
    return set->private->audiences[type].all;
}

bool klx_has_listeners(const struct klx_ruleset *set, klx_type_id type)
{
    return klx_audience_all(set, type).count > 0;
}

/* The listeners that one event has woken. Most events wake none, and then allocate nothing. */
struct roll_call {
    const struct klx_audience *audience;
    struct klx_matcher *matcher;
    uint64_t *bits; /* NULL until the first wakes */
    size_t count;
};

static void wake(void *context, size_t listener)
{
    struct roll_call *call = context;
    if (!call->bits)
        call->bits =
            klx_arena_copy(klx_matcher_arena(call->matcher), call->audience->unfiltered_bits,
                           words_for(call->audience), sizeof *call->bits);
    uint64_t bit = UINT64_C(1) << listener % 64;
    call->count += !(call->bits[listener / 64] & bit);
    call->bits[listener / 64] |= bit;
}

/* Whether `raw` has an escape such as \u003c or \/, behind which any character may hide. Every
 * backslash counts, paired or not, since a record may have been quoted twice. */
static bool may_hide_text(klx_str raw)
{
    for (size_t at; (at = klx_str_find_byte(raw, '\\')) != KLX_NOT_FOUND && at + 1 < raw.len;) {
        raw = klx_str_from(raw, at + 1);
        char c = raw.ptr[0];
        if (c != '"' && c != '\\' && c != 'n' && c != 't' && c != 'r')
            return true;
    }
    return false;
}

static klx_str text_of(struct klx_event *event, klx_field field)
{
    if (field.slot == KLX_F_ATTRS)
        return klx_event_field(event, field).string;
    const klx_value *value = klx_event_at(event, field.slot);
    return value->kind == KLX_STRING ? value->string : (klx_str){0};
}

static void search_field(struct roll_call *call, const struct haystack *haystack,
                         struct klx_event *event)
{
    klx_str text = text_of(event, haystack->field);
    KLX_EACH (whole, haystack->wholes)
        if (klx_str_equal(text, whole->text))
            wake(call, whole->tag);
    if (!haystack->finder)
        return;

    klx_finder_scan(haystack->finder, text, wake, call);
    if (event->type != KLX_TYPE_LOG || haystack->field.slot != KLX_F_RAW || !may_hide_text(text))
        return;
    klx_value message = klx_event_get(event, KLX_F_MESSAGE);
    if (message.kind == KLX_STRING)
        klx_finder_scan(haystack->finder, message.string, wake, call);
    KLX_EACH (listener, call->audience->attr_readers)
        wake(call, *listener);
}

struct klx_listeners klx_listeners_of(const struct klx_ruleset *set, struct klx_matcher *matcher,
                                      struct klx_event *event)
{
    const struct klx_audience *audience = &set->private->audiences[event->type];
    struct roll_call call = {audience, matcher, NULL, audience->unfiltered.count};
    KLX_EACH (haystack, audience->haystacks)
        search_field(&call, haystack, event);
    if (!call.bits)
        return audience->unfiltered;

    const struct klx_listener **woken =
        klx_arena_alloc(klx_matcher_arena(matcher), call.count, sizeof *woken);
    size_t count = 0;
    for (size_t word = 0; count < call.count; word++)
        for (uint64_t bits = call.bits[word]; bits; bits &= bits - 1)
            woken[count++] = audience->all.items[word * 64 + (size_t)__builtin_ctzll(bits)];
    return (struct klx_listeners){woken, count};
}
