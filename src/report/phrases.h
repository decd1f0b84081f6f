/* Findings in words, shared by the text and HTML reports. Nothing here is escaped. */
#pragma once

#include "klaxon/model/findings.h"
#include "klaxon/rules/ruleset.h"

/* `webhook=a.example.com`: the labels beyond name, severity and, unless `with_origin`, the
 * origin's. */
void klx_phrase_labels(struct klx_buf *out, const struct klx_alert *alert, bool with_origin);

/* "5m12s", or "firing". */
struct klx_short_text klx_phrase_lasted(const struct klx_alert *alert);

/* The description, or failing that the summary; never NULL. */
const char *klx_phrase_evidence(const struct klx_alert *alert);

/* "2 of 3 events within 15m". */
void klx_phrase_approach(struct klx_buf *out, const struct klx_approach *approach,
                         const struct klx_rule *rule);

/* The same, with its group and its log. */
void klx_phrase_near_miss(struct klx_buf *out, const struct klx_approach *approach,
                          const struct klx_findings *findings, const struct klx_ruleset *rules);

/* Whether an approach is worth a place among the near misses. */
bool klx_is_near_miss(const struct klx_approach *approach, const struct klx_findings *findings,
                      const struct klx_ruleset *rules);

/* "kube-apiserver v1.28.13, 271 lines, 2026-04-22 06:06:17 to 06:21:40 UTC, all understood". */
void klx_phrase_reading(struct klx_buf *out, const struct klx_reading *reading);

/* "3 alerts: 1 critical, 2 warning", or "No alerts". */
void klx_phrase_total(struct klx_buf *out, const struct klx_alerts *alerts);

/* Alerts whose sight is limited by one cause. */
struct klx_blind_spot {
    const struct klx_coverage *first;
    struct klx_buf alerts; /* their names, joined by commas */
    size_t count;
};

/* Calls `visit` for each cause, the worst first, and with those not read last. */
void klx_each_blind_spot(const struct klx_coverage_list *coverage,
                         void (*visit)(void *context, const struct klx_blind_spot *spot),
                         void *context);

/* The cause and the cure. */
void klx_phrase_blind_spot(struct klx_buf *out, const struct klx_blind_spot *spot);
