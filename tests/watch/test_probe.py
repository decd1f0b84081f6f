"""The /readyz probe, against a mock. tests/e2e has it against a real API server."""

import pytest
from support.receivers import Authority, Receiver

RULES = """
rules:
  - alert: Answered
    event: probe
    by: [code]
    annotations: {summary: s, description: "{{ failed_checks }}|{{ url }}|{{ error }}"}
"""

UNREADY = (
    b"[+]ping ok\n[-]etcd failed: reason withheld\n[-]etcd-readiness failed: reason withheld\n"
)


class Unready(Receiver):
    def serve(self, handler, content):
        handler.answer(500, UNREADY if handler.path == "/readyz?verbose" else b"")


@pytest.fixture
def probing(scene):
    scene.rules.write_text(RULES)

    def daemon(server, *arguments, **keys):
        probe = {"url": f"{server.origin}/readyz", "every": "50ms", **keys}
        return scene.daemon(*arguments, sources=[{"probe": probe}])

    return daemon


def test_failed_checks_reach_the_rules(probing):
    with Unready() as server, probing(server) as daemon:
        alert = daemon.wait_for_alert("Answered")
    url = f"{server.origin}/readyz"
    assert (
        alert["labels"].items()
        >= {"code": "500", "component": "kube-apiserver", "source": url}.items()
    )
    assert alert["annotations"]["description"].startswith(f"etcd,etcd-readiness|{url}|")


@pytest.mark.parametrize("fault", ["refuse", "hang", "reset"])
def test_no_answer_is_code_0(probing, fault):
    with Receiver(fault=fault) as server, probing(server, timeout="100ms") as daemon:
        alert = daemon.wait_for_alert("Answered")
    assert alert["labels"]["code"] == "0" and "no answer after" in alert["samples"][0]


def test_a_hanging_probe_delays_neither_a_reload_nor_the_exit(probing):
    with Receiver(fault="hang") as server, probing(server, timeout="1h") as daemon:
        daemon.wait_for(lambda: server.requests, "a request")
        daemon.reload()
    assert daemon.alerts() == []


def test_credentials_are_presented(scene, probing):
    authority = Authority(scene.directory / "pki")
    certificate, key = authority.issue("klaxon")
    (scene.directory / "token").write_text("sesame\n")
    files = {
        "ca_file": authority.ca,
        "cert_file": certificate,
        "key_file": key,
        "token_file": "token",
    }
    with Receiver(tls=authority.server(require_client=True)) as server:
        with probing(server, **{name: str(path) for name, path in files.items()}) as daemon:
            assert daemon.wait_for_alert("Answered")["labels"]["code"] == "200"
    assert server.requests[0].headers["Authorization"] == "Bearer sesame"


def test_a_probe_that_is_shut_out_is_a_missing_source(probing):
    with Receiver(fault=401) as server, probing(
        server, "--set=KlaxonSourceMissing.grace=10ms"
    ) as daemon:
        assert (
            "token_file"
            in daemon.wait_for_alert("KlaxonSourceMissing")["annotations"]["description"]
        )
        server.set_fault(None)
        daemon.wait_for_alert("KlaxonSourceMissing", "resolved")


class Scripted(Receiver):
    """Gives the statuses in turn and then the last for ever, and notes who asked."""

    def __init__(self, *statuses):
        self.statuses, self.clients = list(statuses), []
        super().__init__()

    def serve(self, handler, content):
        handler.answer(self.statuses[min(len(self.clients), len(self.statuses) - 1)])
        self.clients.append(handler.client_address)


def test_probes_share_a_connection(probing):
    with Scripted(200) as server, probing(server) as daemon:
        daemon.wait_for(lambda: len(server.clients) >= 3, "three probes")
    assert len(set(server.clients[:3])) == 1


def test_a_server_that_forbids_only_while_it_starts_is_no_missing_source(probing):
    with Scripted(200, *[403] * 20, 204) as server, probing(server, every="100ms") as daemon:
        daemon.wait_for_metric("klaxon_probe_status_code", 204)
    assert "token_file" not in daemon.stderr()


def test_a_server_that_goes_on_forbidding_is_one(probing):
    with Scripted(200, 403) as server, probing(server, every="10ms") as daemon:
        daemon.wait_for_log("answers 403; give the probe")
