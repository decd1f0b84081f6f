#include "klaxon/notify/receiver.h"

#include "kind.h"
#include "klaxon/http/credentials.h"

static const struct klx_kind_traits *const kinds[] = {
    [KLX_RECEIVER_ALERTMANAGER] = &klx_alertmanager,
    [KLX_RECEIVER_SLACK] = &klx_slack,
    [KLX_RECEIVER_WEBHOOK] = &klx_webhook,
};

const struct klx_kind_traits *klx_kind_of(const struct klx_receiver *receiver)
{
    return kinds[receiver->kind];
}

const char *klx_receiver_kind_name(enum klx_receiver_kind kind)
{
    return kinds[kind]->name;
}

struct klx_receiver klx_receiver_defaults(enum klx_receiver_kind kind)
{
    return (struct klx_receiver){
        .kind = kind,
        .hold = kinds[kind]->hold,
        .repeat = kinds[kind]->repeat,
        .most_bytes = KLX_OUTBOX_MOST_BYTES,
        .send_resolved = true,
        .per_incident = kinds[kind]->per_incident,
    };
}

bool klx_receiver_wants(enum klx_receiver_kind kind, enum klx_severity severity)
{
    return severity >= kinds[kind]->least_severity;
}

size_t klx_receiver_replicas(const struct klx_receiver *receiver)
{
    return KLX_MAX(receiver->url_count, 1);
}

void klx_receiver_spread(struct klx_receiver *receiver, size_t replica,
                         const struct klx_peer *peers, size_t count)
{
    for (size_t i = 0; i < count && (i == 0 || receiver->url_count < KLX_MOST_REPLICAS); i++) {
        size_t place = i == 0 ? replica : receiver->url_count++;
        receiver->urls[place] = receiver->urls[replica];
        receiver->peers[place] = peers[i];
    }
}

static char *configured_url(const struct klx_receiver *receiver, size_t replica)
{
    klx_str secret = receiver->http.credentials.url;
    if (secret.len || replica >= receiver->url_count)
        return klx_str_dup(secret);
    return klx_strdup(receiver->urls[replica]);
}

char *klx_receiver_post_url(const struct klx_receiver *receiver, size_t replica)
{
    const struct klx_kind_traits *kind = klx_kind_of(receiver);
    char *configured = configured_url(receiver, replica);
    if (!kind->post_url)
        return configured;
    char *url = kind->post_url(configured);
    free(configured);
    return url;
}

char *klx_receiver_address(const struct klx_receiver *receiver, size_t replica)
{
    /* The path of an Alertmanager is a prefix; that of a webhook is often its key. */
    char *url = configured_url(receiver, replica);
    char *address =
        url[0] ? klx_url_redact(url, klx_kind_of(receiver)->keeps_alerts) : klx_strdup("(no URL)");
    free(url);
    if (!receiver->peers[replica].host)
        return address;
    char *with_peer = klx_format("%s (%s)", address, receiver->peers[replica].address);
    free(address);
    return with_peer;
}
