"""The table of deals: what it holds, what it leaves out, and its script in a real browser."""

import json
import re
import shutil

import pytest

from pipeline._cli.app import run
from pipeline._report import page as page_module
from pipeline._report import write_report
from pipeline._report.page import fair_shares
from pipeline._store.store import Store
from tests.report.synthetic import (
    build,
    collect,
    crowd_row,
    ids_in,
    rate,
    withdraw,
    write_store,
)

SITE = "https://example.org/crescent/"
MARKUP = "</script><i>$x^$ {{ 1 }} & Путь"
ROWS = [
    crowd_row(kind, difficulty=difficulty + step / 8)
    for step in range(20)
    for kind, difficulty in (("easy", 8), ("medium", 50), ("hard", 90), ("hard", 97))
] + [crowd_row("easy", clear=False), *[crowd_row("unknown")] * 3]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = write_store(tmp_path_factory.mktemp("data"), build(ROWS), grader=2)
    easy, hard = ids_in(folder, "easy"), ids_in(folder, "hard")
    unpublished = Store(folder).scan_deals().filter(number=81).collect()["id"][0]
    collect(folder, "../путь", [easy[0], hard[1], unpublished, hard[2]], title_en=MARKUP)
    withdraw(folder, (hard[1], MARKUP), *((each, None, "2027-01-05") for each in hard[-2:]))
    rate(folder, {easy[0]: (1, 90), hard[0]: (2, 95)})
    return folder


@pytest.fixture(scope="module")
def reports(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    assert run(["report", "--data", str(data), "--reports", str(folder), "--site", SITE]) == 0
    return folder


@pytest.fixture
def opened(browser, reports):
    contexts = []

    def open_page(**options):
        viewport = {"width": 320, "height": 700}
        contexts.append(browser.new_context(viewport=viewport, offline=True, **options))
        page = contexts[-1].new_page()
        page.goto((reports / "index.html").as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()


def names(page):
    return page.locator("#deals tbody a").all_inner_texts()


def test_without_scripts_every_deal_that_stands_is_a_link(opened, data):
    page = opened(java_script_enabled=False)
    assert len(names(page)) == 20 + 20 + 17 + 21 + 3
    assert not page.is_visible("#deals form")
    links = re.findall(r'href="(.*?)">(.*?)</a>', page.inner_html("#deals tbody"))
    by_name = {name: link for link, name in links}
    assert by_name["Hard 3"] == f"{SITE}index.html#deal={ids_in(data, 'hard')[2]}"
    assert "Hard 2" not in by_name
    assert names(page)[-3:] == [f"{MARKUP} {step}" for step in (1, 3, 4)]
    assert "number=3&amp;board=" in links[-2][0]


def test_the_table_sorts_and_filters(opened):
    page = opened()
    assert len(names(page)) == 50
    page.click("text=Show more rows")
    assert len(names(page)) == 81
    difficulty = page.locator("#deals th >> text=Difficulty")
    difficulty.click()
    assert (names(page)[0], names(page)[-1]) == ("Easy 1", "Any 21")
    difficulty.click()
    assert (names(page)[0], names(page)[-1]) == ("Any 20", "Any 21")
    page.select_option("[name=level]", label="Hard")
    page.fill("[name=to]", "90.3")
    assert names(page) == ["Hard 3", f"{MARKUP} 4", "Hard 1"]
    for text in ("hard:3", "Hard · No. 3"):
        page.fill("[name=text]", text)
        assert (names(page), page.inner_text("output")) == (["Hard 3"], "1 of 81 rows match.")
    page.route(f"{SITE}**", lambda route: route.fulfill(body=""))
    with page.expect_navigation():
        page.click("#deals tbody a")
    page.go_back()
    assert (names(page), page.input_value("[name=to]")) == (["Hard 3"], "90.3")
    page.reload()
    page.select_option("[name=list]", label=MARKUP)
    page.select_option("[name=hints]", label="win")
    assert names(page) == [f"{MARKUP} 1", f"{MARKUP} 3"]


def test_the_page_tells_of_all_that_is_attached_and_fits_a_phone(opened, data):
    page = opened()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.inner_text("#collections h3") == page.inner_text("td.text >> nth=-1") == MARKUP
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert "Night of 2027-01-05\n2 deals" in page.inner_text("#withdrawals")
    assert page.inner_text(".command").endswith(f'level" {ids_in(data, "easy")[0]}')
    assert "The crowd†" in page.inner_text("#win-rates table")


def test_a_collections_curve_keeps_its_steps_around_a_withdrawn_deal(reports):
    (curve,) = json.loads((reports / "summary.json").read_text())["collections"]
    assert (curve["steps"], curve["difficulty"]) == ([1, 3, 4], [8, 11, 90.25])
    assert "step by step" in (reports / f"collection-{curve['key']}.svg").read_text()


def test_a_page_that_is_too_large_gives_up_rows_and_says_so(data, reports, tmp_path, monkeypatch):
    limit = (reports / "index.html").stat().st_size - 5000
    monkeypatch.setattr(page_module, "MOST_BYTES", limit)
    shutil.copy(reports / "summary.json", tmp_path)
    stale = shutil.copy(reports / "people.svg", tmp_path / "collection-c0123456789ab.svg")
    write_report(data, tmp_path, SITE)
    page = (tmp_path / "index.html").read_bytes()
    assert len(page) <= limit
    assert re.search(rb"Any</bdi> has only the first \d+ of its 21 deals", page)
    assert not stale.exists()


def test_long_lists_share_what_short_ones_leave():
    assert fair_shares([900, 10, 0, 5000], 110) == [50, 10, 0, 50]
    assert fair_shares([3, 4], 100) == [3, 4]
