"""Dates as exports spell them, and the periods of a trend."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from dateutil import parser

DateOrder = Literal["dmy", "mdy"]

_TIME = re.compile(
    r"(?:T|,? (?:at )?)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[APap][Mm])?"
    r"(?: ?(?:Z|UTC|GMT|[+-]\d\d:?(?:\d\d)?))?"
)
# Not a version such as 1.2.10.
_NUMERIC = re.compile(r"(?!(?:\d\.\d+|\d+\.\d)\.\d\d$)(\d\d?)([-/.])(\d\d?)\2(?:\d\d){1,2}")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_SPELLED = re.compile(
    rf"(?i)\d{{4}}[-/.]\d\d?[-/.]\d\d?$|\d{{4}}-\d\d$|(?:\b\d\d?\w*\W+)?\b{_MONTH}\W+(?:\d\d?\w*\W+)?(?:\d\d){{1,2}}$"
)
_DATE_NAME = re.compile(r"(?i)date|time|created|posted|published|submitted|(?:^|[\W_])at$")
_MOST_PERIODS = 25


class AmbiguousDatesError(ValueError):
    """No value of the column says whether 01/02/2024 is in January or February."""


def is_date_name(name: str) -> bool:
    return bool(_DATE_NAME.search(name))


def day_part(value: str, *, numbers_are_dates: bool) -> str:
    """A date without its time of day, so that a column of them has few distinct values."""
    if numbers_are_dates and (digits := value.partition(".")[0]).isdecimal():
        if len(digits) in (10, 13):  # Unix seconds or milliseconds.
            return datetime.fromtimestamp(int(digits[:10]), UTC).date().isoformat()
        if len(digits) == 8 and digits[:2] in ("19", "20"):
            return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
        if len(digits) == 5 and 30_000 < int(digits) < 60_000:  # Excel's count of days.
            return (date(1899, 12, 30) + timedelta(int(digits))).isoformat()
    return _TIME.sub("", value) if ":" in value else value


def read_dates(values: Sequence[str], order: DateOrder | None) -> list[date | None] | None:
    """A date for each of a column's distinct values, or None if it is not a column of dates."""
    matches = [_NUMERIC.fullmatch(value) or _SPELLED.search(value) for value in values]
    if sum(map(bool, matches)) < max(1, 0.6 * sum(map(bool, values))):
        return None
    numeric = [(int(m[1]), m[2], int(m[3])) for m in matches if m and m.re is _NUMERIC]
    day_first = order == "dmy"
    if order is None and any(first != second for first, _, second in numeric):
        day_first = any(first > 12 or separator == "." for first, separator, _ in numeric)
        if day_first == any(second > 12 for _, _, second in numeric):
            raise AmbiguousDatesError

    def parsed(match: re.Match[str]) -> date | None:
        try:
            return parser.parse(
                match[0], default=datetime(2000, 1, 1), dayfirst=day_first and match.re is _NUMERIC
            ).date()
        except (ValueError, OverflowError):
            return None

    return [parsed(match) if match else None for match in matches]


_PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: f"{day.isocalendar().year}-W{day.isocalendar().week:02}",
    "month": lambda day: f"{day.year}-{day.month:02}",
    "quarter": lambda day: f"{day.year} Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}


def periods(days: Sequence[date], reviews: int) -> tuple[str, Callable[[date], str], list[str]]:
    """The finest unit that fits a chart, how it names a day, and its periods in order, gaps included."""
    most = min(_MOST_PERIODS, max(12, reviews // 10))  # Few reviews are not spread thin.
    first, last = min(days), max(days)
    if (last - first).days < 366 * _MOST_PERIODS:
        every_day = [first + timedelta(offset) for offset in range((last - first).days + 1)]
        for unit, name in _PERIODS.items():
            if len(names := list(dict.fromkeys(map(name, every_day)))) <= most:
                return unit, name, names
    return "year", _PERIODS["year"], sorted(set(map(_PERIODS["year"], days)))
