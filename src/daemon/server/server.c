#include "server.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdatomic.h>
#include <unistd.h>

#include "clients.h"
#include "klaxon/base/clock.h"
#include "klaxon/base/log.h"
#include "klaxon/base/thread/wakeup.h"
#include "klaxon/base/thread/worker.h"

/* Below the second that the kubelet gives a probe, which may be queued behind a scrape. */
#define PAGE_PATIENCE (700 * KLX_MILLISECOND)

/* While one client is still reading a page, others get the same copy for this long. With the
 * lifetime of a client, that bounds the copies in memory. */
#define SHARE_FOR (KLX_CLIENT_LIFETIME / 3)

#define PLAIN_TEXT "text/plain; charset=utf-8"

enum {
    MOST_CONNECTIONS = 2 * KLX_MOST_CLIENTS, /* with those that were shut down and are closing */
    IDLE_SECONDS = 10,
    STACK_BYTES = 256 * 1024,
};

/* The text of a page, held by the server while it is the latest and by each answer under way. */
struct snapshot {
    atomic_uint holders;
    klx_mono taken;
    struct klx_buf text;
};

struct klx_server {
    struct MHD_Daemon *http;
    struct klx_clients clients;
    int wakeup;
    _Atomic int64_t busy_since;
    atomic_bool ready;
    atomic_bool wanted[KLX_PAGES];

    pthread_mutex_t lock;
    pthread_cond_t published;
    klx_mono wanted_by[KLX_PAGES];
    struct snapshot *pages[KLX_PAGES]; /* or NULL */
    struct klx_page_access access;     /* it owns the token */
};

bool klx_address_parse(const char *text, struct klx_address *address, struct klx_error *error)
{
    const char *colon = strrchr(text, ':');
    klx_str digits = klx_str_of(colon ? colon + 1 : NULL);
    int64_t port = 0;
    if (!klx_str_eat_integer(&digits, &port) || digits.len || port > UINT16_MAX)
        return klx_fail(error, "\"%s\" does not end in a port; write it as 127.0.0.1:9735", text);

    klx_str host = klx_str_between(text, colon);
    if (klx_str_ends(host, KLX_STR("]")) && klx_str_eat(&host, KLX_STR("[")))
        host.len--;
    if (klx_str_is(host, "localhost"))
        host = KLX_STR("127.0.0.1");
    char *name = klx_str_dup(host.len ? host : KLX_STR("0.0.0.0"));
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM}, *found;
    int failure = getaddrinfo(name, colon + 1, &hints, &found);
    free(name);
    if (failure == EAI_MEMORY)
        klx_out_of_memory();
    if (failure)
        return klx_fail(error, "\"%s\" does not start with an IP address", text);
    address->length = found->ai_addrlen;
    memcpy(&address->socket, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static void release(void *context)
{
    struct snapshot *snapshot = context;
    if (!snapshot || --snapshot->holders > 0)
        return;
    klx_buf_free(&snapshot->text);
    free(snapshot);
}

/* Takes `response`, which is NULL if it could not be made. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

/* `text` is a literal. */
static enum MHD_Result say(struct MHD_Connection *connection, unsigned status, const char *text)
{
    return respond(
        connection, status, PLAIN_TEXT,
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT));
}

/* All who ask before the loop answers share one deadline, so their waits do not add up. */
static void await_fresh(struct klx_server *server, enum klx_page page, klx_mono now)
{
    if (!server->wanted[page])
        server->wanted_by[page] = klx_mono_add(now, PAGE_PATIENCE);
    server->wanted[page] = true;
    klx_wakeup_send(server->wakeup);
    while (server->wanted[page] &&
           klx_cond_wait_until(&server->published, &server->lock, server->wanted_by[page]))
        continue;
}

