"""Three deals, and ways of writing them down."""

import io
import json
import sqlite3
from contextlib import closing

import pyarrow
import xlsxwriter
from pyarrow import parquet

from crescent_core.deals import deal

BOARDS = [deal(7, number) for number in (1, 2, 3)]
NAMES = ["007", "Вечер, тихий", "1e5"]
LEVELS = ["easy", "medium", "hard"]
ROWS = [
    {"name": name, "board": board, "level": level}
    for name, board, level in zip(NAMES, BOARDS, LEVELS, strict=True)
]
LINES = "\n".join(BOARDS)
JSON_LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)
INDENTED = json.dumps({"deals": ROWS}, indent=1, ensure_ascii=False)

SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
RUSSIAN_RANKS = {"A": "Т", "K": "К", "Q": "Д", "J": "В", "T": "10"}
RUSSIAN_SUITS = {"C": "т", "D": "б", "H": "ч", "S": "п"}


def piles_of(board):
    return [[pile[at : at + 2] for at in range(0, 12, 2)] for pile in board.split("/")]


def spelled(board, cards="", piles="/", ranks=None, suits=None):
    ranks, suits = ranks or {}, suits or {}
    return piles.join(
        cards.join(ranks.get(rank, rank) + suits.get(suit, suit) for rank, suit in pile)
        for pile in piles_of(board)
    )


def grid(board):
    return spelled(board, " ", "\n")


def table(separator=","):
    rows = [separator.join([f'"{row["name"]}"', row["board"], row["level"]]) for row in ROWS]
    return "\n".join([separator.join(ROWS[0]), *rows]) + "\n"


def miscounted(board):
    """The board with a third 7H in place of an 8H."""
    piles = piles_of(board)
    pile = next(pile for pile in piles if "8H" in pile)
    pile[pile.index("8H")] = "7H"
    return "/".join(map("".join, piles))


def parquet_bytes(rows):
    stream = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(rows), stream)
    return stream.getvalue()


def sqlite_bytes(rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE players (name)")
        database.execute('CREATE TABLE "my ""deals""" (Name, Board, Level)')
        database.executemany('INSERT INTO "my ""deals""" VALUES (:name, :board, :level)', rows)
        database.commit()
        return database.serialize()


def workbook_bytes(sheets, hidden=(), **options):
    """`sheets` gives each sheet's rows by its name."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(
        stream, {"default_date_format": "yyyy-mm-dd hh:mm", **options}
    ) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            if name in hidden:
                sheet.hide()
    return stream.getvalue()


def boards_of(reading):
    return [deal.board for deal in reading.deals]
