#include "klaxon/pipeline/origin.h"

#include "klaxon/engine/merged.h"
#include "klaxon/kube/components.h"
#include "stream_labels.h"
#include "stream_time.h"

#define IDLE_AFTER KLX_HOUR /* and then a stream may give way to a new one */

enum {
    MOST_STREAMS = 1024,
    MOST_OTHER_STREAMS = 256, /* the rest is kept for the components of Kubernetes */
};

struct stream {
    char *id; /* empty for the first */
    struct klx_engine *engine;
    struct klx_stream_time time;
    bool heard;       /* since the last klx_origin_carry_silent() */
    bool only_loaded; /* it is from saved state, and has had no event since */
};

struct klx_origin {
    struct klx_origin_options options;
    struct klx_labels labels;
    struct klx_parser *parser;
    KLX_VEC(struct stream) streams;
    size_t latest; /* the stream of the previous named event, and so likely of the next */
    const struct klx_engine *fed; /* the engine of the latest event */
    struct klx_log_time time;
    uint64_t streams_folded;
    struct klx_engine_stats of_evicted;
    klx_time first, last;
};

/* `component` is the one that the stream's first record names, or empty. */
static struct klx_engine *new_engine(const struct klx_origin *origin, klx_str id, klx_str component)
{
    struct klx_labels labels = {0};
    klx_labels_merge(&labels, &origin->labels);
    if (component.len && origin->options.component_is_guessed)
        klx_labels_set(&labels, "component", KLX_STR(""));
    klx_stream_labels_add(&labels, id, &origin->options);

    struct klx_engine_options options = origin->options.engine;
    options.labels = &labels;
    struct klx_engine *engine = klx_engine_new(&options);
    klx_labels_free(&labels);
    return engine;
}

static struct stream *add_stream(struct klx_origin *origin, klx_str id, klx_str component)
{
    KLX_PUSH(origin->streams, (struct stream){.id = klx_str_dup(id),
                                              .engine = new_engine(origin, id, component),
                                              .time.last_event = KLX_NEVER});
    return &origin->streams.items[origin->streams.count - 1];
}

/* A checkpoint of format 1 knows a stream by its name alone. Its state goes on under the full id,
 * as it would after a change of labels. NULL if there is no such stream. */
static struct stream *adopt_stream(struct klx_origin *origin, klx_str id)
{
    klx_str name = klx_stream_of(id).name;
    KLX_EACH (stream, origin->streams) {
        if (!name.len || !stream->only_loaded || !klx_str_is(name, stream->id))
            continue;
        struct klx_buf saved = {0};
        klx_engine_save(stream->engine, &saved);
        klx_engine_free(stream->engine);
        free(stream->id);
        stream->id = klx_str_dup(id);
        stream->engine = new_engine(origin, id, KLX_STR(""));
        klx_engine_load(stream->engine, klx_buf_view(&saved));
        klx_buf_free(&saved);
        return stream;
    }
    return NULL;
}

/* An export of a whole cluster must not crowd out its control plane. */
static bool has_room(const struct klx_origin *origin, struct klx_event *event)
{
    if (origin->streams.count < MOST_OTHER_STREAMS)
        return true;
    klx_value component = klx_event_get(event, KLX_F_COMPONENT);
    return origin->streams.count < MOST_STREAMS && component.kind == KLX_STRING &&
           klx_component_of_stream(component.string).len;
}

static void add_stats(struct klx_engine_stats *sum, const struct klx_engine *engine)
{
    struct klx_engine_stats one = klx_engine_stats(engine);
    sum->events += one.events;
    sum->late_events += one.late_events;
    sum->clock_jumps += one.clock_jumps;
    sum->groups += one.groups;
    sum->groups_evicted += one.groups_evicted;
    sum->overflow_events += one.overflow_events;
    sum->evidence_dropped += one.evidence_dropped;
    sum->regex_cutoffs += one.regex_cutoffs;
    if (one.last_cutoff)
        sum->last_cutoff = one.last_cutoff;
}

/* Frees the stream that has been silent longest, of those that are idle and owe no alert. */
static bool evict_stream(struct klx_origin *origin, klx_time now)
{
    struct stream *idlest = NULL;
    for (size_t i = 1; i < origin->streams.count; i++) {
        struct stream *stream = &origin->streams.items[i];
        klx_time last_event = stream->time.last_event;
        if (last_event < KLX_MIN(now, origin->time.wall) - IDLE_AFTER &&
            (!idlest || last_event < idlest->time.last_event) &&
            !klx_engine_next_copy(stream->engine) && !klx_engine_is_firing(stream->engine))
            idlest = stream;
    }
    if (!idlest)
        return false;
    add_stats(&origin->of_evicted, idlest->engine);
    origin->of_evicted.groups = 0;
    klx_engine_free(idlest->engine);
    free(idlest->id);
    *idlest = origin->streams.items[--origin->streams.count];
    origin->latest = 0;
    return true;
}

