"""Support bundles as a whole. tests/unit/input/discover has the layouts."""

import json

from support.lines import failing_open, klog

OUTAGE = "".join(failing_open(second) for second in range(3))
ETCD = '{"level":"info","ts":"%s","caller":"a/b.go:1","msg":"a"}\n'


def write_pod(klaxon, namespace, pod, container, text):
    klaxon.write(f"bundle/podlogs/{namespace}/{pod}/logs/{container}.txt", text)


def write_outage(klaxon, text=OUTAGE):
    write_pod(klaxon, "kube-system", "kube-apiserver-cp-1", "kube-apiserver", text)


def starts(klaxon, *flags):
    return [alert["starts_at"][:10] for alert in klaxon.json("scan", "bundle", *flags)]


def test_an_alert_names_the_node_and_no_sidecar_raises_one(klaxon):
    write_outage(klaxon)
    write_pod(klaxon, "kube-system", "kube-apiserver-cp-1", "kube-apiserver-cert-syncer", OUTAGE)
    write_pod(klaxon, "calico", "calico-api-7d9f-x2x", "apiserver", OUTAGE)
    (alert,) = klaxon.json("scan", "bundle")
    assert (alert["labels"]["component"], alert["labels"]["node"]) == ("kube-apiserver", "cp-1")
    assert "2 logs of other workloads" in klaxon.run("scan", "bundle").stdout


def test_a_control_plane_log_that_could_not_be_fetched_is_named(klaxon):
    write_outage(klaxon)
    refusal = "Error from server: dial tcp 192.0.2.2:10250: no route to host\n"
    write_pod(klaxon, "kube-system", "kube-apiserver-cp-2", "kube-apiserver", refusal)
    write_pod(klaxon, "shop", "web-0", "web", refusal)
    (warning,) = klaxon.run("scan", "bundle").stderr.splitlines()
    assert "kube-apiserver-cp-2" in warning and "holds no log records" in warning


def section(name, text):
    return f"==> {name} [0123456789ab] <==\n{text}\n"


def test_no_alert_ends_after_the_last_record_of_a_log_in_sections(klaxon):
    minutes = "".join(klog(second, "tick") for second in range(0, 240, 10))
    others = ["kube-scheduler", "kube-controller-manager", "kube-proxy", "etcd"]
    text = section("kube-apiserver", OUTAGE + minutes)
    text += "".join(section(name, minutes) for name in others * 2)
    (alert,) = klaxon.json("scan", klaxon.write("minikube.txt", text))
    assert alert["ends_at"] is None


def test_a_section_names_its_component_whatever_the_file_is_called(klaxon):
    klaxon.write("my.yaml", "rules: [{alert: Tick, event: log}]")
    log = klaxon.write("kube-apiserver.log", section("kube-scheduler", klog(0, "tick")))
    (alert,) = klaxon.json("scan", "--rules=my.yaml", log)
    assert alert["labels"]["component"] == "kube-scheduler"


def test_other_workloads_are_read_for_a_users_rule_and_for_queries(klaxon):
    write_pod(klaxon, "shop", "web-0", "web", klog(0, "out of stock"))
    assert klaxon.json("scan", "bundle") == []
    assert [event["message"] for event in klaxon.json("events", "bundle")] == ["out of stock"]

    klaxon.write("my.yaml", "rules: [{alert: Stock, event: log, where: message contains 'stock'}]")
    (alert,) = klaxon.json("scan", "--rules", "my.yaml", "bundle")
    assert alert["labels"]["pod"] == "web-0"


def test_a_workload_that_the_user_adds_to_the_control_plane_is_read(klaxon):
    write_pod(klaxon, "tenant", "api-0", "api", OUTAGE)
    klaxon.write("my.yaml", "control_plane: [component == 'api']")
    assert len(klaxon.json("scan", "--rules", "my.yaml", "bundle")) == 1


def test_the_year_comes_from_the_bundles_other_logs(klaxon):
    write_outage(klaxon)
    write_pod(klaxon, "kube-system", "etcd-cp-1", "etcd", ETCD % "2021-04-01T00:00:00Z")
    assert starts(klaxon) == ["2021-04-22"]
    assert "year assumed" not in klaxon.run("scan", "bundle").stdout
    assert starts(klaxon, "--year", "2019") == ["2019-04-22"]


def test_the_year_is_shared_across_new_year_and_by_other_workloads(klaxon):
    write_outage(klaxon, OUTAGE.replace("W0422", "W1230"))
    write_pod(klaxon, "shop", "web-0", "web", ETCD % "2022-01-02T00:00:00Z")
    assert starts(klaxon) == ["2021-12-30"]


def test_last_words_that_a_dumps_objects_quote_are_no_log(klaxon):
    pod = {"metadata": {"name": "web-0"}, "status": {"message": klog(0, "boom", "F")}}
    section = "logs for container kube-apiserver of pod kube-system/kube-apiserver-cp-1 ====\n"
    objects = json.dumps({"kind": "PodList", "apiVersion": "v1", "items": [pod]}, indent=4)
    dump = f"{objects}\n==== START {section}{OUTAGE}==== END {section}{objects}\n"
    alerts = klaxon.json("scan", "-", stdin=dump)
    assert [alert["labels"]["alertname"] for alert in alerts] == ["WebhookFailingOpen"]


def test_what_is_odd_in_another_workloads_log_is_no_warning(klaxon):
    def dump(container, text):
        section = f"logs for container {container} of pod kube-system/{container}-cp-1 ====\n"
        klaxon.write(f"dump/{container}/logs.txt", f"==== START {section}{text}==== END {section}")

    backwards = klog(3600, "late") + klog(0, "early") + klog(1, "early")
    dump("kube-apiserver", backwards)
    dump("kube-flannel", backwards)
    warnings = klaxon.run("scan", "dump").stderr
    assert (
        "kube-apiserver/logs.txt: times that its clock goes back" in warnings
        and "flannel" not in warnings
    )
