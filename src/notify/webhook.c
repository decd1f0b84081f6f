/* The payload of Alertmanager's own webhooks, version 4.
 *
 * Consumers open and close an incident per group, so a message must hold its whole group. Each
 * alert is therefore a group of its own, as with `group_by: ['...']`, or else each incident is. */
#include <inttypes.h>
#include <stdio.h>

#include "headline.h"
#include "kind.h"

/* Prometheus's: FNV-1a over the names and values, each followed by a byte that UTF-8 lacks. */
static uint64_t fingerprint(const struct klx_labels *labels)
{
    struct klx_buf bytes = {0};
    KLX_EACH (label, *labels)
        klx_buf_printf(&bytes, "%s\xff%s\xff", label->name, label->value);
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < bytes.len; i++)
        hash = (hash ^ (unsigned char)bytes.data[i]) * UINT64_C(0x100000001b3);
    klx_buf_free(&bytes);
    return hash;
}

static const char *status_of(const struct klx_notice *notice)
{
    return notice->resolved ? "resolved" : "firing";
}

static cJSON *alert_json(const struct klx_notice *notice, klx_time now)
{
    const struct klx_alert *alert = notice->alert;
    char hex[17];
    snprintf(hex, sizeof hex, "%016" PRIx64, fingerprint(&alert->labels));

    cJSON *json = cJSON_CreateObject();
    klx_json_add(json, "status", klx_json_text(status_of(notice)));
    klx_json_add(json, "labels", klx_labels_json(&alert->labels));
    klx_json_add(json, "annotations", klx_labels_json(&alert->annotations));
    klx_json_add(json, "startsAt", klx_json_time(notice->starts_at));
    klx_time ends_at = KLX_MAX(KLX_MIN(alert->ends_at, now), notice->starts_at);
    klx_json_add(json, "endsAt",
                 notice->resolved ? klx_json_time(ends_at) : klx_json_text("0001-01-01T00:00:00Z"));
    klx_json_add(json, "generatorURL", klx_json_text(""));
    klx_json_add(json, "fingerprint", klx_json_text(hex));
    return json;
}

static cJSON *alerts_json(const struct klx_notice *notice, klx_time now)
{
    cJSON *list = cJSON_CreateArray();
    if (!notice->members->count)
        klx_json_append(list, alert_json(notice, now));
    KLX_EACH (member, *notice->members) {
        struct klx_notice own = {
            .alert = *member,
            .resolved = notice->resolved || (!notice->late && !klx_alert_firing(*member)),
            .starts_at = KLX_MIN((*member)->starts_at, now),
        };
        klx_json_append(list, alert_json(&own, now));
    }
    return list;
}

static cJSON *payload(const struct klx_message *message)
{
    const struct klx_notice *notice = &message->notices[0];
    const struct klx_alert *alert = notice->alert;
    struct klx_labels group = {0};
    if (klx_is_headline(alert)) {
        klx_labels_set(&group, "incident", klx_str_of(alert->incident.text));
        klx_labels_set(&group, "late", klx_labels_view(&alert->labels, "late"));
    } else {
        klx_labels_merge(&group, &alert->labels);
    }
    struct klx_buf group_key = {0};
    klx_buf_add_text(&group_key, "{}:");
    klx_labels_add_text(&group_key, &group);

    cJSON *json = cJSON_CreateObject();
    klx_json_add(json, "receiver", klx_json_text(message->receiver));
    klx_json_add(json, "status", klx_json_text(status_of(notice)));
    klx_json_add(json, "alerts", alerts_json(notice, message->now));
    klx_json_add(json, "groupLabels", klx_labels_json(&group));
    klx_json_add(json, "commonLabels", klx_labels_json(&alert->labels));
    klx_json_add(json, "commonAnnotations", klx_labels_json(&alert->annotations));
    klx_json_add(json, "externalURL", klx_json_text(""));
    klx_json_add(json, "version", klx_json_text("4"));
    klx_json_add(json, "groupKey", klx_json_string(klx_buf_view(&group_key)));
    klx_json_add(json, "truncatedAlerts", cJSON_CreateNumber(0));
    klx_buf_free(&group_key);
    klx_labels_free(&group);
    return json;
}

const struct klx_kind_traits klx_webhook = {
    .name = "webhook",
    .repeat = 4 * KLX_HOUR,
    .sends_groups = true,
    .most_notices = 1,
    .most_refusals = 10,
    .refuses = klx_status_blames_content,
    .payload = payload,
};
