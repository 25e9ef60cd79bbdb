import contextlib
import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crescent_core.errors import InputError
from pipeline._input import read_deals
from tests.input.samples import (
    BOARDS,
    INDENTED,
    JSON_LINES,
    LINES,
    ROWS,
    grid,
    miscounted,
    parquet_bytes,
    sqlite_bytes,
    table,
)

FIRST, SECOND, THIRD = BOARDS
WRONG = miscounted(SECOND)
MISCOUNT = "7H appears 3 times, 8H once"
WRONG_ROWS = [ROWS[0], {**ROWS[1], "board": WRONG}, ROWS[2]]
SHORT_GRID = grid(SECOND).partition("\n")[2]
MISTYPED_GRID = "\n".join(
    line if at != 4 else "oo" + line[2:] for at, line in enumerate(grid(SECOND).split("\n"))
)


def between_grids(text):
    return f"{grid(FIRST)}\n\n{text}\n\n{grid(THIRD)}"


SECOND_IS_WRONG = {
    "line": (LINES.replace(SECOND, WRONG), f"line 2: .*{MISCOUNT}"),
    "words": (LINES.replace(SECOND, "hello"), "line 2: .*'hello' is not a board"),
    "a lone pile": (LINES.replace(SECOND, SECOND[:12]), "line 2: .*96 cards.* has 6"),
    "grid": (between_grids(grid(WRONG)), f"line 18: .*{MISCOUNT}"),
    "short grid": (between_grids(SHORT_GRID), "line 18: .*16 piles.* has 15"),
    "mistyped pile": (between_grids(MISTYPED_GRID), "line 18: .*pile 5: 'OO' is not a card"),
    "csv": ("Title\n\n" + table().replace(SECOND, WRONG), f"line 5: .*{MISCOUNT}"),
    "empty cell": (table().replace(SECOND, ""), "line 3: .*the board is empty"),
    "short row": (table().replace(f",{SECOND},medium", ""), "line 3: .*the board is empty"),
    "unquoted commas": (table().replace(SECOND, SECOND.replace("/", ",")), "line 3: .*put quotes"),
    "after a cell of two lines": (
        table().replace("007", "0\n7").replace(SECOND, WRONG),
        f"line 4: .*{MISCOUNT}",
    ),
    "redeals": (f"board,redeals\n{FIRST},4\n{SECOND},12\n{THIRD},4", "line 3: .*redeals must be"),
    "long name": (table().replace("Вечер", "x" * 1001), "line 3: .*at most 1,000 characters"),
    "json": (INDENTED.replace(SECOND, WRONG), f"item 2: .*{MISCOUNT}"),
    "json null": (INDENTED.replace(f'"{SECOND}"', "null"), "item 2: .*the board is empty"),
    "json without a board": (
        json.dumps({"games": [ROWS[0], {"name": "x"}, ROWS[2]]}),
        'item 2: .*no "board"',
    ),
    "json number": (json.dumps([FIRST, 5, THIRD]), 'item 2: .*no "board"'),
    "json line cut short": (JSON_LINES.replace('"medium"}', '"med'), "line 2: .*broken JSON"),
    "parquet": (parquet_bytes(WRONG_ROWS), f"row 2: .*{MISCOUNT}"),
    "sqlite": (sqlite_bytes(WRONG_ROWS), f"row 2: .*{MISCOUNT}"),
}


@pytest.mark.parametrize("form", SECOND_IS_WRONG)
def test_a_wrong_deal_is_named_or_skipped(read, form):
    content, message = SECOND_IS_WRONG[form]
    with pytest.raises(InputError, match=f"^deals, {message}"):
        read(content)
    reading = read(content, skip_bad=True)
    assert [deal.board for deal in reading.deals] == [FIRST, THIRD]
    assert reading.skipped == 1


@pytest.mark.parametrize(
    "content",
    [
        f"{FIRST[:60]}\n{SECOND}",
        f"{FIRST[:-1]}X\n{SECOND}",
        f"2C9D\n{SECOND}",
        f"a/b/c/d/e/f\n{SECOND}",
        f"board\nnone yet\n{SECOND}",
        f"name,board\nx,\ny,{SECOND}",
        f"x,{FIRST[:60]}\ny,{SECOND}",
        f'{{"board": "{FIRST}\n{{"board": "{SECOND}"}}',
        json.dumps({"games": [{"name": "x"}, {"board": SECOND}]}),
    ],
    ids=range(9),
)
def test_a_wrong_first_deal_is_not_taken_for_a_title(read, content):
    reading = read(content, skip_bad=True)
    assert ([deal.board for deal in reading.deals], reading.skipped) == ([SECOND], 1)


