"""The commands for single deals, given an id, a place or a link."""

import pytest

import pipeline
from crescent_core import Position
from tests.cli.running import crescent


@pytest.fixture(scope="module")
def easy(built):
    return list(pipeline.read_pack("easy", built.data))


def link(row, moves):
    played = ".".join(moves).replace(">", "-")
    return f"https://example.org/#deal={row['id']}&moves={played}"


@pytest.mark.parametrize("command", ["solve", "hint", "play", "grade"])
def test_an_id_and_a_place_give_what_the_board_gives(built, easy, command):
    texts = (easy[1]["board"], easy[1]["id"], "easy:2")
    answers = [crescent(command, text, "--data", built.data, "--json").rows for text in texts]
    assert answers == [answers[0]] * 3


def test_a_number_is_what_players_see(data_copy, easy, tmp_path):
    pipeline.export(data_copy, tmp_path / "out", format="json", order="difficulty")
    (row,) = crescent("hint", "easy:1", "--data", data_copy, "--json").rows
    assert row["id"] == min(easy, key=lambda row: row["difficulty"])["id"] != easy[0]["id"]


def test_a_table_has_positions_until_there_are_numbers(data_copy, tmp_path):
    def table():
        lines = crescent("find", "--data", data_copy, "--limit", 1).out.splitlines()
        return dict(zip(*map(str.split, lines), strict=True))

    assert list(table())[:4] == ["id", "pack", "position", "level"]
    pipeline.export(data_copy, tmp_path / "out", format="json", calendar="2027-01-04")
    first = next(pipeline.read_pack("easy", data_copy))
    expected = {"number": "1", "date": "2027-01-04", "difficulty": f"{first['difficulty']:.1f}"}
    assert table().items() >= expected.items()
    assert not {"position", "grader_version"} & table().keys()


def test_a_links_moves_are_played_first(built, easy):
    moves, data = easy[0]["solution"].split(), ("--data", built.data)
    crescent("check", link(easy[0], moves), *data)
    crescent("check", link(easy[0], moves), *data, "--moves", "R", status=1)
    nearly, after = link(easy[0], moves[:-3]), " ".join(moves[:-3])
    position = Position.start(easy[0]["board"]).after(after)
    assert crescent("hint", nearly, *data).out.strip() in position.legal_moves()
    for command, key in [
        (["solve"], "solution"),
        (["play"], "moves"),
        (["play", "--player", "undo"], "solution"),
        (["play", "--player", "crowd"], "solution"),
    ]:
        (row,) = crescent(*command, nearly, *data, "--json").rows
        assert (row["after"], position.after(row[key]).won) == (after, True)
    for command in ("solve", "hint", "play", "show"):
        assert "move 5" in crescent(command, link(easy[0], "RRRRR"), *data, status=2).err


def test_a_link_with_its_board_needs_no_folder(easy):
    text = f"{link(easy[0], 'R')}&board={easy[0]['board']}&redeals=2"
    (row,) = crescent("hint", text, "--data", "nowhere", "--json").rows
    assert (row["id"], row["redeals"], row["after"]) == (easy[0]["id"], 2, "R")


def test_a_file_may_list_references(built, easy):
    lines = ["ID", easy[2]["id"], "# picks", '"easy:1",', "easy:99", easy[1]["id"]]
    command = ("play", "-", "--data", built.data, "--json")
    assert "line 5: there is no deal" in crescent(*command, stdin="\n".join(lines), status=2).err
    rows = crescent(*command, "--skip-bad", stdin="\n".join(lines)).rows
    assert [row["id"] for row in rows] == [easy[index]["id"] for index in (2, 0, 1)]


def test_a_place_above_a_grid_is_its_heading(easy):
    grid = "\n".join(["Hard 283", *easy[0]["board"].split("/")])
    (row,) = crescent("hint", "-", "--json", stdin=grid).rows
    assert (row["name"], row["board"]) == ("Hard 283", easy[0]["board"])
