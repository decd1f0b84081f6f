/* The main loop: what is done in each iteration, and when the next is due. */
#include <malloc.h>

#include "daemon.h"
#include "daemon/state/checkpoint.h"
#include "klaxon/base/clock.h"
#include "klaxon/base/log.h"
#include "klaxon/report/style.h"

/* A start counts as over by then even if a flood keeps the logs from being read to their end. */
#define CATCH_UP_WITHIN (20 * KLX_SECOND)

#define REVIEW_EVERY KLX_SECOND                /* at most, while things happen */
#define REVIEW_OUTBOXES_EVERY (5 * KLX_SECOND) /* a failed delivery sends no wakeup */

/* Checkpoints share a disk with etcd. Reading alone is worth one only now and then, since it can be
 * done again, and the larger they are the rarer they come. */
#define CHECKPOINT_READING_AFTER KLX_MINUTE
#define CHECKPOINT_GAP KLX_SECOND /* on average */
#define CHECKPOINT_GAP_PER_BYTE (2 * KLX_MICROSECOND)

/* A message is repeated after a crash until its delivery has been saved, so that checkpoint must
 * not have to wait behind the one for the alert itself. */
enum {
    CHECKPOINTS_IN_A_ROW = 3
};

static bool is_due(klx_mono deadline, struct klx_clocks now)
{
    return klx_mono_reached(now.mono, deadline);
}

static void bring_forward(klx_mono *deadline, klx_mono to)
{
    *deadline = klx_mono_earlier(*deadline, to);
}

/* Tells the rules about klaxon's own health. */
static void review(struct klx_daemon *daemon, struct klx_clocks now)
{
    struct klx_notifier_stats receivers = klx_notifier_stats(daemon->router.notifier);
    struct klx_facts facts = {&daemon->sources, &receivers, daemon->settings.problem,
                              daemon->caught_up};
    klx_self_monitor_review(&daemon->monitor, &facts, now);

    daemon->sources.merger.due = now.mono; /* rules across logs may want the review's events */
    daemon->last_review = now.mono;
    daemon->review_due = KLX_MONO_NEVER;
    KLX_EACH (receiver, receivers) {
        if (receiver->alerts || receiver->failing)
            daemon->review_due = klx_mono_add(now.mono, REVIEW_OUTBOXES_EVERY);
    }
    klx_notifier_stats_free(&receivers);
}

static void review_soon(struct klx_daemon *daemon)
{
    bring_forward(&daemon->review_due, klx_mono_add(daemon->last_review, REVIEW_EVERY));
}

/* Passes on what the engines have found. */
static void dispatch(struct klx_daemon *daemon, struct klx_clocks now)
{
    KLX_VEC(const struct klx_labels *) origins = {0};
    KLX_EACH (origin, daemon->sources.origins) {
        const struct klx_engine *engine;
        for (size_t i = 0; (engine = klx_origin_engine((*origin)->pipeline, i)); i++)
            KLX_PUSH(origins, klx_engine_labels(engine));
    }
    struct klx_incident_context context = {daemon->settings.config->rules,
                                           {origins.items, origins.count}};
    klx_router_dispatch(&daemon->router, &context, now.mono);
    free(origins.items);
}

/* Gives the outboxes the present text of all that fires. */
static void refresh(struct klx_daemon *daemon, struct klx_clocks now)
{
    klx_daemon_each_firing(daemon, klx_router_take, &daemon->router);
    dispatch(daemon, now);
    klx_router_refresh_incidents(&daemon->router);
    daemon->refresh_due = klx_mono_add(now.mono, klx_router_refresh_interval(&daemon->router));
    review_soon(daemon);
}

/* A token bucket: each checkpoint puts the next off by a gap, and idle time saves up a few. */
static void spend_allowance(struct klx_daemon *daemon, size_t bytes, klx_mono now)
{
    klx_duration gap = CHECKPOINT_GAP + (klx_duration)bytes * CHECKPOINT_GAP_PER_BYTE;
    klx_mono fully_rested = klx_mono_add(now, -(CHECKPOINTS_IN_A_ROW - 1) * gap);
    daemon->checkpoint_allowed =
        klx_mono_add(klx_mono_later(daemon->checkpoint_allowed, fully_rested), gap);
}

static void checkpoint_soon(struct klx_daemon *daemon)
{
    bring_forward(&daemon->checkpoint_due, daemon->checkpoint_allowed);
}

