/* One event on one line. */
#pragma once

#include "klaxon/base/buf.h"
#include "klaxon/rules/ruleset.h"

/* Every field that the event has, as a JSON object. */
void klx_report_event_json(struct klx_buf *out, struct klx_event *event,
                           const struct klx_type *type);

/* Its time and type, then its telling fields as key=value. */
void klx_report_event_text(struct klx_buf *out, struct klx_event *event,
                           const struct klx_type *type, bool colour);
