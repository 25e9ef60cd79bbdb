"""Whatever looks like a deal, a limit or a move is used, reported or refused."""

import json

import pytest

from crescent_core.errors import InputError
from tests.input.samples import BOARDS, boards_of, grid, parquet_bytes, piles_of

A, B, C = BOARDS
MOVES = "1>6 R"


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("#2 ", "#2"),
        ("#2: ", "#2"),
        ("#12. ", "#12"),
        ("#2\n", "#2"),
        ("#2 Evening: ", "#2 Evening"),
        ("Game at 10:30: ", "Game at 10:30"),
        ("Game at 10:30 ", "Game at 10:30"),
        ("25/12/2026 ", "25/12/2026"),
        ("25.12.2026: ", "25.12.2026"),
        ("2027-01-05T10:30:00Z - ", "2027-01-05T10:30:00Z"),
        ("Mr. T, Jr.: ", "Mr. T, Jr."),
        ("v1.2 (easy): ", "v1.2 (easy)"),
        ("https://example.org/deals/7: ", "https://example.org/deals/7"),
        ("Thad has 2 cats: ", "Thad has 2 cats"),
        ("As: ", "As"),
        ("Deal 7:", "Deal 7"),
        ("7) ", "7"),
    ],
)
def test_a_label_names_its_deal(read, label, name):
    reading = read(f"{label}{A}\n{B}\n{label}{C}")
    assert [(deal.name, deal.board) for deal in reading.deals] == [(name, A), (None, B), (name, C)]
    assert reading.notes == []


LIMITS = {
    "outer object": {"redeals": 3, "deals": [A, {"board": B}]},
    "after the deals": {"deals": [A, B], "maxRedeals": "3"},
    "two objects up": {"redeals": 3, "packs": {"easy": [A], "hard": {"x": B}}},
    "rules beside the deals": {"deals": [A, B], "rules": {"variant": {"redeals": 3}}},
    "rules beside the board": [{"board": b, "rules": {"redeals": 3}} for b in (A, B)],
    "the inner one counts": {"redeals": 1, "deals": [{"board": b, "redeals": 3} for b in (A, B)]},
    "line above": f"Redeals: 3\n{A}\n{B}",
    "line above a grid": f"3 redeals\n{grid(A)}\n\n{grid(B)}",
    "lines below": f"{A}\nredeals = 3\n{B}\nredeals 3",
    "row above the header": f"redeals;3\nname;board\nx;{A}\ny;{B}",
    "line above the header": f"Redeals:3\nname;board\nx;{A}\ny;{B}",
    "another heading": f"board,Redeals allowed\n{A},3\n{B},3",
}


def text_of(content):
    return content if isinstance(content, str | bytes) else json.dumps(content)


@pytest.mark.parametrize("form", LIMITS)
def test_a_limit_is_used(read, form):
    deals = read(text_of(LIMITS[form])).deals
    assert [(deal.board, deal.redeals) for deal in deals] == [(A, 3), (B, 3)]


def test_joined_outputs_keep_their_own_limits(read):
    deals = read(f"Redeals: 3\n{A}\n{B}\nRedeals: 2\n{C}\nRedeals: 2\n").deals
    assert [deal.redeals for deal in deals] == [3, 3, 2]
    assert read(f"Redeals: 3\n{A}\nRedeals: 1 for the deals below").deals[0].redeals == 3


def test_a_last_limit_that_no_deal_would_get_is_refused(read):
    with pytest.raises(InputError, match="line 4: this file has its limits above its deals"):
        read(f"Redeals: 3\n{A}\n{B}\nRedeals: 2")


def test_a_limit_belongs_to_the_deal_above_unless_it_says_otherwise(read):
    assert [deal.redeals for deal in read(f"{A}\nRedeals: 3\n{B}").deals] == [3, None]
    joined = f"{A}\nRedeals: 3 for the deals below\n{B}\n{C}"
    assert [deal.redeals for deal in read(joined).deals] == [None, 3, 3]


