"""Which column holds the review, and which its id."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import regex

from aste.errors import DataError
from aste.formats.tables.options import Record

_PREFIX = "(?:verified|customer|user|guest|product|full|free|open|fft)?"
_TEXT_NAME = regex.compile(
    rf"{_PREFIX}(?:(?:review|comment|feedback)s?(?:text|body|content|description|comment)?"
    "|text|body|content|answer|response|verbatim|sentence|message)"
)
_ID_NAMES = ("id", "reviewid", "commentid", "responseid")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\p{L}+")


def name_key(name: object) -> str:
    """Equal for "Review Body", "review_body" and "reviewBody"."""
    return "".join(filter(str.isalnum, str(name).casefold())) or str(name)


def is_text_name(name: object) -> bool:
    return bool(_TEXT_NAME.fullmatch(name_key(name)))


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"{name!r:.60}" for name in names)


def named_column(wanted: str, names: Sequence[str], file: str) -> str:
    matches = [wanted] if wanted in names else [name for name in names if name_key(name) == name_key(wanted)]
    if len(matches) != 1:
        raise DataError(f"{file} has no column '{wanted}'. It has: {listed(names)}.")
    return matches[0]


def id_column(names: Sequence[str]) -> str | None:
    return next((name for wanted in _ID_NAMES for name in names if name_key(name) == wanted), None)


def text_column(sample: Sequence[Record], names: Sequence[str], file: str) -> str:
    """The column of reviews, if its name or else its content leaves no doubt."""
    if not names:
        raise DataError(f"The records of {file} are empty.")
    if len(names) == 1:
        return names[0]
    words = {name: _mean_words([record.get(name) for record in sample]) for name in names}
    longest = max(words.values())
    prose = [name for name in names if words[name] >= max(2, longest / 2)]
    # A column with a telling name must also hold text: "review" is often the number of stars.
    named = [name for name in names if is_text_name(name) and words[name] >= longest / 4]
    candidates = [name for name in named if words[name]] or named or prose
    if len(candidates) == 1 and (named or longest >= 4):
        return candidates[0]
    by_length = sorted(candidates or names, key=lambda name: -words[name])
    raise DataError(
        f"Which column of {file} holds the reviews? Give --column with one of: {listed(by_length)}."
    )


def _mean_words(values: list[object]) -> float:
    """Of a column's texts. One that repeats a few values, as a question or a label does, counts for less."""
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    if not texts:
        return 0
    variety = min(1, 1.5 * len(set(texts)) / min(len(texts), 10))
    lengths = (
        0 if text.startswith("http") and " " not in text else len(_WORD.findall(text[:2000]))
        for text in texts
    )
    return variety * fmean(lengths)
