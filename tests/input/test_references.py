import datetime

import pytest

from crescent_core import InputError
from crescent_core.deals import deal, deal_id
from pipeline._drawing.links import game_link
from pipeline._input import Deal
from pipeline._input.references import Place, Reference, is_reference, read_reference

BOARD = deal(1)
ID = deal_id(BOARD)
PAGE = "https://example.org/game/index.html"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (f" {ID.upper()}\n", Reference(ID)),
        ("2027-01-05 00:00:00", Reference(date=datetime.date(2027, 1, 5))),
        ("hard:283", Reference(place=Place("hard", 283))),
        ("Hard #283", Reference(place=Place("Hard", 283))),
        ("Лёгкий 7", Reference(place=Place("Лёгкий", 7))),
        ("part 1: dawn:12", Reference(place=Place("part 1: dawn", 12))),
        (f"{PAGE}#deal={ID}.", Reference(ID)),
        (f"<{PAGE}#deal={ID}&daily>", Reference(ID)),
        (f"#deal={ID}&collection=x&number=2&moves=3-a.AS-K.R", Reference(ID, moves="3>A AS>K R")),
        (f"{PAGE}#board={BOARD.lower()}&redeals=3", Reference(ID, None, BOARD, 3)),
        (
            f"{PAGE}#deal={ID}&board={BOARD}&moves=3%3EA+R",
            Reference(ID, None, BOARD, None, "3>A R"),
        ),
        (f"{PAGE}#level=Hard&number=283", Reference(place=Place("Hard", 283))),
        (f"{PAGE}#collection=%D0%AF%20%26&number=7", Reference(place=Place("Я &", 7))),
    ],
)
def test_references(text, meant):
    assert is_reference(text)
    assert read_reference(text) == meant


@pytest.mark.parametrize(
    "text", [BOARD, f"#2 {BOARD}", f"day 1: {BOARD}", "deals 2", "-", "a#1.txt"]
)
def test_boards_and_files_are_no_references(text):
    assert not is_reference(text)


@pytest.mark.parametrize(
    ("fragment", "cause"),
    [
        ("", "no single deal"),
        ("#daily", "no single deal"),
        ("#level=hard", "no single deal"),
        (f"#deal={ID}&moves=3-A.17-A", "move 2"),
        (f"#board={BOARD[:-2]}", "pile 16"),
        (f"#board={BOARD}&redeals=10", "redeals must be"),
        (f"#deal={ID}&board={deal(2)}", "not that of the deal"),
    ],
)
def test_a_wrong_link_is_explained(fragment, cause):
    with pytest.raises(InputError, match=f"the link: .*{cause}"):
        read_reference(PAGE + fragment)


def by_name(references):
    return [Deal(BOARD, "", str(each.place or each.id)) for each in references]


@pytest.mark.parametrize(
    "content",
    [
        f"{ID}\n\n# the boss\nhard:3",
        f'sep=;\nOur picks\n\nn;Deal ID;note\n1;{ID};"first; at 10:30"\n2;hard:3;',
        f"id,deal\n1,{ID}\nid,deal\n2,hard:3",
        f"Our picks\nid\n#deal={ID},\nhard:3,\n(2 rows)",
    ],
    ids=range(4),
)
def test_a_list_of_references_may_be_a_table(read, content):
    assert [deal.name for deal in read(content, resolve=by_name).deals] == [ID, "hard:3"]


def test_a_board_counts_for_more_than_the_id_beside_it(read):
    assert read(f"id,board\n{ID},{deal(2)}", resolve=by_name).deals[0].board == deal(2)


def test_a_wrong_line_in_a_list_of_references_is_named(read):
    with pytest.raises(InputError, match="line 3: 'oops' is no id, place or link"):
        read(f"id\n{ID}\noops\nhard:3", resolve=by_name)


@pytest.mark.parametrize("pack", ["hard", None])
@pytest.mark.parametrize("place", [(), ("a&b=#c", 3)])
def test_our_own_links_lead_back_to_their_deal(pack, place):
    row = {"id": ID, "pack": pack, "board": BOARD, "redeals": 3}
    reference = read_reference(game_link(PAGE, row, *place))
    assert (reference.id, reference.redeals) == (ID, None if pack else 3)
