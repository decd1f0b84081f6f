/* What Alertmanager is told, and when. */
#include "stage.h"

#define SECOND KLX_SECOND
#define MINUTE KLX_MINUTE
#define HOUR KLX_HOUR

static struct stage *stage;
static struct klx_alert *alert;

static int with_replicas(size_t count)
{
    stage = stage_new(KLX_RECEIVER_ALERTMANAGER, count);
    alert = stage_alert(stage, "Slow");
    return 0;
}

static int one_replica(void **state)
{
    return with_replicas(1);
}

static int two_replicas(void **state)
{
    return with_replicas(2);
}

static int strike(void **state)
{
    klx_alert_free(alert);
    stage_free(stage);
    return 0;
}

/* How long after the post, on the server's clock, its first alert ends. */
static klx_duration ends_after(const struct post *post)
{
    return time_at(post->body, "0.endsAt") - post->at - stage->servers[post->replica].skew;
}

static void assert_near(klx_duration actual, klx_duration expected)
{
    if (llabs(actual - expected) >= SECOND)
        fail_msg("%s is not near %s", klx_duration_text(actual).text,
                 klx_duration_text(expected).text);
}

static void episode(klx_duration length)
{
    stage_fire(stage, alert);
    stage_run(stage, length);
    stage_end(stage, alert);
}

/* When the alert of this name was first posted as resolved. */
static klx_duration resolved_at(const char *name)
{
    KLX_EACH (post, stage->posts) {
        const cJSON *each;
        cJSON_ArrayForEach(each,
                           post->body) if (strcmp(text_at(each, "labels.alertname"), name) == 0 &&
                                           time_at(each, "endsAt") <= post->at) return post->at;
    }
    return KLX_NEVER;
}

static klx_duration cause_resolved_at(klx_duration symptom_lasts)
{
    struct klx_alert *symptom = stage_alert(stage, "Symptom");
    alert->incident = symptom->incident = klx_incident_id_of(KLX_STR("one"));
    klx_labels_set(&alert->annotations, "impact", KLX_STR("Symptom"));
    klx_labels_set(&symptom->annotations, "impact", KLX_STR("as its rule words it"));
    symptom->is_symptom = true;
    stage_fire(stage, symptom);
    episode(MINUTE);
    stage_run(stage, symptom_lasts - MINUTE);
    stage_end(stage, symptom);
    stage_run(stage, HOUR);
    klx_alert_free(symptom);
    return resolved_at("Slow");
}

static void a_cause_outlasts_its_symptoms(void **state)
{
    assert_in_range(cause_resolved_at(10 * MINUTE), 10 * MINUTE, 10 * MINUTE + 20 * SECOND);
    assert_int_equal(resolved_at("Symptom"), 10 * MINUTE);
}

static void a_symptom_that_goes_on_outlasts_its_cause(void **state)
{
    assert_int_equal(cause_resolved_at(HOUR), (6 + 15) * MINUTE);
}

static void without_a_hold_a_cause_ends_at_once(void **state)
{
    stage->receiver.hold = 0;
    stage_configure(stage);
    assert_int_equal(cause_resolved_at(10 * MINUTE), MINUTE);
}

static void firing_is_posted_at_once_and_every_minute(void **state)
{
    stage_fire(stage, alert);
    stage_run(stage, 10 * MINUTE);
    assert_int_equal(stage->posts.count, 11);
    for (size_t i = 0; i < stage->posts.count; i++) {
        const struct post *post = &stage->posts.items[i];
        assert_int_equal(post->at, (klx_duration)i * MINUTE);
        assert_int_equal(ends_after(post), 15 * MINUTE);
        assert_int_equal(time_at(post->body, "0.startsAt"), 0);
    }
    assert_int_equal(stage->checkpoints, 1);
}