static void write_checkpoint(struct klx_daemon *daemon, struct klx_clocks now)
{
    daemon->checkpoint_due = KLX_MONO_NEVER;
    if (!daemon->store)
        return;
    struct klx_buf file = {0};
    klx_checkpoint_begin(&file);
    size_t section = klx_checkpoint_open_section(&file, "sources");
    klx_sources_save(&daemon->sources, now, &file);
    klx_close_section(&file, section);
    section = klx_checkpoint_open_section(&file, "self");
    klx_self_monitor_save(&daemon->monitor, now, &file);
    klx_close_section(&file, section);
    section = klx_checkpoint_open_section(&file, "incidents");
    klx_incident_tracker_save(daemon->router.incidents, now.mono, &file);
    klx_close_section(&file, section);
    section = klx_checkpoint_open_section(&file, "outboxes");
    klx_notifier_save(daemon->router.notifier, &file);
    klx_close_section(&file, section);
    klx_checkpoint_seal(&file);

    spend_allowance(daemon, file.len, now.mono);
    klx_store_write(daemon->store, &file);
}

static void load_checkpoint(struct klx_daemon *daemon, klx_str file, struct klx_clocks now)
{
    bool whole = klx_sources_load(&daemon->sources, klx_checkpoint_section(file, "sources"), now);
    whole &= klx_self_monitor_load(&daemon->monitor, klx_checkpoint_section(file, "self"), now);
    whole &= klx_incident_tracker_load(daemon->router.incidents,
                                       klx_checkpoint_section(file, "incidents"), now.mono);
    whole &= klx_notifier_load(daemon->router.notifier, klx_checkpoint_section(file, "outboxes"));
    if (!whole)
        klx_store_set_aside(daemon->store);
}

static void configure_origins(struct klx_daemon *daemon, const struct klx_settings *settings,
                              struct klx_clocks now)
{
    klx_self_monitor_configure(&daemon->monitor, settings->config);
    daemon->review_due = now.mono;
    daemon->sources.merger.own = NULL; /* it has the new rules before the others do */
    klx_sources_configure(&daemon->sources, settings->config, settings->secrets, now);
    daemon->sources.merger.own = daemon->monitor.origin;
}

static void log_summary(const char *occasion, const struct klx_config *config)
{
    struct klx_buf text = {0};
    klx_add_counted(&text, config->rules->rules.count, "rule");
    klx_buf_add_text(&text, ", ");
    klx_add_counted(&text, config->sources.count, "source");
    klx_buf_add_text(&text, ", ");
    klx_add_counted(&text, config->receivers.count, "receiver");
    klx_log(KLX_LOG_INFO, "%s: %s", occasion, klx_buf_text(&text));
    klx_buf_free(&text);
}

static void warn_if_changed(const char *key, const char *was, const char *is)
{
    if (!klx_str_equal(klx_str_of(was), klx_str_of(is)))
        klx_log(KLX_LOG_WARNING, "the change of `%s` takes effect at the next start", key);
}

/* Puts in force what the reloader has read, if anything. */
static void take_reload(struct klx_daemon *daemon, struct klx_clocks now)
{
    struct klx_settings next, *old = &daemon->settings;
    if (!klx_reloader_take(daemon->reloader, &next))
        return;
    bool is_new = next.config != NULL;
    if (is_new) {
        warn_if_changed("state_dir", old->config->state_dir, next.config->state_dir);
        warn_if_changed("listen", old->config->listen, next.config->listen);
    } else {
        next.config = old->config;
        old->config = NULL;
    }
    if (!next.secrets) {
        next.secrets = old->secrets;
        old->secrets = NULL;
    }

    klx_router_configure(&daemon->router, next.config, next.secrets);
    configure_origins(daemon, &next, now);
    klx_settings_free(old);
    daemon->settings = next;
    if (daemon->server)
        klx_server_set_access(daemon->server, klx_daemon_page_access(daemon));
    daemon->refresh_due = now.mono; /* for a receiver that is new */
    daemon->reloads++;
    daemon->failed_reloads += next.problem != NULL;
    checkpoint_soon(daemon);
    if (is_new)
        log_summary(next.problem ? "reloaded in part" : "reloaded", next.config);
    else
        klx_log(KLX_LOG_ERROR, "the reload failed; the previous config and rules stay in force");
}

static void finish_catching_up(struct klx_daemon *daemon, struct klx_clocks now)
{
    daemon->caught_up = true;
    review(daemon, now);
    klx_live_origin_tick(daemon->monitor.origin, now);
    refresh(daemon, now);
    klx_incident_tracker_caught_up(daemon->router.incidents, now);
    dispatch(daemon, now);
    klx_notifier_caught_up(daemon->router.notifier);
    write_checkpoint(daemon, now);
    if (daemon->server)
        klx_server_set_ready(daemon->server);
    malloc_trim(0); /* of what loading the rules and catching up have left free */
    log_summary("ready", daemon->settings.config);
}

