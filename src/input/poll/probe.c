/* Times GET /readyz, for faults that no log shows. */
#include "klaxon/base/clock.h"
#include "klaxon/kube/readyz.h"
#include "x509.h"

/* A handshake costs many times what a request does, at both ends. But only a new connection shows
 * that a certificate has expired, or that no more connections are accepted. */
#define RECONNECT_EVERY KLX_MINUTE

enum {
    LONGEST_FAILED_CHECKS = 511
};

struct probe {
    struct klx_http_client *client;
    klx_mono reconnect_at;
    struct klx_http_response response;
    klx_time time; /* when the answer came, or the wait for it ended */
};

static void fetch(void *state, const struct klx_source *source, int cancel_fd)
{
    struct probe *probe = state;
    klx_mono now = klx_clock_mono();
    if (klx_mono_reached(now, probe->reconnect_at)) {
        klx_http_client_free(probe->client);
        probe->client = klx_http_client_new();
        probe->reconnect_at = klx_mono_add(now, RECONNECT_EVERY);
    }
    struct klx_http_request request = {
        .url = source->target, .options = &source->http, .wants_certificate = true};
    klx_http_response_free(&probe->response);
    klx_http_fetch(probe->client, &request, cancel_fd, &probe->response);
    probe->time = klx_clock_wall();
}

/* 401, 403 and 404 show that the probe is set up wrongly. Any other answer, and the lack of one, is
 * about the API server and up to the rules. */
static void send_state(const struct klx_source *source, int code, struct klx_input_sink sink)
{
    struct klx_input_message message = {KLX_SOURCE_STATE, source->name,
                                        .state = KLX_SOURCE_READING};
    struct klx_error why;
    if (code == 401 || code == 403 || code == 404) {
        klx_fail(&why, "%s: answers %d; %s", source->name, code,
                 code == 404 ? "check the URL"
                             : "give the probe a `token_file` or a `cert_file` that may get it");
        message.text = klx_str_of(why.text);
        message.state = KLX_SOURCE_UNREADABLE;
        message.tolerated = code == 403 ? KLX_FORBIDDEN_WHILE_STARTING : 0;
    }
    klx_input_send(sink, message);
}

static void send_certificate(const struct probe *probe, const struct klx_source *source,
                             struct klx_input_sink sink)
{
    klx_str pem = klx_buf_view(&probe->response.certificate);
    struct klx_certificate certificate;
    struct klx_error ignored;
    if (!pem.len || !klx_certificate_read(&certificate, source->name, pem, &ignored))
        return;
    klx_certificate_send(&certificate, probe->time, source, sink);
    klx_certificate_free(&certificate);
}

static void deliver(void *state, const struct klx_source *source, struct klx_input_sink sink)
{
    const struct probe *probe = state;
    const struct klx_http_response *response = &probe->response;
    bool answered = response->failure == KLX_HTTP_ANSWERED;
    int code = answered ? response->status : 0;

    struct klx_buf failed = {0}, summary = {0};
    struct klx_short_text took = klx_duration_text(response->elapsed);
    if (answered) {
        klx_readyz_add_failed_checks(&failed, klx_buf_view(&response->body), LONGEST_FAILED_CHECKS);
        klx_buf_printf(&summary, "answered %d in %s%s%s", code, took.text,
                       failed.len ? ", failed checks: " : "", klx_buf_text(&failed));
    } else {
        klx_buf_printf(&summary, "no answer after %s: %s", took.text, response->problem);
    }

    struct klx_event event;
    klx_event_init(&event, KLX_TYPE_PROBE, probe->time, NULL, NULL);
    klx_event_set(&event, KLX_F_DURATION, klx_value_duration(response->elapsed));
    klx_event_set(&event, KLX_F_CODE, klx_value_number(code));
    klx_event_set(&event, KLX_F_FAILED_CHECKS, klx_value_unless_empty(klx_buf_view(&failed)));
    klx_event_set(&event, KLX_F_ERROR,
                  klx_value_unless_empty(klx_str_of(answered ? "" : response->problem)));
    klx_event_set(&event, KLX_F_URL, klx_value_string(klx_str_of(source->name)));
    klx_event_set(&event, KLX_F_RAW, klx_value_string(klx_buf_view(&summary)));

    klx_poll_send_event(source, sink, &event);
    send_certificate(probe, source, sink);
    klx_input_send(sink, (struct klx_input_message){
                             KLX_SOURCE_POLLED, source->name, .text = klx_buf_view(&summary),
                             .poll = {code == 200, code, response->elapsed}});
    send_state(source, code, sink);
    klx_buf_free(&failed);
    klx_buf_free(&summary);
}

static void release(void *state)
{
    struct probe *probe = state;
    klx_http_response_free(&probe->response);
    klx_http_client_free(probe->client);
}

const struct klx_source_kind klx_probe_source = {
    .number = 2,
    .poll = &(const struct klx_input_ops){sizeof(struct probe), fetch, deliver, release},
};
