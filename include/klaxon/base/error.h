/* Why a call failed, in words for the operator. The outermost caller prints it, once. */
#pragma once

#include <stdbool.h>

#include "klaxon/base/alloc.h"

struct klx_error {
    char text[1024];
    bool system_failed; /* see klx_system_failed() */
};

/* Whether a value of errno blames the machine, as a failing disk does. Such a failure says nothing
 * about the input, and may be gone at the next try. */
bool klx_system_failed(int cause);

/* Fills `error` and returns false, for `return klx_fail(error, "%s: is empty", path);`. */
KLX_PRINTF(2, 3) bool klx_fail(struct klx_error *error, const char *format, ...);

/* The same, followed by ": " and the meaning of errno. */
KLX_PRINTF(2, 3) bool klx_fail_errno(struct klx_error *error, const char *format, ...);
