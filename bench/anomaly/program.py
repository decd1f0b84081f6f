"""Running klaxon on a log that is held in memory."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RULES = Path(__file__).resolve().parents[2] / "rules" / "anomalies.yaml"


@dataclass(frozen=True)
class Klaxon:
    path: Path

    def run(self, arguments: list[str], log: str) -> list[dict[str, Any]]:
        command = [str(self.path), *arguments, "--format", "json", "-"]
        done = subprocess.run(command, input=log.encode(), capture_output=True)
        if done.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def anomalies(self, log: str) -> list[dict[str, Any]]:
        """The alerts of the anomaly rules, with every other rule off."""
        return self.run(["scan", "--no-builtin-rules", "--rules", str(RULES)], log)
