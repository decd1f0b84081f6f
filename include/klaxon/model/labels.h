/* A set of name and value pairs, sorted by name: an alert's labels, or its annotations. */
#pragma once

#include "klaxon/base/codec.h"
#include "klaxon/base/json.h"

struct klx_label {
    char *name;
    char *value; /* valid UTF-8, not empty */
};

/* All zeros is the empty set. It owns its strings. */
struct klx_labels {
    struct klx_label *items;
    size_t count;
    size_t capacity;
};

/* Whether `name` matches [a-zA-Z_][a-zA-Z0-9_]*, as every Alertmanager accepts. */
bool klx_label_name_valid(klx_str name);

/* Stores a printable copy of `value` (see klx_text_add_printable). An empty value removes the
 * name, as it would in Alertmanager. */
void klx_labels_set(struct klx_labels *labels, const char *name, klx_str value);

/* The value, or NULL. */
const char *klx_labels_get(const struct klx_labels *labels, const char *name);

/* The value, or empty. */
static inline klx_str klx_labels_view(const struct klx_labels *labels, const char *name)
{
    return klx_str_of(klx_labels_get(labels, name));
}

/* Sets each pair of `other`, which wins where both have a name. */
void klx_labels_merge(struct klx_labels *labels, const struct klx_labels *other);

/* Orders two sets, as strcmp(). */
int klx_labels_compare(const struct klx_labels *a, const struct klx_labels *b);

/* Adds `{a="1", b="2"}`. Different sets give different text, so it can serve as a key. */
void klx_labels_add_text(struct klx_buf *out, const struct klx_labels *labels);

cJSON *klx_labels_json(const struct klx_labels *labels);
void klx_labels_save(const struct klx_labels *labels, struct klx_buf *out);
void klx_labels_load(struct klx_labels *labels, struct klx_decoder *in);

/* Leaves the empty set. */
void klx_labels_free(struct klx_labels *labels);
