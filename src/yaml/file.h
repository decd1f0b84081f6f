/* What the files of this folder share. */
#pragma once

#include "klaxon/base/arena.h"
#include "klaxon/yaml/yaml.h"

struct klx_yaml_file {
    struct klx_arena arena;
    const char *name;
    enum klx_yaml_privacy privacy;
    struct klx_diagnostics *diagnostics;
    struct klx_buf source; /* in UTF-8, with \n for every line end */
    KLX_VEC(uint32_t) line_starts;
    unsigned margin; /* the indentation of the whole file, which libyaml is not shown */
    struct klx_yaml_node documents;
};

/* Fills in `source`, `line_starts` and `margin`. */
void klx_yaml_set_source(struct klx_yaml_file *file, klx_str bytes);

/* Adds the source without its margin. */
void klx_yaml_add_dedented(struct klx_buf *out, const struct klx_yaml_file *file);

/* Line `number`, counted from 1 and without its end; empty if there is none. */
klx_str klx_yaml_line(const struct klx_yaml_file *file, size_t number);

/* Fills in `documents` from the source. False after a mistake that leaves no tree. */
bool klx_yaml_build_tree(struct klx_yaml_file *file);

/* Reports what stopped `parser`, with the likely cause. `input` is what it was reading. */
struct yaml_parser_s;
void klx_yaml_report_syntax(const struct klx_yaml_file *file, const struct yaml_parser_s *parser,
                            klx_str input);
