#include "router.h"

#include <ctype.h>

/* Only the main loop renews a heartbeat, so it ends this long after reading got stuck. */
#define HEARTBEAT_LIFETIME (3 * KLX_MINUTE)

#define REFRESH_WHILE_FIRING (5 * KLX_SECOND)
#define RAREST_REFRESH (30 * KLX_SECOND)

/* Whether the alert's rule takes only the `klaxon` events of this name. */
static bool reports(const struct klx_router *router, const struct klx_alert *alert,
                    const char *name)
{
    const struct klx_rule *rule = klx_ruleset_rule(router->config->rules, alert->rule_id);
    return rule && rule->match.type == KLX_TYPE_KLAXON &&
           klx_expr_requires(rule->match.where, KLX_F_NAME, name);
}

/* It is no fault, so it is in no incident. */
static bool is_heartbeat(const struct klx_router *router, const struct klx_alert *alert)
{
    return reports(router, alert, KLX_HEARTBEAT_ON);
}

static bool wants(const struct klx_router *router, const struct klx_receiver_config *entry,
                  const struct klx_alert *alert)
{
    /* It would get the news of its own failure only once that is over. */
    if (reports(router, alert, KLX_DELIVERY_FAILING) &&
        klx_str_is(klx_labels_view(&alert->labels, "subject"), entry->receiver.name))
        return false;
    if (entry->match)
        return klx_label_filter_holds(entry->match, &alert->labels);
    return klx_receiver_wants(entry->receiver.kind, is_heartbeat(router, alert)
                                                        ? KLX_SEVERITY_NONE
                                                        : klx_alert_severity(alert));
}

/* Incidents */

/* The alerts of planned work count as `info`, as their incident does. */
static bool wants_incident(const struct klx_router *router, const struct klx_receiver_config *entry,
                           const struct klx_incident *incident)
{
    bool wanted = false;
    for (size_t i = 0; i < incident->alerts.count && !wanted; i++) {
        struct klx_alert alert = *incident->alerts.items[i].alert;
        struct klx_labels muted = {0};
        if (incident->planned) {
            klx_labels_merge(&muted, &alert.labels);
            klx_labels_set(&muted, "severity", klx_str_of(klx_severity_name(incident->severity)));
            alert.labels = muted;
        }
        wanted = wants(router, entry, &alert);
        klx_labels_free(&muted);
    }
    return wanted;
}

static void submit_incident(void *context, const struct klx_incident *incident,
                            enum klx_incident_news news)
{
    struct klx_router *router = context;
    klx_receiver_set to = 0;
    for (size_t i = 0; i < router->config->receivers.count; i++) {
        const struct klx_receiver_config *entry = &router->config->receivers.items[i];
        if (entry->receiver.per_incident && wants_incident(router, entry, incident))
            to |= UINT32_C(1) << i;
    }
    klx_notifier_submit_incident(router->notifier, incident, news, to);
    router->incidents_begun += news == KLX_INCIDENT_BEGAN || news == KLX_INCIDENT_CAME_AND_WENT;
    router->incident_news += news != KLX_INCIDENT_ONGOING;
}

void klx_router_refresh_incidents(struct klx_router *router)
{
    klx_incident_tracker_each_open(router->incidents, submit_incident, router);
}

/* Alerts */

static void submit(const struct klx_router *router, const struct klx_alert *alert)
{
    bool heartbeat = is_heartbeat(router, alert);
    if (heartbeat && (!klx_alert_firing(alert) || router->reading_stalled))
        return;
    klx_receiver_set to = 0;
    for (size_t i = 0; i < router->config->receivers.count; i++) {
        const struct klx_receiver_config *entry = &router->config->receivers.items[i];
        if ((heartbeat || !entry->receiver.per_incident) && wants(router, entry, alert))
            to |= UINT32_C(1) << i;
    }
    klx_notifier_submit(router->notifier, alert, to, heartbeat ? HEARTBEAT_LIFETIME : 0);
}

static void print(const struct klx_router *router, const struct klx_alert *alert)
{
    struct klx_buf line = {0};
    klx_json_print_line(&line,
                        klx_alert_json(alert, klx_alert_firing(alert) ? "firing" : "resolved"));
    klx_async_writer_write(router->out, klx_buf_view(&line));
    klx_buf_free(&line);
}

