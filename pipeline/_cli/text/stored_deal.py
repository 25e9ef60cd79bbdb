"""One stored deal, as `show` tells of it."""

import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path

from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.columns import Row
from pipeline._grading.levels import HARD
from pipeline._messages import counted, printable

_WIDTH = 80


def describe_grade(deal: Row) -> str:
    rules = counted(deal["redeals"], "redeal")
    if deal["level"] is None:
        return f"{deal['verdict']}, no level, {rules}"
    return f"{deal['level']}, difficulty {deal['difficulty']:g}, {rules}"


def print_stored(deal: Row, number: int | None, data: Path) -> None:
    """`number` is the one that players see."""
    from rich.console import Console

    from pipeline._catalog.portrait import marked_cards
    from pipeline._drawing.cards import draw_table

    print(f"Deal {deal['id']}: {describe_grade(deal)}")
    print("\n".join(map(printable, _whereabouts(deal, number))), end="\n\n")
    console = Console(soft_wrap=True)
    symbols = console.encoding.startswith("utf")
    console.print(draw_table(deal["board"], marked_cards(deal), symbols=symbols))
    for paragraph in _findings(deal):
        print(f"\n{textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False)}")
    print("\nWhy it is hard" if deal["level"] == HARD else "\nWhat stands in the way")
    for sentence in deal["why"]["sentences"]:
        print(textwrap.fill(sentence, _WIDTH, initial_indent="- ", subsequent_indent="  "))
    if deal["rounds"]:
        print(f"\nSolution in {counted(deal['solution_moves'], 'move')}")
        for round_number, played in enumerate(deal["rounds"], 1):
            left = played["cards_left"]
            ending = f"leaving {counted(left, 'card')}" if left else "winning"
            print(f"Round {round_number}, {ending}:")
            print(textwrap.indent(textwrap.fill(played["moves"], _WIDTH - 2), "  "))
    print(f"\nBoard: {deal['board']}")
    serving = f"run `crescent serve --data {printable(shlex.quote(str(data)))}` and "
    print(f"\nTo play it, {serving if deal['link'].startswith(LOCAL_SITE) else ''}open")
    print(deal["link"])


def _whereabouts(deal: Row, number: int | None) -> Iterator[str]:
    if deal["name"] is not None:
        yield f"Imported as: {deal['name']}"
    if deal["pack"]:
        seen = f"number {number}" if number else "beyond that export's limit"
        yield f"Pack {deal['pack']}, position {deal['position']} ({seen})"
    else:
        yield "In no pack"
    for name, step in deal["collections"].items():
        yield f"Collection {name}, number {step}"
    if deal["withdrawn"]:
        yield f"Withdrawn: {deal['withdrawal_reason'] or 'no reason was given'}"


def _findings(deal: Row) -> Iterator[str]:
    yield deal["reason"]
    if deal.get("rating") is not None:
        yield (
            f"Real players won {deal['wins']:,} of {counted(deal['plays'], 'first game')}. Its "
            f"rating is {deal['rating']:.1f} (95% interval {deal['low']:.1f} to "
            f"{deal['high']:.1f}), on the scale of difficulty."
        )
    if game := deal["game"]:
        yield (
            f"The link's game has {counted(game['cards_left'], 'card')} and "
            f"{counted(game['redeals_left'], 'redeal')} left after "
            f"{counted(len(game['moves'].split()), 'move')}. `crescent solve` with the same link "
            "tells whether it can still be won."
        )
