import json
import subprocess

import pytest
from support.cluster import KUBE_BINS, Cluster
from support.program import wait_for


class Kubernetes:
    """A real API server, and the real tools pointed at it."""

    def __init__(self, cluster):
        self.cluster = cluster
        self.kubeconfig = cluster.directory / "kubeconfig"
        server = {"server": cluster.url, "certificate-authority": str(cluster.certificate)}
        config = {
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "admin", "user": {"token": cluster.token}}],
        }
        self.kubeconfig.write_text(json.dumps(config))
        self.kubeconfig.chmod(0o600)

    def run(self, tool, *arguments, status=0):
        environment = {"KUBECONFIG": self.kubeconfig, "HOME": self.cluster.directory}
        command = [self.cluster.binaries / tool, *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def accepts_pod(self, pod):
        """A DaemonSet's template is checked less strictly than a pod."""
        path = "/api/v1/namespaces/kube-system/pods?dryRun=All&fieldValidation=Strict"
        pod = {**pod, "metadata": {**pod.get("metadata", {}), "name": "trial"}}
        return self.cluster.request("POST", path, pod) == 201


@pytest.fixture(scope="session")
def kubernetes(tmp_path_factory):
    if not KUBE_BINS:
        pytest.skip("KLAXON_KUBE_BIN names no directory with kube-apiserver, kubeadm and helm")
    with Cluster(tmp_path_factory.mktemp("kubernetes") / "cluster", KUBE_BINS[-1]) as cluster:
        namespace = "/api/v1/namespaces/kube-system"
        wait_for(lambda: cluster.request("GET", namespace) == 200, "kube-system")
        cluster.create(f"{namespace}/serviceaccounts", "default")
        yield Kubernetes(cluster)
