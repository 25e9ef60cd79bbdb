"""Small files that would take all memory or never end."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing

import pyarrow
import pytest
from pyarrow import parquet

from crescent_core.errors import InputError
from tests.input.samples import BOARDS, boards_of, workbook_bytes

BOARD = BOARDS[0]


@pytest.mark.parametrize("cell", [b'<c r="WQK10001"', b"<c/>" * 16_000 + b"<c"], ids=range(2))
def test_a_far_cell_is_refused_in_a_sheet_that_does_not_state_its_size(read, monkeypatch, cell):
    monkeypatch.setattr("pipeline._input.workbooks._MOST_MEMORY", 200_000_000)
    whole = workbook_bytes({"Sheet": [[BOARD], *[[]] * 9_999, [*[None] * 16_000, "x"]]})
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(whole)) as source, zipfile.ZipFile(stream, "w") as copy:
        for name in source.namelist():
            part = re.sub(b"<dimension[^>]*>", b"", source.read(name))
            copy.writestr(name, part.replace(b'<c r="WQK10001"', cell))
    with pytest.raises(InputError, match=r"may unpack.*delete those beyond its data"):
        read(stream.getvalue())


def test_a_text_that_many_cells_share_may_not_unpack_without_bound(read, monkeypatch):
    monkeypatch.setattr("pipeline._input.workbooks._MOST_MEMORY", 200_000_000)
    with pytest.raises(InputError, match="may unpack to at most"):
        read(workbook_bytes({"Sheet": [["x" * 30_000, BOARD]] * 10_000}))


@pytest.mark.parametrize(
    ("nest", "options"),
    [
        (str, {}),
        (lambda name: [{"a": 1, "text": name}], {}),
        (str, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
        (str, {"use_dictionary": False}),
    ],
    ids=["dictionary", "nested", "prefixes", "compression"],
)
def test_parquet_names_may_not_unpack_without_bound(read, monkeypatch, nest, options):
    monkeypatch.setattr("pipeline._input.limits.MAX_UNPACKED", 10**6)
    table = pyarrow.table({"board": [BOARD] * 100, "name": [nest("x" * 50_000)] * 100})
    parquet.write_table(table, stream := io.BytesIO(), compression="zstd", **options)
    with pytest.raises(InputError, match="may unpack to at most 1,000,000 bytes"):
        read(stream.getvalue())


def view(name, end):
    with closing(sqlite3.connect(":memory:")) as database:
        numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n {end})"
        database.execute(f"CREATE VIEW deals AS {numbers} SELECT '{BOARD}' board, {name} FROM n")
        return database.serialize()


def test_a_view_must_end_and_keep_its_values_small(read, monkeypatch):
    assert boards_of(read(view("i name", "LIMIT 2"))) == [BOARD] * 2
    with pytest.raises(InputError, match=r"too big.*500,000 bytes"):
        read(view("zeroblob(1e9) name", "LIMIT 2"))
    monkeypatch.setattr("pipeline._input.databases._QUERY_SECONDS", 0)
    with pytest.raises(InputError, match="interrupted; a view may take 0 s"):
        read(view("i name", ""))


def test_json_has_a_size_and_a_depth(read, monkeypatch):
    assert boards_of(read("[" * 31 + f'"{BOARD}"' + "]" * 31)) == [BOARD]
    with pytest.raises(InputError, match="nested at most 32 deep"):
        read("[" * 33 + f'"{BOARD}"' + "]" * 33)
    monkeypatch.setattr("pipeline._input.documents.MAX_JSON", 100)
    with pytest.raises(InputError, match="at most 100 bytes: use JSON Lines"):
        read(f'["{BOARD}"]')


def test_empty_lines_count_towards_no_limit(read):
    (deal,) = read("\n" * 1_000 + "name,board" + "\n" * 1_000 + f"x,{BOARD}").deals
    assert (deal.name, deal.place) == ("x", "deals, line 2001")
