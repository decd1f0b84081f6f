"""Every release opens the checkpoints of every earlier one. support/checkpoint.py writes them."""

import pytest
from support import checkpoint
from support.checkpoint import AFTER, BEFORE, FIXTURES, watching
from support.daemon import append
from support.scenario import has_ended, posted


@pytest.mark.parametrize("saved", sorted(path.name for path in FIXTURES.glob("v*[0-9].checkpoint")))
def test_a_checkpoint_opens_whole(scene, receiver, saved):
    append(scene.state / "checkpoint", (FIXTURES / saved).read_bytes())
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


@pytest.mark.parametrize("saved", sorted(path.name for path in FIXTURES.glob("v*-pack.checkpoint")))
def test_built_in_alerts_are_still_firing_or_owed(scene, receiver, saved):
    append(scene.state / "checkpoint", (FIXTURES / saved).read_bytes())
    for name, before in checkpoint.PACK_BEFORE.items():
        append(scene.directory / f"{name}.log", before + checkpoint.record(30, "later"))

    with checkpoint.watching_with_pack(scene, receiver) as daemon:
        late = daemon.wait_for(lambda: posted(receiver, "EtcdDataCorrupt"), "the undelivered alert")
        daemon.wait_for_metric("klaxon_lines_total", 2)
        firing = {alert["alert"] for alert in daemon.firing()}

    assert late[0]["labels"]["late"] == "true"
    assert firing >= {"EtcdQuotaExceeded", "EtcdFsyncSlow", "WebhookFailingOpen"}


@pytest.mark.parametrize("saved", sorted(path.name for path in FIXTURES.glob("v*-unnamed.*")))
def test_each_unnamed_receiver_keeps_what_it_is_owed(scene, receiver, saved):
    append(scene.state / "checkpoint", (FIXTURES / saved).read_bytes())
    append(scene.log, BEFORE)
    with checkpoint.watching_unnamed(scene, receiver) as daemon:
        daemon.wait_for(
            lambda: any(a["labels"]["part"] == "undelivered" for a in posted(receiver, "Broken")),
            "the undelivered alert",
        )
        assert daemon.metric("klaxon_outbox_alerts", receiver="alertmanager") == 0


# Under a checkpoint of another release, these change the rules as a new pack would.
CHANGES = """
overrides:
  EtcdQuotaAlarm: {keep_firing_for: 7s, labels: {team: new}, annotations: {summary: new}}
  EtcdFsyncSlow: {keep_firing_for: 7s, params: {syncs: 100, window: 2m}}
  WebhookFailingOpen: {keep_firing_for: 7s, params: {window: 3m}}
  EtcdCorruptionAlarm: {keep_firing_for: 7s}
"""


def test_built_in_alerts_outlive_an_upgrade_that_changes_their_rules(scene, receiver):
    append(scene.state / "checkpoint", (FIXTURES / "v1-pack.checkpoint").read_bytes())
    after = {
        "etcd": checkpoint.slow_sync(60) + checkpoint.etcd(3000, "later"),
        "kube-apiserver": checkpoint.failed_webhook(60) + checkpoint.record(3000, "later"),
    }
    for name, before in checkpoint.PACK_BEFORE.items():
        append(scene.directory / f"{name}.log", before + after[name])

    with checkpoint.watching_with_pack(scene, receiver, CHANGES) as daemon:
        late = daemon.wait_for(lambda: posted(receiver, "EtcdDataCorrupt"), "the undelivered alert")
        daemon.wait_for_metric("klaxon_lines_total", 4)
        daemon.restart()
        quota = daemon.wait_for(lambda: posted(receiver, "EtcdQuotaExceeded"), "the alarm")
        assert daemon.firing("EtcdQuotaExceeded")
        append(scene.directory / "etcd.log", checkpoint.alarm(3001, "disarmed", "NOSPACE"))
        daemon.wait_for_alert("EtcdQuotaExceeded", "resolved")

    assert late[0]["labels"]["late"] == "true"
    assert not has_ended(quota[0])
    assert all("team" not in alert["labels"] for alert in posted(receiver, "EtcdQuotaExceeded"))
    assert quota[0]["annotations"]["summary"].endswith("has raised its NOSPACE alarm")
    assert sorted(
        (c["alert"], c["status"], c["starts_at"][14:19], c["ends_at"][14:19], c["count"])
        for c in daemon.alerts()
        if c["alert"] in ("EtcdFsyncSlow", "EtcdQuotaExceeded", "WebhookFailingOpen")
    ) == [
        ("EtcdFsyncSlow", "resolved", "00:02", "02:14", 9),
        ("EtcdQuotaExceeded", "resolved", "00:20", "50:01", 1),
        ("WebhookFailingOpen", "resolved", "00:02", "03:14", 9),
    ]
