/* The page's two charts, as inline SVG over one time axis. */
#pragma once

#include "klaxon/model/findings.h"

/* The page lists this many episodes, each with the id "alert-INDEX". */
#define KLX_PAGE_EPISODES 200

/* A lane of bars for each alert name, and one of process starts. */
void klx_chart_timeline(struct klx_buf *out, const struct klx_findings *findings);

/* etcd's latencies, with the threshold drawn in. */
void klx_chart_latency(struct klx_buf *out, const struct klx_findings *findings);
