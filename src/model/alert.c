#include "klaxon/model/alert.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_SAVED_SAMPLES = 64
};

struct klx_alert *klx_alert_new(const char *rule_id)
{
    struct klx_alert *alert = klx_alloc(1, sizeof *alert);
    alert->rule_id = klx_strdup(rule_id);
    alert->ends_at = KLX_NEVER;
    return alert;
}

struct klx_alert *klx_alert_copy(const struct klx_alert *alert)
{
    struct klx_alert *copy = klx_alert_new(alert->rule_id);
    klx_labels_merge(&copy->labels, &alert->labels);
    klx_labels_merge(&copy->annotations, &alert->annotations);
    copy->starts_at = alert->starts_at;
    copy->ends_at = alert->ends_at;
    copy->count = alert->count;
    copy->incident = alert->incident;
    copy->is_symptom = alert->is_symptom;
    KLX_EACH (sample, alert->samples)
        KLX_PUSH(copy->samples, klx_strdup(*sample));
    return copy;
}

void klx_alert_free(struct klx_alert *alert)
{
    if (!alert)
        return;
    free(alert->rule_id);
    klx_labels_free(&alert->labels);
    klx_labels_free(&alert->annotations);
    KLX_EACH (sample, alert->samples)
        free(*sample);
    free(alert->samples.items);
    free(alert);
}

void klx_alerts_free(struct klx_alerts *alerts)
{
    KLX_EACH (alert, *alerts)
        klx_alert_free(*alert);
    free(alerts->items);
    *alerts = (struct klx_alerts){0};
}

const char *klx_alert_name(const struct klx_alert *alert)
{
    const char *name = klx_labels_get(&alert->labels, "alertname");
    return name ? name : alert->rule_id;
}

const char *klx_severity_name(enum klx_severity severity)
{
    static const char *const names[] = {
        [KLX_SEVERITY_NONE] = "none",
        [KLX_SEVERITY_INFO] = "info",
        [KLX_SEVERITY_WARNING] = "warning",
        [KLX_SEVERITY_CRITICAL] = "critical",
    };
    return names[severity];
}

bool klx_severity_parse(const char *name, enum klx_severity *severity)
{
    for (enum klx_severity known = KLX_SEVERITY_NONE; name && known <= KLX_SEVERITY_CRITICAL;
         known++) {
        if (strcmp(name, klx_severity_name(known)) == 0) {
            *severity = known;
            return true;
        }
    }
    return false;
}

enum klx_severity klx_alert_severity(const struct klx_alert *alert)
{
    enum klx_severity severity = KLX_SEVERITY_WARNING;
    klx_severity_parse(klx_labels_get(&alert->labels, "severity"), &severity);
    return severity;
}

int klx_alert_compare(const struct klx_alert *a, const struct klx_alert *b)
{
    int order = KLX_ORDER(a->starts_at, b->starts_at);
    if (order == 0)
        order = klx_labels_compare(&a->labels, &b->labels);
    if (order == 0)
        order = strcmp(a->rule_id, b->rule_id);
    return order ? order : KLX_ORDER(a->ends_at, b->ends_at);
}

void klx_alert_add_episode_key(struct klx_buf *out, const struct klx_alert *alert)
{
    klx_labels_add_text(out, &alert->labels);
    klx_buf_printf(out, "%s %" PRId64, alert->rule_id, alert->starts_at);
}

struct klx_incident_id klx_incident_id_of(klx_str key)
{
    struct klx_incident_id id;
    snprintf(id.text, sizeof id.text, "%016" PRIx64, klx_str_hash(key));
    return id;
}

struct klx_incident_id klx_incident_id_load(struct klx_decoder *in)
{
    struct klx_incident_id id = {0};
    klx_str text = klx_get_bytes(in);
    if (text.len && text.len < sizeof id.text)
        memcpy(id.text, text.ptr, text.len);
    return id;
}

void klx_alert_add_members(cJSON *json, const struct klx_alert *alert)
{
    klx_json_add(json, "alert", klx_json_text(klx_alert_name(alert)));
    klx_json_add(json, "rule", klx_json_text(alert->rule_id));
    klx_json_add(json, "labels", klx_labels_json(&alert->labels));
    klx_json_add(json, "annotations", klx_labels_json(&alert->annotations));
    klx_json_add(json, "starts_at", klx_json_time(alert->starts_at));
    klx_json_add(json, "ends_at", klx_json_time(alert->ends_at));
    klx_json_add(json, "count", cJSON_CreateNumber((double)alert->count));
    cJSON *samples = klx_json_add(json, "samples", cJSON_CreateArray());
    KLX_EACH (sample, alert->samples)
        klx_json_append(samples, klx_json_text(*sample));
    if (alert->incident.text[0])
        klx_json_add(json, "incident", klx_json_text(alert->incident.text));
}

cJSON *klx_alert_json(const struct klx_alert *alert, const char *status)
{
    cJSON *json = cJSON_CreateObject();
    if (status)
        klx_json_add(json, "status", klx_json_text(status));
    klx_alert_add_members(json, alert);
    return json;
}

void klx_alert_save(const struct klx_alert *alert, struct klx_buf *out)
{
    klx_put_bytes(out, klx_str_of(alert->rule_id));
    klx_labels_save(&alert->labels, out);
    klx_labels_save(&alert->annotations, out);
    klx_put_int(out, alert->starts_at);
    klx_put_int(out, alert->ends_at);
    klx_put_uint(out, alert->count);
    klx_put_uint(out, alert->samples.count);
    KLX_EACH (sample, alert->samples)
        klx_put_bytes(out, klx_str_of(*sample));
}

struct klx_alert *klx_alert_load(struct klx_decoder *in)
{
    struct klx_alert *alert = klx_alert_new(NULL);
    alert->rule_id = klx_str_dup(klx_get_bytes(in));
    klx_labels_load(&alert->labels, in);
    klx_labels_load(&alert->annotations, in);
    alert->starts_at = klx_get_time(in);
    in->failed |= alert->starts_at == KLX_NEVER;
    alert->ends_at = klx_get_time(in);
    alert->count = klx_get_uint(in);
    for (size_t left = klx_get_count(in, MOST_SAVED_SAMPLES); left > 0; left--)
        KLX_PUSH(alert->samples, klx_str_dup(klx_get_bytes(in)));
    if (!in->failed)
        return alert;
    klx_alert_free(alert);
    return NULL;
}