static void iterate(struct klx_daemon *daemon, struct klx_clocks now)
{
    if (klx_sources_step(&daemon->sources, now)) {
        review_soon(daemon);
        bring_forward(&daemon->checkpoint_due, klx_mono_add(now.mono, CHECKPOINT_READING_AFTER));
    }
    bool stalled = klx_sources_stalled_since(&daemon->sources, now.mono).ns != 0;
    if (stalled != daemon->router.reading_stalled)
        review_soon(daemon);
    daemon->router.reading_stalled = stalled;
    if (is_due(daemon->review_due, now))
        review(daemon, now);
    klx_live_origin_tick(daemon->monitor.origin, now);
    if (!daemon->caught_up && (daemon->sources.inputs.logs.caught_up ||
                               is_due(klx_mono_add(daemon->started.mono, CATCH_UP_WITHIN), now)))
        finish_catching_up(daemon, now);
    if (is_due(daemon->refresh_due, now))
        refresh(daemon, now);
    if (is_due(klx_router_deadline(&daemon->router), now))
        dispatch(daemon, now);

    const struct klx_router *router = &daemon->router;
    uint64_t changes = router->fired + router->resolved + router->incident_news;
    if (atomic_exchange(&daemon->delivered, false) || changes != daemon->changes_seen) {
        daemon->changes_seen = changes;
        checkpoint_soon(daemon);
        review_soon(daemon);
        if (daemon->caught_up)
            bring_forward(&daemon->refresh_due,
                          klx_mono_add(now.mono, klx_router_refresh_interval(router)));
    }
    if (is_due(daemon->checkpoint_due, now))
        write_checkpoint(daemon, now);
    if (daemon->server)
        klx_daemon_publish_pages(daemon);
}

/* To /healthz, a stall of the logs' thread counts like one of this loop. */
static void set_busy(const struct klx_daemon *daemon, klx_mono since)
{
    klx_mono stalled = klx_sources_stalled_since(&daemon->sources, daemon->sources.now.mono);
    if (daemon->server)
        klx_server_set_busy(daemon->server, stalled.ns ? stalled : since);
}

void klx_daemon_prepare(struct klx_daemon *daemon, klx_str checkpoint)
{
    daemon->started = klx_clock_now();
    daemon->refresh_due = daemon->checkpoint_due = KLX_MONO_NEVER;
    daemon->sources = (struct klx_sources){
        .sink = klx_router_take, .context = &daemon->router, .wakeup = daemon->wakeup};
    daemon->monitor =
        (struct klx_self_monitor){.sink = klx_router_take, .context = &daemon->router};
    if (checkpoint.len)
        load_checkpoint(daemon, checkpoint, daemon->started);
    configure_origins(daemon, &daemon->settings, daemon->started);
}

klx_mono klx_daemon_step(struct klx_daemon *daemon, struct klx_clocks now)
{
    take_reload(daemon, now);
    if (klx_resolver_take_change(daemon->router.resolver))
        klx_router_update_receivers(&daemon->router, daemon->settings.secrets);
    iterate(daemon, now);

    klx_mono deadline = klx_mono_earlier(daemon->monitor.origin->due, daemon->review_due);
    bring_forward(&deadline, daemon->refresh_due);
    bring_forward(&deadline, klx_router_deadline(&daemon->router));
    bring_forward(&deadline, daemon->checkpoint_due);
    return deadline;
}

void klx_daemon_run(struct klx_daemon *daemon)
{
    while (!klx_posix_signals_stopping(daemon->signals)) {
        struct klx_clocks now = klx_clock_now();
        set_busy(daemon, now.mono);
        if (klx_posix_signals_take_reload(daemon->signals))
            klx_reloader_ask(daemon->reloader);
        klx_mono deadline = klx_daemon_step(daemon, now);
        if (klx_sources_ended(&daemon->sources))
            break;
        set_busy(daemon, (klx_mono){0});
        klx_sources_wait(&daemon->sources, deadline);
    }
}

void klx_daemon_flush(struct klx_daemon *daemon, klx_duration patience)
{
    klx_mono deadline = klx_mono_add(klx_clock_mono(), patience);
    klx_sources_stop(&daemon->sources, klx_clock_now());
    refresh(daemon, klx_clock_now());
    /* An all-clear can go on waiting if there is a next start that will know of it. */
    klx_incident_tracker_hurry(daemon->router.incidents,
                               !daemon->store || klx_sources_ended(&daemon->sources));
    dispatch(daemon, klx_clock_now());
    klx_notifier_flush(daemon->router.notifier, klx_mono_since(deadline, klx_clock_mono()));
    write_checkpoint(daemon, klx_clock_now());
}
