"""The game on a host: offline, across exports, in a portal's frame and in an old browser."""

import shutil

from playwright.sync_api import expect

from tests.web.game_page import GamePage
from tests.web.programs import launch
from tests.web.site import HEARTS

KEPT = """async (paths) => {
    const copies = paths.map((path) => caches.match(path, {ignoreSearch: true}));
    return (await Promise.all(copies)).every(Boolean);
}"""

HAS_STAMP = """async (stamp) => {
    const index = await fetch('data/index.json', {cache: 'no-store'});
    return (await index.json()).stamp === stamp;
}"""


def next_release(site):
    """Give a site scripts that say `window.release`, under a new name as an export would."""
    old, new = site.read("index.json")["game"], "game-" + "0" * 12
    scripts = shutil.copytree(site.folder / old, site.folder / new)
    with (scripts / "game" / "page" / "dom.js").open("a") as script:
        script.write("window.release = 'next';")
    for name in ("index.html", "crescent-offline.js", "data/index.json"):
        file = site.folder / name
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def test_it_can_be_installed_as_an_app(browser, site):
    # The headless shell installs nothing, and so finds fault with no page.
    with launch(browser.browser_type, whole=True) as whole:
        game = GamePage(whole.new_page(), site, touch=False)

        def faults():
            errors = game.devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
            return {error["errorId"] for error in errors} - {"in-incognito"}

        game.store()
        assert faults()
        game.open()
        assert faults() == set()


def test_after_one_visit_it_deals_offline_and_still_takes_a_new_release(visit, publish, host):
    game = visit(offline_copy=True)
    game.site = site = publish(calendar="2031-01-30")
    easy, medium = site.deals("easy"), site.deals("medium")
    game.set_date("2031-01-30")
    game.open()
    for deal in easy[1:3]:
        game.press("#new-deal")
        game.assert_shows_deal(deal)
    ids = f"ids/{medium[0]['id'][:2]}"
    needed = ["index", "packs/easy/1", "packs/hard/0", "calendar/2031-01", ids]
    game.wait_until(KEPT, [f"data/{name}.json" for name in needed])

    game.devtools.send("Network.clearBrowserCache")
    game.is_failing = True
    host.is_down.set()
    try:
        game.page.goto("about:blank")
        game.set_date("2031-01-31")
        game.open()
        game.press("#new-deal")
        game.assert_shows_deal(easy[3])
        game.reload()
        game.press("#redeal")
        game.press("#can-win")
        expect(game.page.locator("[name=showHow], [name=undoToChance]")).to_be_visible()
        game.open("#daily")
        game.assert_shows_deal(medium[0])
    finally:
        host.is_down.clear()

    next_release(site)
    game.page.goto("about:blank")
    game.open()
    game.page.wait_for_function("() => window.release === 'next'")


def test_offline_back_and_unfinished_games_need_no_file_of_ids(visit, host):
    game = visit(offline_copy=True)
    easy, hard = game.site.deals("easy"), game.site.deals("hard")
    game.open()
    game.wait_until(KEPT, [f"data/packs/{pack}/0.json" for pack in ("easy", "hard", "any")])
    game.is_failing = True
    host.is_down.set()
    try:
        game.press("#redeal")
        for text, deal in [("hard 2", hard[1]), ("hard 3", hard[2])]:
            game.type_in_picker(text)
            game.assert_shows_deal(deal)
        game.page.go_back()
        expect(game.name).to_have_text("Hard · No. 2")
        for button in ("#open-picker", "#unfinished-title", "#unfinished-games button"):
            game.press(button)
        game.assert_shows_deal(easy[0], "R")
        game.menu()
        expect(game.page.locator("#show-solution")).to_be_enabled()
    finally:
        host.is_down.clear()


