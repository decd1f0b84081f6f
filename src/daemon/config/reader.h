/* A config while it is being read, shared by the files that read its parts. */
#pragma once

#include "config.h"
#include "klaxon/yaml/read.h"

typedef KLX_VEC(const char *) klx_config_strings;

struct klx_config_reader {
    struct klx_config *config;
    const struct klx_flags *flags;
    const struct klx_config *running;
    struct klx_diagnostics *diagnostics;
    bool is_to_run; /* unlike in `check`: sources are needed, and `keep_going` applies */

    bool builtin_rules;
    klx_config_strings rule_paths;
    klx_config_strings assumptions;
};

/* As the readers of yaml/read.h, but the text belongs to the config, is not empty and has each
 * ${VARIABLE} expanded. A relative path is resolved against the config file. */
bool klx_config_read_text(struct klx_config_reader *reader, const struct klx_yaml_node *node,
                          const char **value);
bool klx_config_read_path(struct klx_config_reader *reader, const struct klx_yaml_node *node,
                          const char **value);
bool klx_config_read_url(struct klx_config_reader *reader, const struct klx_yaml_node *node,
                         const char **value);

/* A duration of at least `least`. */
bool klx_config_read_interval(const struct klx_yaml_node *node, klx_duration least,
                              klx_duration *value);

void klx_config_read_labels(struct klx_config_reader *reader, const struct klx_yaml_node *map,
                            struct klx_labels *labels);
void klx_config_read_label(struct klx_config_reader *reader, struct klx_position at,
                           const char *name, const char *value, struct klx_labels *labels);

/* The keys that every map with a URL has, and their reader. */
/* clang-format off */
#define KLX_HTTP_KEYS                                              \
    {"timeout", false, NULL},                                      \
    {"proxy", false, "proxy_url"},                                 \
    {"insecure_skip_verify", false, "insecure"},                   \
    {"ca_file", false, "ca tls_config tls"},                       \
    {"cert_file", false, "cert certificate_file"},                 \
    {"key_file", false, "key"},                                    \
    {"token_file", false, "token bearer_token bearer_token_file"}, \
    {"headers", false, "http_headers"},                            \
    {"header_files", false, NULL},                                 \
    {"username", false, "user basic_auth"},                        \
    {"password_file", false, "password"}
/* clang-format on */
void klx_config_read_http(struct klx_config_reader *reader, const struct klx_yaml_node *map,
                          struct klx_http_options *http, struct klx_secret_files *files);

/* Each reads its list, which may be NULL, and then what the flags add. */
void klx_config_read_sources(struct klx_config_reader *reader, const struct klx_yaml_node *list);
void klx_config_read_receivers(struct klx_config_reader *reader, const struct klx_yaml_node *list);