KLX_NOINLINE static struct stream *stream_of(struct klx_origin *origin, struct klx_event *event,
                                             klx_str id)
{
    struct stream *streams = origin->streams.items;
    id = klx_str_head(id, KLX_LONGEST_STREAM_ID);
    for (size_t tried = 0; tried < origin->streams.count; tried++) {
        if (klx_str_is(id, streams[origin->latest].id))
            return &streams[origin->latest];
        origin->latest = (origin->latest + 1) % origin->streams.count;
    }
    struct stream *adopted = adopt_stream(origin, id);
    if (adopted)
        return adopted;
    if (has_room(origin, event) || evict_stream(origin, event->time))
        return add_stream(origin, id, klx_event_get(event, KLX_F_COMPONENT).string);
    origin->streams_folded++;
    return streams;
}

static void on_event(void *context, struct klx_event *event, klx_str id)
{
    struct klx_origin *origin = context;
    if (event->time < origin->options.since ||
        (origin->options.until && event->time > origin->options.until))
        return;
    struct stream *stream = id.len ? stream_of(origin, event, id) : origin->streams.items;
    klx_time clock = klx_engine_now(stream->engine);
    if (klx_stream_time_doubts(&stream->time, &origin->time, clock, event->time))
        event->time = clock;
    if (event->time < origin->first || !origin->first)
        origin->first = event->time;
    origin->last = KLX_MAX(origin->last, event->time);

    origin->fed = stream->engine;
    klx_engine_feed(stream->engine, event);
    klx_stream_time_note(&stream->time, &origin->time, clock, klx_engine_now(stream->engine));
    stream->heard = true;
    stream->only_loaded = false;
}

struct klx_origin *klx_origin_new(const struct klx_origin_options *options)
{
    struct klx_origin *origin = klx_alloc(1, sizeof *origin);
    origin->options = *options;
    origin->time.wall = options->parse.now ? options->parse.now : KLX_LATEST;
    if (options->engine.labels)
        klx_labels_merge(&origin->labels, options->engine.labels);
    origin->parser = klx_parser_new(&options->parse, on_event, origin);
    add_stream(origin, KLX_STR(""), KLX_STR(""));
    return origin;
}

void klx_origin_free(struct klx_origin *origin)
{
    if (!origin)
        return;
    klx_parser_free(origin->parser);
    KLX_EACH (stream, origin->streams) {
        klx_engine_free(stream->engine);
        free(stream->id);
    }
    free(origin->streams.items);
    klx_labels_free(&origin->labels);
    free(origin);
}

struct klx_parser *klx_origin_parser(struct klx_origin *origin)
{
    return origin->parser;
}

void klx_origin_set_now(struct klx_origin *origin, klx_time wall)
{
    origin->time.wall = wall;
    klx_parser_set_now(origin->parser, wall);
}

void klx_origin_close(struct klx_origin *origin)
{
    klx_parser_free(origin->parser);
    origin->parser = NULL;
}

void klx_origin_feed(struct klx_origin *origin, struct klx_event *event)
{
    on_event(origin, event, KLX_STR(""));
}

void klx_origin_forget_lags(struct klx_origin *origin)
{
    KLX_EACH (stream, origin->streams)
        stream->time.skew = KLX_MAX(stream->time.skew, 0);
}

void klx_origin_idle(struct klx_origin *origin, klx_duration quiet)
{
    KLX_EACH (stream, origin->streams)
        klx_engine_advance(stream->engine, klx_stream_time_now(&stream->time, &origin->time) +
                                               KLX_MIN(quiet, KLX_LONGEST));
}

void klx_origin_finish(struct klx_origin *origin)
{
    /* Sections that each go back to one start add up to a present that no record has reached. */
    KLX_EACH (stream, origin->streams) {
        klx_time now = klx_stream_time_now(&stream->time, &origin->time);
        klx_engine_advance(stream->engine, KLX_MIN(now, origin->last));
    }
}

void klx_origin_carry_silent(struct klx_origin *origin, klx_duration elapsed)
{
    KLX_EACH (stream, origin->streams) {
        klx_time clock = klx_engine_now(stream->engine);
        klx_time now = klx_stream_time_now(&stream->time, &origin->time);
        if (!stream->heard && clock < now)
            klx_engine_advance(stream->engine, clock + KLX_MIN(elapsed, now - clock));
        stream->heard = false;
    }
}

