"""The commands that deal and play single games."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, get_args

from typer import Argument, Exit, Option

from crescent_core import deals as dealer
from crescent_core.crowd import play_crowd
from crescent_core.dealer import shipped_dealer
from crescent_core.errors import IllegalMoveError, InputError
from crescent_core.hints import next_hint
from crescent_core.players import MAX_GAMES, play_games
from crescent_core.pysol import MAX_PYSOL_GAME, PYSOL_REDEALS
from crescent_core.rules import DEFAULT_REDEALS, Position
from crescent_core.solver import VERDICTS, Goal
from pipeline._catalog.resolver import Resolver
from pipeline._drawing.links import LOCAL_SITE, position_link, web_address
from pipeline._grading.deals import Row
from pipeline._grading.measurements import CROWD, HINT, PLAYERS, Hint
from pipeline._grading.midgame import solved
from pipeline._input import Deal
from pipeline._input.text_deals import FOR_THOSE_BELOW
from pipeline._interface import kinds
from pipeline._interface.grading import chosen_hint, grader_for, searchers
from pipeline._interface.making import working_in
from pipeline._interface.sources import Source, pysol_game
from pipeline._jobs.workers import Workers
from pipeline._messages import counted, percent, tell

from .options import (
    A_DEAL,
    DATA,
    Data,
    DealingOrder,
    Deep,
    FileOrDeal,
    HintCommand,
    Jobs,
    Json,
    LendingData,
    Nodes,
    Pysol,
    Redeals,
    Scheduler,
    Seed,
    Site,
    SkipBad,
    TopFirst,
)
from .output import CHECK_FAILED, answer, answers, identity, print_answers, tell_counts

BoardOrDeal = Annotated[
    str | None,
    Argument(
        metavar="BOARD", help=f"A board, a file that holds one (- is standard input), {A_DEAL}."
    ),
]
Moves = Annotated[
    kinds.Text,
    Option(help="The moves that were played.", show_default="a saved game's own", metavar="MOVES"),
]

_USUAL_GAMES, _MANY_GAMES = 100, 10_000
_MANNERS = "; ".join(f"{name} {each.manner}" for name, each in PLAYERS.items())


def deal(
    seed: Seed = None,
    count: Annotated[int, kinds.whole(0), Option(help="How many boards.")] = 1,
    difficulty: Annotated[
        float | None,
        kinds.number,
        Option(help="Aim at this % of simulated players losing, from 10 to 99.5."),
    ] = None,
    redeals: Redeals = None,
    data: LendingData = None,
    keep: Annotated[
        kinds.Flag, Option("--keep", help="Grade the aimed deals into --data, in no pack.")
    ] = False,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    pysol: Pysol = None,
    json: Json = False,
) -> None:
    """Print a seed's first boards, plain or aimed, or PySolFC's games from a number on.

    A limit other than 4 is printed in a line before the boards, and other commands go by it.
    """
    if pysol is not None and (seed is not None or difficulty is not None):
        raise InputError(
            f"give either {'--difficulty' if seed is None else '--seed'} or --pysol, not both"
        )
    seed = 1 if seed is None else seed
    if keep:
        if difficulty is None or not count:
            raise InputError("--keep needs a --difficulty, and a --count of 1 or more")
        from pipeline._factory.builds import stock
        from pipeline._factory.calibrating import Rules

        with working_in(data or DATA, hint_command, jobs, scheduler) as run:
            stock(run, difficulty, seed, count, Rules(redeals))
    elif pysol is not None:
        if pysol + count - 1 > MAX_PYSOL_GAME:
            raise InputError(f"PySolFC's game numbers end at {MAX_PYSOL_GAME}")
        games = map(pysol_game, range(pysol, pysol + count))
        _print_boards(map(identity, games), PYSOL_REDEALS if redeals is None else redeals, json)
    else:
        grader = grader_for(data, redeals) if data else None
        if redeals is None:
            redeals = grader.redeals if grader else DEFAULT_REDEALS
        board_of, aimed = partial(dealer.deal, seed), {}
        if difficulty is not None:
            aiming = grader.aiming if grader else shipped_dealer(redeals)
            aimed = {"aim": aiming.require_aim(difficulty)}
            board_of = partial(aiming.deal, seed, difficulty=difficulty)
        rows = (
            {"id": dealer.deal_id(board), "board": board, "seed": seed, "number": number, **aimed}
            for number, board in enumerate(map(board_of, range(1, count + 1)), 1)
        )
        _print_boards(rows, redeals, json)


def solve(
    file: FileOrDeal = None,
    after: Moves = None,
    best: Annotated[
        Goal | None,
        kinds.one_of(get_args(Goal)),
        Option(help="Spend all the nodes on a win with the fewest of these."),
    ] = None,
    nodes: Nodes = None,
    deep: Deep = False,
    jobs: Jobs = None,
    skip_bad: SkipBad = False,
    redeals: Redeals = None,
    pysol: Pysol = None,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    data: Data = DATA,
    site: Site = LOCAL_SITE,
    json: Json = False,
) -> None:
    """Solve deals, from the start or from the middle of a game.

    For a game in progress it finds where it was lost, if it was, and gives a link to the latest
    winnable position, and the next moves.
    """
    source = Source(top_first, dealing_order, skip_bad, redeals, Resolver(data))
    deals = _with_legal_moves(source.games(file, pysol, after, saved=True))
    workers = searchers(jobs, nodes, deep, slow=bool(best))

    def question(deal: Deal) -> Row:
        return solved(_start(deal), deal.moves, workers.nodes, after is not None, best)

    if site == LOCAL_SITE:
        with suppress(InputError):  # A player's link leads back to their own site.
            site = web_address("the link", file or "")
    found = answers("Solving", workers, question, deals)
    linked = ((deal, row | _way_out(row, site, redeals is None)) for deal, row in found)
    rows = print_answers(linked, json, _describe_solving)
    tell_counts(Counter(row["verdict"] for row in rows), VERDICTS)


def play(
    file: FileOrDeal = None,
    player: Annotated[str, kinds.one_of(PLAYERS), Option(help=f"{_MANNERS}.")] = HINT,
    games: Annotated[
        int | None, kinds.whole(1, MAX_GAMES), Option(help="Games a deal.", show_default="100")
    ] = None,
    seed: Annotated[int, kinds.seed, Option(help="Another seed plays other games.")] = 0,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    skip_bad: SkipBad = False,
    redeals: Redeals = None,
    pysol: Pysol = None,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    data: Data = DATA,
    json: Json = False,
) -> None:
    """Play deals with a simulated player."""
    if player == HINT and (games or 1) > 1:
        raise InputError("hints always play the same game: --games needs another --player")
    if player != HINT and hint_command:
        raise InputError(f"--hint-command is for --player {HINT}")
    source = Source(top_first, dealing_order, skip_bad, redeals, Resolver(data))
    deals = _with_legal_moves(source.games(file, pysol))
    if player == HINT:
        games, describe, won = 1, _describe_hint_game, "won"
        question = partial(_played_by_hints, hint=chosen_hint(hint_command, fingerprinted=False))
    else:
        games, describe, won = games or _USUAL_GAMES, _describe_games, "wins"
        question = partial(_played, player=player, games=games, seed=seed)
    found = answers("Playing", Workers(jobs, slow=games >= _MANY_GAMES), question, deals)
    wins = sum(row[won] for row in print_answers(found, json, describe))
    if len(deals) > 1:
        (total,) = _describe_games({"player": player, "wins": wins, "games": games * len(deals)})
        tell(f"{counted(len(deals), 'deal')}: {total}.")


def hint(
    board: BoardOrDeal = None,
    after: Moves = None,
    redeals: Redeals = None,
    pysol: Pysol = None,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    data: Data = DATA,
    json: Json = False,
) -> None:
    """Print the next hinted move, or none."""
    source = Source(top_first, dealing_order, False, redeals, Resolver(data))
    game = source.game(board, pysol, after)
    move = next_hint(_start(game), game.moves)
    answer({**identity(game), "after": game.moves, "hint": move}, move or "none", json)


def check(
    board: BoardOrDeal = None,
    moves: Moves = None,
    redeals: Redeals = None,
    pysol: Pysol = None,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    data: Data = DATA,
    json: Json = False,
) -> None:
    """Replay moves by the rules: exit 0 for a win, else 1."""
    source = Source(top_first, dealing_order, False, redeals, Resolver(data))
    game = source.game(board, pysol, moves)
    if moves is None and not game.moves:
        raise InputError("there is nothing to check: give --moves, or a saved game that has moves")
    cards_left, illegal, played = None, None, len(game.moves.split())
    try:
        cards_left = _start(game).after(game.moves).cards_left
        text = f"Not won: {counted(cards_left, 'card')} left after {counted(played, 'legal move')}."
    except IllegalMoveError as error:
        illegal, text = str(error), f"Not won: {error}."
    won = cards_left == 0
    row = {**identity(game), "won": won, "cards_left": cards_left, "illegal": illegal}
    answer(row, f"Won in {counted(played, 'move')}." if won else text, json)
    if not won:
        raise Exit(CHECK_FAILED)


def vectors(
    out: Annotated[
        Path | None, kinds.path, Option(help="Required: the JSON file to write.", dir_okay=False)
    ] = None,
    deals: Annotated[
        int, kinds.whole(1, 20_000), Option(help="Deals to play, two games each.")
    ] = 33,
    seed: Annotated[int, kinds.seed, Option(help="Which stream of deals.")] = 1,
    jobs: Jobs = None,
) -> None:
    """Write conformance vectors for a port of the rules and hint."""
    if out is None:
        raise InputError("vectors needs --out, the file to write")
    from pipeline._export.vectors import deal_vectors, write_vectors

    record, numbers = partial(deal_vectors, seed), range(1, deals + 1)
    write_vectors(out, Workers(jobs).map("Recording", record, numbers, deals))
    tell(f"Wrote the vectors of {counted(deals, 'deal')} to {out}.")


def _print_boards(rows: Iterable[Row], redeals: int, as_json: bool) -> None:
    if redeals != DEFAULT_REDEALS and not as_json:
        print(f"Redeals: {redeals} {FOR_THOSE_BELOW.strip()}")
    for row in rows:
        answer(row | {"redeals": redeals}, row["board"], as_json)


def _start(deal: Deal) -> Position:
    return Position.start(deal.board, deal.redeal_limit)


def _with_legal_moves(deals: list[Deal]) -> list[Deal]:
    """All are tried first, so that a wrong one stops the command before it prints."""
    for deal in deals:
        try:
            if deal.moves:
                _start(deal).after(deal.moves)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{deal.place}: {error}") from None
    return deals


def _played_by_hints(deal: Deal, hint: Hint) -> Row:
    game = hint(_start(deal), deal.moves)
    return {"player": "hint", **_after(deal), **asdict(game)}


def _played(deal: Deal, player: str, games: int, seed: int) -> Row:
    start = _start(deal).after(deal.moves)
    played = (
        play_crowd(start, games, seed)
        if player == CROWD
        else play_games(start, player, games, seed)
    )
    results = {"games": played.games, "wins": played.wins, "solution": played.solution}
    return {"player": player, **_after(deal), **results}


def _after(deal: Deal) -> Row:
    return {"after": deal.moves} if deal.moves else {}


def _describe_hint_game(row: Row) -> list[str]:
    moves = counted(len(row["moves"].split()), "more move" if "after" in row else "move")
    if row["won"]:
        return [f"hints win in {moves}", row["moves"]]
    headline = f"hints lose, with {counted(row['cards_left'], 'card')} left after {moves}"
    return [headline, row["moves"]] if row["moves"] else [headline]


def _describe_games(row: Row) -> list[str]:
    wins, games, share = row["wins"], counted(row["games"], "game"), row["wins"] / row["games"]
    return [f"the {row['player']} player wins {wins:,} of {games} ({percent(share)})"]


def _way_out(row: Row, site: str, as_exported: bool) -> Row:
    if "after" not in row:
        return {}
    last, deal = row["last_winnable"], row if as_exported else row | {"id": None}
    return {
        "link": None if last is None else position_link(site, deal, row["after"].split()[:last])
    }


def _describe_solving(row: Row) -> list[str]:
    if "after" not in row:
        return _describe_answer(row)
    lines = _describe_midgame(row)
    if row["next_moves"]:
        lines += ["For the player: this link opens that position.", row["link"], "From there:"]
        lines += [f"{number}. {move}" for number, move in enumerate(row["next_moves"], 1)]
    return lines


def _describe_answer(row: Row) -> list[str]:
    if row["verdict"] == "won":
        moves = row["solution"].split()
        used = f"{moves.count('R')} of {counted(row['redeals'], 'redeal')}"
        return [
            f"won in {counted(len(moves), 'move')}, with {used}{_how_good(row)}",
            row["solution"],
        ]
    if row["verdict"] == "unwinnable":
        return [f"unwinnable with {counted(row['redeals'], 'redeal')} (proved)"]
    return [f"unknown: no win found in {counted(row['nodes'], 'node')}; --deep searches further"]


def _describe_midgame(row: Row) -> list[str]:
    moves = row["after"].split()
    now = _moment(moves, len(moves))
    if row["verdict"] == "won":
        if not row["solution"]:
            return [f"already won {now}"]
        rest = row["solution"].split()
        more = counted(len(rest), "more move")
        if "best" in row:
            more += f", with {counted(rest.count('R'), 'more redeal')}"
        return [f"can still be won {now}, in {more}{_how_good(row)}", row["solution"]]
    last, lost = row["last_winnable"], row["lost_from"]
    if lost is None:
        lines = [f"unknown {now}: no win found, and none ruled out"]
    else:
        lines = [f"cannot be won {now}", f"It is proved lost {_moment(moves, lost)}."]
    first_open = 0 if last is None else last + 1
    if first_open != lost:
        lines.append(
            f"No win was found {_moment(moves, first_open)} or later, but that is no proof"
            f"{'' if lost is None else f' before move {lost}'}; --deep searches further."
        )
    if last is not None:
        undo = counted(len(moves) - last, "move")
        lines += [f"The latest win found is {_moment(moves, last)}. Undo {undo}, then play:"]
        lines += [row["last_solution"]]
    return lines


def _how_good(row: Row) -> str:
    if "best" not in row:
        return ""
    if row["proved_best"]:
        return f": the best possible (proved that no win has fewer {row['best']})"
    return f": the best found (a win with fewer {row['best']} is not ruled out)"


def _moment(moves: list[str], played: int) -> str:
    return f"after move {played} ({moves[played - 1]})" if played else "at the start"
