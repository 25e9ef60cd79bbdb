"""What goes wrong or is passed over in an input, and how the user hears of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from crescent_core.errors import InputError, quoted

MOST_NOTES = 20
_NAMES_SHOWN = 12


class Notes:
    """The first few remarks, each once however often it applies, and the first few faults."""

    def __init__(self, skip_bad: bool) -> None:
        self.skipped = 0
        self.skip_bad = skip_bad
        self._faults: list[str] = []
        self._remarks: dict[str, str] = {}

    def remark(self, place: str, text: str) -> None:
        if len(self._remarks) < MOST_NOTES:
            self._remarks.setdefault(text, f"{place}: {text}")

    @contextmanager
    def placed(self, place: str) -> Iterator[None]:
        """Gives an error its place, or only notes it if faults are to be skipped."""
        try:
            yield
        except InputError as error:
            if not self.skip_bad:
                raise type(error)(f"{place}: {error}") from None
            self.skipped += 1
            if len(self._faults) < MOST_NOTES:
                self._faults.append(f"{place}: skipped: {error}")

    def lines(self) -> list[str]:
        return [*self._remarks.values(), *self._faults]


def listed(names: Iterable[str]) -> str:
    return ", ".join(quoted(name.partition("\0")[0], 60) for name in list(names)[:_NAMES_SHOWN])
