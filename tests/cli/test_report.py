"""The text report of klaxon scan: incidents first, and short enough to read."""

import re

from support.lines import failing_open, klog, pod_log, started

RULES = """
causes:
  - {cause: Disk, explains: [Store]}
  - {cause: Store, explains: [Server]}
rules:
  - alert: Disk
    event: log
    where: message == "disk"
    labels: {severity: warning}
    annotations: {summary: The disk is slow, description: Look at the disk.}
  - {alert: Store, event: log, where: message == "store", labels: {severity: warning}}
  - alert: Server
    event: log
    where: message == "server"
    labels: {severity: critical}
    annotations: {summary: Requests fail}
  - {alert: Other, event: log, where: message == "other", labels: {severity: warning}}
  - {alert: Note, event: log, where: message == "note", labels: {severity: info}}
  - {alert: Lasting, event: log, where: message == "once", persists: {for: 1m, gap: 1m}}
"""


def report_of(klaxon, logs):
    for node, lines in logs.items():
        log = "".join(klog(second, message) for second, message in lines)
        klaxon.write(pod_log(node, "kube-apiserver"), log + klog(40_000, "the end"))
    flags = ["--no-builtin-rules", "--rules", klaxon.write("r.yaml", RULES), "--year", "2026"]
    return klaxon.run("scan", *flags, "cp-*").stdout


def test_the_gravest_incident_leads_with_its_chain(klaxon):
    report = report_of(
        klaxon,
        {
            "cp-1": [(0, "note"), (1, "other"), (600, "server"), (610, "store"), (620, "disk")],
            "cp-2": [(630, "server"), (5000, "once")],
        },
    )
    assert report.split("\nRead\n")[0].splitlines() == [
        "3 incidents: 1 critical, 1 warning, 1 info",
        "",
        "  critical  The disk is slow on cp-1",
        "            2026-04-22 06:10:00 to 06:10:30 (30s); 1 of 2 nodes",
        "            Effect: Requests fail",
        "            Look at the disk.",
        "            > disk",
        "            Disk -> Store -> Server (2 nodes)",
        "",
        "  warning   Other on cp-1",
        "            2026-04-22 06:00:01; 1 of 2 nodes",
        "            > other",
        "            Other",
        "",
        "  info      2026-04-22 06:00:00  Note on cp-1",
    ]


def test_a_fault_that_comes_again_is_listed_once(klaxon):
    report = report_of(klaxon, {"cp-1": [(hour * 3600, "other") for hour in (0, 2, 4)]})
    assert report.startswith("3 incidents") and report.count("Other on cp-1") == 1
    words = " ".join(report.split())
    assert "the longest of 3, which began from 2026-04-22 06:00:00 to 2026-04-22 10:00:00" in words


def test_the_longest_time_stands_for_a_fault_that_comes_again(klaxon):
    seconds = [0, 7200, 7230, 7260, 14400]
    report = report_of(klaxon, {"cp-1": [(second, "other") for second in seconds]})
    assert "Other on cp-1 2026-04-22 08:00:00 to 08:01:00 (1m)" in " ".join(report.split())


def test_many_logs_are_summed_up_and_each_cure_is_given_once(klaxon):
    for n in range(30):
        log = ("stray words\n" if n == 7 else "") + started(0, "v1.34.3") + failing_open(1)
        klaxon.write(pod_log(f"cp-{n}", "kube-apiserver"), log)
    klaxon.write(pod_log("cp-0", "etcd"), '{"level":"info","ts":"2026-04-22T06:00:00Z","msg":"a"}')
    report = klaxon.run("scan", "cp-*").stdout
    words = " ".join(report.split())
    assert len(report.splitlines()) < 45 and words.count("--vmodule=trace=2") == 1
    assert "in kube-apiserver on cp-0" in words
    assert re.search(r"in 30 files \(1 not understood\).*line 1 of kube-apiserver on cp-7", words)


def test_incidents_and_alerts_exclude_each_other(klaxon):
    done = klaxon.run("scan", "--incidents", "--alerts", "-", stdin=klog(0, "a"), status=2)
    assert "not both" in done.stderr
