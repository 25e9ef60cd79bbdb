"""Played games in words, for `play` and `check`."""

from pipeline._grading.columns import Row
from pipeline._messages import counted, percent


def describe_hint_game(row: Row) -> list[str]:
    moves = counted(len(row["moves"].split()), "more move" if "after" in row else "move")
    if row["won"]:
        return [f"hints win in {moves}", row["moves"]]
    headline = f"hints lose, with {counted(row['cards_left'], 'card')} left after {moves}"
    return [headline, row["moves"]] if row["moves"] else [headline]


def describe_games(row: Row) -> list[str]:
    return [describe_wins(row["player"], row["wins"], row["games"])]


def describe_wins(player: str, wins: int, games: int) -> str:
    share = percent(wins / games)
    return f"the {player} player wins {wins:,} of {counted(games, 'game')} ({share})"


def describe_replay(moves: str, cards_left: int | None, illegal: str | None) -> str:
    played = len(moves.split())
    if cards_left is None:
        return f"Not won: {illegal}."
    if cards_left == 0:
        return f"Won in {counted(played, 'move')}."
    return f"Not won: {counted(cards_left, 'card')} left after {counted(played, 'legal move')}."
