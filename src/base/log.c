#include "klaxon/base/log.h"

#include <unistd.h>

#include "klaxon/base/file.h"
#include "klaxon/base/text.h"

static struct {
    void (*write)(void *context, klx_str line);
    void *context;
} redirection;

void klx_log_redirect(void (*write)(void *context, klx_str line), void *context)
{
    redirection.write = write;
    redirection.context = context;
}

void klx_log_text(klx_str lines)
{
    if (redirection.write)
        redirection.write(redirection.context, lines);
    else
        klx_write_all(STDERR_FILENO, lines);
}

void klx_log(enum klx_log_level level, const char *format, ...)
{
    static const char *const prefixes[] = {
        [KLX_LOG_INFO] = "klaxon: ",
        [KLX_LOG_WARNING] = "klaxon: warning: ",
        [KLX_LOG_ERROR] = "klaxon: error: ",
    };
    struct klx_buf message = {.limit = 4096};
    va_list arguments;
    va_start(arguments, format);
    klx_buf_vprintf(&message, format, arguments);
    va_end(arguments);

    struct klx_buf line = {0};
    klx_buf_add_text(&line, prefixes[level]);
    klx_text_add_one_line(&line, klx_buf_view(&message));
    klx_buf_add_byte(&line, '\n');
    klx_log_text(klx_buf_view(&line));
    klx_buf_free(&line);
    klx_buf_free(&message);
}
