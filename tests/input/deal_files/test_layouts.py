"""One board in the layouts of other programs and of people."""

import json

import pytest

from crescent_core.errors import InputError
from pipeline._input.cards import CardOrder
from tests.input.samples import BOARDS, boards_of, grid, parquet_bytes, piles_of, spelled

BOARD = BOARDS[0]
PILES = piles_of(BOARD)
ROWS = [*map(list, zip(*PILES, strict=True))]
AS_TEXT = sorted(range(1, 17), key=str)
FOUNDATIONS = "Founds: C-A D-A H-A S-A C-K D-K H-K S-K"
SUIT_NAMES = {"C": "clubs", "D": "Diamonds", "H": "heart", "S": "SPADES"}
RANK_NAMES = {"A": "ace", "T": "10", "J": "Jack", "Q": "queen", "K": "KING"}


def lines(rows, between=" "):
    return "\n".join(between.join(row) for row in rows)


def labelled(label, between="\n", numbers=AS_TEXT, first=1):
    return between.join(label.format(n - 1 + first) + " ".join(PILES[n - 1]) for n in numbers)


def face_down(mark):
    return [[*map(mark.format, pile[:-1]), pile[-1]] for pile in PILES]


def objects(spell):
    return [[spell(*card) for card in pile] for pile in PILES]


WORDY = objects(lambda rank, suit: {"Suit": SUIT_NAMES[suit], "Rank": RANK_NAMES.get(rank, rank)})
NUMBERED = objects(lambda rank, suit: {"value": "A23456789TJQK".index(rank) + 1, "suit": suit})
PLACED = [
    {"card": card, "pile": pile, "index": index}
    for pile, cards in enumerate(PILES)
    for index, card in enumerate(cards)
]

LAYOUTS = {
    **{f"piles as {form!r}": labelled(form) for form in ("{}: ", "{}. ", "{}) ", "{} ", "{}\t")},
    **{f"piles as {form!r}": labelled(form) for form in ("#{} ", "Pile {} - ", "[{}] ", "p{}=")},
    "piles with their size": labelled("Pile {} (6 cards): "),
    "piles under headings": labelled("Pile {}\n", "\n\n"),
    "bare numbers on a line": labelled("{} ", " / "),
    "piles from 0": labelled("{}: ", first=0),
    "piles backwards": labelled("Стопка {}: ", numbers=range(16, 0, -1)),
    "piles by letter": "\n".join(f"{chr(64 + n)}: {' '.join(PILES[n - 1])}" for n in AS_TEXT),
    "numbered piles on a line": labelled("{}: ", " / "),
    "numbers as the only marks": labelled("{}: ", " "),
    "a label and numbered piles": "Deal 7: " + labelled("{}: ", " "),
    "a table of piles": "pile,cards\n" + labelled("{},"),
    "a column a pile": lines(
        [
            ["name", *(f"pile{n}" for n in AS_TEXT)],
            ["x", *("".join(PILES[n - 1]) for n in AS_TEXT)],
        ],
        ",",
    ),
    "numbered piles in a cell": f'name,board\nx,"{labelled("{}: ")}"',
    "colons": labelled(": ", numbers=range(1, 17)),
    "colons without a space": labelled(":", numbers=range(1, 17)),
    "colons on a line": labelled(": ", " ", numbers=range(1, 17)),
    "foundations above": f"{FOUNDATIONS}\n{grid(BOARD)}",
    "foundations below": f"{grid(BOARD)}\nFoundations: AC AD AH AS KC KD KH KS",
    "foundations above a line": f"foundations: A♣ A♦ A♥ A♠ K♣ K♦ K♥ K♠\n{BOARD}",
    "foundations in a line": f"ACADAHASKCKDKHKS/{BOARD}",
    "foundations on two lines": f"Aces: AC AD AH AS\nKings: KC KD KH KS\nTableau:\n{grid(BOARD)}",
    "foundations under a heading": f"Foundations:\nAC AD AH AS KC KD KH KS\n\n{grid(BOARD)}",
    "foundations in a cell": f'name,board\nx,"{FOUNDATIONS}\n{grid(BOARD)}"',
    **{f"face down as {mark}": lines(face_down(mark)) for mark in ("<{}>", "[{}]", "({})", "*{}")},
    "face down on a line": "/".join(map("".join, face_down("{}*"))),
    "columns": lines(ROWS),
    "columns in cells": lines(ROWS, ";"),
    "columns double-spaced": lines(ROWS).replace("\n", "\n\n"),
    "columns with row numbers": lines([[f"{n}:", *ROWS[n - 1]] for n in range(6, 0, -1)]),
    "columns under numbers": lines([[f"Pile {n}" for n in range(1, 17)], *ROWS], ","),
    "columns with face-down marks": lines(zip(*face_down("<{}>"), strict=True)),
    "columns in json": json.dumps({"rows": ROWS}),
    "a deck over lines": lines([PILES[n] + PILES[n + 1] for n in range(0, 16, 2)]),
    "a card a line": spelled(BOARD, "\n", "\n"),
    "json under any key": json.dumps({"x": {"stacks": PILES}, "foundations": [["AC"], ["KC"]]}),
    "json piles as texts": json.dumps({"columns": BOARD.split("/"), "stock": []}),
    "json piles by number": json.dumps({"board": {str(n): PILES[n - 1] for n in AS_TEXT}}),
    "json piles by name": json.dumps({f"pile{n}": "".join(PILES[n - 1]) for n in AS_TEXT}),
    "json piles as objects": json.dumps([{"pile": n, "cards": PILES[n - 1]} for n in AS_TEXT]),
    "json cards in words": json.dumps({"board": WORDY}, indent=1),
    "json cards in numbers": json.dumps([{"tableau": [{"cards": pile} for pile in NUMBERED]}]),
    "json a bare board": json.dumps(WORDY),
    "parquet piles as lists": parquet_bytes([{"board": PILES}]),
}


