"""When games were played, from texts in any common form, as seconds since 1970."""

from contextlib import suppress

import polars as pl
import pyarrow

_DAY = 86_400
_SPREADSHEET_DAY_OF_1970 = 25_569
_FEWEST_SECONDS = 1e8
_MONTHS = (
    *("jan янв", "feb фев", "mar мар", "apr апр", "may май мая", "jun июн"),
    *("jul июл", "aug авг", "sep сен", "oct окт", "nov ноя", "dec дек"),
)
_MONTH_NUMBERS = {word: n for n, words in enumerate(_MONTHS, 1) for word in words.split()}
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:(?<a>\d{1,4})(?<mark>[-/.])(?<b>\d\d?)[-/.](?<c>\d{1,4})"
    r"|(?:(?<before>\d\d?)[- ])?(?<month>\p{L}{3})\p{L}*\.?[-, ]+(?:(?<after>\d\d?),? )?"
    r"(?<year>\d{4}|\d\d))(?<rest>(?:[^\d].*)?)$"
)
_CLOCK = (
    r"^(?: ?г\.?)?[t, ]*(?:at |в )?(?:(?<hour>\d\d?):(?<minute>\d\d)"
    r"(?::(?<second>\d\d(?:[.,]\d+)?))? ?(?<half>[ap])?(?:\.?m\.?)?)?"
    r" ?(?:z|utc|gmt|msk|мск)? ?(?:(?<sign>[-+])(?<hours>\d\d?):?(?<minutes>\d\d)?)?"
    r"(?: utc| \(.*\)|\[.*\])?$"
)
CLOCK_ALONE = r"(?i)^\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)?$"


def read_moments(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """With 01/02/2027 read day first, and month first. Null where a text is no moment."""
    for zone in (None, "UTC"):
        with suppress(pyarrow.ArrowInvalid):
            # Arrow is slow to refuse a whole column, so the first rows are tried alone.
            iso, kind = texts.replace("", None).to_arrow(), pyarrow.timestamp("us", zone)
            iso[:100].cast(kind)
            stamps = iso.cast(kind)
            seconds = pl.Series(stamps.cast(pyarrow.int64())) / 1e6
            return seconds, seconds
    seconds = _of_numbers(numbers_in(texts))
    if seconds.null_count() == (texts == "").sum():
        return seconds, seconds
    day_first, month_first = _of_words(texts)
    return seconds.fill_null(day_first), seconds.fill_null(month_first)


def numbers_in(texts: pl.Series) -> pl.Series:
    return texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_nan(None)


def are_durations(texts: pl.Series) -> bool:
    """Whether a column holds numbers that are neither a spreadsheet's days nor Unix time."""
    numbers = numbers_in(texts).drop_nulls()
    are_moments = numbers.is_between(_SPREADSHEET_DAY_OF_1970, 70_000) | (numbers > _FEWEST_SECONDS)
    return not are_moments.all()


def _of_numbers(numbers: pl.Series) -> pl.Series:
    """A spreadsheet's days, or Unix time in seconds or in any thousandth part of them."""
    number = pl.first()
    thousands = ((number / _FEWEST_SECONDS).log10() / 3).floor()
    seconds = (
        pl.when(number < _FEWEST_SECONDS)
        .then((number - _SPREADSHEET_DAY_OF_1970) * _DAY)
        .otherwise(number / 1000**thousands)
    )
    return numbers.to_frame().select(seconds.fill_nan(None)).to_series()


def _of_words(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    parts = texts.str.to_lowercase().str.replace_all(r"\s+", " ").str.extract_groups(_DATE)
    date = parts.struct.unnest()
    clock = date["rest"].str.extract_groups(_CLOCK).struct.unnest()
    table = date.hstack(clock).with_columns(known=date["rest"].str.contains(_CLOCK))
    a, b, c = map(_number, "abc")
    year_first = pl.col("a").str.len_bytes() == 4
    year = pl.coalesce(_number("year"), pl.when(year_first).then(a).otherwise(c))
    named_month = pl.col("month").replace_strict(_MONTH_NUMBERS, default=None)

    def moment(swapped: pl.Expr) -> pl.Expr:
        month = pl.coalesce(named_month, pl.when(swapped).then(a).otherwise(b))
        day = pl.when(year_first).then(c).when(swapped).then(b).otherwise(a)
        day = pl.coalesce(_number("before"), _number("after"), day)
        text = pl.format("{}-{}-{}", year + 2000 * (year < 100), month, day)
        days = text.str.to_date("%Y-%m-%d", strict=False).cast(pl.Int64)
        return pl.when("known").then(days * _DAY + _time_of_day())

    may_swap = ~year_first & (pl.col("mark") != ".")
    both = table.select(day_first=moment(pl.lit(False)), month_first=moment(may_swap))
    return both["day_first"], both["month_first"]


def _time_of_day() -> pl.Expr:
    hour, minute, hours, minutes = (
        _number(name).fill_null(0) for name in ("hour", "minute", "hours", "minutes")
    )
    afternoon = pl.col("half") == "p"
    hour = pl.coalesce(hour % 12 + 12 * afternoon, hour)
    second = pl.col("second").str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
    offset = (hours * 60 + minutes) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    return pl.when(hour <= 24, minute < 60).then((hour * 60 + minute - offset) * 60 + second)


def _number(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64, strict=False)
