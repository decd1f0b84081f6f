/* HTTP as klaxon speaks it: http and https only, no redirects, bounded in time and size. */
#pragma once

#include "klaxon/base/buf.h"
#include "klaxon/base/error.h"
#include "klaxon/base/time.h"

#define KLX_HTTP_TIMEOUT (10 * KLX_SECOND)

/* The content of secret files, as read; each may be empty. White space around the first three is
 * ignored, so a file may end in a newline. */
struct klx_credentials {
    klx_str url; /* of a receiver whose URL is itself the secret; replaces its `urls` */
    klx_str bearer_token;
    klx_str password;
    klx_str ca;          /* PEM; trusted instead of the system's authorities */
    klx_str certificate; /* PEM; the client's */
    klx_str key;         /* PEM; empty if it is in `certificate` */
    klx_str headers;     /* lines of "Name: value" */
    klx_str problem;     /* why one of them is missing; every request then fails with this */
};

/* All zeros is the defaults. */
struct klx_http_options {
    klx_duration timeout; /* for a whole request; 0 is KLX_HTTP_TIMEOUT */
    const char *username; /* turns basic authentication on */
    const char *proxy;    /* a URL; NULL obeys http_proxy and its like, "" uses none */
    bool insecure_skip_verify;
    struct klx_credentials credentials;
};

/* The address at which a host answered. All zeros is none. */
struct klx_peer {
    uint64_t host;    /* a hash of the URL's scheme, host and port */
    char address[48]; /* as it would stand in a URL */
};

/* Takes the body of a 2xx answer as it arrives, unpacked and of any length. */
struct klx_http_stream {
    const char *accept;                          /* the media type to ask for */
    bool (*write)(void *context, klx_str bytes); /* false gives the request up */
    void *context;
};

struct klx_http_request {
    const char *url;
    klx_str json; /* the body of a POST; empty for a GET */
    const struct klx_http_options *options;
    struct klx_peer peer;          /* if it is of this URL's host, the name is not looked up */
    struct klx_http_stream stream; /* all zeros keeps the body in the response */
    bool wants_certificate;
};

/* What kept a whole answer from arriving. */
enum klx_http_failure {
    KLX_HTTP_ANSWERED, /* nothing did; the status may still be an error */
    KLX_HTTP_DNS,
    KLX_HTTP_REFUSED, /* or unreachable */
    KLX_HTTP_TIMED_OUT,
    KLX_HTTP_TLS,
    KLX_HTTP_CANCELLED,
    KLX_HTTP_BROKEN, /* a reset, a body of over 1 MiB, or anything else */
};

struct klx_http_response {
    enum klx_http_failure failure;
    int status;               /* 0 without one */
    klx_time date;            /* the Date header, or KLX_NEVER */
    klx_duration retry_after; /* or 0 */
    klx_duration elapsed;
    struct klx_peer peer;       /* who answered, unless a proxy may have */
    bool unresolved;            /* the lookup of the name failed, or outlasted the timeout */
    struct klx_buf body;        /* its first 16 KiB */
    struct klx_buf certificate; /* PEM; the server's, if it was wanted and the connection is new */
    char problem[256];          /* one line without secrets; empty after a whole answer of 2xx */
};

/* Keeps a connection open from one request to the next. For one thread at a time. */
struct klx_http_client;

struct klx_http_client *klx_http_client_new(void);
void klx_http_client_free(struct klx_http_client *client);

/* Makes one request and waits for it, or until `cancel_fd` (-1 for none) is readable. It never
 * waits for a resolver beyond that. True for a whole answer of 2xx. Whatever it returns, release
 * `response` with klx_http_response_free(). Ignore SIGPIPE first. */
bool klx_http_fetch(struct klx_http_client *client, const struct klx_http_request *request,
                    int cancel_fd, struct klx_http_response *response);

void klx_http_response_free(struct klx_http_response *response);

/* Whether `url` is an http or https URL with a host. The error does not quote it. */
bool klx_url_check(const char *url, struct klx_error *error);

/* A new string that is fit to show: scheme, host, port and, if `with_path`, the path. Never the
 * user, password or query. */
char *klx_url_redact(const char *url, bool with_path);
