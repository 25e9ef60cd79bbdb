"""The report's files, and its page in a real browser."""

import json
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from pipeline._cli.app import run
from pipeline._report import listing
from pipeline._report import page as page_module
from pipeline._report.files import write_report
from pipeline._store.changes import Change, Collection, Lineup, Withdrawal
from pipeline._store.folder import open_folder
from tests.report.synthetic import (
    SITE,
    build,
    ids_in,
    keep_ratings,
    night,
    plain,
    report_on,
    row,
    write_folder,
)
from tests.report.test_people import curve, wins
from tests.report.test_summary import RELEASES

MARKUP = "</script><i>$x^$ {{ 1 }} & Путь"
ROWS = [
    make(kind, difficulty=difficulty + step / 8, hint_won=step % 3 < hints)
    for step in range(20)
    for make, kind, difficulty, hints in (
        (row, "easy", 8, 3),
        (row, "medium", 70, 1),
        (row, "hard", 90, 0),
        (plain, "hard", 97, 0),
    )
] + [row("easy", pack=None), row("unknown")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    data = tmp_path_factory.mktemp("page") / "data"
    built = write_folder(data, build(ROWS))
    easy, hard = ids_in(built, "easy"), ids_in(built, "hard")
    members = [easy[0], hard[1], *ids_in(built, None), hard[2]]
    change = Change(
        collections=[Collection(name="../путь", title_en=MARKUP, ids=members)],
        withdrawn=[Withdrawal(id=hard[1], reason=MARKUP)],
        lineup=Lineup(),
    )
    write_folder(data, change)
    played = {"easy": wins(0.8), "medium": wins(0.76, True), "hard": wins(0.1, False)}
    return keep_ratings(data, {easy[0]: 90}, levels=played, curves=curve(0.9, 0.1))


@pytest.fixture(scope="module")
def reports(folder):
    report_on(folder)
    return folder.data.with_name("reports")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def names(page):
    return page.locator("#deals tbody a").all_inner_texts()


def test_another_process_writes_the_same_bytes_without_matplotlib_or_scipy(
    folder, reports, tmp_path
):
    script = "import sys; sys.modules.update(matplotlib=None, scipy=None)\n"
    script += "from pipeline._cli.app import main; main()"
    options = ["--data", folder.data, "--reports", tmp_path, "--site", SITE, "--json"]
    printed = subprocess.check_output([sys.executable, "-c", script, "report", *options])
    assert contents(tmp_path) == contents(reports)
    assert json.loads(printed) == json.loads((reports / "summary.json").read_text())
    assert "80.0%" in ElementTree.parse(reports / "win-rates.svg").getroot().itertext()
    assert "Hard" in ElementTree.parse(reports / "difficulty.svg").getroot().itertext()


@pytest.mark.parametrize(("width", "height"), [(360, 740), (1280, 720)])
def test_the_answer_is_on_the_first_screen_of_a_page_that_needs_no_other_file(
    opened, reports, tmp_path, width, height
):
    shutil.copy(reports / "index.html", tmp_path)
    page = opened(tmp_path, width, height)
    assert page.evaluate("performance.getEntriesByType('resource')") == []
    assert page.evaluate("document.documentElement.scrollWidth") == width
    for part in (".headline", ".wins", ".command"):
        box = page.locator(f"#answer {part}").bounding_box()
        assert box["y"] + box["height"] < height
    sections = page.locator("section").evaluate_all("all => all.map(each => '#' + each.id)")
    assert page.locator("nav a").evaluate_all("all => all.map(each => each.hash)") == sections[1:]
    assert page.inner_text("#collections h3") == page.inner_text("td.text") == MARKUP


def test_without_scripts_every_deal_that_stands_is_a_link(opened, folder, reports):
    page = opened(reports, java_script_enabled=False)
    assert len(names(page)) == 20 + 20 + 19 + 21 + 3
    assert not page.is_visible("#deals form")
    links = re.findall(r'href="(.*?)">(.*?)</a>', page.inner_html("#deals tbody"))
    by_name = {name: link for link, name in links}
    assert by_name["Hard 3"] == f"{SITE}index.html#deal={ids_in(folder, 'hard')[2]}"
    assert "Hard 2" not in by_name
    assert names(page)[-3:] == [f"{MARKUP} {step}" for step in (1, 3, 4)]
    assert "number=3&amp;board=" in links[-2][0]


def test_the_table_sorts_and_filters(opened, reports):
    page = opened(reports)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert len(names(page)) == 50
    page.click("text=Show more rows")
    assert len(names(page)) == 83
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
        assert (names(page), page.inner_text("output")) == (["Hard 3"], "1 of 83 rows match.")
    page.route(f"{SITE}**", lambda route: route.fulfill(body=""))
    with page.expect_navigation():
        page.click("#deals tbody a")
    page.go_back()
    assert (names(page), page.input_value("[name=to]")) == (["Hard 3"], "90.3")
    page.reload()
    page.select_option("[name=list]", label=MARKUP)
    page.select_option("[name=hints]", label="win")
    assert names(page) == [f"{MARKUP} 1", f"{MARKUP} 3"]


def test_no_filter_sets_an_earlier_scale_beside_todays(opened, data):
    old = open_folder(shutil.copytree(RELEASES / "format-2/site/data", data))
    report_on(write_folder(data, night(20, [row("hard")])))
    page = opened(data.with_name("reports"))
    page.fill("[name=from]", "0")
    assert names(page) == [f"Hard, position {old.sizes['hard'] + 1}"]


def test_long_lists_share_the_rows_that_short_ones_leave(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_ROWS", 43)
    write_report(folder, tmp_path)
    cut = re.findall(r"(\w+)</bdi> has only (\d+) of", (tmp_path / "index.html").read_text())
    assert cut == [(pack, "10") for pack in ("Easy", "Medium", "Hard", "Any")]


def test_a_page_that_is_too_large_gives_up_rows_and_says_so(folder, reports, tmp_path, monkeypatch):
    limit = (reports / "index.html").stat().st_size - 5000
    monkeypatch.setattr(page_module, "MOST_BYTES", limit)
    write_report(folder, tmp_path, SITE)
    page = (tmp_path / "index.html").read_bytes()
    assert len(page) <= limit
    assert b"Any</bdi> has only 10 of its 21 deals" in page


def test_a_new_report_removes_an_earlier_releases_charts_and_nothing_else(
    folder, reports, tmp_path
):
    shutil.copy(reports / "summary.json", tmp_path)
    for name in ("win-rates.svg", "budget.svg", "compare.svg"):
        (tmp_path / name).write_text('<svg><g id="figure_1"/></svg>')
    (tmp_path / "people.svg").write_text("<svg>mine</svg>")
    write_report(folder, tmp_path)
    assert contents(tmp_path).keys() == {*contents(reports), "compare.svg", "people.svg"}


@pytest.mark.parametrize("name", ["index.html", "win-rates.svg"])
def test_a_file_of_the_users_is_not_replaced(folder, tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert run(["report", "--data", str(folder.data), "--reports", str(tmp_path)]) == 2
    assert name in capsys.readouterr().err
    assert contents(tmp_path) == {name: b"mine"}
