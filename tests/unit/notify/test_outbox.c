/* What holds for every kind of receiver: ceilings, routing, saved state, nothing lost. */
#include "stage.h"

static void set_number(struct klx_alert *alert, size_t number)
{
    char *text = klx_format("%zu", number);
    klx_labels_set(&alert->labels, "number", klx_str_of(text));
    free(text);
}

static void flood(size_t count, size_t bytes_each)
{
    struct stage *stage = stage_new(KLX_RECEIVER_WEBHOOK, 1);
    struct klx_alert *storm = stage_alert(stage, "Storm");
    char *filler = memset(klx_alloc(bytes_each + 1, 1), 'x', bytes_each);
    klx_labels_set(&storm->annotations, "description", klx_str_of(filler));
    for (size_t i = 0; i < count; i++) {
        set_number(storm, i);
        stage_fire(stage, storm);
    }
    struct klx_alert *rare = stage_alert(stage, "Rare");
    klx_labels_set(&rare->labels, "severity", KLX_STR("critical"));
    stage_fire(stage, rare);

    struct klx_receiver_stats stats = stage_stats(stage);
    assert_true(stats.dropped > 0);
    assert_int_equal(stats.alerts + stats.dropped, count + 1);
    assert_true(stats.alerts <= KLX_OUTBOX_MOST_ALERTS);
    assert_true(stats.alerts * bytes_each <= KLX_OUTBOX_MOST_BYTES);

    stage->servers[0].status = 500;
    stage_run(stage, 0);
    assert_string_equal(text_at(stage->posts.items[0].body, "commonLabels.alertname"), "Rare");
    free(filler);
    klx_alert_free(storm);
    klx_alert_free(rare);
    stage_free(stage);
}

static void a_storm_of_one_alert_pushes_out_no_other(void **state)
{
    flood(KLX_OUTBOX_MOST_ALERTS + 100, 10);
    flood(300, 32000);
}

static void a_change_of_routing_strands_nothing(void **state)
{
    struct stage *stage = stage_new(KLX_RECEIVER_WEBHOOK, 1);
    struct klx_alert *alert = stage_alert(stage, "Slow");
    klx_outbox_put(&stage->channel->outbox, alert, false, 0, stage_now(stage).mono);
    stage_run(stage, KLX_MINUTE);
    assert_int_equal(stage->posts.count, 0);

    stage_submit(stage, alert);
    stage_run(stage, KLX_MINUTE);
    alert->ends_at = stage_now(stage).wall;
    klx_outbox_put(&stage->channel->outbox, alert, false, 0, stage_now(stage).mono);
    stage_run(stage, KLX_MINUTE);
    assert_string_equal(text_at(last_accepted(stage, 0)->body, "status"), "resolved");
    assert_int_equal(time_at(last_accepted(stage, 0)->body, "alerts.0.endsAt"), 2 * KLX_MINUTE);
    klx_alert_free(alert);
    stage_free(stage);
}

/* The first saved form: "Slow", announced a minute ago. It must always load. */
static void the_first_saved_form_still_loads(void **state)
{
    static const char saved[] = "\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01" /* no clock */
                                "\x01\x46"                                 /* one entry */
                                "\x04Slow\x02\x09"
                                "alertname\x04Slow\x08severity\x07warning\x00"
                                "\x00\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01\x00\x00"
                                "\x00\x00\x01\x01\x00\x01\x80\xe0\xba\x84\xbf\x03"
                                "later!"; /* fields that a later release added */
    struct stage *stage = stage_new(KLX_RECEIVER_SLACK, 1);
    struct klx_decoder in = {.rest = {saved, sizeof saved - 1}};
    assert_true(klx_channel_load(stage->channel, &in, stage_now(stage).mono));
    stage_run(stage, 4 * KLX_HOUR);
    assert_int_equal(stage->posts.count, 1);
    assert_int_equal(last_accepted(stage, 0)->at, 4 * KLX_HOUR - KLX_MINUTE);
    stage_free(stage);
}

static void save_a_busy_outbox(enum klx_receiver_kind kind, struct klx_buf *out)
{
    struct stage *stage = stage_new(kind, 1);
    struct klx_alert *alert = stage_alert(stage, "A");
    for (size_t i = 0; i < 4; i++) {
        set_number(alert, i);
        stage_fire(stage, alert);
        stage_run(stage, KLX_SECOND);
        stage->servers[0].status = i ? DOWN : 200;
        if (i % 2)
            stage_end(stage, alert);
    }
    stage_run(stage, 0);
    klx_channel_save(stage->channel, stage_now(stage), out);
    klx_alert_free(alert);
    stage_free(stage);
}

