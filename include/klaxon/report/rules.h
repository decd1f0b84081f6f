/* What `klaxon rules` prints. */
#pragma once

#include "klaxon/report/style.h"
#include "klaxon/rules/ruleset.h"

/* A table of the rules, then the event types with their fields. */
void klx_report_rules(struct klx_buf *out, const struct klx_ruleset *set,
                      struct klx_terminal terminal);

/* A line of JSON for each rule, {"rule": ...}, then one for each type, which has no "rule". */
void klx_report_rules_json(struct klx_buf *out, const struct klx_ruleset *set);
