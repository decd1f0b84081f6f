/* The delivery thread, and the lock between it and everybody else. It decides nothing: it carries
 * the channels' requests out and their answers back. */
#include "klaxon/notify/notifier.h"

#include <assert.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>

#include "channel.h"
#include "klaxon/base/clock.h"
#include "klaxon/http/credentials.h"
#include "klaxon/http/transfer.h"
#include "klaxon/http/url.h"

enum {
    FLUSH_POLL_MS = 5,
    MOST_SAVED_RECEIVERS = 1024,
};

/* A request under way. */
struct flight {
    uint64_t replica_id;
    struct klx_transfer *transfer;
};

struct klx_notifier {
    void (*delivered)(void *context);
    void *context;
    pthread_t thread;

    /* The thread's own, though anybody may wake `multi`. */
    CURLM *multi;
    KLX_VEC(struct flight) flights;

    /* Never held across I/O. It guards all that follows. */
    pthread_mutex_t lock;
    struct klx_channel *channels[KLX_MOST_RECEIVERS];
    size_t channel_count;
    uint64_t next_replica_id;
    struct klx_buf system_ca;
    bool stopping;
};

static void lock(struct klx_notifier *notifier)
{
    pthread_mutex_lock(&notifier->lock);
}

static void unlock(struct klx_notifier *notifier)
{
    pthread_mutex_unlock(&notifier->lock);
}

static void unlock_and_wake(struct klx_notifier *notifier)
{
    unlock(notifier);
    curl_multi_wakeup(notifier->multi);
}

/* The thread */

/* NULL if a reload has removed the replica. */
static struct klx_channel *find_replica(const struct klx_notifier *notifier, uint64_t id,
                                        size_t *index)
{
    for (size_t i = 0; i < notifier->channel_count; i++)
        for (*index = 0; *index < notifier->channels[i]->replica_count; ++*index)
            if (notifier->channels[i]->replicas[*index].id == id)
                return notifier->channels[i];
    return NULL;
}

/* Ends the flights that are answered or no longer wanted. True if a checkpoint is due. */
static bool land(struct klx_notifier *notifier, struct klx_clocks now)
{
    bool delivered = false;
    size_t kept = 0;
    KLX_EACH (flight, notifier->flights) {
        size_t index = 0;
        struct klx_channel *channel = find_replica(notifier, flight->replica_id, &index);
        if (channel && !klx_transfer_done(flight->transfer)) {
            notifier->flights.items[kept++] = *flight;
            continue;
        }
        struct klx_http_response response = klx_transfer_finish(flight->transfer);
        if (channel)
            delivered |= klx_channel_answered(channel, index, &response, now);
        klx_http_response_free(&response);
    }
    notifier->flights.count = kept;
    return delivered;
}

/* True if a request was started. */
static bool take_off(struct klx_notifier *notifier, struct klx_channel *channel, size_t index,
                     struct klx_clocks now)
{
    struct klx_channel_request due;
    if (!klx_channel_next_request(channel, index, now, &due))
        return false;

    /* Left to itself, curl would read the system's authorities from a disk that may be stalled. */
    struct klx_http_options options = channel->receiver.http;
    if (!options.credentials.ca.len)
        options.credentials.ca = klx_buf_view(&notifier->system_ca);
    struct klx_peer bound = channel->receiver.peers[index];
    struct klx_http_request request = {
        .url = due.url,
        .json = klx_buf_view(&due.body),
        .options = &options,
        .peer = bound.host ? bound : klx_replica_route(&channel->replicas[index], now.mono),
    };
    struct flight flight = {
        .replica_id = channel->replicas[index].id,
        .transfer = klx_transfer_start(notifier->multi, &request, KLX_TRANSFER_REQUEST),
    };
    KLX_PUSH(notifier->flights, flight);
    free(due.url);
    klx_buf_free(&due.body);
    return true;
}

/* Starts what is due, and returns when to look again. */
static klx_mono dispatch(struct klx_notifier *notifier, struct klx_clocks now)
{
    klx_mono wake = KLX_MONO_NEVER;
    for (size_t i = 0; i < notifier->channel_count; i++) {
        struct klx_channel *channel = notifier->channels[i];
        klx_channel_advance(channel, now.mono);
        for (size_t replica = 0; replica < channel->replica_count; replica++)
            if (take_off(notifier, channel, replica, now))
                wake = now.mono;
        wake = klx_mono_earlier(wake, klx_channel_wake_at(channel, now.mono));
    }
    return wake;
}

static int milliseconds_until(klx_mono wake, klx_mono now)
{
    if (klx_mono_reached(now, wake))
        return 0;
    return (int)KLX_MIN(klx_mono_since(wake, now) / KLX_MILLISECOND + 1, INT_MAX);
}

