"""A text file that holds nothing but references to deals, one on each line."""

import re
from dataclasses import replace
from itertools import chain

from crescent_core.errors import InputError
from pipeline._input.comments import is_comment
from pipeline._input.documents import Document
from pipeline._input.limits import MAX_DEALS_READ
from pipeline._input.lines import Line
from pipeline._input.references import Reference, is_reference, read_reference

_FOUND_TABLE = re.compile(r"(step +)?id +pack +position +level +difficulty +solution_moves ")
_HEADINGS = ("id", "deal", "place", "link")

Listed = dict[int, Reference | InputError]
"""By the number of the line."""


def listed_references(document: Document) -> Listed | Document:
    """Its references, or else the document again: beside boards, such a line is a heading."""
    if document.format != "text":
        return document
    seen: list[Line] = []
    listed: Listed = {}
    for number, line in document.lines:
        seen.append((number, line))
        text = line.strip().strip('",;\t')  # As a spreadsheet saves one column.
        if number == 1 and _FOUND_TABLE.match(text) and "board" not in text:
            raise InputError(f"{document.name} is a table for people: make it again with --json")
        if not listed and text.lower() in _HEADINGS:
            continue
        if is_reference(text):
            try:
                listed[number] = read_reference(text)
            except InputError as error:
                listed[number] = error
        elif (text and not is_comment(text)) or len(seen) > MAX_DEALS_READ:
            listed.clear()
            break
        if len(listed) > MAX_DEALS_READ:
            break
    return listed or replace(document, lines=chain(seen, document.lines))
