/* klaxon's own diagnostics: one line each, on stderr, made safe for a terminal. */
#pragma once

#include "klaxon/base/alloc.h"
#include "klaxon/base/str.h"

enum klx_log_level {
    KLX_LOG_INFO,
    KLX_LOG_WARNING,
    KLX_LOG_ERROR,
};

/* May be called from any thread. */
KLX_PRINTF(2, 3) void klx_log(enum klx_log_level level, const char *format, ...);

/* The same for whole lines that are already fit for a terminal. */
void klx_log_text(klx_str lines);

/* Sends finished lines, newline included, to `write` instead; NULL restores stderr. Call it only
 * while no other thread logs. */
void klx_log_redirect(void (*write)(void *context, klx_str line), void *context);
