/* Reading and changing the parts of a URL. */
#pragma once

#include "klaxon/http/client.h"

bool klx_url_is_https(const char *url);

/* A new string: `url` with its path changed by `rewrite`, which adds the new one to `out`. A URL
 * that does not parse is returned as it is, to fail when it is used. */
char *klx_url_with_path(const char *url, void (*rewrite)(struct klx_buf *out, klx_str path));

/* As in struct klx_peer. */
uint64_t klx_url_host_hash(const char *url);
