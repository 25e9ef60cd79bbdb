import codecs
import io
import json
import sys
import unicodedata

import pyarrow
import pytest
from pyarrow import parquet

from crescent_core.errors import InputError
from pipeline._input import read_deals
from tests.input.samples import (
    BOARDS,
    INDENTED,
    JSON_LINES,
    LEVELS,
    LINES,
    NAMES,
    ROWS,
    RUSSIAN_RANKS,
    RUSSIAN_SUITS,
    boards_of,
    grid,
    parquet_bytes,
    piles_of,
    spelled,
    sqlite_bytes,
    table,
)

GRIDS = [grid(board) for board in BOARDS]


def numbered(text, label):
    return "\n".join(label.format(n) + line for n, line in enumerate(text.split("\n"), 1))


BOARDS_ONLY = {
    "a board a line": LINES,
    "comments, fence and empty rows": f"```\n# ours\n\n{LINES}  # the last\n,,\n```\n",
    "titles that spell cards by chance": f"Атака\nThat is all, 2027/01/05\n\n{LINES}",
    "one column with its header": f"Board\n{LINES}",
    "a title above one column": f"Our deals\n\nBoard\n{LINES}",
    "a header again, in capitals": "n,board\n" + "\nN,BOARD\n".join(f"1,{b}" for b in BOARDS),
    "rows that end in their number": "\n".join(f"{b},{n}" for n, b in enumerate(BOARDS, 1)),
    "numbered lines": numbered(LINES, "{}. "),
    "numbers and a space": numbered(LINES, "{} "),
    "commas between cards": "\n".join(spelled(board, ",") for board in BOARDS),
    "commas under a header": "board\n" + "\n".join(spelled(board, ",") for board in BOARDS),
    "a pile a cell": "\n".join(spelled(board, " ", ";") for board in BOARDS),
    "trailing separators": LINES.replace("\n", ";\n"),
    "joined files with marks": "\n".join("\ufeff" + board for board in BOARDS),
    "grids": "\n\n".join(GRIDS),
    "grids without a gap": "\n".join(GRIDS),
    "grids double-spaced": "\n".join(GRIDS).replace("\n", "\n\n"),
    "grids with a card a cell": "\n;;;;;\n".join(GRIDS).replace(" ", ";"),
    "grids with pile labels": "\n".join(numbered(text, "Pile {}: ") for text in GRIDS),
    "grids with pile numbers": "\n".join(numbered(text, "{}\t") for text in GRIDS),
    "grids that start with digits": "\n".join(spelled(b, " ", "\n", {"T": "10"}) for b in BOARDS),
    "grid among lines": f"{BOARDS[0]}\n{GRIDS[1]}\n{BOARDS[2]}",
    "grids in quoted cells": "n,board\n" + "\n".join(f'1,"{text}"' for text in GRIDS),
    "the limit first": "redeals,start\n" + numbered(LINES, "{},"),
    "unknown headings": "a,b\n" + numbered(LINES, "{},"),
    "a count called cards": "cards,start\n" + numbered(LINES, "96,"),
    "json list of boards": json.dumps(BOARDS),
    "json list of piles": json.dumps([board.split("/") for board in BOARDS]),
    "json list of cards": json.dumps([piles_of(board) for board in BOARDS], indent=1),
    "json piles under a key": json.dumps([{"Piles": piles_of(board)} for board in BOARDS]),
    "json beside other data": json.dumps({"seeds": [1], "cards": 104, "games": BOARDS, "x": [{}]}),
    "json with an empty pack": json.dumps([{"deals": []}, {"deals": BOARDS}]),
    "json lines of strings": "\n".join(map(json.dumps, BOARDS)),
    "json lines under any key": "\n".join(json.dumps({"start": board}) for board in BOARDS),
}


@pytest.mark.parametrize("form", BOARDS_ONLY)
def test_boards_are_found(read, form):
    assert boards_of(read(BOARDS_ONLY[form])) == BOARDS


WITH_NAMES_AND_LEVELS = {
    "csv": table(),
    "tsv": table("\t"),
    "semicolons": table(";"),
    "space after the separator": table(", "),
    "title and details above": "sep=;\nOur deals;;\nName;export 3\n\n" + table(";"),
    "empty rows and a repeated header": table().replace(
        "easy\n", "easy\n,,\n \nname,board,level\n"
    ),
    "russian headings": table(";")
    .replace("name;board;level", "Название;Расклад;Уровень")
    .replace("easy", "Лёгкий"),
    "a row of totals": table() + "Total,3,\n",
    "difficulty in words": table().replace("level", "Difficulty"),
    "no header": table().partition("\n")[2],
    "markdown": "| name | board | level |\n|--|--|--|\n"
    + "\n".join("| {name} | {board} | {level} |".format(**row) for row in ROWS),
    "decomposed letters": unicodedata.normalize("NFD", table()),
    "json": json.dumps(ROWS),
    "json indented": INDENTED,
    "json from a chat": f"```json\n// ours\n{INDENTED}\n```",
    "json lines from a chat": f"```\n{JSON_LINES}\n# ours\n```",
    "json by level and name": json.dumps({r["level"]: {r["name"]: r["board"]} for r in ROWS}),
    "json lines": JSON_LINES,
    "parquet": parquet_bytes(ROWS),
    "sqlite": sqlite_bytes(ROWS),
}


@pytest.mark.parametrize("form", WITH_NAMES_AND_LEVELS)
def test_names_and_levels_come_along(read, form):
    deals = read(WITH_NAMES_AND_LEVELS[form], need_level=True).deals
    assert [(deal.name, deal.board, deal.level) for deal in deals] == [
        *zip(NAMES, BOARDS, LEVELS, strict=True)
    ]


