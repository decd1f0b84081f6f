#include "channel.h"

#include "klaxon/base/log.h"
#include "klaxon/http/credentials.h"

/* Between the requests that find out which alert of a refused batch was to blame. */
#define PAUSE_AFTER_REFUSAL (20 * KLX_MILLISECOND)

/* Settings */

static struct klx_receiver copy_receiver(struct klx_arena *arena, struct klx_receiver receiver)
{
    receiver.name = klx_arena_text(arena, receiver.name);
    for (size_t i = 0; i < receiver.url_count; i++)
        receiver.urls[i] = klx_arena_text(arena, receiver.urls[i]);
    klx_http_options_keep(&receiver.http, arena);
    return receiver;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_access(const struct klx_http_options *a, const struct klx_http_options *b)
{
    return klx_credentials_equal(&a->credentials, &b->credentials) &&
           same_text(a->username, b->username) && same_text(a->proxy, b->proxy) &&
           a->insecure_skip_verify == b->insecure_skip_verify;
}

static const char *url_of(const struct klx_receiver *receiver, size_t index)
{
    return index < receiver->url_count ? receiver->urls[index] : NULL;
}

static bool same_replica(const struct klx_receiver *a, size_t of_a, const struct klx_receiver *b,
                         size_t of_b)
{
    return same_text(url_of(a, of_a), url_of(b, of_b)) &&
           strcmp(a->peers[of_a].address, b->peers[of_b].address) == 0;
}

/* Moves each replica that `receiver` still has to its new place, and starts the others afresh. */
static void rearrange(struct klx_channel *channel, const struct klx_receiver *receiver,
                      uint64_t *next_id)
{
    struct klx_replica before[KLX_MOST_REPLICAS];
    memcpy(before, channel->replicas, sizeof before);
    size_t from[KLX_MOST_REPLICAS];
    bool moved[KLX_MOST_REPLICAS] = {0};
    size_t count = klx_receiver_replicas(receiver);

    for (size_t i = 0; i < KLX_MOST_REPLICAS; i++) {
        from[i] = KLX_NOT_FOUND;
        for (size_t old = 0; i < count && old < channel->replica_count; old++) {
            if (!moved[old] && same_replica(&channel->receiver, old, receiver, i)) {
                moved[old] = true;
                from[i] = old;
                break;
            }
        }
        channel->replicas[i] =
            from[i] == KLX_NOT_FOUND ? (struct klx_replica){.id = (*next_id)++} : before[from[i]];
    }
    channel->replica_count = count;
    klx_outbox_renumber(&channel->outbox, from);
}

void klx_channel_configure(struct klx_channel *channel, const struct klx_receiver *receiver,
                           uint64_t *next_id)
{
    bool new_access = !same_access(&channel->receiver.http, &receiver->http);
    rearrange(channel, receiver, next_id);

    /* `receiver` may borrow from the strings that it replaces. */
    struct klx_arena strings = {0};
    channel->receiver = copy_receiver(&strings, *receiver);
    klx_arena_free(&channel->strings);
    channel->strings = strings;

    for (size_t i = 0; new_access && i < channel->replica_count; i++) {
        struct klx_replica *replica = &channel->replicas[i];
        replica->backoff_until = (klx_mono){0};
        /* Slack and webhooks cannot be asked whether this has helped, so assume that it has. */
        if (!klx_kind_of(receiver)->status_url)
            replica->failures = 0;
        klx_outbox_retry_refused(&channel->outbox, i);
    }
}

struct klx_channel *klx_channel_new(const struct klx_receiver *receiver, uint64_t *next_id)
{
    struct klx_channel *channel = klx_alloc(1, sizeof *channel);
    channel->outbox.receiver = &channel->receiver;
    klx_channel_configure(channel, receiver, next_id);
    return channel;
}

void klx_channel_free(struct klx_channel *channel)
{
    if (!channel)
        return;
    klx_outbox_free(&channel->outbox);
    klx_arena_free(&channel->strings);
    free(channel);
}

/* Requests */

void klx_channel_advance(struct klx_channel *channel, klx_mono now)
{
    klx_outbox_tidy(&channel->outbox, now);
    for (size_t i = 0; i < channel->replica_count; i++)
        if (channel->replicas[i].failures)
            klx_outbox_excuse(&channel->outbox, i);
}

/* With nothing to post, only a question can show that a replica has recovered. */
static bool needs_health_check(const struct klx_channel *channel, size_t index, klx_mono now)
{
    return channel->replicas[index].failures && klx_kind_of(&channel->receiver)->status_url &&
           !klx_outbox_pending(&channel->outbox, index, now);
}

static klx_mono visit_due_at(const struct klx_channel *channel, size_t index)
{
    return klx_kind_of(&channel->receiver)->status_url ? channel->replicas[index].visit_at
                                                       : KLX_MONO_NEVER;
}

static enum klx_request_kind idle_request(const struct klx_channel *channel, size_t index,
                                          klx_mono now)
{
    if (needs_health_check(channel, index, now))
        return KLX_REQUEST_HEALTH;
    return klx_mono_reached(now, visit_due_at(channel, index)) ? KLX_REQUEST_VISIT
                                                               : KLX_REQUEST_NONE;
}

static enum klx_request_kind request_due(const struct klx_channel *channel, size_t index,
                                         klx_mono now)
{
    const struct klx_replica *replica = &channel->replicas[index];
    if (!klx_mono_reached(now, klx_replica_ready_at(replica)))
        return KLX_REQUEST_NONE;
    if (!klx_mono_reached(now, klx_outbox_due_at(&channel->outbox, index, now)))
        return idle_request(channel, index, now);
    /* An end that is too far ahead cannot be taken back, so the time is asked first. */
    if (klx_kind_of(&channel->receiver)->status_url &&
        klx_mono_reached(now, replica->clock_good_until))
        return KLX_REQUEST_CLOCK;
    return KLX_REQUEST_POST;
}

bool klx_channel_next_request(struct klx_channel *channel, size_t index, struct klx_clocks now,
                              struct klx_channel_request *request)
{
    struct klx_replica *replica = &channel->replicas[index];
    enum klx_request_kind request_kind = request_due(channel, index, now.mono);
    if (request_kind == KLX_REQUEST_NONE)
        return false;

