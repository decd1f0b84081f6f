/* What people in Slack are told, and in what words. */
#include "notify/blocks.h"
#include "stage.h"

static struct stage *stage;
static struct klx_alert *alert;

static int open_stage(void **state)
{
    stage = stage_new(KLX_RECEIVER_SLACK, 1);
    alert = stage_alert(stage, "Slow");
    klx_labels_set(&alert->annotations, "summary", KLX_STR("etcd is slow"));
    return 0;
}

static int strike(void **state)
{
    klx_alert_free(alert);
    stage_free(stage);
    return 0;
}

static const char *last_text(void)
{
    return text_at(last_accepted(stage, 0)->body, "text");
}

static void fire_numbered(const char *label, int count)
{
    for (int i = 0; i < count; i++) {
        char *value = klx_format("n%d", i);
        klx_labels_set(&alert->labels, label, klx_str_of(value));
        stage_fire(stage, alert);
        free(value);
    }
}

static void assert_harmless(const char *text, size_t most)
{
    assert_in_range(strlen(text), 1, most);
    assert_null(strpbrk(text, "<>\x1b"));
    assert_null(strstr(text, "@channel"));
    for (const char *at = text; (at = strchr(at, '&')); at++)
        assert_true(!strncmp(at, "&amp;", 5) || !strncmp(at, "&lt;", 4) || !strncmp(at, "&gt;", 4));
}

static void assert_acceptable(const cJSON *message)
{
    assert_harmless(text_at(message, "text"), 4000);
    assert_in_range(cJSON_GetArraySize(json_at(message, "blocks")), 1, 50);
    for (const cJSON *block = json_at(message, "blocks.0"); block; block = block->next) {
        const cJSON *text = json_at(block, json_at(block, "text") ? "text" : "elements.0");
        bool header = strcmp(text_at(block, "type"), "header") == 0;
        assert_harmless(text_at(text, "text"), header ? 150 : 3000);
        assert_true(header || cJSON_IsTrue(json_at(text, "verbatim")));
    }
}

static void an_episode_is_two_messages_with_reminders_between(void **state)
{
    stage_fire(stage, alert);
    stage_run(stage, KLX_HOUR);
    assert_string_equal(last_text(), "[FIRING] Slow: etcd is slow\nseverity=warning\n"
                                     "Since 2027-01-15T08:00:00Z.");
    klx_labels_set(&alert->annotations, "description", KLX_STR("42 so far"));
    stage_submit(stage, alert);
    stage_run(stage, 4 * KLX_HOUR);
    assert_int_equal(last_accepted(stage, 0)->at, 4 * KLX_HOUR);
    assert_contains(last_text(), "[STILL FIRING] Slow: etcd is slow\n42 so far");

    stage_end(stage, alert);
    stage_run(stage, KLX_DAY);
    assert_contains(last_text(), "[RESOLVED] Slow");
    assert_contains(last_text(), "to 2027-01-15T13:00:00Z (5h)");
    assert_int_equal(stage->posts.count, 3);
    assert_int_equal(stage_stats(stage).alerts, 0);
}

static void reminders_and_resolves_can_be_turned_off(void **state)
{
    stage->receiver.repeat = 0;
    stage->receiver.send_resolved = false;
    stage_configure(stage);
    stage_fire(stage, alert);
    stage_run(stage, KLX_DAY);
    stage_end(stage, alert);
    stage_run(stage, KLX_DAY);
    assert_int_equal(stage->posts.count, 1);
    assert_int_equal(stage_stats(stage).alerts, 0);
}

static void an_unseen_episode_is_one_late_message(void **state)
{
    stage->servers[0].status = 500;
    stage_fire(stage, alert);
    stage_run(stage, KLX_MINUTE);
    stage_end(stage, alert);
    stage_restart(stage, KLX_HOUR);
    stage->servers[0].status = 200;
    stage_run(stage, KLX_DAY);
    assert_int_equal(count_accepted(stage, 0), 1);
    assert_contains(last_text(), "[LATE] Slow");
    assert_contains(last_text(), "From 2027-01-15T08:00:00Z to 2027-01-15T08:01:00Z");
}

