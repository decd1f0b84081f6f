#include "replica.h"

#define FIRST_BACKOFF (500 * KLX_MILLISECOND)
#define LONGEST_BACKOFF (15 * KLX_SECOND)
#define LONGEST_RETRY_AFTER KLX_HOUR
#define WITHOUT_DNS_FOR (5 * KLX_MINUTE)
#define VISIT_EVERY (2 * KLX_MINUTE)

/* The monotonic clock stands still while a virtual machine does, so a reading is not kept long. */
#define CLOCK_GOOD_FOR (5 * KLX_MINUTE)
#define CLOCK_TOLERANCE (3 * KLX_SECOND)

klx_duration klx_backoff(unsigned failures)
{
    klx_duration wait = FIRST_BACKOFF;
    for (unsigned i = 1; i < failures && wait < LONGEST_BACKOFF; i++)
        wait *= 2;
    return KLX_MIN(wait, LONGEST_BACKOFF);
}

klx_mono klx_replica_ready_at(const struct klx_replica *replica)
{
    if (replica->request_kind != KLX_REQUEST_NONE)
        return KLX_MONO_NEVER;
    return klx_mono_later(replica->quiet_until, replica->backoff_until);
}

void klx_replica_note_route(struct klx_replica *replica, const struct klx_http_response *response,
                            klx_mono now)
{
    replica->visit_at = klx_mono_add(now, VISIT_EVERY);
    if (response->peer.host)
        replica->peer = response->peer;
    else if (response->unresolved && klx_mono_reached(now, replica->without_dns_until))
        replica->without_dns_until = klx_mono_add(now, WITHOUT_DNS_FOR);
    else
        replica->without_dns_until = now;
}

struct klx_peer klx_replica_route(const struct klx_replica *replica, klx_mono now)
{
    return klx_mono_reached(now, replica->without_dns_until) ? (struct klx_peer){0} : replica->peer;
}

void klx_replica_failed(struct klx_replica *replica, const struct klx_http_response *response,
                        klx_mono now)
{
    replica->failures++;
    replica->failed++;
    replica->backoff_until = klx_mono_add(now, klx_backoff(replica->failures));
    klx_mono asked = klx_mono_add(now, KLX_MIN(response->retry_after, LONGEST_RETRY_AFTER));
    replica->quiet_until = klx_mono_later(replica->quiet_until, asked);
    memcpy(replica->last_error, response->problem, sizeof replica->last_error);
}

bool klx_replica_set_clock(struct klx_replica *replica, klx_time date, struct klx_clocks now)
{
    bool in_use = replica->clock_good_until.ns != 0;
    replica->clock_good_until = klx_mono_add(now.mono, CLOCK_GOOD_FOR);
    if (date == KLX_NEVER)
        return false;

    /* The header is cut to whole seconds. Within that second our own clock is the best guess, and
     * the exact one where both machines keep good time. */
    klx_time time = KLX_MIN(KLX_MAX(now.wall, date), date + KLX_SECOND - KLX_MILLISECOND);
    bool jumped = in_use && llabs(time - klx_remote_time(replica->clock, now)) > CLOCK_TOLERANCE;
    replica->clock = (struct klx_remote_clock){.known = true, .time = time, .at = now.mono};

    /* Servers that disagree behind one address must not keep us posting without end. */
    bool post_again = jumped && !replica->clock_jumped;
    replica->clock_jumped = jumped;
    return post_again;
}
