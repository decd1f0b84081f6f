/* What the merger keeps of nodes that come and go. tests/simulation has the rest. */
#include "klaxon/base/codec.h"
#include "klaxon/pipeline/merger.h"
#include "unit.h"

#define START (1700000000 * KLX_SECOND)

static const struct klx_rule_text file = {
    "test.yaml",
    KLX_STR_INIT("rules: [{alert: Twice, event: log, scope: node, keep_firing_for: 1d,"
                 " count: {at_least: 2, within: 1m}}]"),
};

static void count_alert(void *context, struct klx_alert *alert, enum klx_change change)
{
    ++*(size_t *)context;
    klx_alert_free(alert);
}

/* A node logs so many records, and is gone. */
static void pass_through(struct klx_merger *merger, struct klx_engine_options options, size_t node,
                         size_t records)
{
    struct klx_labels labels = {0};
    char *name = klx_format("node-%zu", node);
    klx_labels_set(&labels, "node", klx_str_of(name));
    options.labels = &labels;
    struct klx_merger_member member = {klx_engine_new(&options), node, .read_to = KLX_NEVER};
    for (size_t i = 0; i < records; i++) {
        struct klx_event event;
        klx_event_init(&event, KLX_TYPE_LOG, START, NULL, NULL);
        klx_engine_feed(member.engine, &event);
    }
    klx_merger_flush(merger, &(struct klx_merger_members){&member, 1, 1},
                     (struct klx_clocks){.wall = START});
    klx_engine_free(member.engine);
    klx_labels_free(&labels);
    free(name);
}

static void nodes_that_are_gone_are_forgotten_unless_they_fire(void **state)
{
    struct klx_diagnostics diagnostics = {0};
    struct klx_ruleset *rules = klx_ruleset_load(
        &(struct klx_rule_sources){.no_builtin_rules = true, .texts = {&file, 1}}, &diagnostics);
    assert_non_null(rules);
    size_t alerts = 0;
    struct klx_engine_options options = {.rules = rules, .sink = count_alert, .context = &alerts};
    struct klx_merger *merger = klx_merger_new(&options);
    for (size_t node = 0; node < 1200; node++)
        pass_through(merger, options, node, node == 0 ? 2 : 1);

    struct klx_buf saved = {0};
    klx_merger_save(merger, &saved);
    assert_in_range(klx_get_uint(&(struct klx_decoder){.rest = klx_buf_view(&saved)}), 1024, 1025);
    klx_merger_each_firing(merger, count_alert, &alerts);
    assert_int_equal(alerts, 1);

    klx_buf_free(&saved);
    klx_merger_free(merger);
    klx_ruleset_free(rules);
    klx_diagnostics_free(&diagnostics);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_that_are_gone_are_forgotten_unless_they_fire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
