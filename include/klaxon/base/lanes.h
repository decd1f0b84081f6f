/* Sixteen bytes at a time. The compiler makes SSE2 or NEON of the operators on `klx_lanes`, or
 * plain code where there is neither. A comparison sets all bits of each lane in which it holds. */
#pragma once

#include <endian.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "klaxon/base/str.h"

#define KLX_LANES ((size_t)16)

typedef signed char klx_lanes __attribute__((vector_size(KLX_LANES)));

static inline klx_lanes klx_lanes_at(const char *bytes)
{
    klx_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

/* The top bit of each lane, with the first lane's lowest. */
static inline uint32_t klx_lanes_bits_portably(klx_lanes lanes)
{
    const uint64_t tops = UINT64_C(0x8080808080808080), gather = UINT64_C(0x0002040810204081);
    uint64_t halves[2];
    memcpy(halves, &lanes, sizeof halves);
    return (uint32_t)((le64toh(halves[0]) & tops) * gather >> 56 |
                      (le64toh(halves[1]) & tops) * gather >> 56 << 8);
}

static inline uint32_t klx_lanes_bits(klx_lanes lanes)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
#else
    return klx_lanes_bits_portably(lanes);
#endif
}

/* The first `byte` from `at` on, or `end`. Where it is near, this beats calling memchr(). */
static inline const char *klx_find_near(const char *at, const char *end, char byte)
{
    for (; (size_t)(end - at) >= KLX_LANES; at += KLX_LANES) {
        uint32_t found = klx_lanes_bits(klx_lanes_at(at) == (signed char)byte);
        if (found)
            return at + __builtin_ctz(found);
    }
    while (at < end && *at != byte)
        at++;
    return at;
}