def test_the_sites_own_styles_win_show_at_once_and_work_offline(visit, publish, host):
    game = visit(offline_copy=True)
    game.site = site = publish()
    game.open()
    game.wait_until(KEPT, ["site.css", "data/index.json", "data/packs/easy/0.json"])
    (site.folder / "site.css").write_text("h1 { font-size: 11px }")
    game.reload()
    expect(game.page.locator("h1")).to_have_css("font-size", "11px")

    game.devtools.send("Network.clearBrowserCache")
    game.is_failing = True
    host.is_down.set()
    try:
        game.page.goto("about:blank")
        game.open()
        expect(game.page.locator("h1")).to_have_css("font-size", "11px")
    finally:
        host.is_down.clear()


def test_on_a_slow_network_the_copy_of_an_earlier_export_hides_no_new_deal(visit, publish, host):
    game = visit(offline_copy=True)
    game.site = site = publish(limit=1)
    game.open()
    game.wait_until(KEPT, ["data/index.json", "data/packs/hard/0.json"])
    game.wait_for_answers()
    publish(over=site)
    game.wait_until(HAS_STAMP, site.read("index.json")["stamp"])
    game.press("#open-picker")
    expect(game.page.locator("#levels [value=hard]")).to_contain_text("0 of 4")
    with host.gate:
        game.type_in_picker("hard 2")
        expect(game.page.locator("#picker-error")).to_contain_text("taking a long time")
    game.assert_shows_deal(site.deals("hard")[1])


def test_a_cached_page_and_its_scripts_give_way_to_a_new_release(desktop, publish):
    """The host lets browsers keep every file for an hour."""
    desktop.site = publish()
    desktop.open_board(HEARTS)
    desktop.click(1)
    desktop.wait_for_answers()
    next_release(desktop.site)
    desktop.page.goto("about:blank")
    desktop.page.goto(f"{desktop.site.url}index.html")
    desktop.page.wait_for_function("() => window.release === 'next'")
    desktop.assert_shows("1>A")


def test_an_open_tab_picks_up_a_new_export_even_if_its_index_is_slow(visit, publish):
    game = visit()
    game.site = site = publish(calendar="2031-01-30", limit=1)
    game.set_date("2031-02-02")
    game.open()
    game.press("#open-picker")
    expect(game.page.locator("#no-daily")).to_be_visible()
    game.wait_for_answers()
    # More deals have other files of ids.
    publish(calendar="2031-01-30", over=site)
    assert not (site.folder / "data/ids/d.json").exists()
    let_go_on, game.is_failing = game.hold_back("**/data/index.json"), True
    with game.page.expect_response(lambda response: response.status == 404):
        game.type_in_picker(site.deals("hard")[3]["id"])
    let_go_on()
    game.assert_shows_deal(site.deals("hard")[3])
    game.press("#open-picker")
    game.press("#play-daily")
    game.assert_shows_deal(site.deals("easy")[1])


def test_it_is_played_in_a_sandboxed_frame_of_another_site(desktop):
    site = desktop.site
    frame = (
        f'<iframe sandbox="allow-scripts allow-same-origin" src="{site.url}" width=900 height=600>'
    )
    (site.folder / "portal.html").write_text(f'<link rel="icon" href="data:,">{frame}</iframe>')
    portal = site.url.replace("127.0.0.1", "localhost") + "portal.html"
    desktop.page.goto(portal)
    game = desktop.page.frame_locator("iframe")
    game.locator("#open-picker").click()
    game.locator("#find-text").fill("hard 2")
    game.locator("#find-text").press("Enter")
    expect(game.locator("#deal-name")).to_have_text("Hard · No. 2")
    game.locator("#redeal").click()
    desktop.page.keyboard.press("h")
    game.locator(".source, #redeal.marked").click()
    desktop.page.reload()
    expect(game.locator("#message")).to_contain_text("as you left it")
    expect(game.locator("#storage-notice")).to_be_empty()
    assert desktop.page.url == portal


def test_an_old_browser_is_told_which_ones_work(visit):
    game = visit()
    game.page.add_init_script("delete Array.prototype.toReversed")
    game.page.goto(game.site.url)
    expect(game.page.locator("#old-browser")).to_contain_text("Firefox 119")
    expect(game.page.locator("#old-browser")).to_be_visible()
    expect(game.page.locator("#notice-text")).to_be_hidden()
