#include "tracked.h"

struct klx_incident_tracker *klx_incident_tracker_new(klx_incident_sink *sink, void *context)
{
    struct klx_incident_tracker *tracker = klx_alloc(1, sizeof *tracker);
    tracker->sink = sink;
    tracker->context = context;
    return tracker;
}

static void tracked_alert_free(struct klx_tracked_alert *tracked)
{
    klx_alert_free(tracked->alert);
    free(tracked->key);
    free(tracked);
}

void klx_incident_tracker_free(struct klx_incident_tracker *tracker)
{
    if (!tracker)
        return;
    KLX_EACH (tracked, tracker->alerts)
        tracked_alert_free(*tracked);
    KLX_EACH (tracked, tracker->incidents)
        free(*tracked);
    free(tracker->alerts.items);
    free(tracker->incidents.items);
    klx_map_free(&tracker->alerts_by_key, NULL);
    klx_incidents_free(&tracker->grouped);
    free(tracker);
}

static char *episode_key(const struct klx_alert *alert)
{
    struct klx_buf key = {0};
    klx_alert_add_episode_key(&key, alert);
    return klx_buf_take(&key);
}

struct klx_tracked_alert *klx_tracked_alert_of(const struct klx_incident_tracker *tracker,
                                               const struct klx_alert *alert)
{
    char *key = episode_key(alert);
    struct klx_tracked_alert *tracked = klx_map_get(&tracker->alerts_by_key, klx_str_of(key));
    free(key);
    return tracked;
}

struct klx_tracked_alert *klx_tracker_take(struct klx_incident_tracker *tracker,
                                           struct klx_alert *alert, klx_mono now)
{
    struct klx_tracked_alert *tracked = klx_tracked_alert_of(tracker, alert);
    if (!tracked) {
        tracked = klx_alloc(1, sizeof *tracked);
        tracked->key = episode_key(alert);
        klx_map_put(&tracker->alerts_by_key, klx_str_of(tracked->key), tracked);
        KLX_PUSH(tracker->alerts, tracked);
    }
    klx_alert_free(tracked->alert);
    tracked->alert = alert;
    tracked->unconfirmed = false;
    tracked->forget_at =
        klx_alert_firing(alert) ? KLX_MONO_NEVER : klx_mono_add(now, KLX_INCIDENT_RETURN);
    tracker->changed = true;
    return tracked;
}

struct klx_tracked_incident *klx_tracker_add_incident(struct klx_incident_tracker *tracker,
                                                      struct klx_incident_id id)
{
    struct klx_tracked_incident *tracked = klx_alloc(1, sizeof *tracked);
    tracked->id = id;
    tracked->starts_at = KLX_NEVER;
    tracked->news_due = tracked->clear_due = KLX_MONO_NEVER;
    KLX_PUSH(tracker->incidents, tracked);
    return tracked;
}

/* Forgetting */

/* The ended first, then the least grave. */
static int worth(const struct klx_tracked_alert *tracked)
{
    return klx_alert_firing(tracked->alert) ? 1 + (int)klx_alert_severity(tracked->alert) : 0;
}

static void drop(struct klx_incident_tracker *tracker, struct klx_tracked_alert **tracked)
{
    klx_map_remove(&tracker->alerts_by_key, klx_str_of((*tracked)->key));
    tracked_alert_free(*tracked);
    *tracked = NULL;
    tracker->changed = true;
}

static bool is_past(const struct klx_tracked_alert *tracked, klx_mono now)
{
    return klx_mono_reached(now, tracked->forget_at) &&
           (!tracked->incident || tracked->incident->told == KLX_TOLD_ENDED);
}

/* From the newest back, so that a chronic incident loses its oldest alerts. */
static void drop_past(struct klx_incident_tracker *tracker, klx_mono now)
{
    KLX_EACH (incident, tracker->incidents)
        (*incident)->ended_alerts = 0;
    for (size_t i = tracker->alerts.count; i--;) {
        struct klx_tracked_alert *tracked = tracker->alerts.items[i];
        bool surplus = tracked->incident && !klx_alert_firing(tracked->alert) &&
                       ++tracked->incident->ended_alerts > KLX_TRACKER_MOST_ENDED_IN_INCIDENT;
        if (is_past(tracked, now)) {
            drop(tracker, &tracker->alerts.items[i]);
        } else if (surplus && !tracked->is_cause) {
            drop(tracker, &tracker->alerts.items[i]);
            tracker->dropped++;
        }
    }
}

static void drop_over_limit(struct klx_incident_tracker *tracker)
{
    for (int most = 0; tracker->alerts_by_key.count > KLX_TRACKER_MOST_ALERTS; most++) {
        KLX_EACH (tracked, tracker->alerts) {
            if (tracker->alerts_by_key.count > KLX_TRACKER_MOST_ALERTS && *tracked &&
                worth(*tracked) <= most) {
                drop(tracker, tracked);
                tracker->dropped++;
            }
        }
    }
}

