"""The solver's answer for a game, and for one that is lost, where it went wrong."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from crescent_core.cards import RANKS, SUITS
from crescent_core.rules import Position
from crescent_core.solver import Answer, Goal, solve_position

from .deals import Row

# A lost position can use up any budget, and a game may hold a hundred of them in a row.
_QUICK_SHARE = 32
_MOVES_TOLD = 8
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANKS = dict(zip(RANKS, ("ace", *_NUMBERS, "jack", "queen", "king"), strict=True))
_SUITS = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))


def solved(start: Position, after: str, nodes: int, midgame: bool, best: Goal | None) -> Row:
    """`midgame` asks for the answer of a game in progress even if no move has been played."""
    moves = after.split()
    if not moves and not midgame:
        return asdict(solve_position(start, nodes, best))

    def solve_after(played: int, budget: int) -> Answer:
        position = start.after(" ".join(moves[:played]))
        return solve_position(position, budget, best if played == len(moves) else None)

    prospect = assess(len(moves), nodes, solve_after)
    found, next_moves = asdict(prospect), None
    if prospect.last_solution is not None:
        won_from = start.after(" ".join(moves[: prospect.last_winnable]))
        next_moves = _in_words(won_from, prospect.last_solution)
    return {"after": after, **found.pop("now"), **found, "next_moves": next_moves}


def _in_words(position: Position, solution: str) -> list[str]:
    told = []
    for move in solution.split()[:_MOVES_TOLD]:
        source, _, target = move.partition(">")
        if move == "R":
            told.append("redeal")
        else:
            if source.isdigit():
                card = position.piles[int(source) - 1][-1]
            else:
                card = RANKS[position.foundations[source] - 1] + source[1]
            name = f"{_RANKS[card[0]]} of {_SUITS[card[1]]}"
            told.append(f"{name} from {_place(source)} to {_place(target)}")
        position = position.play(move)
    return told


def _place(end: str) -> str:
    return f"pile {end}" if end.isdigit() else f"the {_RANKS[end[0]]} foundation"


@dataclass(frozen=True)
class Prospect:
    """Positions are named by how many moves had been played; 0 is the deal itself.

    A win was found after `last_winnable` moves and after no later move. From `lost_from` on the
    game is proved lost. Between the two the solver ran out of budget, which proves nothing.
    """

    now: Answer
    last_winnable: int | None
    last_solution: str | None
    lost_from: int | None


def assess(played: int, nodes: int, solve_after: Callable[[int, int], Answer]) -> Prospect:
    """`solve_after(n, nodes)` is the solver's answer after the first n of the `played` moves."""
    answers = {played: solve_after(played, nodes)}
    # Back with a quick search, at every position: one that ran out says nothing of the others.
    moves = played
    while moves > 0 and answers[moves].verdict != "won":
        moves -= 1
        answers[moves] = solve_after(moves, max(1, nodes // _QUICK_SHARE))
    # Then forward with the whole budget, for as long as that still finds a win.
    for later in range(moves, played):
        if answers[later].verdict == "unknown":
            answers[later] = solve_after(later, nodes)
        if answers[later].verdict != "won":
            break
    last = max((n for n, answer in answers.items() if answer.verdict == "won"), default=None)
    lost = min((n for n, answer in answers.items() if answer.verdict == "unwinnable"), default=None)
    # A proof holds for every later position too.
    now = answers[played] if lost is None else replace(answers[played], verdict="unwinnable")
    return Prospect(now, last, None if last is None else answers[last].solution, lost)
