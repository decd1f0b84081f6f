#include <inttypes.h>
#include <stdio.h>

#include "klaxon/base/alloc.h"
#include "klaxon/base/time.h"

/* "ms" must be tried before "m". Go writes the micro sign; people also type u and Greek mu. */
static const struct unit {
    klx_str name;
    klx_duration length;
} units[] = {
    {KLX_STR_INIT("ms"), KLX_MILLISECOND},
    {KLX_STR_INIT("s"), KLX_SECOND},
    {KLX_STR_INIT("m"), KLX_MINUTE},
    {KLX_STR_INIT("h"), KLX_HOUR},
    {KLX_STR_INIT("\xc2\xb5s"), KLX_MICROSECOND},
    {KLX_STR_INIT("\xce\xbcs"), KLX_MICROSECOND},
    {KLX_STR_INIT("us"), KLX_MICROSECOND},
    {KLX_STR_INIT("ns"), 1},
    {KLX_STR_INIT("d"), KLX_DAY},
    {KLX_STR_INIT("w"), 7 * KLX_DAY},
};

static klx_duration eat_unit(klx_str *text)
{
#pragma GCC unroll 10
    for (size_t i = 0; i < KLX_COUNT(units); i++)
        if (klx_str_eat(text, units[i].name))
            return units[i].length;
    return 0;
}

/* Removes one term, such as "2.5s". In integers, so that "1.001s" is exactly 1001 ms. */
static bool eat_term(klx_str *text, klx_duration *term)
{
    int64_t whole = 0;
    bool has_whole = klx_str_eat_integer(text, &whole);
    klx_str fraction = {0};
    if (klx_str_eat(text, KLX_STR("."))) {
        fraction.ptr = text->ptr;
        while (fraction.len < text->len && klx_is_digit(text->ptr[fraction.len]))
            fraction.len++;
        *text = klx_str_from(*text, fraction.len);
    }
    klx_duration unit = eat_unit(text);
    if (!unit || (!has_whole && !fraction.len) || __builtin_mul_overflow(whole, unit, term) ||
        *term > KLX_LONGEST)
        return false;

    uint64_t place = (uint64_t)unit, part = 0;
    for (size_t i = 0; i < fraction.len; i++) {
        place /= 10;
        part += (uint64_t)(fraction.ptr[i] - '0') * place;
    }
    *term += (klx_duration)part;
    return true;
}

bool klx_duration_parse(klx_str text, klx_duration *duration)
{
    bool negative = klx_str_eat(&text, KLX_STR("-"));
    klx_duration sum = 0;
    if (!klx_str_is(text, "0")) {
        do {
            klx_duration term;
            if (!eat_term(&text, &term) || term > KLX_LONGEST - sum)
                return false;
            sum += term;
        } while (text.len);
    }
    *duration = negative ? -sum : sum;
    return true;
}

struct klx_short_text klx_duration_text(klx_duration duration)
{
    static const struct {
        int64_t major_s, minor_s;
        char major, minor;
    } pairs[] = {{86400, 3600, 'd', 'h'}, {3600, 60, 'h', 'm'}, {60, 1, 'm', 's'}};

    struct klx_short_text out;
    const char *sign = duration < 0 ? "-" : "";
    uint64_t size = duration < 0 ? -(uint64_t)duration : (uint64_t)duration;
    int64_t ms = (int64_t)((size + KLX_MILLISECOND / 2) / KLX_MILLISECOND);
    int64_t seconds = (ms + 500) / 1000;

    for (size_t i = 0; ms >= 60000 && i < KLX_COUNT(pairs); i++) {
        if (seconds < pairs[i].major_s)
            continue;
        int minor = (int)(seconds % pairs[i].major_s / pairs[i].minor_s);
        int length = snprintf(out.text, sizeof out.text, "%s%d%c", sign,
                              (int)(seconds / pairs[i].major_s), pairs[i].major);
        if (minor)
            snprintf(out.text + length, sizeof out.text - (size_t)length, "%d%c", minor,
                     pairs[i].minor);
        return out;
    }
    if (ms >= 1000 || size == 0)
        snprintf(out.text, sizeof out.text, "%s%gs", sign, (double)ms / 1000);
    else if (size >= KLX_MILLISECOND)
        snprintf(out.text, sizeof out.text, "%s%" PRId64 "ms", sign, ms);
    else
        snprintf(out.text, sizeof out.text, "%s%gus", sign, (double)size / KLX_MICROSECOND);
    return out;
}
