"""Receivers that fail in every way that we can think of, beside one that does not."""

import socket

import pytest
from support.delivery import Alarm, weather
from support.receivers import Receiver

KINDS = ["alertmanager", "slack", "webhook"]


def entry(kind, url, name=None, **settings):
    address = {"urls": [url]} if kind == "alertmanager" else {"url": url}
    return {"name": name or kind, kind: {**address, **settings}}


@pytest.fixture
def healthy():
    with Receiver() as receiver:
        yield receiver


def test_unnamed_receivers_of_one_kind_are_told_apart(tmp_path, healthy):
    with Receiver(500) as faulty:
        receivers = [{"webhook": {"url": each.url}} for each in (healthy, faulty)]
        with Alarm(tmp_path, *receivers) as alarm:
            alarm.fire()
            alarm.wait_for_failures("webhook-2")
            assert alarm.metric("klaxon_receiver_up", receiver="webhook") == 1


@pytest.mark.parametrize("fault", ["refuse", "hang", "reset", "endless", 302, 400, 401, 429, 500])
def test_a_faulty_receiver_holds_up_no_other_and_is_served_when_it_recovers(
    tmp_path, healthy, fault
):
    # To Slack a 400 is final, which has a test of its own.
    kinds = [kind for kind in KINDS if (kind, fault) != ("slack", 400)]
    with Receiver(fault) as faulty:
        receivers = [entry(kind, f"{faulty.origin}/{kind}", timeout="1s") for kind in kinds]
        with Alarm(tmp_path, *receivers, entry("webhook", healthy.url, "healthy")) as alarm:
            alarm.fire()
            alarm.wait_for(healthy.bodies, "the healthy receiver")
            for kind in kinds:
                alarm.wait_for_failures(kind)
                assert alarm.metric("klaxon_receiver_up", receiver=kind) == 0

            faulty.set_fault(None)
            for kind in kinds:
                alarm.wait_for_metric("klaxon_receiver_up", 1, receiver=kind)
            served = {post.path.split("/")[1] for post in faulty.posts() if post.accepted}
            assert served == set(kinds)
            assert len(healthy.bodies()) == 1
            assert "/moved" not in [request.path for request in faulty.requests]


def test_a_replica_that_hangs_holds_up_neither_its_peer_nor_a_stop(tmp_path, healthy):
    with Receiver("hang") as stuck:
        settings = {"urls": [stuck.origin, healthy.origin], "timeout": "1h"}
        with Alarm(tmp_path, {"alertmanager": settings}) as alarm:
            alarm.fire()
            alarm.wait_for(lambda: healthy.alerts() and stuck.requests, "both requests")
    assert len(healthy.alerts()) == 2


@pytest.mark.parametrize("mode, problem", [("fail", "does not resolve"), ("hang", "timed out")])
def test_a_name_that_does_not_resolve(tmp_path, healthy, mode, problem):
    with Receiver() as named:
        alarm = Alarm(
            tmp_path,
            entry("alertmanager", f"http://alerts.invalid:{named.port}", timeout="300ms", proxy=""),
            entry("webhook", healthy.url),
            env=weather(tmp_path),
        )
        alarm.replace("resolver", mode)
        with alarm:
            alarm.fire("hall")
            alarm.wait_for_log(f"alerts.invalid.*{problem}")
            alarm.fire("attic")
            alarm.wait_for(lambda: len(healthy.bodies()) == 2, "the healthy receiver")
            alarm.replace("resolver", "loopback")
            alarm.wait_for(lambda: len(named.alerts()) == 2, "the name to resolve")


@pytest.mark.parametrize("mode", ["fail", "hang"])
def test_the_address_that_last_worked_outlasts_dns(tmp_path, mode):
    with Receiver() as named:
        receiver = entry(
            "alertmanager", f"http://alerts.invalid:{named.port}", timeout="1s", proxy=""
        )
        alarm = Alarm(tmp_path, receiver, env=weather(tmp_path))
        alarm.replace("resolver", "loopback")
        with alarm:
            alarm.fire("hall")
            alarm.wait_for_metric("klaxon_deliveries_pending", 0)
            alarm.wait_for(named.alerts, "the first alert")
            alarm.replace("resolver", mode)
            for connection in list(named.connections):
                connection.shutdown(socket.SHUT_RDWR)

            alarm.fire("attic")
            alarm.wait_for_failures("alertmanager")
            alarm.wait_for(lambda: "attic" in str(named.alerts()), "delivery without DNS")


def test_the_very_first_alert_outlasts_dns(tmp_path):
    with Receiver(clock_offset=600) as named:
        receiver = entry("alertmanager", f"http://alerts.invalid:{named.port}", proxy="")
        alarm = Alarm(tmp_path, receiver, env=weather(tmp_path))
        alarm.replace("resolver", "loopback")
        with alarm:
            alarm.wait_for(
                lambda: (alarm.metric("klaxon_clock_skew_seconds") or 0) > 500, "an answer"
            )
            alarm.replace("resolver", "fail")
            for connection in list(named.connections):
                connection.shutdown(socket.SHUT_RDWR)
            alarm.fire("hall")
            alarm.wait_for(named.alerts, "delivery without DNS")


def test_an_alert_that_alertmanager_refuses_keeps_no_other_out(tmp_path):
    def has_poison(batch):
        return any(alert["labels"]["room"] == "poison" for alert in batch)

    with Receiver("refuse", reject=has_poison) as picky:
        with Alarm(tmp_path, entry("alertmanager", picky.origin)) as alarm:
            alarm.fire("hall", "poison", "attic")
            alarm.wait_for_metric("klaxon_deliveries_pending", 3)
            picky.set_fault(None)
            alarm.wait_for_metric("klaxon_deliveries_pending", 1)
            assert {alert["labels"]["room"] for alert in picky.alerts()} == {"hall", "attic"}


def test_retry_after_is_obeyed(tmp_path):
    with Receiver(429, retry_after=2) as slack, Alarm(tmp_path, entry("slack", slack.url)) as alarm:
        alarm.fire()
        alarm.wait_for_failures("slack")
        slack.set_fault(None)
        alarm.wait_for(slack.texts, "the second try")
        first, second = slack.posts()[:2]
        assert second.time - first.time >= 2


def test_a_reload_keeps_the_outbox_and_serves_a_new_receiver(tmp_path, healthy):
    with (
        Receiver(500) as slack,
        Alarm(tmp_path, {"slack": {"url": slack.url, "per": "alert"}}) as alarm,
    ):
        alarm.fire("hall", "attic")
        alarm.wait_for_failures("slack")
        alarm.put_out("attic")
        alarm.wait_for_alert("Fire", "resolved")

        alarm.config["receivers"].insert(0, entry("webhook", healthy.url))
        alarm.write_config(alarm.config)
        alarm.reload()
        slack.set_fault(None)
        alarm.wait_for(lambda: len(slack.texts()) == 2 and healthy.bodies(), "the messages")
        assert sorted(text.split()[0] for text in slack.texts()) == ["[FIRING]", "[LATE]"]
        assert [body["commonLabels"]["room"] for body in healthy.bodies()] == ["hall"]
