/* Most of a bundle is the logs of other workloads, which the built-in rules do not look at. */
#pragma once

#include "klaxon/analysis/replay.h"

/* False if reading `input` could change nothing that `pass` finds. */
bool klx_is_worth_reading(const struct klx_pass *pass, const struct klx_input *input);

/* False for an input whose path did not tell, but which turned out to be as useless to `pass`. */
bool klx_is_worth_warnings(const struct klx_pass *pass, const struct klx_input *input,
                           const struct klx_input_summary *summary);
