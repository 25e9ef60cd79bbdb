"""What `--help` says of each option, and the groups of options that come together."""

from dataclasses import dataclass
from typing import Any

from crescent_core.rules import DEFAULT_REDEALS
from crescent_core.solver import DEEP_NODES, DEFAULT_NODES
from pipeline import _options
from pipeline._grading.levels import PACKS
from pipeline._grading.measurements import PLAYERS
from pipeline._jobs.workload import Workload

A_DEAL = "an id, a place such as hard:283, a day's date, or a link from the game"
USUAL_GAMES, COMPARED_DEALS = 100, 300


@dataclass(frozen=True)
class Effort:
    """How far the solver searches, and on how many workers."""

    nodes: int | None = None
    deep: bool = False
    jobs: int | None = None

    @property
    def budget(self) -> int:
        return _options.node_budget(self.nodes, self.deep)

    def workload(self, label: str, slow: bool = False) -> Workload:
        return Workload(label, self.jobs, slow, self.budget)


@dataclass(frozen=True)
class Crew:
    """Who plays a folder's deals."""

    hint_command: str | None = None
    jobs: int | None = None
    scheduler: str | None = None


def _help(text: str, unset: str | None = None, **settings: Any) -> dict[str, Any]:
    """Typer's settings. `unset` says what applies where the parameter has no default to show."""
    return {"help": text, "unset": unset, **settings}


_DATE: dict[str, Any] = {"formats": ["%Y-%m-%d"], "metavar": "YYYY-MM-DD"}
_OWN_MOVES = "a saved game's own"
_REDEALS = "Redeals that a game allows."
_PLAY = ("solve", "play", "hint", "check", "grade", "audit")
_ONE_OBJECT = ("build", "nightly", "export", "status", "verify")

