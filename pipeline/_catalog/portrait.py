"""All that `show` tells of one stored deal."""

from crescent_core.errors import IllegalMoveError, InputError
from crescent_core.rules import Position
from pipeline._drawing.links import game_link
from pipeline._grading.deals import GradedDeal, Row
from pipeline._grading.obstacles import find_obstacles
from pipeline._input.references import Reference
from pipeline._messages import counted
from pipeline._store.folder import Folder

from .lookup import Names


def portrait(folder: Folder, reference: Reference, site: str) -> Row:
    """The stored columns and more."""
    (row,) = Names(folder).deals([reference])
    if isinstance(row, InputError):
        raise row
    deal, grader = GradedDeal.of_row(row), folder.graded_under[row.pop("release")]
    if reference.redeals not in (None, deal.redeals):
        raise InputError(
            f"the link's game allows {counted(reference.redeals or 0, 'redeal')}, and the stored "
            f"deal was graded with {deal.redeals}: `crescent grade` grades it as the link has it"
        )
    game = _game(deal.start, reference.moves) if reference.moves else None
    obstacles = find_obstacles(deal.start)
    withdrawal = folder.withdrawals.get(deal.id)
    holders = [each for each in folder.collections.values() if deal.id in each.ids]
    return row | {
        "collections": {each.name: each.ids.index(deal.id) + 1 for each in holders},
        "withdrawal_reason": withdrawal and withdrawal.reason,
        "reason": grader.explain(deal),
        "game": game,
        "why": {
            "sentences": obstacles.sentences(),
            "win_rate": obstacles.win_rate,
            "blockers": [blocker._asdict() for blocker in obstacles.blockers],
            "openings": [opening._asdict() for opening in obstacles.openings],
        },
        "rounds": _rounds(deal.start, deal.solution) if deal.solution else None,
        # No export holds a withdrawn deal, so its link has to bring the board.
        "link": game_link(site, row | {"pack": None} if withdrawal else row),
    }


def marked_cards(deal: Row) -> list[tuple[int, int]]:
    """The pile and depth of each card that a portrait names, the worst first."""
    return [(blocker["pile"], blocker["depth"]) for blocker in deal["why"]["blockers"]]


def _game(start: Position, moves: str) -> Row:
    """Where the moves of a link lead."""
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
