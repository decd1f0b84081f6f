#!/usr/bin/env python3
"""Measures what `klaxon watch` costs a node: idling, memory under load, and latency.

It has the whole pack, four logs, a probe, two scrapes, Alertmanager and Slack.
"""

import argparse
import datetime
import json
import queue
import tempfile
import time
from pathlib import Path
from typing import Any

from rig import SHIPPED, Watch, append, klog, serve, snapshot, utc_now

RULES = r"""
events:
  - {event: ping, from: log, where: message startswith "ping ", extract: {message: '(?<ping>\d+)'}}
rules:
  - {alert: Ping, event: ping, by: [ping], annotations: {summary: "Ping {{ ping }}"}}
"""

COMPONENTS = ["kube-apiserver", "etcd", "kube-scheduler", "kube-controller-manager"]
ROUTINE = [
    ("I", '"HTTP" verb="GET" URI="/api/v1/pods/web-{n}" latency="2.1ms" resp=200'),
    ("I", '"allocated clusterIPs" service="team-{k}/web-{n}"'),
    ("W", "watch chan error: etcdserver: mvcc: required revision {n} compacted"),
    ("I", "quota admission added evaluator for: kind{k}.example.com"),
]
FAULTS = [
    ("W", "Failed calling webhook, failing open hook{k}.example.com: timeout"),
    (
        "I",
        'Trace[{n}]: "GuaranteedUpdate etcd3" key:/pods/a/web-{n},resource:pods '
        "({time:%d-%b-%Y %H:%M:%S}.000) (total time: 1500ms):\n"
        'Trace[{n}]: ---"Txn call completed" 1499ms ({time:%H:%M:%S}.000)\n'
        "Trace[{n}]: [1.5s] [1.5s] END",
    ),
]
BLOCK = 100_000  # records between two rotations

pings: "queue.Queue[tuple[int, float]]" = queue.Queue()


def alertmanager(body: bytes) -> bytes:
    arrival = time.monotonic()
    for alert in json.loads(body or "[]"):
        if "ping" in alert["labels"]:
            pings.put((int(alert["labels"]["ping"]), arrival))
    return b""


def node(directory: Path) -> dict[str, Any]:
    """Writes a node's files, starts its servers and returns the config."""
    (directory / "ping.yaml").write_text(RULES)
    for component in COMPONENTS:
        append(directory / f"{component}.log", klog("I", "hello", utc_now()))
    etcd, apiserver = snapshot("etcd-during"), snapshot("kube-apiserver-during")
    return {
        "sources": [
            *({"path": f"{component}.log"} for component in COMPONENTS),
            {"probe": {"url": serve(lambda _: b"ok") + "/readyz"}},
            {"metrics": {"url": serve(lambda _: etcd)}, "component": "etcd"},
            {"metrics": {"url": serve(lambda _: apiserver)}, "component": "kube-apiserver"},
        ],
        "receivers": [
            {"alertmanager": {"urls": [serve(alertmanager)]}},
            {"slack": {"url": serve(lambda _: b"ok")}},
        ],
        "rule_files": ["ping.yaml"],
        "state_dir": "state",
    }


def record(kind: tuple[str, str], n: int, now: datetime.datetime) -> str:
    level, message = kind
    return klog(level, message.format(time=now, n=n, k=n % 7), now)


def measure_idle(watch: Watch, seconds: float) -> None:
    time.sleep(5)  # for the first scrapes
    before = watch.cpu_seconds()
    time.sleep(seconds)
    print(
        f"idle for {seconds:g} s: {100 * (watch.cpu_seconds() - before) / seconds:.3f}% of a core,",
        f"{watch.mebibytes('VmRSS'):.1f} MiB resident",
    )


def measure_busy(watch: Watch, directory: Path, seconds: int) -> None:
    for second in range(seconds):
        kinds = [FAULTS[second % 2], *ROUTINE * 25]
        text = "".join(record(kind, 101 * second + n, utc_now()) for n, kind in enumerate(kinds))
        for component in COMPONENTS:
            append(directory / f"{component}.log", text)
        time.sleep(1)
    print(
        f"after {seconds} s of 400 records a second: {watch.mebibytes('VmRSS'):.1f} MiB resident,",
        f"{watch.metric('klaxon_alerts_firing'):g} alerts firing",
    )


def measure_latency(log: Path, count: int) -> None:
    delays = []
    for n in range(count):
        time.sleep(0.05)
        written = time.monotonic()
        append(log, klog("I", f"ping {n}", utc_now()))
        while (ping := pings.get(timeout=30))[0] != n:
            continue
        delays.append(1000 * (ping[1] - written))
    delays.sort()
    print(
        f"from write to POST, {count} times: median {delays[count // 2]:.1f} ms,",
        f"p99 {delays[count * 99 // 100]:.1f} ms, most {delays[-1]:.1f} ms",
    )


def measure_memory(watch: Watch, log: Path, records: int) -> None:
    read = watch.metric("klaxon_records_total")
    for done in range(BLOCK, records + 1, BLOCK):
        now = utc_now()
        kinds = (FAULTS[n // 50 % 2] if n % 50 == 0 else ROUTINE[n % 4] for n in range(BLOCK))
        append(log, "".join(record(kind, done + n, now) for n, kind in enumerate(kinds)))
        watch.wait_for(lambda: watch.metric("klaxon_records_total") >= read + done)
        log.replace(log.with_suffix(".log.1"))
        log.touch()
        if done in (records // 10, records // 2, records):
            print(
                f"after {done:,} records: {watch.mebibytes('VmRSS'):.1f} MiB resident,",
                f"{watch.mebibytes('RssAnon'):.1f} anonymous, peak {watch.mebibytes('VmHWM'):.1f}",
            )
    if not watch.metric("klaxon_alerts_firing"):
        raise SystemExit("the load raised no alert")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--klaxon", type=Path, default=SHIPPED)
    parser.add_argument("--records", type=int, default=10_000_000)
    parser.add_argument("--pings", type=int, default=500)
    parser.add_argument("--idle", type=float, default=120, metavar="SECONDS")
    parser.add_argument("--busy", type=int, default=120, metavar="SECONDS")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        with Watch(options.klaxon, directory, node(directory)) as watch:
            measure_idle(watch, options.idle)
            measure_busy(watch, directory, options.busy)
            measure_memory(watch, directory / "kube-apiserver.log", options.records)
            measure_latency(directory / "kube-apiserver.log", options.pings)


if __name__ == "__main__":
    main()
