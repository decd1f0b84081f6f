"""The `certificates` source, and the certificate that a probe is served."""

import ctypes
import json
import os
import subprocess

import pytest
from support.receivers import Authority, Receiver

IN_OPEN = 0x20


def make(path, days, subject=None):
    """A certificate, and its key beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes".split()
    command += ["-days", str(days), "-subj", f"/CN={subject or path.stem}"]
    command += ["-out", path, "-keyout", path.with_suffix(".key")]
    subprocess.run(command, check=True, capture_output=True)
    return path


@pytest.fixture
def pki(scene):
    return scene.directory / "pki"


@pytest.fixture
def doctor(scene, klaxon):
    def run(path, status, **keys):
        config = scene.config(sources=[{"certificates": str(path), **keys}])
        klaxon.write("doctor.yaml", json.dumps(config))
        return " ".join(klaxon.run("doctor", "--config=doctor.yaml", status=status).stdout.split())

    return run


def test_the_first_to_expire_is_named_with_its_renewal(scene, pki):
    make(pki / "ca.crt", 3650)
    make(pki / "apiserver.crt", 10)
    make(pki / "etcd/peer.crt", 1)
    with scene.daemon(sources=[{"certificates": "pki"}], builtin_rules=True) as daemon:
        daemon.wait_for(lambda: len(daemon.alerts()) == 2, "both tiers")
    texts = {a["labels"]["severity"]: a["annotations"]["description"] for a in daemon.alerts()}
    assert texts["critical"].startswith("pki/etcd/peer.crt (CN=peer) is valid for ")
    assert "kubeadm certs renew" in texts["critical"] and "apiserver.crt" not in texts["critical"]
    assert texts["warning"].endswith("due: pki/apiserver.crt, pki/etcd/peer.crt.")


def test_a_glob_reaches_any_depth(pki, doctor):
    make(pki / "a.crt", 100)
    make(pki / "etcd/peers/b.crt", 100)
    assert "2 read" in doctor(pki / "**/*.crt", status=0)


@pytest.mark.parametrize("pattern", ["", "*"])
def test_no_key_is_opened(pki, doctor, pattern):
    make(pki / "a.crt", 100)
    keys = [pki / "a.key", pki / "b-key.pem", pki / "sub/with-its-own.pem"]
    (pki / "sub").mkdir()
    for copy in keys[1:]:
        copy.write_bytes(keys[0].read_bytes())
    (pki / "link.crt").symlink_to("a.key")

    libc = ctypes.CDLL(None)
    watcher = libc.inotify_init1(os.O_NONBLOCK)
    with open(watcher, "rb", buffering=0) as opened:
        for key in keys:
            assert libc.inotify_add_watch(watcher, bytes(key), IN_OPEN) > 0
        assert "1 read" in doctor(pki / pattern, status=0)
        assert opened.read(4096) is None
        keys[0].read_bytes()
        assert opened.read(4096)


def test_a_bundle_counts_by_the_first_to_expire_that_is_not_replaced(scene, pki):
    parts = [make(pki / "old.crt", 1, "ca"), make(pki / "new.crt", 900, "ca")]
    parts.append(make(pki / "leaf.crt", 9))
    text = "A title\n" + "".join(part.read_text() for part in parts)
    (pki / "bundle.pem").write_text(text.replace("\n", "\r\n"))
    with scene.daemon(sources=[{"certificates": "pki/*.pem"}], builtin_rules=True) as daemon:
        daemon.wait_for_alert("CertificateExpiring")
        [alert] = daemon.firing()
    assert "(CN=leaf)" in alert["annotations"]["description"]


def test_what_is_missing_or_no_certificate_is_reported(pki, doctor):
    assert "no certificate is there" in doctor(pki, status=1)
    doctor(pki, status=0, optional=True)
    make(pki / "good.crt", 100)
    (pki / "bad.crt").write_text("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
    assert "bad.crt: is not a certificate in PEM form" in doctor(pki, status=1, optional=True)


def test_a_probe_gives_the_certificate_that_it_is_served(scene, pki):
    authority = Authority(pki)
    with Receiver(tls=authority.server()) as server:
        probe = {"url": f"{server.origin}/readyz", "ca_file": str(authority.ca)}
        with scene.daemon(sources=[{"probe": probe}], builtin_rules=True) as daemon:
            alert = daemon.wait_for_alert("CertificateExpiring")
    assert alert["annotations"]["description"].startswith(f"{probe['url']} (CN=server)")
