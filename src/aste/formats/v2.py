"""ASTE-Data-V2 lines, with the dialects of Span-ASTE, DMASTE and the Polish set."""

import ast
import re
from pathlib import Path

import msgspec
from msgspec.structs import replace

from aste.formats.files import parse_lines
from aste.formats.word_labels import WordRange, example_from_words, to_words
from aste.schema import Example

# Greedy, so that "####" inside the text stays text.
_LINE = re.compile(r"(?P<text>.*)####\s*(?P<labels>\[.*\])\s*(?:####[^#]*)?")
_EMPTY_FIELDS = "#### #### "


def read_v2(path: Path) -> list[Example]:
    examples = list(parse_lines(path, _parse))
    implicit = any(t.aspect is None for example in examples for t in example.document.triplets)
    return [replace(example, labels_implicit=implicit) for example in examples]


def is_v2(line: str) -> bool:
    return bool(_LINE.fullmatch(line))


def v2_line(example: Example) -> str:
    words, labels = to_words(example)
    listed = [(list(range(*a)) if a else [-1], list(range(*o)), s[:3].upper()) for a, o, s in labels]
    return f"{' '.join(words)}####{listed}"


def _parse(line: str, number: int) -> Example:
    if not (match := _LINE.fullmatch(line)):
        raise ValueError("expected a sentence, then ####, then a list such as [([1], [3], 'NEG')]")
    try:
        labels = msgspec.convert(ast.literal_eval(match["labels"]), list[tuple[list[int], list[int], str]])
    except (SyntaxError, ValueError, TypeError, MemoryError, msgspec.ValidationError) as error:
        raise ValueError("the labels are not a list such as [([1], [3], 'NEG')]") from error
    return example_from_words(
        number,
        match["text"].removesuffix(_EMPTY_FIELDS).rstrip(),
        [(None if a and set(a) == {-1} else _range(a), _range(o), sentiment) for a, o, sentiment in labels],
    )


def _range(indices: list[int]) -> WordRange:
    if not indices:
        raise ValueError("a span has no words")
    return indices[0], indices[-1] + 1
