/* Slack's incoming webhooks: a message per incident or alert, or a digest of a storm. */
#include "blocks.h"
#include "headline.h"
#include "kind.h"

/* Sizes are bytes of escaped text. Those of one block add up to less than its limit. */
enum {
    NAME_MOST = 100,
    SUMMARY_MOST = 400,
    DESCRIPTION_MOST = 2400,
    LABEL_MOST = 200,
    LABELS_MOST = 1500,
    EXTRA_MOST = 500,
    SAMPLE_MOST = 560,
    MOST_SAMPLES = 5,
    LINK_MOST = 1000,
    FALLBACK_DESCRIPTION_MOST = 800,
    FALLBACK_LABELS_MOST = 500,
    DIGEST_MOST = 10000,
    MOST_DIGEST_SECTIONS = 20,
};

static const char *annotation(const struct klx_notice *notice, const char *name)
{
    return klx_labels_get(&notice->alert->annotations, name);
}

static const char *state_of(const struct klx_notice *notice)
{
    if (notice->resolved)
        return "RESOLVED";
    if (notice->late)
        return "LATE";
    if (notice->news == KLX_INCIDENT_CHANGED)
        return "UPDATE";
    if (notice->news == KLX_INCIDENT_RETURNED)
        return "FIRING AGAIN";
    return notice->reminder ? "STILL FIRING" : "FIRING";
}

static const char *icon_of(const struct klx_notice *notice)
{
    static const char *const icons[] = {
        [KLX_SEVERITY_NONE] = ":white_circle:",
        [KLX_SEVERITY_INFO] = ":information_source:",
        [KLX_SEVERITY_WARNING] = ":warning:",
        [KLX_SEVERITY_CRITICAL] = ":rotating_light:",
    };
    return notice->resolved ? ":white_check_mark:" : icons[klx_alert_severity(notice->alert)];
}

static const char *name_of(const struct klx_notice *notice)
{
    return klx_is_headline(notice->alert) ? annotation(notice, "summary")
                                          : klx_alert_name(notice->alert);
}

/* "[FIRING] EtcdTransactionSlow", in 115 bytes at most. */
static void add_title(struct klx_buf *out, const struct klx_notice *notice)
{
    klx_buf_printf(out, "[%s] ", state_of(notice));
    klx_block_escape(out, name_of(notice), NAME_MOST);
}

static void add_line(struct klx_buf *out, const char *text, size_t most)
{
    if (text && out->len)
        klx_buf_add_byte(out, '\n');
    klx_block_escape(out, text, most);
}

/* Adds `name=value` pairs between `quote`s, as many as fit in `most` bytes. */
static void add_labels(struct klx_buf *out, const struct klx_labels *labels, const char *quote,
                       size_t most)
{
    size_t start = out->len;
    KLX_EACH (label, *labels) {
        if (strcmp(label->name, "alertname") == 0 || strcmp(label->name, "emitter") == 0)
            continue;
        size_t before = out->len;
        char *pair = klx_format("%s=%s", label->name, label->value);
        klx_buf_printf(out, "%s%s", before > start ? " " : "", quote);
        klx_block_escape_code(out, pair, LABEL_MOST);
        klx_buf_add_text(out, quote);
        free(pair);
        if (out->len - start > most)
            klx_buf_rewind(out, before);
    }
}

static void add_times(struct klx_buf *out, const struct klx_notice *notice)
{
    const struct klx_alert *alert = notice->alert;
    const char *episodes = annotation(notice, "episodes");
    if (!notice->resolved && !notice->late) {
        klx_buf_printf(out, "Since %s.", klx_time_text_seconds(alert->starts_at).text);
        return;
    }
    if (notice->late)
        klx_buf_add_text(out, "Delivered late: this is already over. ");
    if (notice->late && episodes) {
        klx_block_escape(out, episodes, NAME_MOST);
        klx_buf_add_text(out, " episodes. ");
    }
    klx_duration lasted = alert->ends_at > alert->starts_at ? alert->ends_at - alert->starts_at : 0;
    klx_buf_printf(out, "From %s to %s (%s).", klx_time_text_seconds(alert->starts_at).text,
                   klx_time_text_seconds(alert->ends_at).text,
                   klx_duration_text(lasted - lasted % KLX_SECOND).text);
}

