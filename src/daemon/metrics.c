/* /metrics, in Prometheus's text format. Every label value comes from the config or the rules,
 * never from a log, so the number of series is bounded. */
#include "daemon.h"
#include "klaxon/base/text.h"

struct exposition {
    struct klx_buf *out;
    const char *name; /* of the family being written */
};

static void family(struct exposition *page, const char *name, const char *help)
{
    page->name = name;
    bool counter = klx_str_ends(klx_str_of(name), KLX_STR("_total"));
    klx_buf_printf(page->out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                   counter ? "counter" : "gauge");
}

static void add_label_value(struct klx_buf *out, const char *value)
{
    struct klx_buf printable = {0};
    klx_text_add_one_line(&printable, klx_str_of(value));
    for (const char *at = klx_buf_text(&printable); *at; at++) {
        if (*at == '"' || *at == '\\')
            klx_buf_add_byte(out, '\\');
        klx_buf_add_byte(out, *at);
    }
    klx_buf_free(&printable);
}

/* `labels` is names and values in turn, up to a NULL. */
static void add_sample(struct exposition *page, double value, const char *const *labels)
{
    klx_buf_add_text(page->out, page->name);
    for (const char *const *label = labels; *label; label += 2) {
        klx_buf_printf(page->out, "%c%s=\"", label == labels ? '{' : ',', label[0]);
        add_label_value(page->out, label[1]);
        klx_buf_add_text(page->out, label[2] ? "\"" : "\"}");
    }
    klx_buf_printf(page->out, " %.15g\n", value);
}

#define SAMPLE(page, value, ...) \
    add_sample(page, (double)(value), (const char *const[]){__VA_ARGS__, NULL})
#define SINGLE(page, name, help, value) (family(page, name, help), SAMPLE(page, value, NULL))

static klx_time newest_event(const struct klx_sources *sources, size_t index)
{
    klx_time newest = 0;
    KLX_EACH (origin, sources->origins) {
        if ((*origin)->source == index)
            newest = KLX_MAX(newest, (*origin)->stats.last);
    }
    return newest;
}

static void add_sources(struct exposition *page, const struct klx_sources *sources)
{
    const struct klx_source_config *configs = sources->config->sources.items;
    size_t count = sources->config->sources.count;
    family(page, "klaxon_source_up", "Whether all of a source can be read.");
    for (size_t i = 0; i < count; i++)
        SAMPLE(page,
               sources->statuses[i].reported && sources->statuses[i].state == KLX_SOURCE_READING,
               "source", configs[i].input.name);
    for (size_t counter = 0; counter < KLX_COUNTERS; counter++) {
        family(page, klx_counters[counter].metric, klx_counters[counter].help);
        for (size_t i = 0; i < count; i++)
            SAMPLE(page, sources->statuses[i].counts.values[counter], "source",
                   configs[i].input.name);
    }
    family(page, "klaxon_last_event_timestamp_seconds",
           "The time in the newest record read since the last start or reload.");
    for (size_t i = 0; i < count; i++) {
        klx_time newest = newest_event(sources, i);
        if (newest)
            SAMPLE(page, klx_duration_seconds(newest), "source", configs[i].input.name);
    }
    family(page, "klaxon_probe_duration_seconds", "How long the last probe took.");
    for (size_t i = 0; i < count; i++)
        if (configs[i].input.kind == &klx_probe_source)
            SAMPLE(page, klx_duration_seconds(sources->statuses[i].poll.duration), "source",
                   configs[i].input.name);
    family(page, "klaxon_probe_status_code", "The HTTP status of the last probe; 0 for no answer.");
    for (size_t i = 0; i < count; i++)
        if (configs[i].input.kind == &klx_probe_source)
            SAMPLE(page, sources->statuses[i].poll.code, "source", configs[i].input.name);
}

