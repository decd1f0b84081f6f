#include "klaxon/pipeline/merger.h"

#include "klaxon/engine/merged.h"
#include "scopes.h"

/* A record reaches its file a little after its time, so a fresh event waits this long for those of
 * other logs. */
#define WRITE_DELAY KLX_SECOND

/* For a log that is behind, the others wait no longer than this, and with no more than this. */
#define LONGEST_WAIT (20 * KLX_SECOND)
#define MOST_QUEUED_BYTES (4 << 20)

#define SHORTEST_SLEEP (100 * KLX_MILLISECOND)

enum {
    USUAL_SCOPES = 1024, /* beyond them, one that has lost its streams is forgotten */
    MOST_SAVED_SCOPES = 1 << 16,
};

/* A node or a cluster for which a rule has wanted an event. */
struct scope {
    enum klx_scope width;
    char *cluster, *node;
    struct klx_engine *engine;
};

struct klx_merger {
    struct klx_engine_options options;
    KLX_VEC(struct scope) scopes;
    bool is_waiting; /* for a log that is behind */
    klx_mono waiting_since;

    /* Of the call at hand. */
    struct klx_roster roster;
    klx_time wall;    /* KLX_NEVER for logs that have ended */
    klx_time read_to; /* what comes later than this waits for a log that is behind */
    bool holds_fresh;
};

struct klx_merger *klx_merger_new(const struct klx_engine_options *options)
{
    struct klx_merger *merger = klx_alloc(1, sizeof *merger);
    merger->options = *options;
    return merger;
}

static void scope_release(struct scope *scope)
{
    klx_engine_free(scope->engine);
    free(scope->cluster);
    free(scope->node);
}

void klx_merger_free(struct klx_merger *merger)
{
    if (!merger)
        return;
    KLX_EACH (scope, merger->scopes)
        scope_release(scope);
    free(merger->scopes.items);
    free(merger->roster.items);
    free(merger);
}

static struct klx_location location_of(const struct scope *scope)
{
    return (struct klx_location){klx_str_of(scope->cluster), klx_str_of(scope->node)};
}

static struct klx_engine *add_scope(struct klx_merger *merger, enum klx_scope width,
                                    struct klx_location location, const struct klx_labels *labels)
{
    struct klx_engine_options options = merger->options;
    options.labels = labels;
    struct scope scope = {width, klx_str_dup(location.cluster), klx_str_dup(location.node),
                          klx_engine_new(&options)};
    KLX_PUSH(merger->scopes, scope);
    return scope.engine;
}

static klx_time clock_of(const struct klx_merger *merger, enum klx_scope width,
                         struct klx_location location)
{
    return klx_shared_clock(&merger->roster, width, location, merger->wall);
}

/* Makes the engine of a stream's node or cluster, unless it exists, for an event at `time`. */
static void open_scope(struct klx_merger *merger, enum klx_scope width,
                       struct klx_location location, klx_time time)
{
    KLX_EACH (scope, merger->scopes)
        if (scope->width == width && klx_same_scope(width, location_of(scope), location))
            return;
    struct klx_labels labels = klx_shared_labels(&merger->roster, width, location);
    struct klx_engine *engine = add_scope(merger, width, location, &labels);
    klx_labels_free(&labels);

    klx_time now = clock_of(merger, width, location);
    klx_engine_set_clock(engine, KLX_MIN(time, now));
    if (now != KLX_NEVER)
        klx_engine_set_clock(engine, now);
}

static bool is_deserted(const struct klx_merger *merger, const struct scope *scope)
{
    KLX_EACH (stream, merger->roster)
        if (klx_same_scope(scope->width, location_of(scope), stream->location))
            return false;
    return !klx_engine_is_firing(scope->engine);
}

/* The oldest go first. */
static void forget_deserted_scopes(struct klx_merger *merger)
{
    size_t left = merger->scopes.count, kept = 0;
    KLX_EACH (scope, merger->scopes) {
        if (left > USUAL_SCOPES && is_deserted(merger, scope)) {
            scope_release(scope);
            left--;
        } else {
            merger->scopes.items[kept++] = *scope;
        }
    }
    merger->scopes.count = kept;
}

/* Streams come and go, and their clocks move. */
static void update_scopes(struct klx_merger *merger)
{
    forget_deserted_scopes(merger);
    KLX_EACH (scope, merger->scopes) {
        struct klx_location location = location_of(scope);
        struct klx_labels labels = klx_shared_labels(&merger->roster, scope->width, location);
        klx_engine_set_labels(scope->engine, &labels);
        klx_labels_free(&labels);
        klx_time now = clock_of(merger, scope->width, location);
        if (now != KLX_NEVER)
            klx_engine_set_clock(scope->engine, now);
    }
}