@pytest.mark.parametrize("rows", [[{"name": "x", "redeals": 3}, A], [A, {"redeals": 3}, B]])
def test_a_deal_that_has_lost_its_board_is_no_header(read, rows):
    with pytest.raises(InputError, match='there is no "board" here'):
        read(json.dumps(rows))


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ({"start": {"board": A}, "name": "Evening"}, ["Evening"]),
        ({"name": "Evening", "game": {"state": {"piles": piles_of(A)}}}, ["Evening"]),
        ({"id": 7, "start": {"board": A}}, ["7"]),
        ({"board": A, "meta": {"title": "Evening"}}, ["Evening"]),
        ({"board": A, "player": {"name": "Anna"}}, [None]),
        ({"name": "January", "deals": [A, {"name": "Own", "board": B}]}, ["January", "Own"]),
        ({"name": "January", "deals": {"first": A, "second": B}}, ["first", "second"]),
        ({"deals": [A], "collections": [{"name": "Expert", "count": 1}]}, [None]),
        ({"tableau piles": piles_of(A)}, [None]),
    ],
    ids=range(9),
)
def test_a_name_is_found_around_its_deal(read, content, names):
    assert [deal.name for deal in read(text_of(content)).deals] == names


SAVED = {
    "json": {"board": A, "moves": MOVES},
    "json list": {"moves": MOVES.split(), "start": {"board": A}},
    "json history": {"board": A, "history": MOVES.split()},
    "json beside": {"deal": {"board": A}, "progress": {"moves": MOVES}},
    "csv": f'board,Moves\n{A},"1→6, r"',
    "csv without a header": f"{A};{MOVES}",
    "parquet": parquet_bytes([{"board": A, "moves": MOVES.split()}]),
    "text": f"{A}\nMoves: {MOVES}",
    "bare lines": f"{grid(A)}\n1>6\nR",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_games_moves_are_used_or_reported(read, form):
    content = text_of(SAVED[form])
    used, unused = read(content, need_moves=True), read(content)
    assert ([(deal.board, deal.moves) for deal in used.deals], used.notes) == ([(A, MOVES)], [])
    assert unused.deals[0].moves == ""
    assert "moves are not used here" in unused.notes[0]


@pytest.mark.parametrize(
    "keys",
    [
        {"moves": 57},
        {"moves": "57"},
        {"moves": None},
        {"moves": []},
        {"player": "hint", "won": False, "moves": MOVES, "cards_left": 90},
        {"after": MOVES, "hint": "3>A"},
        {"after": MOVES, "verdict": "won", "solution": "3>A", "last_solution": "3>A"},
        {"solution": MOVES, "solution_moves": 2, "redeals_used": 1},
        {"solution": MOVES, "rounds": [{"moves": MOVES}]},
    ],
    ids=range(9),
)
def test_counts_and_our_own_answers_are_no_saved_games(read, keys):
    reading = read(json.dumps({"board": A, **keys}), need_moves=True)
    assert (reading.deals[0].moves, reading.notes) == ("", [])


NOTED = {
    "comment": (f"{A}\n# {B}", "line 2"),
    "labelled comment": (f"#old: {B}\n{A}", "line 1"),
    "comment after a board": (f"{A} # was {B}", "line 1"),
    "commented row": (f"name,board\n#x,{B}\ny,{A}", "line 2"),
    "commented row, no header": (f"// x;{B}\ny;{A}", "line 1"),
    "moves in a comment": (f"{A} /* then {MOVES} */", "line 1"),
    "moves under another key": ({"board": A, "steps": MOVES}, "item 1"),
    "second board in a row": (f"board,twin\n{A},{B}", "line 2"),
    "second board in an object": ({"board": A, "now": piles_of(B)}, "item 1"),
}


@pytest.mark.parametrize("form", NOTED)
def test_what_is_not_used_is_noted(read, form):
    content, note = NOTED[form]
    reading = read(text_of(content), need_moves=True)
    assert [(deal.board, deal.redeals, deal.moves) for deal in reading.deals] == [(A, None, "")]
    assert reading.notes == [f"deals, {note}: this holds a deal or moves, which are not read"]


DOUBTFUL_LIMITS = {
    "in a comment": f"# redeals: 3\n{A}",
    "in a name": f"Old rules, 3 redeals: {A}",
    "in a title": f"With 3 redeals\nname,board\nx,{A}",
    "of another kind": f"board,rounds\n{A},4",
    "under another name": {"board": A, "shuffles": 6},
    "that may be a count": {"board": A, "stats": {"redeals": 2}},
    "in a text": {"board": A, "rules": "3 redeals"},
}


@pytest.mark.parametrize("form", DOUBTFUL_LIMITS)
def test_a_doubtful_limit_is_refused_unless_the_caller_has_its_own(read, form):
    content = text_of(DOUBTFUL_LIMITS[form])
    with pytest.raises(InputError, match=r"may or may not be this deal's limit.*Give --redeals"):
        read(content)
    assert read(content, need_redeals=False).deals[0].board == A


@pytest.mark.parametrize(
    "cells",
    [
        {"shuffles": 4},
        {"rounds": 5},
        {"shuffle_seed": 7},
        {"shuffle": "Fisher-Yates"},
        {"min_redeals": 2},
        {"redeals": {"used": 2}},
        {"note": "won after 2 redeals"},
    ],
    ids=str,
)
def test_what_means_no_other_limit_is_not_refused(read, cells):
    assert read(json.dumps({"board": A, **cells})).deals[0].redeal_limit == 4


def test_a_digit_without_a_heading_is_no_limit(read):
    reading = read(f"x,{A},3")
    assert (reading.deals[0].name, reading.deals[0].redeals) == ("x", None)
    assert reading.notes == ["deals, line 1: a digit without a heading is not read as a limit"]


REFUSED = {
    "cut short, among named deals": ({"first": A, "second": B[:20]}, "16 piles"),
    "one pile, among named deals": ({"first": A, "second": B[:12]}, "16 piles"),
    "cut short, in an object of its own": ({"a": {"x": A}, "b": {"y": B[:40]}}, "16 piles"),
    "cut short, in a list of its own": ({"a": [A], "b": [B[:40]]}, "16 piles"),
    "not a card left": ({"easy": {"a": A, "b": "KX4XJX/5X2X"}}, "is not a board"),
    "a few piles": ({"a": piles_of(A), "b": piles_of(B)[:3]}, "16 piles"),
    "after a label": (f"{A}\n#2 {B[:40]}", "line 2: .*16 piles"),
    "two limits": (
        {"deals": [A], "a": {"redeals": 3}, "b": {"redeals": 4}},
        "not 'several values'",
    ),
    "a limit in an unknown object": ({"board": A, "redeals": {"N": 3}}, "redeals must be"),
    "moves in another notation": ({"board": A, "moves": [{"from": 1, "to": 6}]}, "not a move"),
    "moves above any board": (f"{MOVES}\n{A}", "line 1: moves must stand below"),
    "open comment": (f"{A}\n/* old\n{B}", "line 2: start each line"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_what_is_garbled_is_refused(read, form):
    content, cause = REFUSED[form]
    with pytest.raises(InputError, match=cause):
        read(text_of(content), need_moves=True)


@pytest.mark.parametrize(
    "content",
    [
        f"easy,hard\n{A},{B}\n{C},",
        f"name,morning,evening\nx,{A},{B}\ny,,{C}",
        f"<!-- one -->\n{A}\n{B} /* three */\n{C} // four",
        f"#,board\n#1,{A}\n#2,{B}\n#3,{C}",
    ],
    ids=range(4),
)
def test_every_board_is_read(read, content):
    reading = read(content)
    assert (boards_of(reading), reading.notes) == (BOARDS, [])


@pytest.mark.parametrize(
    "content",
    [
        f" board\n-------\n {A}\n {B}\n(2 rows)",
        f"+-+\n| n | board |\n+-+\n| 1 | {A} |\n| 2 | {B} |\n+-+\n2 rows in set (0.00 sec)",
        f"name\tboard\tredeals\tmoves\n\\N\t{A}\tNULL\t\\N\n\t{B}\t(null)\tNA",
    ],
    ids=range(3),
)
def test_a_databases_footer_and_empty_cells_say_nothing(read, content):
    reading = read(content)
    found = [(deal.board, deal.name, deal.redeals) for deal in reading.deals]
    assert (found, reading.notes) == ([(A, None, None), (B, None, None)], [])
