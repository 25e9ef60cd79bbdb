"""When games were played, from texts in any common form, as seconds since 1970."""

from contextlib import suppress

import polars as pl
import pyarrow

EXAMPLE = "2027-01-05 10:30:00, with any zone as UTC, MSK or +03:00"
CLOCK_ALONE = r"(?i)^\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)?$"
_MOSCOW = r"\b(msk|мск|moscow|москв)"
_DAY = 86_400
_SPREADSHEET_DAY_OF_1970 = 25_569
_FEWEST_SECONDS = 1e8
_RUSSIAN_MONTHS = "янв фев мар апр май мая июн июл авг сен окт ноя дек"
_ENGLISH_MONTHS = "jan feb mar apr may may jun jul aug sep oct nov dec"
_PARTS = r"""(?x) ^
    (?: (?:mon|tue|wed|thu|fri|sat|sun) [a-z]* ,? \  )?
    (?<date>
        \d{1,4} [-/.] \d\d? [-/.] \d{1,4}
        # 5 january 2027, or jan 5, 2027
        | (?:\d\d?[-\ ])? \p{L}{3,} \.? [-,\ ]+ (?:\d\d?,?\ )? (?:\d{4}|\d\d)
    )
    (?:\ ?г\.?)? [t,\ ]* (?:at\ |в\ )?
    (?:
        (?<hour>\d\d?) : (?<minute>\d\d) (?: : (?<second>\d\d(?:[.,]\d+)?) )?
        \ ? (?<half>[ap])? (?:\.?m\.?)?
    )?
    \ ? (?<zone>z|utc|gmt|msk|мск)? \ ?
    # After an offset, any name of a zone may follow.
    (?: (?<sign>[-+]) (?<hours>\d\d?) :? (?<minutes>\d\d)? (?:\ utc|\ msk|\ \(.*\)|\[.*\])? )?
    # Without one, a name is understood only if it is Moscow's or UTC.
    (?<place> \ utc | \ msk | \ ?[(\[] .* \b(?:msk|мск|moscow|москв|utc|gmt) [\p{L}\ ]* [)\]] )?
$"""


def read_moments(texts: pl.Series) -> pl.Series:
    """Structs with 01/02/2027 read `day_first` and `month_first`. Null for what is no moment."""
    day_first, month_first = _seconds(texts)
    both = pl.struct(day_first=day_first, month_first=month_first)
    return pl.select(pl.when(day_first.fill_null(month_first).is_not_null()).then(both)).to_series()


def _seconds(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The quick ways come first: a column that is all ISO, or all numbers."""
    for zone in (None, "UTC"):
        with suppress(pyarrow.ArrowInvalid):
            # Arrow is slow to refuse a whole column, so the first rows are tried alone.
            iso, kind = texts.replace("", None).to_arrow(), pyarrow.timestamp("us", zone)
            iso[:100].cast(kind)
            seconds = pl.Series(iso.cast(kind).cast(pyarrow.int64())) / 1e6
            return seconds, seconds
    # A number is a spreadsheet's days, or Unix time in seconds or any thousandth part of them.
    numbers = numbers_in(texts)
    unix = numbers / 1000 ** ((numbers / _FEWEST_SECONDS).log10() / 3).floor()
    seconds = unix.zip_with(numbers >= _FEWEST_SECONDS, (numbers - _SPREADSHEET_DAY_OF_1970) * _DAY)
    seconds = seconds.fill_nan(None)
    if seconds.null_count() == (texts == "").sum():
        return seconds, seconds
    tidy = texts.str.to_lowercase().str.replace_all(r"\s+", " ")
    parts = tidy.str.extract_groups(_PARTS).struct.unnest()
    clock = parts.select(_time_of_day()).to_series()
    day_first, month_first = (days * _DAY + clock for days in _days(parts["date"]))
    return seconds.fill_null(day_first), seconds.fill_null(month_first)


def numbers_in(texts: pl.Series) -> pl.Series:
    return texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_nan(None)


def are_moments(texts: pl.Series, may_be_durations: bool = False) -> bool:
    """Whether a column says when. Numbers may be flags, or say how long a game took."""
    if read_moments(texts).count() < len(texts) / 2 or texts.is_in(["0", "1"]).all():
        return False
    numbers = numbers_in(texts).drop_nulls()
    are_dates = numbers.is_between(_SPREADSHEET_DAY_OF_1970, 70_000) | (numbers > _FEWEST_SECONDS)
    return not may_be_durations or are_dates.all()


def _days(dates: pl.Series) -> list[pl.Series]:
    """Since 1970, with the day first and with the month first where a date leaves that open."""
    own = dates.unique()
    plain = (
        own.str.replace(r"(\p{L}{3})\p{L}*\.?", "$1")
        .str.replace_many(_RUSSIAN_MONTHS.split(), _ENGLISH_MONTHS.split())
        .str.replace_all("[-/, ]+", "-")
        .str.replace(r"^(\d{4}).(\d+).(\d+)$", "$3.$2.$1")
        .str.replace(r"\b(\d\d)$", "20$1")
    )
    forms = ("%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%d-%b-%Y", "%b-%d-%Y")
    read = [plain.str.to_date(form, strict=False).cast(pl.Int64) for form in forms]
    both = (pl.select(pl.coalesce(days, *read[2:])).to_series() for days in read[:2])
    return [dates.replace_strict(own, days, return_dtype=pl.Int64) for days in both]


def _time_of_day() -> pl.Expr:
    hour, minute, second, hours, minutes = (
        pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
        for name in ("hour", "minute", "second", "hours", "minutes")
    )
    hour = pl.coalesce(hour % 12 + 12 * (pl.col("half") == "p"), hour)
    offset = (hours * 60 + minutes) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    # MSK+2 is two hours east of Moscow, but an offset in full, as in +0300 MSK, stands for itself.
    in_moscow = pl.coalesce("zone", "place").str.contains(_MOSCOW)
    is_relative = pl.col("hours").fill_null("").str.len_bytes() < 2
    offset += pl.when(in_moscow, is_relative).then(3 * 60).otherwise(0)
    return pl.when(hour <= 24, minute < 60).then((hour * 60 + minute - offset) * 60 + second)
