/* The daemon: follows logs, evaluates rules and delivers alerts. */
#pragma once

#include "klaxon/daemon/config.h"

/* Runs until SIGTERM or SIGINT, or until every source is a pipe that has ended. It takes over the
 * process's signals, stdout and stderr, so call it once, before any thread starts, and then exit.
 * False, after saying why, if it could not start, or if a pipe's content was not understood or its
 * alerts were not delivered. */
bool klx_watch(const struct klx_flags *flags);
