/* Scrapes /metrics. The text is read on the source's thread as it arrives, and never held whole. */
#include "klaxon/base/clock.h"
#include "klaxon/input/scraper.h"
#include "polled.h"

enum {
    RESTARTS_OF_A_BALANCER = 3 /* in a row */
};

struct metrics {
    struct klx_http_client *client;
    struct klx_scraper *scraper;

    struct klx_http_response response;
    klx_time time;
    bool bad_text;
    struct klx_error mistake;
};

static bool take_text(void *context, klx_str text)
{
    struct metrics *metrics = context;
    metrics->bad_text = !klx_scraper_write(metrics->scraper, text, &metrics->mistake);
    return !metrics->bad_text;
}

static void fetch(void *state, const struct klx_source *source, int cancel_fd)
{
    struct metrics *metrics = state;
    if (!metrics->client)
        metrics->client = klx_http_client_new();
    /* A counter that a reload has named is not new, and must not count from zero. */
    if (!metrics->scraper || !klx_scraper_keeps(metrics->scraper, source->series)) {
        klx_scraper_free(metrics->scraper);
        metrics->scraper = klx_scraper_new(source->series);
    }

    struct klx_http_request request = {
        .url = source->target,
        .options = &source->http,
        .stream = {"text/plain;version=0.0.4", take_text, metrics},
    };
    klx_http_response_free(&metrics->response);
    klx_scraper_begin(metrics->scraper);
    metrics->bad_text = false;
    if (klx_http_fetch(metrics->client, &request, cancel_fd, &metrics->response))
        metrics->bad_text = !klx_scraper_end(metrics->scraper, &metrics->mistake);
    metrics->time = klx_clock_wall();
}

/* KLX_SOURCE_READING if there is nothing to say. */
static enum klx_source_state describe_failure(const struct metrics *metrics, struct klx_buf *why)
{
    const struct klx_http_response *response = &metrics->response;
    if (metrics->bad_text) {
        klx_buf_printf(why, "cannot read its answer as Prometheus text: %s", metrics->mistake.text);
        return KLX_SOURCE_UNREADABLE;
    }
    klx_buf_add_text(why, response->problem);
    if (response->status == 401 || response->status == 403)
        klx_buf_add_text(why, "; give the source a `token_file` or a `cert_file` that may get it");
    if (!why->len)
        return KLX_SOURCE_READING;
    bool nothing_there = response->failure == KLX_HTTP_REFUSED ||
                         response->failure == KLX_HTTP_DNS ||
                         response->failure == KLX_HTTP_TIMED_OUT || response->status == 404;
    return nothing_there ? KLX_SOURCE_MISSING : KLX_SOURCE_UNREADABLE;
}

struct destination {
    const struct klx_source *source;
    struct klx_input_sink sink;
};

static void send_event(void *context, struct klx_event *event)
{
    const struct destination *to = context;
    klx_poll_send_event(to->source, to->sink, event);
}

static void deliver(void *state, const struct klx_source *source, struct klx_input_sink sink)
{
    struct metrics *metrics = state;
    struct destination to = {source, sink};
    struct klx_buf text = {0};
    enum klx_source_state outcome = describe_failure(metrics, &text);
    if (outcome == KLX_SOURCE_READING)
        klx_scraper_deliver(metrics->scraper, metrics->time, send_event, &to);
    else
        klx_scraper_deliver_failure(metrics->time, klx_buf_text(&text), send_event, &to);

    if (!text.len && klx_scraper_restarts_in_a_row(metrics->scraper) >= RESTARTS_OF_A_BALANCER) {
        outcome = KLX_SOURCE_UNREADABLE;
        klx_buf_add_text(&text, "each answer comes from another process, so counters cannot be "
                                "followed; name one server, not a load balancer");
    } else if (!text.len) {
        klx_buf_printf(&text, "answered in %s with ",
                       klx_duration_text(metrics->response.elapsed).text);
        klx_scraper_describe(metrics->scraper, &text);
    }
    klx_poll_send_outcome(source, sink, outcome, klx_buf_text(&text));
    klx_buf_free(&text);
}

static void release(void *state)
{
    struct metrics *metrics = state;
    klx_http_response_free(&metrics->response);
    klx_http_client_free(metrics->client);
    klx_scraper_free(metrics->scraper);
}

const struct klx_source_kind klx_metrics_source = {
    .number = 3,
    .poll = &(const struct klx_input_ops){sizeof(struct metrics), fetch, deliver, release},
};
