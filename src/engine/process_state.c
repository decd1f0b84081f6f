#include "process_state.h"

#include "engine/evidence/owned_value.h"
#include "klaxon/base/text.h"

enum {
    LONGEST_COMPONENT = 128
};

static const klx_str phase_names[] = {
    [KLX_PHASE_RUNNING] = KLX_STR_INIT("running"),
    [KLX_PHASE_STARTING] = KLX_STR_INIT("starting"),
    [KLX_PHASE_STOPPING] = KLX_STR_INIT("stopping"),
};

static void raise_signals(struct klx_process_state *process, klx_str component)
{
    KLX_EACH (signal, process->rules->signals) {
        enum klx_signal_state shown =
            signal->present.count ? KLX_SIGNAL_UNKNOWN : KLX_SIGNAL_PRESENT;
        if (process->signals[signal->index] >= shown)
            continue;
        KLX_EACH (name, signal->components)
            if (klx_str_is(component, *name))
                process->signals[signal->index] = shown;
    }
}

static void take_component_label(struct klx_process_state *process)
{
    process->component = klx_labels_view(&process->labels, "component");
    raise_signals(process, process->component);
}

KLX_NOINLINE static void meet_component(struct klx_process_state *process, klx_str component)
{
    component = klx_utf8_head(component, LONGEST_COMPONENT);
    if (!component.len || klx_str_equal(component, klx_buf_view(&process->last_component)))
        return;
    klx_buf_rewind(&process->last_component, 0);
    klx_buf_add(&process->last_component, component);
    process->component_changed = true;
    raise_signals(process, component);

    if (!process->component.len) {
        klx_labels_set(&process->labels, "component", component);
        process->component_learned = true;
        take_component_label(process);
    }
}

void klx_process_state_init(struct klx_process_state *process, const struct klx_ruleset *rules,
                            const struct klx_labels *labels)
{
    *process = (struct klx_process_state){
        .rules = rules,
        .started_at = KLX_NEVER,
        .signals = klx_alloc(rules->signals.count, sizeof *process->signals),
    };
    klx_process_state_relabel(process, labels ? labels : &(struct klx_labels){0});
}

void klx_process_state_relabel(struct klx_process_state *process, const struct klx_labels *labels)
{
    klx_labels_free(&process->labels);
    klx_labels_merge(&process->labels, labels);
    take_component_label(process);

    process->label_fields.count = 0;
    KLX_EACH (field, process->rules->types.items[0].origin_labels) {
        const char *value = klx_labels_get(&process->labels, field->name);
        if (value)
            KLX_PUSH(process->label_fields,
                     (struct klx_binding){field->field.slot, klx_value_string(klx_str_of(value))});
    }
}

void klx_process_state_release(struct klx_process_state *process)
{
    klx_labels_free(&process->labels);
    klx_buf_free(&process->last_component);
    free(process->label_fields.items);
    free(process->signals);
}

void klx_process_state_meet(struct klx_process_state *process, struct klx_event *event)
{
    const klx_value *component = klx_event_at(event, KLX_F_COMPONENT);
    if (component->kind == KLX_STRING)
        meet_component(process, component->string);
}

static void enter(struct klx_process_state *process, enum klx_phase phase, klx_time until)
{
    process->phase = phase;
    process->phase_until = until;
}

static void start(struct klx_process_state *process, klx_value version, klx_time now)
{
    if (version.kind == KLX_VERSION)
        process->version = version;
    process->started_at = now;
    enter(process, KLX_PHASE_STARTING, now + process->rules->meanings[KLX_MEANS_START].lasts);

    /* The new process may have other flags, or be another version. */
    KLX_EACH (signal, process->rules->signals)
        if (signal->present.count && process->signals[signal->index] > KLX_SIGNAL_UNKNOWN)
            process->signals[signal->index] = KLX_SIGNAL_UNKNOWN;
}

