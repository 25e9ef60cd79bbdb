"""What goes wrong or is passed over in an input, and how the user hears of it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from crescent_core.errors import InputError, quoted

MOST_NOTES = 20
_NAMES_SHOWN = 12

Line = tuple[int, str]  # With its number, counted from 1.


class Fault(NamedTuple):
    """A wrong line or row, counted from 1; reading can go on after it."""

    number: int
    cause: str


class UnreadableError(Exception):
    """A fault after which the rest of the file cannot be trusted. Line 0 is all of it."""

    def __init__(self, cause: str, number: int = 0) -> None:
        super().__init__(cause)
        self.number = number


class Notes:
    """The first few remarks, each once however often it applies, and the first few faults."""

    def __init__(self, skip_bad: bool) -> None:
        self.skipped = 0
        self.skip_bad = skip_bad
        self._faults: list[str] = []
        self._first_places: dict[str, str] = {}
        self._times: Counter[str] = Counter()
        self._unshown = 0

    def remark(self, place: str, text: str) -> None:
        if text in self._times or len(self._times) < MOST_NOTES:
            self._first_places.setdefault(text, place)
            self._times[text] += 1
        else:
            self._unshown += 1

    def fault(self, place: str, error: InputError) -> None:
        """Raises the error with its place, unless faults are to be skipped."""
        if not self.skip_bad:
            raise type(error)(f"{place}: {error}") from None
        self.skipped += 1
        if len(self._faults) < MOST_NOTES:
            self._faults.append(f"{place}: skipped: {error}")

    def lines(self) -> list[str]:
        remarks = [
            f"{self._first_places[text]}{f' and {times - 1:,} more' if times > 1 else ''}: {text}"
            for text, times in self._times.items()
        ]
        rest = [f"{self._unshown:,} more notes are not shown"] if self._unshown else []
        return [*remarks, *rest, *self._faults]


def listed(names: Iterable[str]) -> str:
    return ", ".join(quoted(name, 60) for name in list(names)[:_NAMES_SHOWN])
