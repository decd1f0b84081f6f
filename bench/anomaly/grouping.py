"""Grouping accuracy of the `pattern` field, with each record's source location as the truth.

A record counts as right only if its pattern and its location select exactly the same records
(Zhu et al., "Tools and Benchmarks for Automated Log Parsing", 2019).
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from program import Klaxon

CALLER = re.compile(r'[\w/@.-]+\.go:\d+(?=\] |")')


@dataclass(frozen=True)
class Line:
    level: str
    caller: str
    pattern: str


def lines_of(klaxon: Klaxon, path: Path) -> list[Line]:
    """Take the callers from the log as it is, and the patterns from a copy without them."""
    log = path.read_text(errors="replace")
    command = ["events", "--event", "log"]
    plain = klaxon.run(command, log)
    blind = klaxon.run(command, CALLER.sub("hidden.go:1", log))
    return [
        Line(event["level"], event["caller"], other.get("pattern", ""))
        for event, other in zip(plain, blind, strict=True)
        if event.get("caller")
    ]


def judge(lines: list[Line]) -> list[tuple[Line, bool]]:
    patterns: dict[str, set[str]] = defaultdict(set)
    callers: dict[str, set[str]] = defaultdict(set)
    for line in lines:
        patterns[line.caller].add(line.pattern)
        callers[line.pattern].add(line.caller)
    return [(line, len(patterns[line.caller]) == len(callers[line.pattern]) == 1) for line in lines]


def report(klaxon: Klaxon, paths: list[Path]) -> float:
    """Print the accuracies, and return that of all records, judged log by log."""
    logs = {path: lines_of(klaxon, path) for path in paths}
    # Locations move between versions, and the JSON format spells them with their directory.
    pools: dict[tuple[str, bool], list[Line]] = defaultdict(list)
    for path, lines in logs.items():
        pools[path.name.split("-")[0], "-json" in path.name] += lines

    accuracies = []
    for title, groups in (("log by log", logs.values()), ("pooled by version", pools.values())):
        judged = [verdict for lines in groups for verdict in judge(lines)]
        loud = [right for line, right in judged if line.level not in ("info", "debug")]
        accuracies.append(sum(right for _, right in judged) / len(judged))
        print(
            f"  {title}: {accuracies[-1]:.3f} of {len(judged)} records,"
            f" {sum(loud) / len(loud):.3f} of {len(loud)} warnings and errors"
        )
    return accuracies[0]
