/* The input is a checkpoint, whose checksum is then put right. A daemon without threads or sockets
 * resumes from it, reads on, delivers and lets time pass. What it saves must load again.
 *
 * It needs no seeds: from an input that does not load it starts afresh, and the mutator saves what
 * it has then. */
#include "daemon/self_monitor.h"
#include "daemon/state/checkpoint.h"
#include "fuzz.h"
#include "klaxon/base/embedded.h"
#include "klaxon/incident/tracker.h"
#include "notify/channel.h"
#include "perturb.h"
#include "sandbox.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

extern const struct klx_embedded fuzz_scene_files[];

enum {
    CHECKSUM_BYTES = 8,
    KINDS = KLX_RECEIVER_WEBHOOK + 1,
};

/* Made once. The first `before` bytes of the log are there at the start. */
static struct {
    struct klx_config *config;
    struct klx_buf log;
    size_t before;
} scene;

struct daemon {
    struct klx_sources sources;
    struct klx_self_monitor monitor;
    struct klx_incident_tracker *incidents;
    struct klx_channel *channels[KINDS];
    uint64_t next_replica_id;
    struct klx_clocks now;
    bool whole; /* every section loaded */
};

static void add_record(int second, const char *tag, const char *text)
{
    klx_buf_printf(&scene.log, "2026-09-21T14:12:%02d.5Z stderr %s %s\n", second, tag, text);
}

/* Quiet at first and then busy, slow and failing, from ever new users. */
static void add_calls(int from, int to)
{
    for (int i = from; i < to; i++) {
        bool bad = i >= 10;
        int second = bad ? 20 + i / 2 : 2 * i;
        char *text = klx_format("I0921 14:12:%02d.000000 1 a.go:1] \"call\" user=\"u%d\" "
                                "took=\"%dms\" code=%d",
                                second, bad ? i / 2 : 0, bad ? 900 + i : 5, bad ? 500 : 200);
        add_record(second, "F", text);
        free(text);
    }
}

static void set_scene(void)
{
    sandbox_write("rules.yaml", fuzz_scene_files->content);
    sandbox_write("klaxon.yaml", KLX_STR("{sources: [{path: app.log, component: shop}, {path: b}],"
                                         " rule_files: rules.yaml, node: cp1, heartbeat: true}"));
    struct klx_file_versions versions = {0};
    struct klx_diagnostics diagnostics = {0};
    scene.config = klx_config_load(&(struct klx_flags){.config = "klaxon.yaml"}, NULL, &versions,
                                   &diagnostics);
    fuzz_review_diagnostics(&diagnostics, false);
    klx_file_versions_free(&versions);

    add_record(0, "F", "I0921 14:12:00.000000 1 a.go:1] \"start\" version=\"v1.31.2\"");
    add_calls(0, 16);
    add_record(28, "F",
               "I0921 14:12:28.000000 1 trace.go:1] Trace[7]: \"Update\" url:/api/v1/pods "
               "(21-Sep-2026 14:12:26.000) (total time: 2000ms):");
    add_record(28, "P", "Trace[7]: ---\"Write to ");
    scene.before = scene.log.len;
    add_record(28, "F", "database\" 1999ms (14:12:28.000)");
    add_record(28, "F", "Trace[7]: [2s] [2s] END");
    add_calls(16, 22);
}

static void route(void *context, struct klx_alert *alert, enum klx_change change)
{
    struct daemon *daemon = context;
    for (size_t i = 0; i < KINDS; i++)
        klx_outbox_put(&daemon->channels[i]->outbox, alert, true, 0, daemon->now.mono);
    klx_incident_tracker_put(daemon->incidents, alert, daemon->now.mono);
    fuzz_take_alert(NULL, alert, change);
}

static void route_incident(void *context, const struct klx_incident *incident,
                           enum klx_incident_news news)
{
    struct daemon *daemon = context;
    for (size_t i = 0; i < KINDS; i++)
        if (i != KLX_RECEIVER_ALERTMANAGER)
            klx_outbox_put_incident(&daemon->channels[i]->outbox, incident, news, true,
                                    daemon->now);
}

static void deliver(struct daemon *daemon, struct klx_channel *channel, int status)
{
    const struct klx_http_response response = {.status = status, .date = daemon->now.wall};
    struct klx_channel_request request;
    klx_channel_advance(channel, daemon->now.mono);
    for (int left = 2; left && klx_channel_next_request(channel, 0, daemon->now, &request);
         left--) {
        fuzz_expect_json(klx_buf_view(&request.body));
        free(request.url);
        klx_buf_free(&request.body);
        klx_channel_answered(channel, 0, &response, daemon->now);
        klx_channel_advance(channel, daemon->now.mono);
    }
    klx_channel_wake_at(channel, daemon->now.mono);
}

static void iterate(struct daemon *daemon, klx_duration later, int status)
{
    daemon->now =
        (struct klx_clocks){klx_mono_add(daemon->now.mono, later), daemon->now.wall + later};
    klx_sources_step(&daemon->sources, daemon->now);
    const struct klx_facts facts = {&daemon->sources, &(struct klx_notifier_stats){0}, NULL, true};
    klx_self_monitor_review(&daemon->monitor, &facts, daemon->now);
    klx_live_origin_tick(daemon->monitor.origin, daemon->now);
    klx_incident_tracker_update(daemon->incidents,
                                &(struct klx_incident_context){.rules = scene.config->rules},
                                daemon->now.mono);
    for (size_t i = 0; i < KINDS; i++)
        deliver(daemon, daemon->channels[i], status);
}

