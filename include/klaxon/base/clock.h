/* The system's clocks. Only commands and event loops read them; the rest is told the time. */
#pragma once

#include "klaxon/base/time.h"

klx_time klx_clock_wall(void);
klx_mono klx_clock_mono(void);
struct klx_clocks klx_clock_now(void);
