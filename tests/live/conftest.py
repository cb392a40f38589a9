import pytest

from tests.support.brokers import Mosquitto
from tests.support.night import Night


@pytest.fixture
def night(tmp_path):
    with Night(tmp_path) as night:
        yield night


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path / "mosquitto") as broker:
        yield broker