/* One alert */

/* All that a push notification shows, and all that Mattermost does. */
static void add_fallback(struct klx_buf *out, const struct klx_notice *notice)
{
    add_title(out, notice);
    if (annotation(notice, "summary"))
        klx_buf_add_text(out, ": ");
    klx_block_escape(out, annotation(notice, "summary"), SUMMARY_MOST);
    if (!notice->resolved)
        add_line(out, annotation(notice, "description"), FALLBACK_DESCRIPTION_MOST);
    klx_buf_add_byte(out, '\n');
    add_labels(out, &notice->alert->labels, "", FALLBACK_LABELS_MOST);
    klx_buf_add_byte(out, '\n');
    add_times(out, notice);
}

/* The annotations of a rule's own invention. */
static void add_extras(struct klx_buf *out, const struct klx_notice *notice)
{
    static const char *const placed[] = {
        "summary", "description", "samples",  "runbook", "runbook_url", "first_seen", "last_seen",
        "late",    "ended_at",    "episodes", "nodes",   "reach",       "effect",     "symptoms",
    };
    KLX_EACH (extra, notice->alert->annotations) {
        bool has_place = false;
        for (size_t i = 0; i < KLX_COUNT(placed); i++)
            has_place |= strcmp(extra->name, placed[i]) == 0;
        if (has_place || out->len + 1 + EXTRA_MOST > KLX_BLOCK_TEXT_MOST)
            continue;
        char *line = klx_format("*%s:* %s", extra->name, extra->value);
        add_line(out, line, EXTRA_MOST);
        free(line);
    }
}

static void add_samples(struct klx_buf *out, const struct klx_notice *notice)
{
    klx_str rest = klx_str_of(annotation(notice, "samples"));
    if (!rest.len)
        return;
    klx_buf_add_text(out, "```\n");
    for (int shown = 0; shown < MOST_SAMPLES && rest.len; shown++) {
        char *sample = klx_str_dup(klx_str_cut(&rest, '\n'));
        klx_block_escape_code(out, sample, SAMPLE_MOST);
        klx_buf_add_byte(out, '\n');
        free(sample);
    }
    klx_buf_add_text(out, "```");
}

static bool is_link(const char *text)
{
    struct klx_error ignored;
    return klx_url_check(text, &ignored) && !strpbrk(text, "<>| \t\n");
}

static void add_runbook(struct klx_buf *out, const char *runbook)
{
    if (!runbook)
        return;
    bool link = is_link(runbook);
    klx_buf_add_text(out, link ? " <" : " Runbook: `");
    klx_block_escape_code(out, runbook, LINK_MOST);
    klx_buf_add_text(out, link ? "|Runbook>" : "`");
}

static void add_header(cJSON *blocks, const struct klx_notice *notice)
{
    struct klx_buf text = {0};
    klx_buf_printf(&text, "%s ", icon_of(notice));
    add_title(&text, notice);
    klx_block_header(blocks, &text);
}

static void add_footer(cJSON *blocks, const struct klx_notice *notice)
{
    struct klx_buf text = {0};
    add_times(&text, notice);
    if (!notice->resolved) {
        add_runbook(&text, annotation(notice, "runbook_url"));
        add_runbook(&text, annotation(notice, "runbook"));
    }
    klx_block_context(blocks, &text);
}

static void add_alert_blocks(cJSON *blocks, const struct klx_notice *notice)
{
    add_header(blocks, notice);
    struct klx_buf text = {0};
    if (annotation(notice, "summary")) {
        klx_buf_add_byte(&text, '*');
        klx_block_escape(&text, annotation(notice, "summary"), SUMMARY_MOST);
        klx_buf_add_byte(&text, '*');
    }
    if (!notice->resolved)
        add_line(&text, annotation(notice, "description"), DESCRIPTION_MOST);
    klx_block_section(blocks, &text);

    add_labels(&text, &notice->alert->labels, "`", LABELS_MOST);
    klx_block_context(blocks, &text);

    if (!notice->resolved) {
        add_extras(&text, notice);
        klx_block_section(blocks, &text);
        add_samples(&text, notice);
        klx_block_section(blocks, &text);
    }
    add_footer(blocks, notice);
}