UNREADABLE = {
    "empty": ("", "holds no deals"),
    "only a header": ("name,board\n", "holds no deals"),
    "only wrong deals": (WRONG, MISCOUNT),
    "only words": ("hello\nworld", "line 1: skipped: 'hello' is not a board"),
    "a long gap": (" " * 99_000 + "x", "'x' is not a board"),
    "open quote": (f'board,name\n{FIRST},"x\n{SECOND},y\n', "line 2: a quote opens here"),
    "json cut short": (INDENTED[:-5], "broken JSON.*line 17"),
    "json with a comment": (f'/* ours */\n["{FIRST}"]', "no comments"),
    "json with a comma too many": (f'["{FIRST}",]', "comma too many"),
    "json documents in a row": (INDENTED + INDENTED, "one value, or one in each line"),
    "json lines of cards": ('{"rank": "A", "suit": "S"}\n' * 2, "holds no deals"),
    "json with a key twice": (f'{{"a": "{FIRST}", "a": "{SECOND}"}}', "the key 'a' twice"),
    "a long comment": (f"{FIRST}\n/*\n{SECOND}\n*/", "line 2: start each line .* with #"),
    "a row above the header": (f"x,{FIRST}\nname,board\ny,{SECOND}", "line 1: .*above the header"),
    "another header": (f"name,board\nx,{FIRST}\nboard,name\n{SECOND},y", "line 3: another header"),
    "quotes that join two rows": (f'name,board\n"x,{FIRST}\n"y",{SECOND}', "line 2: a quote opens"),
    "deep json": ("[" * 100_000, "nested at most 32 deep"),
    "long line": (f"{FIRST}\n{'2C' * 50_001}", "line 2: .* 100,000 characters"),
    "utf-16 cut short": (LINES.encode("utf-16")[:-1], "line 3: this is not utf-16 text"),
    "rich text": (rf"{{\rtf1 {FIRST}}}", "not a text, Parquet, SQLite or workbook"),
    "packed": (gzip.compress(LINES.encode(), mtime=0), "not a text, Parquet, SQLite or workbook"),
    "binary": (bytes(range(256)) * 20, "not utf-8 text"),
    "zeros": (bytes(5000), "holds no deals"),
    "workbook": (b"PK\x03\x04...", "save it as CSV"),
    "parquet cut short": (parquet_bytes(ROWS)[:-20], "Parquet file is damaged"),
    "parquet without boards": (parquet_bytes([{"seed": 1}]), "no column is called 'board'.*'seed'"),
    "sqlite cut short": (sqlite_bytes(ROWS)[:200], "SQLite file cannot be read"),
}


@pytest.mark.parametrize("form", UNREADABLE)
def test_some_files_are_refused_even_when_skipping(read, form):
    content, message = UNREADABLE[form]
    with pytest.raises(InputError, match=message):
        read(content, skip_bad=True)


def test_a_claimed_level_must_be_one_of_ours(read):
    content = table().replace("medium", "expert")
    assert len(read(content).deals) == 3
    with pytest.raises(InputError, match="line 3: 'expert' is not a level"):
        read(content, need_level=True)


def test_paths_that_are_not_files_of_deals(tmp_path):
    with pytest.raises(InputError, match=r"missing\.txt: No such file"):
        read_deals(tmp_path / "missing.txt")
    with pytest.raises(InputError, match="neither a data folder nor a web export"):
        read_deals(tmp_path)


def test_damage_gives_a_message_or_true_deals_and_never_a_crash(read):
    samples = [text.encode() for text in (LINES, table(), INDENTED, JSON_LINES, grid(FIRST))]

    @settings(max_examples=300, derandomize=True, deadline=None)
    @given(st.sampled_from([*samples, parquet_bytes(ROWS)]), st.data())
    def check(sample, data):
        at = data.draw(st.integers(0, len(sample)))
        cut = data.draw(st.integers(0, 3))
        noise = data.draw(st.binary(max_size=2) | st.sampled_from([*map(str.encode, '"[{,\n')]))
        with contextlib.suppress(InputError):
            reading = read(sample[:at] + noise + sample[at + cut :], skip_bad=True)
            assert {deal.board for deal in reading.deals} <= set(BOARDS)

    check()
