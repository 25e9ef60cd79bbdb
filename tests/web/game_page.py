"""The game in a browser, handled as a player would: real clicks or taps where the cards lie."""

import csv
import json
import math
import re
import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from crescent_core import Position
from crescent_core.cards import card_of
from tests.web.site import saved

READ_CARDS = """() => [...document.querySelectorAll('.card')].map((element) => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return {...element.dataset, x, y, width, height};
})"""

# Each pile's cards, each foundation's top card, and the redeals left.
READ_TABLE = """() => {
    const table = {redeals: document.getElementById('redeals-left').textContent};
    const cards = [...document.querySelectorAll('.card')].map(({dataset}) => dataset);
    for (const {place, card} of cards.sort((a, b) => a.depth - b.depth)) {
        table[place] = isNaN(place) ? card : [...(table[place] ?? []), card];
    }
    return table;
}"""

CENTRE_OF = """(element) => {
    element.scrollIntoView({block: 'nearest'});
    const {x, y, width, height} = element.getBoundingClientRect();
    return {x: x + width / 2, y: y + height / 2};
}"""
CENTRE = f"(selector) => ({CENTRE_OF})(document.querySelector(selector))"

STORED_MOVES = """() => {
    const key = Object.keys(localStorage).find((name) => name.endsWith(':games'));
    return JSON.parse(localStorage[key]).value[0].moves;
}"""

FOLLOW_THE_MARKS = """() => {
    for (let marked; (marked = document.querySelector('.source, #redeal.marked')); ) marked.click();
}"""

# The game takes two taps closer than this, in pixels and in seconds, for one double tap.
SAME_SPOT, DOUBLE_TAP = 30, 0.42

FAILED_REQUEST = "Failed to load|blocked by CORS"

# Seconds. Playwright's five are too few for a busy build machine.
PATIENCE = 20


def slot(place):
    return f'.slot[data-place="{place}"]'


