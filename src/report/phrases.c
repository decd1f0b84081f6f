#include "phrases.h"

#include "klaxon/report/style.h"

enum {
    LONGEST_PATH = 50, /* in bytes */
};

static bool is_among(const char *name, const char *const *names)
{
    for (; *names; names++)
        if (strcmp(*names, name) == 0)
            return true;
    return false;
}

static bool sets_apart(const struct klx_label *label)
{
    static const char *const shown_elsewhere[] = {"alertname", "severity", "emitter", "component",
                                                  "namespace", "node",     "source",  NULL};
    return !is_among(label->name, shown_elsewhere);
}

void klx_phrase_labels(struct klx_buf *out, const struct klx_alert *alert, bool with_source)
{
    size_t start = out->len;
    KLX_EACH (label, alert->labels)
        if (sets_apart(label))
            klx_buf_printf(out, "%s%s=%s", out->len > start ? " " : "", label->name, label->value);

    const char *node = klx_labels_get(&alert->labels, "node");
    const char *source = klx_labels_get(&alert->labels, "source");
    if (with_source && (node || source)) {
        klx_buf_printf(out, "%s%s=", out->len > start ? " " : "", node ? "node" : "source");
        klx_phrase_path(out, node ? node : source);
    }
}

void klx_phrase_place(struct klx_buf *out, const struct klx_incident *incident, bool with_source)
{
    const struct klx_labels *labels = &incident->cause->labels;
    bool has_node = klx_labels_get(labels, "node") != NULL;
    size_t start = out->len;
    KLX_EACH (label, *labels) {
        bool implied =
            strstr(incident->title, label->value) || (has_node && strcmp(label->name, "pod") == 0);
        if (sets_apart(label) && !implied)
            klx_buf_printf(out, "%s%s=%s", out->len > start ? " " : "", label->name, label->value);
    }

    const char *source = klx_labels_get(labels, "source");
    if (with_source && source && !has_node) {
        klx_buf_add_text(out, out->len > start ? " source=" : "source=");
        klx_phrase_path(out, source);
    }
}

void klx_phrase_path(struct klx_buf *out, const char *path)
{
    const char *rest = path;
    while (strlen(rest) > LONGEST_PATH && strchr(rest + 1, '/'))
        rest = strchr(rest + 1, '/');
    klx_buf_printf(out, "%s%s", rest == path ? "" : "...", rest);
}

void klx_phrase_origin(struct klx_buf *out, const struct klx_input_summary *summary)
{
    const char *node =
        summary->streams.count == 1 ? klx_labels_get(&summary->streams.items[0], "node") : NULL;
    if (node && summary->component)
        klx_buf_printf(out, "%s on %s", summary->component, node);
    else
        klx_phrase_path(out, summary->name);
}

const char *klx_phrase_severity(const struct klx_rule *rule)
{
    KLX_EACH (label, rule->labels)
        if (strcmp(label->name, "severity") == 0)
            return label->value;
    return "-";
}

struct klx_short_text klx_phrase_lasted(const struct klx_alert *alert)
{
    if (klx_alert_firing(alert))
        return (struct klx_short_text){"firing"};
    return klx_duration_text(alert->ends_at - alert->starts_at);
}

const char *klx_phrase_evidence(const struct klx_alert *alert)
{
    const char *text = klx_labels_get(&alert->annotations, "description");
    if (!text)
        text = klx_labels_get(&alert->annotations, "summary");
    return text ? text : "";
}

void klx_phrase_progress(struct klx_buf *out, const struct klx_near_miss *miss,
                         const struct klx_rule *rule)
{
    struct klx_buf events = {0}, reached = {0}, needed = {0};
    klx_add_counted(&events, miss->events, "event");
    klx_value_add_text(&reached, miss->reached);
    klx_value_add_text(&needed, miss->needed);
    struct klx_progress_text text = {klx_buf_text(&events), klx_buf_text(&reached),
                                     klx_buf_text(&needed)};
    if (miss->field)
        klx_buf_printf(out, "%s reached %s, against a threshold of %s", miss->field, text.reached,
                       text.needed);
    else
        rule->trigger.kind->write_progress(out, &rule->trigger, text);
    klx_buf_free(&events);
    klx_buf_free(&reached);
    klx_buf_free(&needed);
}