/* One incident */

static void add_part(struct klx_buf *out, const char *opening, const char *text)
{
    if (!text)
        return;
    klx_buf_add_text(out, opening);
    klx_block_escape(out, text, EXTRA_MOST);
}

/* How grave it is, how far it reaches, and while it lasts what it does and what to do. */
static void add_story(struct klx_buf *out, const struct klx_notice *notice)
{
    const struct klx_alert *headline = notice->alert;
    klx_buf_printf(out, "%s%s", notice->resolved ? "Was " : "",
                   klx_severity_name(klx_alert_severity(headline)));
    add_part(out, " in ", klx_labels_get(&headline->labels, "cluster"));
    add_part(out, " \u00b7 ", annotation(notice, "reach"));
    if (notice->resolved)
        return;
    add_part(out, "\nEffect: ", annotation(notice, "effect"));
    add_line(out, annotation(notice, "description"), FALLBACK_DESCRIPTION_MOST);
}

static void add_alert_names(struct klx_buf *out, const struct klx_notice *notice)
{
    add_part(out, "Cause: ", klx_alert_name(notice->alert));
    add_part(out, ". Symptoms: ", annotation(notice, "symptoms"));
}

static void add_incident_fallback(struct klx_buf *out, const struct klx_notice *notice)
{
    klx_buf_printf(out, "[%s] ", state_of(notice));
    klx_block_escape(out, name_of(notice), SUMMARY_MOST);
    klx_buf_add_byte(out, '\n');
    add_story(out, notice);
    klx_buf_add_byte(out, '\n');
    add_alert_names(out, notice);
    klx_buf_add_byte(out, '\n');
    add_times(out, notice);
}

static void add_incident_blocks(cJSON *blocks, const struct klx_notice *notice)
{
    add_header(blocks, notice);
    struct klx_buf text = {0};
    if (klx_str_of(name_of(notice)).len > NAME_MOST) { /* the header has lost its end */
        klx_block_escape(&text, name_of(notice), SUMMARY_MOST);
        klx_buf_add_byte(&text, '\n');
    }
    add_story(&text, notice);
    klx_block_section(blocks, &text);
    if (!notice->resolved) {
        add_extras(&text, notice);
        klx_block_section(blocks, &text);
        add_samples(&text, notice);
        klx_block_section(blocks, &text);
    }
    add_alert_names(&text, notice);
    klx_buf_add_byte(&text, '\n');
    add_labels(&text, &notice->alert->labels, "`", LABELS_MOST);
    klx_block_context(blocks, &text);
    add_footer(blocks, notice);
}

/* A digest */

/* The alerts of a digest that have one name, severity and state. */
struct family {
    const struct klx_notice *first;
    size_t count;
};

typedef KLX_VEC(struct family) family_vec;

static bool related(const struct klx_notice *a, const struct klx_notice *b)
{
    return strcmp(klx_alert_name(a->alert), klx_alert_name(b->alert)) == 0 &&
           strcmp(state_of(a), state_of(b)) == 0 &&
           klx_alert_severity(a->alert) == klx_alert_severity(b->alert);
}

static void join_family(family_vec *families, const struct klx_notice *notice)
{
    KLX_EACH (family, *families) {
        if (related(family->first, notice)) {
            family->count++;
            return;
        }
    }
    KLX_PUSH(*families, (struct family){notice, 1});
}

/* Names the families from `first` on, a line each, as far as one block has room. */
static void add_family_titles(struct klx_buf *out, const family_vec *families, size_t first)
{
    for (size_t i = first; i < families->count; i++) {
        const struct family *family = &families->items[i];
        if (out->len + 2 * (size_t)NAME_MOST > KLX_BLOCK_TEXT_MOST) {
            klx_buf_printf(out, "and %zu more kinds", families->count - i);
            return;
        }
        add_title(out, family->first);
        klx_buf_printf(out, " \u00d7 %zu\n", family->count);
    }
}