void klx_tracker_forget(struct klx_incident_tracker *tracker, klx_mono now)
{
    drop_past(tracker, now);
    drop_over_limit(tracker);
    size_t kept = 0;
    KLX_EACH (tracked, tracker->alerts)
        if (*tracked)
            tracker->alerts.items[kept++] = *tracked;
    tracker->alerts.count = kept;
}

/* Saved state: a section for each incident, then one for each alert. */

static void put_due(struct klx_buf *out, klx_mono due, klx_mono now)
{
    bool is_set = due.ns != KLX_MONO_NEVER.ns;
    klx_put_int(out, is_set ? KLX_MAX(klx_mono_since(due, now), 0) : -1);
}

static klx_mono get_due(struct klx_decoder *in, klx_mono now)
{
    klx_duration left = klx_get_int(in);
    return left < 0 ? KLX_MONO_NEVER : klx_mono_add(now, KLX_MIN(left, KLX_DAY));
}

void klx_incident_tracker_save(const struct klx_incident_tracker *tracker, klx_mono now,
                               struct klx_buf *out)
{
    klx_put_uint(out, tracker->incidents.count);
    KLX_EACH (each, tracker->incidents) {
        const struct klx_tracked_incident *tracked = *each;
        size_t section = klx_open_section(out);
        klx_put_bytes(out, klx_str_of(tracked->id.text));
        klx_put_int(out, tracked->starts_at);
        klx_put_uint(out, tracked->told);
        klx_put_uint(out, tracked->told_severity);
        klx_put_uint(out, tracked->told_cause);
        klx_put_uint(out, tracked->returns);
        put_due(out, tracked->news_due, now);
        put_due(out, tracked->clear_due, now);
        klx_close_section(out, section);
    }
    klx_put_uint(out, tracker->alerts.count);
    KLX_EACH (each, tracker->alerts) {
        const struct klx_tracked_alert *tracked = *each;
        size_t section = klx_open_section(out);
        klx_alert_save(tracked->alert, out);
        klx_put_bytes(out, klx_str_of(tracked->incident ? tracked->incident->id.text : ""));
        klx_put_bool(out, tracked->is_cause);
        put_due(out, tracked->forget_at, now);
        klx_close_section(out, section);
    }
}

static struct klx_tracked_incident *load_incident(struct klx_incident_tracker *tracker,
                                                  struct klx_decoder *in, klx_mono now)
{
    struct klx_tracked_incident *tracked =
        klx_tracker_add_incident(tracker, klx_incident_id_load(in));
    tracked->starts_at = klx_get_time(in);
    tracked->told = klx_get_choice(in, KLX_TOLD_ENDED + 1);
    tracked->told_severity = klx_get_choice(in, KLX_SEVERITY_CRITICAL + 1);
    tracked->told_cause = klx_get_uint(in);
    tracked->returns = klx_get_choice(in, KLX_MOST_RETURNS + 1);
    tracked->news_due = get_due(in, now);
    tracked->clear_due = get_due(in, now);
    return tracked;
}

static void load_alert(struct klx_incident_tracker *tracker, struct klx_decoder *in,
                       const struct klx_map *incidents, klx_mono now)
{
    struct klx_alert *alert = klx_alert_load(in);
    if (!alert)
        return;
    struct klx_tracked_alert *tracked = klx_tracker_take(tracker, alert, now);
    tracked->incident = klx_map_get(incidents, klx_get_bytes(in));
    tracked->is_cause = klx_get_bool(in);
    tracked->forget_at = get_due(in, now);
    tracked->unconfirmed = klx_alert_firing(alert);
}

bool klx_incident_tracker_load(struct klx_incident_tracker *tracker, klx_str saved, klx_mono now)
{
    if (!saved.len) /* a checkpoint of format 1 has no such section */
        return true;
    struct klx_decoder in = {.rest = saved};
    struct klx_map incidents = {0};
    for (size_t left = klx_get_count(&in, SIZE_MAX); left && !in.failed; left--) {
        struct klx_decoder section = klx_get_section(&in);
        struct klx_tracked_incident *tracked = load_incident(tracker, &section, now);
        klx_map_put(&incidents, klx_str_of(tracked->id.text), tracked);
        klx_leave_section(&in, &section);
    }
    for (size_t left = klx_get_count(&in, SIZE_MAX); left && !in.failed; left--) {
        struct klx_decoder section = klx_get_section(&in);
        load_alert(tracker, &section, &incidents, now);
        klx_leave_section(&in, &section);
    }
    klx_map_free(&incidents, NULL);
    tracker->changed = true;
    return !in.failed;
}
