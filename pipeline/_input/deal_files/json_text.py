"""Deals in JSON and JSON Lines, wherever in the document they stand."""

from collections.abc import Iterable, Iterator

from pipeline._input.card_spellings import looks_like_piles
from pipeline._input.comments import IN_JSON, comments_apart, is_comment
from pipeline._input.json_cursor import JsonCursor
from pipeline._input.limits import MAX_DEALS_READ
from pipeline._input.lines import Line
from pipeline._input.notes import Fault, Remark, UnreadableError

from .entries import HEADINGS, Entry, Finding, is_known_heading, unused_cells, unused_prose
from .json_cards import Value, listed_cards
from .json_objects import holds_deals, reduce_object

_NO_BOARD = 'there is no "board" here'


class _Series:
    """Values that should each hold deals. If the first only states a limit, it is a header."""

    def __init__(self) -> None:
        self._is_first = True
        self._header: dict[str, str] = {}

    def findings(self, value: Value) -> Iterator[Finding]:
        may_be_header, self._is_first = self._is_first or self._header, False
        if value.findings is not None:
            found = value.findings
        elif value.opening != "{" or value.cards:
            found = [Entry(value.line, value.text)]
        elif may_be_header and _states_only_a_limit(value):
            self._header = value.cells
            taken = Remark(value.line, "its redeals are taken for the limit of the deals below")
            found = [taken, *unused_cells(value.line, value.cells)]
        else:
            found = [Fault(value.line, _NO_BOARD)]
        for finding in found:
            if self._header and isinstance(finding, Entry):
                finding.fill(self._header)
            yield finding


def _states_only_a_limit(value: Value) -> bool:
    """With a name or a level, it would be a deal that has lost its board."""
    known = {*filter(is_known_heading, value.cells)}
    return bool(known) and known <= {*HEADINGS["redeals"]}


def read_json(lines: Iterable[Line]) -> Iterator[Finding]:
    remarks: list[Remark] = []
    yield from _documents(_without_comments(lines, remarks), _Series())
    yield from remarks


def read_json_lines(lines: Iterable[Line]) -> Iterator[Finding]:
    """Each line stands alone, so a broken one spoils no other."""
    remarks: list[Remark] = []
    series = _Series()
    for line in _without_comments(lines, remarks):
        try:
            yield from list(_documents([line], series))
        except UnreadableError as error:
            yield Fault(line[0], str(error))
    yield from remarks


def board_in_json(text: str) -> str:
    """The board of a table's cell that spells its piles or cards as objects; else the text."""
    try:
        findings = _documents([(1, text)], _Series())
        entries = [found for found in findings if isinstance(found, Entry)]
    except UnreadableError:
        return text
    return entries[0].board if len(entries) == 1 else text


def _without_comments(lines: Iterable[Line], remarks: list[Remark]) -> Iterator[Line]:
    for number, text in comments_apart(lines, IN_JSON):
        if is_comment(text):
            remarks += unused_prose(number, text, "a comment")
        else:
            yield number, text


def _documents(lines: Iterable[Line], series: _Series) -> Iterator[Finding]:
    cursor = JsonCursor(lines)
    for _ in cursor.documents():
        yield from series.findings(_value(cursor, among_deals=True, is_promised=False))


def _value(cursor: JsonCursor, among_deals: bool, is_promised: bool) -> Value:
    """`is_promised` says that the key above speaks of deals; a list may be `among_deals` too."""
    line, opening = cursor.line, cursor.peek()
    if opening == "{":
        members = [
            (key, _value(cursor, holds_deals(key), holds_deals(key))) for key in cursor.members()
        ]
        return reduce_object(line, members, is_promised)
    if opening != "[":
        return Value(line, cursor.scalar())
    items = []
    for _ in cursor.items():
        items.append(_value(cursor, among_deals, is_promised=False))
        if len(items) > MAX_DEALS_READ:
            raise UnreadableError(f"a list may hold at most {MAX_DEALS_READ:,} items", line)
    return _reduce_list(line, items, among_deals)


def _reduce_list(line: int, items: list[Value], among_deals: bool) -> Value:
    """In a list of deals every item must be one; a list without any deal is some other data."""
    has_deals = any(item.findings for item in items)
    if not has_deals and (cards := listed_cards(items)):
        return Value(line, cards, opening="[")
    if has_deals or among_deals or any(looks_like_piles(item.text) for item in items):
        series = _Series()
        findings = [finding for item in items for finding in series.findings(item)]
        return Value(line, findings=findings, opening="[")
    cells = {heading: text for item in items for heading, text in item.cells.items()}
    return Value(line, " ".join(item.text for item in items), opening="[", cells=cells)
