"""What `--hint-command` adds to a game, for a hint that answers at once with one move at a time.

The program looks its answers up, in games that Crescent's hint played beforehand. So they are as
long as real games, and all the time that they take is the protocol's.
"""

import argparse
import json
import shlex
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.usage import children_cpu_seconds
from crescent_core.deals import deal
from crescent_core.hints import play_hints
from crescent_core.rules import Position
from pipeline._site_hint.hint import RUNNING_HINT, SiteHint

_LOOK_UP = """
import json, sys
games = json.load(open(sys.argv[1]))
for line in sys.stdin:
    asked = json.loads(line)
    rest = games[asked["board"]][len(asked["moves"]):].split(None, 1)
    print('{"moves": "%s"}' % (rest[0] if rest else ""), flush=True)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500)
    starts = [Position.start(deal(1501, n + 1)) for n in range(parser.parse_args().games)]
    games = {start.board: play_hints(start).moves for start in starts}
    with tempfile.TemporaryDirectory() as folder:
        (known := Path(folder, "games.json")).write_text(json.dumps(games))
        hint = SiteHint.of(shlex.join([sys.executable, "-c", _LOOK_UP, str(known)]))
        before = _clocks()
        for start in starts:
            if hint(start).moves != games[start.board]:
                raise SystemExit(f"the game of {start.board} came back changed")
        RUNNING_HINT.stop()
    wall, ours, its = (1000 * (b - a) / len(games) for a, b in zip(before, _clocks(), strict=True))
    moves = sum(len(game.split()) for game in games.values()) / len(games)
    print(f"{len(games)} games of {moves:.0f} moves on average, second askings included")
    print(f"a game: {wall:.1f} ms; CPU {ours:.1f} ms in Crescent and {its:.1f} ms in the program")


def _clocks() -> tuple[float, float, float]:
    return time.perf_counter(), time.process_time(), children_cpu_seconds()


if __name__ == "__main__":
    main()
