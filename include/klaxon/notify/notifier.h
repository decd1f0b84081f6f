/* Delivery: an outbox per receiver, and a thread that empties them.
 *
 * The thread touches no file, resends and retries on its own, and sleeps while nothing is due. It
 * reports with klx_log() when a replica starts to fail and when it recovers. Every function but
 * klx_notifier_free() may be called from any thread, copies what it is given, and, apart from
 * klx_notifier_flush(), never waits for the network.
 *
 * A start goes: new, configure, load, submit what happened meanwhile and what still fires,
 * caught_up. A stop goes: flush, save, free. */
#pragma once

#include "klaxon/model/incident.h"
#include "klaxon/notify/receiver.h"

/* Bit N stands for receiver N of the latest klx_notifier_configure(). */
typedef uint32_t klx_receiver_set;

struct klx_notifier;

/* Starts the thread, with all signals blocked. It calls `delivered` (or NULL), holding no lock,
 * after a delivery that is worth a checkpoint; a routine resend is not. That must not block. */
struct klx_notifier *klx_notifier_new(void (*delivered)(void *context), void *context);

/* Abandons the requests under way and returns at once, even if a resolver hangs. */
void klx_notifier_free(struct klx_notifier *notifier);

/* Replaces the receivers, KLX_MOST_RECEIVERS at most, credentials included. One with the name and
 * kind of a current one keeps its outbox, and each replica with an unchanged URL its backoff and
 * counters. A new one starts empty: submit what is firing again. The first time that a receiver
 * may need them, this reads the system's certificate authorities, on the calling thread.
 *
 * Where credentials differ, what failed or was refused is tried again at once. A receiver without
 * a URL counts as failing and keeps its alerts until it has one. */
void klx_notifier_configure(struct klx_notifier *notifier, const struct klx_receiver *receivers,
                            size_t count);

/* Gives the latest state of a label set: newly firing, still firing with fresh text, or ended.
 * Submitting a firing alert again notifies nobody again. An ended one that a receiver never took,
 * or never had, reaches it marked late.
 *
 * It goes to the receivers in `to`, and to any other that already holds it as firing, so a change
 * of routing strands nothing. Leave a receiver out of `to` to keep an alert from it.
 *
 * `lifetime` is 0, except for a heartbeat: that is posted to Alertmanager at each submission, to
 * end `lifetime` after it, and is then forgotten. It is never extended, saved or sent late. */
void klx_notifier_submit(struct klx_notifier *notifier, const struct klx_alert *alert,
                         klx_receiver_set to, klx_duration lifetime);

/* The same for an incident. `news` says whether a receiver that has it is told again. */
void klx_notifier_submit_incident(struct klx_notifier *notifier,
                                  const struct klx_incident *incident, enum klx_incident_news news,
                                  klx_receiver_set to);

/* Adds the outboxes to `out`: no secrets, and nothing that depends on this machine's clocks. */
void klx_notifier_save(struct klx_notifier *notifier, struct klx_buf *out);

/* Loads the outboxes of the configured receivers, by name, before anything is submitted. False if
 * `saved` is damaged; what came before the damage is kept. A loaded firing alert may have ended
 * meanwhile, so it is held back until it is submitted again, for 30 seconds at most. */
bool klx_notifier_load(struct klx_notifier *notifier, klx_str saved);

/* Says that everything that still fires has been submitted since the load. The loaded alerts that
 * were not are resolved, since nothing else would ever end them. */
void klx_notifier_caught_up(struct klx_notifier *notifier);

/* For a stop: posts every firing alert to Alertmanager again and tries whatever else is due, in
 * spite of backoff. Returns when each replica is done or has failed, or after `patience`. */
void klx_notifier_flush(struct klx_notifier *notifier, klx_duration patience);

struct klx_replica_stats {
    char *address;     /* redacted, and unique within its receiver */
    uint64_t sent;     /* requests with alerts that it accepted */
    uint64_t failed;   /* requests that failed or were refused */
    uint64_t pending;  /* alerts whose latest state it has yet to accept */
    bool failing;      /* its last request failed */
    char *last_error;  /* without secrets; NULL if there never was one */
    klx_duration skew; /* an Alertmanager's clock minus ours; 0 until known */
};

struct klx_receiver_stats {
    char *name;
    uint64_t alerts;   /* in its outbox now */
    uint64_t dropped;  /* alerts that did not fit in the outbox */
    uint64_t rejected; /* alerts given up on because the receiver refused them */
    uint64_t late;     /* episodes that ended before it took them */
    bool failing;      /* every replica is */
    struct klx_replica_stats replicas[KLX_MOST_REPLICAS];
    size_t replica_count;
};

/* A snapshot, in the order of the configuration. It owns its strings. */
struct klx_notifier_stats {
    struct klx_receiver_stats *items;
    size_t count;
};

struct klx_notifier_stats klx_notifier_stats(struct klx_notifier *notifier);
void klx_notifier_stats_free(struct klx_notifier_stats *stats);
