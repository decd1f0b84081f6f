/* A message reduced to its template, for the `pattern` field. */
#pragma once

#include "klaxon/base/str.h"

#define KLX_PATTERN_MAX 256

/* Writes the template of a message to `out` and returns a view of it. The result depends on the
 * message alone. */
klx_str klx_pattern_of(klx_str message, char out[KLX_PATTERN_MAX]);