/* How far from its origin an event is wanted. */
static enum klx_scope reach_of(const struct klx_copy *copy)
{
    const struct klx_rule *rule = copy->rule;
    if (copy->role != KLX_ROLE_CONDITION && copy->role != KLX_ROLE_RELAPSE)
        return rule->scope;
    return KLX_MAX(rule->scope, rule->conditions.items[copy->condition].scope);
}

static bool is_live(const struct klx_merger *merger, const struct klx_located *stream)
{
    return merger->wall != KLX_NEVER && stream->member->read_to == KLX_NEVER;
}

static void deliver(struct klx_merger *merger, const struct klx_located *from,
                    const struct klx_copy *copy)
{
    enum klx_scope width = copy->rule->scope, reach = reach_of(copy);
    struct klx_delivery delivery = {
        .copy = copy,
        .from = {from->member->id, klx_str_hash(from->location.node)},
        .live = is_live(merger, from),
        .age = KLX_MAX(klx_engine_now(from->member->engine) - copy->time, 0),
    };
    if (width != KLX_SCOPE_ORIGIN) {
        open_scope(merger, width, from->location, copy->time);
        KLX_EACH (scope, merger->scopes)
            if (scope->width == width && klx_same_scope(reach, location_of(scope), from->location))
                klx_engine_deliver(scope->engine, &delivery);
    } else if (reach == KLX_SCOPE_ORIGIN) {
        delivery.own = true;
        klx_engine_deliver(from->member->engine, &delivery);
    } else {
        KLX_EACH (to, merger->roster) {
            delivery.own = to == from;
            if (klx_same_scope(reach, to->location, from->location))
                klx_engine_deliver(to->member->engine, &delivery);
        }
    }
}

/* Up to when all events are known that could precede one at `time`. A time well past the wall
 * clock's comes from a clock that is fast, and no waiting would put it in order. */
static klx_time horizon_for(const struct klx_merger *merger, klx_time time)
{
    if (!merger->holds_fresh || time > merger->wall + WRITE_DELAY)
        return merger->read_to;
    return KLX_MIN(merger->read_to, merger->wall - WRITE_DELAY);
}

/* Of two at one time, a match goes last, as within one record. The rest is only there to make the
 * order that of no list of streams. */
static bool precedes(const struct klx_located *a, const struct klx_located *b)
{
    const struct klx_copy *of_a = klx_engine_next_copy(a->member->engine);
    const struct klx_copy *of_b = klx_engine_next_copy(b->member->engine);
    int order = KLX_ORDER(of_a->time, of_b->time);
    if (order == 0)
        order = KLX_ORDER(of_a->role == KLX_ROLE_MATCH, of_b->role == KLX_ROLE_MATCH);
    if (order == 0)
        order = klx_labels_compare(klx_engine_labels(a->member->engine),
                                   klx_engine_labels(b->member->engine));
    return (order ? order : klx_str_compare(of_a->details, of_b->details)) < 0;
}

static bool is_ready(const struct klx_merger *merger, const struct klx_located *stream)
{
    const struct klx_copy *copy = klx_engine_next_copy(stream->member->engine);
    return copy && copy->time <= horizon_for(merger, copy->time);
}

static void merge(struct klx_merger *merger)
{
    KLX_VEC(const struct klx_located *) ready = {0};
    KLX_EACH (stream, merger->roster)
        if (is_ready(merger, stream))
            KLX_PUSH(ready, stream);
    while (ready.count) {
        const struct klx_located **first = ready.items;
        KLX_EACH (other, ready)
            if (other != first && precedes(*other, *first))
                first = other;
        struct klx_engine *engine = (*first)->member->engine;
        deliver(merger, *first, klx_engine_next_copy(engine));
        klx_engine_drop_copy(engine);
        if (!is_ready(merger, *first))
            *first = ready.items[--ready.count];
    }
    free(ready.items);
}

/* Returns how long the engine's merged rules can be left alone. */
static klx_duration advance(const struct klx_merger *merger, struct klx_engine *engine)
{
    klx_time now = klx_engine_now(engine);
    if (now == KLX_NEVER)
        return KLX_NEVER;
    klx_engine_advance_merged(engine, horizon_for(merger, now));
    klx_duration wait = klx_engine_merged_wait(engine);
    const struct klx_copy *held = klx_engine_next_copy(engine);
    return held ? KLX_MIN(wait, KLX_MAX(held->time + WRITE_DELAY - merger->wall, 0)) : wait;
}

