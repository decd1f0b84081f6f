"""A healthy week of one API server's log, drawn from recorded lines.

A healthy laboratory logs no errors once it has started, and a production cluster logs many. So the
week's errors are one of two sets of lines. `healthy` is what the healthy recordings warn of.
`faulty` is what impatient clients, stale tokens and a busy etcd cause every day, taken from the
fault recordings: the faults that consist of those same lines then bring no new pattern.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

from recordings import Record, Recording, moved, seconds

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR

START = seconds("2026-03-02T00:00:00Z")
END = START + 7 * DAY
UPGRADE = START + 3.6 * DAY
RESTARTS = (START + 1.3 * DAY, UPGRADE, START + 5.8 * DAY)
OLD, NEW = "1.25.3", "1.34.3"

# Where each kind of line is found: a scenario, and text that its lines contain.
ERRORS = {
    "healthy": (
        ("healthy", "Skipping API"),
        ("healthy", "Resetting endpoints"),
    ),
    "faulty": (
        ("overload", "is not an metav1.Status"),
        ("overload", "unable to write a"),
        ("leader-loss", " timeout.go:"),
        ("overload", "imeout or abort while handling"),
        ("authn", "invalid bearer token"),
        ("etcd-stall", "retrying of unary invoker failed"),
    ),
}
TRACES = {OLD: "etcd-slow-disk", NEW: "etcd-slow-disk-v2"}


@dataclass(frozen=True)
class Flow:
    """How often lines of one kind come, at the busiest time of day."""

    per_hour: float
    bursts_per_hour: float
    burst_median: float  # sizes are log-normal
    job_size: tuple[int, int]  # what the hourly job adds
    job_minute: int


ERROR_FLOW = Flow(
    per_hour=120, bursts_per_hour=1.5, burst_median=8, job_size=(40, 70), job_minute=17
)
TRACE_FLOW = Flow(per_hour=8, bursts_per_hour=0.5, burst_median=2, job_size=(15, 25), job_minute=40)
BURST_SIGMA = 0.6
BURST_LENGTH = 15.0
JOB_LENGTH = 45.0
JOB_JITTER = 90.0
NIGHT_SHARE = 0.2


def activity(time: float) -> float:
    """The daily rhythm: 1 at 14:00 and NIGHT_SHARE at 02:00."""
    swing = (1 + math.cos(2 * math.pi * (time - START - 14 * HOUR) / DAY)) / 2
    return NIGHT_SHARE + (1 - NIGHT_SHARE) * swing


def arrivals(rng: random.Random, per_hour: float) -> Iterator[float]:
    """A Poisson process that follows the daily rhythm."""
    time = START
    while (time := time + rng.expovariate(per_hour / HOUR)) < END:
        if rng.random() < activity(time):
            yield time


def times_of(rng: random.Random, flow: Flow, noise: float) -> Iterator[float]:
    yield from arrivals(rng, flow.per_hour * noise)
    for start in arrivals(rng, flow.bursts_per_hour):
        size = rng.lognormvariate(math.log(flow.burst_median * noise), BURST_SIGMA)
        yield from (start + rng.uniform(0, BURST_LENGTH) for _ in range(round(size)))
    for hour in range(int((END - START) / HOUR)):
        start = START + hour * HOUR + flow.job_minute * MINUTE + rng.uniform(0, JOB_JITTER)
        yield from (start + rng.uniform(0, JOB_LENGTH) for _ in range(rng.randint(*flow.job_size)))


def version_at(time: float) -> str:
    return OLD if time < UPGRADE else NEW


def shutdown_and_start(
    recordings: dict[str, Recording], version: str
) -> tuple[list[Record], list[Record]]:
    """Split the recording of a clean restart where the second process begins."""
    recording = recordings[f"{version}-healthy-restart"]
    banner = recording.containing("] Version: v")[-1].time - 0.5
    signal = recording.containing("Shutting down kubernetes service endpoint")[0].time
    return (
        [record for record in recording.records if signal <= record.time < banner],
        [record for record in recording.records if record.time >= banner],
    )


def life_cycle(recordings: dict[str, Recording]) -> list[list[Record]]:
    """The first boot, and each restart."""
    boot = recordings[f"{OLD}-healthy"].records
    spells = [moved(boot, boot[0].time, START)]
    for time in RESTARTS:
        shutdown = shutdown_and_start(recordings, version_at(time - 1))[0]
        start = shutdown_and_start(recordings, version_at(time))[1]
        spells.append(
            moved(shutdown, shutdown[-1].time, time - 1) + moved(start, start[0].time, time)
        )
    return spells


def healthy_week(
    recordings: dict[str, Recording], seed: int, noise: float, source: str
) -> list[Record]:
    """`noise` multiplies the steady flows and the sizes of bursts. `source` is a key of ERRORS."""
    rng = random.Random(seed)
    errors = {
        version: [
            recordings[f"{version}-{scenario}"].containing(text)
            for scenario, text in ERRORS[source]
        ]
        for version in (OLD, NEW)
    }
    traces = {
        version: [recordings[f"{version}-{scenario}"].containing("Trace[")]
        for version, scenario in TRACES.items()
    }
    spells = life_cycle(recordings)
    records = [record for spell in spells for record in spell]
    for flow, kinds in ((ERROR_FLOW, errors), (TRACE_FLOW, traces)):
        for time in times_of(rng, flow, noise):
            if not any(spell[0].time <= time <= spell[-1].time for spell in spells):
                records.append(rng.choice(rng.choice(kinds[version_at(time)])).at(time))
    return sorted(records, key=lambda record: record.time)