/* The notifier has a thread and sockets, so its channels are used bare, each with a section. */
static void load(struct daemon *daemon, klx_str file)
{
    *daemon = (struct daemon){
        .sources = {.sink = route, .context = daemon, .wakeup = -1},
        .monitor = {.sink = route, .context = daemon},
        .now = {{KLX_DAY}, FUZZ_NOW},
    };
    daemon->whole =
        klx_sources_load(&daemon->sources, klx_checkpoint_section(file, "sources"), daemon->now);
    daemon->whole &=
        klx_self_monitor_load(&daemon->monitor, klx_checkpoint_section(file, "self"), daemon->now);
    daemon->incidents = klx_incident_tracker_new(route_incident, daemon);
    daemon->whole &= klx_incident_tracker_load(
        daemon->incidents, klx_checkpoint_section(file, "incidents"), daemon->now.mono);
    for (enum klx_receiver_kind kind = 0; kind <= KLX_RECEIVER_WEBHOOK; kind++) {
        struct klx_receiver receiver = klx_receiver_defaults(kind);
        receiver.name = klx_receiver_kind_name(kind);
        receiver.urls[receiver.url_count++] = "http://receiver.invalid";
        daemon->channels[kind] = klx_channel_new(&receiver, &daemon->next_replica_id);
        struct klx_decoder in = {.rest = klx_checkpoint_section(file, receiver.name)};
        daemon->whole &= klx_channel_load(daemon->channels[kind], &in, daemon->now.mono);
    }
}

static struct klx_buf save(const struct daemon *daemon)
{
    struct klx_buf file = {0};
    klx_checkpoint_begin(&file);
    size_t section = klx_checkpoint_open_section(&file, "sources");
    klx_sources_save(&daemon->sources, daemon->now, &file);
    klx_close_section(&file, section);
    section = klx_checkpoint_open_section(&file, "self");
    klx_self_monitor_save(&daemon->monitor, daemon->now, &file);
    klx_close_section(&file, section);
    section = klx_checkpoint_open_section(&file, "incidents");
    klx_incident_tracker_save(daemon->incidents, daemon->now.mono, &file);
    klx_close_section(&file, section);
    for (size_t i = 0; i < KINDS; i++) {
        section = klx_checkpoint_open_section(&file, daemon->channels[i]->receiver.name);
        klx_channel_save(daemon->channels[i], daemon->now, &file);
        klx_close_section(&file, section);
    }
    klx_checkpoint_seal(&file);
    return file;
}

static void stop(struct daemon *daemon)
{
    klx_sources_free(&daemon->sources);
    klx_self_monitor_free(&daemon->monitor);
    klx_incident_tracker_free(daemon->incidents);
    for (size_t i = 0; i < KINDS; i++)
        klx_channel_free(daemon->channels[i]);
}

static void start(struct daemon *daemon, klx_str input, bool whole_log)
{
    if (!scene.config)
        set_scene();
    sandbox_write("app.log",
                  klx_str_head(klx_buf_view(&scene.log), whole_log ? SIZE_MAX : scene.before));

    struct klx_buf file = {0};
    klx_buf_add(&file, klx_str_head(input, input.len - KLX_MIN(input.len, CHECKSUM_BYTES)));
    klx_checkpoint_seal(&file);
    if (klx_checkpoint_judge(klx_buf_view(&file)) != KLX_CHECKPOINT_SOUND) {
        klx_buf_rewind(&file, 0);
        klx_checkpoint_begin(&file);
        klx_checkpoint_seal(&file);
    }
    load(daemon, klx_buf_view(&file));
    klx_buf_free(&file);

    klx_self_monitor_configure(&daemon->monitor, scene.config);
    klx_sources_configure(&daemon->sources, scene.config, NULL, daemon->now);
    iterate(daemon, 0, 200);
}

static void expect_that_it_loads(const struct daemon *daemon)
{
    struct daemon next;
    struct klx_buf file = save(daemon);
    load(&next, klx_buf_view(&file));
    FUZZ_EXPECT(next.whole);
    stop(&next);
    klx_buf_free(&file);
}

void fuzz_one(klx_str input)
{
    klx_checkpoint_judge(input);
    struct daemon daemon;
    start(&daemon, input, true);
    for (size_t i = 0; i < KINDS; i++)
        klx_outbox_end_unclaimed(&daemon.channels[i]->outbox, daemon.now.wall);

    iterate(&daemon, 5 * KLX_SECOND, 503);
    klx_sources_each_firing(&daemon.sources, route, &daemon);
    expect_that_it_loads(&daemon);
    iterate(&daemon, 2 * KLX_DAY, 200);
    stop(&daemon);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    uint64_t dice = seed;
    if (fuzz_below(&dice, 2))
        return LLVMFuzzerMutate(data, size, most);

    struct daemon daemon;
    sandbox_enter();
    start(&daemon, (klx_str){(const char *)data, size}, false);
    perturb_begin(SIZE_MAX, 0);
    struct klx_buf file = save(&daemon);
    klx_buf_free(&file);
    size_t victim = fuzz_below(&dice, perturb_end());
    perturb_begin(victim, dice);
    file = save(&daemon);
    perturb_end();
    stop(&daemon);
    sandbox_leave();

    size = KLX_MIN(file.len, most);
    memcpy(data, file.data, size);
    klx_buf_free(&file);
    return size;
}