@pytest.mark.parametrize("form", ["csv", "json", "parquet", "sqlite"])
def test_standard_input_takes_every_format(monkeypatch, form):
    content = WITH_NAMES_AND_LEVELS[form]
    data = content if isinstance(content, bytes) else content.encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    reading = read_deals("-")
    assert boards_of(reading) == BOARDS
    assert reading.deals[0].place.startswith("standard input, ")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "cp1251"),
    ],
)
def test_encodings_and_line_ends(read, mark, encoding, line_end):
    for text in (table(";"), INDENTED, JSON_LINES):
        text = text.replace(BOARDS[0], spelled(BOARDS[0], " ", ranks=RUSSIAN_RANKS))
        text = text.replace(BOARDS[1], spelled(BOARDS[1], "", "/", RUSSIAN_RANKS, RUSSIAN_SUITS))
        deals = read(mark + text.replace("\n", line_end).encode(encoding)).deals
        assert [(deal.name, deal.board) for deal in deals] == [*zip(NAMES, BOARDS, strict=True)]


def named(name, encoding):
    return f"{name}: {BOARDS[0]}\n".encode(encoding)


@pytest.mark.parametrize("name", ["Café", "Mädchen", "Åsa", "L'ÉTÉ", "größe"])
def test_a_western_name_is_not_turned_into_cyrillic(read, name):
    with pytest.raises(InputError, match=r"line 1: .* a Western name.* as UTF-8"):
        read(named(name, "cp1252"))


@pytest.mark.parametrize(
    "name", ["Я", "Её ход", "Всё «ЕС» – 3", "VIPклуб", "Deal №3", "Anna’s", "Гёте"]
)
def test_a_name_in_the_russian_code_page_is_kept(read, name):
    assert read(named(name, "cp1251")).deals[0].name == name


@pytest.mark.parametrize("name", ["Вечер", "Café", "Åsa", "A – B", "\ufeffx", "x 🙂"])
def test_a_file_joined_from_two_encodings_is_refused(read, name):
    with pytest.raises(InputError, match=r"line [12]: this is .* as UTF-8"):
        read(named("Утро", "cp1251") + named(name, "utf-8"), skip_bad=True)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_added_to_another_text_is_refused(read, encoding):
    added = ("═" * 20 + "\n" + table()).encode(encoding)
    assert boards_of(read(added)) == BOARDS
    with pytest.raises(InputError, match="only a part of the file is UTF-16"):
        read(f"{BOARDS[0]}\n".encode() + added)


@pytest.mark.parametrize(("start", "line"), [("", "{}"), ("[\n", '"{}",')], ids=["text", "json"])
def test_text_that_does_not_decode_is_refused_with_its_line(read, monkeypatch, start, line):
    monkeypatch.setattr("pipeline._input.documents._START_BYTES", 1_000)
    lines = start + (line.format(BOARDS[0]) + "\n") * 300
    with pytest.raises(InputError, match=f"line {301 + bool(start)}: this is not utf-8 text"):
        read(lines.encode() + named("Утро", "cp1251"), skip_bad=True)


def test_a_file_that_starts_in_ascii_may_go_on_in_utf_8(read, monkeypatch):
    monkeypatch.setattr("pipeline._input.documents._START_BYTES", 200)
    deals = read(f"name,board\na,{BOARDS[0]}\nВечер,{BOARDS[1]}".encode()).deals
    assert [deal.name for deal in deals] == ["a", "Вечер"]


def test_control_characters_do_not_make_a_short_text_binary(read):
    assert read(f"name,board\n\x1b[2J\a\a\0\0,{BOARDS[0]}".encode()).deals[0].name == "\x1b[2J\a\a"


def test_headings_and_labels_name_deals(read):
    reading = read(f"Our deals\n\nDeal 1:\n{GRIDS[0]}\nDeal 2\n{GRIDS[1]}\nLast: {BOARDS[2]}")
    assert [deal.name for deal in reading.deals] == ["Deal 1", "Deal 2", "Last"]
    assert reading.notes == ["deals, line 1: 'Our deals' is taken for a title"]


def test_names_stay_text(read):
    rows = [f'{{"id": {name}, "board": "{BOARDS[0]}"}}' for name in ("1.50", "9" * 30, '"\\ud800"')]
    assert [deal.name for deal in read("\n".join(rows)).deals] == ["1.50", "9" * 30, "\ufffd"]


def test_a_redeals_column_is_kept(read):
    deals = read(f"board,redeals\n{BOARDS[0]},3\n{BOARDS[1]},\n{BOARDS[2]},0.0").deals
    assert [deal.redeals for deal in deals] == [3, None, 0]


def test_a_minified_file_may_be_longer_than_a_line_of_text(read):
    assert boards_of(read(json.dumps(BOARDS * 200))) == BOARDS * 200


@pytest.mark.parametrize(
    "values",
    [
        pyarrow.array([2**62], pyarrow.timestamp("ms")),
        pyarrow.array([2**62], pyarrow.timestamp("us", "Mars/Olympus")),
        pyarrow.array([2**31 - 1], pyarrow.date32()),
        pyarrow.array([2**62], pyarrow.duration("s")),
        pyarrow.array([[2**62]], pyarrow.list_(pyarrow.timestamp("ms"))),
        pyarrow.array([b"\xff"]).view(pyarrow.string()),
    ],
    ids=lambda values: str(values.type),
)
def test_no_unused_column_of_a_parquet_file_stops_the_reading(read, values):
    stream = io.BytesIO()
    parquet.write_table(pyarrow.table({"board": BOARDS[:1], "made": values}), stream)
    assert boards_of(read(stream.getvalue())) == BOARDS[:1]
