"""Addresses that open a deal in the game."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from crescent_core.errors import InputError, quoted

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 8000
LOCAL_SITE = f"http://{LOOPBACK}:{DEFAULT_PORT}/"
"""Where `crescent serve` puts the game."""

_HOST = re.compile(r"(?:[a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?", re.IGNORECASE)
_KEPT = "%/:=&?+,@[]"


def web_address(option: str, text: str) -> str:
    """The address with nothing in it that a page or a terminal could take for more than text."""
    try:
        parts = urlsplit(text.strip())
        host = parts.netloc.encode("idna").decode()
        if parts.scheme in ("http", "https") and _HOST.fullmatch(host) and parts.port != 0:
            return quote(parts._replace(netloc=host, fragment="").geturl(), safe=_KEPT)
    except ValueError:
        pass
    raise InputError(
        f"{option} takes an address like https://example.org/crescent/, not {quoted(text, 60)}"
    )


def results_address(text: str) -> str:
    """A whole address, or a path on the game's own host. An empty text means no address."""
    if not text or re.match("/(?!/)", text):
        return quote(text, safe=_KEPT, errors="replace")
    return web_address("--results-url", text)


def game_link(
    site: str, deal: Mapping[str, Any], collection: str | None = None, number: int | None = None
) -> str:
    """`site` is the game's folder or its page. A deal in no pack takes its board along."""
    keys: dict[str, object] = {"deal": deal["id"]} if deal["pack"] or collection else {}
    if collection:
        keys |= {"collection": collection, "number": number}
    if not deal["pack"]:
        keys |= {"board": deal["board"], "redeals": deal["redeals"]}
    return _link(site, keys)


def position_link(site: str, deal: Mapping[str, Any], moves: list[str]) -> str:
    """It holds the board, so it outlives a withdrawal. Without an `id` it is no exported deal."""
    keys = {"deal": deal.get("id"), "board": deal["board"], "redeals": deal["redeals"]}
    keys["moves"] = ".".join(moves).replace(">", "-")
    return _link(site, {key: value for key, value in keys.items() if value not in (None, "")})


def _link(site: str, keys: Mapping[str, object]) -> str:
    parts = urlsplit(site)
    if not re.search(r"\.(html?|php)$", parts.path):
        parts = parts._replace(path=f"{parts.path.rstrip('/')}/index.html")
    return parts._replace(fragment=urlencode(keys, safe="/", quote_via=quote)).geturl()