    replica->request_kind = request_kind;
    *request =
        (struct klx_channel_request){.url = klx_receiver_post_url(&channel->receiver, index)};
    if (request_kind == KLX_REQUEST_POST) {
        klx_time its_time = klx_remote_time(replica->clock, now);
        klx_outbox_write(&channel->outbox, index, now.mono, its_time, &request->body);
    } else {
        char *post_url = request->url;
        request->url = klx_kind_of(&channel->receiver)->status_url(post_url);
        free(post_url);
    }
    return true;
}

klx_mono klx_channel_wake_at(const struct klx_channel *channel, klx_mono now)
{
    klx_mono wake = klx_outbox_changes_at(&channel->outbox, now);
    for (size_t i = 0; i < channel->replica_count; i++) {
        klx_mono due =
            needs_health_check(channel, i, now) ? now : klx_outbox_due_at(&channel->outbox, i, now);
        due = klx_mono_earlier(due, visit_due_at(channel, i));
        wake = klx_mono_earlier(wake,
                                klx_mono_later(due, klx_replica_ready_at(&channel->replicas[i])));
    }
    return wake;
}

void klx_channel_hurry(struct klx_channel *channel)
{
    klx_outbox_release_late(&channel->outbox);
    for (size_t i = 0; i < channel->replica_count; i++) {
        channel->replicas[i].backoff_until = (klx_mono){0};
        if (klx_kind_of(&channel->receiver)->keeps_alerts)
            klx_outbox_repeat(&channel->outbox, i);
    }
}

bool klx_channel_has_work(const struct klx_channel *channel, size_t index, klx_mono now)
{
    enum klx_request_kind request_kind = channel->replicas[index].request_kind;
    return request_kind == KLX_REQUEST_POST ||
           klx_mono_reached(now, klx_outbox_due_at(&channel->outbox, index, now));
}

/* Answers */

static void report(const struct klx_channel *channel, size_t index, enum klx_log_level level,
                   const char *what)
{
    char *address = klx_receiver_address(&channel->receiver, index);
    klx_log(level, "receiver %s: %s: %s", channel->receiver.name, address, what);
    free(address);
}

static bool is_power_of_ten(unsigned number)
{
    while (number > 0 && number % 10 == 0)
        number /= 10;
    return number == 1;
}

/* An outage gets a line at its first failure, its tenth, its hundredth and so on. */
static void note_failure(struct klx_channel *channel, size_t index,
                         const struct klx_http_response *response, klx_mono now)
{
    struct klx_replica *replica = &channel->replicas[index];
    klx_replica_failed(replica, response, now);
    if (is_power_of_ten(replica->failures))
        report(channel, index, KLX_LOG_WARNING, response->problem);
}

static void note_success(struct klx_channel *channel, size_t index)
{
    if (channel->replicas[index].failures)
        report(channel, index, KLX_LOG_INFO, "works again");
    channel->replicas[index].failures = 0;
}

/* True if what the replica was told went by a wrong clock. */
static bool read_clock(struct klx_channel *channel, size_t index,
                       const struct klx_http_response *response, struct klx_clocks now)
{
    struct klx_replica *replica = &channel->replicas[index];
    if (!klx_kind_of(&channel->receiver)->keeps_alerts || !response->status)
        return false;
    bool jumped = klx_replica_set_clock(replica, response->date, now);
    /* Otherwise an alert whose hold ran out while klaxon was down would fire once more. */
    if (channel->restored.known && replica->clock.known)
        klx_outbox_count_downtime(&channel->outbox,
                                  replica->clock.time - klx_remote_time(channel->restored, now));
    channel->restored.known = false;
    return jumped;
}

static bool post_answered(struct klx_channel *channel, size_t index,
                          const struct klx_http_response *response, klx_mono now)
{
    const struct klx_kind_traits *kind = klx_kind_of(&channel->receiver);
    struct klx_replica *replica = &channel->replicas[index];
    replica->quiet_until = klx_mono_add(now, kind->pace);
    if (!response->problem[0]) {
        replica->sent++;
        note_success(channel, index);
        return klx_outbox_accepted(&channel->outbox, index, now);
    }

    note_failure(channel, index, response, now);
    if (response->failure == KLX_HTTP_ANSWERED && kind->refuses(response->status)) {
        /* The alerts back off, not the replica, which may well take others. */
        replica->backoff_until = klx_mono_add(now, PAUSE_AFTER_REFUSAL);
        klx_outbox_refused(&channel->outbox, index, now);
    } else {
        klx_outbox_unsent(&channel->outbox, index);
    }
    return false;
}

bool klx_channel_answered(struct klx_channel *channel, size_t index,
                          const struct klx_http_response *response, struct klx_clocks now)
{
    enum klx_request_kind request_kind = channel->replicas[index].request_kind;
    channel->replicas[index].request_kind = KLX_REQUEST_NONE;
    klx_replica_note_route(&channel->replicas[index], response, now.mono);

    if (read_clock(channel, index, response, now)) {
        klx_outbox_repeat(&channel->outbox, index);
        /* Alerts that had ended on arrival have reached nobody. */
        if (request_kind == KLX_REQUEST_POST && !response->problem[0]) {
            klx_outbox_unsent(&channel->outbox, index);
            return false;
        }
    }
    if (request_kind == KLX_REQUEST_POST)
        return post_answered(channel, index, response, now.mono);
    if (request_kind == KLX_REQUEST_HEALTH && !response->problem[0])
        note_success(channel, index);
    else if (request_kind == KLX_REQUEST_HEALTH)
        note_failure(channel, index, response, now.mono);
    /* Even an error page tells the time, and a gateway may let nothing through but posts. */
    if (request_kind == KLX_REQUEST_CLOCK && !response->status)
        note_failure(channel, index, response, now.mono);
    return false;
}

/* Saved state */

static struct klx_remote_clock any_clock(const struct klx_channel *channel)
{
    for (size_t i = 0; i < channel->replica_count; i++)
        if (channel->replicas[i].clock.known)
            return channel->replicas[i].clock;
    return channel->restored;
}

void klx_channel_save(const struct klx_channel *channel, struct klx_clocks now, struct klx_buf *out)
{
    struct klx_remote_clock clock = any_clock(channel);
    klx_put_int(out, clock.known ? klx_remote_time(clock, now) : KLX_NEVER);
    klx_outbox_save(&channel->outbox, now.mono, out);
}

bool klx_channel_load(struct klx_channel *channel, struct klx_decoder *in, klx_mono now)
{
    klx_time saved_at = klx_get_time(in);
    channel->restored = (struct klx_remote_clock){saved_at != KLX_NEVER, saved_at, now};
    return klx_outbox_load(&channel->outbox, in, now);
}
