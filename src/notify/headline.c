#include "headline.h"

static void annotate(struct klx_alert *alert, const char *name, const char *text)
{
    klx_labels_set(&alert->annotations, name, klx_str_of(text));
}

struct klx_alert *klx_headline_of(const struct klx_incident *incident)
{
    struct klx_alert *headline = klx_alert_new("");
    headline->incident = incident->id;
    headline->starts_at = incident->starts_at;
    headline->ends_at = incident->evidence_ends;
    klx_labels_merge(&headline->labels, &incident->cause->labels);
    klx_labels_set(&headline->labels, "severity",
                   klx_str_of(klx_severity_name(incident->severity)));

    klx_labels_merge(&headline->annotations, &incident->cause->annotations);
    annotate(headline, "summary", incident->title);
    annotate(headline, "reach", incident->reach);
    annotate(headline, "effect", klx_incident_effect(incident));
    struct klx_buf text = {0};
    klx_incident_add_symptoms(&text, incident);
    annotate(headline, "symptoms", klx_buf_text(&text));
    if (klx_str_is(klx_labels_view(&headline->annotations, "impact"), klx_buf_text(&text)))
        annotate(headline, "impact", NULL);
    klx_buf_rewind(&text, 0);
    klx_incident_add_sample(&text, incident);
    annotate(headline, "samples", klx_buf_text(&text));
    klx_buf_rewind(&text, 0);
    KLX_EACH (node, incident->nodes)
        klx_buf_printf(&text, "%s%s", text.len ? ", " : "", *node);
    annotate(headline, "nodes", klx_buf_text(&text));
    klx_buf_free(&text);
    return headline;
}

bool klx_headlines_differ(const struct klx_alert *a, const struct klx_alert *b)
{
    return strcmp(klx_alert_name(a), klx_alert_name(b)) != 0 ||
           klx_alert_severity(a) != klx_alert_severity(b);
}
