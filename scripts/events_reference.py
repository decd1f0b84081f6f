#!/usr/bin/env python3
"""Print docs/events.md from what the binary says of itself: events_reference.py KLAXON."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

SCHEMA = Path(__file__).resolve().parents[1] / "src/model/schema.c"

PREFACE = """\
# Events and fields

What a rule can look at. `klaxon events` prints the events of a log, and `klaxon rules` lists these
types together with your own. A field may be missing from an event, and a comparison with it is then
false. [logs.md](logs.md) says how records become events.

<!-- Written by scripts/events_reference.py. -->
"""


def table(title: str, heading: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |")


def codes(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def field_rows(base: list[dict[str, Any]]) -> list[list[str]]:
    entries = re.findall(r'KLX_F_\w+\] = \{"(\w+)",[^"]*"(.*)"\}', SCHEMA.read_text())
    rows = []
    for name, meaning in entries:
        owners = [t for t in base if (t["attrs"] if name == "attrs" else name in t["fields"])]
        kind = owners[0]["fields"].get(name, "as compared")
        where = "all" if owners == base else codes([owner["event"] for owner in owners])
        rows.append([codes([name.replace("attrs", "attrs.*")]), kind, where, meaning])
    return rows


def derived_row(derived: dict[str, Any], types: dict[str, dict[str, Any]]) -> list[str]:
    inherited = {name for parent in derived["from"] for name in types[parent]["fields"]}
    own = [
        f"`{name}`" + ("" if kind == "string" else f" ({kind})")
        for name, kind in derived["fields"].items()
        if name not in inherited
    ]
    parents = codes(derived["from"]) if len(derived["from"]) <= 3 else "several types"
    return [codes([derived["event"]]), parents, ", ".join(own), derived["help"] or ""]


def main() -> None:
    output = subprocess.check_output([sys.argv[1], "rules", "--format=json"], text=True)
    entries = [json.loads(line) for line in output.splitlines()]
    types = {entry["event"]: entry for entry in entries if "fields" in entry}
    base = [entry for entry in types.values() if not entry.get("from")]
    derived = [types[name] for name in sorted(types) if types[name].get("from")]

    print(PREFACE, end="")
    table("Base types", ["type", "one for"], [[codes([t["event"]]), t["help"]] for t in base])
    table("Their fields", ["field", "kind", "in", "meaning"], field_rows(base))
    heading = ["type", "has the fields of", "and also", "meaning"]
    table("Types that the pack derives", heading, [derived_row(t, types) for t in derived])


if __name__ == "__main__":
    main()
