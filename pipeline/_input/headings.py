"""The names of columns and keys, however they are spelled."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=1024)
def heading_of(text: str) -> str:
    """A column name or key without case, spaces and punctuation."""
    return re.sub(r"[^\w#]|_", "", unicodedata.normalize("NFKC", text).casefold())


def columns_headed(headings: Iterable[str], columns: Iterable[str]) -> list[str]:
    """Those of a table's own column names that have one of these headings, in their order."""
    present = {heading_of(column): column for column in reversed(list(columns))}
    return [present[heading] for heading in headings if heading in present]
