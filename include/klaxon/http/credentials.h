/* Tokens, passwords and certificates. */
#pragma once

#include "klaxon/base/arena.h"
#include "klaxon/http/client.h"

/* Makes each part a view of its own copy in `arena`. */
void klx_credentials_keep(struct klx_credentials *credentials, struct klx_arena *arena);

bool klx_credentials_equal(const struct klx_credentials *a, const struct klx_credentials *b);

/* The system's certificate authorities, as PEM, or nothing if they cannot be read. */
void klx_read_system_ca(struct klx_buf *out);
