"""A stock Firefox, driven over WebDriver BiDi. Playwright works only with its own builds of it."""

import json
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.web.game_page import GamePage

_SECONDS = 120
_PREFERENCES = {
    # It would otherwise call its maker's servers. The tests' host needs no name.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "intl.accept_languages": "en-GB",
    "ui.prefersReducedMotion": 1,
    "browser.download.alwaysOpenPanel": False,
    # Each process costs more than a test does.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
}


def wait_for(result):
    deadline = time.monotonic() + _SECONDS
    while not (found := result()):
        assert time.monotonic() < deadline, "Firefox took too long"
        time.sleep(0.05)
    return found


@contextmanager
def running_firefox(program, profile):
    wanted = _PREFERENCES | {"browser.download.dir": str(profile), "browser.download.folderList": 2}
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in wanted.items())
    (profile / "user.js").write_text("".join(lines))
    options = ["--headless", "--no-remote", "--remote-debugging-port", "0", "--profile", profile]
    announcement = profile / "WebDriverBiDiServer.json"
    with subprocess.Popen([program, *options, "about:blank"]) as process:
        try:
            text = wait_for(lambda: announcement.exists() and announcement.read_text())
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(text))
            with connect(address, proxy=None, open_timeout=_SECONDS, ping_interval=None) as socket:
                yield Firefox(socket, downloads=profile)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, socket, downloads):
        self._socket, self._ids, self.downloads = socket, count(), downloads
        self.log = []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **parameters):
        asked = next(self._ids)
        self._socket.send(json.dumps({"id": asked, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(_SECONDS)))["type"] == "event":
            self.log.append(message["params"]["text"])
        assert (message["type"], message["id"]) == ("success", asked), message
        return message["result"]


class Tab:
    """As much of Playwright's page, and of its mouse, as `GamePage` needs to play."""

    def __init__(self, firefox):
        self.firefox, self.mouse = firefox, self
        self._context = firefox.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", viewport={"width": 1280, "height": 720})

    def send(self, method, **parameters):
        return self.firefox.send(method, context=self._context, **parameters)

    def goto(self, url):
        self.send("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", wait="complete")

    def evaluate(self, function, argument=None):
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        target = {"context": self._context}
        done = self.firefox.send(
            "script.evaluate", expression=call, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return json.loads(done["result"]["value"])

    def text_content(self, selector):
        return self.evaluate("(selector) => document.querySelector(selector).textContent", selector)

    def press_keys(self, *keys, held_for=1):
        kinds = [*held_for * ["keyDown"], "keyUp"]
        strokes = [{"type": kind, "value": key} for key in keys for kind in kinds]
        self.send("input.performActions", actions=[{"type": "key", "id": "k", "actions": strokes}])

    def click(self, x, y, times=1):
        self._point(_move_to(x, y), *times * [_DOWN, _UP])

    def move(self, x, y):
        self._point(_move_to(x, y))

    def down(self):
        self._point(_DOWN)

    def up(self):
        self._point(_UP)

    def _point(self, *steps):
        self.send(
            "input.performActions", actions=[{"type": "pointer", "id": "m", "actions": steps}]
        )


_DOWN, _UP = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))


def _move_to(x, y):
    return {"type": "pointerMove", "x": round(x), "y": round(y)}


class FirefoxGame(GamePage):
    def __init__(self, firefox, site):
        self.page, self.site, self.touch = Tab(firefox), site, False

    def wait_to_see(self, selector):
        self.wait_until("(shown) => document.querySelector(shown)?.checkVisibility()", selector)

    def wait_for_text(self, selector, text):
        wait_for(lambda: text in self.page.text_content(selector))

    def wait_for_cards(self):
        self.wait_until("() => document.querySelectorAll('.card').length === 104")

    def press(self, selector):
        self.wait_to_see(f"{selector}:not(:disabled)")
        self.tap(selector)
