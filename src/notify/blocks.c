#include "blocks.h"

#include "klaxon/base/text.h"

#define ELLIPSIS "\u2026"
#define ZERO_WIDTH_SPACE "\u200b"

/* Slack leaves these alone in verbatim text, but Mattermost and Discord take its messages too. */
static bool mentions_everybody(klx_str after_at)
{
    static const char *const words[] = {"all", "channel", "everyone", "here"};
    for (size_t i = 0; i < KLX_COUNT(words); i++) {
        size_t length = strlen(words[i]);
        if (after_at.len >= length && strncasecmp(after_at.ptr, words[i], length) == 0)
            return true;
    }
    return false;
}

static void add_character(struct klx_buf *out, klx_str *text, bool in_code)
{
    uint32_t character = klx_utf8_next(text);
    if (character == '&')
        klx_buf_add_text(out, "&amp;");
    else if (character == '<')
        klx_buf_add_text(out, "&lt;");
    else if (character == '>')
        klx_buf_add_text(out, "&gt;");
    else if (character == '@' && mentions_everybody(*text))
        klx_buf_add_text(out, "@" ZERO_WIDTH_SPACE);
    else
        klx_utf8_add(out, in_code && character == '`' ? '\'' : character);
}

static void escape(struct klx_buf *out, klx_str text, size_t most, bool in_code)
{
    size_t end = out->len + most;
    size_t cut = out->len; /* the last boundary that leaves room for the ellipsis */
    while (text.len && out->len <= end) {
        if (out->len + strlen(ELLIPSIS) <= end)
            cut = out->len;
        add_character(out, &text, in_code);
    }
    if (out->len > end) {
        klx_buf_rewind(out, cut);
        if (most >= strlen(ELLIPSIS))
            klx_buf_add_text(out, ELLIPSIS);
    }
}

void klx_block_escape(struct klx_buf *out, const char *text, size_t most)
{
    escape(out, klx_str_of(text), most, false);
}

void klx_block_escape_code(struct klx_buf *out, const char *text, size_t most)
{
    escape(out, klx_str_of(text), most, true);
}

static void open_typed(struct klx_json *json, const char *type)
{
    klx_json_open(json, '{');
    klx_json_text(klx_json_key(json, "type"), type);
}

static void write_text(struct klx_json *json, struct klx_buf *text, bool markup)
{
    open_typed(json, markup ? "mrkdwn" : "plain_text");
    klx_json_string(klx_json_key(json, "text"), klx_buf_view(text));
    klx_json_bool(klx_json_key(json, markup ? "verbatim" : "emoji"), true);
    klx_json_close(json, '}');
    klx_buf_free(text);
}

void klx_block_header(struct klx_json *json, struct klx_buf *text)
{
    if (!text->len)
        return;
    open_typed(json, "header");
    write_text(klx_json_key(json, "text"), text, false);
    klx_json_close(json, '}');
}

void klx_block_section(struct klx_json *json, struct klx_buf *text)
{
    if (!text->len)
        return;
    open_typed(json, "section");
    write_text(klx_json_key(json, "text"), text, true);
    klx_json_close(json, '}');
}

void klx_block_context(struct klx_json *json, struct klx_buf *text)
{
    if (!text->len)
        return;
    open_typed(json, "context");
    klx_json_open(klx_json_key(json, "elements"), '[');
    write_text(json, text, true);
    klx_json_close(json, ']');
    klx_json_close(json, '}');
}
