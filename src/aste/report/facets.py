"""The user's other columns, as things to filter and compare by."""

import json
import math
import unicodedata
from array import array
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aste.report.dates import AmbiguousDatesError, DateOrder, day_part, is_date_name, periods, read_dates

BLANK = "(blank)"
_MOST_VALUES = 50_000
_LONGEST_VALUE = 300
_MOST_NUMBERS = 20  # More distinct numbers than this are put into ranges.


class Facet(NamedTuple):
    name: str
    values: list[str]
    codes: NDArray[np.integer]  # For each review, its place in `values`.
    ordered: bool  # The values have an order of their own; otherwise the commonest come first.
    period: str | None = None  # For dates: day, week, month, quarter or year.


class UnusableColumnError(Exception):
    """Says why a column is left out of the report."""


class Column:
    """Collects one column's values as codes, while the reviews stream by."""

    def __init__(self, name: str, *, wanted: bool) -> None:
        self.name, self._wanted = name, wanted
        self._numbers_are_dates = is_date_name(name)
        self._code_of: dict[str, int] = {"": 0}
        self._codes = array("I")
        self._problem: str | None = None

    def add(self, review: int, value: Any) -> None:
        if self._problem:
            return
        text = value if isinstance(value, str) else _as_text(value)
        code = self._code_of.get(text)
        if code is None:
            text = day_part(text.strip(), numbers_are_dates=self._numbers_are_dates)
            code = self._code_of.setdefault(text, len(self._code_of))
            if not self._wanted and (code > _MOST_VALUES or len(text) > _LONGEST_VALUE):
                self._problem = "it holds long text" if code <= _MOST_VALUES else "it has too many values"
                self._code_of.clear()
        if len(self._codes) < review:
            self._codes.extend([0] * (review - len(self._codes)))
        self._codes.append(code)

    def facet(self, reviews: int, order: DateOrder | None) -> Facet:
        if self._problem:
            raise UnusableColumnError(self._problem)
        codes = np.zeros(reviews, np.int64)
        codes[: len(self._codes)] = self._codes
        values, counts = list(self._code_of), np.bincount(codes)
        if len(values) == 1:
            raise UnusableColumnError("it is empty")
        try:
            days = read_dates(values, order)
        except AmbiguousDatesError as error:
            raise UnusableColumnError(
                f"dates such as {values[1]} may be day first or month first; give --date-order dmy or mdy"
            ) from error
        if days and any(days):
            unit, name_of, names = periods([day for day in days if day], reviews)
            return self._recoded(codes, [name_of(day) if day else "" for day in days], names, True, unit)
        numbers = [_number(value) for value in values[1:]]
        numeric = not any(map(math.isnan, numbers)) and not self.name.lower().endswith("id")
        if numeric and len(numbers) > _MOST_NUMBERS:
            labels = _ranges(np.array(numbers), counts[1:])
        # Ids, names and addresses tell nothing in a comparison, and do not belong in a file that is sent on.
        elif not (self._wanted or numeric) and len(values) - 1 > max(0.7 * counts[1:].sum(), 3):
            raise UnusableColumnError("nearly every review has its own value")
        else:
            labels = _commonest_spellings(values[1:], numbers if numeric else None, counts[1:])
        ranking = np.argsort(numbers if numeric else -counts[1:], kind="stable")
        return self._recoded(codes, ["", *labels], list(dict.fromkeys(labels[i] for i in ranking)), numeric)

    def _recoded(
        self,
        codes: NDArray[np.int64],
        labels: list[str],
        names: list[str],
        ordered: bool,
        period: str | None = None,
    ) -> Facet:
        place = {name: index for index, name in enumerate(names)}
        recoded = np.array([place.get(label, len(names)) for label in labels])[codes]
        return Facet(
            self.name, names + [BLANK] * bool((recoded == len(names)).any()), recoded, ordered, period
        )


def _as_text(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _number(text: str) -> float:
    """NaN for anything else, codes such as 007 included."""
    try:
        number = float(text)
    except ValueError:
        return math.nan
    return math.nan if math.isinf(number) or (text[0] == "0" and text[1:2].isdigit()) else number


def _commonest_spellings(
    values: list[str], numbers: list[float] | None, counts: NDArray[np.integer]
) -> list[str]:
    """One label for "Leeds", "leeds" and "Leeds.", and for 4 and 4.0."""
    keys: list[float] | list[str] = numbers or [
        " ".join(unicodedata.normalize("NFKC", v).casefold().split()).rstrip(".") for v in values
    ]
    label_of = {keys[place]: values[place] for place in np.argsort(-counts, kind="stable")[::-1].tolist()}
    return [label_of[key] for key in keys]


def _ranges(numbers: NDArray[np.float64], counts: NDArray[np.integer]) -> list[str]:
    """A label for each distinct number, so that about a fifth of the reviews share one."""
    edges = np.quantile(numbers, [0.2, 0.4, 0.6, 0.8], weights=counts, method="inverted_cdf")
    fifth = np.searchsorted(edges, numbers)
    labels = {}
    for part in set(fifth.tolist()):
        low, high = numbers[fifth == part].min(), numbers[fifth == part].max()
        labels[part] = f"{low:.15g}" if low == high else f"{low:.15g} to {high:.15g}"
    return [labels[part] for part in fifth.tolist()]