klx_duration klx_origin_next_idle(const struct klx_origin *origin)
{
    klx_duration soonest = KLX_NEVER;
    KLX_EACH (stream, origin->streams) {
        klx_time deadline = klx_engine_deadline(stream->engine);
        if (deadline != KLX_NEVER)
            soonest =
                KLX_MIN(soonest, deadline - klx_stream_time_now(&stream->time, &origin->time));
    }
    return KLX_MAX(soonest, 0);
}

void klx_origin_announce(struct klx_origin *origin)
{
    KLX_EACH (stream, origin->streams)
        klx_engine_announce(stream->engine);
}

void klx_origin_each_firing(struct klx_origin *origin, klx_alert_sink *sink, void *context)
{
    KLX_EACH (stream, origin->streams)
        klx_engine_each_firing(stream->engine, sink, context);
}

void klx_origin_add_members(const struct klx_origin *origin, uint64_t id, bool behind,
                            struct klx_merger_members *members)
{
    klx_time read_to = behind ? origin->time.present : KLX_NEVER;
    KLX_EACH (stream, origin->streams) {
        /* A log of named streams has no use for its first. */
        if (stream->time.last_event != KLX_NEVER || origin->streams.count == 1)
            KLX_PUSH(*members, (struct klx_merger_member){stream->engine,
                                                          id + klx_str_hash(klx_str_of(stream->id)),
                                                          .read_to = read_to});
    }
}

bool klx_origin_has_backlog(const struct klx_origin *origin)
{
    KLX_EACH (stream, origin->streams)
        if (klx_engine_has_backlog(stream->engine))
            return true;
    return false;
}

const struct klx_labels *klx_origin_event_labels(const struct klx_origin *origin)
{
    return klx_engine_labels(origin->fed);
}

const struct klx_engine *klx_origin_engine(const struct klx_origin *origin, size_t index)
{
    return index < origin->streams.count ? origin->streams.items[index].engine : NULL;
}

struct klx_origin_stats klx_origin_stats(const struct klx_origin *origin)
{
    struct klx_origin_stats stats = {
        .parse = *klx_parser_stats(origin->parser),
        .engine = origin->of_evicted,
        .streams_folded = origin->streams_folded,
        .first = origin->first,
        .last = origin->last,
    };
    KLX_EACH (stream, origin->streams)
        add_stats(&stats.engine, stream->engine);
    return stats;
}

static void mask_secrets(void *engine, char *text, size_t length)
{
    klx_engine_mask_secrets(engine, text, length);
}

void klx_origin_save(const struct klx_origin *origin, struct klx_buf *out)
{
    size_t section = klx_open_section(out);
    klx_parser_save(origin->parser, out,
                    (struct klx_text_mask){mask_secrets, origin->streams.items->engine});
    klx_close_section(out, section);

    klx_put_uint(out, origin->streams.count);
    KLX_EACH (stream, origin->streams) {
        klx_put_bytes(out, klx_str_of(stream->id));
        klx_put_int(out, stream->time.last_event);
        section = klx_open_section(out);
        klx_engine_save(stream->engine, out);
        klx_close_section(out, section);
    }
    klx_put_int(out, origin->time.present);
    KLX_EACH (stream, origin->streams)
        klx_put_int(out, klx_stream_time_now(&stream->time, &origin->time));
}

/* A checkpoint of format 1 has only the streams' last events. */
static void load_times(struct klx_origin *origin, struct klx_decoder *in)
{
    if (!klx_more(in)) {
        KLX_EACH (stream, origin->streams)
            if (stream->time.last_event != KLX_NEVER)
                klx_stream_time_note(&stream->time, &origin->time, KLX_NEVER,
                                     stream->time.last_event);
        klx_origin_forget_lags(origin);
        return;
    }
    origin->time.present = klx_get_past(in, KLX_NEVER - 3 * KLX_LONGEST);
    KLX_EACH (stream, origin->streams)
        stream->time.skew = klx_get_past(in, KLX_NEVER - 3 * KLX_LONGEST) - origin->time.present;
}

bool klx_origin_load(struct klx_origin *origin, klx_str saved)
{
    struct klx_decoder in = {.rest = saved};
    if (!klx_parser_load(origin->parser, klx_get_bytes(&in)))
        return false;

    size_t count = klx_get_count(&in, MOST_STREAMS);
    for (size_t i = 0; i < count; i++) {
        klx_str id = klx_get_bytes(&in);
        struct stream *stream =
            i == 0 ? origin->streams.items : add_stream(origin, id, KLX_STR(""));
        stream->only_loaded = true;
        stream->time.last_event = klx_get_time(&in);
        if (!klx_engine_load(stream->engine, klx_get_bytes(&in)))
            return false;
    }
    load_times(origin, &in);
    return !in.failed;
}
