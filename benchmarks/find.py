"""Time and peak memory of `crescent find` on the SYNTHETIC store of `factory_million`.

Run `python -m benchmarks.find`. Making the store takes minutes: `--data` names one that exists.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.factory_million import prepare_synthetic_build
from benchmarks.usage import measure_command
from pipeline._store.store import Store

_SEARCHES: dict[str, list[object]] = {
    "the hardest 100": ["--order", "-difficulty", "--limit", 100, "--json"],
    "a ramp of 50": ["--ramp", 50, "--json"],
    "short Hard games": ["--where", "pack = 'hard'", "--order", "solution_moves", "--limit", 50],
    "a search in the boards": ["--where", "board LIKE 'AS2S%'"],
    "1% of all deals, from every shard": ["--where", "number % 100 = 0", "--json"],
    "sorted by a long text": ["--order", "solution"],
    "no condition": [],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--data", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        data = options.data or scratch / "data"
        if not options.data:
            measure_command(*prepare_synthetic_build(scratch, options.rows), log=scratch / "log")
        print(f"{sum(each.deals for each in Store(data).manifest.sources.values()):,} deals")
        for title, search in _SEARCHES.items():
            usage = measure_command("find", "--data", data, *search, log=scratch / "log")
            print(f"{title}: {usage}", flush=True)


if __name__ == "__main__":
    main()
