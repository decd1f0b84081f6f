/* What differs between the kinds of receiver. Each has a file of its own. */
#pragma once

#include "klaxon/model/incident.h"
#include "klaxon/notify/receiver.h"

/* What one message says about one alert or incident. */
struct klx_notice {
    const struct klx_alert *alert;    /* or an incident's headline */
    const struct klx_alerts *members; /* an incident's, if the kind sends groups; else none */
    enum klx_incident_news news;      /* of an incident, since the receiver last heard of it */
    bool resolved;
    bool late;              /* it has ended, and this is the first that the receiver hears of it */
    bool reminder;          /* the receiver has heard the same before */
    klx_time starts_at;     /* the alert's, but not in the receiver's future */
    klx_duration lasts_for; /* unless resolved: how long it fires there if nothing follows */
};

struct klx_message {
    const char *receiver;
    klx_time now;                     /* on the receiver's clock */
    const struct klx_notice *notices; /* at least one, the most urgent first */
    size_t count;
};

struct klx_kind_traits {
    const char *name;
    klx_duration hold, repeat;        /* the defaults */
    bool per_incident;                /* likewise */
    enum klx_severity least_severity; /* that it is sent without a `match` */

    /* A message is a group of alerts, which its consumer keeps open until it is told of its end. */
    bool sends_groups;

    /* It keeps alerts, in memory, until the end that each was given. The other kinds pass messages
     * on, and every message reaches a person. */
    bool keeps_alerts;

    klx_duration pace;      /* the least time between an answer and the next message */
    size_t most_notices;    /* in one message */
    size_t singly_up_to;    /* while no more than this many wait, each gets its own message */
    unsigned most_refusals; /* of one alert, before it is given up on */

    /* Whether the status blames the message, so that sending it again is unlikely to help. */
    bool (*refuses)(int status);

    /* Optional. Each makes a new string from a configured URL. */
    char *(*post_url)(const char *url);   /* without it, posts go to that very URL */
    char *(*status_url)(const char *url); /* without it, the receiver cannot be asked anything */

    cJSON *(*payload)(const struct klx_message *message);
};

extern const struct klx_kind_traits klx_alertmanager, klx_slack, klx_webhook;

const struct klx_kind_traits *klx_kind_of(const struct klx_receiver *receiver);

/* New strings: where a replica's alerts go, and how it is shown. */
char *klx_receiver_post_url(const struct klx_receiver *receiver, size_t replica);
char *klx_receiver_address(const struct klx_receiver *receiver, size_t replica);

/* 400, 413 and 422: the content is at fault, not the address, the credentials or the server. */
static inline bool klx_status_blames_content(int status)
{
    return status == 400 || status == 413 || status == 422;
}
