/* Typed values from YAML nodes.
 *
 * Each reader reports a mistake in the node, leaves its result untouched and returns false. It does
 * the same in silence for a NULL node, so an optional key that keeps its default reads:
 *
 *     klx_yaml_duration(klx_yaml_get(map, "hold"), &receiver->hold);
 *
 * Whether all went well shows in the `errors` of the file's diagnostics. */
#pragma once

#include "klaxon/base/time.h"
#include "klaxon/yaml/yaml.h"

/* A key that a map may have. A NULL name ends a table. */
struct klx_yaml_key {
    const char *name;
    bool required;
    const char *synonyms; /* what people write instead, between spaces, to suggest this; or NULL */
};

/* Reports unknown and missing keys. `what` names the map: "a rule". False only if the node is no
 * map (null is an empty one), so that the caller goes on to find the mistakes in the values. */
bool klx_yaml_check_keys(const struct klx_yaml_node *node, const struct klx_yaml_key *keys,
                         const char *what);

struct klx_yaml_nodes {
    const struct klx_yaml_node *items;
    size_t count;
};

/* The values, each with its `key`, of a map whose keys are free. Null has none. */
struct klx_yaml_nodes klx_yaml_entries(const struct klx_yaml_node *node);

/* The items of a list; anything else is a list of itself alone. Null has none. */
struct klx_yaml_nodes klx_yaml_one_or_list(const struct klx_yaml_node *node);

/* Any scalar. The text belongs to the file. */
bool klx_yaml_string(const struct klx_yaml_node *node, const char **value);

/* true, yes, on, false, no or off, in any case. */
bool klx_yaml_bool(const struct klx_yaml_node *node, bool *value);

bool klx_yaml_integer(const struct klx_yaml_node *node, int64_t least, int64_t most,
                      int64_t *value);

/* Not negative. */
bool klx_yaml_duration(const struct klx_yaml_node *node, klx_duration *value);

/* Reports "`KEY` must be EXPECTED, not ...", with the value unless it is secret. Returns false. */
bool klx_yaml_expected(const struct klx_yaml_node *node, const char *expected);