static void only_new_text_brings_a_resend_forward(void **state)
{
    stage_fire(stage, alert);
    stage_run(stage, SECOND);
    stage_submit(stage, alert);
    stage_run(stage, 20 * SECOND);
    assert_int_equal(stage->posts.count, 1);

    klx_labels_set(&alert->annotations, "description", KLX_STR("worse"));
    stage_submit(stage, alert);
    stage_run(stage, 0);
    assert_string_equal(text_at(last_accepted(stage, 0)->body, "0.annotations.description"),
                        "worse");
}

static void a_short_episode_is_held_then_resolved_then_forgotten(void **state)
{
    episode(10 * SECOND);
    stage_run(stage, HOUR);
    KLX_EACH (post, stage->posts)
        assert_int_equal(ends_after(post), post->at < 6 * MINUTE ? 15 * MINUTE : -SECOND);
    assert_int_equal(stage->posts.items[6].at, 6 * MINUTE);
    assert_int_equal(last_accepted(stage, 0)->at, 10 * MINUTE);
    assert_int_equal(stage->checkpoints, 2);
    assert_int_equal(stage_stats(stage).alerts, 0);
}

static void an_idle_replica_is_visited_but_not_blamed(void **state)
{
    stage->servers[1].status = DOWN;
    stage_run(stage, 5 * MINUTE);
    assert_int_equal(stage->servers[0].requests, 3);
    assert_int_equal(stage->servers[1].requests, 3);
    assert_int_equal(stage->posts.count, 0);
    assert_false(stage_stats(stage).replicas[1].failing);
}

static void the_hold_counts_from_the_first_acceptance(void **state)
{
    stage->servers[0].status = DOWN;
    stage_fire(stage, alert);
    stage_run(stage, 20 * MINUTE);
    stage->servers[0].status = 200;
    stage_run(stage, MINUTE);
    stage_end(stage, alert);
    stage_run(stage, 5 * MINUTE);
    assert_true(ends_after(last_accepted(stage, 0)) > 0);
    stage_run(stage, 16 * SECOND);
    assert_true(ends_after(last_accepted(stage, 0)) < 0);
}

static void firing_again_cancels_a_pending_resolve(void **state)
{
    episode(MINUTE);
    stage_run(stage, MINUTE);
    stage_fire(stage, alert);
    stage_run(stage, HOUR);
    KLX_EACH (post, stage->posts)
        assert_int_equal(ends_after(post), 15 * MINUTE);
}

static void an_episode_within_an_outage_is_posted_late_and_never_resolved(void **state)
{
    stage->servers[0].status = DOWN;
    episode(2 * MINUTE);
    stage_run(stage, HOUR);
    stage->servers[0].status = 200;
    stage_run(stage, HOUR);

    klx_duration first = stage->posts.items[0].at;
    KLX_EACH (post, stage->posts) {
        assert_int_equal(cJSON_GetArraySize(post->body), 1);
        assert_string_equal(text_at(post->body, "0.labels.late"), "true");
        assert_int_equal(time_at(post->body, "0.startsAt"), 0);
        assert_int_equal(time_at(post->body, "0.annotations.ended_at"), 2 * MINUTE);
        assert_int_equal(time_at(post->body, "0.endsAt"), first + 6 * MINUTE);
        assert_true(ends_after(post) > 0);
    }
    assert_int_equal(stage_stats(stage).alerts, 0);
}

static void several_unseen_episodes_make_one_report(void **state)
{
    stage->servers[0].status = DOWN;
    for (int i = 0; i < 3; i++) {
        episode(MINUTE);
        stage_run(stage, 9 * MINUTE);
    }
    stage_fire(stage, alert);
    stage->servers[0].status = 200;
    stage_run(stage, 15 * SECOND);

    const cJSON *body = last_accepted(stage, 0)->body;
    assert_int_equal(cJSON_GetArraySize(body), 2);
    assert_string_equal(text_at(body, "0.annotations.episodes"), "3");
    assert_int_equal(time_at(body, "0.startsAt"), 0);
    assert_int_equal(time_at(body, "0.annotations.ended_at"), 21 * MINUTE);
    assert_null(text_at(body, "1.labels.late"));
    assert_int_equal(time_at(body, "1.startsAt"), 30 * MINUTE);
}

