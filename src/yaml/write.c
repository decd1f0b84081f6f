/* Nodes back to text. libyaml quotes the scalars; the layout is made here, since libyaml's does not
 * indent lists as people do. */
#include <yaml.h>

#include "klaxon/yaml/yaml.h"

enum {
    INDENT = 2,
    WIDTH = 88
};

static int add_bytes(void *out, unsigned char *bytes, size_t count)
{
    klx_buf_add(out, (klx_str){(const char *)bytes, count});
    return 1;
}

/* Both libyaml's constructors and its emitter fail only for want of memory on a valid tree. */
static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int made)
{
    if (!made || !yaml_emitter_emit(emitter, event))
        klx_out_of_memory();
}

static yaml_scalar_style_t scalar_style(const struct klx_yaml_node *node)
{
    switch (node->style) {
    case '\'':
        return YAML_SINGLE_QUOTED_SCALAR_STYLE;
    case '"':
        return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    case '|':
        return YAML_LITERAL_SCALAR_STYLE;
    case '>':
        /* libyaml would fold an indented line too, and that break reads back as a newline. */
        return klx_str_contains(node->text, KLX_STR("\n ")) ||
                       klx_str_contains(node->text, KLX_STR("\n\t"))
                   ? YAML_LITERAL_SCALAR_STYLE
                   : YAML_FOLDED_SCALAR_STYLE;
    default:
        return YAML_PLAIN_SCALAR_STYLE;
    }
}

static void emit_node(yaml_emitter_t *emitter, const struct klx_yaml_node *node)
{
    yaml_event_t event;
    if (node->kind == KLX_YAML_LIST) {
        emit(emitter, &event,
             yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_FLOW_SEQUENCE_STYLE));
        KLX_EACH (item, *node)
            emit_node(emitter, item);
        emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
    } else if (node->kind == KLX_YAML_MAP) {
        emit(emitter, &event,
             yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_FLOW_MAPPING_STYLE));
        KLX_EACH (value, *node) {
            emit_node(emitter, value->key);
            emit_node(emitter, value);
        }
        emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
    } else {
        klx_str text = node->kind == KLX_YAML_NULL ? KLX_STR("null") : node->text;
        emit(emitter, &event,
             yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text.ptr,
                                          (int)text.len, 1, 1, scalar_style(node)));
    }
}

/* Adds a scalar, or a list or a map in brackets. Lines after the first are indented to suit a
 * key or a dash at `indent`. */
static void add_inline(struct klx_buf *out, const struct klx_yaml_node *node, int indent)
{
    struct klx_buf text = {0};
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter))
        klx_out_of_memory();
    yaml_emitter_set_output(&emitter, add_bytes, &text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, node->style == '>' ? WIDTH : -1);
    emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
    emit_node(&emitter, node);
    emit(&emitter, &event, yaml_document_end_event_initialize(&event, 1));
    yaml_emitter_flush(&emitter);
    yaml_emitter_delete(&emitter);

    klx_str rest = klx_buf_view(&text);
    klx_buf_add(out, klx_str_cut(&rest, '\n'));
    while (rest.len) {
        klx_str line = klx_str_cut(&rest, '\n');
        klx_buf_printf(out, "\n%*s%.*s", line.len ? indent : 0, "", KLX_FMT(line));
    }
    klx_buf_free(&text);
}

static bool is_block(const struct klx_yaml_node *node)
{
    return node->count && node->style != '[';
}

/* Adds a node from the cursor, which stands at column `indent`, to the end of its last line. */
static void add_block(struct klx_buf *out, const struct klx_yaml_node *node, int indent)
{
    KLX_EACH (item, *node) {
        if (item != node->items)
            klx_buf_printf(out, "\n%*s", indent, "");
        if (node->kind == KLX_YAML_LIST) {
            klx_buf_add_text(out, "- ");
        } else {
            add_inline(out, item->key, indent);
            if (is_block(item))
                klx_buf_printf(out, ":\n%*s", indent + INDENT, "");
            else
                klx_buf_add_text(out, ": ");
        }
        if (is_block(item))
            add_block(out, item, indent + INDENT);
        else
            add_inline(out, item, indent);
    }
}

void klx_yaml_add_text(struct klx_buf *out, const struct klx_yaml_node *node)
{
    if (is_block(node))
        add_block(out, node, 0);
    else
        add_inline(out, node, 0);
    klx_buf_add_byte(out, '\n');
}
