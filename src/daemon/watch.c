/* The reading loop, its start and its end. */
#include "klaxon/daemon/watch.h"

#include <inttypes.h>
#include <malloc.h>
#include <unistd.h>

#include "checkpoint.h"
#include "daemon.h"
#include "klaxon/base/clock.h"
#include "klaxon/base/log.h"
#include "klaxon/report/style.h"
#include "worker.h"

/* A start counts as over by then even if a flood keeps the logs from being read to their end. */
#define CATCH_UP_WITHIN (20 * KLX_SECOND)

#define REVIEW_EVERY KLX_SECOND                /* at most, while things happen */
#define REVIEW_OUTBOXES_EVERY (5 * KLX_SECOND) /* a failed delivery rings no bell */

/* Checkpoints share a disk with etcd. Reading alone is worth one only now and then, since it can be
 * done again, and the larger they are the rarer they come. */
#define CHECKPOINT_READING_AFTER KLX_MINUTE
#define CHECKPOINT_GAP KLX_SECOND /* on average */
#define CHECKPOINT_GAP_PER_BYTE (10 * KLX_MICROSECOND)

/* A message is repeated after a crash until its delivery has been saved, so that checkpoint must
 * not have to wait behind the one for the alert itself. */
enum {
    CHECKPOINTS_IN_A_ROW = 3
};

/* When each part of a stop is given up on, counted from its start and well before KLX_EXIT_WITHIN.
 */
#define FLUSH_BY (2000 * KLX_MILLISECOND)
#define RELOADER_BY (2200 * KLX_MILLISECOND)
#define STORE_BY (3000 * KLX_MILLISECOND)
#define STDOUT_BY (3300 * KLX_MILLISECOND)
#define STDERR_BY (3600 * KLX_MILLISECOND)

/* The end of a pipe is in no such hurry. */
#define FLUSH_AT_END_WITHIN KLX_MINUTE

static bool is_due(klx_mono deadline, struct klx_clocks now)
{
    return klx_mono_reached(now.mono, deadline);
}

static void bring_forward(klx_mono *deadline, klx_mono to)
{
    *deadline = klx_mono_earlier(*deadline, to);
}

void klx_daemon_each_firing(struct klx_daemon *daemon, klx_alert_sink *sink, void *context)
{
    klx_sources_each_firing(&daemon->sources, sink, context);
    klx_live_each_firing(daemon->self.origin, sink, context);
}

