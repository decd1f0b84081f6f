#include "klaxon/model/coverage.h"

const char *klx_coverage_level_name(enum klx_coverage_level level)
{
    static const char *const names[] = {
        [KLX_COVERAGE_BLIND] = "blind",
        [KLX_COVERAGE_UNKNOWN] = "unknown",
        [KLX_COVERAGE_PARTIAL] = "partial",
        [KLX_COVERAGE_FULL] = "full",
    };
    return names[level];
}
