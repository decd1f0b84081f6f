#include "klaxon/base/json.h"

#include <inttypes.h>
#include <math.h>

#include "klaxon/base/text.h"

static struct klx_buf *begin_value(struct klx_json *json)
{
    if (json->after_value)
        klx_buf_add_byte(json->out, ',');
    json->after_value = true;
    return json->out;
}

void klx_json_open(struct klx_json *json, char bracket)
{
    klx_buf_add_byte(begin_value(json), bracket);
    json->after_value = false;
}

void klx_json_close(struct klx_json *json, char bracket)
{
    klx_buf_add_byte(json->out, bracket);
    json->after_value = true;
}

struct klx_json *klx_json_key_view(struct klx_json *json, klx_str key)
{
    klx_json_string(json, key);
    klx_buf_add_byte(json->out, ':');
    json->after_value = false;
    return json;
}

struct klx_json *klx_json_key(struct klx_json *json, const char *key)
{
    return klx_json_key_view(json, klx_str_of(key));
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void klx_json_string(struct klx_json *json, klx_str value)
{
    struct klx_buf *out = begin_value(json);
    klx_buf_add_byte(out, '"');
    while (value.len) {
        size_t plain = 0;
        while (plain < value.len && is_plain(value.ptr[plain]))
            plain++;
        klx_buf_add(out, klx_str_head(value, plain));
        value = klx_str_from(value, plain);
        if (!value.len)
            break;

        uint32_t code = klx_utf8_next(&value);
        if (code == '"' || code == '\\')
            klx_buf_add_text(out, code == '"' ? "\\\"" : "\\\\");
        else if (code == '\n' || code == '\t')
            klx_buf_add_text(out, code == '\n' ? "\\n" : "\\t");
        else if (code < 0xa0 || code == 0x2028 || code == 0x2029)
            klx_buf_printf(out, "\\u%04x", code);
        else
            klx_utf8_add(out, code);
    }
    klx_buf_add_byte(out, '"');
}

void klx_json_text(struct klx_json *json, const char *value)
{
    if (value)
        klx_json_string(json, klx_str_of(value));
    else
        klx_json_null(json);
}

void klx_json_integer(struct klx_json *json, int64_t value)
{
    klx_buf_printf(begin_value(json), "%" PRId64, value);
}

void klx_json_number(struct klx_json *json, double value)
{
    if (isfinite(value))
        klx_buf_printf(begin_value(json), "%.15g", value);
    else
        klx_json_null(json);
}

void klx_json_bool(struct klx_json *json, bool value)
{
    klx_buf_add_text(begin_value(json), value ? "true" : "false");
}

void klx_json_null(struct klx_json *json)
{
    klx_buf_add_text(begin_value(json), "null");
}

void klx_json_time(struct klx_json *json, klx_time value)
{
    if (value == KLX_NEVER)
        klx_json_null(json);
    else
        klx_json_text(json, klx_time_text(value).text);
}

void klx_json_duration(struct klx_json *json, klx_duration value)
{
    klx_json_number(json, klx_duration_seconds(value));
}
