#include "klaxon/base/embedded.h"

extern const struct klx_embedded klx_pack_files[];
