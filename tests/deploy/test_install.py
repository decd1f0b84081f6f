"""cmake --install, of the build that holds the binary under test."""

import subprocess

from support.program import BINARY


def test_a_prefix_gets_a_unit_that_names_its_own_binary(tmp_path):
    install = ["cmake", "--install", BINARY.parent, "--prefix", "relative"]
    subprocess.run(install, cwd=tmp_path, check=True)
    prefix = tmp_path / "relative"

    unit = (prefix / "lib/systemd/system/klaxon.service").read_text()
    assert f"ExecStart={prefix}/bin/klaxon watch" in unit
    subprocess.run(
        [prefix / "bin/klaxon", "check", prefix / "share/klaxon/klaxon.yaml"], check=True
    )
    assert ".TH KLAXON" in (prefix / "share/man/man1/klaxon.1").read_text()
    manifest = (BINARY.parent / "install_manifest.txt").read_text().splitlines()
    assert all(path.startswith(str(prefix)) for path in manifest)
