/* Text inside HTML and XML. */
#pragma once

#include "klaxon/base/buf.h"

/* Adds `text` so that it stays text, between tags or in a quoted attribute. */
void klx_add_markup_text(struct klx_buf *out, const char *text);
