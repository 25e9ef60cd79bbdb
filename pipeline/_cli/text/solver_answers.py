"""The solver's answers in words."""

from pipeline._grading.columns import Row
from pipeline._messages import counted


def describe_solving(row: Row) -> list[str]:
    return describe_midgame(row) if "after" in row else describe_answer(row)


def describe_answer(row: Row) -> list[str]:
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


def describe_midgame(row: Row) -> list[str]:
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