@pytest.mark.parametrize("form", LAYOUTS)
def test_a_layout_gives_the_board(read, form):
    assert boards_of(read(LAYOUTS[form])) == [BOARD]


@pytest.mark.parametrize("form", ["colons", "foundations above", "columns", "a deck over lines"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_layouts_follow_one_another(read, form, gap):
    assert boards_of(read(gap.join([LAYOUTS[form]] * 3))) == [BOARD] * 3


WRONG = {
    "a pile number twice": (labelled("{}: ").replace("16:", "15:"), "numbered 1 to 16, each once"),
    "a key twice": (LAYOUTS["json piles by number"].replace('"16"', '"3"'), "'3' twice"),
    "a seventh card": (f"2C {grid(BOARD)}", "line 1: pile 1 must have 6 cards, not 7"),
    "a short row": (lines([*ROWS[:3], ROWS[3][1:], *ROWS[4:]]), "line 1: row 4 must have 16"),
    "columns in another order": (lines([map(str, AS_TEXT), *ROWS]), "line 1: .*order of their"),
    "five rows": (lines(ROWS[:5]), "16 piles.* has 5"),
    "a game in progress": (f"Founds: C-5 D-A\n{grid(BOARD)}", "line 1: .*more than their aces"),
    "cards that know their place": (json.dumps({"cards": PLACED[::-1]}), "give their"),
    "piles in two parts": (json.dumps([{"up": p[5:], "down": p[:5]} for p in PILES]), "16 piles"),
    "suits as numbers": (LAYOUTS["json cards in numbers"].replace('"C"', "0"), "is not a card"),
    "face up first": (lines(pile[::-1] for pile in face_down("<{}>")), "give --top-first"),
}


@pytest.mark.parametrize("form", WRONG)
def test_a_wrong_layout_is_refused_with_its_cause(read, form):
    content, cause = WRONG[form]
    with pytest.raises(InputError, match=cause):
        read(content)


DECK = [card for row in ROWS for card in row]
STARTERS = [rank + suit for rank in "AK" for suit in "CDHS"]


@pytest.mark.parametrize(
    ("content", "order", "note"),
    [
        (spelled(BOARD, " ", " "), CardOrder(), "pile after pile, bottom card first"),
        (lines(ROWS), CardOrder(), "first row for the bottom cards"),
        (lines(ROWS[::-1]), CardOrder(top_first=True), "first row for the top cards"),
        (lines(pile[::-1] for pile in PILES), CardOrder(top_first=True), None),
        ("/".join("".join(pile[::-1]) for pile in PILES), CardOrder(top_first=True), None),
        (" ".join(DECK), CardOrder(dealing=True), "each pile in turn, bottom cards first"),
        (json.dumps({"deck": DECK}), CardOrder(dealing=True), "each pile in turn"),
        (",".join(STARTERS + DECK), CardOrder(dealing=True), "first ace and king start"),
        ("".join(DECK + STARTERS), CardOrder(dealing=True), "last ace and king start"),
        (lines(ROWS[::-1]).replace("\n", " "), CardOrder(True, True), "in turn, top cards first"),
        (BOARD, CardOrder(dealing=True), "--dealing-order does not apply"),
    ],
    ids=range(11),
)
def test_the_order_of_cards_is_an_option_and_is_told(read, content, order, note):
    reading = read(content, order=order)
    assert boards_of(reading) == [BOARD]
    assert [note in told for told in reading.notes] == ([True] if note else [])
