/* An expression over labels, which pass for the `attrs.*` of an event. */
#include "expr_tree.h"
#include "klaxon/model/labels.h"

struct klx_label_filter {
    struct klx_rule_store store;
    const struct klx_expr *expr;
    struct klx_matcher *matcher;
};

struct klx_label_filter *klx_label_filter_new(klx_str text, struct klx_position at,
                                              struct klx_diagnostics *diagnostics)
{
    struct klx_label_filter *filter = klx_alloc(1, sizeof *filter);
    struct klx_env env = {&filter->store, diagnostics, .of_labels = true};
    filter->expr = klx_expr_compile(&env, &(struct klx_snippet){.text = text, .start = at});
    if (!filter->expr) {
        klx_label_filter_free(filter);
        return NULL;
    }
    filter->matcher = klx_matcher_new();
    return filter;
}

static klx_value read_label(void *labels, klx_str name)
{
    /* A field's key is followed by a NUL. */
    return klx_value_unless_empty(klx_labels_view(labels, name.ptr));
}

bool klx_label_filter_holds(struct klx_label_filter *filter, const struct klx_labels *labels)
{
    static const struct klx_field_reader reader = {.attr = read_label};
    struct klx_event event;
    klx_event_init(&event, KLX_TYPE_KLAXON, 0, &reader, (void *)labels);
    return klx_expr_holds(filter->expr, filter->matcher, &event);
}

void klx_label_filter_free(struct klx_label_filter *filter)
{
    if (!filter)
        return;
    klx_matcher_free(filter->matcher);
    klx_rule_store_free(&filter->store);
    free(filter);
}
