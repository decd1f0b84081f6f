/* Alertmanager inhibits a symptom only while its cause fires. A cause that was resolved first would
 * let the symptoms of a mended fault notify, so its hold is stretched to outlast them. */
#include "outbox.h"

/* The longest quiet period of a symptom. One that goes on for longer is news. */
#define LONGEST_STRETCH (15 * KLX_MINUTE)

/* How long the cause outlasts them, and how often a firing one is looked at. */
#define MARGIN (10 * KLX_SECOND)

/* A symptom may have an `impact` of its rule's own. */
static bool is_cause(const struct klx_outbox_entry *entry)
{
    return !entry->alert->is_symptom && klx_labels_get(&entry->alert->annotations, "impact");
}

static bool is_held_cause(const struct klx_outbox_entry *entry)
{
    return entry->taken && !entry->closed && !entry->late_episodes &&
           !klx_alert_firing(entry->alert) && is_cause(entry);
}

static klx_mono shown_until(const struct klx_outbox_entry *entry, klx_mono now)
{
    return klx_alert_firing(entry->alert) ? now : entry->hold_until;
}

/* From each incident's id to its symptom that is shown the longest. */
static struct klx_map last_symptoms(const struct klx_outbox *outbox, klx_mono now)
{
    struct klx_map by_incident = {0};
    KLX_EACH (entry, outbox->entries) {
        klx_str id = klx_str_of((*entry)->alert->incident.text);
        if (!id.len || is_cause(*entry) || (*entry)->closed)
            continue;
        const struct klx_outbox_entry *last = klx_map_get(&by_incident, id);
        if (!last || klx_mono_reached(shown_until(*entry, now), shown_until(last, now)))
            klx_map_put(&by_incident, id, *entry);
    }
    return by_incident;
}

static void stretch(struct klx_outbox_entry *cause, const struct klx_outbox_entry *symptom,
                    klx_mono now)
{
    if (!cause->stretch_ends.ns)
        cause->stretch_ends = klx_mono_add(klx_mono_later(now, cause->hold_until), LONGEST_STRETCH);
    klx_mono wanted = klx_mono_add(shown_until(symptom, now), MARGIN);
    cause->hold_until =
        klx_mono_later(cause->hold_until, klx_mono_earlier(wanted, cause->stretch_ends));
}

void klx_outbox_hold_causes(struct klx_outbox *outbox, klx_mono now)
{
    if (!klx_kind_of(outbox->receiver)->keeps_alerts || !outbox->receiver->hold)
        return;
    bool any_due = false;
    KLX_EACH (entry, outbox->entries) {
        if (klx_alert_firing((*entry)->alert))
            (*entry)->stretch_ends = (klx_mono){0};
        any_due |= klx_mono_reached(now, (*entry)->hold_until) && is_held_cause(*entry);
    }
    if (!any_due)
        return;

    struct klx_map symptoms = last_symptoms(outbox, now);
    KLX_EACH (entry, outbox->entries) {
        const struct klx_outbox_entry *symptom =
            klx_map_get(&symptoms, klx_str_of((*entry)->alert->incident.text));
        if (symptom && is_held_cause(*entry))
            stretch(*entry, symptom, now);
    }
    klx_map_free(&symptoms, NULL);
}
