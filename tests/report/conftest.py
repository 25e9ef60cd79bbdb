import pytest

from tests.web.programs import chromium_running


@pytest.fixture(scope="module")
def browser():
    with chromium_running() as launched:
        yield launched


@pytest.fixture
def opened(browser):
    """Opens a report's page, offline, on a narrow phone unless a width is given."""
    contexts = []

    def open_page(reports, width=320, height=640, **options):
        viewport = {"width": width, "height": height}
        contexts.append(browser.new_context(viewport=viewport, offline=True, **options))
        page = contexts[-1].new_page()
        page.goto((reports / "index.html").as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
