import pytest

from tests.simulator.seeds import remembering
from tests.simulator.world import World


@pytest.fixture
def world():
    with remembering(), World() as world:
        yield world


@pytest.fixture
def two_brokers():
    with remembering(), World(brokers=2) as world:
        yield world
