import pytest
from support.receivers import Receiver
from support.scenario import Scene


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


@pytest.fixture
def receiver():
    with Receiver() as mock:
        yield mock
