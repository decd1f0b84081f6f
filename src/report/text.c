#include "klaxon/report/text.h"

#include "blind_spots.h"
#include "faults.h"
#include "inputs.h"
#include "near_misses.h"
#include "phrases.h"

enum {
    INDENT = 2,
    DETAIL_INDENT = 6,
    LASTED_WIDTH = 8,
    SEVERITY_WIDTH = 10,
    LEVEL_WIDTH = 10,
    DETAILED_EPISODES = 3, /* of one rule; later ones get a line */
    MOST_EPISODES = 100,
    MOST_NAMED_ALERTS = 2,
    MOST_NEAR_MISSES = 5,
    DETAILED_FAULTS = 5, /* later ones get a line */
    MOST_FAULTS = 25,
};

struct page {
    struct klx_buf *out;
    struct klx_terminal terminal;
};

static void add_heading(const struct page *page, const char *title)
{
    klx_add_heading(page->out, page->terminal.colour, title);
}

static void add_paragraph(const struct page *page, size_t indent, klx_str text)
{
    klx_add_paragraph(page->out, text, indent, page->terminal.width);
}

void klx_report_alert_line(struct klx_buf *out, const struct klx_alert *alert, bool with_source,
                           bool colour)
{
    const char *severity = klx_labels_get(&alert->labels, "severity");
    klx_buf_printf(out, "%s  ", klx_moment_text(alert->starts_at).text);
    klx_add_styled(out, colour, KLX_PLAIN, klx_phrase_lasted(alert).text, LASTED_WIDTH);
    klx_add_styled(out, colour, klx_style_of_severity(klx_alert_severity(alert)),
                   severity ? severity : "-", SEVERITY_WIDTH - 1);
    klx_buf_add_byte(out, ' '); /* a rule may give a severity of any length */
    klx_add_styled(out, colour, KLX_BOLD, klx_alert_name(alert), 0);

    struct klx_buf labels = {0};
    klx_phrase_labels(&labels, alert, with_source);
    klx_buf_add_text(out, labels.len ? "  " : "");
    klx_add_styled(out, colour, KLX_PLAIN, klx_buf_text(&labels), 0);
    klx_buf_add_byte(out, '\n');
    klx_buf_free(&labels);
}

static void add_evidence(const struct page *page, const struct klx_alert *alert)
{
    add_paragraph(page, DETAIL_INDENT, klx_str_of(klx_phrase_evidence(alert)));
    if (!alert->samples.count)
        return;
    klx_str lines = klx_str_of(alert->samples.items[0]);
    klx_add_quote(page->out, page->terminal, DETAIL_INDENT, klx_str_cut(&lines, '\n'));
}

static void add_alerts(const struct page *page, const struct klx_findings *findings,
                       const struct klx_ruleset *rules)
{
    const struct klx_alerts *alerts = &findings->alerts;
    struct klx_buf text = {0};
    klx_phrase_total(&text, alerts);
    add_heading(page, klx_buf_text(&text));
    klx_buf_free(&text);

    /* However long the timeline, the first episodes of every rule are in it. */
    size_t *episodes = klx_alloc(rules->rules.count, sizeof *episodes); /* of each rule, so far */
    size_t left_out = 0;
    for (size_t i = 0; i < alerts->count; i++) {
        const struct klx_rule *rule = klx_ruleset_rule(rules, alerts->items[i]->rule_id);
        bool detailed = episodes[rule->index]++ < DETAILED_EPISODES;
        if (i >= MOST_EPISODES && !detailed) {
            left_out++;
            continue;
        }
        klx_buf_printf(page->out, "%*s", INDENT, "");
        klx_report_alert_line(page->out, alerts->items[i], findings->inputs.count > 1,
                              page->terminal.colour);
        if (detailed)
            add_evidence(page, alerts->items[i]);
    }
    free(episodes);
    if (left_out)
        klx_buf_printf(page->out, "%*sand %zu more of these; --format json lists them all\n",
                       INDENT, "", left_out);
}

static void add_title(const struct page *page, const struct klx_fault *fault, const char *opening)
{
    const struct klx_incident *incident = klx_fault_first(fault);
    klx_buf_printf(page->out, "%*s", INDENT, "");
    klx_add_styled(page->out, page->terminal.colour, klx_style_of_severity(incident->severity),
                   klx_fault_severity_name(fault), SEVERITY_WIDTH);
    klx_buf_add_text(page->out, opening);
    klx_add_styled(page->out, page->terminal.colour, KLX_BOLD, incident->title, 0);
}

/* Adds `text` under a title unless it is empty, and empties it. */
static void add_detail(const struct page *page, struct klx_buf *text)
{
    if (text->len)
        add_paragraph(page, INDENT + SEVERITY_WIDTH, klx_buf_view(text));
    klx_buf_rewind(text, 0);
}

static void add_fault(const struct page *page, const struct klx_fault *fault)
{
    const struct klx_incident *incident = fault->longest;
    klx_buf_add_byte(page->out, '\n');
    add_title(page, fault, "");
    klx_buf_add_byte(page->out, '\n');

    struct klx_buf text = {0};
    klx_phrase_fault_span(&text, fault);
    add_detail(page, &text);
    if (klx_incident_effect(incident))
        klx_buf_printf(&text, "Effect: %s", klx_incident_effect(incident));
    add_detail(page, &text);
    klx_buf_add(&text, klx_labels_view(&incident->cause->annotations, "description"));
    add_detail(page, &text);

    klx_buf_add_text(&text, incident->cause->samples.count ? "> " : "");
    klx_incident_add_sample(&text, incident);
    add_detail(page, &text);
    klx_incident_add_chain(&text, incident);
    if (*fault->place)
        klx_buf_printf(&text, " [%s]", fault->place);
    add_detail(page, &text);
    klx_buf_free(&text);
}