# By the name of the parameter, with its command before it where that has a meaning of its own.
HELP = {
    # Folders and output
    "data": _help("Folder of the packs.", file_okay=False),
    "deal.data": _help("Aim with this folder's calibration.", file_okay=False),
    "reports": _help("Folder of the report.", file_okay=False),
    "export.out": _help("Required: the file to write, or the folder for web."),
    "status.out": _help("The web export to look at too.", file_okay=False),
    "train.out": _help("File for the weights.", dir_okay=False),
    "vectors.out": _help("Required: the JSON file to write.", dir_okay=False),
    "picture": _help("Also draw it, or a link's position: .png or .svg.", dir_okay=False),
    "site": _help("Where the game is, for links to it.", metavar="URL", envvar="CRESCENT_SITE"),
    "as_json": _help("Print one JSON object a line."),
    **{f"{name}.as_json": _help("Print the result as one JSON object.") for name in _ONE_OBJECT},
    # Which deals
    "seed": _help("Which stream of deals.", str(_options.DEFAULT_SEED)),
    "play.seed": _help("Another seed plays other games."),
    "train.seed": _help("Seed of the self-play."),
    "count": _help("How many boards."),
    "difficulty": _help("From 10 to 99.5: the % of simulated players who are to lose.", "no aim"),
    "deal.keep": _help("Grade the aimed deals into --data, in no pack."),
    "date": _help("It picks the deals.", "today", **_DATE),
    "build.deals": _help("Grade this many.", f"the folder's own size, or {_options.BUILD_DEALS:,}"),
    "nightly.deals": _help("Grade this many.", f"{_options.NIGHT_DEALS:,}"),
    "calibrate.deals": _help("Deals to learn from.", "60,000"),
    "compare.deals": _help("How many.", str(COMPARED_DEALS)),
    "vectors.deals": _help("Deals to play, two games each."),
    "build.per_level": _help(f"Fill each pack to this many: {_options.SIZES}.", metavar="K"),
    "per_level": _help(f"Add exactly this many to each pack: {_options.SIZES}.", metavar="K"),
    "nightly.daily": _help("Also add a new deal of each level to this collection.", metavar="NAME"),
    "regenerate": _help("Start again; the packs are kept as an edition."),
    "skip_bad": _help("Go on past wrong deals, and count them."),
    "top_first": _help("Your piles list their top card first, not last."),
    "dealing_order": _help("Where piles are not marked, deal a card to each pile in turn."),
    "publish": _help("Also append the clear won deals to their packs."),
    # Solving, playing and grading
    "redeals": _help(_REDEALS, f"the folder's own, or {DEFAULT_REDEALS}"),
    **{f"{name}.redeals": _help(_REDEALS, f"the file's, or {DEFAULT_REDEALS}") for name in _PLAY},
    "nodes": _help("Positions that the solver may try on one deal.", f"{DEFAULT_NODES:,}"),
    "deep": _help(f"Raise the default of --nodes to {DEEP_NODES:,}; under 4 GB a worker."),
    "best": _help("Spend all the nodes on a win with the fewest of these."),
    "solve.after": _help("Solve from here; if lost, find where.", _OWN_MOVES, metavar="MOVES"),
    "hint.after": _help("The moves so far.", _OWN_MOVES, metavar="MOVES"),
    "moves": _help("The moves to replay.", _OWN_MOVES, metavar="MOVES"),
    "player": _help("; ".join(f"{name} {each.manner}" for name, each in PLAYERS.items()) + "."),
    "games": _help("Games a deal.", str(USUAL_GAMES)),
    "hint_command": _help("Your own hint: a program in place of Crescent's.", metavar="CMD"),
    "win": _help(
        "Set a level's band so that your players win this percentage; may be repeated.",
        metavar="LEVEL=PERCENT",
    ),
    "band": _help("A level's difficulties; may be repeated.", metavar="LEVEL=LOW..HIGH"),
    "plain": _help("Fill the levels from uniform shuffles, and aim none.", "the folder's own"),
    "refit": _help("Fit the dealer's weights though it has some."),
    "batches": _help("Batches of 200 games."),
    "jobs": _help("Workers.", "one a core"),
    "scheduler": _help("Work on this Dask scheduler's workers, not --jobs.", metavar="ADDRESS"),
    "minutes": _help("Stop after this long; the next run finishes the date."),
    # What players see
    "format": _help(
        "Required. web is a folder with a whole game; schema is the JSON Schema of json.",
        case_sensitive=False,
    ),
    "pack": _help(
        f"An exported pack: {', '.join(PACKS)} or all; may be repeated.",
        "all",
        metavar="PACK",
        autocompletion=lambda: list(PACKS),
    ),
    "collection": _help("One to export, or all; without --pack, no pack goes out.", metavar="NAME"),
    "limit": _help("Deals exported of each pack and collection."),
    "order": _help("How numbers run; difficulty rises within each night of a level.", "position"),
    "calendar": _help("The first day with a deal of the day.", **_DATE),
    "week": _help(
        f"The calendar's levels from Monday on; rising is {', '.join(_options.RISING_WEEK)}.",
        "the levels in turn",
        metavar="LEVELS",
        autocompletion=lambda: [_options.RISING],
    ),
    "daily": _help("The collection that fills the calendar, not the packs.", metavar="NAME"),
    "no_solutions": _help("Leave the solutions out."),
    "results_url": _help("Where the web game sends its players' results.", metavar="URL"),
    "renumber": _help("Let web move or drop the site's numbers and dates."),
    "port": _help("0 takes any free port."),
    # Looking after a site
    "max_age": _help("Fail if the last night is older.", metavar="DAYS"),
    "no_drift": _help("Fail if the last night has drifted."),
    "min_days_left": _help("Fail if the calendar has fewer left.", metavar="DAYS"),
    "repair": _help("First mend damaged and lost files."),
    "night": _help("Every deal of this night; may be repeated.", **_DATE),
    "reason": _help("Why; it is kept with them.", metavar="TEXT"),
    "undo": _help("Bring them back, to their old places."),
    # Finding, collecting and rating
    "where": _help("A condition, like: level = 'hard' AND difficulty > 95", metavar="SQL"),
    "find.order": _help(
        "Lowest first; -COLUMN or 'COLUMN desc' for highest first; commas for several.",
        "as graded",
        metavar="COLUMN",
    ),
    "find.limit": _help("Only the first N.", metavar="N"),
    "ramp": _help("N won deals of those found, with difficulty rising evenly.", metavar="N"),
    "withdrawn": _help("Do not leave withdrawn deals out."),
    "title": _help("In English.", "the name"),
    "title_ru": _help("In Russian.", "the English one"),
    "append": _help("Add the deals at its end; no step moves."),
    "replace": _help("Put the deals in place of those that it holds."),
    "remove": _help("Remove the collection."),
    "listing": _help("List its deals, or without NAME the collections."),
    "rate.keep": _help("Keep the ratings in the folder, in place of earlier ones."),
    "forget": _help("Remove the kept ratings. With --keep, let a shorter log replace them."),
    "column": _help(
        "Your log's name for player, deal, won, time, attempt or redeals. "
        "With no NAME, that column is not used.",
        metavar="FIELD=NAME",
    ),
    "rate.skip_bad": _help("Go on past wrong rows, and count them."),
}
