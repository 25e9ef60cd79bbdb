"""The report's files, and its page in a real browser."""

import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from pipeline._cli.app import run
from pipeline._drawing.links import LOCAL_SITE
from pipeline._report import write_report
from pipeline._report.headlines import describe_report
from pipeline._report.page import render_page
from pipeline._store.layout import Layout
from tests.report.synthetic import build, imported, night, row, write_store

USUAL = [row("easy"), row("medium", hint_won=True), *[row("medium")] * 2, row("hard")] * 12


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def page_of(summary, reports):
    return render_page(summary, contents(reports), [], LOCAL_SITE).decode()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    nights = night(1, USUAL), night(2, [row("hard")] * 40)
    return write_store(tmp_path_factory.mktemp("data"), build(USUAL), *nights)


@pytest.fixture(scope="module")
def reports(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    write_report(data, folder)
    return folder


def test_files_are_a_small_page_a_summary_and_images(reports):
    summary = json.loads((reports / "summary.json").read_text())
    assert (summary["format"], summary["format_version"]) == ("crescent-report", 1)
    assert (reports / "index.html").stat().st_size < 400_000
    charts = {path.stem: ElementTree.parse(path).getroot() for path in reports.glob("*.svg")}
    names = {"win-rates", "difficulty", "solution-length", "redeals-used", "budget", "nights"}
    assert charts.keys() == names
    assert "33.3%" in charts["win-rates"].itertext()
    with Image.open(reports / "win-rates.png") as picture:
        assert picture.format == "PNG"


def test_another_process_with_other_settings_writes_the_same_bytes(data, reports, tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.size: 30\naxes.facecolor: black\n")
    command = [sys.executable, "-c", "from pipeline._cli.app import main; main()", "report"]
    printed = subprocess.check_output([*command, "--data", data, "--json"], cwd=tmp_path)
    assert contents(tmp_path / "reports") == contents(reports)
    assert json.loads(printed) == json.loads((reports / "summary.json").read_text())


@pytest.mark.parametrize("width", [360, 1280])
def test_page_opens_alone_and_fits_the_screen(browser, reports, tmp_path, width):
    alone = shutil.copy(reports / "index.html", tmp_path / "alone.html")
    with browser.new_context(viewport={"width": width, "height": 800}, offline=True) as context:
        page = context.new_page()
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(alone.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
        assert messages == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert (
            page.evaluate("[...document.images].filter(i => i.naturalWidth && i.alt).length") == 6
        )
        assert page.evaluate("[...document.querySelectorAll('section')].map(s => s.id)") == [
            *("promises", "verdicts", "win-rates", "difficulty", "solutions"),
            *("budget", "examples", "published", "nights", "deals"),
        ]
        assert page.locator("#promises .held").count() == 2
        assert "Too few to tell" in page.inner_text("#promises .medium")
        assert "simulated players" in page.inner_text("header")
        assert "chosen to match 1 in 70" in page.inner_text("#published")
        assert "packs only" not in page.inner_text("main")
        assert page.inner_text("#nights tbody tr:has(.broken)").startswith("2027-01-02")
        examples = json.loads((reports / "summary.json").read_text())["examples"]
        for example, article in zip(examples, page.locator("#examples article").all(), strict=True):
            assert article.locator("a").get_attribute("href").endswith(f"#deal={example['id']}")
            suits = article.locator(".felt b").evaluate_all("cards => cards.map(c => c.className)")
            assert suits == ["red" * (suit in "DH") for suit in example["board"] if suit in "CDHS"]


def test_drift_raises_the_alarm_until_it_is_thirty_nights_old(reports):
    summary = json.loads((reports / "summary.json").read_text())
    assert describe_report(summary).endswith("flags drift on 1 night, last on 2027-01-02.")
    assert "notice alarm" in page_of(summary, reports)
    summary["sources"] += summary["sources"][1:2] * 30
    assert "drift" not in describe_report(summary)
    page = page_of(summary, reports)
    assert "notice alarm" not in page
    assert "1 of them flagged" in page


def test_the_page_says_whose_hint_the_promises_hold_for(reports):
    summary = json.loads((reports / "summary.json").read_text())
    assert "hold for Crescent's hint, version 1" in page_of(summary, reports)
    summary |= {"hint_owner": "site", "hint_fingerprint": "f00d"}
    assert "own hint</strong>, with the fingerprint <code>f00d" in page_of(summary, reports)
    assert "the site's own hint" in describe_report(summary)


def test_stored_text_stays_text(reports):
    summary = json.loads((reports / "summary.json").read_text())
    summary["examples"][0] |= {"id": "<script>", "link": '"><script>', "reason": "<script>"}
    page = page_of(summary, reports)
    assert "<script>" not in page
    assert page.count("&lt;script&gt;") == 3


def test_a_broken_promise_heads_the_page(tmp_path):
    write_report(write_store(tmp_path, build([row("hard", hint_won=True)])), tmp_path / "out")
    page = (tmp_path / "out/index.html").read_text()
    assert "<h2>1 promise broken</h2>" in page
    assert page.count(">Broken<") == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "sources",
    [
        [build([row("unknown")])],
        [imported([row("easy")])],
        [build([row("easy")]), night(1, [row("unwinnable")])],
    ],
)
@pytest.mark.parametrize("shards", [True, False])
def test_the_smallest_stores_get_a_report(tmp_path, sources, shards):
    write_store(tmp_path, *sources)
    if not shards:
        shutil.rmtree(Layout(tmp_path).deals)
    summary = write_report(tmp_path, tmp_path / "out")
    page = (tmp_path / "out/index.html").read_text()
    assert summary["win_rates"]["hard"]["hint"] is None
    assert "Empty pack" in page
    assert ("covers the packs only" in page) == (not shards)


def test_a_new_report_leaves_no_chart_of_the_old_and_keeps_other_files(reports, tmp_path, capsys):
    out = shutil.copytree(reports, tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    data = write_store(tmp_path / "data", build(USUAL))
    shutil.rmtree(Layout(data).deals)
    assert run(["report", "--data", str(data), "--reports", str(out)]) == 0
    assert "covers the packs only" in capsys.readouterr().out
    assert contents(out).keys() == contents(reports).keys() - {"nights.svg"} | {"notes.txt"}


def test_a_damaged_store_leaves_the_old_report(data, reports, tmp_path, capsys):
    out = shutil.copytree(reports, tmp_path / "out")
    damaged = shutil.copytree(data, tmp_path / "data")
    shard = next(Layout(damaged).shards("seed-1").iterdir())
    shard.write_bytes(shard.read_bytes()[:100])
    assert run(["report", "--data", str(damaged), "--reports", str(out)]) == 1
    assert shard.name in capsys.readouterr().err
    assert contents(out) == contents(reports)
