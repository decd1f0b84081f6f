#include "klaxon/notify/http.h"

#include <limits.h>

#include "transfer.h"

bool klx_transfer_run(const struct klx_http_request *request, enum klx_transfer_goal goal,
                      int cancel_fd, struct klx_http_response *response)
{
    CURLM *multi = klx_transfers_new();
    struct klx_transfer *transfer = klx_transfer_start(multi, request, goal);
    struct curl_waitfd cancel = {.fd = cancel_fd, .events = CURL_WAIT_POLLIN};
    for (;;) {
        klx_transfers_advance(multi);
        if (klx_transfer_done(transfer) || cancel.revents)
            break;
        /* The transfer's own timeout shortens this wait. */
        curl_multi_poll(multi, &cancel, cancel_fd >= 0, INT_MAX, NULL);
    }
    *response = klx_transfer_finish(transfer);
    curl_multi_cleanup(multi);
    return !response->problem[0];
}

bool klx_http_fetch(const struct klx_http_request *request, int cancel_fd,
                    struct klx_http_response *response)
{
    return klx_transfer_run(request, KLX_TRANSFER_REQUEST, cancel_fd, response);
}

void klx_http_response_free(struct klx_http_response *response)
{
    klx_buf_free(&response->body);
}
