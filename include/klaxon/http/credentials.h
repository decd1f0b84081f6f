/* Tokens, passwords and certificates. */
#pragma once

#include "klaxon/base/arena.h"
#include "klaxon/http/client.h"

/* Replaces all that `options` borrow with copies in `arena`. */
void klx_http_options_keep(struct klx_http_options *options, struct klx_arena *arena);

bool klx_credentials_equal(const struct klx_credentials *a, const struct klx_credentials *b);

/* The system's certificate authorities, as PEM, or nothing if they cannot be read. */
void klx_read_system_ca(struct klx_buf *out);
