#include "klaxon/base/suggestion.h"

#include "klaxon/base/alloc.h"

enum {
    LONGEST_NAME = 63
};

static bool same_letter(char a, char b)
{
    return a == b || (klx_is_letter(a) && (a ^ b) == 0x20);
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the case. */
static size_t edit_distance(klx_str a, klx_str b)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.len; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t changed = above[j - 1] + !same_letter(a.ptr[i - 1], b.ptr[j - 1]);
            size_t gapped = KLX_MIN(above[j], row[j - 1]) + 1;
            row[j] = KLX_MIN(changed, gapped);
            if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
                row[j] = KLX_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

void klx_suggestion_offer(struct klx_suggestion *suggestion, const char *name)
{
    klx_str typed = suggestion->typed, known = klx_str_of(name);
    if (typed.len > LONGEST_NAME || known.len > LONGEST_NAME)
        return;

    size_t distance = edit_distance(typed, known);
    bool is_typo = distance <= (typed.len + 2) / 3 && distance < typed.len;
    bool is_part = KLX_MIN(typed.len, known.len) >= 4 &&
                   (klx_str_contains(known, typed) || klx_str_contains(typed, known));
    if ((is_typo || is_part) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}
