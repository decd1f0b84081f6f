/* The saved form of an outbox: a section per entry, oldest first.
 *
 * Deadlines are saved as the time that is left, since no clock of ours can be trusted across a
 * restart: the monotonic one starts anew, and the wall clock may have been set. */
#include "headline.h"
#include "outbox.h"

/* How long a loaded alert waits for the daemon to say whether it still fires. */
#define CLAIM_WITHIN (30 * KLX_SECOND)

enum {
    /* More than an outbox holds, in case a later release's holds more. */
    MOST_SAVED = 1000 * 1000
};

static int by_sequence(const void *left, const void *right)
{
    const struct klx_outbox_entry *const *a = left, *const *b = right;
    return KLX_ORDER((*a)->sequence, (*b)->sequence);
}

static void save_incident(const struct klx_outbox_entry *entry, struct klx_buf *out)
{
    klx_put_bytes(out, klx_str_of(entry->alert->incident.text));
    klx_put_uint(out, entry->news);
    klx_put_uint(out, entry->members.count);
    KLX_EACH (member, entry->members)
        klx_alert_save(*member, out);
}

static void save_entry(const struct klx_outbox_entry *entry, klx_mono now, struct klx_buf *out)
{
    klx_alert_save(entry->alert, out);
    klx_put_uint(out, entry->late_episodes);
    klx_put_int(out, entry->starts_at);
    klx_put_bool(out, entry->shown);
    klx_put_bool(out, entry->taken);
    klx_put_int(out, entry->shown ? klx_mono_since(entry->hold_until, now) : 0);
    bool told = entry->at[0].told == KLX_ALERT_STATE_FIRING;
    klx_put_bool(out, told);
    klx_put_int(out, told ? klx_mono_since(now, entry->at[0].told_at) : 0);
    if (klx_is_headline(entry->alert))
        save_incident(entry, out);
}

void klx_outbox_save(const struct klx_outbox *outbox, klx_mono now, struct klx_buf *out)
{
    KLX_VEC(const struct klx_outbox_entry *) saved = {0};
    KLX_EACH (entry, outbox->entries)
        if (!klx_entry_is_heartbeat(*entry) && !klx_entry_is_spent(*entry))
            KLX_PUSH(saved, *entry);
    klx_sort(saved.items, saved.count, sizeof *saved.items, by_sequence);

    klx_put_uint(out, saved.count);
    KLX_EACH (entry, saved) {
        size_t section = klx_open_section(out);
        save_entry(*entry, now, out);
        klx_close_section(out, section);
    }
    free(saved.items);
}

static klx_duration get_duration(struct klx_decoder *in, klx_duration most)
{
    klx_duration duration = klx_get_int(in);
    return KLX_MAX(KLX_MIN(duration, most), 0);
}

static void load_members(struct klx_decoder *in, struct klx_alerts *members)
{
    for (size_t left = klx_get_count(in, KLX_MOST_MEMBERS); left > 0; left--) {
        struct klx_alert *member = klx_alert_load(in);
        if (member)
            KLX_PUSH(*members, member);
    }
}

static bool load_entry(struct klx_outbox *outbox, struct klx_decoder in, klx_mono now)
{
    struct klx_alert *alert = klx_alert_load(&in);
    uint64_t late_episodes = klx_get_uint(&in);
    klx_time starts_at = klx_get_time(&in);
    bool shown = klx_get_bool(&in);
    bool taken = klx_get_bool(&in);
    klx_duration hold_left = get_duration(&in, outbox->receiver->hold);
    bool told = klx_get_bool(&in);
    klx_duration told_ago = get_duration(&in, KLX_LONGEST);
    enum klx_incident_news news = KLX_INCIDENT_ONGOING;
    struct klx_alerts members = {0};
    if (alert && klx_is_headline(alert)) {
        alert->incident = klx_incident_id_load(&in);
        news = klx_get_choice(&in, KLX_INCIDENT_RETURNED + 1);
        load_members(&in, &members);
    }
    if (!alert || in.failed || late_episodes > UINT32_MAX ||
        (late_episodes && klx_alert_firing(alert))) {
        klx_alert_free(alert);
        klx_alerts_free(&members);
        return false;
    }

    struct klx_outbox_entry *entry = klx_outbox_take(outbox, alert, late_episodes);
    if (!entry) {
        klx_alerts_free(&members);
        return true;
    }
    klx_outbox_take_members(outbox, entry, &members);
    entry->news = news;
    entry->starts_at = starts_at;
    entry->shown = shown;
    entry->taken = taken;
    entry->hold_until = klx_mono_add(now, hold_left);
    entry->unclaimed = klx_alert_firing(alert);
    entry->not_before = klx_mono_add(now, entry->unclaimed ? CLAIM_WITHIN : 0);
    /* People remember what they were told. An Alertmanager may have restarted too. */
    if (told && taken && !klx_kind_of(outbox->receiver)->keeps_alerts) {
        entry->at[0].told = KLX_ALERT_STATE_FIRING;
        entry->at[0].told_at = klx_mono_add(now, -told_ago);
        entry->at[0].again = news == KLX_INCIDENT_CHANGED;
    }
    return true;
}

bool klx_outbox_load(struct klx_outbox *outbox, struct klx_decoder *in, klx_mono now)
{
    for (size_t left = klx_get_count(in, MOST_SAVED); left > 0; left--)
        if (!load_entry(outbox, klx_get_section(in), now))
            return false;
    return !in->failed;
}

void klx_outbox_count_downtime(struct klx_outbox *outbox, klx_duration downtime)
{
    downtime = KLX_MAX(KLX_MIN(downtime, KLX_LONGEST), 0);
    KLX_EACH (entry, outbox->entries)
        (*entry)->hold_until = klx_mono_add((*entry)->hold_until, -downtime);
}
