/* The flags that `watch` and `doctor` share. */
#pragma once

#include "cli.h"
#include "klaxon/daemon/config.h"

/* clang-format off */
#define CLI_WATCH_FLAGS                                                                     \
    {"config", "FILE", "read sources, receivers and the rest from this file", false},       \
    {"alertmanager", "URL", "send alerts here; give each replica", true},                   \
    {"slack-url-file", "FILE", "send alerts to the Slack webhook whose URL is in FILE", false}, \
    {"state-dir", "DIR", "keep a checkpoint here, so that a restart loses nothing", false}, \
    {"listen", "ADDR", "serve /metrics, /alerts, /incidents and health on IP:PORT", false},  \
    {"label", "NAME=VALUE", "add a label to every alert", true}
/* clang-format on */

/* False after printing a mistake. `flags` borrows from `args`. */
bool cli_watch_flags(const struct cli_args *args, struct klx_flags *flags);
