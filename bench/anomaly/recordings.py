"""Recorded control-plane logs: reading them, and writing their records at other times.

A recording is VERSION-SCENARIO.log, the API server's stderr, with a VERSION-SCENARIO.truth.json
that gives the scenario and the times of its fault.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

KLOG_HEADER = re.compile(r"[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d{6}) ")


@dataclass(frozen=True)
class Record:
    time: float  # seconds since 1970
    text: str  # one line or several

    def at(self, time: float) -> "Record":
        return replace(self, time=time)


@dataclass(frozen=True)
class Recording:
    name: str
    version: str
    scenario: str
    records: list[Record]
    fault_start: float | None
    fault_end: float | None

    def containing(self, text: str) -> list[Record]:
        return [record for record in self.records if text in record.text]


def seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def time_of(line: str, year: int) -> float | None:
    """Return when a record was logged, or None for a line that continues one."""
    if header := KLOG_HEADER.match(line):
        return seconds(f"{year}-{header[1]}-{header[2]}T{header[3]}Z")
    if line.startswith(('{"ts":', '{"level":')):
        stamp = json.loads(line)["ts"]
        return seconds(stamp) if isinstance(stamp, str) else float(stamp) / 1000
    return None


def read_records(path: Path, year: int) -> list[Record]:
    records: list[Record] = []
    for line in path.read_text(errors="replace").splitlines():
        time = time_of(line, year)
        if time is not None:
            records.append(Record(time, line))
        elif records:
            records[-1] = replace(records[-1], text=f"{records[-1].text}\n{line}")
    return records


def read_recordings(directory: Path) -> dict[str, Recording]:
    truths = {
        path.name.removesuffix(".truth.json"): json.loads(path.read_text())
        for path in sorted(directory.glob("*.truth.json"))
    }
    starts = [truth["fault_start"] for truth in truths.values() if truth["fault_start"]]
    if not starts:
        raise SystemExit(f"{directory} holds no recording of a fault")
    year = int(starts[0][:4])  # klog writes none
    return {
        name: Recording(
            name=name,
            version=truth["kubernetes"],
            scenario=truth["scenario"],
            records=read_records(directory / f"{name}.log", year),
            fault_start=seconds(truth["fault_start"]) if truth["fault_start"] else None,
            fault_end=seconds(truth["fault_end"]) if truth["fault_end"] else None,
        )
        for name, truth in truths.items()
    }


def moved(records: list[Record], start: float, to: float) -> list[Record]:
    """Shift records so that what happened at `start` happens at `to`."""
    return [record.at(record.time - start + to) for record in records]


def in_envelope(record: Record) -> str:
    """Wrap a record as a container runtime does. The envelope's time overrules the text's."""
    prefix = f"{datetime.fromtimestamp(record.time, UTC):%Y-%m-%dT%H:%M:%S.%f}Z stderr F "
    return prefix + record.text.replace("\n", "\n" + prefix) + "\n"


def as_log(records: Iterable[Record]) -> str:
    return "".join(map(in_envelope, sorted(records, key=lambda record: record.time)))
