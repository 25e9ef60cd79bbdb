import hashlib
import random

import pytest

from crescent_core import IllegalMoveError, deal, hint
from crescent_core.cards import are_neighbours
from crescent_core.hints import HINT_VERSION, play_hints
from crescent_core.notation import MEANINGS, ToFoundation, ToPile
from tests.core.positions import start_of

HINTED_GAMES = {1: "4e8d4e339897e3f3"}
"""A digest of whole games for each hint version. If it changes, so must the version."""


def slides(position):
    """Moves of a card from one neighbour to another, which can always be taken back."""
    moves = [move for move in position.legal_moves() if isinstance(MEANINGS[move], ToPile)]
    tops = {move: position.piles[MEANINGS[move].pile][-2:] for move in moves}
    return [move for move, cards in tops.items() if len(cards) > 1 and are_neighbours(*cards)]


def wander(position, moves, dice):
    made = []
    for _ in range(moves):
        made.append(dice.choice(slides(position)))
        position = position.play(made[-1])
    return " ".join(made)


def test_the_hint_has_not_changed_under_its_version():
    games = "\n".join(play_hints(start_of(31, n, n % 10)).moves for n in range(1, 101))
    assert hashlib.sha256(games.encode()).hexdigest()[:16] == HINTED_GAMES[HINT_VERSION]


@pytest.mark.small
def test_the_first_hints_of_a_known_deal():
    assert [hint(deal(1), after=after) for after in ("", "R")] == ["8>A", "6>A"]


@pytest.mark.parametrize("unaided", [0, 7, 95, 130])
def test_asking_afresh_before_each_move_gives_the_hint_players_game(unaided):
    start = next(filter(slides, (start_of(32, number) for number in range(1, 100))))
    moves = wander(start, unaided, random.Random(unaided))
    game = play_hints(start, moves)
    for move in game.moves.split():
        assert hint(start.board, after=moves) == move
        moves += f" {move}"
    assert hint(start.board, after=moves) is None
    assert start.after(moves).won == game.won


def test_a_lost_game_uses_every_redeal_and_ends_with_no_card_that_fits_home():
    games = {start_of(33, n): play_hints(start_of(33, n)) for n in range(1, 21)}
    lost = {start: game for start, game in games.items() if not game.won}
    assert 0 < len(lost) < len(games)
    for start, game in lost.items():
        position = start.after(game.moves)
        assert (position.cards_left, position.redeals_left) == (game.cards_left, 0)
        assert not any(isinstance(MEANINGS[move], ToFoundation) for move in position.legal_moves())


def test_an_illegal_move_is_named():
    with pytest.raises(IllegalMoveError, match="move 2, R, is illegal"):
        hint(deal(1), after="R R", redeals=1)