/* A family's title and first summary, then its members' labels while `most` bytes last. */
static void add_family(struct klx_buf *out, const struct family *family, size_t most)
{
    klx_buf_printf(out, "%s *", icon_of(family->first));
    add_title(out, family->first);
    klx_buf_printf(out, "* \u00d7 %zu", family->count);
    if (!klx_is_headline(family->first->alert))
        add_line(out, annotation(family->first, "summary"), SUMMARY_MOST);

    size_t listed = 0;
    for (const struct klx_notice *member = family->first; listed < family->count; member++) {
        if (!related(family->first, member))
            continue;
        size_t before = out->len;
        klx_buf_add_text(out, "\n\u2022 ");
        add_labels(out, &member->alert->labels, "`", FALLBACK_LABELS_MOST);
        if (out->len > most && listed > 0) {
            klx_buf_rewind(out, before);
            klx_buf_printf(out, "\nand %zu more", family->count - listed);
            return;
        }
        listed++;
    }
}

static void add_digest(cJSON *json, const struct klx_message *message)
{
    const char *unit = klx_is_headline(message->notices[0].alert) ? "incidents" : "alerts";
    family_vec families = {0};
    for (size_t i = 0; i < message->count; i++)
        join_family(&families, &message->notices[i]);

    struct klx_buf text = {0};
    klx_buf_printf(&text, "[DIGEST] %zu %s\n", message->count, unit);
    add_family_titles(&text, &families, 0);
    klx_json_add(json, "text", klx_json_string(klx_str_trim(klx_buf_view(&text))));
    klx_buf_free(&text);

    cJSON *blocks = klx_json_add(json, "blocks", cJSON_CreateArray());
    klx_buf_printf(&text, "[DIGEST] %zu %s", message->count, unit);
    klx_block_header(blocks, &text);
    size_t sections = KLX_MIN(families.count, MOST_DIGEST_SECTIONS);
    for (size_t i = 0; i < sections; i++) {
        size_t share = KLX_MIN(DIGEST_MOST / sections, KLX_BLOCK_TEXT_MOST - NAME_MOST);
        add_family(&text, &families.items[i], share);
        klx_block_section(blocks, &text);
    }
    add_family_titles(&text, &families, sections);
    klx_block_section(blocks, &text);
    free(families.items);
}

static void add_single(cJSON *json, const struct klx_notice *notice)
{
    bool is_incident = klx_is_headline(notice->alert);
    struct klx_buf text = {0};
    (is_incident ? add_incident_fallback : add_fallback)(&text, notice);
    klx_json_add(json, "text", klx_json_string(klx_buf_view(&text)));
    klx_buf_free(&text);
    cJSON *blocks = klx_json_add(json, "blocks", cJSON_CreateArray());
    (is_incident ? add_incident_blocks : add_alert_blocks)(blocks, notice);
}

static cJSON *payload(const struct klx_message *message)
{
    cJSON *json = cJSON_CreateObject();
    if (message->count == 1)
        add_single(json, &message->notices[0]);
    else
        add_digest(json, message);
    /* A URL in a log line is not for Slack to fetch. */
    klx_json_add(json, "unfurl_links", cJSON_CreateBool(false));
    klx_json_add(json, "unfurl_media", cJSON_CreateBool(false));
    return json;
}

/* Slack documents 400, 403, 404 and 410 as permanent, and disables senders that insist. */
static bool refuses(int status)
{
    return klx_status_blames_content(status) || status == 403 || status == 404 || status == 410;
}

const struct klx_kind_traits klx_slack = {
    .name = "slack",
    .repeat = 4 * KLX_HOUR,
    .per_incident = true,
    .least_severity = KLX_SEVERITY_WARNING,
    .pace = KLX_SECOND,
    .most_notices = 1000,
    .singly_up_to = 10,
    .most_refusals = 1,
    .refuses = refuses,
    .payload = payload,
};
