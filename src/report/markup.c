#include "markup.h"

#include "klaxon/base/text.h"

void klx_add_markup_text(struct klx_buf *out, const char *text)
{
    struct klx_buf printable = {0};
    klx_text_add_printable(&printable, klx_str_of(text));
    for (klx_str rest = klx_buf_view(&printable); rest.len;) {
        uint32_t code = klx_utf8_next(&rest);
        if (code == '&' || code == '<' || code == '>' || code == '"' || code == '\'')
            klx_buf_printf(out, "&#%u;", code);
        else if (code == 0xfffe || code == 0xffff) /* which XML forbids */
            klx_utf8_add(out, KLX_REPLACEMENT_CHARACTER);
        else
            klx_utf8_add(out, code);
    }
    klx_buf_free(&printable);
}
