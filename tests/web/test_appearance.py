"""Layout, settings, languages and accessibility in Chromium."""

import re
from itertools import combinations, pairwise

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from crescent_core.deals import deal
from tests.web.game_page import slot
from tests.web.site import arranged

LONG_PILE = arranged("7C", "8C 7C 6C 5C 6C 5C", "4C 3C 4C 3C")

# Each card's rank and suit, as boxes in the window.
READ_INDEXES = """(place) => [...document.querySelectorAll(`.card[data-place="${place}"]`)]
    .sort((a, b) => a.dataset.depth - b.dataset.depth)
    .map((card) => card.querySelector('use').getBoundingClientRect().toJSON())"""
ALL_AT_REST = "() => document.getAnimations().length === 0"


SERIOUS_VIOLATIONS = """async () => {
    const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
    return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]);
}"""


@pytest.fixture(scope="module")
def drawn():
    return True


def rows_of_piles(game):
    stacks = game.stacks()
    lefts = [stacks[str(pile)][0]["x"] for pile in range(1, 17)]
    return 1 + sum(right < left for left, right in pairwise(lefts))


def assert_tidy(game):
    """No place overlaps another or sticks out at the side."""
    width = game.page.viewport_size["width"]
    boxes = [
        (first["x"], first["y"], last["x"] + last["width"], last["y"] + last["height"])
        for first, last in ((cards[0], cards[-1]) for cards in game.stacks().values())
    ]
    assert all(left >= 0 and right <= width for left, _, right, _ in boxes)
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    assert game.page.evaluate("document.body.scrollWidth") <= width


def test_piles_lie_in_rows_that_suit_the_screen_and_large_cards_are_larger(game):
    game.open_board(deal(1))
    assert rows_of_piles(game) == (2 if game.touch else 1)
    expect(game.page.locator("#more")).to_be_hidden()
    card, suit = game.stacks()["1"][0], game.page.evaluate(READ_INDEXES, 1)[0]
    game.press("#large")
    game.reload()
    expect(game.page.locator("#large")).to_have_attribute("aria-pressed", "true")
    assert game.stacks()["1"][0]["width"] > 1.1 * card["width"]
    assert game.page.evaluate(READ_INDEXES, 1)[0]["height"] > 1.3 * suit["height"] > 0
    assert rows_of_piles(game) == (3 if game.touch else 1)


def test_the_table_is_tidy_at_every_size(desktop):
    desktop.open_board(deal(1))
    for _ in ("usual", "large"):
        for size in [(320, 568), (568, 320), (844, 390), (820, 1180), (1024, 768), (2560, 1300)]:
            desktop.resize(*size)
            assert_tidy(desktop)
        desktop.press("#large")


def test_a_long_pile_stays_readable(phone):
    phone.open(f"#board={LONG_PILE}&moves={'2-1.' * 6}{'3-1.' * 4}")
    for _ in ("usual", "large"):
        cards, suits = phone.stacks()["1"], phone.page.evaluate(READ_INDEXES, 1)
        assert len(cards) == 16
        assert all(
            suit["bottom"] <= card["y"] for suit, card in zip(suits, cards[1:], strict=False)
        )
        assert min(suit["height"] for suit in suits) >= 10
        assert_tidy(phone)
        phone.press("#large")
    phone.press("#large")
    expect(phone.page.locator("#large")).to_have_attribute("aria-pressed", "true")
    phone.page.evaluate("document.getElementById('felt').scrollTo(0, 0)")
    phone.press("#more")
    expect(phone.page.locator("#more")).to_be_hidden()


def test_the_game_speaks_the_browsers_language_or_the_chosen_one(visit):
    phone = visit("phone", locale="ru-RU")
    phone.open()
    expect(phone.name).to_have_text("Лёгкий · № 1")
    expect(phone.page.locator("#redeal")).to_have_text(re.compile(r"Пересдать\s*4"))
    expect(phone.page.locator("#large")).to_have_text("Крупно")
    expect(phone.page.locator('.card[data-place="AS"]')).to_have_text("Т")
    expect(phone.page.locator("html")).to_have_attribute("lang", "ru")
    phone.press("#open-rules")
    expect(phone.page.locator("#rules h3")).to_have_text(["Правила", "Управление", "Советы"])
    assert phone.page.locator("[data-text]:empty, [data-label]:not([aria-label])").count() == 0
    phone.press("#rules .close")
    phone.menu("#language-en", "#menu .close", "#open-rules")
    expect(phone.page.locator("#rules h3")).to_have_text(["Rules", "Controls", "Tips"])


def test_suits_are_drawn_and_can_have_a_colour_each(desktop):
    def colours():
        cards = desktop.page.locator(".card")
        return set(cards.evaluate_all("(all) => all.map((card) => getComputedStyle(card).color)"))

    desktop.open()
    assert not re.search("[♠-♧]", desktop.page.content())
    assert len(colours()) == 2
    desktop.press("#open-menu")
    desktop.press("#four-colours")
    assert len(colours()) == 4


def test_cards_glide_to_their_places(visit):
    game = visit(reduced_motion="no-preference")
    game.open_board(LONG_PILE)
    game.page.evaluate("addEventListener('transitionend', ({target}) => target.id = 'glided')")
    game.click(2)
    expect(game.page.locator('#glided[data-place="1"]')).to_have_attribute("data-card", "8C")
    game.page.wait_for_function(ALL_AT_REST)
    assert_tidy(game)


def test_axe_finds_no_serious_violation(phone, publish):
    phone.site = publish(results_url="/results", calendar="2020-01-01")
    pile = phone.near_win(phone.site.deals("easy")[0], settings={"language": "ru", "large": True})
    phone.page.evaluate(Axe().axe_script)
    phone.resize(1280, 720)
    assert phone.page.evaluate(SERIOUS_VIOLATIONS) == []
    phone.resize(320, 568)
    for buttons in [
        ["#can-win", "[name=showHow]"],
        ["[name=refuse]", "#open-picker", "#unfinished-title", "#calendar-title", "#find button"],
        ["#picker .close", "#open-rules"],
        ["#rules .close", "#open-menu", "#language-en"],
        ["#open-statistics"],
        ["#statistics .close", "#open-menu", "#show-solution"],
        ["#replay-close", slot(pile)],
    ]:
        for button in buttons:
            phone.press(button)
        assert phone.page.evaluate(SERIOUS_VIOLATIONS) == []
    expect(phone.page.locator("#win")).to_be_visible()
