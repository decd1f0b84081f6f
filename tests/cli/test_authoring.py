"""klaxon test and klaxon explain: what a rule's author is told."""

import textwrap
from xml.etree import ElementTree

import pytest
from support.lines import failing_open, klog, transaction

RULE = """\
events:
  - {event: job, from: log, where: raw contains "job", extract: {message: 'job (?<job>\\w+) '}}
rules:
  - alert: JobFailing
    event: job
    where: level == "error" and message contains "failed"
    by: [job]
    count: {at_least: 3, within: 1m}
"""


def failure(second, job="a"):
    return klog(second, f"job {job} failed", "E")


def with_test(log, rest):
    body = textwrap.indent(f"log: |\n{textwrap.indent(log, '  ')}{rest}", "    ")
    return f'{RULE}tests:\n  - name: the <"test">\n{body}\n'


def test_the_pack_passes_its_tests_and_they_fire_every_rule(klaxon):
    output = klaxon.run("test").stdout
    assert output.endswith(" passed, 0 failed\n") and "no test that fires" not in output


@pytest.mark.parametrize(
    "rest",
    [
        "repeat: {times: 2, every: 1s}\nexpect: []",
        "repeat: {times: 3, every: 31s}\nexpect: []",
        "repeat: {times: 3, every: 30s}\nexpect: [{alert: JobFailing, count: 3, ends_at: null}]",
        # The year comes from the expectation, so that the test does not age.
        "repeat: {times: 3, every: 1s}\nthen: 1h\nexpect: [{alert: JobFailing, "
        "starts_at: 2019-04-22T06:00:02Z, ends_at: 2019-04-22T06:06:00Z}]",
    ],
)
def test_a_true_test_passes(klaxon, rest):
    done = klaxon.run("test", klaxon.write("r.yaml", with_test(failure(0), rest)))
    assert "1 passed, 0 failed" in done.stdout


@pytest.mark.parametrize(
    "log, rest, told",
    [
        (failure(0) * 3, "expect: []", "got       JobFailing job=a count=3"),
        (failure(0) * 2, "expect: [JobFailing]", "2 of 3 events within 1m"),
        (failure(0) * 3, "expect: [JobFailing, JobFailing]", "JobFailing fired 1 time"),
        (failure(0) * 3, "expect: [{alert: JobFailing, labels: {job: b}}]", "JobFailing job=b"),
        (failure(0) * 3, "expect: [{alert: JobFailing, count: 4}]", "JobFailing count=4"),
        (failure(0) * 3, "expect: [{alert: JobFailing, annotations: {summary: x}}]", 'summary="x"'),
        ("job a failed\n", "expect: []", "line 1 of its log is not a log record"),
    ],
)
def test_a_false_test_says_what_differed(klaxon, log, rest, told):
    klaxon.write("r.yaml", with_test(log, rest))
    done = klaxon.run("test", "r.yaml", "--junit", "junit.xml", status=1)
    assert 'FAIL  r.yaml:10: the <"test">' in done.stdout and told in done.stdout

    case = ElementTree.parse(klaxon.directory / "junit.xml").find("*/testcase")
    assert case.get("name") == 'the <"test">' and told in case.find("failure").text


def test_a_loose_expectation_leaves_the_strict_one_its_alert(klaxon):
    log = failure(0, "a") * 3 + failure(1, "b") * 3
    rest = "expect: [JobFailing, {alert: JobFailing, labels: {job: a}}]"
    klaxon.run("test", klaxon.write("r.yaml", with_test(log, rest)))


def test_tests_and_their_logs_may_have_files_of_their_own(klaxon):
    klaxon.write("r.yaml", RULE)
    klaxon.write("tests/three.log", failure(0) * 3)
    klaxon.write("tests/t.yaml", "tests: [{name: three, file: three.log, expect: [JobFailing]}]")
    assert "1 passed" in klaxon.run("test", "r.yaml", "tests/t.yaml").stdout


def test_a_rule_without_a_test_is_listed_and_no_tests_is_no_success(klaxon):
    done = klaxon.run("test", klaxon.write("r.yaml", RULE), status=1)
    assert "no test that fires them: JobFailing" in done.stdout and "no tests" in done.stderr