/* NULL if there has never been one. */
static struct snapshot *hold_page(struct klx_server *server, enum klx_page page)
{
    klx_mono now = klx_clock_mono();
    pthread_mutex_lock(&server->lock);
    struct snapshot *latest = server->pages[page];
    if (!latest || latest->holders == 1 || klx_mono_since(now, latest->taken) > SHARE_FOR)
        await_fresh(server, page, now);
    latest = server->pages[page];
    if (latest)
        latest->holders++;
    pthread_mutex_unlock(&server->lock);
    return latest;
}

static enum MHD_Result serve_page(struct klx_server *server, struct MHD_Connection *connection,
                                  enum klx_page page, const char *type)
{
    struct snapshot *snapshot = hold_page(server, page);
    if (!snapshot)
        return say(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "busy\n");
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        snapshot->text.len, snapshot->text.data, release, snapshot);
    if (!response)
        release(snapshot);
    return respond(connection, MHD_HTTP_OK, type, response);
}

/* The time that it takes does not tell how much of the token is right. */
static bool bears(struct MHD_Connection *connection, const char *token)
{
    const char *header =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_AUTHORIZATION);
    if (!header || strncasecmp(header, "Bearer ", strlen("Bearer ")) != 0)
        return false;
    klx_str given = klx_str_trim(klx_str_of(header + strlen("Bearer ")));
    size_t length = strlen(token), differences = given.len ^ length;
    for (size_t i = 0; i < length && i < given.len; i++)
        differences |= (unsigned char)(given.ptr[i] ^ token[i]);
    return differences == 0;
}

static enum MHD_Result serve_log_lines(struct klx_server *server, struct MHD_Connection *connection,
                                       enum klx_page page)
{
    pthread_mutex_lock(&server->lock);
    bool on = server->access.on;
    bool allowed = !server->access.token || bears(connection, server->access.token);
    pthread_mutex_unlock(&server->lock);
    if (!on)
        return say(connection, MHD_HTTP_NOT_FOUND,
                   "this page is off: see `serve_alerts` and `serve_alerts_token_file`\n");
    if (!allowed)
        return say(connection, MHD_HTTP_UNAUTHORIZED, "this page needs a bearer token\n");
    return serve_page(server, connection, page, "application/json");
}

static enum MHD_Result serve_metrics(struct klx_server *server, struct MHD_Connection *connection)
{
    return serve_page(server, connection, KLX_PAGE_METRICS,
                      "text/plain; version=0.0.4; charset=utf-8");
}

static enum MHD_Result serve_alerts(struct klx_server *server, struct MHD_Connection *connection)
{
    return serve_log_lines(server, connection, KLX_PAGE_ALERTS);
}

static enum MHD_Result serve_incidents(struct klx_server *server, struct MHD_Connection *connection)
{
    return serve_log_lines(server, connection, KLX_PAGE_INCIDENTS);
}

static enum MHD_Result serve_health(struct klx_server *server, struct MHD_Connection *connection)
{
    klx_mono since = {server->busy_since};
    if (since.ns && klx_mono_since(klx_clock_mono(), since) > KLX_STUCK_AFTER)
        return say(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "reading is stuck\n");
    return say(connection, MHD_HTTP_OK, "ok\n");
}

static enum MHD_Result serve_readiness(struct klx_server *server, struct MHD_Connection *connection)
{
    if (!server->ready)
        return say(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "starting\n");
    return say(connection, MHD_HTTP_OK, "ok\n");
}

static const struct route {
    const char *path;
    enum MHD_Result (*serve)(struct klx_server *server, struct MHD_Connection *connection);
} routes[] = {
    {"/metrics", serve_metrics}, {"/alerts", serve_alerts},    {"/incidents", serve_incidents},
    {"/healthz", serve_health},  {"/readyz", serve_readiness},
};

