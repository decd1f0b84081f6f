/* The rule files that a path stands for. */
#pragma once

#include "klaxon/model/diagnostics.h"

/* All zeros is empty. It owns its strings. */
struct klx_rule_paths {
    char **items;
    size_t count;
    size_t capacity;
};

/* Adds, in order of name, a directory's *.yaml and *.yml or what a glob matches; any other path is
 * added as it is, readable or not. Finding none is a warning. False after the mistake of a
 * directory that cannot be read. */
bool klx_rule_paths_add(struct klx_rule_paths *paths, const char *path,
                        struct klx_diagnostics *diagnostics);

void klx_rule_paths_free(struct klx_rule_paths *paths);
