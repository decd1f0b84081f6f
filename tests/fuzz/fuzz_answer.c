/* The input is all that a server sends, from the status line on. libcurl reads it for a probe, a
 * scrape and the check of an Alertmanager. What they say of it is printable and holds no secret. */
#include "fuzz.h"
#include "klaxon/input/source.h"
#include "klaxon/notify/receiver.h"
#include "sandbox.h"

#define TOKEN "hushHUSHhush"

static const char url[] = "http://127.0.0.1:1/path";
static const struct klx_http_options http = {.proxy = "",
                                             .credentials.bearer_token = KLX_STR_INIT(TOKEN)};

static void review_problem(klx_str text)
{
    fuzz_expect_printable(text);
    FUZZ_EXPECT(!klx_str_contains(text, KLX_STR(TOKEN)));
}

static void review_message(void *context, const struct klx_input_message *message)
{
    (void)context;
    if (message->type == KLX_SOURCE_STATE)
        review_problem(message->text);
    if (message->type != KLX_ORIGIN_EVENT)
        return;
    struct klx_buf text = {0};
    for (klx_slot slot = 0; slot < KLX_BASE_SLOTS; slot++)
        if (slot != KLX_F_ATTRS)
            klx_value_add_text(&text, klx_event_get(message->event, slot));
    klx_buf_free(&text);
}

static void poll_once(const struct klx_source_kind *kind)
{
    static const char *const names[] = {"a_total"};
    struct klx_source source = {kind, "target", url, .http = http, .series = {names, 1}};
    void *state = klx_alloc(1, kind->poll->size);
    kind->poll->fetch(state, &source, -1);
    kind->poll->deliver(state, &source, (struct klx_input_sink){review_message, NULL});
    kind->poll->release(state);
    free(state);
}

void fuzz_one(klx_str input)
{
    sandbox_answer(&input);
    poll_once(&klx_probe_source);
    poll_once(&klx_metrics_source);

    struct klx_receiver receiver = klx_receiver_defaults(KLX_RECEIVER_ALERTMANAGER);
    receiver.name = "alertmanager";
    receiver.urls[receiver.url_count++] = url;
    receiver.http = http;
    struct klx_receiver_check check = klx_receiver_check(&receiver, 0);
    if (check.ok)
        fuzz_expect_printable(klx_str_of(check.detail));
    else
        review_problem(klx_str_of(check.detail));
    sandbox_answer(NULL);
}
