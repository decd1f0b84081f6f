"""Running klaxon as a user does."""

import json
import os
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("KLAXON", ROOT / "build/klaxon")).resolve()
LONG = bool(os.environ.get("KLAXON_TEST_LONG"))

# A sanitizer's own status is 1, which would pass for "findings".
os.environ.setdefault("ASAN_OPTIONS", "exitcode=99")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")
os.environ.setdefault("TSAN_OPTIONS", "exitcode=99:halt_on_error=1")


class Klaxon:
    """Runs commands to their end in a scratch directory."""

    def __init__(self, directory):
        self.directory = directory

    def write(self, name, content):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *arguments, status=0, stdin=""):
        command = [BINARY, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.directory, input=stdin, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        output = self.run(*arguments, "--format", "json", **options).stdout
        return [json.loads(line) for line in output.split("\n") if line]


def wait_for(condition, what, seconds=60):
    """Return the first true result of `condition`. The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
