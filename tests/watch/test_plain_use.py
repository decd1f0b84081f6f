"""The first things that people try: flags alone, the built-in rules, and a log that they have."""

import json
import time
from http.server import BaseHTTPRequestHandler

import pytest
from support.daemon import Daemon, append, klog
from support.delivery import NO_PROXIES
from support.receivers import Receiver

HOUR = 3600
FAILED_OPEN = "Failed calling webhook, failing open a.example.com: context deadline exceeded"


def failures(start):
    return "".join(klog(FAILED_OPEN, start + second, "W") for second in range(3))


def paste():
    """As a chat or a ticket leaves a log: one line, without an end."""
    start = time.time() - HOUR
    return (klog("all is well", start, "I") * 300 + failures(start)).replace("\n", " ")


class PostsOnly(Receiver):
    """The least that passes for an Alertmanager. It sends no Date header."""

    def serve(self, handler, content):
        handler.send_response = BaseHTTPRequestHandler.send_response_only.__get__(handler)
        if (handler.command, handler.path) == ("POST", "/api/v2/alerts"):
            super().serve(handler, content)
        else:
            handler.answer(501)


@pytest.mark.parametrize(
    "before, offset", [("missing", -5000 * HOUR), ("empty", 14 * HOUR), ("full", -9 * HOUR)]
)
def test_a_burst_fires_and_a_later_line_resolves(tmp_path, receiver, before, offset):
    log, start = tmp_path / "a.log", time.time() + offset
    if before != "missing":
        append(log, failures(start) if before == "full" else "")
    append(tmp_path / "url", receiver.url + "\r\n")
    with PostsOnly() as alertmanager:
        flags = ["--alertmanager", alertmanager.origin, "--slack-url-file", "url"]
        with Daemon(tmp_path, log, *flags, env=NO_PROXIES) as daemon:
            if before != "full":
                append(log, failures(start))
            daemon.wait_for(lambda: alertmanager.alerts() and receiver.texts(), "both posts")
            append(log, klog("calm", start + HOUR / 2, "I"))
            daemon.wait_for_alert("WebhookFailingOpen", "resolved")
    assert [text.split()[0] for text in receiver.texts()] == ["[FIRING]", "[RESOLVED]"]


def test_a_piped_paste_is_read(klaxon):
    printed = klaxon.run("watch", "-", stdin=paste()).stdout
    assert json.loads(printed)["alert"] == "WebhookFailingOpen"


def test_a_saved_paste_is_read(tmp_path):
    append(tmp_path / "a.log", paste())
    with Daemon(tmp_path, "a.log") as daemon:
        assert daemon.wait_for_alert("WebhookFailingOpen")["count"] == 3
