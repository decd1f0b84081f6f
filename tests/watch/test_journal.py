"""A `journal` source, with a stand-in for journalctl that follows a file of entries."""

import json
import os
import time

import pytest
from support.daemon import append, klog
from support.scenario import changes

JOURNALCTL = """#!/bin/sh
after=0
for argument; do
    case $argument in --after-cursor=*) after=${argument##*=} ;; esac
done
exec tail --pid=$PPID -f -n +$((after + 1)) entries
"""


class Journal:
    def __init__(self, scene):
        self.scene, self.count = scene, 0
        program = scene.directory / "bin/journalctl"
        append(program, JOURNALCTL)
        program.chmod(0o755)
        self.env = {"PATH": f"{program.parent}:{os.environ['PATH']}"}

    def log(self, message, ago=0, program="k3s"):
        self.count += 1
        when = time.time() - ago
        entry = {
            "__CURSOR": f"i={self.count}",
            "__REALTIME_TIMESTAMP": str(int(when * 1e6)),
            "_HOSTNAME": "cp1",
            "SYSLOG_IDENTIFIER": program,
            "MESSAGE": klog(message, when).rstrip(),
        }
        append(self.scene.directory / "entries", json.dumps(entry) + "\n")

    def daemon(self, *arguments):
        sources = [{"journal": {"unit": "k3s"}}]
        return self.scene.daemon(*arguments, sources=sources, options={"env": self.env})


@pytest.fixture
def journal(scene):
    return Journal(scene)


def test_a_restart_goes_on_from_the_cursor(journal):
    journal.log("fault blip old", ago=3600)
    journal.log("fault broken disk")
    with journal.daemon() as daemon:
        journal.log("fault again disk")
        daemon.wait_for_metric("klaxon_records_total", 3)
        daemon.stop()
        journal.log("fault again disk")
        daemon.start()
        journal.log("fault again disk")
        journal.log("fault mended disk")
        daemon.wait_for_alert("Broken", "resolved")
        assert daemon.wait_for_alert("Repeated")["count"] == 3
        assert daemon.metric("klaxon_records_total") == 3
    assert sorted(changes(daemon)) == [
        ("Broken", "disk", "firing"),
        ("Broken", "disk", "resolved"),
        ("Repeated", "disk", "firing"),
    ]


def test_the_alert_of_a_silent_process_ends_while_another_goes_on_logging(journal):
    journal.log("hello")
    with journal.daemon("--set=Blip.keep=100ms") as daemon:
        journal.log("fault blip disk", program="etcd")
        daemon.wait_for(
            lambda: journal.log("chatter") or daemon.alerts("Blip", "resolved"), "the end"
        )
