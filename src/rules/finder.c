/* Hashed q-grams with a stride.
 *
 * The scan looks at one gram of `width` bytes every `stride` bytes. Wherever a literal stands, the
 * scan passes through it at offsets with one remainder by the stride, so it is enough to index one
 * gram of the literal for each remainder. A sparse bit table turns away nearly every probe.
 *
 * Long literals have wide grams, which are rarely alike, and shorter ones narrow grams. One walk
 * over the text serves both.
 *
 * One very short literal would shorten the stride for all. While there are few of those, they are
 * looked for apart, sixteen places at a time. */
#include "finder.h"

enum {
    WIDE = 8,
    NARROW = KLX_SHORTEST_LITERAL,
    LONGEST_STRIDE = 8,
    SHORTEST_WIDE = WIDE + LONGEST_STRIDE - 1,
    LOG_BITS_PER_BUCKET = 6, /* a bucket's bits are one word, and hold about one gram */
    LOG_FEWEST_BUCKETS = 8,
    FARTHEST_GRAM = 128,

    LONGEST_TINY = 8,
    MOST_TINY = 32,
    MOST_OPENINGS = 10,
    LANES = 16,
    CASE_BIT = 0x20,
};

#define CASE_BITS UINT64_C(0x2020202020202020)

/* The compiler makes SSE2 or NEON of this, or plain code where there is neither. */
typedef uint8_t lanes __attribute__((vector_size(LANES)));

typedef KLX_VEC(struct klx_sought) sought_vec;

struct gram {
    const struct klx_sought *literal;
    uint16_t offset; /* in the literal */
    uint16_t bit;    /* in its bucket */
    uint32_t next;   /* in its bucket, counted from 1; 0 ends it */
};

/* The literals that share a width. */
struct tier {
    unsigned shift;
    uint64_t *bits;
    uint32_t *first_grams; /* counted from 1 */
    struct gram *grams;
};

/* The first, second and fourth byte of a tiny literal, in every lane. */
struct opening {
    lanes first, second, fourth;
};

struct klx_finder {
    size_t stride;
    struct tier wide, narrow;
    struct {
        const struct klx_sought *items;
        size_t count;
    } tiny;
    struct {
        const struct opening *items;
        size_t count;
    } openings;
};

static inline uint64_t folded(const char *bytes, size_t width)
{
    uint64_t word = 0;
    memcpy(&word, bytes, width);
    return word | CASE_BITS;
}

/* The place of a gram's bit. */
static inline uint64_t place_of(const struct tier *tier, const char *bytes, size_t width)
{
    return folded(bytes, width) * UINT64_C(0x9e3779b97f4a7c15) >> tier->shift;
}

/* Rules often share words. Taking the gram with the emptiest bucket keeps buckets short. */
static void index_literal(struct tier *tier, const struct klx_sought *literal, size_t width,
                          size_t stride, uint32_t *loads, uint32_t *gram_count)
{
    size_t last = KLX_MIN(literal->text.len - width, FARTHEST_GRAM);
    for (size_t remainder = 0; remainder < stride; remainder++) {
        size_t best = remainder;
        uint64_t best_place = place_of(tier, literal->text.ptr + best, width);
        for (size_t offset = best + stride; offset <= last; offset += stride) {
            uint64_t place = place_of(tier, literal->text.ptr + offset, width);
            if (loads[place / 64] < loads[best_place / 64]) {
                best = offset;
                best_place = place;
            }
        }
        size_t bucket = best_place / 64;
        uint16_t bit = best_place % 64;
        loads[bucket]++;
        tier->bits[bucket] |= UINT64_C(1) << bit;
        tier->grams[*gram_count] =
            (struct gram){literal, (uint16_t)best, bit, tier->first_grams[bucket]};
        tier->first_grams[bucket] = ++*gram_count;
    }
}

static size_t longest_stride(const sought_vec *literals, size_t width)
{
    size_t stride = LONGEST_STRIDE;
    KLX_EACH (literal, *literals)
        stride = KLX_MIN(stride, literal->text.len - width + 1);
    return stride;
}

