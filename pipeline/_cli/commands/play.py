"""`crescent play`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from crescent_core.deals import MAX_SEED
from crescent_core.errors import InputError
from crescent_core.players import MAX_GAMES
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.resolver import Resolver
from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.inputs import (
    DealingOrder,
    FileOrPysol,
    OwnRedeals,
    Pysol,
    SkipBad,
    TopFirst,
    choose_deals,
    require_legal_moves,
)
from pipeline._cli.options import DEFAULT_DATA, Data, Jobs, Json, NumberOrder
from pipeline._cli.output import print_answers
from pipeline._cli.text.played_games import describe_games, describe_hint_game, describe_wins
from pipeline._cli.workload import Workload
from pipeline._grading.measurements import HINT, PLAYERS
from pipeline._input import CardOrder
from pipeline._messages import counted, tell

_DEFAULT_GAMES = 100
_MANY_GAMES = 10_000

if TYPE_CHECKING:
    _PlayerName = str
else:
    _PlayerName = Literal[*PLAYERS]  # Typer offers these as choices, and mypy cannot read them.
_Player = Annotated[
    _PlayerName,
    typer.Option(help="; ".join(f"{name} {each.manner}" for name, each in PLAYERS.items()) + "."),
]


def play(
    file: FileOrPysol = None,
    player: _Player = HINT,
    games: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_GAMES, help="Games a deal.", show_default=str(_DEFAULT_GAMES)),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=MAX_SEED, help="Another seed plays other games.")
    ] = 0,
    redeals: OwnRedeals = None,
    data: Data = DEFAULT_DATA,
    order: NumberOrder = None,
    hint_command: HintCommand = None,
    pysol: Pysol = None,
    skip_bad: SkipBad = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Play deals with a simulated player."""
    if player == HINT and (games or 1) > 1:
        raise InputError("hints always play the same game: --games needs another --player")
    if player != HINT and hint_command is not None:
        raise InputError(f"--hint-command is for --player {HINT}")
    cards = CardOrder(top_first, dealing_order)
    deals = choose_deals(
        file, pysol, redeals, skip_bad, cards, resolve=Resolver(data, Lineup(order=order))
    )
    require_legal_moves(deals)
    from pipeline._cli.rows import played, played_by_hints

    if player == HINT:
        question = partial(played_by_hints, hint=chosen_hint(hint_command, fingerprinted=False))
        answers = Workload("Playing", jobs).ask_of_games(question, deals)
        wins = sum(row["won"] for row in print_answers(answers, as_json, describe_hint_game))
        total = len(deals)
    else:
        games = games or _DEFAULT_GAMES
        question = partial(played, player=player, games=games, seed=seed)
        answers = Workload("Playing", jobs, slow=games >= _MANY_GAMES).ask_of_games(question, deals)
        wins = sum(row["wins"] for row in print_answers(answers, as_json, describe_games))
        total = games * len(deals)
    if len(deals) > 1:
        tell(f"{counted(len(deals), 'deal')}: {describe_wins(player, wins, total)}.")
