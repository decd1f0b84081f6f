/* One episode of a rule, rendered. It owns plain strings and outlives the rule and the events. */
#pragma once

#include "klaxon/model/labels.h"

/* Sixteen hex digits, or empty for none. */
struct klx_incident_id {
    char text[17];
};

struct klx_alert {
    char *rule_id;
    struct klx_labels labels; /* its identity; has `alertname` */
    struct klx_labels annotations;
    klx_time starts_at; /* on the log's clock */
    klx_time ends_at;   /* KLX_NEVER while it fires */
    uint64_t count;
    KLX_VEC(char *) samples;         /* printable text */
    struct klx_incident_id incident; /* the engine leaves it empty; it is not saved */
    bool is_symptom;                 /* in that incident; likewise */
};

struct klx_alerts {
    struct klx_alert **items;
    size_t count;
    size_t capacity;
};

/* Ordered, so that they compare. A missing or unknown `severity` label counts as a warning. */
enum klx_severity {
    KLX_SEVERITY_NONE,
    KLX_SEVERITY_INFO,
    KLX_SEVERITY_WARNING,
    KLX_SEVERITY_CRITICAL,
};

/* A firing alert with nothing in it yet. */
struct klx_alert *klx_alert_new(const char *rule_id);
struct klx_alert *klx_alert_copy(const struct klx_alert *alert);
void klx_alert_free(struct klx_alert *alert);

/* Frees the alerts too, and leaves the empty list. */
void klx_alerts_free(struct klx_alerts *alerts);

const char *klx_alert_name(const struct klx_alert *alert);
enum klx_severity klx_alert_severity(const struct klx_alert *alert);
const char *klx_severity_name(enum klx_severity severity);
bool klx_severity_parse(const char *name, enum klx_severity *severity);

static inline bool klx_alert_firing(const struct klx_alert *alert)
{
    return alert->ends_at == KLX_NEVER;
}

/* By start, then by labels. */
int klx_alert_compare(const struct klx_alert *a, const struct klx_alert *b);

/* Adds a text that is equal for all states of one episode, and for no other. */
void klx_alert_add_episode_key(struct klx_buf *out, const struct klx_alert *alert);

/* The same `key` always gives the same id. */
struct klx_incident_id klx_incident_id_of(klx_str key);

/* Reads an id that was saved as its text. */
struct klx_incident_id klx_incident_id_load(struct klx_decoder *in);

/* The object that `scan` and `watch` print. `status` is left out if it is NULL. */
cJSON *klx_alert_json(const struct klx_alert *alert, const char *status);

/* Adds the same to an object that has more. */
void klx_alert_add_members(cJSON *json, const struct klx_alert *alert);

void klx_alert_save(const struct klx_alert *alert, struct klx_buf *out);

/* NULL if `in` has failed. */
struct klx_alert *klx_alert_load(struct klx_decoder *in);
