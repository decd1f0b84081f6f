/* What a request to the API server is about, for logs that give only its URL, its etcd key or its
 * Go type. */
#pragma once

#include "klaxon/base/arena.h"

/* Who writes the audit log. */
#define KLX_AUDITING_COMPONENT KLX_STR("kube-apiserver")

/* Starts the key of an audit annotation that names a webhook which failed open. */
#define KLX_FAILED_OPEN_ANNOTATION KLX_STR("failed-open.")

/* Each part may be empty. */
struct klx_request_info {
    klx_str resource, subresource, name, namespace;
};

struct klx_request_info klx_request_of_url(klx_str url);

/* `path` is what follows the group and version: "namespaces/default/pods/web". */
struct klx_request_info klx_request_of_path(klx_str path);

/* `listing` says that the key is the prefix of many objects. */
struct klx_request_info klx_request_of_key(klx_str key, bool listing);

/* "leases" for "*coordination.Lease". */
klx_str klx_resource_of_type(klx_str type, struct klx_arena *arena);

/* "kubelet" for "kubelet/v1.28.13 (linux/amd64) kubernetes/024ab2a". */
klx_str klx_agent_of(klx_str user_agent);

/* "create" for an HTTP method, an admission operation or a trace's name that means it; or empty.
 * A delete whose `url` (which may be empty) names no object has a verb of its own. */
klx_str klx_request_verb(klx_str spelling, klx_str url);
