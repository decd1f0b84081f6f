"""The shipped configs and integration examples, each checked by the program that reads it."""

import json
import re
import shutil
import subprocess
import urllib.request

import pytest
import yaml
from support.alertmanager import Alertmanager
from support.daemon import Daemon
from support.lines import failing_open, started
from support.program import ROOT, wait_for
from support.receivers import Receiver

EXAMPLES = ROOT / "examples"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("config", ["deploy/klaxon.yaml", "deploy/systemd/klaxon.yaml"])
def test_a_shipped_config_passes_check(klaxon, monkeypatch, config):
    monkeypatch.setenv("NODE_NAME", "cp-1")
    assert not klaxon.run("check", ROOT / config).stderr


def test_every_image_tag_is_this_version(klaxon):
    version = klaxon.run("--version").stdout.split()[1]
    files = [path for path in (ROOT / "deploy").rglob("*.yaml")]
    tags = {tag for path in files for tag in re.findall(r"image: klaxon:(\S+)", path.read_text())}
    assert (
        tags == {version} == {yaml.safe_load((ROOT / "helm/Chart.yaml").read_text())["appVersion"]}
    )


def test_the_prometheus_rules_pass_their_tests():
    run("promtool", "test", "rules", ROOT / "tests/deploy/prometheus-rules.test.yaml")


def test_the_dashboard_and_the_rules_query_metrics_that_exist(klaxon, tmp_path):
    panels = json.loads((EXAMPLES / "grafana/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    rules = [
        {"record": f"q{n}", "expr": q.replace("$__rate_interval", "5m")}
        for n, q in enumerate(queries)
    ]
    as_rules = klaxon.write("queries.yaml", json.dumps({"groups": [{"name": "g", "rules": rules}]}))
    run("promtool", "check", "rules", as_rules)

    with Daemon(tmp_path, klaxon.write("a.log", started(0)), "--state-dir=state") as daemon:
        offered = set(re.findall(r"# TYPE (\w+)", daemon.page("/metrics")))
    used = " ".join(queries) + (ROOT / "helm/files/prometheus-rules.yaml").read_text()
    assert set(re.findall(r"klaxon_\w+", used)) <= offered


def test_the_inhibitions_name_real_alerts(klaxon):
    config = (EXAMPLES / "alertmanager/alertmanager.yaml").read_text()
    named = {
        name for names in re.findall(r'alertname=~?"(.*)"', config) for name in names.split("|")
    }
    assert len(named) > 5 and named <= {line.get("alert") for line in klaxon.json("rules")}


@pytest.fixture
def routed(tmp_path):
    """A real Alertmanager with the example's config, and the Slack that it posts to."""
    alertmanager = Alertmanager(tmp_path / "alertmanager")
    run("amtool", "check-config", EXAMPLES / "alertmanager/alertmanager.yaml")
    shutil.copy(EXAMPLES / "alertmanager/klaxon.tmpl", alertmanager.directory)
    config = yaml.safe_load((EXAMPLES / "alertmanager/alertmanager.yaml").read_text())
    with Receiver() as slack:
        (tmp_path / "slack-url").write_text(slack.url)
        config["route"]["routes"][1].update(group_wait="1s", group_interval="1s")
        config["receivers"][1]["webhook_configs"][0]["url"] = alertmanager.pager.url
        config["receivers"][2]["slack_configs"][0]["api_url_file"] = str(tmp_path / "slack-url")
        (alertmanager.directory / "config.yml").write_text(json.dumps(config))
        with alertmanager:
            yield alertmanager, slack


def post(alertmanager, alerts):
    headers = {"Content-Type": "application/json"}
    url = f"{alertmanager.url}/api/v2/alerts"
    urllib.request.urlopen(
        urllib.request.Request(url, json.dumps(alerts).encode(), headers)
    ).close()


def test_three_nodes_make_one_notification_that_shows_the_evidence(klaxon, routed):
    alertmanager, slack = routed
    (alert,) = klaxon.json(
        "scan", "-", stdin=failing_open(0).replace("refused", "refused <!channel>") * 3
    )
    nodes = ["cp-1", "cp-2", "cp-3"]
    labels = [{**alert["labels"], "cluster": "prod", "node": node} for node in nodes]
    post(alertmanager, [{"labels": each, "annotations": alert["annotations"]} for each in labels])

    (message,) = wait_for(slack.bodies, "a Slack message")[0]["attachments"]
    assert message["title"] == "[FIRING] WebhookFailingOpen in prod"
    assert re.findall(r"• (\S+): 3 calls", message["text"]) == nodes
    assert "```W0422" in message["text"] and "<" not in message["text"]
    assert len(alertmanager.get("alerts/groups")) == 1


def test_symptoms_go_under_their_cause(routed):
    alertmanager, _ = routed
    alerts = [
        ("EtcdTransactionSlow", "critical", "prod", "active"),
        ("EtcdTransactionSlow", "warning", "prod", "suppressed"),
        ("APIServerRequestsTimingOut", "warning", "prod", "suppressed"),
        ("LeaseUpdatesSlow", "warning", "prod", "suppressed"),
        ("LeaseUpdatesSlow", "warning", "staging", "active"),
        ("WebhookFailingOpen", "warning", "prod", "active"),
    ]
    keys = ("alertname", "severity", "cluster")
    post(alertmanager, [{"labels": {"emitter": "klaxon", **dict(zip(keys, a))}} for a in alerts])

    def states():
        return {(*map(a["labels"].get, keys), a["status"]["state"]) for a in alertmanager.alerts()}

    wait_for(lambda: states() == set(alerts), "the symptoms to be inhibited")
