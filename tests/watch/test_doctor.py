"""klaxon doctor."""

import json

import pytest
from support.alertmanager import Alertmanager
from support.daemon import append, klog
from support.program import wait_for
from support.receivers import Receiver


@pytest.fixture
def doctor(scene, klaxon):
    def run(*arguments, status, **changes):
        klaxon.write("doctor.yaml", json.dumps(scene.config(**changes)))
        return klaxon.run("doctor", "--config=doctor.yaml", *arguments, status=status).stdout

    return run


def test_a_sound_setup_passes_and_nothing_is_changed_or_sent(scene, doctor, receiver):
    append(scene.log, klog("Version: v1.29.4", level="I").replace("test.go", "server.go"))
    with Alertmanager(scene.directory / "am") as real, Receiver() as slack:
        report = doctor(
            "--component=kube-apiserver",
            status=0,
            sources=[{"path": "app.log"}, {"probe": {"url": receiver.origin}}],
            receivers=[{"alertmanager": {"urls": real.url}}, {"slack": {"url": slack.url}}],
        )
        assert real.alerts() == [] and slack.posts() == []
    for part in (
        "kube-apiserver v1.29.4, 1 record,",
        "answered 200",
        "Alertmanager 0.",
        "No problems",
    ):
        assert part in report
    assert Receiver.SECRET not in report and not scene.state.exists()


def test_send_test_reaches_a_person(scene, doctor):
    with Alertmanager(scene.directory / "am") as real, Receiver() as slack:
        receivers = [{"alertmanager": {"urls": real.url}}, {"slack": {"url": slack.url}}]
        doctor("--send-test", status=0, receivers=receivers)
        wait_for(lambda: real.notified("firing", "KlaxonTest"), "a page")
        assert "KlaxonTest" in slack.texts()[0]


def test_each_problem_is_named(scene, doctor):
    append(scene.log, "Dear diary\n")
    append(scene.state / "checkpoint", "scribble")
    with Receiver(fault="refuse") as down:
        sources = [{"path": "app.log"}, {"path": "none.txt"}, {"probe": {"url": down.origin}}]
        report = doctor(status=1, sources=sources, receivers=[{"slack": {"url": down.url}}])
    assert report.count("FAIL") == 5 and "5 problems" in report
    for part in "none of its lines", "none.txt", "no answer", "damaged":
        assert part in report


def test_a_blind_rule_is_a_problem_with_a_cure(scene, doctor):
    append(scene.log, klog("hello"))
    arguments = ["--component=kube-apiserver", "--assume=traces=absent"]
    assert "--vmodule=trace=2" in doctor(*arguments, status=1, builtin_rules=True)


def test_it_runs_beside_a_daemon(scene, doctor):
    with scene.daemon() as daemon:
        daemon.wait_for_metric("klaxon_checkpoints_total", 1)
        assert "with a sound checkpoint" in doctor(status=0)


def test_a_bad_config_is_trouble(doctor):
    assert doctor(status=2, listen="nowhere") == ""
