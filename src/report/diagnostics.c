#include "klaxon/report/diagnostics.h"

#include "klaxon/base/log.h"

void klx_log_diagnostics(const struct klx_diagnostics *diagnostics)
{
    struct klx_buf text = {0};
    KLX_EACH (diagnostic, *diagnostics)
        klx_diagnostic_add_text(&text, diagnostic);
    if (diagnostics->full)
        klx_buf_add_text(&text, "There are more; mend these first.\n");
    klx_log_text(klx_buf_view(&text));
    klx_buf_free(&text);
}
