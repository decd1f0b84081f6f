"""Whom a real Alertmanager wakes, through outages, restarts and wrong clocks."""

import time
from datetime import datetime

import pytest
from support.alertmanager import Alertmanager, cluster, wait_until_clustered
from support.delivery import Alarm, weather
from support.receivers import Receiver

HOUR = 3600


@pytest.fixture
def alertmanager(tmp_path):
    with Alertmanager(tmp_path / "alertmanager") as running:
        yield running


def receiver(*replicas, hold="2s"):
    return {"alertmanager": {"urls": [r.url for r in replicas], "hold": hold, "resend": "1s"}}


def seconds(text):
    return datetime.fromisoformat(text[:19] + "+00:00").timestamp()


def statuses(alertmanager, room="hall"):
    return [a["status"] for a in alertmanager.notified() if a["labels"].get("room") == room]


def play_an_episode(alarm, alertmanager, midway=lambda: None):
    alarm.fire()
    alarm.wait_for(alertmanager.notified, "the notification")
    midway()
    alarm.put_out()
    alarm.wait_for(lambda: alertmanager.notified("resolved"), "the resolve")
    assert statuses(alertmanager) == ["firing", "resolved"]


def test_an_alert_shorter_than_group_wait_still_notifies(tmp_path):
    with Alertmanager(tmp_path / "alertmanager", group_wait="1s") as alertmanager:
        with Alarm(tmp_path, receiver(alertmanager, hold="4s")) as alarm:
            alarm.fire()
            alarm.wait_for(alertmanager.alerts, "the post")
            alarm.put_out()
            alarm.wait_for(lambda: alertmanager.notified("resolved"), "the resolve")
            assert statuses(alertmanager) == ["firing", "resolved"]


def test_a_stop_resolves_nothing_and_a_restart_notifies_nobody_again(tmp_path, alertmanager):
    def restart():
        before = alertmanager.alerts()[0]["updatedAt"]
        alarm.stop()
        [alert] = alertmanager.alerts()
        assert alert["updatedAt"] > before
        assert seconds(alert["endsAt"]) - seconds(alert["updatedAt"]) == pytest.approx(900, abs=30)
        alarm.start()

    settings = {"urls": [alertmanager.url + "/api/v2/alerts"], "hold": "1s"}
    with Alarm(tmp_path, {"alertmanager": settings}) as alarm:
        play_an_episode(alarm, alertmanager, midway=restart)


def test_episodes_while_klaxon_was_down_are_reported_late(tmp_path, alertmanager):
    with Alarm(tmp_path, receiver(alertmanager, hold="6m")) as alarm:
        alarm.put_out()
        alarm.wait_for_metric("klaxon_lines_total", 1)
        alarm.stop()
        for _ in range(2):
            alarm.fire()
            alarm.put_out()
        alarm.start()
        [alert] = alarm.wait_for(alertmanager.notified, "the late report")
        assert (alert["status"], alert["labels"]["late"]) == ("firing", "true")
        assert alert["annotations"]["episodes"] == "2"


def test_a_cluster_notifies_once_though_a_replica_is_killed(tmp_path):
    def wait_for_decisions(*deciders):
        before = [(replica, replica.decisions()) for replica in deciders]
        alarm.wait_for(lambda: all(r.decisions() > count for r, count in before), "a flush")

    with cluster(tmp_path, group_interval="5s") as replicas:
        with Alarm(tmp_path, receiver(*replicas)) as alarm:
            victim = replicas[0]
            alarm.fire()
            alarm.wait_for(lambda: any(r.heard_from_peers() for r in replicas), "the gossip")
            victim.kill()
            alarm.wait_for_failures("alertmanager")
            victim.start()
            wait_until_clustered(replicas)
            alarm.wait_for(victim.alerts, "the replica to be told again")

            # The last replica by name takes its alerts, waits for its peer and then decides. If
            # an alert resolves during that wait, it announces what it took: a race of its own.
            wait_for_decisions(max(replicas, key=lambda r: r.get("status")["cluster"]["name"]))
            alarm.put_out()
            alarm.wait_for(lambda: not any(r.alerts() for r in replicas), "the resolve's post")
            wait_for_decisions(*replicas)
            alarm.wait_for(lambda: victim.notified("resolved"), "the resolve")
            assert statuses(victim) == ["firing", "resolved"]


def test_an_episode_while_the_whole_cluster_is_down_is_notified_once(tmp_path):
    with cluster(tmp_path) as replicas, Alarm(tmp_path, receiver(*replicas, hold="6m")) as alarm:
        for replica in replicas:
            replica.kill()
        alarm.fire()
        started = alarm.wait_for_alert("Fire")["starts_at"]
        alarm.wait_for_failures("alertmanager", 2)
        alarm.put_out()
        ended = alarm.wait_for_alert("Fire", "resolved")["ends_at"]
        for replica in replicas:
            replica.start()
        alarm.wait_for(replicas[0].notified, "the late report")

        wait_until_clustered(replicas)
        alarm.fire("attic")
        alarm.wait_for(lambda: all(len(r.alerts()) for r in replicas), "both to be served")
        alarm.wait_for(lambda: statuses(replicas[0], "attic"), "the next notification")
        [late] = [a for a in replicas[0].notified() if a["labels"]["room"] == "hall"]
        assert (late["status"], late["labels"]["late"]) == ("firing", "true")
        assert seconds(late["startsAt"]) == seconds(started)
        assert late["annotations"]["ended_at"] == ended


@pytest.mark.parametrize(
    "clock, log, step",
    [(HOUR, HOUR, 0), (-HOUR, -HOUR, 0), (0, 0, 2 * HOUR), (0, 0, -2 * HOUR)]
    + [(0, 9 * HOUR, 0), (0, -8 * HOUR, 0)],
    ids=["fast", "slow", "steps_ahead", "steps_back", "log_in_tokyo", "log_in_seattle"],
)
def test_a_wrong_clock_changes_nothing(tmp_path, alertmanager, clock, log, step):
    def check_and_step():
        alarm.replace("clock_offset", clock + step)
        alarm.wait_for(
            lambda: abs(alarm.metric("klaxon_clock_skew_seconds") + clock + step) < 30, "the skew"
        )
        posts = alarm.metric("klaxon_deliveries_total")
        alarm.wait_for(lambda: alarm.metric("klaxon_deliveries_total") > posts + 1, "a resend")
        [alert] = alertmanager.alerts()
        assert seconds(alert["startsAt"]) <= time.time() + 1
        assert seconds(alert["endsAt"]) - time.time() == pytest.approx(900, abs=30)

    alarm = Alarm(tmp_path, receiver(alertmanager), env=weather(tmp_path))
    alarm.replace("clock_offset", clock)
    alarm.log_offset = log
    with alarm:
        play_an_episode(alarm, alertmanager, midway=check_and_step)


def test_the_webhook_payload_is_alertmanagers_own(tmp_path, alertmanager):
    with Receiver() as hook:
        with Alarm(tmp_path, receiver(alertmanager), {"webhook": {"url": hook.url}}) as alarm:
            play_an_episode(alarm, alertmanager)
            alarm.wait_for(lambda: len(hook.bodies()) == 2, "the webhook")

    for ours, theirs in zip(hook.bodies(), alertmanager.pager.bodies(), strict=True):
        assert ours.keys() == theirs.keys()
        assert ours["alerts"][0].keys() == theirs["alerts"][0].keys()
        for key in "version", "status", "groupKey", "groupLabels", "commonLabels":
            assert ours[key] == theirs[key]
        assert ours["alerts"][0]["fingerprint"] == theirs["alerts"][0]["fingerprint"]
