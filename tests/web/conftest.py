"""Real exports on a plain static host, and real Chromium at two widths."""

from __future__ import annotations

import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

from pipeline._cli.app import run
from tests.web.game_page import PATIENCE, GamePage
from tests.web.programs import QUIET, find_chromium
from tests.web.site import Site

# Its deals never change, and each of its packs has several.
STORED_RUN = Path(__file__).parents[1] / "factory" / "stored_runs" / "format-1"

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
        .card svg { display: none !important }`);
    document.adoptedStyleSheets = [sheet];
    const { replaceChildren } = Element.prototype;
    Element.prototype.replaceChildren = function (...children) {
        const isCard = this.classList.contains('card');
        replaceChildren.apply(this, isCard ? [children[0].cloneNode()] : children);
    };
}"""

# Chromium would spend much of the time on new processes and on its own address bar. The list
# takes the place of Playwright's, so it repeats those that would reach for the network.
FEW_PROCESSES = [
    "--disable-site-isolation-trials",
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument,BackForwardCache,"
    "SpareRendererForSitePerProcess,PaintHolding,Translate,OptimizationHints,MediaRouter,"
    "DialMediaRouteProvider,HttpsUpgrades",
]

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
    return shutil.copytree(STORED_RUN, tmp_path_factory.mktemp("web") / "data")


@pytest.fixture(scope="session")
def publish(web_data, host):
    """Exports a data folder into a new subfolder of the host, or over an earlier site."""

    def export(*options, data=web_data, over=None):
        name = over.folder.name if over else f"site-{len(list(host.folder.iterdir()))}"
        places = ["--data", str(data), "--out", str(host.folder / name)]
        with pytest.MonkeyPatch.context() as patch:
            # The store is small, so its files are made smaller still to have several of each.
            patch.setattr("pipeline._export.web_data._CHUNK_SIZE", 3)
            patch.setattr("pipeline._export.web_data._IDS_A_FILE", 10)
            assert run(["export", "--format", "web", *places, *options]) == 0
        (host.folder / name / "blank.html").write_text('<link rel="icon" href="icon.svg">')
        return Site(host.folder / name, f"{host.url}/{name}/")

    return export


@pytest.fixture(scope="session")
def site(publish):
    return publish("--calendar", "2031-01-30")


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        chromium = find_chromium(driver)
        assert chromium, "no Chromium: `make test` installs one, or set CRESCENT_CHROMIUM"
        launched = driver.chromium.launch(executable_path=chromium, args=QUIET + FEW_PROCESSES)
        yield launched
        launched.close()


@pytest.fixture(scope="module")
def drawn():
    """Whether faces and shadows are drawn. A module that looks at them overrides this."""
    return False


def new_profile(browser, site, device, drawn=True, offline_copy=False, **options):
    settings = {"locale": "en-GB", **LITTLE_DRAWING, **DEVICES[device], **options}
    context = browser.new_context(**settings)
    if not offline_copy:
        context.add_init_script("delete Navigator.prototype.serviceWorker")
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


@pytest.fixture(scope="module")
def shared_page(browser, site, drawn):
    """A new profile costs more than most tests do, so they share one for each device."""
    return cache(partial(new_profile, browser, site, drawn=drawn))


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
