"""From a fault in a real control plane to a page from a real Alertmanager, with default rules."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.alertmanager import Alertmanager
from support.cluster import KUBE_BINS, Cluster
from support.daemon import Daemon
from support.program import wait_for

pytestmark = pytest.mark.skipif(
    not KUBE_BINS, reason="KLAXON_KUBE_BIN names no directory with kube-apiserver"
)

CONFIGMAPS = "/api/v1/namespaces/default/configmaps"
ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles"
STALL_SECONDS = 3


def lose_kube_system(cluster):
    """Deletes it, with a broken webhook in the way of the controller that would recreate it."""
    cluster.add_dead_webhook("guard.example.com", "namespaces", "Fail")
    trial = ("POST", "/api/v1/namespaces?dryRun=All", {"metadata": {"name": "trial"}})
    wait_for(lambda: cluster.request(*trial) == 500, "the webhook to take effect")
    cluster.delete_from_etcd("/registry/namespaces/kube-system")
    cluster.delete_from_etcd("/registry/leases/kube-system/")


def fail_open_three_times(cluster):
    def admit_one():
        assert cluster.request("POST", CONFIGMAPS, {"metadata": {"generateName": "app-"}}) == 201
        return cluster.apiserver_log.read_text().count("failing open policy.example.com") >= 3

    cluster.add_dead_webhook("policy.example.com", "configmaps", "Ignore")
    wait_for(admit_one, "three calls to fail open")


def stall_a_write(cluster):
    """The object has no namespace, so admission reads nothing: the transaction is what waits."""
    with ThreadPoolExecutor(1) as client:
        with cluster.etcd_frozen():
            write = client.submit(cluster.create, ROLES, "stalled")
            time.sleep(STALL_SECONDS)
        write.result()


def page(alertmanager, name, seconds=60):
    return wait_for(lambda: alertmanager.notified("firing", name), f"a page for {name}", seconds)[0]


# One test, because a server takes long to start and the namespace's grace covers the other faults.
@pytest.mark.parametrize("binaries", KUBE_BINS, ids=[path.parent.name for path in KUBE_BINS])
def test_each_founding_fault_pages(tmp_path, binaries):
    with (
        Cluster(tmp_path / "cluster", binaries, "--vmodule=trace=2") as cluster,
        Alertmanager(tmp_path / "alertmanager") as alertmanager,
        Daemon(tmp_path, cluster.apiserver_log, "--alertmanager", alertmanager.url) as daemon,
    ):
        assert [a for a in daemon.firing() if a["labels"]["severity"] == "critical"] == []
        lose_kube_system(cluster)

        fail_open_three_times(cluster)
        alert = page(alertmanager, "WebhookFailingOpen")
        assert alert["labels"]["webhook"] == "policy.example.com"
        assert alert["labels"]["component"] == "kube-apiserver"
        assert "Cause: refused" in alert["annotations"]["description"]

        stall_a_write(cluster)
        alert = page(alertmanager, "EtcdTransactionSlow")
        assert alert["labels"]["severity"] == "warning"
        assert "clusterroles" in alert["annotations"]["description"]

        # Up to 1.25 the sign comes once a minute, and the rule needs two.
        alert = page(alertmanager, "KubeSystemNamespaceMissing", seconds=180)
        assert alert["labels"]["severity"] == "critical"
        assert cluster.request("GET", "/api/v1/namespaces/kube-system") == 404
