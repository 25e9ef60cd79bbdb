"""A web export as the tests see it, and boards arranged for them."""

import json
from pathlib import Path
from typing import NamedTuple

from crescent_core.cards import DEALT_CARDS, PILE_SIZE, PILES

# Packs of the first release, whose deals the recorded saves were played on.
OLD_DATA = Path(__file__).parent / "deals"
# Its difficulties are shares of simulated players.
NEWER_DATA = Path(__file__).parents[1] / "releases" / "format-3" / "moved-band" / "data"


class Site(NamedTuple):
    folder: Path
    url: str

    def read(self, name):
        return json.loads((self.folder / "data" / name).read_text(encoding="utf-8"))

    def deals(self, pack):
        chunks = sorted(int(file.stem) for file in self.folder.glob(f"data/packs/{pack}/*.json"))
        return [deal for k in chunks for deal in self.read(f"packs/{pack}/{k}.json")["deals"]]


def cut_small(folder, chunk_size=3):
    """Spread an export's few deals over several chunks and files of ids, as a large site has."""

    def write(name, content):
        (folder / "data" / f"{name}.json").write_text(json.dumps(content))

    site = Site(folder, "")
    index, ids = site.read("index.json"), site.read("ids/d.json")
    for chunk in list(folder.glob("data/packs/*/0.json")):
        key = chunk.parent.name
        whole = site.read(f"packs/{key}/0.json")
        gaps = [last for _, last in index["gaps"].get(key, [])]
        last = max([0, *gaps, *(deal["number"] for deal in whole["deals"])])
        for start in range(0, last, chunk_size):
            deals = [deal for deal in whole["deals"] if 0 < deal["number"] - start <= chunk_size]
            write(f"packs/{key}/{start // chunk_size}", whole | {"deals": deals})
    has_many = len(ids["deals"]) > 10
    if has_many:
        (folder / "data/ids/d.json").unlink()
        for digit in "0123456789abcdef":
            places = {id_: place for id_, place in ids["deals"].items() if id_[1] == digit}
            write(f"ids/d{digit}", ids | {"deals": places})
    write("index", index | {"chunk_size": chunk_size, "id_digits": int(has_many)})


def saved(deal, moves):
    """A game as the first release saved it."""
    start = {"board": deal["board"], "redeals": deal["redeals"]}
    return {**start, "moves": moves, "link": f"#deal={deal['id']}"}


def arranged(*tops):
    """A board whose first piles end in the given cards, top card first.

    The other piles are topped by spades and diamonds, so hearts and clubs go only where arranged.
    """
    piles = [top.split() for top in tops] + [[] for _ in range(PILES - len(tops))]
    rest = sorted(map(str, DEALT_CARDS), key=lambda card: card[1] in "SD")
    for pile in piles:
        for card in pile:
            rest.remove(card)
    for depth in range(PILE_SIZE):
        for pile in piles:
            if len(pile) == depth:
                pile.append(rest.pop())
    return "/".join("".join(reversed(pile)) for pile in piles)


# After ten clicks the hearts stand at 7 and 9, and the 8 on pile 2 has four places to go.
HEARTS = arranged("2H 3H 4H 5H 6H 7H", "QH JH TH 9H 8H", "7H", "9H", "5C", "6C", "TC")
TO_THE_EIGHT = "1>A 1>A 1>A 1>A 1>A 1>A 2>K 2>K 2>K 2>K"
