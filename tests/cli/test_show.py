"""`crescent show` on really graded deals."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image

from crescent_core.deals import deal, deal_id
from pipeline._cli.app import run
from pipeline._drawing.terminal import draw_table
from pipeline._store.layout import Layout
from pipeline._store.store import Store
from tests.report.synthetic import imported, row, write_store


@pytest.fixture(scope="module")
def stored(built):
    return next(Store(built.data).pack_rows("medium"))


def show(data, *arguments):
    return run(["show", *map(str, arguments), "--data", str(data)])


@pytest.mark.parametrize("symbols", [True, False])
def test_table_has_a_pile_in_each_column_with_its_top_card_last(symbols):
    lines = draw_table(deal(1), symbols=symbols).plain.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[-1].startswith("top")
    columns = zip(*(line.split()[-16:] for line in lines[-6:]), strict=True)
    drawn = "/".join(map("".join, columns))
    if symbols:
        drawn = drawn.replace("10", "T").translate(str.maketrans("♣♦♥♠", "CDHS"))
    assert drawn == deal(1)


def test_text_gives_level_reason_solution_and_link(built, stored, capsys):
    assert show(built.data, stored["id"], "--json") == 0
    shown = json.loads(capsys.readouterr().out)
    assert shown.items() >= stored.items()
    assert " ".join(played["moves"] for played in shown["rounds"]) == stored["solution"]
    assert len(shown["rounds"]) == stored["redeals_used"] + 1
    assert shown["rounds"][-1]["cards_left"] == 0

    assert show(built.data, f" {stored['id'].upper()}\n") == 0
    text = " ".join(capsys.readouterr().out.split())
    assert f"medium, difficulty {stored['difficulty']:g}" in text
    assert "Pack medium, position 1 " in text
    assert shown["reason"] in text
    assert all(played["moves"] in text for played in shown["rounds"])
    assert text.endswith(f"index.html#deal={stored['id']}")


def test_packs_alone_are_enough(built, stored, data_copy, capsys):
    shutil.rmtree(Layout(data_copy).deals)
    for data in (built.data, data_copy):
        assert show(data, stored["id"], "--json") == 0
    with_shards, without = capsys.readouterr().out.splitlines()
    assert with_shards == without


def test_an_imported_deal_keeps_its_name_as_text_and_links_by_its_board(tmp_path, capsys):
    name = "[red]Партия[/red] :smile: \x1b[2J"
    write_store(tmp_path, imported([row("unwinnable", name=name)]))
    board = deal(0)
    assert show(tmp_path, deal_id(board)) == 0
    text = capsys.readouterr().out
    assert "Imported as: [red]Партия[/red] :smile: \\x1b[2J\nIn no pack" in text
    assert "unwinnable, no level" in text
    assert text.endswith(f"#board={board}&redeals=4\n")
    assert show(tmp_path, deal_id(board), "--json") == 0
    assert json.loads(capsys.readouterr().out).items() >= {"name": name, "rounds": None}.items()


def test_pictures(built, stored, tmp_path, capsys):
    for name in ("deal.svg", "new/deal.PNG"):
        assert show(built.data, stored["id"], "--picture", tmp_path / name, "--json") == 0
        assert json.loads(capsys.readouterr().out)["id"] == stored["id"]
    words = ElementTree.parse(tmp_path / "deal.svg").getroot().itertext()
    assert sum(word == "Q" for word in words) == 8
    with Image.open(tmp_path / "new/deal.PNG") as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["d123"], "no deal with the id 'd123'"),
        (["\udcff"], "no deal with the id"),
        (["d123", "--picture", "deal.gif"], "must end in .png or .svg"),
    ],
)
def test_wrong_input_gets_one_message(built, capsys, arguments, message):
    assert show(built.data, *arguments) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert printed.out == ""
