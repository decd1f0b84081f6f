#include "klaxon/report/html.h"

#include "chart.h"
#include "klaxon/base/embedded.h"
#include "klaxon/report/style.h"
#include "markup.h"
#include "near_misses.h"
#include "phrases.h"

enum {
    TOP_SHARES = 8,
    ALERTS_IN_CARD = 30,
    MOST_ALERTS = 200,
    MOST_NEAR_MISSES = 20,
    MOST_INPUTS = 200,
};

extern const struct klx_embedded klx_report_style[];

/* Adds <tag>text</tag>; `tag` may carry attributes. */
static void add_element(struct klx_buf *out, const char *tag, const char *text)
{
    klx_buf_printf(out, "<%s>", tag);
    klx_add_markup_text(out, text);
    klx_buf_printf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

/* The same for a phrase, which it frees. */
static void add_phrase(struct klx_buf *out, const char *tag, struct klx_buf *phrase)
{
    add_element(out, tag, klx_buf_text(phrase));
    klx_buf_free(phrase);
}

static void add_latency(struct klx_buf *out, const struct klx_findings *findings)
{
    const struct klx_timeline *timeline = &findings->timeline;
    add_element(out, "h2", "etcd latency");
    if (!timeline->transactions.points.count && !timeline->applies.points.count) {
        add_element(out, "p class=\"note\"", "The logs show no slow etcd request.");
        return;
    }
    klx_chart_latency(out, findings);
    klx_buf_add_text(out, "<p class=\"note\">");
    if (timeline->transactions.points.count)
        klx_buf_add_text(out,
                         "<i class=\"transactions\"></i>Transactions in the API server's traces. ");
    if (timeline->applies.points.count)
        klx_buf_add_text(out, "<i class=\"applies\"></i>Requests that etcd logged as slow. ");
    klx_buf_add_text(out, "Only slow requests are logged, so a gap is not a measurement.</p>\n");
}

static void add_shares(struct klx_buf *out, const char *title, const struct klx_shares *shares)
{
    klx_buf_printf(out,
                   "<table><tr><th colspan=\"2\">%s<th class=\"number\">requests<th "
                   "class=\"number\">slowest\n",
                   title);
    for (size_t i = 0; i < shares->count && i < TOP_SHARES; i++) {
        const struct klx_share *share = &shares->items[i];
        klx_buf_add_text(out, "<tr>");
        add_element(out, "td", share->name);
        klx_buf_printf(out,
                       "<td class=\"share\"><div style=\"width:%.0f%%\"></div><td "
                       "class=\"number\">%s<td class=\"number\">%s\n",
                       100.0 * (double)share->count / (double)shares->items[0].count,
                       klx_count_text(share->count).text, klx_duration_text(share->longest).text);
    }
    klx_buf_add_text(out, "</table>\n");
}

static void add_slow_requests(struct klx_buf *out, const struct klx_timeline *timeline)
{
    if (!timeline->clients.count)
        return;
    add_element(out, "h2", "Requests over 500 ms");
    klx_buf_add_text(out, "<div class=\"pair\">\n");
    add_shares(out, "resource", &timeline->resources);
    add_shares(out, "client", &timeline->clients);
    klx_buf_add_text(out, "</div>\n");
}

static void add_alert(struct klx_buf *out, const struct klx_incident_alert *member,
                      bool with_source)
{
    const struct klx_alert *alert = member->alert;
    const char *severity = klx_severity_name(klx_alert_severity(alert));
    klx_buf_printf(out, "<li class=\"%s\"><header>", severity);
    add_element(out, "h4", klx_alert_name(alert));
    add_element(out, "b", severity);

    struct klx_buf phrase = {0};
    klx_phrase_span(&phrase, member->first_sign, member->last_sign);
    klx_buf_add_text(&phrase, ", ");
    klx_add_counted(&phrase, alert->count, "event");
    add_phrase(out, "span class=\"note\"", &phrase);
    klx_phrase_labels(&phrase, alert, with_source);
    add_phrase(out, "code", &phrase);
    klx_buf_add_text(out, "</header>\n");

    add_element(out, "p", klx_phrase_evidence(alert));
    KLX_EACH (sample, alert->samples)
        add_element(out, "pre", *sample);
}

/* `room` is how many more alerts the page can list. */
static void add_alerts(struct klx_buf *out, const struct klx_incident *incident, bool with_source,
                       size_t *room)
{
    size_t count = KLX_MIN(incident->alerts.count, KLX_MIN(*room, ALERTS_IN_CARD));
    *room -= count;
    klx_buf_add_text(out, "<details><summary>");
    if (count < incident->alerts.count)
        klx_buf_printf(out, "%zu of ", count);
    klx_add_counted(out, incident->alerts.count, "alert");
    klx_buf_add_text(out, " with sample lines</summary><ul>\n");
    for (size_t i = 0; i < count; i++)
        add_alert(out, &incident->alerts.items[i], with_source);
    klx_buf_add_text(out, "</ul></details>");
}

static void add_story(struct klx_buf *out, const struct klx_fault *fault)
{
    const struct klx_incident *incident = fault->longest;
    klx_buf_add_text(out, "<header>");
    add_element(out, "h3", incident->title);
    add_element(out, "b", klx_fault_severity_name(fault));
    add_element(out, "code", fault->place);
    klx_buf_add_text(out, "</header>\n");

    struct klx_buf phrase = {0};
    klx_phrase_fault_span(&phrase, fault);
    add_phrase(out, "p class=\"note\"", &phrase);
    if (klx_incident_effect(incident))
        klx_buf_printf(&phrase, "Effect: %s", klx_incident_effect(incident));
    add_phrase(out, "p", &phrase);
    add_element(out, "p", klx_phrase_evidence(incident->cause));
    klx_incident_add_sample(&phrase, incident);
    add_phrase(out, "pre", &phrase);
    klx_incident_add_chain(&phrase, incident);
    add_phrase(out, "p class=\"chain\"", &phrase);
}

static void add_cards(struct klx_buf *out, const struct klx_findings *findings,
                      const struct klx_faults *faults)
{
    size_t room = MOST_ALERTS;
    for (size_t i = 0; i < faults->count && i < KLX_PAGE_FAULTS; i++) {
        const struct klx_incident *incident = klx_fault_first(&faults->items[i]);
        klx_buf_printf(out, "<article id=\"fault-%zu\" class=\"%s\">", i,
                       klx_severity_name(incident->severity));
        add_story(out, &faults->items[i]);
        if (room)
            add_alerts(out, incident, findings->inputs.count > 1, &room);
        klx_buf_add_text(out, "</article>\n");
    }
    if (faults->count > KLX_PAGE_FAULTS)
        klx_buf_printf(out,
                       "<p class=\"note\">There are %zu more; <code>--incidents --format "
                       "json</code> lists them all.</p>\n",
                       faults->count - KLX_PAGE_FAULTS);
}

/* Adds a titled list of terms, unless `entries` is empty, and frees those. */
static void add_list(struct klx_buf *out, const char *title, struct klx_buf *entries)
{
    if (entries->len)
        klx_buf_printf(out, "<h2>%s</h2>\n<dl>\n%s</dl>\n", title, klx_buf_text(entries));
    klx_buf_free(entries);
}

static void add_near_misses(struct klx_buf *out, const struct klx_findings *findings,
                            const struct klx_ruleset *rules)
{
    const struct klx_near_miss *shown[MOST_NEAR_MISSES];
    size_t count = klx_near_misses(findings, rules, shown, MOST_NEAR_MISSES);
    struct klx_buf entries = {0}, phrase = {0};
    for (size_t i = 0; i < count; i++) {
        add_element(&entries, "dt", shown[i]->alert);
        klx_buf_printf(&phrase, "%s: ", klx_moment_text(shown[i]->time).text);
        klx_phrase_near_miss(&phrase, shown[i], findings, rules);
        add_phrase(&entries, "dd", &phrase);
    }
    add_list(out, "Near misses", &entries);
}

static void add_coverage(struct klx_buf *out, const struct klx_coverage_list *coverage)
{
    struct klx_blind_spots spots = klx_blind_spots_of(coverage);
    struct klx_buf entries = {0}, phrase = {0};
    KLX_EACH (spot, spots) {
        add_element(&entries, "dt", klx_blind_spot_label(spot));
        klx_buf_printf(&phrase, "%s.", klx_buf_text(&spot->alerts));
        klx_phrase_blindness(&phrase, spot);
        add_phrase(&entries, "dd", &phrase);
    }
    add_list(out, "Coverage", &entries);
    klx_blind_spots_free(&spots);
}

static void add_inputs(struct klx_buf *out, const struct klx_findings *findings)
{
    struct klx_buf entries = {0}, phrase = {0};
    size_t count = 0;
    KLX_EACH (summary, findings->inputs) {
        if (summary->skipped || (count++ >= MOST_INPUTS && !summary->errors.count))
            continue;
        klx_phrase_origin(&phrase, summary);
        add_phrase(&entries, "dt", &phrase);
        klx_phrase_input(&phrase, summary);
        KLX_EACH (error, summary->errors)
            klx_buf_printf(&phrase, ". Failed: %s", *error);
        add_phrase(&entries, "dd", &phrase);
    }
    add_list(out, "Read", &entries);
}

void klx_report_html(struct klx_buf *out, const struct klx_findings *findings,
                     const struct klx_ruleset *rules)
{
    struct klx_buf phrase = {0};
    klx_phrase_incident_total(&phrase, &findings->incidents);
    klx_buf_printf(out,
                   "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width\">\n"
                   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                   "style-src 'unsafe-inline'\">\n"
                   "<title>klaxon: %s</title>\n<style>\n%s</style>\n<body>\n",
                   klx_buf_text(&phrase), klx_report_style[0].content.ptr);
    add_phrase(out, "h1", &phrase);
    add_element(out, "p class=\"note\"", "Found by klaxon " KLX_VERSION_TEXT ". Times are UTC.");

    struct klx_faults faults = klx_faults_of(findings);
    add_cards(out, findings, &faults);
    add_element(out, "h2", "Timeline");
    klx_chart_timeline(out, findings, &faults);
    klx_faults_free(&faults);
    add_latency(out, findings);
    add_slow_requests(out, &findings->timeline);
    add_near_misses(out, findings, rules);
    add_coverage(out, &findings->coverage);
    add_inputs(out, findings);
    klx_buf_add_text(out, "</body>\n</html>\n");
}
