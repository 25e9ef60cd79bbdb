"""`crescent show` on really graded deals."""

import json
from xml.etree import ElementTree

import pytest
from PIL import Image

import pipeline
from crescent_core.deals import deal, deal_id
from crescent_core.notation import parse_board
from pipeline._catalog.portrait import marked_cards
from pipeline._cli.app import run
from pipeline._drawing.cards import draw_table
from pipeline._drawing.links import position_link
from pipeline._grading import obstacles
from tests.cli.running import crescent


@pytest.fixture(autouse=True)
def small_crowd(monkeypatch):
    monkeypatch.setattr(obstacles, "_GAMES", 200)
    monkeypatch.setattr(obstacles, "_GAMES_A_SUSPECT", 20)


@pytest.fixture(scope="module")
def stored(built):
    return next(pipeline.read_pack("medium", built.data))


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
    assert f"medium, difficulty {stored['difficulty']:.1f}" in text
    assert "Pack medium, position 1 " in text
    assert shown["reason"] in text
    assert all(played["moves"] in text for played in shown["rounds"])
    assert text.endswith(f"index.html#deal={stored['id']}")


def test_an_aimed_deal_is_told_from_a_plain_one(built, stored):
    aimed, plain = (crescent("show", at, "--data", built.data).out for at in ("medium:1", "any:1"))
    assert f"\nAimed: its shuffle was weighted towards difficulty {stored['aim']:g}\n" in aimed
    assert "\nPlain: " in plain and "Aimed" not in plain
    assert "differ only by chance" in " ".join(aimed.split())
    header, *lines = map(str.split, crescent("find", "--data", built.data).out.splitlines())
    kinds = {(line[1] == "any", line[header.index("aim")] == "-") for line in lines}
    assert kinds == {(True, True), (False, False)}


@pytest.mark.usefixtures("graded")
def test_an_imported_deal_keeps_its_name_as_text_and_links_by_its_board(data):
    name, board = "[red]Партия[/red] :smile: \x1b[2J", deal(0)
    own = json.dumps({"name": name, "board": board})
    crescent("import", "-", "--data", data, "--redeals", 4, "--jobs", 1, stdin=own)
    text = crescent("show", deal_id(board), "--data", data).out
    assert "Imported as: [red]Партия[/red] :smile: \\x1b[2J\nIn no pack" in text
    assert text.endswith(f"#board={board}&redeals=4\n")
    assert crescent("show", deal_id(board), "--data", data, "--json").rows[0]["name"] == name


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


@pytest.mark.all_games
def test_the_blocking_cards_are_named_and_marked(built, tmp_path):
    command = ("show", "hard:1", "--data", built.data)
    (shown,) = crescent(*command, "--json", "--picture", tmp_path / "deal.svg").rows
    piles, blockers = parse_board(shown["board"]), shown["why"]["blockers"]
    text = " ".join(crescent(*command).out.split())
    assert f"Why it is hard - {' - '.join(shown['why']['sentences'])}" in text
    assert (tmp_path / "deal.svg").read_text().count("fill: #ffd75e; stroke") == len(blockers) > 0
    table = draw_table(shown["board"], marked_cards(shown), symbols=False)
    marked = [table.plain[span.start : span.end] for span in table.spans if span.style == "reverse"]
    assert sorted(marked) == sorted(blocker["card"] for blocker in blockers)
    for blocker in blockers:
        assert piles[blocker["pile"] - 1][-1 - blocker["depth"]] == blocker["card"]


def test_number_collections_withdrawal_and_site_are_told(data_copy, tmp_path):
    pipeline.export(data_copy, tmp_path / "out", format="json", order="difficulty")
    pipeline.collect("top", ["hard:9", "hard:10"], data=data_copy)
    command = ("show", "hard:10", "--data", data_copy)
    (shown,) = crescent(*command, "--json", "--site", "https://example.org/a").rows
    assert (shown["number"], shown["collections"]) == (10, {"top": 2})
    assert shown["link"] == f"https://example.org/a/index.html#deal={shown['id']}"
    pipeline.withdraw(shown["id"], data=data_copy, reason="unfair\x1b")
    text = crescent(*command).out
    assert "hard, number 10\nCollection top, number 2\nWithdrawn: unfair\\x1b\n" in text
    assert text.endswith(f"#board={shown['board']}&redeals=4\n")


def test_a_links_picture_is_of_its_position(built, stored, tmp_path):
    moves = stored["solution"].split()[:-1]
    link = position_link("https://example.org", stored, moves)
    assert show(built.data, link, "--picture", tmp_path / "end.svg") == 0
    words = list(ElementTree.parse(tmp_path / "end.svg").getroot().itertext())
    # An uncovered card shows its suit twice: eight foundations, and the last card.
    assert sum(word in ("♣", "♦", "♥", "♠") for word in words) == 2 * 9
