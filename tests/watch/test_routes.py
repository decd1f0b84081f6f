"""/metrics, /alerts, /healthz and /readyz."""

import re
import subprocess

from support.program import ROOT
from support.receivers import Receiver
from support.scenario import alertmanager


def test_the_metrics_pass_promtool_and_are_documented(scene, receiver):
    odd = 'we"ird\\name\n.txt'
    sources = [{"path": "app.log"}, {"path": odd}, {"probe": {"url": receiver.origin}}]
    receivers = [alertmanager(receiver), {"slack": {"url": receiver.url}}]
    with scene.daemon(sources=sources, receivers=receivers, builtin_rules=True) as daemon:
        scene.fault("broken")
        daemon.wait_for_metric("klaxon_deliveries_total", 1, receiver="slack")
        assert daemon.metric("klaxon_alerts_firing", alert="Broken") == 1
        assert daemon.metric("klaxon_records_total", source="app.log") == 1
        page = daemon.page("/metrics")

    done = subprocess.run(
        ["promtool", "check", "metrics"], input=page, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert Receiver.SECRET not in page + daemon.stderr()
    assert Receiver.SECRET.encode() not in (scene.state / "checkpoint").read_bytes()
    documented = re.findall(r"`(klaxon_\w+)`", (ROOT / "docs/watch.md").read_text())
    assert set(re.findall(r"^# TYPE (\w+)", page, re.MULTILINE)) == set(documented)


def test_alerts_lists_what_fires_now(scene):
    with scene.daemon() as daemon:
        assert daemon.firing() == []
        for kind, thing in ("broken", "a"), ("broken", "b"), ("broken", "b"), ("mended", "a"):
            scene.fault(kind, thing)
        daemon.wait_for_alert("Broken", "resolved")
        assert [(a["labels"]["thing"], a["count"]) for a in daemon.firing()] == [("b", 2)]


def test_a_receiver_that_is_down_fails_no_probe(scene):
    with Receiver(fault=500) as down, scene.daemon(receivers=[alertmanager(down)]) as daemon:
        scene.fault("broken")
        daemon.wait_for_metric("klaxon_receiver_up", 0)
        assert daemon.get("/healthz") == daemon.get("/readyz") == (200, "ok\n")


def test_other_requests_are_refused(scene):
    with scene.daemon() as daemon:
        assert daemon.get("/")[0] == 404
        assert daemon.get("/metrics", "POST")[0] == 405
        assert daemon.get("/healthz", "HEAD") == (200, "")
