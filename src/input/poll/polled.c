#include "polled.h"

void klx_poll_send_event(const struct klx_source *source, struct klx_input_sink sink,
                         struct klx_event *event)
{
    klx_input_send(
        sink, (struct klx_input_message){KLX_ORIGIN_EVENT, .key = source->name, .event = event});
}

void klx_poll_send_outcome(const struct klx_source *source, struct klx_input_sink sink,
                           enum klx_source_state state, const char *text)
{
    bool ok = state == KLX_SOURCE_READING;
    /* The path of a file that failed begins with that of its source. */
    bool is_named = klx_str_starts(klx_str_of(text), klx_str_of(source->name));
    char *why = ok ? NULL : is_named ? klx_strdup(text) : klx_format("%s: %s", source->name, text);
    klx_input_send(sink, (struct klx_input_message){KLX_SOURCE_POLLED, source->name,
                                                    .text = klx_str_of(text), .poll.ok = ok});
    klx_input_send(sink, (struct klx_input_message){KLX_SOURCE_STATE, source->name,
                                                    .text = klx_str_of(why), .state = state});
    free(why);
}