static void add_following(struct exposition *page, const struct klx_sources *sources)
{
    struct klx_follow_stats stats = sources->inputs.logs.stats;
    uint64_t groups = 0;
    KLX_EACH (origin, sources->origins)
        groups += (*origin)->stats.engine.groups;
    SINGLE(page, "klaxon_lag_bytes", "Bytes written to the logs and not yet read.",
           stats.lag_bytes);
    SINGLE(page, "klaxon_files", "Files being followed.", stats.files);
    SINGLE(page, "klaxon_origins", "Origins being evaluated.", sources->origins.count);
    SINGLE(page, "klaxon_origins_refused", "Origins not read because they are past the cap.",
           stats.origins_refused);
    SINGLE(page, "klaxon_files_refused", "Old files not read because their origin has too many.",
           stats.files_refused);
    SINGLE(page, "klaxon_groups", "Groups that the rules hold.", groups);
    SINGLE(page, "klaxon_memory_budget_used_ratio",
           "How much of their share of memory_limit those groups take.",
           (double)sources->budget.used / (double)sources->budget.limit);
    SINGLE(page, "klaxon_polling", "Whether some files are polled for want of inotify.",
           stats.polling);
    SINGLE(page, "klaxon_file_rotations_total", "Files left for a newer one.", stats.rotations);
    SINGLE(page, "klaxon_file_truncations_total", "Files cut or overwritten in place.",
           stats.truncations);
    SINGLE(page, "klaxon_read_errors_total", "Files that could not be read to their end.",
           stats.read_errors);
    SINGLE(page, "klaxon_journal_restarts_total", "Times that journalctl was started again.",
           stats.journal_restarts);
}

struct firing_counts {
    const struct klx_coverage_list *alerts;
    uint64_t *firing; /* for each of them */
};

static void count_alert(void *context, struct klx_alert *alert, enum klx_change change)
{
    (void)change;
    const struct firing_counts *firing_counts = context;
    for (size_t i = 0; i < firing_counts->alerts->count; i++)
        firing_counts->firing[i] +=
            strcmp(firing_counts->alerts->items[i].alert, klx_alert_name(alert)) == 0;
    klx_alert_free(alert);
}

/* The label is not `alertname`, which a Prometheus rule over these series would overwrite. */
static void add_alerts(struct exposition *page, struct klx_daemon *daemon)
{
    struct klx_coverage_list alerts = klx_sources_coverage(&daemon->sources);
    struct firing_counts firing_counts = {&alerts,
                                          klx_alloc(alerts.count, sizeof *firing_counts.firing)};
    klx_daemon_each_firing(daemon, count_alert, &firing_counts);

    family(page, "klaxon_alerts_firing", "Alerts that fire now.");
    for (size_t i = 0; i < alerts.count; i++)
        SAMPLE(page, firing_counts.firing[i], "alert", alerts.items[i].alert);
    family(page, "klaxon_rule_coverage", "How much of its fault an alert can see. Always 1.");
    KLX_EACH (coverage, alerts)
        SAMPLE(page, 1, "alert", coverage->alert, "coverage",
               coverage->not_read ? "not_read" : klx_coverage_level_name(coverage->level));
    SINGLE(page, "klaxon_alerts_fired_total", "Episodes that began.", daemon->router.fired);
    SINGLE(page, "klaxon_alerts_resolved_total", "Episodes that ended.", daemon->router.resolved);
    free(firing_counts.firing);
    free(alerts.items);
}

static void count_incident(void *context, const struct klx_incident *incident,
                           enum klx_incident_news news)
{
    (void)news;
    uint64_t *by_severity = context;
    by_severity[incident->severity]++;
}

static void add_incidents(struct exposition *page, const struct klx_router *router)
{
    uint64_t open[KLX_SEVERITY_CRITICAL + 1] = {0};
    klx_incident_tracker_each_open(router->incidents, count_incident, open);
    family(page, "klaxon_incidents_open",
           "Incidents that were announced and have not had their all-clear.");
    for (enum klx_severity severity = 0; severity < KLX_COUNT(open); severity++)
        SAMPLE(page, open[severity], "severity", klx_severity_name(severity));
    SINGLE(page, "klaxon_incidents_total", "Incidents that began.", router->incidents_begun);
    SINGLE(page, "klaxon_incident_alerts_dropped_total",
           "Alerts left out of incidents at the limit.",
           klx_incident_tracker_dropped(router->incidents));
}

/* In these two, `value` is an expression in `receiver` or in `replica`. */
#define PER_RECEIVER(page, receivers, metric, help, value)   \
    do {                                                     \
        family(page, metric, help);                          \
        KLX_EACH (receiver, receivers)                       \
            SAMPLE(page, value, "receiver", receiver->name); \
    } while (0)

