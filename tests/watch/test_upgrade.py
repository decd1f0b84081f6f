"""Every release opens the checkpoints of every earlier one.

A release that changes what is saved adds its own, and never touches the others:

    KLAXON_NEW_CHECKPOINT=v2 python3 -m pytest tests/watch/test_upgrade.py -k new_checkpoint
"""

import os
import shutil
from pathlib import Path

import pytest
from support.daemon import append
from support.receivers import Receiver
from support.scenario import alertmanager, posted

HERE = Path(__file__).parent / "checkpoints"
NEW = os.environ.get("KLAXON_NEW_CHECKPOINT")


def cri(second, text):
    return f"2025-06-01T12:{second // 60:02}:{second % 60:02}.000000000Z stderr F {text}\n"


def record(second, message):
    return cri(
        second, f"E0601 12:{second // 60:02}:{second % 60:02}.000000       1 a.go:1] {message}"
    )


BEFORE = "".join(
    [
        record(0, "enough for the file to be known by its content, under another inode") * 10,
        record(0, '"broken" part="undelivered"'),
        record(1, '"mended" part="undelivered"'),
        record(2, '"broken" part="firing"'),
        record(10, "still wrong"),
        record(40, "still wrong"),
        record(
            41,
            'Trace[7]: "Update" url:/api/v1/pods (01-Jun-2025 12:00:39.000) (total time: 2000ms):',
        ),
    ]
)
AFTER = "".join(
    [
        cri(41, 'Trace[7]: ---"Write to database call succeeded" 1999ms (12:00:41.000)'),
        cri(41, "Trace[7]: [2s] [2s] END"),
        record(70, "still wrong"),
        record(71, '"mended" part="firing"'),
    ]
)


def watching(scene, receiver):
    shutil.copy(HERE / "rules.yaml", scene.rules)
    return scene.daemon(receivers=[alertmanager(receiver, hold="1m")])


@pytest.mark.parametrize("saved", sorted(path.name for path in HERE.glob("*.checkpoint")))
def test_a_checkpoint_opens_whole(scene, receiver, saved):
    append(scene.state / "checkpoint", (HERE / saved).read_bytes())
    append(scene.log, BEFORE + AFTER)
    with watching(scene, receiver) as daemon:
        late = daemon.wait_for(
            lambda: [a for a in posted(receiver, "Broken") if a["labels"]["part"] == "undelivered"],
            "the undelivered alert",
        )
        assert daemon.metric("klaxon_lines_total") == AFTER.count("\n")

    assert late[0]["labels"]["late"] == "true"
    assert sorted(
        (c["alert"], c["status"], c["starts_at"][14:19], c["count"]) for c in daemon.alerts()
    ) == [
        ("Broken", "resolved", "00:02", 1),
        ("Lasting", "firing", "01:10", 3),
        ("SlowStep", "firing", "00:41", 1),
    ]
    assert daemon.alerts("SlowStep")[0]["annotations"]["summary"].endswith(" in Update")
    assert "warning" not in daemon.stderr()


@pytest.mark.skipif(not NEW, reason="only when KLAXON_NEW_CHECKPOINT names one")
def test_write_a_new_checkpoint(scene):
    with Receiver(fault="refuse") as down, watching(scene, down) as daemon:
        append(scene.log, BEFORE)
        daemon.wait_for_metric("klaxon_lines_total", BEFORE.count("\n"))
    with open(HERE / f"{NEW}.checkpoint", "xb") as fixture:
        fixture.write((scene.state / "checkpoint").read_bytes())
