import pytest

from tests.web.browser import CHROMIUM, DRIVER, Served, open_browser, set_screen


@pytest.fixture(scope="session")
def _chromium(tmp_path_factory):
    if not (CHROMIUM and DRIVER):
        pytest.skip("needs chromium and chromedriver on PATH")
    browser = open_browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.quit()


@pytest.fixture
def browser(_chromium):
    """A script's error, or anything that the page's policy had to block, fails the test."""
    set_screen(_chromium, 1280, 720)
    yield _chromium
    _chromium.get("about:blank")
    assert [line for line in _chromium.get_log("browser") if line["source"] != "network"] == []


@pytest.fixture
def served():
    served = Served()
    yield served
    served.stop()
