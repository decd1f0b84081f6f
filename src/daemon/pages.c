/* The reading loop's side of the routes that show its state: /alerts and /metrics. */
#include "daemon.h"

enum {
    MOST_ALERTS_LISTED = 1000
};

struct listing {
    struct klx_json json;
    size_t count;
};

static void list_alert(void *context, struct klx_alert *alert, enum klx_change change)
{
    (void)change;
    struct listing *listing = context;
    if (listing->count++ < MOST_ALERTS_LISTED)
        klx_alert_write_json(&listing->json, alert, "firing");
    klx_alert_free(alert);
}

static void add_alerts(struct klx_daemon *daemon, struct klx_buf *out)
{
    struct listing listing = {.json = {.out = out}};
    klx_json_open(&listing.json, '[');
    klx_daemon_each_firing(daemon, list_alert, &listing);
    klx_json_close(&listing.json, ']');
    klx_buf_add_byte(out, '\n');
}

void klx_daemon_publish_pages(struct klx_daemon *daemon)
{
    static void (*const writers[KLX_PAGES])(struct klx_daemon *, struct klx_buf *) = {
        [KLX_PAGE_METRICS] = klx_daemon_add_metrics,
        [KLX_PAGE_ALERTS] = add_alerts,
    };
    for (enum klx_page page = 0; page < KLX_PAGES; page++) {
        if (!klx_server_wants(daemon->server, page))
            continue;
        struct klx_buf text = {0};
        writers[page](daemon, &text);
        klx_server_publish(daemon->server, page, &text);
    }
}
