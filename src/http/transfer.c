#include "klaxon/http/transfer.h"

#include <stdio.h>

#include "klaxon/base/clock.h"
#include "klaxon/http/credentials.h"
#include "klaxon/http/url.h"
#include "libcurl.h"

enum {
    MOST_BODY_KEPT = 16 * 1024,
    MOST_BODY_READ = 1024 * 1024,
    MOST_BODY_QUOTED = 120,
    SHORTEST_URL_SECRET = 4,
    MOST_IDLE_CONNECTIONS = 16,
};

struct klx_transfer {
    CURLM *multi;
    CURL *easy;
    struct curl_slist *headers;
    struct curl_slist *route; /* to a known peer */
    uint64_t host;            /* as in struct klx_peer; 0 if a proxy may be in between */
    KLX_VEC(char *) secrets;  /* what the answer must not be quoted with */
    klx_mono started;
    struct klx_http_stream stream;
    size_t body_read;
    bool done;
    char curl_error[CURL_ERROR_SIZE];
    struct klx_http_response response;
};

CURLM *klx_transfers_new(void)
{
    klx_curl_start();
    CURLM *multi = curl_multi_init();
    if (!multi)
        klx_out_of_memory();
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)MOST_IDLE_CONNECTIONS);
    return multi;
}

/* The request */

KLX_PRINTF(3, 4)
static void fail(struct klx_transfer *transfer, enum klx_http_failure failure, const char *format,
                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(transfer->response.problem, sizeof transfer->response.problem, format, arguments);
    va_end(arguments);
    transfer->response.failure = failure;
    transfer->done = true;
}

static size_t on_header(char *line, size_t size, size_t count, void *context)
{
    struct klx_transfer *transfer = context;
    static const klx_str name = KLX_STR_INIT("date:");
    if (count > name.len && strncasecmp(line, name.ptr, name.len) == 0) {
        char *value = klx_str_dup(klx_str_from((klx_str){line, count}, name.len));
        int64_t seconds = curl_getdate(value, NULL);
        if (seconds > 0 && seconds < KLX_LATEST / KLX_SECOND)
            transfer->response.date = seconds * KLX_SECOND;
        free(value);
    }
    return size * count;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context)
{
    struct klx_transfer *transfer = context;
    const struct klx_http_stream *stream = &transfer->stream;
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    if (stream->write && status / 100 == 2)
        return stream->write(stream->context, (klx_str){bytes, count}) ? size * count : 0;

    klx_buf_add(&transfer->response.body, (klx_str){bytes, count});
    transfer->body_read += count;
    return transfer->body_read <= MOST_BODY_READ ? size * count : 0;
}

static void append(struct curl_slist **list, const char *line)
{
    *list = curl_slist_append(*list, line);
}

static const char *keep_secret(struct klx_transfer *transfer, klx_str secret)
{
    char *copy = klx_str_dup(secret);
    KLX_PUSH(transfer->secrets, copy);
    return copy;
}

/* Any word of a URL may be its key or password, but for those that we put there ourselves. */
static void keep_url_secrets(struct klx_transfer *transfer, const char *url)
{
    static const char separators[] = "/:@?&=";
    for (const char *at = url ? url + strcspn(url, ":") : ""; *at;) {
        at += strspn(at, separators);
        klx_str word = {at, strcspn(at, separators)};
        if (word.len >= SHORTEST_URL_SECRET && !klx_str_is(word, "alerts"))
            keep_secret(transfer, word);
        at += word.len;
    }
}

