/* The payload of Alertmanager's own webhooks, version 4.
 *
 * Consumers open and close an incident per group, so a message must hold its whole group. Each
 * alert is therefore a group of its own, as with `group_by: ['...']`. */
#include <inttypes.h>
#include <stdio.h>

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

static void write_alert(struct klx_json *json, const struct klx_notice *notice, klx_time now)
{
    const struct klx_alert *alert = notice->alert;
    char hex[17];
    snprintf(hex, sizeof hex, "%016" PRIx64, fingerprint(&alert->labels));

    klx_json_open(json, '{');
    klx_json_text(klx_json_key(json, "status"), status_of(notice));
    klx_labels_write_json(klx_json_key(json, "labels"), &alert->labels);
    klx_labels_write_json(klx_json_key(json, "annotations"), &alert->annotations);
    klx_json_time(klx_json_key(json, "startsAt"), notice->starts_at);
    klx_json_key(json, "endsAt");
    if (notice->resolved)
        klx_json_time(json, KLX_MAX(KLX_MIN(alert->ends_at, now), notice->starts_at));
    else
        klx_json_text(json, "0001-01-01T00:00:00Z");
    klx_json_text(klx_json_key(json, "generatorURL"), "");
    klx_json_text(klx_json_key(json, "fingerprint"), hex);
    klx_json_close(json, '}');
}

static void write_payload(struct klx_json *json, const struct klx_message *message)
{
    const struct klx_notice *notice = &message->notices[0];
    const struct klx_alert *alert = notice->alert;
    struct klx_buf group_key = {0};
    klx_buf_add_text(&group_key, "{}:");
    klx_labels_add_text(&group_key, &alert->labels);

    klx_json_open(json, '{');
    klx_json_text(klx_json_key(json, "receiver"), message->receiver);
    klx_json_text(klx_json_key(json, "status"), status_of(notice));
    klx_json_open(klx_json_key(json, "alerts"), '[');
    write_alert(json, notice, message->now);
    klx_json_close(json, ']');
    klx_labels_write_json(klx_json_key(json, "groupLabels"), &alert->labels);
    klx_labels_write_json(klx_json_key(json, "commonLabels"), &alert->labels);
    klx_labels_write_json(klx_json_key(json, "commonAnnotations"), &alert->annotations);
    klx_json_text(klx_json_key(json, "externalURL"), "");
    klx_json_text(klx_json_key(json, "version"), "4");
    klx_json_string(klx_json_key(json, "groupKey"), klx_buf_view(&group_key));
    klx_json_integer(klx_json_key(json, "truncatedAlerts"), 0);
    klx_json_close(json, '}');
    klx_buf_free(&group_key);
}

const struct klx_kind_traits klx_webhook = {
    .name = "webhook",
    .repeat = 4 * KLX_HOUR,
    .most_notices = 1,
    .most_refusals = 10,
    .refuses = klx_status_blames_content,
    .write = write_payload,
};