static klx_duration run(struct klx_merger *merger, const struct klx_merger_members *members)
{
    klx_roster_fill(&merger->roster, members);
    update_scopes(merger);
    merge(merger);

    klx_duration shortest = KLX_NEVER;
    KLX_EACH (member, *members) {
        klx_duration wait = advance(merger, member->engine);
        shortest = KLX_MIN(shortest, wait);
    }
    KLX_EACH (scope, merger->scopes) {
        klx_duration wait = advance(merger, scope->engine);
        shortest = KLX_MIN(shortest, wait);
    }
    return KLX_MAX(shortest, SHORTEST_SLEEP);
}

void klx_merger_finish(struct klx_merger *merger, const struct klx_merger_members *members)
{
    merger->wall = merger->read_to = KLX_NEVER;
    merger->holds_fresh = false;
    run(merger, members);
    KLX_EACH (stream, merger->roster) {
        struct klx_engine *engine = stream->member->engine;
        if (klx_engine_merged_wait(engine) != KLX_NEVER)
            klx_engine_finish_recoveries(engine,
                                         clock_of(merger, KLX_SCOPE_NODE, stream->location));
    }
}

/* How far all logs have been read, or KLX_NEVER if the last of them is not to be waited for. */
static klx_time wait_for_readers(struct klx_merger *merger,
                                 const struct klx_merger_members *members, klx_mono now)
{
    klx_time read_to = KLX_NEVER;
    size_t queued = 0;
    KLX_EACH (member, *members) {
        read_to = KLX_MIN(read_to, member->read_to);
        queued += klx_engine_queued_bytes(member->engine);
    }
    if (!merger->is_waiting)
        merger->waiting_since = now;
    merger->is_waiting = read_to != KLX_NEVER;
    bool gives_up =
        klx_mono_since(now, merger->waiting_since) >= LONGEST_WAIT || queued > MOST_QUEUED_BYTES;
    return gives_up ? KLX_NEVER : read_to;
}

klx_duration klx_merger_step(struct klx_merger *merger, const struct klx_merger_members *members,
                             struct klx_clocks now)
{
    size_t logs = 0;
    KLX_EACH (member, *members)
        logs += !member->is_klaxon;
    merger->wall = now.wall;
    merger->read_to = wait_for_readers(merger, members, now.mono);
    merger->holds_fresh = logs > 1;
    return run(merger, members);
}

void klx_merger_flush(struct klx_merger *merger, const struct klx_merger_members *members,
                      struct klx_clocks now)
{
    merger->wall = now.wall;
    merger->read_to = wait_for_readers(merger, members, now.mono);
    merger->holds_fresh = false;
    run(merger, members);
}

void klx_merger_announce(struct klx_merger *merger)
{
    KLX_EACH (scope, merger->scopes)
        klx_engine_announce(scope->engine);
}

void klx_merger_each_firing(struct klx_merger *merger, klx_alert_sink *sink, void *context)
{
    KLX_EACH (scope, merger->scopes)
        klx_engine_each_firing(scope->engine, sink, context);
}

void klx_merger_save(const struct klx_merger *merger, struct klx_buf *out)
{
    klx_put_uint(out, merger->scopes.count);
    KLX_EACH (scope, merger->scopes) {
        klx_put_uint(out, scope->width);
        klx_put_bytes(out, klx_str_of(scope->cluster));
        klx_put_bytes(out, klx_str_of(scope->node));
        klx_labels_save(klx_engine_labels(scope->engine), out);
        size_t section = klx_open_section(out);
        klx_engine_save(scope->engine, out);
        klx_close_section(out, section);
    }
}

bool klx_merger_load(struct klx_merger *merger, klx_str saved)
{
    struct klx_decoder in = {.rest = saved};
    for (size_t left = klx_get_count(&in, MOST_SAVED_SCOPES); left > 0 && !in.failed; left--) {
        enum klx_scope width = klx_get_choice(&in, KLX_SCOPES);
        struct klx_location location = {.cluster = klx_get_bytes(&in)};
        location.node = klx_get_bytes(&in);
        struct klx_labels labels = {0};
        klx_labels_load(&labels, &in);
        struct klx_engine *engine = add_scope(merger, width, location, &labels);
        klx_labels_free(&labels);
        klx_str state = klx_get_bytes(&in);
        in.failed = in.failed || !klx_engine_load(engine, state);
    }
    return !in.failed;
}
