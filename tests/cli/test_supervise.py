"""klaxon supervise: whatever happens to the daemon, the container's process stays."""

import os
import signal
import subprocess
from pathlib import Path

from support.lines import failing_open
from support.program import BINARY, wait_for


def test_it_outlives_a_bad_config_and_a_crash_and_ends_on_sigterm(klaxon):
    klaxon.write("klaxon.yaml", "sorces: []")
    klaxon.write("a.log", failing_open(0) * 3)
    output = klaxon.directory / "output"
    command = [BINARY, "supervise", "--", "watch", "--config", "klaxon.yaml"]
    with open(output, "wb") as stream:
        supervisor = subprocess.Popen(command, cwd=klaxon.directory, stdout=stream, stderr=stream)

    def wait_to_see(text, times=1):
        wait_for(lambda: output.read_text().count(text) >= times, text)
        assert supervisor.poll() is None

    def child():
        return int(Path(f"/proc/{supervisor.pid}/task/{supervisor.pid}/children").read_text())

    try:
        wait_to_see("watch ended with status 2", times=2)
        klaxon.write("klaxon.yaml", "sources: [{path: a.log}]")
        wait_to_see('"alert":"WebhookFailingOpen"')
        os.kill(child(), signal.SIGKILL)
        wait_to_see("watch ended with signal 9")
        wait_to_see('"alert":"WebhookFailingOpen"', times=2)
        last = child()
        assert Path(f"/proc/{last}/comm").read_text() == "klaxon\n"
    finally:
        supervisor.terminate()
    assert supervisor.wait(60) == 0 and not Path(f"/proc/{last}").exists()
