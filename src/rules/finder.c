/* Hashed q-grams with a stride.
 *
 * The scan looks at one gram of `width` bytes every `stride` bytes. Wherever a literal stands, the
 * scan passes through it at offsets with one remainder by the stride, so it is enough to index one
 * gram of the literal for each remainder. A sparse bit table turns away nearly every probe. */
#include "finder.h"

enum {
    WIDE = 8,
    NARROW = KLX_SHORTEST_LITERAL,
    LONGEST_STRIDE = 8,
    SHORTEST_WIDE = WIDE + LONGEST_STRIDE - 1,
    LOG_BITS_PER_BUCKET = 6, /* a bucket's bits are one word, and hold about one gram */
    LOG_FEWEST_BUCKETS = 6,
    FARTHEST_GRAM = 128,
};

struct gram {
    const struct klx_sought *literal;
    uint32_t offset; /* in the literal */
    uint32_t next;   /* in its bucket, counted from 1; 0 ends it */
};

/* The literals that share a width. Short ones need narrow grams, which are more often alike. */
struct tier {
    size_t stride; /* 0 if there are no literals */
    unsigned shift;
    uint64_t *bits;
    uint32_t *first_grams; /* counted from 1 */
    struct gram *grams;
};

struct klx_finder {
    struct tier wide, narrow;
};

/* The place of a gram's bit. */
static inline uint64_t place_of(const struct tier *tier, const char *bytes, size_t width)
{
    uint64_t gram = 0;
    memcpy(&gram, bytes, width);
    return (gram | UINT64_C(0x2020202020202020)) * UINT64_C(0x9e3779b97f4a7c15) >> tier->shift;
}

/* Rules often share words. Taking the gram with the emptiest bucket keeps buckets short. */
static void index_literal(struct tier *tier, const struct klx_sought *literal, size_t width,
                          uint32_t *loads, uint32_t *gram_count)
{
    size_t last = KLX_MIN(literal->text.len - width, FARTHEST_GRAM);
    for (size_t remainder = 0; remainder < tier->stride; remainder++) {
        size_t best = remainder;
        uint64_t best_place = place_of(tier, literal->text.ptr + best, width);
        for (size_t offset = best + tier->stride; offset <= last; offset += tier->stride) {
            uint64_t place = place_of(tier, literal->text.ptr + offset, width);
            if (loads[place / 64] < loads[best_place / 64]) {
                best = offset;
                best_place = place;
            }
        }
        size_t bucket = best_place / 64;
        loads[bucket]++;
        tier->bits[bucket] |= UINT64_C(1) << best_place % 64;
        tier->grams[*gram_count] =
            (struct gram){literal, (uint32_t)best, tier->first_grams[bucket]};
        tier->first_grams[bucket] = ++*gram_count;
    }
}

static size_t width_for(const struct klx_sought *literal)
{
    return literal->text.len >= SHORTEST_WIDE ? WIDE : NARROW;
}

static struct tier build_tier(struct klx_arena *arena, const struct klx_sought *literals,
                              size_t count, size_t width)
{
    size_t members = 0, stride = LONGEST_STRIDE;
    for (size_t i = 0; i < count; i++) {
        if (width_for(&literals[i]) == width) {
            members++;
            stride = KLX_MIN(stride, literals[i].text.len - width + 1);
        }
    }
    if (!members)
        return (struct tier){0};

    unsigned log_buckets = LOG_FEWEST_BUCKETS;
    while ((size_t)1 << log_buckets < members * stride)
        log_buckets++;
    size_t buckets = (size_t)1 << log_buckets;
    struct tier tier = {
        .stride = stride,
        .shift = 64 - log_buckets - LOG_BITS_PER_BUCKET,
        .bits = klx_arena_alloc(arena, buckets, sizeof *tier.bits),
        .first_grams = klx_arena_alloc(arena, buckets, sizeof *tier.first_grams),
        .grams = klx_arena_alloc(arena, members * stride, sizeof *tier.grams),
    };
    uint32_t *loads = klx_alloc(buckets, sizeof *loads), gram_count = 0;
    for (size_t i = 0; i < count; i++)
        if (width_for(&literals[i]) == width)
            index_literal(&tier, &literals[i], width, loads, &gram_count);
    free(loads);
    return tier;
}

const struct klx_finder *klx_finder_build(struct klx_arena *arena,
                                          const struct klx_sought *literals, size_t count)
{
    literals = klx_arena_copy(arena, literals, count, sizeof *literals);
    struct klx_finder *finder = klx_arena_alloc(arena, 1, sizeof *finder);
    finder->wide = build_tier(arena, literals, count, WIDE);
    finder->narrow = build_tier(arena, literals, count, NARROW);
    return finder;
}

struct scan {
    klx_str text;
    void (*found)(void *context, size_t tag);
    void *context;
};

static bool resembles(const char *bytes, klx_str literal)
{
    for (size_t i = 0; i < literal.len; i++)
        if ((bytes[i] ^ literal.ptr[i]) & ~0x20)
            return false;
    return true;
}

__attribute__((noinline)) static void try_bucket(const struct tier *tier, size_t bucket,
                                                 const struct scan *scan, size_t at)
{
    for (uint32_t number = tier->first_grams[bucket]; number;) {
        const struct gram *gram = &tier->grams[number - 1];
        klx_str literal = gram->literal->text;
        if (gram->offset <= at && at - gram->offset + literal.len <= scan->text.len &&
            resembles(scan->text.ptr + at - gram->offset, literal))
            scan->found(scan->context, gram->literal->tag);
        number = gram->next;
    }
}

/* Inlined, so that each width is a constant and a gram is one load. */
__attribute__((always_inline)) static inline void scan_tier(const struct tier *shared,
                                                            const struct scan *scan, size_t width)
{
    const struct tier tier = *shared; /* a copy that the callback is known not to change */
    const klx_str text = scan->text;
    if (!tier.stride || text.len < width)
        return;
    for (size_t at = 0; at <= text.len - width; at += tier.stride) {
        uint64_t place = place_of(&tier, text.ptr + at, width);
        if (tier.bits[place / 64] >> place % 64 & 1)
            try_bucket(shared, place / 64, scan, at);
    }
}

void klx_finder_scan(const struct klx_finder *finder, klx_str text,
                     void (*found)(void *context, size_t tag), void *context)
{
    struct scan scan = {text, found, context};
    scan_tier(&finder->wide, &scan, WIDE);
    scan_tier(&finder->narrow, &scan, NARROW);
}