static void *deliver(void *context)
{
    struct klx_notifier *notifier = context;
    for (;;) {
        klx_transfers_advance(notifier->multi);

        lock(notifier);
        if (notifier->stopping)
            break;
        struct klx_clocks now = klx_clock_now();
        bool delivered = land(notifier, now);
        klx_mono wake = dispatch(notifier, now);
        unlock(notifier);

        if (delivered && notifier->delivered)
            notifier->delivered(notifier->context);
        curl_multi_poll(notifier->multi, NULL, 0, milliseconds_until(wake, now.mono), NULL);
    }
    unlock(notifier);
    return NULL;
}

struct klx_notifier *klx_notifier_new(void (*delivered)(void *context), void *context)
{
    struct klx_notifier *notifier = klx_alloc(1, sizeof *notifier);
    notifier->delivered = delivered;
    notifier->context = context;
    notifier->multi = klx_transfers_new();
    pthread_mutex_init(&notifier->lock, NULL);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&notifier->thread, NULL, deliver, notifier) != 0)
        klx_out_of_memory();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_setname_np(notifier->thread, "klaxon-notify");
    return notifier;
}

void klx_notifier_free(struct klx_notifier *notifier)
{
    if (!notifier)
        return;
    lock(notifier);
    notifier->stopping = true;
    unlock_and_wake(notifier);
    pthread_join(notifier->thread, NULL);

    KLX_EACH (flight, notifier->flights) {
        struct klx_http_response response = klx_transfer_finish(flight->transfer);
        klx_http_response_free(&response);
    }
    free(notifier->flights.items);
    curl_multi_cleanup(notifier->multi);
    for (size_t i = 0; i < notifier->channel_count; i++)
        klx_channel_free(notifier->channels[i]);
    klx_buf_free(&notifier->system_ca);
    pthread_mutex_destroy(&notifier->lock);
    free(notifier);
}

/* Settings */

static struct klx_channel **find_channel(struct klx_notifier *notifier, klx_str name)
{
    for (size_t i = 0; i < notifier->channel_count; i++)
        if (notifier->channels[i] && klx_str_is(name, notifier->channels[i]->receiver.name))
            return &notifier->channels[i];
    return NULL;
}

/* A URL that comes from a file may turn to https at any time. */
static bool may_need_system_ca(const struct klx_receiver *receiver)
{
    bool may_use_tls = receiver->url_count == 0;
    for (size_t i = 0; i < receiver->url_count; i++)
        may_use_tls |= klx_url_is_https(receiver->urls[i]);
    return may_use_tls && !receiver->http.credentials.ca.len;
}

static void provide_system_ca(struct klx_notifier *notifier)
{
    lock(notifier);
    bool missing = !notifier->system_ca.len;
    unlock(notifier);
    if (!missing)
        return;

    struct klx_buf bundle = {0};
    klx_read_system_ca(&bundle);
    lock(notifier);
    klx_buf_free(&notifier->system_ca);
    notifier->system_ca = bundle;
    unlock(notifier);
}

void klx_notifier_configure(struct klx_notifier *notifier, const struct klx_receiver *receivers,
                            size_t count)
{
    assert(count <= KLX_MOST_RECEIVERS);
    for (size_t i = 0; i < count; i++)
        if (may_need_system_ca(&receivers[i]))
            provide_system_ca(notifier);

    lock(notifier);
    struct klx_channel *channels[KLX_MOST_RECEIVERS] = {0};
    for (size_t i = 0; i < count; i++) {
        struct klx_channel **current = find_channel(notifier, klx_str_of(receivers[i].name));
        if (current && (*current)->receiver.kind == receivers[i].kind) {
            channels[i] = *current;
            *current = NULL;
            klx_channel_configure(channels[i], &receivers[i], &notifier->next_replica_id);
        } else {
            channels[i] = klx_channel_new(&receivers[i], &notifier->next_replica_id);
        }
    }
    for (size_t i = 0; i < notifier->channel_count; i++)
        klx_channel_free(notifier->channels[i]);
    memcpy(notifier->channels, channels, sizeof channels);
    notifier->channel_count = count;
    unlock_and_wake(notifier);
}

/* Alerts */

void klx_notifier_submit(struct klx_notifier *notifier, const struct klx_alert *alert,
                         klx_receiver_set to, klx_duration lifetime)
{
    lock(notifier);
    klx_mono now = klx_clock_mono();
    for (size_t i = 0; i < notifier->channel_count; i++)
        klx_outbox_put(&notifier->channels[i]->outbox, alert, to >> i & 1, lifetime, now);
    unlock_and_wake(notifier);
}

void klx_notifier_submit_incident(struct klx_notifier *notifier,
                                  const struct klx_incident *incident, enum klx_incident_news news,
                                  klx_receiver_set to)
{
    lock(notifier);
    struct klx_clocks now = klx_clock_now();
    for (size_t i = 0; i < notifier->channel_count; i++)
        klx_outbox_put_incident(&notifier->channels[i]->outbox, incident, news, to >> i & 1, now);
    unlock_and_wake(notifier);
}

