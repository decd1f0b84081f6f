/* The parts of a running `watch`. All of it belongs to the reading loop. */
#pragma once

#include <stdatomic.h>

#include "reloader.h"
#include "router.h"
#include "self.h"
#include "server.h"
#include "signals.h"
#include "store.h"

struct klx_daemon {
    int bell; /* rung by every other thread that has something for the loop */
    struct klx_signals *signals;
    struct klx_outlet *errors;
    struct klx_reloader *reloader;
    struct klx_store *store;   /* or NULL */
    struct klx_server *server; /* or NULL */

    struct klx_settings settings;
    struct klx_sources sources;
    struct klx_self self;
    struct klx_router router;

    struct klx_clocks started;
    bool caught_up; /* for the first time */
    uint64_t reloads, failed_reloads;

    atomic_bool delivered; /* since the last look; set by the notifier's thread */
    uint64_t saved_changes;
    klx_mono review_due, refresh_due, checkpoint_due;
    klx_mono last_review;
    klx_mono checkpoint_allowed;
};

void klx_daemon_each_firing(struct klx_daemon *daemon, klx_alert_sink *sink, void *context);

/* The pages, as docs/watch.md describes them. */
void klx_daemon_add_metrics(struct klx_daemon *daemon, struct klx_buf *out);
void klx_daemon_add_alerts(struct klx_daemon *daemon, struct klx_buf *out);
