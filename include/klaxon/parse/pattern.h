/* A message reduced to its template, for the `pattern` field. */
#pragma once

#include "klaxon/base/str.h"

#define KLX_PATTERN_MAX 256

/* Whether a message says so little that the record's error stands in for it. */
bool klx_is_generic_message(klx_str message);

/* Writes the template of a log record to `out` and returns a view of it. `error` is the record's
 * `err` or `error` value, or empty. The result depends on the arguments alone. */
klx_str klx_pattern_of(klx_str message, klx_str error, char out[KLX_PATTERN_MAX]);
