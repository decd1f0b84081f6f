/* One-off questions to a receiver, for `klaxon doctor`. */
#include <stdio.h>

#include "kind.h"
#include "klaxon/base/clock.h"
#include "klaxon/base/text.h"
#include "klaxon/http/transfer.h"
#include "replica.h"

static void set_detail(struct klx_receiver_check *check, const char *detail)
{
    snprintf(check->detail, sizeof check->detail, "%s", detail);
}

/* The caller frees the response. */
static struct klx_http_response ask(struct klx_receiver_check *check,
                                    const struct klx_http_request *request,
                                    enum klx_transfer_goal goal, const char *success)
{
    struct klx_http_response response;
    check->ok = klx_transfer_run(request, goal, &response);
    set_detail(check, check->ok ? success : response.problem);
    return response;
}

/* The status has the whole configuration before the version, so it is often cut short. */
static void read_status(struct klx_receiver_check *check, const struct klx_buf *body)
{
    cJSON *status = klx_json_parse(klx_buf_view(body));
    const cJSON *build = cJSON_GetObjectItemCaseSensitive(status, "versionInfo");
    const char *version = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(build, "version"));
    if (version) {
        struct klx_buf text = {0};
        klx_buf_add_text(&text, "Alertmanager ");
        klx_text_add_one_line(&text, klx_utf8_head(klx_str_of(version), 32));
        set_detail(check, klx_buf_text(&text));
        klx_buf_free(&text);
    } else if (klx_str_starts(klx_str_trim(klx_buf_view(body)), KLX_STR("<"))) {
        check->ok = false;
        set_detail(check, "answers with a web page, not as Alertmanager does");
    }
    cJSON_Delete(status);
}

static void ask_status(struct klx_receiver_check *check, const struct klx_receiver *receiver,
                       size_t replica, const char *post_url)
{
    char *url = klx_kind_of(receiver)->status_url(post_url);
    struct klx_http_request request = {
        .url = url, .options = &receiver->http, .peer = receiver->peers[replica]};
    struct klx_http_response response = ask(check, &request, KLX_TRANSFER_REQUEST, "answers");
    if (check->ok)
        read_status(check, &response.body);

    struct klx_clocks now = klx_clock_now();
    struct klx_replica asked = {0};
    klx_replica_set_clock(&asked, response.date, now);
    check->has_skew = asked.clock.known;
    check->skew = klx_remote_time(asked.clock, now) - now.wall;
    klx_http_response_free(&response);
    free(url);
}

static struct klx_receiver_check begin_check(const struct klx_receiver *receiver, size_t replica)
{
    struct klx_receiver_check check = {0};
    char *address = klx_receiver_address(receiver, replica);
    snprintf(check.address, sizeof check.address, "%s", address);
    free(address);
    return check;
}

struct klx_receiver_check klx_receiver_check(const struct klx_receiver *receiver, size_t replica)
{
    struct klx_receiver_check check = begin_check(receiver, replica);
    char *url = klx_receiver_post_url(receiver, replica);
    if (klx_kind_of(receiver)->status_url) {
        ask_status(&check, receiver, replica, url);
    } else {
        struct klx_http_request request = {.url = url, .options = &receiver->http};
        struct klx_http_response response =
            ask(&check, &request, KLX_TRANSFER_CONNECT, "accepts connections");
        klx_http_response_free(&response);
    }
    free(url);
    return check;
}

struct klx_receiver_check klx_receiver_send_test(const struct klx_receiver *receiver,
                                                 size_t replica, const struct klx_alert *alert)
{
    const struct klx_kind_traits *kind = klx_kind_of(receiver);
    struct klx_receiver_check check = begin_check(receiver, replica);
    char *url = klx_receiver_post_url(receiver, replica);
    if (kind->status_url)
        ask_status(&check, receiver, replica, url);

    klx_time now = klx_clock_wall() + check.skew;
    struct klx_notice notice = {
        .alert = alert,
        .members = &(struct klx_alerts){0},
        .starts_at = KLX_MIN(alert->starts_at, now),
        .lasts_for = KLX_MAX(receiver->hold, KLX_MINUTE),
    };
    struct klx_buf body = {0};
    klx_json_print(&body, kind->payload(&(struct klx_message){receiver->name, now, &notice, 1}));

    struct klx_http_request request = {.url = url,
                                       .json = klx_buf_view(&body),
                                       .options = &receiver->http,
                                       .peer = receiver->peers[replica]};
    struct klx_http_response response =
        ask(&check, &request, KLX_TRANSFER_REQUEST, "accepted the test alert");
    klx_http_response_free(&response);
    klx_buf_free(&body);
    free(url);
    return check;
}