static void set_limits(CURL *easy, const struct klx_http_options *options)
{
    klx_duration timeout = options->timeout ? options->timeout : KLX_HTTP_TIMEOUT;
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)KLX_MAX(timeout / KLX_MILLISECOND, 1));
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* An HTTP/2 connection outlives a timeout, so every retry would go down the same dead one. */
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    /* Without this, giving up on a name waits for the resolver, and so does every other transfer.
     * With it the resolver's thread is left to clean up after itself. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
}

static void set_pem(CURL *easy, CURLoption option, klx_str pem)
{
    struct curl_blob blob = {(void *)pem.ptr, pem.len, CURL_BLOB_COPY};
    if (pem.len)
        curl_easy_setopt(easy, option, &blob);
}

static void set_tls(CURL *easy, const struct klx_http_options *options)
{
    const struct klx_credentials *credentials = &options->credentials;
    if (credentials->ca.len || options->insecure_skip_verify) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, NULL);
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    }
    if (options->insecure_skip_verify) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
    } else {
        set_pem(easy, CURLOPT_CAINFO_BLOB, credentials->ca);
    }
    set_pem(easy, CURLOPT_SSLCERT_BLOB, credentials->certificate);
    set_pem(easy, CURLOPT_SSLKEY_BLOB, credentials->key);
    /* An encrypted key must fail, not make OpenSSL ask at the terminal. */
    curl_easy_setopt(easy, CURLOPT_KEYPASSWD, "");
}

static bool is_one_line(klx_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.ptr[i] < ' ')
            return false;
    return true;
}

static void set_authentication(struct klx_transfer *transfer,
                               const struct klx_http_options *options)
{
    klx_str token = options->credentials.bearer_token;
    klx_str password = options->credentials.password;
    if (!is_one_line(token) || !is_one_line(password)) {
        fail(transfer, KLX_HTTP_BROKEN, "the %s is not one line of UTF-8 text",
             is_one_line(token) ? "password" : "bearer token");
    } else if (token.len) {
        char *header = klx_format("Authorization: Bearer %s", keep_secret(transfer, token));
        append(&transfer->headers, header);
        free(header);
    } else if (options->username) {
        curl_easy_setopt(transfer->easy, CURLOPT_USERNAME, options->username);
        curl_easy_setopt(transfer->easy, CURLOPT_PASSWORD, keep_secret(transfer, password));
    }
}

static void set_headers(struct klx_transfer *transfer, klx_str lines)
{
    while (lines.len) {
        klx_str value = klx_str_cut(&lines, '\n');
        char *header = klx_str_dup(value);
        append(&transfer->headers, header);
        free(header);
        klx_str_cut(&value, ':');
        keep_secret(transfer, klx_str_trim(value));
    }
}

static bool may_use_proxy(const struct klx_http_options *options)
{
    static const char *const variables[] = {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy",
                                            "ALL_PROXY"};
    for (size_t i = 0; !options->proxy && i < KLX_COUNT(variables); i++)
        if (getenv(variables[i]))
            return true;
    return options->proxy && options->proxy[0];
}

static void set_route(struct klx_transfer *transfer, const struct klx_http_request *request)
{
    /* Only a new connection looks a name up, and the old one may have ended because it moved. */
    curl_easy_setopt(transfer->easy, CURLOPT_DNS_CACHE_TIMEOUT, 0L);
    if (may_use_proxy(request->options))
        return;

    transfer->host = klx_url_host_hash(request->url);
    if (request->peer.host == transfer->host) {
        char *route = klx_format("::%s:", request->peer.address);
        append(&transfer->route, route);
        curl_easy_setopt(transfer->easy, CURLOPT_CONNECT_TO, transfer->route);
        free(route);
    }
}

static void set_stream(struct klx_transfer *transfer, struct klx_http_stream stream)
{
    char *accept = klx_format("Accept: %s", stream.accept);
    append(&transfer->headers, accept);
    free(accept);
    curl_easy_setopt(transfer->easy, CURLOPT_ACCEPT_ENCODING, "gzip");
    transfer->stream = stream;
}

static void set_request(struct klx_transfer *transfer, const struct klx_http_request *request)
{
    CURL *easy = transfer->easy;
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "klaxon/" KLX_VERSION_TEXT);
    curl_easy_setopt(easy, CURLOPT_PROXY, request->options->proxy);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    if (request->json.len) {
        append(&transfer->headers, "Content-Type: application/json");
        append(&transfer->headers, "Expect:");
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, (long)request->json.len);
        curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request->json.ptr);
    }
    if (request->stream.write)
        set_stream(transfer, request->stream);
    curl_easy_setopt(easy, CURLOPT_CERTINFO, (long)request->wants_certificate);
    keep_url_secrets(transfer, request->url);
    keep_url_secrets(transfer, request->options->proxy);
    set_route(transfer, request);
    set_limits(easy, request->options);
    if (klx_url_is_https(request->url))
        set_tls(easy, request->options);
    set_authentication(transfer, request->options);
    set_headers(transfer, request->options->credentials.headers);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
}