static void episodes_found_while_catching_up_share_a_message(void **state)
{
    for (int i = 0; i < 3; i++) {
        alert->starts_at = OPENING_TIME + stage->elapsed;
        stage_end(stage, alert);
        stage_run(stage, 100 * KLX_MILLISECOND);
    }
    stage_run(stage, KLX_HOUR);
    assert_int_equal(stage->posts.count, 1);
    assert_contains(last_text(), "3 episodes");
}

static void a_restart_repeats_nothing(void **state)
{
    stage_fire(stage, alert);
    stage_run(stage, 3 * KLX_HOUR);
    stage_restart(stage, 0);
    stage->wall_error = KLX_DAY;
    stage_submit(stage, alert);
    klx_channel_hurry(stage->channel);
    stage_run(stage, 2 * KLX_HOUR);
    assert_int_equal(stage->posts.count, 2);
    assert_int_equal(last_accepted(stage, 0)->at, 4 * KLX_HOUR);
}

static void a_few_alerts_go_singly_a_second_apart(void **state)
{
    fire_numbered("webhook", 10);
    stage_run(stage, KLX_MINUTE);
    assert_int_equal(stage->posts.count, 10);
    for (size_t i = 0; i < stage->posts.count; i++)
        assert_int_equal(stage->posts.items[i].at, (klx_duration)i * KLX_SECOND);
}

static void a_storm_is_one_digest_with_the_gravest_first(void **state)
{
    fire_numbered("webhook", 500);
    klx_labels_set(&alert->labels, "alertname", KLX_STR("Gone"));
    klx_labels_set(&alert->labels, "severity", KLX_STR("critical"));
    stage_fire(stage, alert);
    stage_run(stage, KLX_MINUTE);
    assert_int_equal(stage->posts.count, 1);
    assert_string_equal(last_text(),
                        "[DIGEST] 501 alerts\n[FIRING] Gone \u00d7 1\n[FIRING] Slow \u00d7 500");
    assert_contains(text_at(last_accepted(stage, 0)->body, "blocks.2.text.text"), "`webhook=n0`");
    assert_acceptable(last_accepted(stage, 0)->body);
}

static void retry_after_is_obeyed_even_at_a_stop(void **state)
{
    stage->servers[0] = (struct server){.status = 429, .retry_after = 90 * KLX_SECOND};
    stage_fire(stage, alert);
    stage_run(stage, KLX_SECOND);
    stage->servers[0] = (struct server){.status = 200};
    klx_channel_hurry(stage->channel);
    stage_run(stage, KLX_HOUR);
    assert_int_equal(stage->posts.count, 2);
    assert_int_equal(last_accepted(stage, 0)->at, 90 * KLX_SECOND);
}

static void a_permanent_error_is_not_retried_until_the_url_changes(void **state)
{
    stage->servers[0].status = 404;
    stage_fire(stage, alert);
    stage_run(stage, KLX_HOUR);
    assert_int_equal(stage->posts.count, 1);
    assert_int_equal(stage_stats(stage).rejected, 1);
    assert_true(stage_stats(stage).failing);

    stage->servers[0].status = 200;
    stage->receiver.http.credentials.url = KLX_STR("https://new.invalid/key\n");
    stage_configure(stage);
    stage_run(stage, 0);
    assert_contains(last_text(), "[FIRING] Slow");
}

static void a_runbook_url_becomes_a_link_only_if_it_is_one(void **state)
{
    klx_labels_set(&alert->annotations, "runbook_url", KLX_STR("https://example.com/?a=1&b=2"));
    klx_labels_set(&alert->annotations, "runbook", KLX_STR("https://example.com/|x><!here>"));
    stage_fire(stage, alert);
    stage_run(stage, 0);
    assert_contains(text_at(last_accepted(stage, 0)->body, "blocks.3.elements.0.text"),
                    " <https://example.com/?a=1&amp;b=2|Runbook>"
                    " Runbook: `https://example.com/|x&gt;&lt;!here&gt;`");
}

static void text_is_cut_between_characters_and_entities(void **state)
{
    static const struct {
        const char *text;
        size_t most;
        const char *expected;
    } cases[] = {
        {"a<b", 6, "a&lt;b"},
        {"a<bc", 6, "a\u2026"},
        {"\u00e9\u00e9\u00e9\u00e9", 6, "\u00e9\u2026"},
        {"abc", 2, ""},
        {"```\xff", 9, "'''\ufffd"},
    };
    for (size_t i = 0; i < KLX_COUNT(cases); i++) {
        struct klx_buf out = {0};
        klx_block_escape_code(&out, cases[i].text, cases[i].most);
        assert_string_equal(klx_buf_text(&out), cases[i].expected);
        klx_buf_free(&out);
    }
}

