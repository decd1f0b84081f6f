#include "klaxon/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool klx_system_failed(int cause)
{
    return cause == EIO || cause == ENOMEM || cause == EMFILE || cause == ENFILE ||
           cause == ESTALE || cause == ETIMEDOUT;
}

bool klx_fail(struct klx_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->system_failed = false;
    return false;
}

bool klx_fail_errno(struct klx_error *error, const char *format, ...)
{
    error->system_failed = klx_system_failed(errno);
    char scratch[128];
    const char *cause = strerror_r(errno, scratch, sizeof scratch);

    /* A long path is cut short rather than the cause. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text - sizeof scratch, format, arguments);
    va_end(arguments);
    size_t length = strlen(error->text);
    snprintf(error->text + length, sizeof error->text - length, ": %s", cause);
    return false;
}
