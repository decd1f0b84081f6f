#!/usr/bin/env python3
"""Prints, as Markdown, which alerts each recorded fault raises on each Kubernetes version.

A recording is VERSION-FAULT[-v2|-vmodule|-json].log, which is the API server's log, and any
siblings of that name that end in .etcd.log, .audit.log, .scheduler.log or .controller-manager.log.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

NAME = re.compile(r"(\d+\.\d+)\.\d+-([a-z0-9-]+?)(?:-(v2|vmodule|json))?\.log")
FLAGS = {None: "", "v2": "-v=2", "vmodule": "--vmodule=trace=2", "json": "JSON, -v=2"}
SIBLINGS = ("etcd", "audit", "scheduler", "controller-manager")


@dataclass(frozen=True)
class Recording:
    version: str
    fault: str
    flags: str
    path: Path

    @property
    def server(self) -> str:
        return f"{self.version} ({self.flags})" if self.flags else self.version


def find_recordings(directory: Path) -> list[Recording]:
    found = [
        Recording(name[1], name[2], FLAGS[name[3]], path)
        for path in directory.glob("*.log")
        if (name := NAME.fullmatch(path.name))
    ]
    return sorted(found, key=lambda r: (r.fault, [int(n) for n in r.version.split(".")], r.flags))


def alerts_in(klaxon: Path, log: Path) -> list[str]:
    """The names of the warnings and, in bold, of the critical alerts."""
    scan = subprocess.run(
        [klaxon, "scan", "--format=json", log], capture_output=True, text=True, check=False
    )
    if scan.returncode:
        sys.exit(f"{log}: klaxon exited with status {scan.returncode}: {scan.stderr.strip()}")
    raised = {
        (a["alert"], a["labels"]["severity"]) for a in map(json.loads, scan.stdout.splitlines())
    }
    critical = {name for name, severity in raised if severity == "critical"}
    warnings = {name for name, severity in raised if severity == "warning"} - critical
    return [f"**{name}**" for name in sorted(critical)] + sorted(warnings)


def cells(klaxon: Path, recording: Recording) -> tuple[str, str]:
    """What the API server's log raises, and what the logs beside it do."""
    others = {
        name: ", ".join(alerts_in(klaxon, path)) or "none"
        for name in SIBLINGS
        if (path := recording.path.with_suffix(f".{name}.log")).exists()
    }
    loud = [f"{name}: {alerts}" for name, alerts in others.items() if alerts != "none"]
    own = ", ".join(alerts_in(klaxon, recording.path)) or "none"
    return own, "; ".join(loud) or ("none" if others else "not recorded")


def table(klaxon: Path, recordings: list[Recording]) -> str:
    """Servers on which a fault gives the same result share a row."""
    rows: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for recording in recordings:
        own, others = cells(klaxon, recording)
        rows[recording.fault, own, others].append(recording.server)
    lines = ["| Fault | Kubernetes | API server's log | Other logs |", "|---|---|---|---|"]
    for (fault, own, others), servers in rows.items():
        lines.append(f"| {fault} | {', '.join(servers)} | {own} | {others} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="the directory that holds them")
    parser.add_argument("--klaxon", type=Path, default=Path(__file__).parents[1] / "build/klaxon")
    arguments = parser.parse_args()
    recordings = find_recordings(arguments.recordings)
    if not recordings:
        sys.exit(f"{arguments.recordings}: no file is named VERSION-FAULT.log")
    if not arguments.klaxon.is_file():
        sys.exit(f"{arguments.klaxon}: not found; build it, or give --klaxon")
    print(table(arguments.klaxon.resolve(), recordings))


if __name__ == "__main__":
    main()
