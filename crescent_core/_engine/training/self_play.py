"""Games that the network plays against the deal, to learn from.

Each round is searched on its own and ends at the redeal that the network likes best. Positions on
the way there are labelled with a blend of that liking and of how the game went on, discounted for
each move that sends no card home.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crescent_core.cards import PILES
from crescent_core.deals import deal
from crescent_core.rules import MAX_REDEALS, Position

from ..compiler import Array, Record, inlined, kernel
from ..dice import draw_below
from ..network.evaluation import VALUE_SCALE, Network, Weights, new_network, sums_of, value_of
from ..position.layouts import grow
from ..position.records import POSITION, play, rehash, trace_steps
from ..position.steps import NO_CARD, REDEAL, list_card_steps, new_steps
from ..position.translation import to_record
from ..search.hunt import Hunt, begin, can_take, expand, new_hunt, take_best
from ..search.tactics import Tactics
from .model import Model, learn, new_model, to_weights

_LESSONS_A_ROUND = 6
_TRUST_IN_OUTCOME = 0.4
_DETOUR_PERCENT = 15

_LESSON = np.dtype([("position", POSITION), ("worth", np.float32)], align=True)
_ROUND = np.dtype([("hope", np.float64), ("discount", np.float64), ("detoured", np.int64)])


class Pupil(NamedTuple):
    hunt: Hunt
    nodes: int  # for each round
    tactics: Tactics
    discount: float
    now: Array
    steps: Array
    lessons: Array  # a ring
    written: Array  # the number of lessons so far
    rounds: Array  # of the current game, by redeals left
    dice: Array


def new_pupil(nodes: int, tactics: Tactics, discount: float, room: int, seed: int) -> Pupil:
    return Pupil(
        new_hunt(nodes, MAX_REDEALS),
        nodes,
        tactics,
        discount,
        np.zeros(1, POSITION),
        new_steps(2 * nodes),
        np.zeros(room, _LESSON),
        np.zeros(1, np.int64),
        np.zeros(MAX_REDEALS + 1, _ROUND),
        np.array([seed], np.int64),
    )


@inlined
def _shuffle(position: Record, cards: Array, dice: Array) -> None:
    """Deal afresh from the engine's own generator, so that no seed's stream is ever trained on."""
    for last in range(len(cards) - 1, 0, -1):
        chosen = draw_below(dice, last + 1)
        cards[last], cards[chosen] = cards[chosen], cards[last]
    for at in range(len(cards)):
        position.beneath[cards[at]] = cards[at - PILES] if at >= PILES else NO_CARD
        position.top[at % PILES] = cards[at]
    rehash(position)


@kernel
def _search_round(pupil: Pupil, network: Network, nodes: int) -> None:
    hunt, progress, redeals = pupil.hunt, pupil.hunt.progress[0], pupil.now[0].redeals
    begin(hunt, pupil.now[0])
    while True:
        expand(hunt, network, pupil.tactics)
        if progress.won >= 0 or progress.nodes >= nodes or not can_take(hunt, redeals):
            return
        take_best(hunt, redeals)


@inlined
def _detour(pupil: Pupil, network: Network) -> None:
    """Stray from the best line, as a search does: the network must also judge poor steps."""
    hunt, position = pupil.hunt, pupil.now[0]
    _search_round(pupil, network, draw_below(pupil.dice, pupil.nodes // 4))
    reached = draw_below(pupil.dice, hunt.progress[0].expanded)
    trace_steps(hunt.positions, reached, pupil.steps)
    for at in range(hunt.positions[reached].depth):
        play(position, pupil.steps[at])
    for _ in range(1 + draw_below(pupil.dice, 3)):
        count = list_card_steps(position, hunt.steps, False)
        if count and position.left > 1:
            play(position, hunt.steps[draw_below(pupil.dice, count)])


@inlined
def _end_of_round(hunt: Hunt, redeals: int) -> int:
    """The layout of a win, else of the best redeal, else the last one looked at."""
    progress = hunt.progress[0]
    if progress.won >= 0:
        return progress.won
    if redeals and hunt.queues[redeals - 1, 0]:
        take_best(hunt, redeals - 1)
    elif redeals:
        grow(hunt.positions, hunt.shelf, progress.expanded - 1, REDEAL, progress.expanded)
        return progress.expanded
    return progress.expanded - 1


@inlined
def _follow(pupil: Pupil, end: int) -> float:
    """Play on to `end`, keeping the first position and a few others. Returns the way's discount."""
    position, last = pupil.now[0], pupil.hunt.positions[end]
    trace_steps(pupil.hunt.positions, end, pupil.steps)
    position.transfers = depth = 0
    whole = pupil.discount ** (last.depth + last.transfers + last.left - position.left)
    for part in range(_LESSONS_A_ROUND):
        # One from each equal part of the way.
        place = (part - 1) * last.depth + draw_below(pupil.dice, last.depth) if part else 0
        while depth < place // (_LESSONS_A_ROUND - 1):
            play(position, pupil.steps[depth])
            depth += 1
        moves = last.depth - depth + last.transfers - position.transfers
        lesson = pupil.lessons[pupil.written[0] % len(pupil.lessons)]
        lesson.position = position
        lesson.worth = pupil.discount ** (moves + last.left - position.left)
        pupil.written[0] += 1
    for at in range(depth, last.depth):
        play(position, pupil.steps[at])
    return whole


