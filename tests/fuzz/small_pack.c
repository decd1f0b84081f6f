/* Takes the place of the built-in pack in the targets that load rules for each input, where parsing
 * the real one would be nearly all of the time. The daemon looks for a file of this name. */
#include "klaxon/base/embedded.h"

const struct klx_embedded klx_pack_files[] = {
    {"rules/klaxon.yaml", KLX_STR_INIT("rules:\n"
                                       "  - alert: BuiltIn\n"
                                       "    params: {grace: 1m}\n"
                                       "    event: klaxon\n"
                                       "    by: [name, subject]\n"
                                       "    keep_firing_for: $grace\n")},
    {0},
};