struct klx_transfer *klx_transfer_start(CURLM *multi, const struct klx_http_request *request,
                                        enum klx_transfer_goal goal)
{
    struct klx_transfer *transfer = klx_alloc(1, sizeof *transfer);
    CURL *easy = curl_easy_init();
    if (!easy)
        klx_out_of_memory();
    transfer->multi = multi;
    transfer->easy = easy;
    transfer->started = klx_clock_mono();
    transfer->response.date = KLX_NEVER;
    transfer->response.body.limit = MOST_BODY_KEPT;

    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->curl_error);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_CONNECT_ONLY, (long)(goal == KLX_TRANSFER_CONNECT));

    struct klx_error error;
    if (request->options->credentials.problem.len)
        fail(transfer, KLX_HTTP_BROKEN, "%.*s", KLX_FMT(request->options->credentials.problem));
    else if (!request->url || !request->url[0])
        fail(transfer, KLX_HTTP_BROKEN, "there is no URL: its file is empty or cannot be read");
    else if (!klx_url_check(request->url, &error))
        fail(transfer, KLX_HTTP_BROKEN, "the address %.200s", error.text);
    else
        set_request(transfer, request);

    if (!transfer->done && curl_multi_add_handle(multi, easy) != CURLM_OK)
        klx_out_of_memory();
    return transfer;
}

/* The answer */

/* A server's own words say best what is wrong, but an error page may echo the request, in any
 * encoding. So only a short phrase of plain words is quoted, and only without a known secret. */
static bool is_quotable(const struct klx_transfer *transfer, klx_str body)
{
    for (size_t i = 0; i < body.len; i++)
        if (!klx_is_letter(body.ptr[i]) && (!body.ptr[i] || !strchr(" _.,:;\"'", body.ptr[i])))
            return false;
    KLX_EACH (secret, transfer->secrets)
        if (**secret && klx_str_contains(body, klx_str_of(*secret)))
            return false;
    return body.len > 0 && body.len <= MOST_BODY_QUOTED;
}

static void explain_status(struct klx_transfer *transfer)
{
    int status = transfer->response.status;
    klx_str body = klx_str_trim(klx_buf_view(&transfer->response.body));
    if (status >= 300 && status < 400)
        fail(transfer, KLX_HTTP_ANSWERED, "HTTP %d: redirects are not followed", status);
    else if (is_quotable(transfer, body))
        fail(transfer, KLX_HTTP_ANSWERED, "HTTP %d: %.*s", status, KLX_FMT(body));
    else
        fail(transfer, KLX_HTTP_ANSWERED, "HTTP %d", status);
}

/* curl's detailed text may quote a URL, password and all, so only that about TLS is used. */
static void explain_failure(struct klx_transfer *transfer, CURLcode result)
{
    static const struct {
        CURLcode result;
        enum klx_http_failure failure;
        const char *text;
    } causes[] = {
        {CURLE_COULDNT_RESOLVE_HOST, KLX_HTTP_DNS, "its name does not resolve"},
        {CURLE_COULDNT_RESOLVE_PROXY, KLX_HTTP_DNS, "the proxy's name does not resolve"},
        {CURLE_COULDNT_CONNECT, KLX_HTTP_REFUSED, "cannot connect"},
        {CURLE_OPERATION_TIMEDOUT, KLX_HTTP_TIMED_OUT, "timed out"},
        {CURLE_WRITE_ERROR, KLX_HTTP_BROKEN, "the answer is longer than 1 MiB"},
        {CURLE_GOT_NOTHING, KLX_HTTP_BROKEN, "the connection was closed without an answer"},
        {CURLE_SSL_CONNECT_ERROR, KLX_HTTP_TLS, "the TLS handshake failed"},
        {CURLE_PEER_FAILED_VERIFICATION, KLX_HTTP_TLS, "its certificate is not trusted"},
        {CURLE_SSL_CERTPROBLEM, KLX_HTTP_TLS, "the client certificate or key is unusable"},
        {CURLE_SSL_CACERT_BADFILE, KLX_HTTP_TLS, "the CA is not a PEM certificate"},
    };
    enum klx_http_failure failure =
        strstr(transfer->curl_error, "SSL") ? KLX_HTTP_TLS : KLX_HTTP_BROKEN;
    const char *text = curl_easy_strerror(result);
    for (size_t i = 0; i < KLX_COUNT(causes); i++) {
        if (causes[i].result == result) {
            failure = causes[i].failure;
            text = causes[i].text;
        }
    }

    long number = 0;
    char meaning[64];
    curl_easy_getinfo(transfer->easy, CURLINFO_OS_ERRNO, &number);
    if (failure == KLX_HTTP_TLS && transfer->curl_error[0])
        fail(transfer, failure, "%s: %.180s", text, transfer->curl_error);
    else if (number && failure != KLX_HTTP_TIMED_OUT)
        fail(transfer, failure, "%s: %s", text, strerror_r((int)number, meaning, sizeof meaning));
    else
        fail(transfer, failure, "%s", text);
}

