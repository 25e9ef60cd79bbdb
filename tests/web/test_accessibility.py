"""axe-core on every screen of the game."""

from axe_playwright_python.sync_playwright import Axe

OPTIONS = {"resultTypes": ["violations"], "preload": False}


def assert_accessible(game):
    found = Axe().run(game.page, options=OPTIONS).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == []


def test_axe_finds_no_serious_violation(game, publish):
    game.site = publish("--results-url", "/results")
    if game.touch:
        game.resize(320, 568)
    settings = {"language": "ru" if game.touch else "en", "large": game.touch}
    pile = game.near_win(game.site.deals("easy")[0], settings=settings)
    for buttons in [
        ["#hint"],
        ["[name=refuse]", "#open-picker", "#unfinished-title", "#find button"],
        ["#picker .close", "#open-rules"],
        ["#rules .close", "#open-menu"],
        ["#open-statistics"],
        ["#statistics .close", "#open-menu", "#show-solution"],
        ["#replay-close", f'.slot[data-place="{pile}"]'],
    ]:
        for button in buttons:
            game.press(button)
        assert_accessible(game)
    assert game.page.locator("#win").is_visible()
