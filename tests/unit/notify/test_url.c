/* Where posts go, and what of that may be shown. */
#include "notify/kind.h"
#include "unit.h"

static void expect(char *actual, const char *expected)
{
    assert_string_equal(actual, expected);
    free(actual);
}

static struct klx_receiver receiver_at(enum klx_receiver_kind kind, const char *url)
{
    struct klx_receiver receiver = klx_receiver_defaults(kind);
    receiver.urls[receiver.url_count++] = url;
    return receiver;
}

static void alertmanager_urls_are_taken_as_people_write_them(void **state)
{
    static const char *const cases[][2] = {
        {"http://am:9093", "http://am:9093/api/v2/alerts"},
        {"http://am:9093/", "http://am:9093/api/v2/alerts"},
        {"http://am/api/v2", "http://am/api/v2/alerts"},
        {"http://am/api/v1/alerts", "http://am/api/v2/alerts"},
        {"https://am/pre%20fix/api/v2/alerts/", "https://am/pre%20fix/api/v2/alerts"},
        {"http://me:p%40ss@[::1]:9093/am/?org=1",
         "http://me:p%40ss@[::1]:9093/am/api/v2/alerts?org=1"},
    };
    for (size_t i = 0; i < KLX_COUNT(cases); i++) {
        struct klx_receiver receiver = receiver_at(KLX_RECEIVER_ALERTMANAGER, cases[i][0]);
        expect(klx_receiver_post_url(&receiver, 0), cases[i][1]);
    }
}

static void addresses_show_no_secret(void **state)
{
    static const struct {
        enum klx_receiver_kind kind;
        const char *url, *shown;
    } cases[] = {
        {KLX_RECEIVER_ALERTMANAGER, "http://me:secret@am:9093/am?key=secret", "http://am:9093/am"},
        {KLX_RECEIVER_ALERTMANAGER, "http://me:sec/ret@am", "(not a URL)"},
        {KLX_RECEIVER_ALERTMANAGER, "me:secret@am", "(not a URL)"},
        {KLX_RECEIVER_SLACK, "https://hooks.example.com/T/B/secret", "https://hooks.example.com"},
        {KLX_RECEIVER_WEBHOOK, "https://example.com/secret", "https://example.com"},
    };
    for (size_t i = 0; i < KLX_COUNT(cases); i++) {
        struct klx_receiver receiver = receiver_at(cases[i].kind, cases[i].url);
        expect(klx_receiver_address(&receiver, 0), cases[i].shown);
    }
}

static void only_http_and_https_are_urls(void **state)
{
    static const char *const bad[] = {"",          "am:9093", "ftp://am",
                                      "file:///x", "http://", "http://a b"};
    struct klx_error error;
    for (size_t i = 0; i < KLX_COUNT(bad); i++)
        assert_false(klx_url_check(bad[i], &error));
    assert_true(klx_url_check("HTTPS://am", &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alertmanager_urls_are_taken_as_people_write_them),
        cmocka_unit_test(addresses_show_no_secret),
        cmocka_unit_test(only_http_and_https_are_urls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
