/* The encoding of saved state: variable-length integers and counted bytes, the same on every
 * machine.
 *
 * State outlives releases. A writer that may gain fields puts its own in one klx_put_bytes()
 * section; its reader then takes klx_get_section() and asks klx_more() before each later field. */
#pragma once

#include "klaxon/base/buf.h"
#include "klaxon/base/time.h"

void klx_put_uint(struct klx_buf *out, uint64_t value);
void klx_put_int(struct klx_buf *out, int64_t value); /* also for times and durations */
void klx_put_bool(struct klx_buf *out, bool value);
void klx_put_double(struct klx_buf *out, double value);
void klx_put_bytes(struct klx_buf *out, klx_str bytes);

/* Counted bytes that are written in place: open the section, add its content, and close it with
 * what opening gave. `out` has no ceiling. */
size_t klx_open_section(const struct klx_buf *out);
void klx_close_section(struct klx_buf *out, size_t start);

/* Start as `struct klx_decoder in = {.rest = bytes}`. Damaged input sets `failed`, after which
 * every read gives zero, so one check at the end is enough. */
struct klx_decoder {
    klx_str rest;
    bool failed;
};

uint64_t klx_get_uint(struct klx_decoder *in);
int64_t klx_get_int(struct klx_decoder *in);
bool klx_get_bool(struct klx_decoder *in);
double klx_get_double(struct klx_decoder *in); /* fails unless finite */
klx_str klx_get_bytes(struct klx_decoder *in); /* a view of the input */

/* A time or KLX_NEVER. Fails for a value so far out that adding a duration could overflow. */
klx_time klx_get_time(struct klx_decoder *in);

/* A time that is not after `latest`, and is never KLX_NEVER. */
klx_time klx_get_past(struct klx_decoder *in, klx_time latest);

/* A number below `choices`, such as a member of an enumeration. */
unsigned klx_get_choice(struct klx_decoder *in, unsigned choices);

/* How many items follow. Fails above `most`, or if fewer bytes remain than that. */
size_t klx_get_count(struct klx_decoder *in, size_t most);

/* A decoder of the next counted bytes. Its failure is its own. */
struct klx_decoder klx_get_section(struct klx_decoder *in);

/* Passes on the failure of a section that was read from `in`. */
static inline void klx_leave_section(struct klx_decoder *in, const struct klx_decoder *section)
{
    in->failed |= section->failed;
}

static inline bool klx_more(const struct klx_decoder *in)
{
    return !in->failed && in->rest.len > 0;
}
