"""A web export, read as the game reads it."""

import json
from pathlib import Path


def published(site="site"):
    """The id at each number that a player can choose, and on each date."""
    data = Path(site, "data")

    def read(pattern):
        return {path: json.loads(path.read_bytes()) for path in data.glob(pattern)}

    (index,) = read("index.json").values()
    names = {pack: pack for pack in index["packs"]}
    names |= {each["key"]: each["name"] for each in index["collections"]}
    numbers = {
        f"{names[path.parent.name]}:{deal['number']}": deal["id"]
        for path, chunk in read("packs/*/*.json").items()
        for deal in chunk["deals"]
        if path.parent.name in names
    }
    dates = {d: id for month in read("calendar/*").values() for d, id in month["days"].items()}
    assert set(dates.values()) <= {id for ids in read("ids/*").values() for id in ids["deals"]}
    return numbers, dates
