/* Findings as one HTML page that needs no network and runs no script. */
#pragma once

#include "klaxon/model/findings.h"
#include "klaxon/rules/ruleset.h"

/* Its size is bounded, however much was read. */
void klx_report_html(struct klx_buf *out, const struct klx_findings *findings,
                     const struct klx_ruleset *rules);
