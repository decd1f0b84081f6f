"""A daemon whose alerts a test starts and ends at will, for the tests of delivery."""

import os
import subprocess
import time

from support.daemon import Daemon, append, klog
from support.program import ROOT

RULES = """
rules:
  - alert: Fire
    event: log
    where: message == "fire"
    by: [attrs.room]
    until: {event: log, where: message == "out"}
    labels: {severity: critical}
    annotations:
      summary: "Something is burning"
      description: "Seen: {{ top(attrs.note, 1) }}"
      runbook_url: https://runbooks.example.com/fire
"""

# A proxy of the machine that runs the tests must neither be used nor keep a test's own from use.
NO_PROXIES = {name: "" for name in os.environ if name.lower().endswith("_proxy")}


class Alarm(Daemon):
    def __init__(self, directory, *receivers, env=None, **config):
        self.log = directory / "app.log"
        self.log_offset = 0  # seconds by which the log's clock is ahead
        (directory / "rules.yaml").write_text(RULES)
        append(self.log, "")
        self.config = {
            "sources": [{"path": "app.log"}],
            "rule_files": ["rules.yaml"],
            "builtin_rules": False,
            "receivers": list(receivers),
            "state_dir": "state",
            **config,
        }
        super().__init__(directory, config=self.config, env={**NO_PROXIES, **(env or {})})

    def _write(self, message, rooms):
        at = time.time() + self.log_offset
        lines = "".join(klog(f'{message} room="{room}"', at) for room in rooms or ["hall"])
        append(self.log, lines.encode(errors="surrogateescape"))

    def fire(self, *rooms, note="smoke"):
        self._write(f'"fire" note="{note}"', rooms)

    def put_out(self, *rooms):
        self._write('"out"', rooms)

    def wait_for_failures(self, receiver, count=1):
        self.wait_for(
            lambda: self.metric("klaxon_delivery_failures_total", receiver=receiver) >= count,
            f"{receiver} to fail",
        )

    def replace(self, name, content):
        """Replaces a file in its directory atomically."""
        (self.directory / "draft").write_text(str(content))
        (self.directory / "draft").replace(self.directory / name)


def weather(directory):
    """The environment that preloads weather.c, which is compiled into `directory`."""
    library = directory / "weather.so"
    source = ROOT / "tests/support/weather.c"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    options = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": str(library), "ASAN_OPTIONS": options}