static enum MHD_Result route(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *upload,
                             size_t *upload_size, void **request)
{
    (void)version, (void)upload, (void)upload_size, (void)request;
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return say(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD\n");
    for (size_t i = 0; i < KLX_COUNT(routes); i++) {
        if (strcmp(path, routes[i].path) == 0)
            return routes[i].serve(context, connection);
    }
    return say(connection, MHD_HTTP_NOT_FOUND,
               "try /metrics, /incidents, /alerts, /healthz or /readyz\n");
}

static void on_connection(void *context, struct MHD_Connection *connection, void **own,
                          enum MHD_ConnectionNotificationCode news)
{
    (void)own;
    struct klx_clients *clients = context;
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (news == MHD_CONNECTION_NOTIFY_STARTED)
        klx_clients_add(clients, fd, klx_clock_mono());
    else
        klx_clients_remove(clients, fd);
}

static void log_address(int fd)
{
    struct klx_address bound = {.length = sizeof bound.socket};
    struct sockaddr *name = (struct sockaddr *)&bound.socket;
    char host[NI_MAXHOST], port[NI_MAXSERV];
    if (getsockname(fd, name, &bound.length) == 0 &&
        getnameinfo(name, bound.length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        klx_log(KLX_LOG_INFO, strchr(host, ':') ? "listening on [%s]:%s" : "listening on %s:%s",
                host, port);
}

/* libmicrohttpd could do this, but would not tell why it failed. */
static int listen_on(const char *text, struct klx_error *error)
{
    struct klx_address address = {0};
    if (!klx_address_parse(text, &address, error))
        return -1;
    int fd = socket(address.socket.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, (struct sockaddr *)&address.socket, address.length) == 0 &&
        listen(fd, MOST_CONNECTIONS) == 0)
        return fd;
    klx_fail_errno(error, "cannot listen on %s", text);
    if (fd >= 0)
        close(fd);
    return -1;
}

struct klx_server *klx_server_start(const char *address, struct klx_page_access access, int wakeup,
                                    struct klx_error *error)
{
    int fd = listen_on(address, error);
    if (fd < 0)
        return NULL;
    struct klx_server *server = klx_alloc(1, sizeof *server);
    server->wakeup = wakeup;
    server->busy_since = klx_clock_mono().ns;
    pthread_mutex_init(&server->lock, NULL);
    klx_cond_init(&server->published);
    server->access = (struct klx_page_access){access.on, klx_strdup(access.token)};
    /* clang-format off */
    server->http = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        route, server,
        MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, &server->clients,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES,
        MHD_OPTION_END);
    /* clang-format on */
    if (!server->http)
        klx_out_of_memory();
    log_address(fd);
    return server;
}

void klx_server_stop(struct klx_server *server)
{
    MHD_stop_daemon(server->http);
    for (size_t page = 0; page < KLX_PAGES; page++)
        release(server->pages[page]);
    free((char *)server->access.token);
    pthread_cond_destroy(&server->published);
    pthread_mutex_destroy(&server->lock);
    free(server);
}

void klx_server_set_access(struct klx_server *server, struct klx_page_access access)
{
    pthread_mutex_lock(&server->lock);
    free((char *)server->access.token);
    server->access = (struct klx_page_access){access.on, klx_strdup(access.token)};
    pthread_mutex_unlock(&server->lock);
}

void klx_server_set_busy(struct klx_server *server, klx_mono since)
{
    server->busy_since = since.ns;
}

void klx_server_set_ready(struct klx_server *server)
{
    server->ready = true;
}

bool klx_server_wants(struct klx_server *server, enum klx_page page)
{
    return server->wanted[page];
}

void klx_server_publish(struct klx_server *server, enum klx_page page, struct klx_buf *text)
{
    struct snapshot *snapshot = klx_alloc(1, sizeof *snapshot);
    *snapshot = (struct snapshot){1, klx_clock_mono(), *text};
    pthread_mutex_lock(&server->lock);
    release(server->pages[page]);
    server->pages[page] = snapshot;
    server->wanted[page] = false;
    pthread_cond_broadcast(&server->published);
    pthread_mutex_unlock(&server->lock);
    *text = (struct klx_buf){0};
}
