/* One address of a receiver: its health, its backoff and its clock.
 *
 * The time is an argument. Deadlines go by the monotonic clock alone; our wall clock only stands in
 * for that of a receiver which does not tell the time. */
#pragma once

#include "klaxon/http/client.h"

/* Another machine's clock, which read `time` at `at`. No step of our own wall clock moves it. */
struct klx_remote_clock {
    bool known;
    klx_time time;
    klx_mono at;
};

static inline klx_time klx_remote_time(struct klx_remote_clock clock, struct klx_clocks now)
{
    return clock.known ? clock.time + klx_mono_since(now.mono, clock.at) : now.wall;
}

/* What a request is for. */
enum klx_request_kind {
    KLX_REQUEST_NONE,
    KLX_REQUEST_CLOCK,  /* ask for its status, to learn the time before posting */
    KLX_REQUEST_HEALTH, /* the same, to learn that it is back when there is nothing to post */
    KLX_REQUEST_VISIT,  /* the same, to know its address before the first alert needs it */
    KLX_REQUEST_POST,
};

struct klx_replica {
    uint64_t id; /* never used again, so that a request can outlive its replica */
    enum klx_request_kind request_kind; /* of the one request under way */

    unsigned failures; /* in a row */
    char last_error[256];
    uint64_t sent, failed;

    klx_mono quiet_until;   /* asked for by the receiver: its pace, or Retry-After */
    klx_mono backoff_until; /* our own choice */

    struct klx_peer peer;       /* where it last answered */
    klx_mono visit_at;          /* when that is next looked into, unless a request comes first */
    klx_mono without_dns_until; /* that address is used, since its name did not resolve */

    struct klx_remote_clock clock;
    klx_mono clock_good_until;
    bool clock_jumped; /* at the last answer */
};

/* The wait after this many failures in a row: half a second, doubling up to 15 seconds. */
klx_duration klx_backoff(unsigned failures);

/* When it may next be sent a request; never while one is under way. */
klx_mono klx_replica_ready_at(const struct klx_replica *replica);

/* Cluster DNS may be down just when an alert must go out. So the first notes where each answer came
 * from, and the second gives that address for a while after a lookup has failed. */
void klx_replica_note_route(struct klx_replica *replica, const struct klx_http_response *response,
                            klx_mono now);
struct klx_peer klx_replica_route(const struct klx_replica *replica, klx_mono now);

void klx_replica_failed(struct klx_replica *replica, const struct klx_http_response *response,
                        klx_mono now);

/* Sets the clock by an answer's Date header, which is KLX_NEVER if there was none. True if the
 * clock was so wrong that what was posted by it must be posted again. */
bool klx_replica_set_clock(struct klx_replica *replica, klx_time date, struct klx_clocks now);
