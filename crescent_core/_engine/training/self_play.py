"""Games that the network plays against the deal, to learn from.

Each round is searched on its own and ends at the redeal that the network likes best. Positions on
the way there are labelled with a blend of that liking and of how the game went on.
"""

from typing import NamedTuple

import numpy as np

from crescent_core._engine.compiler import Array, Record, inlined, kernel
from crescent_core._engine.dice import draw_below
from crescent_core._engine.network.evaluation import VALUE_SCALE, Weights, evaluate
from crescent_core._engine.position.steps import NO_CARD, POSITION, list_card_steps, play, rehash
from crescent_core._engine.search.hunt import Hunt, Tactics, begin, new_hunt, serve, take_best
from crescent_core.cards import PILES
from crescent_core.rules import MAX_REDEALS

from .model import Model, learn

_LESSONS_A_ROUND = 6
_TRUST_IN_OUTCOME = 0.4
_DETOUR_PERCENT = 15


LESSON = np.dtype([("position", POSITION), ("chance", np.float32)], align=True)


class Pupil(NamedTuple):
    hunt: Hunt
    nodes: int  # for each round
    tactics: Tactics
    lessons: Array  # a ring
    written: Array  # the number of lessons so far
    chances: Array  # by redeals left, in the current game
    detoured: Array
    dice: Array


def new_pupil(nodes: int, tactics: Tactics, room: int, seed: int) -> Pupil:
    rounds = MAX_REDEALS + 1
    return Pupil(
        new_hunt(nodes, MAX_REDEALS),
        nodes,
        tactics,
        np.zeros(room, LESSON),
        np.zeros(1, np.int64),
        np.zeros(rounds),
        np.zeros(rounds, np.bool_),
        np.array([seed], np.int64),
    )


@kernel
def shuffle_piles(position: Record, cards: Array, dice: Array) -> None:
    """Deal afresh from the engine's own generator, so that no seed's stream is ever trained on."""
    for last in range(len(cards) - 1, 0, -1):
        chosen = draw_below(dice, last + 1)
        cards[last], cards[chosen] = cards[chosen], cards[last]
    for at in range(len(cards)):
        position.beneath[cards[at]] = cards[at - PILES] if at >= PILES else NO_CARD
        position.top[at % PILES] = cards[at]
    rehash(position)


@inlined
def _search_round(pupil: Pupil, start: Record, nodes: int, weights: Weights) -> None:
    begin(pupil.hunt, start, weights, pupil.tactics)
    serve(pupil.hunt, nodes, weights, pupil.tactics)


@inlined
def _detour(pupil: Pupil, start: Record, weights: Weights) -> Record:
    """Stray from the best line, as a search does: the network must also judge poor steps."""
    hunt = pupil.hunt
    _search_round(pupil, start, draw_below(pupil.dice, pupil.nodes // 4), weights)
    position = hunt.positions[draw_below(pupil.dice, hunt.progress[0].expanded)]
    for _ in range(1 + draw_below(pupil.dice, 3)):
        count = list_card_steps(position, hunt.steps, False)
        if count and position.left > 1:
            play(position, hunt.steps[draw_below(pupil.dice, count)])
    return position


@inlined
def _note_path(pupil: Pupil, end: int) -> None:
    """Keep the round's first position and a few others on the way to `end`."""
    positions = pupil.hunt.positions
    for lesson in range(_LESSONS_A_ROUND):
        index = end
        depth = draw_below(pupil.dice, positions[end].depth) if lesson else 0
        while positions[index].depth > depth:
            index = positions[index].parent
        pupil.lessons[pupil.written[0] % len(pupil.lessons)].position = positions[index]
        pupil.written[0] += 1


@inlined
def _label_game(pupil: Pupil, last_round: int, first_round: int) -> None:
    lesson, chance = pupil.written[0], pupil.chances[last_round]
    for redeals in range(last_round, first_round + 1):
        chance = pupil.chances[redeals] + _TRUST_IN_OUTCOME * (chance - pupil.chances[redeals])
        # What followed a detour says nothing about the round before it.
        if redeals > last_round and pupil.detoured[redeals - 1]:
            chance = pupil.chances[redeals]
        for _ in range(_LESSONS_A_ROUND):
            lesson -= 1
            pupil.lessons[lesson % len(pupil.lessons)].chance = chance


@kernel
def play_game(pupil: Pupil, start: Record, weights: Weights) -> bool:
    hunt, position = pupil.hunt, start
    progress = hunt.progress[0]
    for redeals in range(start.redeals, -1, -1):
        pupil.detoured[redeals] = draw_below(pupil.dice, 100) < _DETOUR_PERCENT
        if pupil.detoured[redeals]:
            position = _detour(pupil, position, weights)
        _search_round(pupil, position, pupil.nodes, weights)
        won = progress.won >= 0
        if won or redeals == 0:
            _note_path(pupil, progress.won if won else progress.expanded - 1)
            pupil.chances[redeals] = won
            _label_game(pupil, redeals, start.redeals)
            break
        position = take_best(hunt, redeals - 1)
        _note_path(pupil, progress.expanded - 1)
        odds = evaluate(position, weights, hunt.workspace) / VALUE_SCALE
        pupil.chances[redeals] = 1 / (1 + np.exp(-odds))
    return progress.won >= 0


@kernel
def study(pupil: Pupil, model: Model, lessons: int, rate: float) -> None:
    """Learn from that many lessons, drawn at random."""
    for _ in range(lessons):
        lesson = pupil.lessons[draw_below(pupil.dice, min(pupil.written[0], len(pupil.lessons)))]
        learn(model, lesson.position, lesson.chance, rate)
