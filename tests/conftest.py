"""Fixtures of the tests that run the real binary, which $KLAXON names."""

import pytest
from support.program import Klaxon


@pytest.fixture
def klaxon(tmp_path):
    return Klaxon(tmp_path)
