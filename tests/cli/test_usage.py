"""The command line itself: help, mistakes, completion and the man page."""

import re
import subprocess

import pytest
from support.program import BINARY, ROOT


def commands(klaxon):
    listing = klaxon.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]


def test_every_command_has_help_that_fits_a_terminal(klaxon):
    names = commands(klaxon)
    assert {"scan", "watch", "events", "check", "test", "explain", "rules", "doctor"} < set(names)
    for name in names:
        prose, examples = klaxon.run(name, "--help").stdout.split("Examples:")
        assert prose.startswith(f"Usage: klaxon {name}") and f"klaxon {name}" in examples
        assert max(map(len, prose.splitlines())) <= 80, name


def test_version(klaxon):
    assert re.fullmatch(r"klaxon \d+\.\d+\.\d+\n", klaxon.run("--version").stdout)


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "Usage: klaxon COMMAND"),
        ("sacn", "did you mean scan?"),
        ("--rules a scan", "the command comes before its flags"),
        ("scan", "klaxon scan PATH..."),
        ("scan --fromat json a", "did you mean --format?"),
        ("scan --format xml a", 'takes text|json, not "xml"'),
        ("scan a --html", "--html needs a value"),
        ("scan --no-builtin-rules=no a", "takes no value"),
        ("scan --year 26 a", "a year such as"),
        ("scan --since noon a", "--since takes a time"),
        ("scan --since 2026-01-02 --until 2026-01-01 a", "lies before --since"),
        ("scan --timezone Mars/Olympus a", "Mars/Olympus"),
        ("events --event etcd_tx a", "did you mean etcd_txn?"),
        ("events --event etcd_txn --where duraton>1s a", "duration"),
        ("explain WebhookFailOpen a", "did you mean WebhookFailingOpen?"),
        ("runbook Nothing", "no built-in alert"),
        ("runbook Config", "no built-in alert"),
        ("runbook EtcdStaled", "did you mean EtcdStalled?"),
    ],
)
def test_wrong_usage_says_how_to_mend_it(klaxon, words, message):
    done = klaxon.run(*words.split(), status=2)
    assert message in done.stderr and not done.stdout


def test_a_full_disk_under_stdout_is_an_error():
    with open("/dev/full", "w") as full:
        command = [BINARY, "scan", ROOT / "examples/incident.log"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "cannot write to standard output" in done.stderr


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("klaxon sc", "scan"),
        ("klaxon scan --fa", "--fail-on"),
        ("klaxon events --format j", "json"),
    ],
)
def test_bash_completes(klaxon, typed, offered):
    script = klaxon.run("completion", "bash").stdout
    script += f"COMP_WORDS=({typed}) COMP_CWORD={typed.count(' ')}; _klaxon; echo ${{COMPREPLY[*]}}"
    assert subprocess.check_output(["bash", "-c", script], text=True) == offered + "\n"


def test_the_man_page_renders_cleanly_with_every_command(klaxon):
    groff = ["groff", "-man", "-ww", "-Tascii", "-P-cbu"]
    done = subprocess.run(groff, input=klaxon.run("manual").stdout, capture_output=True, text=True)
    assert not done.stderr
    assert all(f"   klaxon {name}" in done.stdout for name in commands(klaxon))
