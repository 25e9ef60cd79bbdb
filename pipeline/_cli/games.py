"""The commands that deal and play single games."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

import typer

from crescent_core import deals as dealer
from crescent_core.crowd import play_crowd
from crescent_core.dealer import Dealer, shipped_dealer
from crescent_core.errors import IllegalMoveError, InputError
from crescent_core.hints import next_hint
from crescent_core.players import play_games
from crescent_core.pysol import MAX_PYSOL_GAME, PYSOL_REDEALS
from crescent_core.rules import DEFAULT_REDEALS, Position
from crescent_core.solver import VERDICTS, Goal
from pipeline._drawing.links import LOCAL_SITE, position_link, web_address
from pipeline._grading.deals import Row
from pipeline._grading.measurements import CROWD, HINT, Hint
from pipeline._input import Deal
from pipeline._interface import chosen_hint, grader_for, working_in
from pipeline._jobs.workload import Workload
from pipeline._messages import counted, percent, tell
from pipeline._midgame import solved
from pipeline._options import DEFAULT_DATA, DEFAULT_SEED

from . import inputs
from .inputs import BoardOrDeal, FileOrDeal, Pysol, Source
from .options import USUAL_GAMES, Crew, Effort
from .output import CHECK_FAILED, answer, answers, identity, print_answers, tell_counts

_MANY_GAMES = 10_000


def deal(
    *,
    seed: int | None = None,
    count: int = 1,
    difficulty: float | None = None,
    redeals: int | None = None,
    data: Path | None = None,
    keep: bool = False,
    crew: Crew,
    pysol: Pysol = None,
    as_json: bool = False,
) -> None:
    """Print a seed's first boards, plain or aimed, or PySolFC's games from a number on."""
    if pysol is not None and (seed is not None or difficulty is not None):
        raise InputError(
            f"give either {'--difficulty' if seed is None else '--seed'} or --pysol, not both"
        )
    seed = DEFAULT_SEED if seed is None else seed
    if keep:
        if difficulty is None or not count:
            raise InputError("--keep needs a --difficulty, and a --count of 1 or more")
        from pipeline._factory.builds import stock
        from pipeline._factory.calibrating import Rules

        with working_in(data or DEFAULT_DATA, **vars(crew)) as run:
            stock(run, difficulty, seed, count, Rules(redeals))
    elif pysol is not None:
        _print_pysol_games(range(pysol, pysol + count), as_json)
    else:
        board_of, aimed = partial(dealer.deal, seed), {}
        if difficulty is not None:
            aiming = _dealer(DEFAULT_REDEALS if redeals is None else redeals, data)
            aimed = {"aim": aiming.require_aim(difficulty), "redeals": aiming.redeals}
            board_of = partial(aiming.deal, seed, difficulty=difficulty)
        for number in range(1, count + 1):
            board = board_of(number)
            row = {"id": dealer.deal_id(board), "board": board, "seed": seed, "number": number}
            answer(row | aimed, board, as_json)


def solve(
    file: FileOrDeal = None,
    *,
    after: str | None = None,
    best: Goal | None = None,
    effort: Effort,
    skip_bad: bool = False,
    source: Source,
    site: str = LOCAL_SITE,
    as_json: bool = False,
) -> None:
    """Solve deals, from the start or from the middle of a game.

    For a game in progress it gives a link to the latest winnable position, and the next moves.
    """
    deals = inputs.with_moves(source.deals(file, skip_bad, need_moves=after is None), after)
    inputs.require_legal_moves(deals)
    question = partial(solved, nodes=effort.budget, midgame=after is not None, best=best)
    found = answers(effort.workload("Solving", slow=bool(best)), question, deals)
    if site == LOCAL_SITE:
        with suppress(InputError):  # A player's link leads back to their own site.
            site = web_address("the link", file or "")
    linked = ((deal, row | _way_out(row, site, source.redeals is None)) for deal, row in found)
    rows = print_answers(linked, as_json, _describe_solving)
    tell_counts(Counter(row["verdict"] for row in rows), VERDICTS)


def play(
    file: FileOrDeal = None,
    *,
    player: str = HINT,
    games: int | None = None,
    seed: int = 0,
    hint_command: str | None = None,
    jobs: int | None = None,
    skip_bad: bool = False,
    source: Source,
    as_json: bool = False,
) -> None:
    """Play deals with a simulated player."""
    if player == HINT and (games or 1) > 1:
        raise InputError("hints always play the same game: --games needs another --player")
    if player != HINT and hint_command is not None:
        raise InputError(f"--hint-command is for --player {HINT}")
    deals = source.deals(file, skip_bad)
    inputs.require_legal_moves(deals)
    if player == HINT:
        games, describe, won = 1, _describe_hint_game, "won"
        question = partial(_played_by_hints, hint=chosen_hint(hint_command, fingerprinted=False))
    else:
        games, describe, won = games or USUAL_GAMES, _describe_games, "wins"
        question = partial(_played, player=player, games=games, seed=seed)
    found = answers(Workload("Playing", jobs, slow=games >= _MANY_GAMES), question, deals)
    wins = sum(row[won] for row in print_answers(found, as_json, describe))
    if len(deals) > 1:
        (total,) = _describe_games({"player": player, "wins": wins, "games": games * len(deals)})
        tell(f"{counted(len(deals), 'deal')}: {total}.")


def hint(
    board: BoardOrDeal = None, *, after: str | None = None, source: Source, as_json: bool = False
) -> None:
    """Print the next hinted move, or none."""
    game = source.game(board, after)
    move = next_hint(Position.start(game.board, game.redeal_limit), game.moves)
    answer({**identity(game), "after": game.moves, "hint": move}, move or "none", as_json)


def check(
    board: BoardOrDeal = None, *, moves: str | None = None, source: Source, as_json: bool = False
) -> None:
    """Replay moves by the rules: exit 0 for a win, else 1."""
    game = source.game(board, moves)
    if moves is None and not game.moves:
        raise InputError("there is nothing to check: give --moves, or a saved game that has moves")
    cards_left, illegal = None, None
    try:
        cards_left = Position.start(game.board, game.redeal_limit).after(game.moves).cards_left
    except IllegalMoveError as error:
        illegal = str(error)
    won = cards_left == 0
    row = {**identity(game), "won": won, "cards_left": cards_left, "illegal": illegal}
    answer(row, _describe_replay(game.moves, cards_left, illegal), as_json)
    if not won:
        raise typer.Exit(CHECK_FAILED)


def vectors(
    out: Path | None = None, deals: int = 33, seed: int = DEFAULT_SEED, jobs: int | None = None
) -> None:
    """Write conformance vectors for a port of the rules and hint."""
    if out is None:
        raise InputError("vectors needs --out, the file to write")
    from pipeline._export.vectors import deal_vectors, write_vectors

    record, numbers = partial(deal_vectors, seed), range(1, deals + 1)
    write_vectors(out, Workload("Recording", jobs).map(record, numbers, deals))
    tell(f"Wrote the vectors of {counted(deals, 'deal')} to {out}.")


def _dealer(redeals: int, data: Path | None) -> Dealer:
    if data is None:
        return shipped_dealer(redeals)
    return grader_for(data, redeals).aiming


def _print_pysol_games(numbers: range, as_json: bool) -> None:
    if numbers.stop - 1 > MAX_PYSOL_GAME:
        raise InputError(f"PySolFC's game numbers end at {MAX_PYSOL_GAME}")
    for game in map(inputs.pysol_game, numbers):
        answer(identity(game), game.board, as_json)
    if not as_json:
        tell(f"PySolFC allows {PYSOL_REDEALS} redeals: play these with --redeals {PYSOL_REDEALS}.")


def _played_by_hints(deal: Deal, hint: Hint) -> Row:
    game = hint(Position.start(deal.board, deal.redeal_limit), deal.moves)
    return {"player": "hint", **_after(deal), **asdict(game)}


def _played(deal: Deal, player: str, games: int, seed: int) -> Row:
    start = Position.start(deal.board, deal.redeal_limit).after(deal.moves)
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


def _describe_replay(moves: str, cards_left: int | None, illegal: str | None) -> str:
    played = len(moves.split())
    if cards_left is None:
        return f"Not won: {illegal}."
    if cards_left == 0:
        return f"Won in {counted(played, 'move')}."
    return f"Not won: {counted(cards_left, 'card')} left after {counted(played, 'legal move')}."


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
