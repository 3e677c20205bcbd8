import pytest
from driving import chromium, dashboard, open_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        if started is None:
            pytest.skip("needs chromium on the PATH")
        yield started


@pytest.fixture(scope="module")
def url(browser, shared_home):
    with dashboard("--data", "sample") as address:
        yield address


@pytest.fixture
def page(browser):
    with open_page(browser) as (opened, faults):
        yield opened
        assert not faults