static struct tier build_tier(struct klx_arena *arena, const sought_vec *members, size_t width,
                              size_t stride)
{
    const struct klx_sought *literals =
        klx_arena_copy(arena, members->items, members->count, sizeof *literals);
    unsigned log_buckets = LOG_FEWEST_BUCKETS;
    while ((size_t)1 << log_buckets < members->count * stride)
        log_buckets++;
    size_t buckets = (size_t)1 << log_buckets;
    struct tier tier = {
        .shift = 64 - log_buckets - LOG_BITS_PER_BUCKET,
        .bits = klx_arena_alloc(arena, buckets, sizeof *tier.bits),
        .first_grams = klx_arena_alloc(arena, buckets, sizeof *tier.first_grams),
        .grams = klx_arena_alloc(arena, members->count * stride, sizeof *tier.grams),
    };
    uint32_t *loads = klx_alloc(buckets, sizeof *loads), gram_count = 0;
    for (size_t i = 0; i < members->count; i++)
        index_literal(&tier, &literals[i], width, stride, loads, &gram_count);
    free(loads);
    return tier;
}

static lanes in_every_lane(char byte)
{
    return (lanes){0} + (uint8_t)(byte | CASE_BIT);
}

/* False if there are too many. */
static bool set_tiny_apart(struct klx_finder *finder, struct klx_arena *arena,
                           const sought_vec *tiny)
{
    if (tiny->count > MOST_TINY)
        return false;
    struct opening openings[MOST_TINY];
    size_t count = 0;
    KLX_EACH (literal, *tiny) {
        const char *bytes = literal->text.ptr;
        const struct klx_sought *alike = tiny->items;
        while (folded(alike->text.ptr, NARROW) != folded(bytes, NARROW))
            alike++;
        if (alike == literal)
            openings[count++] = (struct opening){in_every_lane(bytes[0]), in_every_lane(bytes[1]),
                                                 in_every_lane(bytes[3])};
    }
    if (count > MOST_OPENINGS)
        return false;
    finder->tiny.items = klx_arena_copy(arena, tiny->items, tiny->count, sizeof *tiny->items);
    finder->tiny.count = tiny->count;
    finder->openings.items = klx_arena_copy(arena, openings, count, sizeof *openings);
    finder->openings.count = count;
    return true;
}

const struct klx_finder *klx_finder_build(struct klx_arena *arena,
                                          const struct klx_sought *literals, size_t count)
{
    sought_vec wide = {0}, narrow = {0}, tiny = {0};
    for (size_t i = 0; i < count; i++) {
        size_t length = literals[i].text.len;
        sought_vec *kind = length >= SHORTEST_WIDE ? &wide
                           : length > LONGEST_TINY ? &narrow
                                                   : &tiny;
        KLX_PUSH(*kind, literals[i]);
    }
    struct klx_finder *finder = klx_arena_alloc(arena, 1, sizeof *finder);
    if (!set_tiny_apart(finder, arena, &tiny))
        KLX_EACH (literal, tiny)
            KLX_PUSH(narrow, *literal);
    finder->stride = longest_stride(&narrow, NARROW);
    finder->wide = build_tier(arena, &wide, WIDE, finder->stride);
    finder->narrow = build_tier(arena, &narrow, NARROW, finder->stride);
    free(wide.items);
    free(narrow.items);
    free(tiny.items);
    return finder;
}

struct scan {
    klx_str text;
    void (*found)(void *context, size_t tag);
    void *context;
};

/* Gram by gram from the end; the last may overlap the one before. */
static inline bool resembles(const char *bytes, klx_str wanted, size_t width)
{
    for (size_t end = wanted.len; end > width; end -= width)
        if (folded(bytes + end - width, width) != folded(wanted.ptr + end - width, width))
            return false;
    return folded(bytes, width) == folded(wanted.ptr, width);
}

