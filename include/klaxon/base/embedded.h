/* Files that cmake/Embed.cmake compiles into the binary. */
#pragma once

#include "klaxon/base/str.h"

/* An array of these ends with a NULL `path`. */
struct klx_embedded {
    const char *path; /* from the project's root */
    klx_str content;  /* followed by a NUL */
};
