import os
import subprocess
from pathlib import Path

import pytest
from support.faults import Faults


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "shim.so"
    flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", "-shared", "-fPIC"]
    source = Path(__file__).with_name("shim.c")
    subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", library, "-ldl"], check=True)
    return library


@pytest.fixture(params=["memory", "disk", "lasting disk"])
def faults(request, shim, tmp_path_factory):
    return Faults(shim, request.param, tmp_path_factory.mktemp("faults") / "census")