void klx_notifier_caught_up(struct klx_notifier *notifier)
{
    lock(notifier);
    for (size_t i = 0; i < notifier->channel_count; i++)
        klx_outbox_end_unclaimed(&notifier->channels[i]->outbox, klx_clock_wall());
    unlock_and_wake(notifier);
}

/* The flush ended every backoff, so one that reaches past its start is from a failure since. */
static bool is_worth_waiting_for(const struct klx_replica *replica, klx_mono start, klx_mono end)
{
    return klx_mono_reached(start, replica->backoff_until) &&
           klx_mono_reached(end, replica->quiet_until);
}

static bool is_flushed(struct klx_notifier *notifier, klx_mono start, klx_mono end)
{
    bool flushed = true;
    lock(notifier);
    klx_mono now = klx_clock_mono();
    for (size_t i = 0; i < notifier->channel_count; i++) {
        struct klx_channel *channel = notifier->channels[i];
        klx_channel_advance(channel, now);
        for (size_t replica = 0; replica < channel->replica_count; replica++)
            flushed &= !is_worth_waiting_for(&channel->replicas[replica], start, end) ||
                       !klx_channel_has_work(channel, replica, now);
    }
    unlock(notifier);
    return flushed;
}

void klx_notifier_flush(struct klx_notifier *notifier, klx_duration patience)
{
    lock(notifier);
    klx_mono start = klx_clock_mono();
    for (size_t i = 0; i < notifier->channel_count; i++)
        klx_channel_hurry(notifier->channels[i]);
    unlock_and_wake(notifier);

    /* This happens once in a process's life, which is not worth a condition variable. */
    klx_mono end = klx_mono_add(start, patience);
    while (!is_flushed(notifier, start, end) && !klx_mono_reached(klx_clock_mono(), end))
        poll(NULL, 0, FLUSH_POLL_MS);
}

/* Saved state: each receiver's name, its kind, and a section */

void klx_notifier_save(struct klx_notifier *notifier, struct klx_buf *out)
{
    lock(notifier);
    struct klx_clocks now = klx_clock_now();
    klx_put_uint(out, notifier->channel_count);
    for (size_t i = 0; i < notifier->channel_count; i++) {
        const struct klx_channel *channel = notifier->channels[i];
        klx_put_bytes(out, klx_str_of(channel->receiver.name));
        klx_put_bytes(out, klx_str_of(klx_receiver_kind_name(channel->receiver.kind)));
        size_t section = klx_open_section(out);
        klx_channel_save(channel, now, out);
        klx_close_section(out, section);
    }
    unlock(notifier);
}

/* A checkpoint of format 1 has all unnamed receivers of a kind under one name. The second is that
 * of NAME-2, and so on. */
static struct klx_channel **find_unloaded(struct klx_notifier *notifier, klx_str name,
                                          klx_receiver_set *loaded)
{
    struct klx_channel **channel = find_channel(notifier, name);
    for (unsigned number = 2; channel && *loaded >> (channel - notifier->channels) & 1; number++) {
        char *numbered = klx_format("%.*s-%u", KLX_FMT(name), number);
        channel = find_channel(notifier, klx_str_of(numbered));
        free(numbered);
    }
    if (channel)
        *loaded |= (klx_receiver_set)1 << (channel - notifier->channels);
    return channel;
}

bool klx_notifier_load(struct klx_notifier *notifier, klx_str saved)
{
    struct klx_decoder in = {.rest = saved};
    bool whole = true;
    klx_receiver_set loaded = 0;
    lock(notifier);
    for (size_t left = klx_get_count(&in, MOST_SAVED_RECEIVERS); left > 0; left--) {
        struct klx_channel **channel = find_unloaded(notifier, klx_get_bytes(&in), &loaded);
        klx_str kind = klx_get_bytes(&in);
        struct klx_decoder section = klx_get_section(&in);
        if (channel && klx_str_is(kind, klx_receiver_kind_name((*channel)->receiver.kind)))
            whole &= klx_channel_load(*channel, &section, klx_clock_mono());
    }
    unlock_and_wake(notifier);
    return whole && !in.failed;
}

struct klx_notifier_stats klx_notifier_stats(struct klx_notifier *notifier)
{
    lock(notifier);
    struct klx_clocks now = klx_clock_now();
    struct klx_notifier_stats stats = {
        .items = klx_alloc(notifier->channel_count, sizeof *stats.items),
        .count = notifier->channel_count,
    };
    for (size_t i = 0; i < stats.count; i++)
        stats.items[i] = klx_channel_stats(notifier->channels[i], now);
    unlock(notifier);
    return stats;
}
