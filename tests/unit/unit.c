#include "unit.h"

#include <stdlib.h>

void unit_view_equal(klx_str view, const char *expected, const char *file, int line)
{
    if (klx_str_is(view, expected))
        return;
    print_error("\"%.*s\" != \"%s\"\n", KLX_FMT(view), expected);
    _fail(file, line);
}

void unit_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

uint64_t unit_random(uint64_t *seed, uint64_t bound)
{
    /* SplitMix64 */
    uint64_t z = *seed += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (z ^ z >> 31) % bound;
}

unsigned unit_rounds(unsigned quick, unsigned thorough)
{
    return getenv("KLAXON_TEST_LONG") ? thorough : quick;
}
