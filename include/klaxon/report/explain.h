/* Why a rule fired or did not. */
#pragma once

#include "klaxon/model/findings.h"
#include "klaxon/model/funnel.h"
#include "klaxon/report/style.h"
#include "klaxon/rules/rule.h"

/* The funnel from lines read to alerts, and then the verdict. */
void klx_report_funnel(struct klx_buf *out, const struct klx_rule *rule,
                       const struct klx_funnel *funnel, const struct klx_findings *findings,
                       struct klx_terminal terminal);

/* The reason in one sentence, without a newline and not yet made printable. */
void klx_report_verdict(struct klx_buf *out, const struct klx_rule *rule,
                        const struct klx_funnel *funnel, const struct klx_findings *findings);