@pytest.mark.parametrize(
    "log, verdict",
    [
        (klog(0, "quiet"), "did not fire because the log has no job events."),
        (klog(0, "jobless"), "the `extract` of its definition matches none"),
        (klog(0, "job a failed"), 'no job event got past `level == "error"`.'),
        (klog(0, "job a done", "E"), 'no job event got past `message contains "failed"`.'),
        (failure(0) + failure(1, "b") * 2, 'at best, for job="b": 2 of 3 events within 1m.'),
        (failure(5) * 3, "JobFailing fired 1 time, first at 2026-04-22 06:00:05"),
    ],
)
def test_explain_ends_with_the_reason(klaxon, log, verdict):
    flags = ["--rules", klaxon.write("r.yaml", RULE), "--year", "2026"]
    output = klaxon.run("explain", *flags, "JobFailing", "-", stdin=log).stdout
    assert verdict in output.splitlines()[-1]


def test_explain_counts_each_clause_with_an_example(klaxon):
    log = klog(0, "job a began") * 4 + klog(1, "job a hung", "E") * 2 + failure(2) + failing_open(3)
    flags = ["--rules", klaxon.write("r.yaml", RULE)]
    output = " ".join(klaxon.run("explain", *flags, "JobFailing", "-", stdin=log).stdout.split())
    assert '8 lines read 7 job events 4 rejected by: level == "error" > I0422' in output
    assert '2 rejected by: message contains "failed" > E0422 06:00:01' in output
    assert "1 matched" in output and "1 group" in output and "0 alerts" in output


def test_explain_says_how_near_a_threshold_was(klaxon):
    output = klaxon.run("explain", "EtcdTransactionSlow", "-", stdin=transaction(0, 669)).stdout
    assert output.endswith("got past `duration > 1s`; the nearest had 669ms.\n")


def test_explain_leaves_out_what_cannot_bear_on_the_log(klaxon):
    output = klaxon.run("explain", "EtcdTransactionSlow", "-", stdin=transaction(0, 1200)).stdout
    assert "EtcdTransactionSlowSustained" in output
    assert "InMetrics" not in output and "control_plane" not in output


def test_explain_says_that_a_log_is_not_of_the_control_plane(klaxon):
    log = klaxon.write("pods/shop_batch-x_0a0a/batch/0.log", failing_open(0))
    output = " ".join(klaxon.run("explain", "WebhookFailingOpen", log).stdout.split())
    assert output.endswith("no webhook_failure event got past `control_plane`.")


@pytest.mark.parametrize("rule", ["ErrorRateSurge", "NewErrorPattern"])
def test_explain_says_when_a_log_is_too_short_to_learn_from(klaxon, rule):
    log = "".join(failure(second) for second in range(100))
    words = " ".join(klaxon.run("explain", rule, "-", stdin=log).stdout.split())
    assert "it first learns for 1h30m, and the log is shorter" in words


def test_explain_says_that_a_given_sees_one_log(klaxon):
    rule = "{alert: A, event: log, given: {event: etcd_slow_fsync, within: 1m}}"
    flags = ["--rules", klaxon.write("a.yaml", f"rules: [{rule}]")]
    output = klaxon.run("explain", *flags, "A", "-", stdin=failure(0)).stdout
    assert output.endswith("without `scope: node`, it looks only in the log of the match.\n")


def test_a_near_miss_across_logs_names_no_log(klaxon):
    count = "count: {at_least: 3, within: 5m}"
    klaxon.write("a.yaml", "rules: [{alert: A, event: log, scope: cluster, " + count + "}]")
    logs = [klaxon.write("a.log", failure(0)), klaxon.write("z.log", failure(1))]
    assert "A  2 of 3 events within 5m\n" in klaxon.run("scan", "--rules=a.yaml", *logs).stdout


def test_a_flag_that_is_given_twice_is_pointed_out(klaxon):
    flags = ["--where", "level == 'info'", "--where", "level == 'error'"]
    done = klaxon.run("events", *flags, "-", stdin=failure(0))
    assert "--where is given again, and only the last counts" in done.stderr


def test_explain_names_the_condition_that_dropped_a_match(klaxon):
    rule = "{alert: A, event: log, where: level == 'error', unless: {event: stopping, within: 1m}}"
    klaxon.write("a.yaml", f"rules: [{rule}]")
    log = (
        "I0422 06:00:00.000000 1 secure_serving.go:258] Stopped listening on [::]:6443\n"
        "E0422 06:00:01.000000 1 a.go:1] boom\n"
    )
    output = klaxon.run("explain", "--rules=a.yaml", "A", "-", stdin=log).stdout
    assert "1 event matched, but its `unless` on stopping dropped it." in output