static void an_episode_that_ends_while_its_post_is_under_way_is_not_late(void **state)
{
    struct klx_alert *other = stage_alert(stage, "Other");
    stage_fire(stage, other);
    stage_run(stage, SECOND);
    stage->servers[0].status = HANGS;
    episode(SECOND);
    stage_run(stage, SECOND);
    stage->servers[0].status = 200;
    stage_run(stage, 10 * MINUTE);
    assert_int_equal(stage_stats(stage).late, 0);
    klx_alert_free(other);
}

static void an_end_submitted_twice_is_not_a_second_episode(void **state)
{
    episode(10 * MINUTE);
    stage_run(stage, SECOND);
    stage_submit(stage, alert);
    stage_run(stage, MINUTE);
    assert_int_equal(stage_stats(stage).late, 0);
}

static void a_returning_replica_gets_current_state_only(void **state)
{
    stage->servers[1].status = DOWN;
    episode(7 * MINUTE);
    struct klx_alert *missed = stage_alert(stage, "Missed");
    stage_end(stage, missed);
    stage_run(stage, MINUTE);
    assert_false(stage_stats(stage).failing);
    assert_true(stage_stats(stage).replicas[1].failing);

    stage->servers[1].status = 200;
    stage_run(stage, HOUR);
    assert_true(count_accepted(stage, 1) > 0);
    KLX_EACH (post, stage->posts) {
        if (post->replica == 1) {
            assert_int_equal(cJSON_GetArraySize(post->body), 1);
            assert_string_equal(text_at(post->body, "0.labels.alertname"), "Slow");
            assert_true(ends_after(post) < 0);
        }
    }
    klx_alert_free(missed);
}

static void a_hanging_replica_holds_up_no_other(void **state)
{
    stage->servers[0].status = HANGS;
    episode(10 * MINUTE);
    stage_run(stage, 0);
    assert_int_equal(stage->posts.items[0].at, 0);
    assert_int_equal(ends_after(last_accepted(stage, 1)), -SECOND);
    assert_true(stage_stats(stage).replicas[0].failing);
}

static void failures_back_off_and_end_without_an_alert(void **state)
{
    stage->servers[1].status = 500;
    episode(MINUTE);
    assert_in_range(stage->servers[1].requests, 8, 10);
    stage_run(stage, HOUR);
    assert_int_equal(stage_stats(stage).alerts, 0);
    assert_true(stage_stats(stage).replicas[1].failing);

    stage->servers[1].status = 200;
    stage_run(stage, 15 * SECOND);
    assert_false(stage_stats(stage).replicas[1].failing);
}

static void each_replica_is_posted_to_by_its_own_clock(void **state)
{
    stage->servers[0].skew = HOUR + 300 * KLX_MILLISECOND;
    stage->servers[1].skew = -HOUR;
    stage_fire(stage, alert);
    for (int i = 0; i < 10; i++) {
        stage_run(stage, MINUTE);
        stage->wall_error = (i % 3 - 1) * 5 * HOUR;
    }
    stage_end(stage, alert);
    stage_run(stage, MINUTE);
    KLX_EACH (post, stage->posts) {
        klx_duration ends = ends_after(post);
        assert_near(ends, ends > 0 ? 15 * MINUTE : -SECOND);
        assert_true(time_at(post->body, "0.startsAt") <= time_at(post->body, "0.endsAt"));
    }
    assert_true(ends_after(last_accepted(stage, 0)) < 0);
    assert_true(ends_after(last_accepted(stage, 1)) < 0);
}

static void a_step_of_its_clock_is_corrected_at_once(void **state)
{
    stage_fire(stage, alert);
    stage_run(stage, 30 * SECOND);
    stage->servers[0].skew = HOUR;
    stage_run(stage, 30 * SECOND);
    assert_int_equal(stage->posts.count, 3);
    assert_near(ends_after(last_accepted(stage, 0)), 15 * MINUTE);
}

