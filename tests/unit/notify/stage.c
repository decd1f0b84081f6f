#include "stage.h"

#include <stdio.h>

#include "klaxon/base/log.h"
#include "klaxon/base/timestamp.h"

static void discard(void *context, klx_str line)
{
    (void)context;
    (void)line;
}

struct stage *stage_new(enum klx_receiver_kind kind, size_t replicas)
{
    static const char *const urls[] = {"http://a.invalid", "http://b.invalid", "http://c.invalid"};
    klx_log_redirect(discard, NULL);
    struct stage *stage = klx_alloc(1, sizeof *stage);
    stage->boot = KLX_DAY;
    stage->receiver = klx_receiver_defaults(kind);
    stage->receiver.name = klx_receiver_kind_name(kind);
    stage->receiver.url_count = replicas;
    for (size_t i = 0; i < KLX_COUNT(urls); i++) {
        stage->receiver.urls[i] = urls[i];
        stage->servers[i].status = 200;
    }
    stage->channel = klx_channel_new(&stage->receiver, &stage->next_id);
    return stage;
}

void stage_configure(struct stage *stage)
{
    klx_channel_configure(stage->channel, &stage->receiver, &stage->next_id);
}

static void drop_request(struct server *server)
{
    free(server->request.url);
    klx_buf_free(&server->request.body);
    server->request.url = NULL;
    server->has_request = false;
}

static void stop(struct stage *stage)
{
    for (size_t i = 0; i < KLX_MOST_REPLICAS; i++)
        drop_request(&stage->servers[i]);
    klx_channel_free(stage->channel);
}

void stage_free(struct stage *stage)
{
    stop(stage);
    KLX_EACH (post, stage->posts)
        cJSON_Delete(post->body);
    free(stage->posts.items);
    free(stage);
}

struct klx_clocks stage_now(const struct stage *stage)
{
    return (struct klx_clocks){{stage->boot + stage->elapsed},
                               OPENING_TIME + stage->elapsed + stage->wall_error};
}

static void answer(struct stage *stage, size_t replica)
{
    struct server *server = &stage->servers[replica];
    const char *body = server->request.body.data;
    struct klx_http_response response = {.failure = KLX_HTTP_REFUSED, .date = KLX_NEVER};
    if (server->status != DOWN && server->status != HANGS) {
        klx_time its_time = OPENING_TIME + stage->elapsed + server->skew;
        response = (struct klx_http_response){
            .status = body && server->poison && strstr(body, server->poison) ? 400 : server->status,
            .date = its_time - its_time % KLX_SECOND,
            .retry_after = server->retry_after,
        };
    }
    if (response.status != 200)
        snprintf(response.problem, sizeof response.problem, "status %d", response.status);
    if (body) {
        cJSON *json = cJSON_Parse(body);
        assert_non_null(json);
        KLX_PUSH(stage->posts,
                 (struct post){replica, stage->elapsed, response.status == 200, json});
    }
    drop_request(server);
    stage->checkpoints +=
        klx_channel_answered(stage->channel, replica, &response, stage_now(stage));
}

/* One turn of the delivery thread. True if it did anything. */
static bool turn(struct stage *stage)
{
    bool busy = false;
    klx_channel_advance(stage->channel, stage_now(stage).mono);
    for (size_t i = 0; i < stage->channel->replica_count; i++) {
        struct server *server = &stage->servers[i];
        if (klx_channel_next_request(stage->channel, i, stage_now(stage), &server->request)) {
            server->has_request = true;
            server->times_out_at = stage->elapsed + KLX_HTTP_TIMEOUT;
            server->requests++;
        }
    }
    for (size_t i = 0; i < stage->channel->replica_count; i++) {
        const struct server *server = &stage->servers[i];
        if (server->has_request &&
            (server->status != HANGS || stage->elapsed >= server->times_out_at)) {
            answer(stage, i);
            busy = true;
        }
    }
    return busy;
}

