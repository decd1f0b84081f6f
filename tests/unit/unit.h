/* What every unit test includes: cmocka, and assertions on klaxon's own types. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "klaxon/base/str.h"

#define assert_view_equal(view, expected) unit_view_equal((view), (expected), __FILE__, __LINE__)
#define assert_contains(text, part) unit_contains((text), (part), __FILE__, __LINE__)

void unit_view_equal(klx_str view, const char *expected, const char *file, int line);
void unit_contains(const char *text, const char *part, const char *file, int line);

/* A number below `bound` from a seeded stream. The same seed gives the same test everywhere. */
uint64_t unit_random(uint64_t *seed, uint64_t bound);

/* `quick`, or `thorough` when KLAXON_TEST_LONG is set: how often a seeded test repeats. */
unsigned unit_rounds(unsigned quick, unsigned thorough);
