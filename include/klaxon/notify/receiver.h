/* Where alerts go, as the configuration describes it, and one-off checks of such a place. */
#pragma once

#include "klaxon/http/client.h"
#include "klaxon/model/alert.h"

enum {
    KLX_MOST_RECEIVERS = 32,
    KLX_MOST_REPLICAS = 8,
    KLX_OUTBOX_MOST_BYTES = 8 * 1024 * 1024,
};

enum klx_receiver_kind {
    KLX_RECEIVER_ALERTMANAGER,
    KLX_RECEIVER_SLACK,
    KLX_RECEIVER_WEBHOOK,
};

/* Plain data that borrows its strings. Start from klx_receiver_defaults(), and name it. */
struct klx_receiver {
    const char *name; /* unique, and stable across reloads and restarts: state is kept under it */
    enum klx_receiver_kind kind;
    /* Slack and webhook: whether the end of an alert is announced (true). */
    bool send_resolved;
    /* It is told of incidents, not of each alert: Slack by default, a webhook if it asks. */
    bool per_incident;

    /* One per replica of an Alertmanager, with or without a path prefix or /api/v2/alerts. The
     * other kinds have one, or none and `http.credentials.url`. */
    const char *urls[KLX_MOST_REPLICAS];
    size_t url_count;
    struct klx_peer peers[KLX_MOST_REPLICAS]; /* of each URL, if it is bound to one address */
    struct klx_http_options http;

    /* How long an alert stays firing there at least: `hold`, 6m for Alertmanager, else 0. */
    klx_duration hold;
    /* How often a firing alert is sent again: Alertmanager's `resend` (1m, and not 0), or the
     * `remind_every` of the others (4h; 0 is never). */
    klx_duration repeat;
    size_t most_bytes; /* of its outbox */
};

struct klx_receiver klx_receiver_defaults(enum klx_receiver_kind kind);

/* "alertmanager", "slack" or "webhook". */
const char *klx_receiver_kind_name(enum klx_receiver_kind kind);

/* The routing of a receiver that has no `match`. People read Slack, so it gets no alert of
 * severity `info` or `none`; the other kinds get everything. */
bool klx_receiver_wants(enum klx_receiver_kind kind, enum klx_severity severity);

/* How many places the receiver posts to: at least 1. */
size_t klx_receiver_replicas(const struct klx_receiver *receiver);

/* Replaces a replica by one for each of its addresses, as far as there is room. Those before it
 * keep their numbers. */
void klx_receiver_spread(struct klx_receiver *receiver, size_t replica,
                         const struct klx_peer *peers, size_t count);

/* What a check of one replica found. No text in it holds a secret. */
struct klx_receiver_check {
    bool ok;
    char address[256];
    char detail[256]; /* "Alertmanager 0.25.0", "accepts connections", or the problem */
    bool has_skew;
    klx_duration skew; /* its clock minus ours, to within a second */
};

/* Asks an Alertmanager for its status. To the other kinds it only connects, with TLS and proxy, so
 * nobody is notified. Blocks for up to the receiver's timeout. */
struct klx_receiver_check klx_receiver_check(const struct klx_receiver *receiver, size_t replica);

/* Posts `alert` once, as firing. In Alertmanager it ends by itself after `hold`, or a minute if
 * that is longer. Blocks for up to twice the receiver's timeout. */
struct klx_receiver_check klx_receiver_send_test(const struct klx_receiver *receiver,
                                                 size_t replica, const struct klx_alert *alert);