static void a_start_in_the_future_is_clamped_once(void **state)
{
    stage->receiver.hold = 0;
    stage_configure(stage);
    alert->starts_at += 9 * HOUR;
    stage_submit(stage, alert);
    stage_run(stage, 0);
    alert->ends_at = alert->starts_at;
    stage_submit(stage, alert);
    stage_run(stage, 2 * MINUTE);
    assert_int_equal(time_at(stage->posts.items[0].body, "0.startsAt"), 0);
    assert_int_equal(time_at(stage->posts.items[1].body, "0.startsAt"), -SECOND);
    assert_int_equal(time_at(stage->posts.items[1].body, "0.endsAt"), -SECOND);
    assert_int_equal(time_at(last_accepted(stage, 0)->body, "0.startsAt"), 0);
}

static void a_heartbeat_lives_only_while_it_is_refreshed(void **state)
{
    for (int i = 0; i < 3; i++) {
        klx_outbox_put(&stage->channel->outbox, alert, true, 3 * MINUTE, stage_now(stage).mono);
        stage_run(stage, 90 * SECOND);
    }
    stage_run(stage, HOUR);
    assert_int_equal(stage->posts.count, 3);
    KLX_EACH (post, stage->posts)
        assert_int_equal(ends_after(post), 3 * MINUTE);
    assert_int_equal(stage->checkpoints, 0);
    assert_int_equal(stage_stats(stage).alerts, 0);
}

static void a_refused_alert_poisons_no_other_and_is_given_up_on(void **state)
{
    stage->servers[0].poison = "Poison";
    struct klx_alert *poison = stage_alert(stage, "Poison");
    stage_end(stage, poison);
    stage->elapsed += SECOND;
    stage_fire(stage, alert);
    stage_run(stage, SECOND);
    assert_int_equal(cJSON_GetArraySize(stage->posts.items[0].body), 2);
    assert_string_equal(text_at(last_accepted(stage, 0)->body, "0.labels.alertname"), "Slow");

    stage_run(stage, HOUR);
    assert_int_equal(stage->posts.count - count_accepted(stage, 0), 10);
    assert_int_equal(stage_stats(stage).rejected, 1);
    assert_int_equal(stage_stats(stage).alerts, 1);
    klx_alert_free(poison);
}

static void batches_are_bounded_and_critical_alerts_go_first(void **state)
{
    for (int i = 0; i < 200; i++) {
        char *number = klx_format("%d", i);
        klx_labels_set(&alert->labels, "number", klx_str_of(number));
        klx_labels_set(&alert->labels, "severity", klx_str_of(i == 199 ? "critical" : "warning"));
        stage_fire(stage, alert);
        free(number);
    }
    stage_run(stage, 0);
    assert_int_equal(stage->posts.count, 4);
    assert_int_equal(cJSON_GetArraySize(stage->posts.items[0].body), 64);
    assert_string_equal(text_at(stage->posts.items[0].body, "0.labels.number"), "199");
    assert_string_equal(text_at(stage->posts.items[0].body, "1.labels.number"), "0");
}

static void a_stop_posts_what_fires_in_spite_of_backoff(void **state)
{
    stage_fire(stage, alert);
    stage->servers[1].status = DOWN;
    stage_run(stage, 50 * SECOND);
    stage->servers[1].status = 200;
    klx_channel_hurry(stage->channel);
    stage_run(stage, 0);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(last_accepted(stage, i)->at, 50 * SECOND);
        assert_int_equal(ends_after(last_accepted(stage, i)), 15 * MINUTE);
    }
}

static void a_reload_keeps_what_each_url_was_told(void **state)
{
    stage_fire(stage, alert);
    stage_run(stage, SECOND);
    stage->receiver.urls[0] = stage->receiver.urls[1];
    stage->receiver.urls[1] = stage->receiver.urls[2];
    stage_configure(stage);
    stage_run(stage, SECOND);
    assert_int_equal(stage->posts.count, 3);
    assert_int_equal(stage->posts.items[2].replica, 1);
}

