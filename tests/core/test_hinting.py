import hashlib
import random

import pytest

from crescent_core import IllegalMoveError, deal, hint
from crescent_core._moves import Redeal, ToPile
from crescent_core.cards import are_neighbours
from crescent_core.hints import HINT_VERSION, play_hints
from crescent_core.rules import Position

HINTED_GAMES = {1: "4e8d4e339897e3f3"}
"""A digest of whole games for each hint version. If it changes, so must the version."""


def slides(position):
    """Moves of a card from one neighbour to another, which can always be taken back."""
    piles = position.piles
    moves = [move for move in position.legal_moves() if isinstance(move, ToPile)]
    return [m for m in moves if len(piles[m.pile]) > 1 and are_neighbours(*piles[m.pile][-2:])]


def wander(board, moves, dice):
    position, made = Position.start(board, 4), []
    for _ in range(moves):
        made.append(dice.choice(slides(position)))
        position.play(made[-1])
    return " ".join(map(str, made))


def test_the_hint_has_not_changed_under_its_version():
    games = "\n".join(play_hints(deal(31, n), redeals=n % 10).moves for n in range(1, 101))
    assert hashlib.sha256(games.encode()).hexdigest()[:16] == HINTED_GAMES[HINT_VERSION]


@pytest.mark.parametrize("unaided", [0, 7, 95, 130])
def test_asking_afresh_before_each_move_gives_the_hint_players_game(unaided):
    boards = (deal(32, number) for number in range(1, 100))
    board = next(board for board in boards if slides(Position.start(board, 4)))
    moves = wander(board, unaided, random.Random(unaided))
    game = play_hints(board, after=moves)
    for move in game.moves.split():
        assert hint(board, after=moves) == move
        moves += f" {move}"
    assert hint(board, after=moves) is None
    assert Position.start(board, 4).after(moves).won == game.won


def test_a_lost_game_uses_every_redeal_and_ends_with_no_card_that_fits_home():
    games = {deal(33, n): play_hints(deal(33, n)) for n in range(1, 21)}
    lost = {board: game for board, game in games.items() if not game.won}
    assert 0 < len(lost) < len(games)
    for board, game in lost.items():
        position = Position.start(board, 4).after(game.moves)
        assert position.cards_left == game.cards_left
        assert Redeal() not in position.legal_moves()
        assert not [
            move
            for move in position.legal_moves()
            if str(move)[0].isdigit() and str(move)[-1] in "AK"
        ]


def test_an_illegal_move_is_named():
    with pytest.raises(IllegalMoveError, match="move 2, R, is illegal"):
        hint(deal(1), after="R R", redeals=1)