#define PER_REPLICA(page, receivers, metric, help, value)                                     \
    do {                                                                                      \
        family(page, metric, help);                                                           \
        KLX_EACH (receiver, receivers) {                                                      \
            for (size_t i = 0; i < receiver->replica_count; i++) {                            \
                const struct klx_replica_stats *replica = &receiver->replicas[i];             \
                SAMPLE(page, value, "receiver", receiver->name, "replica", replica->address); \
            }                                                                                 \
        }                                                                                     \
    } while (0)

static void add_delivery(struct exposition *page, struct klx_notifier *notifier)
{
    struct klx_notifier_stats all = klx_notifier_stats(notifier);
    PER_RECEIVER(page, all, "klaxon_outbox_alerts", "Alerts in a receiver's outbox.",
                 receiver->alerts);
    PER_RECEIVER(page, all, "klaxon_outbox_dropped_total", "Alerts that did not fit in the outbox.",
                 receiver->dropped);
    PER_RECEIVER(page, all, "klaxon_alerts_rejected_total",
                 "Alerts that a receiver refused for good.", receiver->rejected);
    PER_RECEIVER(page, all, "klaxon_alerts_late_total",
                 "Episodes that ended before they were delivered.", receiver->late);
    PER_REPLICA(page, all, "klaxon_receiver_up", "Whether the last request to a replica worked.",
                !replica->failing);
    PER_REPLICA(page, all, "klaxon_deliveries_total", "Requests that a replica accepted.",
                replica->sent);
    PER_REPLICA(page, all, "klaxon_delivery_failures_total",
                "Requests that failed or were refused.", replica->failed);
    PER_REPLICA(page, all, "klaxon_deliveries_pending",
                "Alerts whose latest state a replica has yet to accept.", replica->pending);
    PER_REPLICA(page, all, "klaxon_clock_skew_seconds", "An Alertmanager's clock minus klaxon's.",
                klx_duration_seconds(replica->skew));
    klx_notifier_stats_free(&all);
}

static void add_state(struct exposition *page, struct klx_store *store)
{
    struct klx_store_stats stats = klx_store_stats(store);
    SINGLE(page, "klaxon_state_up", "Whether checkpoints can be written.", stats.healthy);
    SINGLE(page, "klaxon_checkpoints_total", "Checkpoints written.", stats.writes);
    SINGLE(page, "klaxon_checkpoint_failures_total", "Checkpoints that could not be written.",
           stats.failures);
    SINGLE(page, "klaxon_checkpoints_damaged_total", "Checkpoints set aside as damaged.",
           stats.set_aside);
    SINGLE(page, "klaxon_checkpoint_size_bytes", "The size of the last checkpoint.", stats.bytes);
    SINGLE(page, "klaxon_checkpoint_timestamp_seconds", "When it was written.",
           klx_duration_seconds(stats.last_success));
}

void klx_daemon_add_metrics(struct klx_daemon *daemon, struct klx_buf *out)
{
    struct exposition *page = &(struct exposition){.out = out};
    family(page, "klaxon_build_info", "The version of klaxon. Always 1.");
    SAMPLE(page, 1, "version", KLX_VERSION_TEXT);
    SINGLE(page, "klaxon_start_time_seconds", "When klaxon started.",
           klx_duration_seconds(daemon->started.wall));
    SINGLE(page, "klaxon_rules", "Rules in force.", daemon->settings.config->rules->rules.count);
    SINGLE(page, "klaxon_config_valid", "Whether the last reload worked.",
           !daemon->settings.problem);
    SINGLE(page, "klaxon_reloads_total", "Reloads, failed ones included.", daemon->reloads);
    SINGLE(page, "klaxon_reload_failures_total", "Reloads that failed.", daemon->failed_reloads);
    family(page, "klaxon_output_dropped_total",
           "Lines that stdout or stderr did not take in time.");
    SAMPLE(page, klx_async_writer_dropped(daemon->router.out), "stream", "stdout");
    SAMPLE(page, klx_async_writer_dropped(daemon->errors), "stream", "stderr");

    add_sources(page, &daemon->sources);
    add_following(page, &daemon->sources);
    add_alerts(page, daemon);
    add_incidents(page, &daemon->router);
    add_delivery(page, daemon->router.notifier);
    if (daemon->store)
        add_state(page, daemon->store);
}
