#include "klaxon/base/clock.h"

#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * KLX_SECOND + now.tv_nsec;
}

klx_time klx_clock_wall(void)
{
    return read_clock(CLOCK_REALTIME);
}

klx_mono klx_clock_mono(void)
{
    return (klx_mono){read_clock(CLOCK_MONOTONIC)};
}

struct klx_clocks klx_clock_now(void)
{
    return (struct klx_clocks){klx_clock_mono(), klx_clock_wall()};
}