void klx_phrase_near_miss(struct klx_buf *out, const struct klx_near_miss *miss,
                          const struct klx_findings *findings, const struct klx_ruleset *rules)
{
    klx_phrase_progress(out, miss, klx_ruleset_rule(rules, miss->rule_id));
    if (*miss->group)
        klx_buf_printf(out, ", %s", miss->group);
    if (findings->inputs.count > 1 && miss->input != KLX_NOT_FOUND) {
        klx_buf_add_text(out, ", in ");
        klx_phrase_origin(out, &findings->inputs.items[miss->input]);
    }
}

void klx_phrase_span(struct klx_buf *out, klx_time first, klx_time last)
{
    struct klx_short_text end = klx_moment_text(last);
    size_t same_date = first / KLX_DAY == last / KLX_DAY ? strlen("2026-04-22 ") : 0;
    klx_buf_add_text(out, klx_moment_text(first).text);
    if (first / KLX_SECOND != last / KLX_SECOND)
        klx_buf_printf(out, " to %s", end.text + same_date);
}

void klx_phrase_input(struct klx_buf *out, const struct klx_input_summary *summary)
{
    klx_buf_add_text(out, summary->component ? summary->component : "unknown component");
    klx_buf_add_text(out, summary->version.kind ? " " : "");
    klx_value_add_text(out, summary->version);
    klx_buf_add_text(out, ", ");
    if (summary->records > summary->lines)
        klx_buf_printf(out, "%s records on ", klx_count_text(summary->records).text);
    klx_add_counted(out, summary->lines, "line");
    if (summary->files > 1)
        klx_buf_printf(out, " in %zu files", summary->files);
    if (summary->not_understood)
        klx_buf_printf(out, " (%s not understood", klx_count_text(summary->not_understood).text);
    else
        klx_buf_add_text(out, " (all understood");
    if (summary->first_not_understood)
        klx_buf_printf(out, ", the first at line %s",
                       klx_count_text(summary->first_not_understood).text);
    klx_buf_add_byte(out, ')');
    if (summary->first) {
        klx_buf_add_text(out, ", ");
        klx_phrase_span(out, summary->first, summary->last);
        klx_buf_add_text(out, summary->year_guessed ? " UTC (year assumed)" : " UTC");
    }
}

struct tally {
    size_t of[KLX_SEVERITY_CRITICAL + 1];
};

static void phrase_tally(struct klx_buf *out, const char *noun, size_t total, struct tally tally)
{
    if (!total) {
        klx_buf_printf(out, "No %ss", noun);
        return;
    }
    klx_add_counted(out, total, noun);
    const char *separator = ": ";
    for (size_t severity = KLX_COUNT(tally.of); severity-- > 0;) {
        if (tally.of[severity]) {
            klx_buf_printf(out, "%s%zu %s", separator, tally.of[severity],
                           klx_severity_name((enum klx_severity)severity));
            separator = ", ";
        }
    }
}

void klx_phrase_total(struct klx_buf *out, const struct klx_alerts *alerts)
{
    struct tally tally = {0};
    KLX_EACH (alert, *alerts)
        tally.of[klx_alert_severity(*alert)]++;
    phrase_tally(out, "alert", alerts->count, tally);
}

void klx_phrase_incident_total(struct klx_buf *out, const struct klx_incidents *incidents)
{
    struct tally tally = {0};
    KLX_EACH (incident, *incidents)
        tally.of[incident->severity]++;
    phrase_tally(out, "incident", incidents->count, tally);
}

/* Adds text from a rule file, whose author may have left out the full stop. */
static void add_sentence(struct klx_buf *out, const char *opening, const char *rest)
{
    klx_str text = klx_str_trim(klx_str_of(rest));
    const char *stop = klx_str_ends(text, KLX_STR(".")) ? "" : ".";
    if (text.len)
        klx_buf_printf(out, "%s%s %.*s%s", out->len ? " " : "", opening, KLX_FMT(text), stop);
}

void klx_phrase_blindness(struct klx_buf *out, const struct klx_blind_spot *spot)
{
    const struct klx_coverage *coverage = spot->cause;
    if (coverage->level == KLX_COVERAGE_PARTIAL)
        add_sentence(out, "Sees only part:", coverage->partial);
    else if (coverage->level == KLX_COVERAGE_UNKNOWN)
        add_sentence(out, "May be blind: nothing in the log proves that it would show",
                     coverage->about);
    else
        add_sentence(out, "Blind without", coverage->about);
    if (spot->gives_cure)
        add_sentence(out, "Cure:", coverage->cure);
}