static inline void try_literal(const struct scan *scan, const struct klx_sought *literal, size_t at)
{
    klx_str wanted = literal->text;
    const char *bytes = scan->text.ptr + at;
    if (at + wanted.len <= scan->text.len &&
        (wanted.len >= WIDE ? resembles(bytes, wanted, WIDE) : resembles(bytes, wanted, NARROW)))
        scan->found(scan->context, literal->tag);
}

__attribute__((noinline)) static void try_place(const struct tier *tier, uint64_t place,
                                                const struct scan *scan, size_t at)
{
    for (uint32_t number = tier->first_grams[place / 64]; number;) {
        const struct gram *gram = &tier->grams[number - 1];
        if (gram->bit == place % 64 && gram->offset <= at)
            try_literal(scan, gram->literal, at - gram->offset);
        number = gram->next;
    }
}

static inline bool has_bit(const struct tier *tier, uint64_t place)
{
    return __builtin_expect((tier->bits[place / 64] >> place % 64 & 1) != 0, 0);
}

static void scan_grams(const struct klx_finder *finder, const struct scan *scan)
{
    /* Copies, which the callback is known not to change. */
    const struct tier wide = finder->wide, narrow = finder->narrow;
    const klx_str text = scan->text;
    const size_t stride = finder->stride;

    size_t at = 0;
    for (; at + WIDE <= text.len; at += stride) {
        uint64_t place = place_of(&wide, text.ptr + at, WIDE);
        if (has_bit(&wide, place))
            try_place(&finder->wide, place, scan, at);
        place = place_of(&narrow, text.ptr + at, NARROW);
        if (has_bit(&narrow, place))
            try_place(&finder->narrow, place, scan, at);
    }
    for (; at + NARROW <= text.len; at += stride) {
        uint64_t place = place_of(&narrow, text.ptr + at, NARROW);
        if (has_bit(&narrow, place))
            try_place(&finder->narrow, place, scan, at);
    }
}

static inline lanes folded_lanes(const char *bytes)
{
    lanes loaded;
    memcpy(&loaded, bytes, LANES);
    return loaded | CASE_BIT;
}

static void try_tiny(const struct klx_finder *finder, const struct scan *scan, size_t at)
{
    uint64_t opening = folded(scan->text.ptr + at, NARROW);
    KLX_EACH (literal, finder->tiny)
        if (folded(literal->text.ptr, NARROW) == opening)
            try_literal(scan, literal, at);
}

static inline void scan_block(const struct klx_finder *finder, const struct scan *scan, size_t at)
{
    const char *bytes = scan->text.ptr + at;
    lanes first = folded_lanes(bytes), second = folded_lanes(bytes + 1),
          fourth = folded_lanes(bytes + 3);
    lanes hits = {0};
    KLX_EACH (opening, finder->openings)
        hits |= (lanes)((first == opening->first) & (second == opening->second) &
                        (fourth == opening->fourth));

    uint64_t halves[2];
    memcpy(halves, &hits, sizeof halves);
    if (__builtin_expect(!(halves[0] | halves[1]), 1))
        return;
    for (size_t lane = 0; lane < LANES; lane++)
        if (hits[lane])
            try_tiny(finder, scan, at + lane);
}

static void scan_tiny(const struct klx_finder *finder, const struct scan *scan)
{
    size_t places = scan->text.len - NARROW + 1;
    if (places < LANES) {
        for (size_t at = 0; at < places; at++)
            try_tiny(finder, scan, at);
        return;
    }
    for (size_t at = 0; at < places; at += LANES)
        scan_block(finder, scan, KLX_MIN(at, places - LANES));
}

void klx_finder_scan(const struct klx_finder *finder, klx_str text,
                     void (*found)(void *context, size_t tag), void *context)
{
    struct scan scan = {text, found, context};
    scan_grams(finder, &scan);
    if (finder->tiny.count && text.len >= NARROW)
        scan_tiny(finder, &scan);
}
