"""Why a deal is hard, from the crowd's games. It is worked out on request and never stored."""

from functools import partial
from math import sqrt
from typing import NamedTuple

from crescent_core.cards import PILE_SIZE
from crescent_core.crowd import CrowdGames, play_crowd
from crescent_core.rules import Position
from pipeline._messages import percent

_GAMES = 2000
_GAMES_A_SUSPECT = 800
_SUSPECTS = 12
_NAMED = 3
_STANDARD_ERRORS = 3
# Other games than those of the grade, so that their luck does not come back as a reason.
_SEED = -1

_play = partial(play_crowd, seed=_SEED)


class Blocker(NamedTuple):
    """A card that lost games wait for. `depth` is the number of cards dealt on top of it."""

    card: str
    pile: int
    depth: int
    covered_by: tuple[str, ...]
    share_of_losses: float
    win_rate_on_top: float


class Opening(NamedTuple):
    move: str
    card: str
    win_rate: float


class Obstacles(NamedTuple):
    win_rate: float
    blockers: list[Blocker]
    openings: list[Opening]

    def sentences(self) -> list[str]:
        told = [_blocker_sentence(blocker, self.win_rate) for blocker in self.blockers]
        costly = ", ".join(
            f"{opening.move} ({opening.card}) leaves {percent(opening.win_rate)}"
            for opening in self.openings
        )
        if costly:
            rate = percent(self.win_rate)
            return [*told, f"The costliest first moves: of the crowd's {rate} of wins, {costly}."]
        return [*told, "No first move costs clearly more than the others."]


def find_obstacles(start: Position) -> Obstacles:
    crowd = _play(start, _GAMES)
    rate = crowd.wins / crowd.games
    return Obstacles(rate, _blockers(start, crowd), _openings(start, crowd))


def with_card_on_top(start: Position, pile: int, depth: int) -> Position:
    """The same deal, but for one card that is lifted to the top of its pile, counted from 1."""
    piles = [list(cards) for cards in start.piles]
    piles[pile - 1].append(piles[pile - 1].pop(-1 - depth))
    return Position.start("/".join(map("".join, piles)), start.redeals_left)


def _blockers(start: Position, crowd: CrowdGames) -> list[Blocker]:
    """Of the cards that most often block, those whose release helps most.

    A game ends waiting for up to eight cards, and most of them are only waiting for each other.
    """
    buried = [place for place in crowd.blocked if place[1] < PILE_SIZE - 1]
    gains = {}
    for pile, height in sorted(buried, key=lambda place: -crowd.blocked[place])[:_SUSPECTS]:
        card, *above = start.piles[pile][height:]
        freed = _play(with_card_on_top(start, pile + 1, len(above)), _GAMES_A_SUSPECT)
        share = crowd.blocked[pile, height] / (crowd.games - crowd.wins)
        blocker = Blocker(card, pile + 1, len(above), tuple(above), share, freed.wins / freed.games)
        gains[blocker] = freed.points
    best = sorted(gains, key=lambda blocker: -gains[blocker])[:_NAMED]
    return best[:1] + [blocker for blocker in best[1:] if gains[blocker] > crowd.points]


def _openings(start: Position, crowd: CrowdGames) -> list[Opening]:
    """The first moves after which the crowd wins less often, beyond doubt."""
    costly = []
    for move in start.legal_moves():
        if move == "R":
            continue
        wins = _play(start.play(move), _GAMES).wins
        if crowd.wins - wins > _STANDARD_ERRORS * sqrt(crowd.wins + wins):
            card = start.piles[int(move.partition(">")[0]) - 1][-1]
            costly.append(Opening(move, card, wins / _GAMES))
    return sorted(costly, key=lambda opening: opening.win_rate)[:_NAMED]


def _blocker_sentence(blocker: Blocker, win_rate: float) -> str:
    sentence = (
        f"{blocker.card} in pile {blocker.pile} lies under {' '.join(blocker.covered_by)}, and "
        f"{percent(blocker.share_of_losses)} of the crowd's lost games end waiting for it"
    )
    if blocker.win_rate_on_top <= win_rate:
        return f"{sentence}."
    on_top, now = percent(blocker.win_rate_on_top), percent(win_rate)
    return f"{sentence}; with it on top the crowd would win {on_top} instead of {now}."
