"""The log and the rules behind the fixtures in tests/watch/checkpoints, and their generator.

A release that changes what is saved adds its own fixtures, and never touches the others:

    PYTHONPATH=tests python3 -m support.checkpoint v3
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from support.daemon import append
from support.program import ROOT
from support.receivers import Receiver
from support.scenario import Scene, alertmanager

FIXTURES = ROOT / "tests/watch/checkpoints"


def cri(second, text):
    return f"2025-06-01T12:{second // 60:02}:{second % 60:02}.000000000Z stderr F {text}\n"


def record(second, message):
    return cri(
        second, f"E0601 12:{second // 60:02}:{second % 60:02}.000000       1 a.go:1] {message}"
    )


BEFORE = "".join(
    [
        record(0, "enough for the file to be known by its content, under another inode") * 10,
        record(0, '"broken" part="undelivered"'),
        record(1, '"mended" part="undelivered"'),
        record(2, '"broken" part="firing"'),
        record(10, "still wrong"),
        record(40, "still wrong"),
        record(
            41,
            'Trace[7]: "Update" url:/api/v1/pods (01-Jun-2025 12:00:39.000) (total time: 2000ms):',
        ),
    ]
)
AFTER = "".join(
    [
        cri(41, 'Trace[7]: ---"Write to database call succeeded" 1999ms (12:00:41.000)'),
        cri(41, "Trace[7]: [2s] [2s] END"),
        record(70, "still wrong"),
        record(71, '"mended" part="firing"'),
    ]
)


def watching(scene, receiver):
    shutil.copy(FIXTURES / "rules.yaml", scene.rules)
    return scene.daemon(receivers=[alertmanager(receiver, hold="1m")])


def watching_unnamed(scene, receiver):
    """Two receivers of one kind without names, of which only the second is sent anything."""
    shutil.copy(FIXTURES / "rules.yaml", scene.rules)
    settings = {"alertmanager": {"urls": [receiver.url], "hold": "1m"}}
    return scene.daemon(receivers=[{**settings, "match": 'alertname == "None"'}, settings])


def etcd(second, message, **keys):
    time = f"2025-06-01T12:{second // 60:02}:{second % 60:02}.000000Z"
    entry = {"level": "warn", "ts": time, "caller": "etcdserver/apply.go:752", "msg": message}
    return cri(second, json.dumps({**entry, **keys}, separators=(",", ":")))


def alarm(second, action, name):
    return etcd(second, f"alarm {action}", alarm=name, **{"from": "b71f75320dc06a6c"})


def slow_sync(second):
    return etcd(second, "slow fdatasync", took="1.5s", **{"expected-duration": "1s"})


def failed_webhook(second):
    return record(
        second,
        "Failed calling webhook, failing open policy.example.com: failed calling webhook"
        ' "policy.example.com": failed to call webhook: Post "https://127.0.0.1:9443/validate":'
        " dial tcp 127.0.0.1:9443: connect: connection refused",
    )


# For the built-in rules: three alerts fire, and a fourth has come and gone.
PACK_BEFORE = {
    "etcd": "".join(map(slow_sync, range(8)))
    + alarm(10, "raised", "CORRUPT")
    + alarm(11, "disarmed", "CORRUPT")
    + alarm(20, "raised", "NOSPACE"),
    "kube-apiserver": "".join(map(failed_webhook, range(8))),
}


def watching_with_pack(scene, receiver, rules=""):
    scene.rules.write_text(rules or "rules: []")
    return scene.daemon(
        builtin_rules=True,
        sources=[{"path": f"{name}.log", "component": name} for name in PACK_BEFORE],
        receivers=[alertmanager(receiver, hold="1m")],
    )


def write_fixture(name, logs, watch):
    with tempfile.TemporaryDirectory() as directory:
        scene = Scene(Path(directory))
        for log in logs:
            (scene.directory / f"{log}.log").touch()
        with Receiver(fault="refuse") as down, watch(scene, down) as daemon:
            for log, text in logs.items():
                append(scene.directory / f"{log}.log", text)
            daemon.wait_for_metric("klaxon_lines_total", "".join(logs.values()).count("\n"))
        with open(FIXTURES / f"{name}.checkpoint", "xb") as fixture:
            fixture.write((scene.state / "checkpoint").read_bytes())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_fixture(sys.argv[1], {"app": BEFORE}, watching)
    write_fixture(f"{sys.argv[1]}-pack", PACK_BEFORE, watching_with_pack)
    write_fixture(f"{sys.argv[1]}-unnamed", {"app": BEFORE}, watching_unnamed)