static void add_fault_line(const struct page *page, const struct klx_fault *fault)
{
    char *start = klx_format("%s  ", klx_moment_text(klx_fault_first(fault)->first_sign).text);
    add_title(page, fault, start);
    free(start);
    if (fault->incidents.count > 1)
        klx_buf_printf(page->out, " (%zu times)", fault->incidents.count);
    klx_buf_add_byte(page->out, '\n');
}

static void add_incidents(const struct page *page, const struct klx_findings *findings)
{
    struct klx_buf total = {0};
    klx_phrase_incident_total(&total, &findings->incidents);
    add_heading(page, klx_buf_text(&total));
    klx_buf_free(&total);

    /* Beside graver ones, those that are only info get a line. */
    struct klx_faults faults = klx_faults_of(findings);
    size_t shown = 0;
    for (; shown < faults.count && shown < DETAILED_FAULTS; shown++) {
        if (klx_fault_first(&faults.items[shown])->severity < KLX_SEVERITY_WARNING &&
            klx_fault_first(&faults.items[0])->severity >= KLX_SEVERITY_WARNING)
            break;
        add_fault(page, &faults.items[shown]);
    }
    klx_buf_add_text(page->out, shown < faults.count ? "\n" : "");
    for (; shown < faults.count && shown < MOST_FAULTS; shown++)
        add_fault_line(page, &faults.items[shown]);
    if (shown < faults.count)
        klx_buf_printf(page->out, "%*sand %zu more; --incidents --format json lists them all\n",
                       INDENT, "", faults.count - shown);
    klx_faults_free(&faults);
}

static void add_near_miss(const struct page *page, const struct klx_near_miss *miss,
                          size_t name_width, const struct klx_findings *findings,
                          const struct klx_ruleset *rules)
{
    klx_buf_printf(page->out, "%*s%s  ", INDENT, "", klx_moment_text(miss->time).text);
    klx_add_styled(page->out, page->terminal.colour, KLX_PLAIN, miss->alert, name_width + 2);

    struct klx_buf text = {0};
    klx_phrase_near_miss(&text, miss, findings, rules);
    size_t indent = INDENT + strlen("2026-04-22 06:07:10  ") + name_width + 2;
    klx_add_wrapped(page->out, klx_buf_view(&text), indent, page->terminal.width);
    klx_buf_free(&text);
}

static void add_near_misses(const struct page *page, const struct klx_findings *findings,
                            const struct klx_ruleset *rules)
{
    const struct klx_near_miss *shown[MOST_NEAR_MISSES];
    size_t count = klx_near_misses(findings, rules, shown, MOST_NEAR_MISSES);
    size_t name_width = 0;
    for (size_t i = 0; i < count; i++)
        name_width = KLX_MAX(name_width, strlen(shown[i]->alert));
    if (count)
        add_heading(page, count < MOST_NEAR_MISSES ? "Near misses" : "Near misses (the nearest)");
    for (size_t i = 0; i < count; i++)
        add_near_miss(page, shown[i], name_width, findings, rules);
}

static void add_blind_spot(const struct page *page, const struct klx_blind_spot *spot)
{
    const struct klx_coverage *coverage = spot->cause;
    klx_buf_printf(page->out, "%*s", INDENT, "");
    klx_add_styled(page->out, page->terminal.colour, coverage->not_read ? KLX_DIM : KLX_YELLOW,
                   klx_blind_spot_label(spot), LEVEL_WIDTH);

    /* A log that was not given needs no cure spelt out, and its alerts are many. */
    struct klx_buf text = {0};
    if (coverage->not_read) {
        klx_buf_printf(&text, "%s, for ", coverage->about);
        if (spot->alert_count > MOST_NAMED_ALERTS)
            klx_add_counted(&text, spot->alert_count, "alert");
        else
            klx_buf_add(&text, klx_buf_view(&spot->alerts));
        klx_add_wrapped(page->out, klx_buf_view(&text), INDENT + LEVEL_WIDTH, page->terminal.width);
    } else {
        klx_add_wrapped(page->out, klx_buf_view(&spot->alerts), INDENT + LEVEL_WIDTH,
                        page->terminal.width);
        klx_phrase_blindness(&text, spot);
        add_paragraph(page, INDENT + LEVEL_WIDTH, klx_buf_view(&text));
    }
    klx_buf_free(&text);
}

void klx_report_coverage(struct klx_buf *out, const struct klx_coverage_list *coverage,
                         struct klx_terminal terminal)
{
    struct klx_blind_spots spots = klx_blind_spots_of(coverage);
    KLX_EACH (spot, spots)
        add_blind_spot(&(struct page){out, terminal}, spot);
    klx_blind_spots_free(&spots);
}

static void add_coverage(const struct page *page, const struct klx_coverage_list *coverage)
{
    struct klx_buf spots = {0};
    klx_report_coverage(&spots, coverage, page->terminal);
    if (spots.len)
        add_heading(page, "Coverage: what these logs cannot show");
    klx_buf_add(page->out, klx_buf_view(&spots));
    klx_buf_free(&spots);
}

void klx_report_findings(struct klx_buf *out, const struct klx_findings *findings,
                         const struct klx_ruleset *rules, enum klx_report_lead lead,
                         struct klx_terminal terminal)
{
    struct page page = {out, terminal};
    if (lead == KLX_LEAD_WITH_ALERTS)
        add_alerts(&page, findings, rules);
    else
        add_incidents(&page, findings);
    add_near_misses(&page, findings, rules);
    add_coverage(&page, &findings->coverage);
    klx_report_inputs(out, findings, terminal);
}