void stage_run(struct stage *stage, klx_duration duration)
{
    klx_duration end = stage->elapsed + duration;
    for (;;) {
        while (turn(stage))
            continue;
        klx_mono now = stage_now(stage).mono;
        klx_duration sleep = klx_mono_since(klx_channel_wake_at(stage->channel, now), now);
        assert_true(sleep > 0); /* or the thread would spin */
        for (size_t i = 0; i < KLX_MOST_REPLICAS; i++)
            if (stage->servers[i].has_request)
                sleep = KLX_MIN(sleep, stage->servers[i].times_out_at - stage->elapsed);
        if (sleep > end - stage->elapsed)
            break;
        stage->elapsed += sleep;
    }
    stage->elapsed = end;
}

void stage_restart(struct stage *stage, klx_duration downtime)
{
    struct klx_buf saved = {0};
    klx_channel_save(stage->channel, stage_now(stage), &saved);
    stop(stage);
    stage->elapsed += downtime;
    stage->boot = KLX_MINUTE - stage->elapsed;
    stage->channel = klx_channel_new(&stage->receiver, &stage->next_id);
    struct klx_decoder in = {.rest = klx_buf_view(&saved)};
    assert_true(klx_channel_load(stage->channel, &in, stage_now(stage).mono));
    klx_buf_free(&saved);
}

struct klx_alert *stage_alert(const struct stage *stage, const char *name)
{
    struct klx_alert *alert = klx_alert_new(name);
    klx_labels_set(&alert->labels, "alertname", klx_str_of(name));
    klx_labels_set(&alert->labels, "severity", KLX_STR("warning"));
    alert->starts_at = OPENING_TIME + stage->elapsed;
    return alert;
}

void stage_submit(struct stage *stage, struct klx_alert *alert)
{
    klx_outbox_put(&stage->channel->outbox, alert, true, 0, stage_now(stage).mono);
}

void stage_fire(struct stage *stage, struct klx_alert *alert)
{
    alert->starts_at = OPENING_TIME + stage->elapsed;
    alert->ends_at = KLX_NEVER;
    stage_submit(stage, alert);
}

void stage_end(struct stage *stage, struct klx_alert *alert)
{
    alert->ends_at = OPENING_TIME + stage->elapsed;
    stage_submit(stage, alert);
}

struct klx_receiver_stats stage_stats(const struct stage *stage)
{
    struct klx_notifier_stats all = {klx_alloc(1, sizeof *all.items), 1};
    struct klx_receiver_stats stats = klx_channel_stats(stage->channel, stage_now(stage));
    all.items[0] = stats;
    klx_notifier_stats_free(&all);
    return stats;
}

const struct post *last_accepted(const struct stage *stage, size_t replica)
{
    const struct post *last = NULL;
    KLX_EACH (post, stage->posts)
        if (post->accepted && post->replica == replica)
            last = post;
    if (!last) {
        fail_msg("replica %zu has accepted nothing", replica);
        abort();
    }
    return last;
}

size_t count_accepted(const struct stage *stage, size_t replica)
{
    size_t count = 0;
    KLX_EACH (post, stage->posts)
        count += post->accepted && post->replica == replica;
    return count;
}

const cJSON *json_at(const cJSON *json, const char *path)
{
    for (klx_str rest = klx_str_of(path); rest.len;) {
        klx_str step = klx_str_cut(&rest, '.');
        char *name = klx_str_dup(step);
        int64_t index;
        json = klx_str_eat_integer(&step, &index) ? cJSON_GetArrayItem(json, (int)index)
                                                  : cJSON_GetObjectItemCaseSensitive(json, name);
        free(name);
    }
    return json;
}

const char *text_at(const cJSON *json, const char *path)
{
    return cJSON_GetStringValue(json_at(json, path));
}

klx_duration time_at(const cJSON *json, const char *path)
{
    klx_str text = klx_str_of(text_at(json, path));
    klx_time time = 0;
    assert_true(klx_time_eat(&text, &time, NULL));
    return time - OPENING_TIME;
}
