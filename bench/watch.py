#!/usr/bin/env python3
"""Measures what `klaxon watch` costs with the whole pack: latency, memory under load, and idling.

    bench/watch.py [--klaxon build/klaxon] [--records 10000000] [--idle 120]
"""

import argparse
import datetime
import json
import queue
import re
import subprocess
import tempfile
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

RULES = r"""
events:
  - {event: ping, from: log, where: message startswith "ping ", extract: {message: '(?<ping>\d+)'}}
rules:
  - {alert: Ping, event: ping, by: [ping], annotations: {summary: "Ping {{ ping }}"}}
"""

HEADER = "{level}{time:%m%d %H:%M:%S.%f}       1 {caller}] "
ROUTINE = [
    (
        "I",
        "httplog.go:132",
        '"HTTP" verb="GET" URI="/api/v1/pods/web-{n}" latency="2.1ms" resp=200',
    ),
    ("I", "alloc.go:330", '"allocated clusterIPs" service="team-{k}/web-{n}"'),
    ("W", "watcher.go:338", "watch chan error: etcdserver: mvcc: required revision {n} compacted"),
    ("I", "controller.go:615", "quota admission added evaluator for: kind{k}.example.com"),
]
FAULTS = [
    ("W", "dispatcher.go:210", "Failed calling webhook, failing open hook{k}.example.com: timeout"),
    (
        "I",
        "trace.go:236",
        'Trace[{n}]: "GuaranteedUpdate etcd3" key:/pods/a/web-{n},resource:pods '
        "({time:%d-%b-%Y %H:%M:%S}.000) (total time: 1500ms):\n"
        'Trace[{n}]: ---"Txn call completed" 1499ms ({time:%H:%M:%S}.000)\n'
        "Trace[{n}]: [1.5s] [1.5s] END",
    ),
]
BLOCK = 100_000  # records between two rotations

pings: "queue.Queue[tuple[int, float]]" = queue.Queue()


class Alertmanager(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        arrival = time.monotonic()
        for alert in json.loads(body or "[]"):
            if "ping" in alert["labels"]:
                pings.put((int(alert["labels"]["ping"]), arrival))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass


def record(kind: tuple[str, str, str], n: int, now: datetime.datetime) -> str:
    level, caller, message = kind
    return (HEADER + message + "\n").format(level=level, caller=caller, time=now, n=n, k=n % 7)


def utc_now() -> datetime.datetime:
    return datetime.datetime.now(datetime.timezone.utc)


class Watch:
    def __init__(self, binary: Path, directory: Path, alertmanager: str) -> None:
        self.log = directory / "kube-apiserver.log"
        self.log.touch()
        (directory / "ping.yaml").write_text(RULES)
        flags = ["--rules=ping.yaml", "--state-dir=state", "--listen=127.0.0.1:0"]
        self.process = subprocess.Popen(
            [binary.resolve(), "watch", self.log.name, *flags, f"--alertmanager={alertmanager}"],
            cwd=directory,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.proc = Path(f"/proc/{self.process.pid}")
        for line in self.process.stderr or []:
            if listening := re.search(r"listening on (\S+)", line):
                self.address = listening[1]
            if "ready" in line:
                return
        raise SystemExit("klaxon did not start")

    def write(self, text: str) -> None:
        with open(self.log, "a") as log:
            log.write(text)

    def metric(self, name: str) -> float:
        with urllib.request.urlopen(f"http://{self.address}/metrics") as page:
            return sum(map(float, re.findall(rf"^{name}\S* (\S+)$", page.read().decode(), re.M)))

    def mebibytes(self, field: str) -> float:
        status = (self.proc / "status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024

    def cpu_seconds(self) -> float:
        tasks = self.proc.glob("task/*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def measure_idle(watch: Watch, seconds: float) -> None:
    before = watch.cpu_seconds()
    time.sleep(seconds)
    print(f"idle: {100 * (watch.cpu_seconds() - before) / seconds:.4f}% of a core in {seconds:g} s")


def measure_latency(watch: Watch, count: int) -> None:
    delays = []
    for n in range(count):
        time.sleep(0.05)
        written = time.monotonic()
        watch.write(record(("I", "bench.go:1", "ping {n}"), n, utc_now()))
        while (ping := pings.get(timeout=30))[0] != n:
            continue
        delays.append(1000 * (ping[1] - written))
    delays.sort()
    print(
        f"from write to POST, {count} times: median {delays[count // 2]:.1f} ms,",
        f"p99 {delays[count * 99 // 100]:.1f} ms, most {delays[-1]:.1f} ms",
    )


def measure_memory(watch: Watch, records: int) -> None:
    read = watch.metric("klaxon_records_total")
    for done in range(BLOCK, records + 1, BLOCK):
        now = utc_now()
        kinds = (FAULTS[n // 50 % 2] if n % 50 == 0 else ROUTINE[n % 4] for n in range(BLOCK))
        watch.write("".join(record(kind, done + n, now) for n, kind in enumerate(kinds)))
        while watch.metric("klaxon_records_total") < read + done:
            time.sleep(0.1)
        watch.log.replace(watch.log.with_suffix(".log.1"))
        watch.log.touch()
        if done in (records // 10, records // 2, records):
            print(
                f"after {done:,} records: {watch.mebibytes('VmRSS'):.1f} MiB resident,",
                f"{watch.mebibytes('RssAnon'):.1f} anonymous, peak {watch.mebibytes('VmHWM'):.1f}",
            )
    if not watch.metric("klaxon_alerts_firing"):
        raise SystemExit("the load raised no alert")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--klaxon", type=Path, default=Path(__file__).parents[1] / "build/klaxon")
    parser.add_argument("--records", type=int, default=10_000_000)
    parser.add_argument("--pings", type=int, default=500)
    parser.add_argument("--idle", type=float, default=120, metavar="SECONDS")
    options = parser.parse_args()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Alertmanager)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as directory:
        watch = Watch(options.klaxon, Path(directory), f"http://127.0.0.1:{server.server_port}")
        try:
            measure_idle(watch, options.idle)
            measure_memory(watch, options.records)
            measure_latency(watch, options.pings)
        finally:
            watch.process.terminate()
            watch.process.wait()


if __name__ == "__main__":
    main()