@inlined
def _label_game(pupil: Pupil, last_round: int, first_round: int) -> None:
    lesson, later = pupil.written[0], pupil.rounds[last_round].hope
    for redeals in range(last_round, first_round + 1):
        round_ = pupil.rounds[redeals]
        worth = round_.hope + _TRUST_IN_OUTCOME * (later - round_.hope)
        # What followed a detour says nothing about the round before it.
        if redeals > last_round and pupil.rounds[redeals - 1].detoured:
            worth = round_.hope
        for _ in range(_LESSONS_A_ROUND):
            lesson -= 1
            pupil.lessons[lesson % len(pupil.lessons)].worth *= worth
        later = worth * round_.discount


@kernel
def play_game(pupil: Pupil, network: Network, start: Record, cards: Array) -> bool:
    """Shuffle the cards into the start's piles, and play that deal."""
    pupil.now[0] = start
    hunt, position = pupil.hunt, pupil.now[0]
    _shuffle(position, cards, pupil.dice)
    for redeals in range(start.redeals, -1, -1):
        round_ = pupil.rounds[redeals]
        round_.detoured = draw_below(pupil.dice, 100) < _DETOUR_PERCENT
        if round_.detoured:
            _detour(pupil, network)
        _search_round(pupil, network, pupil.nodes)
        end = _end_of_round(hunt, redeals)
        round_.discount = _follow(pupil, end)
        if position.left == 0 or redeals == 0:
            round_.hope = position.left == 0
            _label_game(pupil, redeals, start.redeals)
            break
        layout = hunt.positions[end]
        odds = value_of(network.weights, layout, sums_of(network, hunt.shelf.piles, layout))
        round_.hope = 1 / (1 + np.exp(-odds / VALUE_SCALE))
    return position.left == 0


@kernel
def study(lessons: Array, model: Model, dice: Array, count: int, rate: float) -> None:
    """Learn from that many lessons, drawn at random."""
    for _ in range(count):
        lesson = lessons[draw_below(dice, len(lessons))]
        learn(model, lesson.position, lesson.worth, rate)


GAMES_A_BATCH = 200
# A hard deal with four redeals is much like a common one with fewer, so fewer are practised most.
_REDEALS = (4, 3, 2, 3, 4, 3, 2, 1)
_NODES_A_ROUND = 900
_TACTICS = Tactics(move=60, card=95, heap=100, plateau=50, entry_plateau=22, turn=0, slack=4)
_DISCOUNT = 0.88
"""What a win is worth for each move that sends no card home, so that short wins come first."""
_LESSONS_KEPT = 1_500_000
_STUDIES_A_LESSON = 6
_RATE = 0.002


class Checkpoint(NamedTuple):
    weights: Weights
    win_rate: float


def train(seed: int, batches: int) -> Iterator[Checkpoint]:
    """Play a batch of games, study, and yield the weights so far."""
    model = new_model(seed)
    pupil = new_pupil(_NODES_A_ROUND, _TACTICS, _DISCOUNT, _LESSONS_KEPT, ~seed)
    start = to_record(Position.start(deal(0), 0))
    cards = np.setdiff1d(np.union1d(start["top"], start["beneath"]), 0).astype(np.uint8)
    network = new_network(to_weights(model))
    for batch in range(batches):
        known, wins = int(pupil.written[0]), 0
        for game in range(GAMES_A_BATCH):
            start["redeals"] = _REDEALS[game % len(_REDEALS)]
            wins += play_game(pupil, network, start, cards)
        rate = _RATE * min(1, 2 * (1 - batch / batches))
        written = int(pupil.written[0])
        study(
            pupil.lessons[:written], model, pupil.dice, (written - known) * _STUDIES_A_LESSON, rate
        )
        network = new_network(to_weights(model))
        yield Checkpoint(network.weights, wins / GAMES_A_BATCH)
