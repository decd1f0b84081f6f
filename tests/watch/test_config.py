"""The config file, its schema and the flags."""

import json
import re
import socket

import jsonschema
import pytest
import yaml
from support.daemon import Daemon, append, klog
from support.program import ROOT
from support.scenario import alertmanager, posted

SCHEMA = json.loads((ROOT / "schemas/config.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
LOG = "sources: [{path: a.log}]\n"
URL = "http://127.0.0.1:1"

# What both klaxon and the schema refuse.
MISTAKES = [
    (LOG + "recievers: []", "2:1: error: unknown key `recievers`", "did you mean `receivers`?"),
    ("sources: [a.log]", "1:11: error: a source must be a map", "put `path: ` before it"),
    ("sources:\n- path:\u00a0a.log", "a source must be a map", "no-break space"),
    ("sources: [{path: [a, b]}]", "must be one path", "a source of its own"),
    ("sources: [{path: a, journal: {unit: k3s}}]", "exactly one of `path`", ""),
    ("sources: [{journal: {}}]", "needs the key `unit`", ""),
    ("sources: [{path: ''}]", "`path` is empty", ""),
    ("sources: [{probe: {url: 'ftp://a'}}]", "`url`", "http"),
    (f"sources: [{{probe: {{url: '{URL}', every: 5}}}}]", "must be a duration", "30s"),
    (f"sources: [{{probe: {{url: '{URL}', key_file: k}}}}]", "needs `cert_file`", ""),
    (LOG + "labels: {my-team: a}", "cannot be the name of a label", "letters"),
    (LOG + "labels: {severity: page}", "is set by klaxon", ""),
    (LOG + "assume: {traces: maybe}", "present or absent", ""),
    (LOG + "heartbeat: often", "true or false", ""),
    (LOG + "receivers: [{name: a}]", "exactly one of `alertmanager`", ""),
    (LOG + "receivers: [{alertmanager: {urls: []}}]", "`urls` is empty", ""),
    (LOG + "receivers: [{alertmanager: {url: x}}]", "unknown key `url`", "`urls`"),
    (LOG + "receivers: [{slack: {}}]", "one of `url` and `url_file`", ""),
    (LOG + "receivers: [{slack: {url_file: f, username: u, token_file: t}}]", "not both", ""),
]

# What only klaxon can tell.
DEEPER_MISTAKES = [
    ("sources: [{path: a}, {path: a}]", "given twice", ""),
    ("sources: [{path: '${KLAXON_UNSET}/a'}]", "KLAXON_UNSET is not set", ""),
    ("sources: [{path: '${oops'}]", "not followed by a name", "$${"),
    ("sources: [{path: a, timezone: Mars/Olympus}]", "Mars/Olympus", ""),
    (LOG + "listen: example.com:80", "IP address", ""),
    (LOG + "listen: 127.0.0.1", "port", ""),
    (LOG + "rule_files: [missing.yaml]", "missing.yaml", ""),
    (LOG + "assume: {tracing: present}", "tracing", ""),
    (LOG + "receivers: [{slack: {url_file: f}, match: severity = 1}]", "klaxon.yaml:2:", ""),
    (
        LOG + "receivers: [{slack: {url_file: f}, name: a}, {slack: {url_file: g}, name: a}]",
        "two receivers",
        "",
    ),
    (LOG + f"receivers: [{{alertmanager: {{urls: '{URL}', resend: 1h}}}}]", "at most 5m", ""),
]


@pytest.mark.parametrize("text, cause, hint", MISTAKES + DEEPER_MISTAKES)
def test_a_mistake_is_named(klaxon, text, cause, hint):
    klaxon.write("klaxon.yaml", text)
    stderr = klaxon.run("watch", "--config", "klaxon.yaml", status=2).stderr
    assert cause in stderr and hint in stderr


@pytest.mark.parametrize("text", [text for text, *_ in MISTAKES])
def test_the_schema_refuses_it_too(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))


@pytest.mark.parametrize(
    "definition, text",
    [
        (None, "zzz: 1"),
        ("source", "sources: [{zzz: 1}]"),
        ("journal", "sources: [{journal: {zzz: 1}}]"),
        ("probe", "sources: [{probe: {zzz: 1}}]"),
        ("receiver", "receivers: [{zzz: 1}]"),
        ("alertmanager", "receivers: [{alertmanager: {zzz: 1}}]"),
        ("hook", "receivers: [{slack: {zzz: 1}}]"),
        ("hook", "receivers: [{webhook: {zzz: 1}}]"),
    ],
)
def test_the_schema_and_the_manual_have_every_key(klaxon, definition, text):
    klaxon.write("klaxon.yaml", text)
    stderr = klaxon.run("watch", "--config", "klaxon.yaml", status=2).stderr
    keys = re.search("the keys here are (.*)", stderr)[1].split(", ")
    assert set(keys) == set((SCHEMA["$defs"][definition] if definition else SCHEMA)["properties"])
    manual = (ROOT / "docs/watch.md").read_text()
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_the_manuals_example_is_valid_without_its_files(klaxon, monkeypatch):
    example = re.search("```yaml\n(.*?)```", (ROOT / "docs/watch.md").read_text(), re.DOTALL)[1]
    monkeypatch.setenv("NODE_IP", "127.0.0.1")
    VALIDATOR.validate(yaml.safe_load(example))
    klaxon.run("check", klaxon.write("klaxon.yaml", example))


@pytest.mark.parametrize(
    "receiver",
    [
        "{slack: {url: 'htps://hooks.example.com/SECRET'}}",
        "{slack: {url_file: 'https://hooks.example.com/SECRET'}}",
        "{slack: 'https://hooks.example.com/SECRET'}",
        "{slack: {url:https://hooks.example.com/SECRET}}",
        "{slack: {url: 'https://hooks.example.com/SECRET', hold: SECRET}}",
        "{slack: {url: 'https://hooks.example.com/SECRET}}",
        "{webhook: {url_file: secret}}",
    ],
)
def test_a_mistake_quotes_no_secret(klaxon, receiver):
    klaxon.write("secret", "SECRET")
    klaxon.write("klaxon.yaml", f"{LOG}receivers: [{receiver}]")
    done = klaxon.run("watch", "--config", "klaxon.yaml", status=2)
    assert "error" in done.stderr and "SECRET" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([], "give a PATH or --config"),
        (["--config", "none.yaml"], "none.yaml"),
        (["a.log", "--label", "cluster"], "NAME=VALUE"),
        (["a.log", "--alertmanager", "localhost:9093"], "--alertmanager"),
        (["a.log", "--slack-url-file", "none"], "none: No such file"),
        (["a.log", "--listen", "9735"], "127.0.0.1:9735"),
    ],
)
def test_a_wrong_flag_is_named(klaxon, arguments, cause):
    assert cause in klaxon.run("watch", *arguments, status=2).stderr


