/* Showing the mistakes in rule and config files. */
#pragma once

#include "klaxon/model/diagnostics.h"

/* Logs each mistake and warning, and says so if there were more than the list keeps. */
void klx_log_diagnostics(const struct klx_diagnostics *diagnostics);