static void note_peer(struct klx_transfer *transfer, CURLcode result)
{
    struct klx_http_response *response = &transfer->response;
    curl_off_t lookup_us = 0;
    const char *address = NULL;
    curl_easy_getinfo(transfer->easy, CURLINFO_NAMELOOKUP_TIME_T, &lookup_us);
    curl_easy_getinfo(transfer->easy, CURLINFO_PRIMARY_IP, &address);
    response->unresolved =
        result == CURLE_COULDNT_RESOLVE_HOST || (result == CURLE_OPERATION_TIMEDOUT && !lookup_us);
    if (response->status && transfer->host && address && address[0]) {
        response->peer.host = transfer->host;
        snprintf(response->peer.address, sizeof response->peer.address,
                 strchr(address, ':') ? "[%s]" : "%s", address);
    }
}

static void note_certificate(struct klx_transfer *transfer)
{
    struct curl_certinfo *chain = NULL;
    curl_easy_getinfo(transfer->easy, CURLINFO_CERTINFO, &chain);
    if (!chain || chain->num_of_certs < 1)
        return;
    for (const struct curl_slist *item = chain->certinfo[0]; item; item = item->next) {
        klx_str text = klx_str_of(item->data);
        if (klx_str_eat(&text, KLX_STR("Cert:")))
            klx_buf_add(&transfer->response.certificate, text);
    }
}

static void conclude(struct klx_transfer *transfer, CURLcode result)
{
    long status = 0;
    curl_off_t seconds = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &seconds);
    transfer->response.status = (int)status;
    if (seconds > 0)
        transfer->response.retry_after = KLX_MIN(seconds, KLX_DAY / KLX_SECOND) * KLX_SECOND;
    note_peer(transfer, result);
    note_certificate(transfer);

    transfer->done = true;
    if (result != CURLE_OK)
        explain_failure(transfer, result);
    else if (status != 0 && status / 100 != 2)
        explain_status(transfer);
}

void klx_transfers_advance(CURLM *multi)
{
    int count;
    if (curl_multi_perform(multi, &count) == CURLM_OUT_OF_MEMORY)
        klx_out_of_memory();
    for (CURLMsg *message; (message = curl_multi_info_read(multi, &count));) {
        void *transfer = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        conclude(transfer, message->data.result);
    }
}

bool klx_transfer_done(const struct klx_transfer *transfer)
{
    return transfer->done;
}

struct klx_http_response klx_transfer_finish(struct klx_transfer *transfer)
{
    if (!transfer->done)
        fail(transfer, KLX_HTTP_CANCELLED, "cancelled");
    curl_multi_remove_handle(transfer->multi, transfer->easy);
    curl_easy_cleanup(transfer->easy);
    curl_slist_free_all(transfer->headers);
    curl_slist_free_all(transfer->route);
    KLX_EACH (secret, transfer->secrets)
        free(*secret);
    free(transfer->secrets.items);

    struct klx_http_response response = transfer->response;
    response.elapsed = klx_mono_since(klx_clock_mono(), transfer->started);
    free(transfer);
    return response;
}