class GamePage:
    def __init__(self, page, site, touch):
        self.page, self.site, self.touch = page, site, touch
        self.errors, self.is_failing = [], False
        self.message = page.locator("#message")
        self.name = page.locator("#deal-name")
        self._tapped = (0, 0), 0
        self.devtools = page.context.new_cdp_session(page)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._log)

    def _log(self, entry):
        # The browser may ask for the tab's icon when the page is already gone.
        if "icon.svg" not in entry.text + entry.location["url"]:
            self.errors.append(entry.text)

    def leave(self):
        """Forget the visit, and fail if it logged anything, as a request to another host would."""
        self.page.goto("about:blank")
        self.page.unroute_all(behavior="ignoreErrors")
        origin = "/".join(self.site.url.split("/")[:3])
        wanted = {"origin": origin, "storageTypes": "local_storage,indexeddb"}
        self.devtools.send("Storage.clearDataForOrigin", wanted)
        errors, failing = self.errors, self.is_failing
        self.errors, self.is_failing = [], False
        errors = [error for error in errors if not (failing and re.search(FAILED_REQUEST, error))]
        assert errors == [], errors

    def requests(self, pattern):
        """A list that gathers the addresses of these requests from now on."""
        asked = []
        self.page.route(pattern, lambda route: (asked.append(route.request.url), route.fallback()))
        return asked

    def hold_back(self, pattern):
        """Requests that match wait. The returned function lets the first, or a later one, go on."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))

        def let_go_on(index=0):
            deadline = time.time() + PATIENCE
            while len(held) <= index and time.time() < deadline:
                self.page.wait_for_timeout(20)
            held[index].continue_()

        return let_go_on

    def fail(self, pattern):
        """Make these requests fail, until `page.unroute_all`."""
        self.is_failing = True
        self.page.route(pattern, lambda route: route.abort())

    def open(self, link=""):
        self.page.goto(f"{self.site.url}index.html{link}")
        self.wait_for_cards()

    def open_board(self, board, redeals=4):
        self.board, self.redeals = board, redeals
        self.open(f"#board={board}&redeals={redeals}")

    def open_deal(self, deal):
        self.board, self.redeals = deal["board"], deal["redeals"]
        self.open(f"#deal={deal['id']}")

    def store(self, **entries):
        """Fill the browser's storage, from a page of the site that runs no script."""
        self.page.goto(f"{self.site.url}blank.html")
        self.page.evaluate(
            "(entries) => Object.assign(localStorage, entries)",
            {
                self.storage_key(name): json.dumps({"version": 1, "value": value})
                for name, value in entries.items()
            },
        )

    def storage_key(self, name):
        return f"crescent:{urlsplit(self.site.url).path}:{name}"

    def resume(self, deal, moves, **entries):
        """Open a deal in which these moves were played on an earlier visit."""
        self.store(games=[saved(deal, moves)], **entries)
        self.open_deal(deal)

    def near_win(self, deal, **entries):
        """Resume a deal one click before its win, and return the pile to click."""
        *moves, last = deal["solution"].split()
        self.resume(deal, " ".join(moves), **entries)
        return last.split(">")[0]

    def set_date(self, date):
        self.page.clock.set_fixed_time(f"{date}T12:00:00Z")

    def stop_clock(self):
        """From now on only the test lets time pass, however busy the machine is."""
        self.page.clock.pause_at(time.time() + PATIENCE)

    def second_tab(self):
        return GamePage(self.page.context.new_page(), self.site, self.touch)

    def close(self):
        self.page.close()
        assert self.errors == []

    def copy(self, button):
        """What a button of the menu puts on the clipboard."""
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.menu(button)
        expect(self.page.locator(button)).to_have_text("Copied")
        self.press("#menu .close")
        return self.page.evaluate("navigator.clipboard.readText()")

    def menu(self, *buttons):
        for button in ("#open-menu", *buttons):
            self.press(button)

    def type_in_picker(self, text):
        if not self.page.locator("#picker").is_visible():
            self.press("#open-picker")
        self.page.fill("#find-text", text)
        self.press("#find button")

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path()

    def results(self):
        """The rows that the statistics give for download."""
        self.menu("#open-statistics")
        return list(csv.DictReader(self.download("#download-results").read_text().splitlines()))

    def figures(self, selector):
        """The numbers of the win screen or the statistics, by name."""
        return self.page.locator(f"{selector} [data-figure]").evaluate_all(
            """(all) => Object.fromEntries(all.map((figure) => [
                figure.dataset.figure,
                [...figure.querySelectorAll('dd')].map((part) => part.textContent).join(', '),
            ]))"""
        )

    def wait_until(self, condition, argument=None):
        """Unlike Playwright's own wait, it takes a condition that returns a promise."""
        deadline = time.time() + PATIENCE
        while not self.page.evaluate(condition, argument):
            assert time.time() < deadline, f"never true: {condition}"
            time.sleep(0.1)

    def wait_for_answers(self):
        """Until none of the page's requests is under way."""
        self.wait_until("() => new Promise((done) => setTimeout(() => done(!window.asking)))")

    def settle(self):
        for _ in range(3):
            self.page.evaluate("() => new Promise(requestAnimationFrame)")

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.settle()

    def reload(self):
        self.page.reload()
        self.wait_for_cards()

    def wait_for_cards(self):
        expect(self.page.locator(".card > svg")).to_have_count(104)

    def press(self, selector):
        """Like `tap`, after waiting until the element is there and can be used."""
        target = self.page.locator(selector)
        if not self.touch:
            return target.click()
        expect(target).to_be_visible()
        expect(target).to_be_enabled()
        return self.tap_at(**target.evaluate(CENTRE_OF))

    def tap(self, selector):
        self.tap_at(**self.page.evaluate(CENTRE, selector))

    def tap_at(self, x, y):
        if not self.touch:
            return self.page.mouse.click(x, y)
        self.pause_after_tap(x, y)
        self.page.touchscreen.tap(x, y)
        self._tapped = (x, y), time.time()
        return None

    def pause_after_tap(self, x, y):
        spot, when = self._tapped
        if math.dist(spot, (x, y)) < SAME_SPOT:
            time.sleep(max(0, when + DOUBLE_TAP - time.time()))

    def taps(self, *points, gap=0.15):
        """Their times are given, so they are this quick however busy the machine is."""
        time.sleep(DOUBLE_TAP + gap * len(points))
        start = time.time() - gap * len(points)
        for count, point in enumerate(points, 1):
            for is_down, after in [(True, 0), (False, 0.04)]:
                timestamp = start + gap * (count - 1) + after
                if self.touch:
                    kind = "touchStart" if is_down else "touchEnd"
                    self.finger(kind, *[point] * is_down, timestamp=timestamp)
                else:
                    kind = "mousePressed" if is_down else "mouseReleased"
                    click = {"button": "left", "clickCount": count, "timestamp": timestamp}
                    self.devtools.send("Input.dispatchMouseEvent", {"type": kind, **point, **click})
        self._tapped = (point["x"], point["y"]), time.time()

    def double_tap(self, selector, gap=0.15):
        self.taps(*2 * [self.page.evaluate(CENTRE, selector)], gap=gap)

    def slide(self, start, *steps, rest=0):
        """A finger goes down, rests for so many seconds, and moves to each offset from there."""
        self.pause_after_tap(**start)
        began = time.time()
        self.finger("touchStart", start, timestamp=began)
        time.sleep(rest)
        for count, (x, y) in enumerate(steps, 1):
            point = {"x": start["x"] + x, "y": start["y"] + y}
            self.finger("touchMove", point, timestamp=began + rest + count / 1000)

    def hold_key(self, key, repeats=5):
        for _ in range(1 + repeats):
            self.page.keyboard.down(key)
        self.page.keyboard.up(key)

    def click(self, *places):
        for place in places:
            self.tap(slot(place))

    def drag(self, source, target):
        end = self.page.evaluate(CENTRE, slot(target))
        start = self.page.evaluate(CENTRE, slot(source))
        self.hold(start, end)
        self.let_go()

    def hold(self, start, *path):
        if self.touch:
            self.finger("touchStart", start)
        else:
            self.page.mouse.move(**start)
            self.page.mouse.down()
        for point in path:
            self.finger("touchMove", point) if self.touch else self.page.mouse.move(**point)

    def let_go(self):
        self.finger("touchEnd") if self.touch else self.page.mouse.up()

    def finger(self, kind, *points, **timing):
        event = {"type": kind, "touchPoints": points, **timing}
        self.devtools.send("Input.dispatchTouchEvent", event)

    def key(self, key, code):
        """A key as some layout reports it: the letter that it types, and its place."""
        for kind in ("keyDown", "keyUp"):
            self.devtools.send("Input.dispatchKeyEvent", {"type": kind, "key": key, "code": code})

    def stacks(self):
        """The cards on the screen by place, bottom card first."""
        stacks = {}
        for card in sorted(self.page.evaluate(READ_CARDS), key=lambda card: int(card["depth"])):
            stacks.setdefault(card["place"], []).append(card)
        return stacks

    def position(self, moves):
        return Position.start(self.board, self.redeals).after(moves)

    def assert_shows(self, moves):
        """The table is what the reference rules make of these moves."""
        position = self.position(moves)
        wanted = {str(n): list(pile) for n, pile in enumerate(position.piles, 1) if pile}
        for (side, suit), rank in position.foundations.items():
            wanted[side + suit] = card_of(rank, suit)
        wanted["redeals"] = str(position.redeals_left)
        # A deal takes a moment to come, and so does the news from another tab.
        deadline = time.time() + PATIENCE
        while (shown := self.page.evaluate(READ_TABLE)) != wanted and time.time() < deadline:
            time.sleep(0.1)
        assert shown == wanted, f"the table is not as after {moves!r}: {shown}"

    def assert_shows_deal(self, deal, moves=""):
        expect(self.page).to_have_url(f"{self.site.url}index.html#deal={deal['id']}")
        self.board, self.redeals = deal["board"], deal["redeals"]
        self.assert_shows(moves)

    def hint(self):
        """Ask for a hint and return it. After a reload it takes a moment."""
        self.tap("#hint")
        self.page.wait_for_selector(".source, #redeal.marked")
        return self.marked()

    def marked(self):
        """The marked move, in notation; None if nothing is marked."""
        source, target, redeal = self.page.evaluate(
            """() => ['.source', '.target', '#redeal.marked'].map((mark) => {
                const element = document.querySelector(mark);
                return element && (element.dataset.place ?? 'R');
            })"""
        )
        return f"{source}>{target.rstrip('CDHS')}" if source else redeal

    def stored_moves(self):
        return self.page.evaluate(STORED_MOVES)
