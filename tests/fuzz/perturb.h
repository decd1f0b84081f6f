/* Makes klaxon save a wrong value in a well-formed checkpoint.
 *
 * Sections nest, each behind its length, so most changes to the bytes break the outermost one and
 * reach no further. The linker therefore sends the calls of klx_put_*() here. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Changes the value numbered `victim` from now on, in a way that `dice` picks. */
void perturb_begin(size_t victim, uint64_t dice);

/* Returns how many values were written since. */
size_t perturb_end(void);
