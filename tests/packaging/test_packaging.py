"""The image, the .deb and a fresh clone, each in a clean Debian root. Slow, and only for root."""

import os
import shutil
import subprocess

import pytest
from support.alertmanager import Alertmanager
from support.lines import failing_open, stamp
from support.program import BINARY, ROOT, free_port, wait_for
from support.receivers import Authority

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="builds and enters root file systems")

OUTAGE = "".join(f"{stamp(second)} stderr F {failing_open(second)}" for second in range(3))

# Run in a mount namespace of its own, so that the mounts end with it.
ENTER_READ_ONLY = """
root=$1 data=$2 user=$3; shift 3
mount --bind "$root" "$root" && mount -o remount,bind,ro "$root"
mount --bind "$data" "$root/var/lib/klaxon"
exec chroot --userspec="$user" --groups=0 "$root" "$@"
"""


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout.strip()


def run_in(root, command):
    """A small Debian has no `mount`, so /proc is mounted for it."""
    return run("unshare", f"--root={root}", "--mount-proc", "sh", "-c", command)


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    archive = tmp_path_factory.mktemp("debian") / "bookworm.tar"
    run("mmdebstrap", "--variant=apt", "bookworm", archive)
    return archive


@pytest.fixture
def clean_root(debian, tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    run("tar", "-xf", debian, "-C", root)
    (root / "srv/outage.log").write_text(OUTAGE)
    yield root
    shutil.rmtree(root)


def test_the_image_runs_unprivileged_and_delivers_over_https(debian, tmp_path):
    def buildah(*arguments):
        storage = [
            f"--root={tmp_path}/storage",
            f"--runroot={tmp_path}/run",
            "--storage-driver=vfs",
        ]
        return run("buildah", *storage, *arguments)

    base = buildah("from", "scratch")
    buildah("add", base, debian, "/")
    buildah("commit", base, "localhost/debian")
    buildah(
        "build", "--isolation=chroot", "--build-arg=BASE=localhost/debian", "-t", "klaxon", ROOT
    )
    user = buildah("inspect", "--type=image", "--format={{.OCIv1.Config.User}}", "klaxon")
    root = buildah("mount", buildah("from", "--pull-never", "localhost/klaxon"))
    size = int(run("du", "-sb", root).split()[0])
    print(f"the image holds {size / 1e6:.1f} MB")
    assert size <= 25e6 and user == "65532:0"

    data = tmp_path / "data"
    (data / "state").mkdir(parents=True)
    os.chown(data / "state", 65532, 0)
    (data / "0.log").write_text(OUTAGE)
    (data / "0.log").chmod(0o640)
    (data / "utf-16.txt").write_text(OUTAGE, encoding="utf-16")
    enter = [
        "unshare",
        "-m",
        "sh",
        "-ec",
        ENTER_READ_ONLY,
        "sh",
        root,
        data,
        user,
        "/usr/bin/klaxon",
    ]
    assert "WebhookFailingOpen" in run(*enter, "scan", "/var/lib/klaxon/utf-16.txt")

    authority = Authority(tmp_path / "authority")
    shutil.copy(authority.ca, data / "ca.crt")
    with Alertmanager(tmp_path / "alertmanager", authority=authority) as alertmanager:
        (data / "klaxon.yaml").write_text(
            f"sources: [{{path: 0.log}}]\nstate_dir: state\nlisten: 127.0.0.1:{free_port()}\n"
            f"receivers: [{{alertmanager: {{urls: ['{alertmanager.url}'], ca_file: ca.crt}}}}]\n"
        )
        with subprocess.Popen([*enter, "watch", "--config=/var/lib/klaxon/klaxon.yaml"]) as daemon:
            try:
                wait_for(lambda: alertmanager.notified("firing", "WebhookFailingOpen"), "a page")
            finally:
                daemon.terminate()
    assert daemon.returncode == 0 and alertmanager.url.startswith("https:")
    assert any(path.stat().st_size for path in (data / "state").iterdir())


def test_the_package_installs_scans_and_is_removed(clean_root):
    run("cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-B", clean_root / "tmp")
    run_in(clean_root, "apt-get update")
    run_in(clean_root, "apt-get install -y --no-install-recommends /tmp/klaxon_*.deb systemd")

    assert "WebhookFailingOpen" in run_in(clean_root, "klaxon scan /srv/outage.log")
    run_in(clean_root, "klaxon check /etc/klaxon/klaxon.yaml")
    unit = clean_root / "usr/lib/systemd/system/klaxon.service"
    assert "ExecStart=/usr/bin/klaxon watch" in unit.read_text()
    listing = run_in(clean_root, "dpkg -L klaxon")
    for part in ("man1/klaxon.1", "completions/klaxon", "schemas/rules.schema.json"):
        assert part in listing
    assert not run_in(clean_root, "systemd-analyze verify --man=no klaxon.service 2>&1")

    run_in(clean_root, "apt-get purge -y klaxon")
    assert not unit.exists() and not (clean_root / "etc/klaxon").exists()


def test_a_clone_builds_with_the_readmes_command(clean_root):
    run("git", "clone", ROOT.as_uri(), clean_root / "klaxon")
    assert "KubeSystemNamespaceMissing" in run_in(clean_root, "/klaxon/scripts/demo.sh")
    assert "WebhookFailingOpen" in run_in(clean_root, "/klaxon/build/klaxon scan /srv/outage.log")
