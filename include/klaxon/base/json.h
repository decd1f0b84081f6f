/* The one JSON writer. Its output is valid UTF-8 without control characters, whatever it is given.
 */
#pragma once

#include "klaxon/base/buf.h"
#include "klaxon/base/time.h"

/* Start as `struct klx_json json = {.out = &buf}`. Commas are placed for the caller. */
struct klx_json {
    struct klx_buf *out;
    bool after_value;
};

/* `bracket` is one of { [ and one of } ]. */
void klx_json_open(struct klx_json *json, char bracket);
void klx_json_close(struct klx_json *json, char bracket);

/* These return `json`, for `klx_json_text(klx_json_key(json, "alert"), name)`. */
struct klx_json *klx_json_key(struct klx_json *json, const char *key);
struct klx_json *klx_json_key_view(struct klx_json *json, klx_str key);

void klx_json_string(struct klx_json *json, klx_str value);
void klx_json_text(struct klx_json *json, const char *value); /* NULL is null */
void klx_json_integer(struct klx_json *json, int64_t value);
void klx_json_number(struct klx_json *json, double value); /* not finite is null */
void klx_json_bool(struct klx_json *json, bool value);
void klx_json_null(struct klx_json *json);
void klx_json_time(struct klx_json *json, klx_time value);         /* KLX_NEVER is null */
void klx_json_duration(struct klx_json *json, klx_duration value); /* in seconds */