static void send_on(struct klx_router *router, struct klx_alert *alert, enum klx_change change)
{
    klx_incident_tracker_annotate(router->incidents, alert);
    submit(router, alert);
    if (change == KLX_FIRED || change == KLX_CAME_AND_WENT) {
        struct klx_alert firing = *alert;
        firing.ends_at = KLX_NEVER;
        print(router, &firing);
        router->fired++;
    }
    if (change == KLX_RESOLVED || change == KLX_CAME_AND_WENT) {
        print(router, alert);
        router->resolved++;
    }
    klx_alert_free(alert);
}

/* Only an alert that has a runbook gets a link to it, and a rule's own link stays. */
static void link_runbook(struct klx_alert *alert, const char *base)
{
    if (!base || !klx_labels_get(&alert->annotations, "runbook") ||
        klx_labels_get(&alert->annotations, "runbook_url"))
        return;
    struct klx_buf url = {0};
    klx_buf_add_text(&url, base);
    if (!strchr("/#=", url.data[url.len - 1]))
        klx_buf_add_byte(&url, klx_str_ends(klx_buf_view(&url), KLX_STR(".md")) ? '#' : '/');
    for (const char *name = klx_alert_name(alert); *name; name++)
        klx_buf_add_byte(&url, (char)tolower((unsigned char)*name));
    klx_labels_set(&alert->annotations, "runbook_url", klx_buf_view(&url));
    klx_buf_free(&url);
}

void klx_router_take(void *context, struct klx_alert *alert, enum klx_change change)
{
    struct klx_router *router = context;
    link_runbook(alert, router->config->runbook_url);
    KLX_PUSH(router->waiting, (struct klx_alert_change){alert, change});
}

klx_mono klx_router_deadline(const struct klx_router *router)
{
    return router->waiting.count ? (klx_mono){0} : klx_incident_tracker_deadline(router->incidents);
}

void klx_router_dispatch(struct klx_router *router, const struct klx_incident_context *context,
                         klx_mono now)
{
    KLX_EACH (next, router->waiting)
        if (!is_heartbeat(router, next->alert))
            klx_incident_tracker_put(router->incidents, next->alert, now);
    klx_incident_tracker_update(router->incidents, context, now);
    KLX_EACH (next, router->waiting)
        send_on(router, next->alert, next->change);
    router->waiting.count = 0;
}

klx_duration klx_router_refresh_interval(const struct klx_router *router)
{
    klx_duration interval =
        klx_incident_tracker_any_firing(router->incidents) ? REFRESH_WHILE_FIRING : RAREST_REFRESH;
    KLX_EACH (entry, router->config->receivers) {
        if (entry->receiver.repeat)
            interval = KLX_MIN(interval, entry->receiver.repeat / 2);
    }
    return KLX_MAX(interval, KLX_SECOND / 2);
}

void klx_router_update_receivers(struct klx_router *router, const struct klx_secrets *secrets)
{
    const struct klx_config *config = router->config;
    struct klx_receiver receivers[KLX_MOST_RECEIVERS];
    for (size_t i = 0; i < config->receivers.count; i++) {
        receivers[i] = klx_secrets_receiver(secrets, config, i);
        receivers[i].most_bytes = klx_memory_for_outbox(config);
        if (config->receivers.items[i].every_address)
            klx_resolver_spread(router->resolver, &receivers[i]);
    }
    klx_notifier_configure(router->notifier, receivers, config->receivers.count);
}

void klx_router_configure(struct klx_router *router, const struct klx_config *config,
                          const struct klx_secrets *secrets)
{
    router->config = config;
    klx_resolver_configure(router->resolver, config);
    klx_router_update_receivers(router, secrets);
    if (!router->incidents)
        router->incidents = klx_incident_tracker_new(submit_incident, router);
}

void klx_router_free(struct klx_router *router)
{
    KLX_EACH (next, router->waiting)
        klx_alert_free(next->alert);
    free(router->waiting.items);
    klx_incident_tracker_free(router->incidents);
}
