"""Comments in text of any format, brought to one form: a line of their own."""

import re
from collections.abc import Iterable, Iterator

from .lines import Line
from .notes import UnreadableError

# Each pattern's first group opens a comment. What else it matches hides such marks.
AT_LINE_START = re.compile(r"^\s*+(/\*|<!--)")
IN_PLAIN_TEXT = re.compile(r"(?<=\s)(#\s|//|/\*|<!--)")
IN_JSON = re.compile(r'"(?:[^"\\]++|\\.)*+"|(//|/\*|#)')

_CLOSERS = {"/*": "*/", "<!--": "-->"}
_LABEL = re.compile(r"\s*#\d")


def is_comment(line: str) -> bool:
    """Or the code fence that comes along with text copied from a chat. `#7` is a label."""
    return line.lstrip().startswith(("#", "//", "```")) and not _LABEL.match(line)


def comments_apart(lines: Iterable[Line], openers: re.Pattern[str]) -> Iterator[Line]:
    """The lines without their comments, each line of which comes first, behind `//`."""
    lines = iter(lines)
    for line in lines:
        text = line[1]
        may_hold_one = "/*" in text or "//" in text or "#" in text or "<!--" in text
        if may_hold_one and not is_comment(text):
            yield from _parted(line, lines, openers)
        else:
            yield line


def _parted(line: Line, following: Iterator[Line], openers: re.Pattern[str]) -> Iterator[Line]:
    number, text = line
    kept, start = [], 0
    while opener := next((found for found in openers.finditer(text, start) if found[1]), None):
        kept.append(text[start : opener.start(1)])
        opened, start, closer = number, opener.end(), _CLOSERS.get(opener[1], "")
        while closer and text.find(closer, start) < 0:
            yield number, f"// {text[start:]}"
            (number, text), start = next(following, (0, "")), 0
            if not number:
                raise UnreadableError("a comment opens here and is never closed", opened)
        end = text.find(closer, start) if closer else len(text)
        yield number, f"// {text[start:end]}"
        start = end + len(closer)
    yield line[0] if "".join(kept).strip() else number, " ".join([*kept, text[start:]])
