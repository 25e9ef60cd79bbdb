"""All that `show` tells of one stored deal."""

from contextlib import suppress

from crescent_core.errors import IllegalMoveError, InputError
from crescent_core.rules import Position
from pipeline._drawing.links import game_link
from pipeline._grading.columns import Row
from pipeline._grading.obstacles import find_obstacles
from pipeline._input.references import Reference
from pipeline._messages import counted
from pipeline._store.store import Store

from .collections import collections_of, held_rows
from .lineup import Lineup
from .lookup import find_deal
from .numbering import calendar_days, exported_number
from .stored_deals import rating_table, with_ratings
from .withdrawals import read_withdrawals


def portrait(store: Store, reference: Reference, site: str, lineup: Lineup) -> Row:
    """The stored columns and more. If the lineup has an order, `number` is the players'."""
    found = find_deal(store, reference, lineup)
    (row,) = with_ratings(iter([found]), rating_table(store))
    solution, redeals = row["solution"], row["redeals"]
    if reference.redeals not in (None, redeals):
        raise InputError(
            f"the link's game allows {counted(reference.redeals or 0, 'redeal')}, and the stored "
            f"deal was graded with {redeals}: `crescent grade` grades it as the link has it"
        )
    start = Position.start(row["board"], redeals)
    game = _game(start, reference.moves)
    withdrawal = read_withdrawals(store).get(row["id"])
    if lineup.order:
        row["number"] = exported_number(store, row, lineup)
    if lineup.calendar:
        row["date"] = None
        with suppress(InputError):  # The daily collection may be yet to come.
            for date, day in calendar_days(store, lineup).items():
                if day.shown and day.shown.id == row["id"]:
                    row["date"] = str(date)
    steps = {c.name: held_rows(store, c)["id"].index_of(row["id"]) for c in collections_of(store)}
    return row | {
        "collections": {name: index + 1 for name, index in steps.items() if index is not None},
        "withdrawn": withdrawal is not None,
        "withdrawal_reason": withdrawal and withdrawal.reason,
        "reason": store.manifest.calibration.explain(row),
        "why": _why(start, store.manifest.calibration.crowd_undoes),
        "rounds": _rounds(start, solution) if solution else None,
        "game": game,
        # No export holds a withdrawn deal, so its link has to bring the board.
        "link": game_link(site, row | {"pack": None} if withdrawal else row),
    }


def marked_cards(deal: Row) -> list[tuple[int, int]]:
    """The pile and depth of each card that a portrait names, the worst first."""
    return [(blocker["pile"], blocker["depth"]) for blocker in deal["why"]["blockers"]]


def _why(start: Position, undos: bool) -> Row:
    obstacles = find_obstacles(start, undos)
    return {
        "sentences": obstacles.sentences(),
        "win_rate": obstacles.win_rate,
        "blockers": [blocker._asdict() for blocker in obstacles.blockers],
        "openings": [opening._asdict() for opening in obstacles.openings],
    }


def _game(start: Position, moves: str) -> Row | None:
    """Where the moves of a link lead."""
    if not moves:
        return None
    try:
        now = start.after(moves)
    except IllegalMoveError as error:
        raise IllegalMoveError(f"the link: {error}") from None
    return {"moves": moves, "cards_left": now.cards_left, "redeals_left": now.redeals_left}


def _rounds(position: Position, solution: str) -> list[Row]:
    """Each round's moves, with the redeal that ends it, and the cards then left in the piles."""
    rounds = []
    for moves in filter(None, solution.replace("R", "R\n").split("\n")):
        position = position.after(moves)
        rounds.append({"moves": moves.strip(), "cards_left": position.cards_left})
    return rounds