def test_a_port_in_use_is_refused(klaxon):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert "in use" in klaxon.run("watch", "a.log", "--listen", address, status=2).stderr


def test_labels_come_from_config_source_environment_and_flags(scene):
    source = {"path": "${LOG}", "component": "etcd", "labels": {"tier": "a"}, "drop_labels": "zone"}
    labels = {"cluster": "${CLUSTER}-eu", "tier": "b", "zone": "z", "team": "x", "cost": "$${5}"}
    options = {"env": {"CLUSTER": "prod", "LOG": "app.log"}}
    with scene.daemon("--label=team=y", sources=[source], labels=labels, options=options) as daemon:
        scene.fault("broken")
        got = daemon.wait_for_alert("Broken")["labels"]
    expected = {"cluster": "prod-eu", "tier": "a", "team": "y", "cost": "${5}", "node": "cp1"}
    assert got.items() >= {**expected, "component": "etcd"}.items() and "zone" not in got


@pytest.mark.parametrize("variable, node", [("cp7", "cp7"), ("", socket.gethostname())])
def test_flags_alone_are_enough(scene, receiver, variable, node):
    arguments = ["app.log", "--rules", scene.rules, "--alertmanager", receiver.origin]
    with Daemon(scene.directory, *arguments, env={"NODE_NAME": variable}) as daemon:
        scene.fault("broken")
        alerts = daemon.wait_for(lambda: posted(receiver, "Broken"), "a post")
    assert alerts[0]["labels"]["node"] == node


def test_paths_are_relative_to_the_config_file(scene):
    config = scene.config(rule_files=["rules.yaml", "none/*.yaml"])
    (scene.directory / "etc.yaml").write_text(json.dumps(config))
    (scene.directory / "elsewhere").mkdir()
    with Daemon(scene.directory / "elsewhere", "--config", "../etc.yaml") as daemon:
        scene.fault("broken")
        daemon.wait_for_alert("Broken")
    assert (scene.state / "checkpoint").exists()


def test_each_source_has_its_own_zone(scene):
    sources = [{"path": "app.log"}, {"path": "tokyo.txt", "timezone": "+09:00"}]
    with scene.daemon("--year=2025", sources=sources) as daemon:
        for name in "app.log", "tokyo.txt":
            append(scene.directory / name, klog(f"fault broken {name}", at=1748779200))
        daemon.wait_for(lambda: len(daemon.alerts()) == 2, "both alerts")
    starts = {alert["labels"]["thing"]: alert["starts_at"][:16] for alert in daemon.alerts()}
    assert starts == {"app.log": "2025-06-01T12:00", "tokyo.txt": "2025-06-01T03:00"}


def test_match_routes_alerts(scene, receiver):
    with scene.daemon(
        receivers=[{**alertmanager(receiver), "match": 'severity == "critical"'}]
    ) as daemon:
        scene.fault("blip")
        daemon.wait_for_alert("Blip")
        scene.fault("broken")
        daemon.wait_for(lambda: posted(receiver, "Broken"), "a post")
    assert posted(receiver, "Blip") == []


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("    " + text.replace("\n", "\n    ")).encode(),
        lambda text: f"# Production\n---\n{text}...\n".encode(),
    ],
    ids=["crlf", "bom", "utf-16", "indented", "document markers"],
)
def test_a_config_as_people_save_it_means_the_same(scene, klaxon, save):
    text = "sources:\n  - path: '-'\nrule_files: [rules.yaml]\nlabels:\n  cluster: prod\n"
    klaxon.write("klaxon.yaml", save(text))
    done = klaxon.run("watch", "--config=klaxon.yaml", stdin=klog("fault broken disk"))
    assert json.loads(done.stdout)["labels"]["cluster"] == "prod"
