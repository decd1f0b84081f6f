"""What a first start, a restart and a quiet log report."""

import subprocess
import threading
import time

from support.daemon import append, klog
from support.receivers import Receiver
from support.scenario import alertmanager, changes, has_ended, posted

HOUR = 3600


def test_a_first_start_reports_only_what_still_fires(scene):
    scene.fault("blip", "old", ago=2 * HOUR)
    scene.fault("broken", "lasting", ago=HOUR)
    scene.fault("blip", "recent", ago=60)
    with scene.daemon() as daemon:
        scene.settle(daemon)
    assert sorted(changes(daemon)) == [
        ("Blip", "recent", "firing"),
        ("Broken", "lasting", "firing"),
    ]


def test_the_last_fault_of_a_log_that_ended_yesterday_is_over(scene):
    scene.fault("blip", ago=24 * HOUR)
    with scene.daemon() as daemon:
        scene.settle(daemon)
    assert changes(daemon) == []


def test_a_restart_also_reports_what_came_and_went(scene, receiver):
    with scene.daemon(receivers=[alertmanager(receiver, hold="1m")]) as daemon:
        daemon.stop()
        scene.fault("blip", ago=HOUR)
        daemon.start()
        late = daemon.wait_for(lambda: posted(receiver, "Blip"), "a post")[0]
    assert changes(daemon) == [("Blip", "disk", "firing"), ("Blip", "disk", "resolved")]
    assert late["labels"]["late"] == "true"


def test_a_source_that_is_new_at_a_restart_has_a_history(scene):
    with scene.daemon() as daemon:
        daemon.stop()
        append(scene.directory / "b.txt", klog("fault blip old", time.time() - HOUR) + klog("now"))
        daemon.write_config(scene.config(sources=[{"path": "app.log"}, {"path": "b.txt"}]))
        daemon.start()
        scene.settle(daemon)
    assert changes(daemon) == []


def test_a_source_that_could_never_be_read_has_a_history(scene):
    scene.log.unlink()
    with scene.daemon() as daemon:
        daemon.stop()
        scene.fault("blip", ago=HOUR)
        daemon.start()
        scene.settle(daemon)
    assert changes(daemon) == []


def test_a_pod_that_lived_only_while_klaxon_was_down_is_reported(scene):
    pod = "pods/kube-system_app-{0}_{0}/app/0.log"
    append(scene.directory / pod.format(1), klog("hello"))
    with scene.daemon(sources=[{"path": "pods/*/app/*.log"}]) as daemon:
        daemon.stop()
        scene.log = scene.directory / pod.format(2)
        scene.fault("blip", ago=HOUR)
        daemon.start()
        assert daemon.wait_for_alert("Blip", "resolved")["labels"]["pod"] == "app-2"


def test_a_restart_keeps_counting_and_does_not_fire_again(scene, receiver):
    with scene.daemon(receivers=[alertmanager(receiver)]) as daemon:
        scene.fault("again")
        scene.fault("again")
        scene.fault("broken")
        daemon.wait_for_alert("Broken")
        daemon.restart()
        scene.fault("again")
        assert daemon.wait_for_alert("Repeated")["count"] == 3
    assert changes(daemon) == [("Broken", "disk", "firing"), ("Repeated", "disk", "firing")]
    assert not any(map(has_ended, receiver.alerts()))


def test_an_alert_resolves_while_the_log_is_quiet(scene):
    with scene.daemon("--set=Blip.keep=100ms") as daemon:
        scene.fault("blip")
        daemon.wait_for_alert("Blip", "resolved")


def test_lines_without_a_record_do_not_stop_the_clock(scene):
    with scene.daemon("--set=Blip.keep=100ms") as daemon:
        scene.fault("blip")
        daemon.wait_for(
            lambda: append(scene.log, "\n") or daemon.alerts("Blip", "resolved"), "the end"
        )


def test_the_alerts_of_a_source_that_was_removed_resolve(scene, receiver):
    with scene.daemon(receivers=[alertmanager(receiver)]) as daemon:
        scene.fault("broken")
        daemon.wait_for(lambda: posted(receiver, "Broken"), "a post")
        daemon.stop()
        daemon.write_config(
            scene.config(sources=[{"path": "b"}], receivers=[alertmanager(receiver)])
        )
        daemon.start()
        daemon.wait_for_alert("Broken", "resolved")
        daemon.wait_for(lambda: has_ended(posted(receiver, "Broken")[-1]), "the resolve")


def test_resends_carry_fresh_text(scene, receiver):
    with scene.daemon(receivers=[alertmanager(receiver, resend="500ms")]) as daemon:
        scene.fault("broken")
        daemon.wait_for_alert("Broken")
        scene.fault("broken")
        daemon.wait_for(
            lambda: any(
                a["annotations"]["description"] == "Seen 2 times." for a in receiver.alerts()
            ),
            "the new count",
        )


def test_an_alert_gets_out_of_a_flood(scene):
    flood = klog("nothing to see").encode() * 10000
    over = threading.Event()

    def write(pipe):
        pipe.write(klog("fault broken disk").encode())
        while not over.is_set():
            pipe.write(flood)
        pipe.close()

    with scene.daemon(sources=[{"path": "-"}], options={"stdin": subprocess.PIPE}) as daemon:
        writer = threading.Thread(target=write, args=[daemon.process.stdin], daemon=True)
        writer.start()
        try:
            daemon.wait_for_alert("Broken")
        finally:
            over.set()
        daemon.wait()


def test_a_pipe_is_reported_whole_and_ends_the_run(scene, klaxon, receiver):
    log = klog("fault blip a", time.time() - HOUR) + klog("fault broken b").rstrip()
    arguments = ["watch", "-", "--rules", scene.rules, "--alertmanager", receiver.origin]
    lines = klaxon.run(*arguments, stdin=log).stdout.splitlines()
    assert len(lines) == 3
    assert {alert["labels"]["thing"] for alert in receiver.alerts()} == {"a", "b"}


def test_a_pipe_that_is_not_understood_fails(klaxon):
    assert "none of its lines" in klaxon.run("watch", "-", stdin="hello\n", status=2).stderr


def test_a_pipe_whose_alerts_are_not_delivered_fails(scene, klaxon):
    with Receiver(fault=500) as down:
        arguments = ["watch", "-", "--rules", scene.rules, "--alertmanager", down.origin]
        done = klaxon.run(*arguments, stdin=klog("fault broken disk"), status=2)
    assert "has not taken its alerts" in done.stderr
