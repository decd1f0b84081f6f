"""Faults of the state directory and of the output, none of which may hold up an alert."""

import os
import shutil
import subprocess
import time

import pytest
from support.daemon import append, klog
from support.receivers import Receiver
from support.scenario import alertmanager, has_ended, posted

VERSION_AT = len("klaxon checkpoint\n")


def saved_state(scene):
    with scene.daemon():
        pass
    return (scene.state / "checkpoint").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[:-1], lambda b: b[:30] + b"?" + b[31:], lambda b: b"", lambda b: bytes(len(b))],
)
def test_a_damaged_checkpoint_is_set_aside(scene, damage):
    damaged = damage(saved_state(scene))
    (scene.state / "checkpoint").write_bytes(damaged)
    scene.fault("broken")
    with scene.daemon() as daemon:
        daemon.wait_for_log("is damaged and was set aside")
        daemon.wait_for_alert("Broken")
    assert (scene.state / "checkpoint.damaged").read_bytes() == damaged


def test_a_newer_checkpoint_is_refused_and_untouched(scene, klaxon):
    newer = bytearray(saved_state(scene))
    newer[VERSION_AT] += 1
    (scene.state / "checkpoint").write_bytes(newer)
    assert "newer release" in klaxon.run("watch", "--config=klaxon.yaml", status=2).stderr
    assert [(f.name, f.read_bytes()) for f in scene.state.iterdir()] == [("checkpoint", newer)]


def test_two_cannot_share_a_directory(scene, klaxon):
    with scene.daemon():
        assert "another klaxon" in klaxon.run("watch", "--config=klaxon.yaml", status=2).stderr


def test_a_directory_that_cannot_be_made_only_warns(scene):
    scene.state.touch()
    with scene.daemon() as daemon:
        daemon.wait_for_log("cannot keep state")
        scene.fault("broken")
        daemon.wait_for_alert("Broken")
        assert daemon.metric("klaxon_state_up") == 0
        scene.state.unlink()
    assert (scene.state / "checkpoint").exists()


def test_a_directory_that_is_removed_is_made_again(scene):
    with scene.daemon() as daemon:
        daemon.wait_for_metric("klaxon_checkpoints_total", 1)
        shutil.rmtree(scene.state)
    assert (scene.state / "checkpoint").exists()


def test_a_full_disk_leaves_the_last_checkpoint_whole(scene, receiver):
    before = saved_state(scene)
    options = {
        "prefix": ["prlimit", "--fsize=64"],
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
    }
    daemon = scene.daemon(receivers=[alertmanager(receiver)], options=options).start(wait=False)
    try:
        scene.fault("broken")
        daemon.wait_for(lambda: posted(receiver, "Broken"), "a post")
        assert any(b"cannot keep state" in line for line in daemon.process.stderr)
    finally:
        daemon.stop()
    assert [(f.name, f.read_bytes()) for f in scene.state.iterdir()] == [("checkpoint", before)]


@pytest.mark.parametrize("name", ["checkpoint", "checkpoint.new"])
def test_a_hanging_disk_delays_no_alert_and_not_the_exit(scene, receiver, name):
    scene.state.mkdir()
    os.mkfifo(scene.state / name)  # opening it blocks for good
    with scene.daemon(receivers=[alertmanager(receiver)]) as daemon:
        scene.fault("broken")
        daemon.wait_for(lambda: posted(receiver, "Broken"), "a post")
    assert "the last checkpoint was not written" in daemon.stderr()


def test_a_hanging_rule_file_delays_no_alert_and_not_the_exit(scene):
    with scene.daemon() as daemon:
        config = scene.directory / "klaxon.yaml"
        config.unlink()
        os.mkfifo(config)
        with open(config, "w"):  # returns once the reload has begun
            scene.fault("broken")
            daemon.wait_for_alert("Broken")
            daemon.stop()


def test_stdout_that_nobody_reads_delays_no_alert_and_not_the_exit(scene, receiver):
    receivers = [{**alertmanager(receiver), "match": 'alertname == "Blip"'}]
    with scene.daemon(receivers=receivers, options={"stdout": subprocess.PIPE}) as daemon:
        padding = "x" * 400
        kinds = ["broken", "mended"] * 1000
        append(scene.log, "".join(klog(f"fault {kind} disk {padding}") for kind in kinds))
        scene.fault("blip")
        daemon.wait_for(lambda: posted(receiver, "Blip"), "a post")
        assert daemon.metric("klaxon_output_dropped_total", stream="stdout") > 0


def test_a_closed_stdout_is_survived(scene, receiver):
    with scene.daemon(
        receivers=[alertmanager(receiver)], options={"stdout": subprocess.PIPE}
    ) as daemon:
        daemon.process.stdout.close()
        scene.fault("broken")
        daemon.wait_for(lambda: posted(receiver, "Broken"), "a post")
        daemon.wait_for_metric("klaxon_output_dropped_total", 1, stream="stdout")


def test_sigterm_posts_again_and_resolves_nothing(scene, receiver):
    with scene.daemon(receivers=[alertmanager(receiver)]) as daemon:
        scene.fault("broken")
        daemon.wait_for_metric("klaxon_deliveries_total", 1)
    assert [has_ended(alert) for alert in posted(receiver, "Broken")] == [False, False]
    assert daemon.alerts(status="resolved") == []


def test_sigterm_keeps_what_a_hanging_receiver_did_not_take(scene):
    with Receiver(fault="hang") as slow, scene.daemon(
        receivers=[alertmanager(slow, hold="1m")]
    ) as daemon:
        scene.fault("broken")
        scene.fault("mended")
        daemon.wait_for_alert("Broken", "resolved")
        daemon.stop()
        slow.set_fault(None)
        daemon.start()
        assert (
            daemon.wait_for(lambda: posted(slow, "Broken"), "a post")[0]["labels"]["late"] == "true"
        )


def test_reading_alone_is_not_worth_a_checkpoint_each_time(scene):
    with scene.daemon() as daemon:
        daemon.wait_for_metric("klaxon_checkpoints_total", 1)
        for count in range(1, 20):
            append(scene.log, klog("all is well"))
            daemon.wait_for_metric("klaxon_lines_total", count)
        assert daemon.metric("klaxon_checkpoints_total") == 1


def test_a_read_only_directory_is_resumed_from_and_delays_no_alert(scene, receiver):
    before = saved_state(scene)
    scene.fault("blip", ago=3600)
    scene.state.chmod(0o500)
    as_anybody = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    with scene.daemon(receivers=[alertmanager(receiver)], options={"prefix": as_anybody}) as daemon:
        daemon.wait_for(lambda: posted(receiver, "Blip"), "the late report")
        daemon.wait_for_metric("klaxon_state_up", 0)
    assert (scene.state / "checkpoint").read_bytes() == before


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_grace_period_stays_half_over(scene, end):
    rule = "{alert: Lasting, event: log, persists: {for: 60s, gap: 1h}, annotations: {summary: s}}"
    scene.rules.write_text(f"rules: [{rule}]")
    start = time.time() - 7200
    with scene.daemon() as daemon:
        daemon.wait_for_metric("klaxon_checkpoints_total", 1)
        append(scene.log, klog("ouch", start) + klog("ouch", start + 30))
        daemon.wait_for_metric("klaxon_events_total", 2)
        getattr(daemon, end)()
        daemon.start()
        append(scene.log, klog("ouch", start + 60))
        assert daemon.wait_for_alert("Lasting")["count"] == 3
