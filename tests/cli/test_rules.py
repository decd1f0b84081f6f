"""`klaxon rules`."""

import re

MINE = """
events:
  - {event: payment, from: log, extract: {message: 'paid (?<sum>\\d+)'}, types: {sum: number}}
signals:
  - {signal: shop_log, components: shop}
rules:
  - alert: PaymentLarge
    params: {limit: 100, shops: [a, b], code: "007"}
    needs: shop_log
    event: payment
    where: >-
      sum > $limit and attrs.shop in $shops
      and attrs.code != $code
    labels: {severity: info, team: a}
overrides:
  PaymentLarge: {except: sum == 999, labels: {team: null}, keep_firing_for: 1m}
"""


def rules_of(klaxon, *arguments):
    """The rules in force, without where they are written."""
    lines = [line for line in klaxon.json("rules", *arguments) if "rule" in line]
    return {line["rule"]: {**line, "file": 0, "line": 0, "builtin": 0} for line in lines}


def test_the_listing_is_aligned_and_has_parameters_and_fields(klaxon):
    text = klaxon.run("rules", "--set", "EtcdTransactionSlow.threshold=7s").stdout
    row = re.search(r"^EtcdTransactionSlow .*", text, re.MULTILINE)[0]
    assert row.index("threshold=7s") == text.index("PARAMETERS")
    assert re.search(
        r"^webhook_failure from log\n(    .*\n)*    .*failure_mode", text, re.MULTILINE
    )


def test_without_builtin_rules_the_event_types_stay(klaxon):
    lines = klaxon.json("rules", "--no-builtin-rules")
    assert not any("rule" in line for line in lines)
    assert {line["event"]: line for line in lines}["etcd_txn"]["fields"]["duration"] == "duration"


def test_an_event_type_is_shown_by_its_definitions(klaxon):
    shown = klaxon.run("rules", "--show", "webhook_failure").stdout
    copy = klaxon.write("copy.yaml", shown.replace("event: webhook_failure", "event: hook_down"))
    line = (
        "W0422 06:00:00.000000 1 dispatcher.go:210] Failed calling webhook, failing open a.b: EOF\n"
    )
    events = klaxon.json("events", "--rules", copy, "--event", "hook_down", "-", stdin=line)
    assert [event["webhook"] for event in events] == ["a.b"]


def test_whose_logs_a_rule_sees_is_listed_apart_from_its_where(klaxon):
    rules = {line["rule"]: line for line in klaxon.json("rules") if "rule" in line}
    slow = rules["EtcdTransactionSlow"]
    assert (slow["where"], slow["logs"]) == ("duration > 1s", "control_plane")


def test_a_shown_rule_stands_alone_with_its_overrides_worked_in(klaxon):
    flags = ["--rules", klaxon.write("mine.yaml", MINE), "--set", "PaymentLarge.shops=c,d"]
    shown = klaxon.write("shown.yaml", klaxon.run("rules", "--show", "PaymentLarge", *flags).stdout)
    rule = rules_of(klaxon, "--rules", shown)["PaymentLarge"]
    assert rule == rules_of(klaxon, *flags)["PaymentLarge"]
    assert rule["where"] == (
        'sum > 100 and attrs.shop in ["c", "d"] and attrs.code != "007" and not (sum == 999)'
    )
    assert (rule["labels"], rule["keep_firing_for"]) == ({"severity": "info"}, 60)


def test_every_builtin_rule_loads_again_as_it_is_shown(klaxon):
    builtin = rules_of(klaxon)
    shown = "---\n".join(klaxon.run("rules", "--show", rule).stdout for rule in builtin)
    path = klaxon.write("shown.yaml", shown)
    loaded = rules_of(klaxon, "--no-builtin-rules", "--rules", path)
    spelled_out = loaded["EtcdTransactionSlow"]["logs"]
    assert '"kube-apiserver"' in spelled_out
    for rule in builtin.values():
        if rule["logs"] == "control_plane":
            rule["logs"] = spelled_out
    assert loaded == builtin


def test_a_rule_replaces_the_builtin_one_of_its_id(klaxon):
    path = klaxon.write("mine.yaml", "rules: [{alert: EtcdTransactionSlow, event: trace}]")
    assert "`overrides`" in klaxon.run("rules", "--rules", path).stderr
    assert rules_of(klaxon, "--rules", path)["EtcdTransactionSlow"]["event"] == "trace"


def test_showing_an_unknown_rule_suggests_one(klaxon):
    stderr = klaxon.run("rules", "--show", "WebhookFailOpen", status=2).stderr
    assert "did you mean `WebhookFailingOpen`?" in stderr
