/* Mistakes found in a rule or config file, collected so that all can be shown at once. */
#pragma once

#include "klaxon/base/buf.h"

/* Lines and columns count from 1; 0 is unknown. */
struct klx_position {
    const char *file;
    unsigned line;
    unsigned column;
};

struct klx_diagnostic {
    bool is_error; /* or a warning */
    char *file;
    unsigned line, column;
    char *message;     /* the cause */
    char *hint;        /* how to mend it, or NULL */
    char *source_line; /* or NULL */
};

/* All zeros is an empty list. */
struct klx_diagnostics {
    struct klx_diagnostic *items;
    size_t count;
    size_t capacity;
    size_t errors; /* counts on past the 100 diagnostics that are kept */
    bool full;
    bool system_failed; /* an error is the machine's, so not all could be checked */
};

KLX_PRINTF(3, 4)
void klx_diagnose_error(struct klx_diagnostics *list, struct klx_position at, const char *format,
                        ...);
KLX_PRINTF(3, 4)
void klx_diagnose_warning(struct klx_diagnostics *list, struct klx_position at, const char *format,
                          ...);

/* Says how to mend the diagnostic that was added last. */
KLX_PRINTF(2, 3) void klx_diagnose_hint(struct klx_diagnostics *list, const char *format, ...);

/* Orders those from index `first` on by file, line and column, and drops exact repeats. */
void klx_diagnostics_sort(struct klx_diagnostics *list, size_t first);

/* Gives each diagnostic in `file` its line from `text`. Not for a file that may hold secrets. */
void klx_diagnostics_quote(struct klx_diagnostics *list, const char *file, klx_str text);

/* Adds "FILE:LINE:COLUMN: error: cause", the source line with a caret, and the hint. */
void klx_diagnostic_add_text(struct klx_buf *out, const struct klx_diagnostic *diagnostic);

void klx_diagnostics_free(struct klx_diagnostics *list);
