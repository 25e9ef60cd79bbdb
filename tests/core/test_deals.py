import re
from collections import Counter

import pytest

from crescent_core import InputError, deal
from crescent_core.cards import DEALT, DEALT_CARDS
from crescent_core.deals import MAX_SEED, deal_id
from crescent_core.notation import parse_board

DEALS = 4000


@pytest.fixture(scope="module")
def shuffles():
    return [sum(parse_board(deal(11, number)), ()) for number in range(1, DEALS + 1)]


def test_deals_and_ids_never_change():
    assert deal(1, 1) == (
        "9S3CQH4S6S4D/7CTS2C7SKC6D/9DAH9H5HJH4H/3D6H6CJH3SJC/7DQS4S8C7H8C/2D8SJSKH9H7C/"
        "TS3DTDTC8D5D/KD7D3HTH8H2H/3HQD9CQSJSAC/5HQCJDQD9S4H/8HTD3C6C2DAS/6D4D5C6H9C4C/"
        "JCJDKS8S4CQH/QC6STCAD5S7H/5D5STH9D5C7S/3S2S2S8D2C2H"
    )
    assert deal_id(deal(1, 1)) == "d68a6fde18823ab39e148"
    assert deal_id(deal(MAX_SEED, MAX_SEED)) == "dca0a48197ad91869c249"


def test_seed_and_number_do_not_run_together():
    assert len({deal(1, 11), deal(11, 1), deal(1, 1), deal(11, 11)}) == 4


def test_an_id_is_a_letter_and_80_bits():
    assert re.fullmatch("d[0-9a-f]{20}", deal_id(deal(3)))


def test_every_card_is_equally_likely_in_every_place(shuffles):
    seen = Counter((place, card) for cards in shuffles for place, card in enumerate(cards))
    chi_square = sum(
        (seen[place, card] - DEALS * copies / DEALT) ** 2 / (DEALS * copies / DEALT)
        for place in range(DEALT)
        for card, copies in Counter(DEALT_CARDS).items()
    )
    mean = DEALT * 51
    assert abs(chi_square - mean) < 4 * (2 * mean) ** 0.5


def test_next_cards_share_a_suit_as_often_as_chance_has_it(shuffles):
    pairs = [cards[at][1] == cards[at + 1][1] for cards in shuffles for at in range(DEALT - 1)]
    assert sum(pairs) / len(pairs) == pytest.approx(23 / 95, abs=0.003)


@pytest.mark.parametrize(
    ("seed", "number"), [(-1, 1), (MAX_SEED + 1, 1), (1, 0), ("1", 1), (1.0, 1)]
)
def test_wrong_seeds_and_numbers_are_refused(seed, number):
    with pytest.raises(InputError, match="must be a whole number"):
        deal(seed, number)
