"""`klaxon check`, and the rule files that ship with klaxon."""

import json
import re

import jsonschema
import pytest
import yaml
from support.program import ROOT

RULE = "rules:\n  - alert: Mine\n    event: step\n    where: duration > 2s\n"
SCHEMA = json.loads((ROOT / "schemas/rules.schema.json").read_text())
REFERENCE = (ROOT / "docs/rule-language.md").read_text()
EXAMPLES = re.findall(r"```yaml\n(.*?)```", REFERENCE, re.DOTALL)


class Yaml12(yaml.SafeLoader):
    """As editors read YAML: a time is a string."""


Yaml12.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_yaml_str)


def test_a_valid_file_is_counted(klaxon):
    done = klaxon.run("check", klaxon.write("mine.yaml", RULE))
    assert (done.stdout, done.stderr) == ("OK: 1 rule file with 1 rule and 0 tests\n", "")


def test_a_mistake_is_shown_as_the_reference_says(klaxon):
    klaxon.write("mine.yaml", RULE.replace("2s", "2"))
    done = klaxon.run("check", "mine.yaml", status=1)
    assert len(done.stderr.splitlines()) == 4
    assert "".join("    " + line for line in done.stderr.splitlines(True)) in REFERENCE


def test_a_warning_does_not_fail(klaxon):
    done = klaxon.run("check", klaxon.write("o.yaml", "overrides: {EtcdTransactionSlw: {}}"))
    assert "did you mean `EtcdTransactionSlow`?" in done.stderr
    assert "1 warning" in done.stdout


@pytest.mark.parametrize("path", ["absent.yaml", "absent/*.yaml", "."])
def test_nothing_to_read_is_trouble(klaxon, path):
    done = klaxon.run("check", path, status=2)
    assert done.stderr.startswith(path + ": ") and done.stdout == ""


def test_files_are_loaded_together_and_once(klaxon):
    klaxon.write("d/a.yaml", "rules: [{alert: Mine, event: later}]")
    klaxon.write("d/b.yml", "events: [{event: later, from: log}]")
    klaxon.write("d/..data.yaml", "not: rules")
    assert "with 1 rule " in klaxon.run("check", "d", "d/a.yaml").stdout


def test_a_file_that_does_not_parse_brings_no_mistakes_to_others(klaxon):
    klaxon.write("a.yaml", "rules: [{alert: Mine, event: later}]")
    klaxon.write("b.yaml", "events: [{event: later, from: log}")
    assert klaxon.run("check", "a.yaml", "b.yaml", status=1).stderr.count("error:") == 1


def test_rules_can_be_piped_in(klaxon):
    assert "1 rule " in klaxon.run("check", "-", stdin=RULE).stdout


@pytest.mark.parametrize(
    "text, kind",
    [
        ("heartbeat: true", "config"),
        ("labels: {a: b}", "config"),
        (RULE + "    labels: {}", "rule"),
    ],
)
def test_a_config_is_told_from_rules_by_its_keys(klaxon, text, kind):
    assert f"OK: 1 {kind} file" in klaxon.run("check", klaxon.write("a.yaml", text)).stdout


@pytest.mark.parametrize("mistake", ["listn: x", "listen: [x"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_config_is_checked_as_one_and_never_quoted(klaxon, mistake, encoding):
    text = f"sources: [{{path: a.log}}]\n{mistake} # hunter2\n"
    done = klaxon.run("check", klaxon.write("c.yaml", text.encode(encoding)), status=1)
    assert "c.yaml:2:" in done.stderr and "hunter2" not in done.stderr


@pytest.mark.parametrize(
    "setting, said",
    [
        ("EtcdTransactionSlow.threshold=2", "must be a duration"),
        ("EtcdTransactionSlow.treshold=2s", "did you mean `threshold`?"),
        ("EtcdTransactonSlow.threshold=2s", "did you mean `EtcdTransactionSlow`?"),
        ("threshold=2s", "RULE.param=VALUE"),
    ],
)
def test_a_bad_setting_is_named(klaxon, setting, said):
    stderr = klaxon.run("rules", "--set", setting, status=2).stderr
    assert stderr.startswith(f"--set {setting}: error") and said in stderr


def test_the_packs_own_files_pass_without_a_warning(klaxon):
    assert klaxon.run("check", ROOT / "rules").stderr == ""


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda text: text.split(":")[0])
def test_the_examples_of_the_reference_work(klaxon, example):
    command = "test" if "\ntests:" in example else "check"
    assert klaxon.run(command, klaxon.write("example.yaml", example)).stderr == ""


def test_the_schema_accepts_the_pack_and_the_examples():
    validator = jsonschema.Draft7Validator(SCHEMA)
    validator.check_schema(SCHEMA)
    for text in EXAMPLES + [path.read_text() for path in (ROOT / "rules").glob("*.yaml")]:
        validator.validate(yaml.load(text, Yaml12))


@pytest.mark.parametrize("line", ["wher: true", "count: {at_least: 3, within: 15}", "until: a"])
def test_the_schema_and_check_refuse_alike(klaxon, line):
    text = f"{RULE}    {line}\n"
    assert not jsonschema.Draft7Validator(SCHEMA).is_valid(yaml.load(text, Yaml12))
    klaxon.run("check", klaxon.write("mine.yaml", text), status=1)
