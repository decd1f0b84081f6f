"""The small rules that the daemon's tests share, so that they do not depend on the pack."""

import os
import time

from support.daemon import Daemon, append, klog

RULES = r"""
events:
  - event: fault
    from: log
    where: message startswith "fault "
    extract: {message: '^fault (?<kind>\w+) (?<thing>\S+)'}

rules:
  - alert: Broken
    event: fault
    where: kind == "broken"
    by: [thing]
    until: {event: fault, where: kind == "mended"}
    labels: {severity: critical}
    annotations: {summary: "{{ thing }} is broken", description: "Seen {{ count }} times."}

  - alert: Blip
    params: {keep: 5m}
    event: fault
    where: kind == "blip"
    by: [thing]
    keep_firing_for: $keep
    labels: {severity: warning}
    annotations: {summary: "{{ thing }} blipped"}

  - alert: Repeated
    event: fault
    where: kind == "again"
    by: [thing]
    count: {at_least: 3, within: 10m}
    labels: {severity: warning}
    annotations: {summary: "{{ thing }} keeps failing"}
"""


class Scene:
    """A directory with a log, a rule file and a config that names both."""

    def __init__(self, directory):
        self.directory = directory
        self.log = directory / "app.log"
        self.rules = directory / "rules.yaml"
        self.state = directory / "state"
        self.log.touch()
        self.rules.write_text(RULES)

    def config(self, **changes):
        return {
            "sources": [{"path": "app.log"}],
            "rule_files": ["rules.yaml"],
            "builtin_rules": False,
            "state_dir": "state",
            "node": "cp1",
            **changes,
        }

    def daemon(self, *arguments, options=None, **changes):
        return Daemon(self.directory, *arguments, config=self.config(**changes), **(options or {}))

    def fault(self, kind, thing="disk", ago=0):
        """Logs a fault as if that had been done `ago` seconds back."""
        when = time.time() - ago
        append(self.log, klog(f"fault {kind} {thing}", when))
        if ago:
            os.utime(self.log, (when, when))

    def settle(self, daemon):
        """Returns once all that was logged before has been read and its alerts printed."""
        thing = f"marker{time.monotonic_ns()}"
        self.fault("broken", thing)
        daemon.wait_for(lambda: thing in things(daemon.alerts(), markers=True), "the marker")


def things(alerts, markers=False):
    names = [alert["labels"].get("thing", "") for alert in alerts]
    return [name for name in names if markers or not name.startswith("marker")]


def changes(daemon):
    """What it has printed, as (alert, thing, status), without the markers of settle()."""
    return [
        (change["alert"], name, change["status"])
        for change in daemon.alerts()
        for name in things([change])
    ]


def alertmanager(receiver, **keys):
    """The config of a mock Alertmanager whose alerts may resolve at once."""
    return {"alertmanager": {"urls": [receiver.origin], "hold": 0, **keys}}


def posted(receiver, name):
    return [alert for alert in receiver.alerts() if alert["labels"]["alertname"] == name]


def has_ended(alert):
    """Whether a post to Alertmanager says so."""
    return alert["endsAt"][:19] <= time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime())
