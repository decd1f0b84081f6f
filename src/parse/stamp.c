#include "stamp.h"

#include "klaxon/base/alloc.h"
#include "syntax.h"

/* y, m, d: numbers. b: a month's name. a: a weekday's. c: the clock. A space: one or more.
 * 01/02/2024 is left out, because nothing says which is the month. */
static const char *const digit_layouts[] = {
    "y-m-dTc", "y-m-d c", "y/m/d c", "y.m.d c", "y-m-d_c", "d/b/y:c", "d-b-y c", "d b y c",
};
static const char *const name_layouts[] = {
    "b d c", "a y-m-d c", "a b d c y", "a, d b y c", "b d, y @ c", "b d, y c", "b d y c",
};

static bool eat_digits(klx_str *text, size_t least, size_t most, int *value)
{
    size_t count = 0;
    int sum = 0;
    for (; count < most && count < text->len && klx_is_digit(text->ptr[count]); count++)
        sum = sum * 10 + (text->ptr[count] - '0');
    if (count < least)
        return false;
    *value = sum;
    *text = klx_str_from(*text, count);
    return true;
}

/* `names` has three letters for each; the first is number 1. */
static bool eat_name(klx_str *text, const char *names, int *number)
{
    for (size_t i = 0; text->len >= 3 && names[3 * i]; i++) {
        if (memcmp(text->ptr, names + 3 * i, 3) == 0) {
            *number = (int)i + 1;
            *text = klx_str_from(*text, 3);
            return true;
        }
    }
    return false;
}

/* Adds any decimals to a stamp that has been read up to a whole `unit`. */
static void eat_fraction(klx_str *text, klx_duration unit, struct klx_stamp *stamp)
{
    static const klx_duration powers[] = {1,      10,      100,      1000,      10000,
                                          100000, 1000000, 10000000, 100000000, 1000000000};
    stamp->grain = unit;
    char point = klx_peek(*text, 0);
    if ((point != '.' && point != ',') || !klx_is_digit(klx_peek(*text, 1)))
        return;

    klx_str digits = klx_str_from(*text, 1);
    size_t count = 0;
    klx_duration sum = 0;
    for (; count < digits.len && klx_is_digit(digits.ptr[count]); count++)
        if (count < 9)
            sum = sum * 10 + (digits.ptr[count] - '0');
    klx_duration billionths = powers[9 - KLX_MIN(count, 9)];
    stamp->wall += sum * billionths * unit / KLX_SECOND;
    stamp->grain = KLX_MAX(billionths * unit / KLX_SECOND, 1);
    *text = klx_str_from(digits, count);
}

bool klx_stamp_eat_clock(klx_str *text, struct klx_stamp *stamp)
{
    klx_str rest = *text;
    int hour, minute, second;
    if (!eat_digits(&rest, 1, 2, &hour) || !klx_eat_byte(&rest, ':') ||
        !eat_digits(&rest, 2, 2, &minute) || !klx_eat_byte(&rest, ':') ||
        !eat_digits(&rest, 2, 2, &second) || hour > 23 || minute > 59 || second > 60)
        return false;
    stamp->wall = hour * KLX_HOUR + minute * KLX_MINUTE + second * KLX_SECOND;
    eat_fraction(&rest, KLX_SECOND, stamp);
    *text = rest;
    return true;
}

static bool eat_word(klx_str *text, klx_str word)
{
    return !klx_is_letter(klx_peek(*text, word.len)) && klx_str_eat(text, word);
}

static void eat_half_of_day(klx_str *text, struct klx_stamp *stamp)
{
    const klx_duration half = 12 * KLX_HOUR;
    if (eat_word(text, KLX_STR(" AM")))
        stamp->wall %= half;
    else if (eat_word(text, KLX_STR(" PM")))
        stamp->wall = stamp->wall % half + half;
}

static bool eat_offset(klx_str *text, klx_duration *offset)
{
    klx_str rest = *text;
    bool apart = klx_eat_byte(&rest, ' ');
    bool west = klx_eat_byte(&rest, '-');
    int hours, minutes = 0;
    if ((!west && !klx_eat_byte(&rest, '+')) || !eat_digits(&rest, 2, 2, &hours))
        return false;
    klx_eat_byte(&rest, ':');
    if ((!eat_digits(&rest, 2, 2, &minutes) && apart) || hours > 14 || minutes > 59 ||
        klx_is_digit(klx_peek(rest, 0)))
        return false;
    *offset = (hours * KLX_HOUR + minutes * KLX_MINUTE) * (west ? -1 : 1);
    *text = rest;
    return true;
}