static void text_stays_text_in_markdown_too(void **state)
{
    static const char *const cases[][2] = {
        {"ask @bob", "ask @\u200bbob"},
        {"@bob:@eve", "@\u200bbob:@\u200beve"},
        {"![a](http://a.invalid)", "![a]\u200b(http://a.invalid)"},
        {"[a]\n\n[a]: http://a.invalid", "[a]\n\n[a]\u200b: http://a.invalid"},
        {"bob@example.com at [::1]:2379", "bob@example.com at [::1]:2379"},
    };
    for (size_t i = 0; i < KLX_COUNT(cases); i++) {
        struct klx_buf out = {0};
        klx_block_escape(&out, cases[i][0], 100);
        assert_string_equal(klx_buf_text(&out), cases[i][1]);
        klx_buf_free(&out);
    }
}

static void set_noise(struct klx_labels *labels, const char *name, uint64_t *seed)
{
    static const char *const pieces[] = {"<!channel>", "@channel", "&", "```", "\n",
                                         "\x1b[2J",    "\xff",     "a", " ",   "\u20ac"};
    struct klx_buf noise = {0};
    for (uint64_t left = 1 + unit_random(seed, unit_random(seed, 2) ? 5 : 900); left > 0; left--)
        klx_buf_add_text(&noise, pieces[unit_random(seed, KLX_COUNT(pieces))]);
    klx_labels_set(labels, name, klx_buf_view(&noise));
    klx_buf_free(&noise);
}

static void any_text_gives_a_harmless_message_within_the_limits(void **state)
{
    static const char *const labels[] = {"alertname", "a", "b", "c", "d", "e", "f", "g", "h", "i"};
    static const char *const annotations[] = {
        "summary", "description", "samples", "runbook", "runbook_url", "episodes", "j",
        "k",       "l",           "m",       "n",       "o",           "p",
    };
    uint64_t seed = 1;
    for (unsigned round = 0; round < unit_rounds(12, 200); round++) {
        for (unsigned burst = round % 4 ? 2 : 60; burst > 0; burst--) {
            for (size_t i = 0; i < KLX_COUNT(labels); i++)
                set_noise(&alert->labels, labels[i], &seed);
            for (size_t i = 0; i < KLX_COUNT(annotations); i++)
                set_noise(&alert->annotations, annotations[i], &seed);
            stage_fire(stage, alert);
            if (burst == 1)
                stage_run(stage, 5 * KLX_SECOND);
            stage_end(stage, alert);
        }
        stage_run(stage, KLX_MINUTE);
    }
    assert_true(stage->posts.count > 20);
    KLX_EACH (post, stage->posts)
        assert_acceptable(post->body);
}

static void by_default_slack_gets_only_what_needs_a_person(void **state)
{
    assert_true(klx_receiver_wants(KLX_RECEIVER_SLACK, KLX_SEVERITY_WARNING));
    assert_false(klx_receiver_wants(KLX_RECEIVER_SLACK, KLX_SEVERITY_INFO));
    assert_true(klx_receiver_wants(KLX_RECEIVER_ALERTMANAGER, KLX_SEVERITY_INFO));
}

#define STAGED(test) cmocka_unit_test_setup_teardown(test, open_stage, strike)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(an_episode_is_two_messages_with_reminders_between),
        STAGED(reminders_and_resolves_can_be_turned_off),
        STAGED(an_unseen_episode_is_one_late_message),
        STAGED(episodes_found_while_catching_up_share_a_message),
        STAGED(a_restart_repeats_nothing),
        STAGED(a_few_alerts_go_singly_a_second_apart),
        STAGED(a_storm_is_one_digest_with_the_gravest_first),
        STAGED(retry_after_is_obeyed_even_at_a_stop),
        STAGED(a_permanent_error_is_not_retried_until_the_url_changes),
        STAGED(a_runbook_url_becomes_a_link_only_if_it_is_one),
        cmocka_unit_test(text_is_cut_between_characters_and_entities),
        cmocka_unit_test(text_stays_text_in_markdown_too),
        STAGED(any_text_gives_a_harmless_message_within_the_limits),
        STAGED(by_default_slack_gets_only_what_needs_a_person),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
