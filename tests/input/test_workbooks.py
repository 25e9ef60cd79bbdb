import pytest

from crescent_core.errors import InputError
from tests.input.samples import BOARDS, ROWS, boards_of, grid, piles_of, workbook_bytes

TABLE = [[*ROWS[0]], *([*row.values()] for row in ROWS)]
A, B, C = BOARDS

SHEETS = {
    "table": TABLE,
    "title, margins and totals": [
        ["Ours"],
        [],
        *([None, *row] for row in TABLE),
        [None, "Total", 3],
    ],
    "a board a row": [[board] for board in BOARDS],
    "a grid a cell": [["name", "board"], *(["x", grid(board)] for board in BOARDS)],
    "a pile a row": [pile for board in BOARDS for pile in piles_of(board)],
    "a pile a column": [row for board in BOARDS for row in zip(*piles_of(board), strict=True)],
    "csv in one column": [["name;board"], *([f"x;{board}"] for board in BOARDS)],
}


@pytest.mark.parametrize("form", SHEETS)
def test_a_sheet_reads_as_text_does(read, form):
    assert boards_of(read(workbook_bytes({"Sheet": SHEETS[form]}))) == BOARDS


def test_cells_keep_their_text(read):
    rows = [["name", "board", "redeals"], ["007", A, 3], [7, B, None], ['a\t"b"\nc', C, 0.0]]
    deals = read(workbook_bytes({"Sheet": rows})).deals
    assert [(deal.name, deal.redeals) for deal in deals] == [
        ("007", 3),
        ("7", None),
        (rows[3][0], 0),
    ]


def test_every_sheet_is_read_or_reported(read):
    sheets = {"Notes": [["Made in May"]], "Easy": [[A]], "Hard": [[B]], "Old": [[C]], "Empty": []}
    reading = read(workbook_bytes(sheets, hidden=["Old"]), need_level=True)
    assert [(deal.board, deal.level) for deal in reading.deals] == [(A, "easy"), (B, "hard")]
    assert sorted(reading.notes) == [
        "deals, sheet 'Notes': passed over, as it holds no cards",
        "deals, sheet 'Old': passed over, as it is hidden",
    ]


def test_a_wrong_deal_is_named_by_sheet_and_row(read):
    with pytest.raises(InputError, match="sheet 'May', row 4: pile 1 must have 6"):
        read(workbook_bytes({"May": [[], ["name", "board"], ["x", A], ["y", B[2:]]]}))


def test_a_damaged_workbook_gets_a_message(read):
    whole = workbook_bytes({"Sheet": TABLE})
    for at in range(4, len(whole), 997):
        try:
            assert boards_of(read(whole[:at] + b"\xff\xff" + whole[at + 2 :])) == BOARDS
        except InputError as error:
            assert str(error).startswith("deals")
