"""klaxon events."""

from support.lines import failing_open, klog, stamp, transaction

LOG = transaction(1, 933) + transaction(2, 1500) + failing_open(3) + klog(4, '"Done" n="a b"')


def test_json_has_every_field_with_durations_in_seconds(klaxon):
    first, _ = klaxon.json("events", "--event", "etcd_txn", "-", stdin=LOG)
    expected = {"event": "etcd_txn", "time": stamp(1), "duration": 0.933, "resource": "leases"}
    assert expected.items() <= first.items()
    assert (first["verb"], first["agent"], first["key"]) == ("update", "kubelet", "/leases/a/b")


def test_derived_events_follow_their_record(klaxon):
    events = klaxon.json("events", "-", stdin=failing_open(3))
    assert [event["event"] for event in events][:2] == ["log", "webhook_failure"]


def test_where_alone_chooses_the_types_that_have_its_fields(klaxon):
    events = klaxon.json("events", "--where", "duration > 1s", "-", stdin=LOG)
    assert {"trace", "step", "etcd_txn"} <= {event["event"] for event in events}
    assert {event["time"] for event in events} == {stamp(2)}


def test_text_is_one_line_an_event(klaxon):
    output = klaxon.run("events", "--where", "attrs.n exists", "-", stdin=LOG).stdout
    assert output == f'{stamp(4)} log level=info caller=file.go:1 message=Done attrs.n="a b"\n'