KLX_NOINLINE bool klx_process_state_apply(struct klx_process_state *process,
                                          struct klx_event *event, klx_time now)
{
    const struct klx_meant_type *meanings = process->rules->meanings;
    enum klx_phase phase = klx_process_state_phase(process, now);

    if (event->type == meanings[KLX_MEANS_START].type) {
        start(process, klx_event_get(event, KLX_F_VERSION), now);
    } else if (event->type == meanings[KLX_MEANS_READY].type) {
        if (phase == KLX_PHASE_STARTING)
            enter(process, phase,
                  KLX_MIN(process->phase_until, now + meanings[KLX_MEANS_READY].lasts));
    } else if (event->type == meanings[KLX_MEANS_STOP].type) {
        if (phase != KLX_PHASE_STOPPING)
            enter(process, KLX_PHASE_STOPPING, now + meanings[KLX_MEANS_STOP].lasts);
    } else if (event->type == meanings[KLX_MEANS_COMPONENT].type) {
        klx_process_state_meet(process, event);
    } else {
        return false;
    }
    return true;
}

/* A process that began to shut down long ago is gone. So a start that still finds an uptime, and
 * not the phase `stopping`, follows a crash. */
static bool has_uptime(const struct klx_process_state *process, klx_time now)
{
    bool has_stopped = process->phase == KLX_PHASE_STOPPING && now > process->phase_until;
    return process->started_at != KLX_NEVER && !has_stopped;
}

void klx_process_state_annotate(const struct klx_process_state *process, struct klx_event *event,
                                klx_time now)
{
    klx_event_set_string(event, KLX_F_PHASE, phase_names[klx_process_state_phase(process, now)]);
    klx_event_set(event, KLX_F_VERSION, process->version);
    if (has_uptime(process, now))
        klx_event_set_duration(event, KLX_F_UPTIME, now - process->started_at);
    else
        klx_event_set(event, KLX_F_UPTIME, KLX_NO_VALUE);
    if (process->component.len && klx_event_at(event, KLX_F_COMPONENT)->kind == KLX_MISSING)
        klx_event_set_string(event, KLX_F_COMPONENT, process->component);
}

void klx_process_state_save_moment(const struct klx_process_state *process, struct klx_buf *out)
{
    klx_put_bytes(out, process->component_learned ? process->component : KLX_STR(""));
    klx_put_value(out, process->version);
    klx_put_int(out, process->started_at);
    klx_put_uint(out, process->phase);
    klx_put_int(out, process->phase_until);
}

void klx_process_state_save(const struct klx_process_state *process, struct klx_buf *out)
{
    klx_process_state_save_moment(process, out);
    klx_put_uint(out, process->rules->signals.count);
    KLX_EACH (signal, process->rules->signals) {
        klx_put_bytes(out, klx_str_of(signal->name));
        klx_put_uint(out, process->signals[signal->index]);
    }
}

static void load_signal(struct klx_process_state *process, struct klx_decoder *in)
{
    klx_str name = klx_get_bytes(in);
    enum klx_signal_state saved = klx_get_choice(in, KLX_SIGNAL_PRESENT + 1);
    KLX_EACH (signal, process->rules->signals)
        if (klx_str_is(name, signal->name) && process->signals[signal->index] < saved)
            process->signals[signal->index] = saved;
}

void klx_process_state_load_moment(struct klx_process_state *process, struct klx_decoder *in,
                                   klx_time now)
{
    meet_component(process, klx_get_bytes(in));
    process->version = klx_get_value(in, KLX_VERSION);
    process->started_at = klx_get_time(in);
    if (process->started_at != KLX_NEVER && process->started_at > now)
        in->failed = true;
    process->phase = klx_get_choice(in, KLX_COUNT(phase_names));
    process->phase_until = klx_get_past(in, now + KLX_LONGEST);
}

void klx_process_state_load(struct klx_process_state *process, struct klx_decoder *in, klx_time now)
{
    klx_process_state_load_moment(process, in, now);
    for (size_t left = klx_get_count(in, SIZE_MAX); left > 0 && !in->failed; left--)
        load_signal(process, in);
}