static void a_restart_keeps_the_hold_whatever_the_wall_clock_does(void **state)
{
    episode(MINUTE);
    stage_restart(stage, 2 * MINUTE);
    stage->wall_error = 7 * HOUR;
    stage_run(stage, 3 * MINUTE - 2 * SECOND);
    assert_true(ends_after(last_accepted(stage, 0)) > 0);
    stage_run(stage, 4 * SECOND);
    assert_true(ends_after(last_accepted(stage, 0)) < 0);
}

static void an_alert_that_ended_during_a_long_stop_does_not_fire_again(void **state)
{
    stage_fire(stage, alert);
    stage_run(stage, SECOND);
    stage_restart(stage, HOUR);
    stage_run(stage, 5 * SECOND);
    stage_end(stage, alert);
    stage_run(stage, 0);
    assert_int_equal(stage->posts.count, 2);
    assert_int_equal(ends_after(last_accepted(stage, 0)), -SECOND);
}

static void a_loaded_alert_that_nobody_claims_is_resolved(void **state)
{
    struct klx_alert *orphan = stage_alert(stage, "Orphan");
    stage_fire(stage, alert);
    stage_fire(stage, orphan);
    stage_run(stage, 10 * MINUTE);
    stage_restart(stage, SECOND);
    stage_submit(stage, alert);
    klx_outbox_end_unclaimed(&stage->channel->outbox, stage_now(stage).wall);
    stage_run(stage, 0);

    const struct post *post = last_accepted(stage, 0);
    assert_int_equal(ends_after(post), 15 * MINUTE);
    assert_string_equal(text_at(post->body, "1.labels.alertname"), "Orphan");
    assert_int_equal(time_at(post->body, "1.endsAt"), post->at - SECOND);
    klx_alert_free(orphan);
}

#define WITH(replicas, test) cmocka_unit_test_setup_teardown(test, replicas, strike)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH(one_replica, firing_is_posted_at_once_and_every_minute),
        WITH(one_replica, only_new_text_brings_a_resend_forward),
        WITH(one_replica, a_short_episode_is_held_then_resolved_then_forgotten),
        WITH(one_replica, a_cause_outlasts_its_symptoms),
        WITH(one_replica, a_symptom_that_goes_on_outlasts_its_cause),
        WITH(one_replica, without_a_hold_a_cause_ends_at_once),
        WITH(one_replica, the_hold_counts_from_the_first_acceptance),
        WITH(one_replica, firing_again_cancels_a_pending_resolve),
        WITH(one_replica, an_episode_within_an_outage_is_posted_late_and_never_resolved),
        WITH(one_replica, several_unseen_episodes_make_one_report),
        WITH(one_replica, an_episode_that_ends_while_its_post_is_under_way_is_not_late),
        WITH(one_replica, an_end_submitted_twice_is_not_a_second_episode),
        WITH(two_replicas, a_returning_replica_gets_current_state_only),
        WITH(two_replicas, a_hanging_replica_holds_up_no_other),
        WITH(two_replicas, failures_back_off_and_end_without_an_alert),
        WITH(two_replicas, an_idle_replica_is_visited_but_not_blamed),
        WITH(two_replicas, each_replica_is_posted_to_by_its_own_clock),
        WITH(one_replica, a_step_of_its_clock_is_corrected_at_once),
        WITH(one_replica, a_start_in_the_future_is_clamped_once),
        WITH(one_replica, a_heartbeat_lives_only_while_it_is_refreshed),
        WITH(one_replica, a_refused_alert_poisons_no_other_and_is_given_up_on),
        WITH(one_replica, batches_are_bounded_and_critical_alerts_go_first),
        WITH(two_replicas, a_stop_posts_what_fires_in_spite_of_backoff),
        WITH(two_replicas, a_reload_keeps_what_each_url_was_told),
        WITH(one_replica, a_restart_keeps_the_hold_whatever_the_wall_clock_does),
        WITH(one_replica, an_alert_that_ended_during_a_long_stop_does_not_fire_again),
        WITH(one_replica, a_loaded_alert_that_nobody_claims_is_resolved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