static void review(struct klx_daemon *daemon, struct klx_clocks now)
{
    struct klx_notifier_stats receivers = klx_notifier_stats(daemon->router.notifier);
    struct klx_facts facts = {&daemon->sources, &receivers, daemon->settings.problem,
                              daemon->caught_up};
    klx_self_review(&daemon->self, &facts, now);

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

static void refresh(struct klx_daemon *daemon, struct klx_clocks now)
{
    klx_daemon_each_firing(daemon, klx_router_take, &daemon->router);
    daemon->refresh_due = klx_mono_add(now.mono, klx_router_refresh_interval(&daemon->router));
    review_soon(daemon);
}

static void write_checkpoint(struct klx_daemon *daemon, struct klx_clocks now)
{
    daemon->checkpoint_due = KLX_MONO_NEVER;
    if (!daemon->store)
        return;
    struct klx_buf file = {0}, section = {0};
    klx_checkpoint_begin(&file);
    klx_sources_save(&daemon->sources, now, &section);
    klx_checkpoint_add(&file, "sources", &section);
    klx_self_save(&daemon->self, now, &section);
    klx_checkpoint_add(&file, "self", &section);
    klx_notifier_save(daemon->router.notifier, &section);
    klx_checkpoint_add(&file, "outboxes", &section);
    klx_checkpoint_seal(&file);

    klx_duration gap = CHECKPOINT_GAP + (klx_duration)file.len * CHECKPOINT_GAP_PER_BYTE;
    klx_mono rested = klx_mono_add(now.mono, -(CHECKPOINTS_IN_A_ROW - 1) * gap);
    daemon->checkpoint_allowed =
        klx_mono_add(klx_mono_later(daemon->checkpoint_allowed, rested), gap);
    klx_store_write(daemon->store, &file);
}

static void load_checkpoint(struct klx_daemon *daemon, klx_str file, struct klx_clocks now)
{
    bool whole = klx_sources_load(&daemon->sources, klx_checkpoint_section(file, "sources"), now);
    whole &= klx_self_load(&daemon->self, klx_checkpoint_section(file, "self"), now);
    whole &= klx_notifier_load(daemon->router.notifier, klx_checkpoint_section(file, "outboxes"));
    if (!whole)
        klx_store_set_aside(daemon->store);
}

static bool configure_origins(struct klx_daemon *daemon, const struct klx_settings *settings,
                              struct klx_clocks now, struct klx_error *error)
{
    klx_self_configure(&daemon->self, settings->config);
    daemon->review_due = now.mono;
    return klx_sources_configure(&daemon->sources, settings->config, settings->secrets, now, error);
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

static bool take_reload(struct klx_daemon *daemon, struct klx_clocks now, struct klx_error *error)
{
    struct klx_settings next, *old = &daemon->settings;
    if (!klx_reloader_take(daemon->reloader, &next))
        return true;
    if (next.config) {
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
    bool configured = configure_origins(daemon, &next, now, error);
    klx_settings_free(old);
    daemon->settings = next;
    daemon->refresh_due = now.mono; /* for a receiver that is new */
    daemon->reloads++;
    daemon->failed_reloads += next.problem != NULL;
    bring_forward(&daemon->checkpoint_due, daemon->checkpoint_allowed);
    if (next.problem)
        klx_log(KLX_LOG_ERROR, "the reload failed; the previous config and rules stay in force");
    else
        log_summary("reloaded", next.config);
    return configured;
}

static void finish_catching_up(struct klx_daemon *daemon, struct klx_clocks now)
{
    daemon->caught_up = true;
    review(daemon, now);
    klx_live_tick(daemon->self.origin, now);
    refresh(daemon, now);
    klx_notifier_caught_up(daemon->router.notifier);
    write_checkpoint(daemon, now);
    if (daemon->server)
        klx_server_set_ready(daemon->server);
    log_summary("ready", daemon->settings.config);
}

static void publish_pages(struct klx_daemon *daemon)
{
    static void (*const writers[KLX_PAGES])(struct klx_daemon *, struct klx_buf *) = {
        [KLX_PAGE_METRICS] = klx_daemon_add_metrics,
        [KLX_PAGE_ALERTS] = klx_daemon_add_alerts,
    };
    for (enum klx_page page = 0; daemon->server && page < KLX_PAGES; page++) {
        if (!klx_server_wants(daemon->server, page))
            continue;
        struct klx_buf text = {0};
        writers[page](daemon, &text);
        klx_server_publish(daemon->server, page, &text);
    }
}

static void turn(struct klx_daemon *daemon, struct klx_clocks now)
{
    if (klx_sources_step(&daemon->sources, now)) {
        review_soon(daemon);
        bring_forward(&daemon->checkpoint_due, klx_mono_add(now.mono, CHECKPOINT_READING_AFTER));
    }
    if (is_due(daemon->review_due, now))
        review(daemon, now);
    klx_live_tick(daemon->self.origin, now);
    if (!daemon->caught_up && (klx_follower_caught_up(daemon->sources.follower) ||
                               is_due(klx_mono_add(daemon->started.mono, CATCH_UP_WITHIN), now)))
        finish_catching_up(daemon, now);
    if (is_due(daemon->refresh_due, now))
        refresh(daemon, now);

    uint64_t changes = daemon->router.fired + daemon->router.resolved;
    if (atomic_exchange(&daemon->delivered, false) || changes != daemon->saved_changes) {
        daemon->saved_changes = changes;
        bring_forward(&daemon->checkpoint_due, daemon->checkpoint_allowed);
        review_soon(daemon);
    }
    if (is_due(daemon->checkpoint_due, now))
        write_checkpoint(daemon, now);
    publish_pages(daemon);
}

static void set_busy(const struct klx_daemon *daemon, klx_mono since)
{
    if (daemon->server)
        klx_server_set_busy(daemon->server, since);
}

static bool run(struct klx_daemon *daemon, struct klx_error *error)
{
    while (!klx_signals_stopping(daemon->signals)) {
        struct klx_clocks now = klx_clock_now();
        set_busy(daemon, now.mono);
        if (klx_signals_take_reload(daemon->signals))
            klx_reloader_ask(daemon->reloader);
        if (!take_reload(daemon, now, error))
            return false;
        turn(daemon, now);
        if (klx_sources_ended(&daemon->sources))
            break;

        klx_mono deadline = klx_mono_earlier(daemon->self.origin->due, daemon->review_due);
        bring_forward(&deadline, daemon->refresh_due);
        bring_forward(&deadline, daemon->checkpoint_due);
        set_busy(daemon, (klx_mono){0});
        klx_sources_wait(&daemon->sources, deadline);
    }
    return true;
}

/* A pipeline's exit status must not pass for "all is well" when it was not. */
static bool judge_the_end(struct klx_daemon *daemon, struct klx_error *error)
{
    bool sound = true;
    KLX_EACH (live, daemon->sources.origins) {
        char *complaint = klx_live_complaint(*live);
        if (complaint)
            sound =
                klx_fail(error, "%s: %s",
                         daemon->settings.config->sources.items[(*live)->source].name, complaint);
        free(complaint);
    }
    struct klx_notifier_stats receivers = klx_notifier_stats(daemon->router.notifier);
    KLX_EACH (receiver, receivers) {
        if (receiver->failing)
            sound = klx_fail(error, "the input has ended, and %s has not taken its alerts",
                             receiver->name);
    }
    klx_notifier_stats_free(&receivers);
    return sound;
}

static bool wind_down(struct klx_daemon *daemon, struct klx_error *error)
{
    bool ended = klx_sources_ended(&daemon->sources);
    refresh(daemon, klx_clock_now());
    klx_notifier_flush(daemon->router.notifier, ended ? FLUSH_AT_END_WITHIN : FLUSH_BY);
    write_checkpoint(daemon, klx_clock_now());
    return !ended || judge_the_end(daemon, error);
}

static void on_delivered(void *context)
{
    struct klx_daemon *daemon = context;
    daemon->delivered = true;
    klx_bell_ring(daemon->bell);
}

static void log_through(void *outlet, klx_str lines)
{
    klx_outlet_write(outlet, lines);
}

static void start_threads(struct klx_daemon *daemon, const struct klx_flags *flags,
                          struct klx_stamps *stamps)
{
    daemon->bell = klx_bell_new();
    daemon->signals = klx_signals_start(daemon->bell);
    daemon->errors = klx_outlet_open(STDERR_FILENO, "stderr");
    klx_log_redirect(log_through, daemon->errors);
    daemon->router.out = klx_outlet_open(STDOUT_FILENO, "stdout");
    daemon->router.notifier = klx_notifier_new(on_delivered, daemon);
    klx_router_configure(&daemon->router, daemon->settings.config, daemon->settings.secrets);
    daemon->reloader = klx_reloader_start(flags, daemon->settings.config, stamps, daemon->bell);
}

static bool start_watching(struct klx_daemon *daemon, struct klx_error *error)
{
    const struct klx_config *config = daemon->settings.config;
    struct klx_buf saved = {0};
    if (config->state_dir && !(daemon->store = klx_store_open(config->state_dir, &saved, error)))
        return false;

    daemon->started = klx_clock_now();
    daemon->refresh_due = daemon->checkpoint_due = KLX_MONO_NEVER;
    daemon->sources = (struct klx_sources){
        .sink = klx_router_take, .context = &daemon->router, .bell = daemon->bell};
    daemon->self = (struct klx_self){.sink = klx_router_take, .context = &daemon->router};
    if (saved.len)
        load_checkpoint(daemon, klx_buf_view(&saved), daemon->started);
    klx_buf_free(&saved);

    if (config->listen && !(daemon->server = klx_server_start(config->listen, daemon->bell, error)))
        return false;
    return configure_origins(daemon, &daemon->settings, daemon->started, error);
}

/* A thread that hangs may still log or ring the bell, so then those stay until the exit. */
static void stop(struct klx_daemon *daemon, klx_mono began)
{
    bool hurried = klx_signals_stopping(daemon->signals);
    if (!hurried)
        began = klx_clock_mono();
    if (daemon->server)
        klx_server_stop(daemon->server);
    klx_notifier_free(daemon->router.notifier);
    klx_sources_free(&daemon->sources);
    klx_self_free(&daemon->self);
    bool alone = klx_reloader_stop(daemon->reloader, klx_mono_add(began, RELOADER_BY));
    if (!alone)
        daemon->settings.config = NULL;
    klx_settings_free(&daemon->settings);
    if (daemon->store)
        alone &= klx_store_close(daemon->store, klx_mono_add(began, STORE_BY));

    uint64_t dropped = klx_outlet_dropped(daemon->router.out);
    if (dropped)
        klx_log(KLX_LOG_WARNING,
                "%" PRIu64 " lines were left out of stdout, which did not take them in time",
                dropped);
    klx_outlet_close(daemon->router.out, hurried ? klx_mono_add(began, STDOUT_BY) : KLX_MONO_NEVER);
    klx_mono end = klx_mono_add(hurried ? began : klx_clock_mono(), STDERR_BY);
    if (!alone) {
        klx_outlet_drain(daemon->errors, end);
        return;
    }
    klx_log_redirect(NULL, NULL);
    klx_outlet_close(daemon->errors, end);
    klx_signals_stop(daemon->signals);
    close(daemon->bell);
}

bool klx_watch(const struct klx_flags *flags)
{
    /* Most threads hardly allocate, and each arena of their own would only add resident memory. The
     * fixed threshold gives large buffers, such as a checkpoint's, back to the kernel. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 512 * 1024);

    struct klx_daemon daemon = {0};
    struct klx_stamps stamps = {0};
    if (!klx_settings_load(flags, &daemon.settings, &stamps)) {
        klx_settings_free(&daemon.settings);
        klx_stamps_free(&stamps);
        return false;
    }
    start_threads(&daemon, flags, &stamps);

    struct klx_error error;
    bool done = start_watching(&daemon, &error) && run(&daemon, &error);
    klx_mono stop_began = klx_clock_mono();
    done = done && wind_down(&daemon, &error);
    if (!done)
        klx_log(KLX_LOG_ERROR, "%s", error.text);
    stop(&daemon, stop_began);
    return done;
}