static void damaged_state_does_no_harm(void **state)
{
    uint64_t seed = 2;
    unsigned refused = 0, rounds = unit_rounds(600, 30000);
    for (unsigned round = 0; round < rounds; round++) {
        enum klx_receiver_kind kind = round % 3;
        struct klx_buf saved = {0};
        save_a_busy_outbox(kind, &saved);
        for (uint64_t left = 1 + unit_random(&seed, 3); left > 0; left--)
            saved.data[unit_random(&seed, saved.len)] = (char)unit_random(&seed, 256);

        struct stage *stage = stage_new(kind, 1);
        struct klx_decoder in = {.rest = klx_buf_view(&saved)};
        refused += !klx_channel_load(stage->channel, &in, stage_now(stage).mono);
        klx_outbox_end_unclaimed(&stage->channel->outbox, stage_now(stage).wall);
        stage_run(stage, KLX_HOUR);
        assert_int_equal(stage_stats(stage).alerts, 0);
        stage_free(stage);
        klx_buf_free(&saved);
    }
    assert_in_range(refused, 1, rounds - 1);
}

/* Episodes, outages, restarts and steps of the wall clock, at random */

enum {
    LABEL_SETS = 3
};

struct episode {
    size_t set;
    klx_duration start;
};

/* What the accepted posts say of one label set. */
struct view {
    bool covered; /* the episode asked about was announced, in time or late */
    bool firing;  /* as of the last post */
};

static struct view view_of(const struct stage *stage, struct episode episode)
{
    struct view view = {0};
    KLX_EACH (post, stage->posts) {
        const cJSON *first = json_at(post->body, cJSON_IsArray(post->body) ? "0" : "alerts.0");
        for (const cJSON *alert = first; post->accepted && alert; alert = alert->next) {
            if (text_at(alert, "labels.number")[0] != (char)('0' + episode.set))
                continue;
            klx_duration start = time_at(alert, "startsAt");
            bool firing = text_at(alert, "status") ? !strcmp(text_at(alert, "status"), "firing")
                                                   : time_at(alert, "endsAt") > post->at;
            if (text_at(alert, "labels.late")) {
                view.covered |= firing && start <= episode.start &&
                                episode.start <= time_at(alert, "annotations.ended_at");
            } else {
                view.covered |= firing && llabs(start - episode.start) < KLX_SECOND;
                view.firing = firing;
            }
        }
    }
    return view;
}

static void disturb(struct stage *stage, struct klx_alert **alerts, uint64_t *seed)
{
    static const int statuses[] = {200, 200, DOWN, HANGS, 500};
    uint64_t choice = unit_random(seed, 8);
    if (choice < 5)
        stage->servers[unit_random(seed, stage->receiver.url_count)].status = statuses[choice];
    else if (choice == 5)
        stage->wall_error = ((klx_duration)unit_random(seed, 3) - 1) * KLX_HOUR *
                            klx_kind_of(&stage->receiver)->keeps_alerts;
    else if (choice == 6)
        klx_channel_hurry(stage->channel);
    else
        stage_restart(stage, (klx_duration)unit_random(seed, 1200) * KLX_SECOND);

    for (size_t i = 0; choice == 7 && i < LABEL_SETS; i++)
        if (klx_alert_firing(alerts[i]))
            stage_submit(stage, alerts[i]);
}

static void play(enum klx_receiver_kind kind, size_t replicas, uint64_t seed)
{
    struct stage *stage = stage_new(kind, replicas);
    struct klx_alert *alerts[LABEL_SETS];
    for (size_t i = 0; i < LABEL_SETS; i++) {
        alerts[i] = stage_alert(stage, "A");
        alerts[i]->ends_at = 0;
        set_number(alerts[i], i);
    }

    KLX_VEC(struct episode) episodes = {0};
    for (int step = 0; step < 60; step++) {
        size_t set = unit_random(&seed, LABEL_SETS * 2);
        if (set >= LABEL_SETS) {
            disturb(stage, alerts, &seed);
        } else if (klx_alert_firing(alerts[set])) {
            stage_end(stage, alerts[set]);
        } else {
            KLX_PUSH(episodes, (struct episode){set, stage->elapsed});
            stage_fire(stage, alerts[set]);
        }
        stage->elapsed += 2 * KLX_SECOND;
        if (unit_random(&seed, 4))
            stage_run(stage, (klx_duration)unit_random(&seed, 200) * KLX_SECOND);
    }
    for (size_t i = 0; i < replicas; i++)
        stage->servers[i].status = 200;
    stage_run(stage, 30 * KLX_MINUTE);

    KLX_EACH (episode, episodes) {
        struct view view = view_of(stage, *episode);
        assert_true(view.covered);
        assert_int_equal(view.firing, klx_alert_firing(alerts[episode->set]));
    }
    for (size_t i = 0; i < LABEL_SETS; i++)
        klx_alert_free(alerts[i]);
    free(episodes.items);
    stage_free(stage);
}

static void every_episode_is_announced_and_none_is_left_firing(void **state)
{
    for (unsigned round = 1; round <= unit_rounds(40, 3000); round++) {
        play(KLX_RECEIVER_ALERTMANAGER, 1 + round % 2, round);
        play(KLX_RECEIVER_WEBHOOK, 1, round);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_storm_of_one_alert_pushes_out_no_other),
        cmocka_unit_test(a_change_of_routing_strands_nothing),
        cmocka_unit_test(the_first_saved_form_still_loads),
        cmocka_unit_test(damaged_state_does_no_harm),
        cmocka_unit_test(every_episode_is_announced_and_none_is_left_firing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
