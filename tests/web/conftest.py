"""Real exports on a plain static host, and real Chromium at two widths."""

from __future__ import annotations

import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from pipeline import export
from tests.web.game_page import PATIENCE, GamePage
from tests.web.programs import chromium_running
from tests.web.site import OLD_DATA, Site, cut_small

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True},
}

# With no graphics card, drawing is most of what these tests cost. The layout is the same.
LITTLE_DRAWING = {"reduced_motion": "reduce", "device_scale_factor": 0.5}
NO_PICTURES = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`
        * { box-shadow: none !important; filter: none !important; will-change: auto !important }
        body, .card { background-image: none !important }
        html, dialog, ::backdrop { opacity: 0 !important }
        .card svg { display: none !important }`);
    document.adoptedStyleSheets = [sheet];
    const { replaceChildren } = Element.prototype;
    Element.prototype.replaceChildren = function (...children) {
        const isCard = this.classList.contains('card');
        replaceChildren.apply(this, isCard ? [children[0].cloneNode()] : children);
    };
}"""

# A request is under way until its answer has been read.
COUNT_REQUESTS = """{
    window.asking = 0;
    const counted = (ask) => function (...given) {
        asking++;
        return ask.apply(this, given).finally(() => asking--);
    };
    window.fetch = counted(fetch);
    Response.prototype.json = counted(Response.prototype.json);
}"""

expect.set_options(timeout=PATIENCE * 1000)


class Host(NamedTuple):
    folder: Path
    url: str
    is_down: threading.Event
    # Requests for chunks wait while a test holds it.
    gate: threading.Lock


class CachedFiles(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        # Dates go by whole seconds, and two exports may fall within one.
        del self.headers["If-Modified-Since"]
        if "/packs/" in self.path:
            with self.server.gate:
                pass
        if self.server.is_down.is_set():
            self.close_connection = True
        else:
            super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *_):
        pass


class StaticHost(ThreadingHTTPServer):
    # A page asks for all its modules at once, and a connection that finds no room waits a second.
    request_queue_size = 64


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    with StaticHost(("127.0.0.1", 0), partial(CachedFiles, directory=folder)) as server:
        server.is_down, server.gate = threading.Event(), threading.Lock()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Host(folder, f"http://127.0.0.1:{server.server_port}", server.is_down, server.gate)
        server.shutdown()


@pytest.fixture(scope="session")
def web_data(tmp_path_factory):
    """The data folder of the exports. Tests must not change it."""
    return shutil.copytree(OLD_DATA, tmp_path_factory.mktemp("web") / "data")


@pytest.fixture(scope="session")
def exported(tmp_path_factory, web_data):
    """The folder of a web export, made once for each set of options. Tests must not change it."""

    @cache
    def make(data=web_data, **options):
        folder = tmp_path_factory.mktemp("export")
        # A data folder keeps the numbers and dates of its first export.
        export(shutil.copytree(data, folder / "data"), folder / "site", format="web", **options)
        cut_small(folder / "site")
        return folder / "site"

    return make


@pytest.fixture(scope="session")
def publish(exported, host):
    """Uploads an export into a new subfolder of the host, or over an earlier site."""

    def upload(over=None, **options):
        name = over.folder.name if over else f"site-{len(list(host.folder.iterdir()))}"
        folder = host.folder / name
        shutil.rmtree(folder / "data", ignore_errors=True)
        shutil.copytree(exported(**options), folder, dirs_exist_ok=True)
        (folder / "blank.html").write_text('<link rel="icon" href="icon.svg">')
        return Site(folder, f"{host.url}/{name}/")

    return upload


@pytest.fixture(scope="session")
def site(publish):
    """Its calendar is over, so a test that sets no date meets no deal of the day, on any day."""
    return publish(calendar="2020-01-30")


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="package")
def browser():
    with chromium_running() as launched:
        yield launched


@pytest.fixture(scope="module")
def drawn():
    """Whether anything is drawn. A module that looks at them overrides this."""
    return False


def new_profile(browser, site, device, drawn=True, offline_copy=False, **options):
    settings = {"locale": "en-GB", **LITTLE_DRAWING, **DEVICES[device], **options}
    context = browser.new_context(**settings)
    if not offline_copy:
        context.add_init_script("delete Navigator.prototype.serviceWorker")
    context.add_init_script(COUNT_REQUESTS)
    if not drawn:
        context.add_init_script(NO_PICTURES)
    return GamePage(context.new_page(), site, touch=device == "phone")


@pytest.fixture
def visit(browser, site, drawn):
    """Opens a browser profile of the test's own, to change its clock, size or language."""
    games = []

    def open_profile(device="desktop", **options):
        games.append(new_profile(browser, site, device, drawn, **options))
        return games[-1]

    yield open_profile
    for game in games:
        game.leave()
        game.page.context.close()


@pytest.fixture(scope="package")
def profiles(browser, site):
    """A new profile costs more than most tests do, so they share one for each set of options."""
    return cache(partial(new_profile, browser, site))


@pytest.fixture(scope="module")
def shared_page(profiles, drawn):
    return partial(profiles, drawn=drawn)


def lend(game, site):
    size = game.page.viewport_size
    game.site = site
    yield game
    game.leave()
    if game.page.viewport_size != size:
        game.page.set_viewport_size(size)


@pytest.fixture
def desktop(shared_page, site):
    yield from lend(shared_page("desktop"), site)


@pytest.fixture
def phone(shared_page, site):
    yield from lend(shared_page("phone"), site)


@pytest.fixture(params=DEVICES)
def game(request):
    """The test runs on each device."""
    return request.getfixturevalue(request.param)