static bool eat_zone(klx_str *text, klx_duration *offset)
{
    if (klx_eat_byte(text, 'Z'))
        return true;
    bool numeric = eat_offset(text, offset);
    return eat_word(text, KLX_STR(" UTC")) || eat_word(text, KLX_STR(" GMT")) || numeric;
}

static bool eat_part(klx_str *text, char part, struct klx_civil *date, struct klx_stamp *stamp)
{
    int weekday;
    switch (part) {
    case 'y':
        stamp->dated = true;
        return eat_digits(text, 4, 4, &date->year);
    case 'm':
        return eat_digits(text, 1, 2, &date->month);
    case 'd':
        return eat_digits(text, 1, 2, &date->day);
    case 'b':
        return eat_name(text, "JanFebMarAprMayJunJulAugSepOctNovDec", &date->month);
    case 'a':
        return eat_name(text, "MonTueWedThuFriSatSun", &weekday);
    case 'c':
        if (!klx_stamp_eat_clock(text, stamp))
            return false;
        eat_half_of_day(text, stamp);
        stamp->zoned = eat_zone(text, &stamp->offset);
        return true;
    case ' ':
        return klx_eat_spaces(text);
    default:
        return klx_eat_byte(text, part);
    }
}

static bool eat_layout(klx_str *text, const char *layout, struct klx_stamp *stamp)
{
    klx_str rest = *text;
    struct klx_civil date = {.year = KLX_ANY_YEAR};
    struct klx_stamp read = {0};
    for (; *layout; layout++)
        if (!eat_part(&rest, *layout, &date, &read))
            return false;
    klx_time midnight;
    if (!klx_time_from_civil(date, &midnight))
        return false;
    read.wall += midnight;
    *stamp = read;
    *text = rest;
    return true;
}

bool klx_stamp_eat(klx_str *text, struct klx_stamp *stamp)
{
    char first = klx_peek(*text, 0);
    for (size_t i = 0; klx_is_digit(first) && i < KLX_COUNT(digit_layouts); i++)
        if (eat_layout(text, digit_layouts[i], stamp))
            return true;
    for (size_t i = 0; klx_is_capital(first) && i < KLX_COUNT(name_layouts); i++)
        if (eat_layout(text, name_layouts[i], stamp))
            return true;
    return false;
}

bool klx_stamp_eat_epoch(klx_str *text, struct klx_stamp *stamp)
{
    klx_str rest = *text;
    char first = klx_peek(rest, 0);
    int64_t count = 0;
    size_t digits = 0;
    if (first < '1' || first > '3')
        return false;
    for (; digits < 19 && klx_is_digit(klx_peek(rest, digits)); digits++)
        count = count * 10 + (rest.ptr[digits] - '0');
    if (digits < 10 || digits % 3 != 1 || klx_is_digit(klx_peek(rest, digits)))
        return false;

    klx_duration unit = KLX_SECOND;
    for (size_t place = 10; place < digits; place += 3)
        unit /= 1000;
    *stamp = (struct klx_stamp){.wall = count * unit, .grain = unit, .dated = true, .zoned = true};
    rest = klx_str_from(rest, digits);
    if (klx_peek(rest, 0) == '.')
        eat_fraction(&rest, unit, stamp);
    *text = rest;
    return true;
}

/* zap writes "1.7193e+09", which a double holds to the microsecond. */
static bool parse_exponent(klx_str value, struct klx_stamp *stamp)
{
    double seconds;
    if (!klx_str_to_number(value, &seconds))
        return false;
    if (seconds >= 1e12)
        seconds /= 1000;
    if (seconds < 1e9 || seconds >= 4e9)
        return false;
    klx_time wall = (klx_time)(seconds * 1e6) * KLX_MICROSECOND;
    *stamp = (struct klx_stamp){wall, .grain = KLX_MICROSECOND, .dated = true, .zoned = true};
    return true;
}

bool klx_stamp_parse(klx_str value, struct klx_stamp *stamp)
{
    klx_str rest = value;
    struct klx_stamp epoch;
    if (klx_stamp_eat_epoch(&rest, &epoch) && rest.len == 0) {
        *stamp = epoch;
        return true;
    }
    return klx_stamp_eat(&value, stamp) || parse_exponent(value, stamp);
}

static int worth(struct klx_stamp stamp)
{
    if (!stamp.grain)
        return -1;
    return stamp.zoned * 4 + stamp.dated * 2 + (stamp.grain < KLX_SECOND);
}

void klx_stamp_refine(struct klx_stamp *stamp, struct klx_stamp inner)
{
    if (worth(inner) >= worth(*stamp))
        *stamp = inner;
}
