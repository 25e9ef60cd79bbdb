"""Whatever looks like a deal, a limit or a move is used or reported."""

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
    "header line": "\n".join(map(json.dumps, [{"redeals": 3, "v": 1}, {"board": A}, {"board": B}])),
    "header item": [{"rules": {"redeals": 3}}, A, {"board": B}],
    "line above": f"Redeals: 3\n{A}\n{B}",
    "line above a grid": f"3 redeals\n{grid(A)}\n\n{grid(B)}",
    "lines below": f"{A}\nredeals = 3\n{B}\nredeals 3",
    "row above the header": f"redeals;3\nname;board\nx;{A}\ny;{B}",
    "another heading": f"board,Redeals allowed\n{A},3\n{B},3",
}


def text_of(content):
    return content if isinstance(content, str | bytes) else json.dumps(content)


@pytest.mark.parametrize("form", LIMITS)
def test_a_limit_is_used(read, form):
    deals = read(text_of(LIMITS[form])).deals
    assert [(deal.board, deal.redeals) for deal in deals] == [(A, 3), (B, 3)]


def test_a_header_holds_until_the_next_and_yields_to_a_deals_own_limit(read):
    rows = [{"redeals": 3}, {"board": A}, {"board": B, "redeals": 1}, {"redeals": 2}, {"board": C}]
    assert [deal.redeals for deal in read("\n".join(map(json.dumps, rows))).deals] == [3, 1, 2]


@pytest.mark.parametrize("rows", [[{"name": "x", "redeals": 3}, A], [A, {"redeals": 3}, B]])
def test_a_deal_that_has_lost_its_board_is_no_header(read, rows):
    with pytest.raises(InputError, match='there is no "board" here'):
        read(json.dumps(rows))


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ({"start": {"board": A, "id": 7}, "name": "Evening"}, ["Evening"]),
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


COMMENT = "a comment holds a board"
NOTED = {
    "comment": (f"{A}\n# {B}", f"line 2: {COMMENT}"),
    "labelled comment": (f"#old: {B}\n{A}", f"line 1: {COMMENT}"),
    "comment after a board": (f"{A} # was {B}", f"line 1: {COMMENT}"),
    "commented grid": ("# " + grid(B).replace("\n", "\n# ") + f"\n{A}", f"15 more: {COMMENT}"),
    "commented row": (f"name,board\n#x,{B}\ny,{A}", f"line 2: {COMMENT}"),
    "commented row, no header": (f"// x;{B}\ny;{A}", f"line 1: {COMMENT}"),
    "block in text": (f"{A} /* not\n{B}\n*/", f"line 2: {COMMENT}"),
    "block in a table": (f'name,board\n/* 5" of\nx,{B} */\ny,{A}', f"line 3: {COMMENT}"),
    "block in json": (f'["{A}",/*\n"{B}",\n*/]', f"line 2: {COMMENT}"),
    "block in json lines": (f'{{"board": "{A}"}}\n/*\n{{"board": "{B}"}}\n*/', COMMENT),
    "json line comment": (f'[\n"{A}" // "{B}"\n]', f"line 2: {COMMENT}"),
    "limit in a comment": (f"# redeals: 3\n{A}", "names a number of redeals"),
    "limit in a name": (f"Old rules, 3 redeals: {A}", "names a number of redeals"),
    "limit above a header": (f"With 3 redeals\nname,board\nx,{A}", "names a number of redeals"),
    "limit without a heading": (f"x,{A},3", "only under the heading redeals"),
    "limit of another kind": (f"board,rounds\n{A},4", "'rounds' is not taken for the limit"),
    "limit by its digits": (f"board,turns\n{A},6", "'turns' is not taken for the limit"),
    "limit by its name": ({"board": A, "shuffles": 6}, "'shuffles' is not taken for the limit"),
    "redeals that were used": ({"board": A, "stats": {"redeals": 2}}, "'stats.redeals' is not"),
    "moves in a comment": (f"{A} # then {MOVES}", "holds moves"),
    "moves under another key": ({"board": A, "steps": MOVES}, "'steps' is not taken"),
    "second board in a row": (f"board,twin\n{A},{B}", "'twin' holds another board"),
    "second board in an object": ({"board": A, "now": piles_of(B)}, "'now' holds another board"),
    "words among named deals": ({"easy": {"first": A, "second": "?"}}, "'second' holds no board"),
    "words under a level": ({"easy": A, "hard": "soon"}, "'hard' holds no board"),
    "words beside named boards": ({"first": A, "second": "none", "n": 2}, "'second' holds no"),
    "an object under a level": ({"easy": {"a": A}, "hard": {"b": "soon"}}, "'hard' holds no"),
    "limit in a text": ({"board": A, "rules": "3 redeals"}, "'rules' is not taken for the limit"),
    "label without a board": (f"{A}\n#1 favourite", "labels no board"),
}


@pytest.mark.parametrize("form", NOTED)
def test_what_is_not_used_is_noted(read, form):
    content, note = NOTED[form]
    reading = read(text_of(content), need_moves=True)
    assert [(deal.board, deal.redeals, deal.moves) for deal in reading.deals] == [(A, None, "")]
    assert [note in told for told in reading.notes] == [True]


REFUSED = {
    "cut short, among named deals": ({"first": A, "second": B[:20]}, "16 piles"),
    "one pile, among named deals": ({"first": A, "second": B[:12]}, "16 piles"),
    "cut short, in an object of its own": ({"a": {"x": A}, "b": {"y": B[:40]}}, "16 piles"),
    "cut short, in a list of its own": ({"a": [A], "b": [B[:40]]}, "16 piles"),
    "not a card left": ({"easy": {"a": A, "b": "KX4XJX/5X2X"}}, "is not a board"),
    "a few piles": ({"a": piles_of(A), "b": piles_of(B)[:3]}, "16 piles"),
    "after a label": (f"{A}\n#2 {B[:40]}", "line 2: .*16 piles"),
    "two limits": ({"deals": [A], "a": {"redeals": 3}, "b": {"redeals": 4}}, "not '3 or 4'"),
    "moves in another notation": ({"board": A, "moves": [{"from": 1, "to": 6}]}, "not a move"),
    "moves above any board": (f"{MOVES}\n{A}", "line 1: moves must stand below"),
    "open comment": (f"{A}\n/* old\n{B}", "line 2: a comment opens here"),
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
        f'{{"board": "{A}", "board": "{B}", "more": ["{C}"]}}',
        f'/* one\n * two */ ["{A}", /* "x"\n\n */ "{B}", {{"name": "/* no", "board": "{C}"}}]',
        f"<!-- one\ntwo -->\n{A}\n{B} /* three */\n{C} // four",
        f"#,board\n#1,{A}\n#2,{B}\n#3,{C}",
    ],
    ids=range(6),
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
