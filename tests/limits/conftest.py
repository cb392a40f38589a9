import pytest

from tests.support.brokers import Mosquitto, needs_mosquitto
from tests.support.night import Night


@pytest.fixture
def night(stack, tmp_path):
    return stack.enter_context(Night(tmp_path))


@pytest.fixture(params=["embedded", pytest.param("mosquitto", marks=needs_mosquitto)])
def broker_flags(request, stack, tmp_path):
    if request.param == "embedded":
        return ()
    return "--broker", stack.enter_context(Mosquitto(tmp_path / "mosquitto")).address
