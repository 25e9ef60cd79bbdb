"""The game in a browser, handled as a player would: real clicks or taps where the cards lie."""

from playwright.sync_api import expect

from crescent_core import Position
from crescent_core.cards import card_of

READ_CARDS = """() => [...document.querySelectorAll('.card')].map((element) => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return {...element.dataset, x, y, width, height};
})"""

CENTRE = """(selector) => {
    const element = document.querySelector(selector);
    element.scrollIntoView({block: 'nearest'});
    const {x, y, width, height} = element.getBoundingClientRect();
    return {x: x + width / 2, y: y + height / 2};
}"""


def slot(place):
    return f'.slot[data-place="{place}"]'


class GamePage:
    def __init__(self, page, site, touch):
        self.page, self.site, self.touch = page, site, touch
        self.errors, self.requests = [], []
        self.message = page.locator("#message")
        self.name = page.locator("#deal-name")
        self._devtools = page.context.new_cdp_session(page)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda entry: self.errors.append(entry.text))
        page.on("request", lambda request: self.requests.append(request.url))

    def leave(self):
        """Forget the visit, and fail if it logged anything or asked for anything outside."""
        self.page.goto("about:blank")
        origin = "/".join(self.site.url.split("/")[:3])
        wanted = {"origin": origin, "storageTypes": "local_storage"}
        self._devtools.send("Storage.clearDataForOrigin", wanted)
        errors, requests = self.errors, self.requests
        self.errors, self.requests = [], []
        assert errors == []
        assert [url for url in requests if not url.startswith(self.site.url)] == []

    def open(self, link=""):
        self.page.goto(f"{self.site.url}index.html{link}")
        self.wait_for_cards()

    def open_board(self, board, redeals=4):
        self.board, self.redeals = board, redeals
        self.open(f"#board={board}&redeals={redeals}")

    def open_deal(self, deal):
        self.board, self.redeals = deal["board"], deal["redeals"]
        self.open(f"#deal={deal['id']}")

    def reload(self):
        self.page.reload()
        self.wait_for_cards()

    def wait_for_cards(self):
        expect(self.page.locator(".card")).to_have_count(104)

    def press(self, selector):
        """Like `tap`, after waiting until the element is there and can be used."""
        target = self.page.locator(selector)
        target.tap() if self.touch else target.click()

    def tap(self, selector):
        self.tap_at(**self.page.evaluate(CENTRE, selector))

    def tap_at(self, x, y):
        self.page.touchscreen.tap(x, y) if self.touch else self.page.mouse.click(x, y)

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

    def finger(self, kind, *points):
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def key(self, key, code):
        """A key as some layout reports it: the letter that it types, and its place."""
        for kind in ("keyDown", "keyUp"):
            self._devtools.send("Input.dispatchKeyEvent", {"type": kind, "key": key, "code": code})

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
        position, stacks = self.position(moves), self.stacks()
        for number, pile in enumerate(position.piles, 1):
            assert [card["card"] for card in stacks.get(str(number), [])] == list(map(str, pile))
        for (side, suit), rank in position.foundations.items():
            assert stacks[side + suit][-1]["card"] == card_of(rank, suit)
        assert self.page.text_content("#redeals-left") == str(position.redeals_left)

    def assert_shows_deal(self, deal):
        expect(self.page).to_have_url(f"{self.site.url}index.html#deal={deal['id']}")
        self.board, self.redeals = deal["board"], deal["redeals"]
        self.assert_shows("")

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
        return self.page.evaluate(
            """() => {
                const key = Object.keys(localStorage).find((name) => name.endsWith(':games'));
                return JSON.parse(localStorage[key]).value[0].moves;
            }"""
        )
