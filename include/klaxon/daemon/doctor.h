/* Would `watch` work here? Reads the logs once and asks each receiver, and changes nothing. */
#pragma once

#include "klaxon/daemon/config.h"

struct klx_doctor_options {
    bool send_test; /* post a test alert to every receiver */
    bool colour;
};

enum klx_diagnosis {
    KLX_HEALTHY,
    KLX_PROBLEMS_FOUND,
    KLX_CANNOT_EXAMINE, /* the config has mistakes, which were logged */
};

/* Adds its findings to `report`. */
enum klx_diagnosis klx_doctor(const struct klx_flags *flags, struct klx_doctor_options options,
                              struct klx_buf *report);
