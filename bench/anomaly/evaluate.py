#!/usr/bin/env python3
"""Measure the anomaly rules: false alerts in a healthy week, faults noticed, grouping accuracy.

The exit status is 1 if a target is missed. docs/anomalies.md has the method and the figures.
"""

import argparse
import bisect
import random
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import grouping
import week
from program import Klaxon
from recordings import Record, Recording, as_log, in_envelope, moved, read_recordings, seconds

MOST_FALSE_ALERTS = 1
LEAST_NOTICED = 0.8
LEAST_ACCURACY = 0.95

DEADLINE = 2 * week.MINUTE
LEAST_LINES = 10
AFTERMATH = 15.0  # requests that a fault has held up are logged after its end

# Look at these scenarios when changing a rule or the method. The others are only reported.
TUNING = {
    "authn",
    "etcd-down",
    "etcd-stall",
    "ns-missing-live",
    "overload",
    "webhook-open-repeated",
}


@dataclass(frozen=True)
class Fault:
    recording: Recording
    start: float
    records: list[Record]


class Week:
    """A healthy week, written once, so that splicing costs no more than a copy."""

    def __init__(self, seed: int, records: list[Record]) -> None:
        self.seed = seed
        self.records = records
        self.times = [record.time for record in records]
        self.texts = [in_envelope(record) for record in records]

    def log(self) -> str:
        return "".join(self.texts)

    def log_with(self, fault: Fault, time: float) -> str:
        """The week until the deadline, with the fault starting at `time`."""
        first, last = (bisect.bisect(self.times, bound) for bound in (time, time + DEADLINE))
        spliced = self.records[first:last] + moved(fault.records, fault.start, time)
        return "".join(self.texts[:first]) + as_log(spliced)


def faults_of(recordings: dict[str, Recording]) -> list[Fault]:
    """The faults that log enough lines, of any level."""
    faults = []
    for recording in recordings.values():
        start, end = recording.fault_start, recording.fault_end
        if start is None or end is None:
            continue
        records = [r for r in recording.records if start <= r.time <= end + AFTERMATH]
        if sum(record.text.count("\n") + 1 for record in records) >= LEAST_LINES:
            faults.append(Fault(recording, start, records))
    return faults


def splice_time(rng: random.Random, fault: Fault) -> float:
    """Any time after the first day, on the side of the upgrade that suits the fault's version."""
    if fault.recording.version == week.OLD:
        return rng.uniform(week.START + week.DAY, week.UPGRADE - DEADLINE)
    return rng.uniform(week.UPGRADE, week.END - DEADLINE)


def delay(klaxon: Klaxon, healthy: Week, fault: Fault, time: float) -> float | None:
    """How long after the fault's start an alert began, if one did by the deadline."""
    alerts = klaxon.anomalies(healthy.log_with(fault, time))
    delays = (seconds(alert["starts_at"]) - time for alert in alerts)
    return min((delay for delay in delays if 0 <= delay <= DEADLINE), default=None)


def report_week(klaxon: Klaxon, healthy: Week) -> int:
    alerts = klaxon.anomalies(healthy.log())
    days = [(a["alert"], (seconds(a["starts_at"]) - week.START) / week.DAY) for a in alerts]
    listing = ", ".join(f"{name} on day {day:.2f}" for name, day in days) or "no alert"
    print(f"  seed {healthy.seed}, {len(healthy.records)} records: {listing}")
    return len(alerts)


def report_faults(klaxon: Klaxon, weeks: list[Week], faults: list[Fault]) -> float:
    """Splice each fault into each week, alone. Return the share that was noticed."""
    missed: dict[str, int] = defaultdict(int)
    delays = []
    for fault in faults:
        for healthy in weeks:
            rng = random.Random(f"{healthy.seed} {fault.recording.name}")
            found = delay(klaxon, healthy, fault, splice_time(rng, fault))
            if found is None:
                missed[fault.recording.name] += 1
            else:
                delays.append(found)
    tries = len(faults) * len(weeks)
    print(f"  {len(faults)} faults, {len(delays)} of {tries} noticed ({len(delays) / tries:.0%})")
    if delays:
        print(f"  median delay {sorted(delays)[len(delays) // 2]:.0f}s")
    for name, count in missed.items():
        print(f"  missed {name} in {count} of {len(weeks)} weeks")
    return len(delays) / tries


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="the directory of recordings")
    parser.add_argument("--klaxon", type=Path, default=Path("build/klaxon"))
    parser.add_argument("--seed", type=int, default=1, help="of the first week")
    parser.add_argument("--weeks", type=int, default=10, help="in which to count false alerts")
    parser.add_argument("--spliced", type=int, default=3, help="how many of them get the faults")
    parser.add_argument("--noise", type=float, default=1, help="multiplies flows and bursts")
    parser.add_argument("--errors", choices=week.ERRORS, default="healthy", help="see week.py")
    parser.add_argument("--tuning", action="store_true", help="leave the held-out faults alone")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    klaxon = Klaxon(args.klaxon)
    recordings = read_recordings(args.recordings)
    met = []

    print("Alerts in a healthy week")
    weeks: list[Week] = []
    for seed in range(args.seed, args.seed + args.weeks):
        healthy = Week(seed, week.healthy_week(recordings, seed, args.noise, args.errors))
        met.append(report_week(klaxon, healthy) <= MOST_FALSE_ALERTS)
        weeks = [*weeks, healthy][: args.spliced]

    faults = faults_of(recordings)
    for title, tuning in (("Faults for tuning", True), ("Held-out faults", False)):
        if weeks and (tuning or not args.tuning):
            print(title)
            chosen = [fault for fault in faults if (fault.recording.scenario in TUNING) == tuning]
            met.append(report_faults(klaxon, weeks, chosen) >= LEAST_NOTICED)

    print("Grouping accuracy")
    logs = [path for path in sorted(args.recordings.glob("*.log")) if ".audit." not in path.name]
    met.append(grouping.report(klaxon, logs) >= LEAST_ACCURACY)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
