"""Dependency parses made elsewhere: CoNLL-U, and the JSON of the paper's authors."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from aste.errors import DataError
from aste.formats.files import located, read_text
from aste.formats.word_labels import example_from_words
from aste.schema import Example
from aste.text.words import split_on_spaces


class Parse(NamedTuple):
    tokens: list[str]
    heads: list[int]  # From 0; a root is its own head.


class _Entity(msgspec.Struct):
    start: int
    end: int


class _Relation(msgspec.Struct):
    type: str
    head: int
    tail: int


class _Record(msgspec.Struct):
    tokens: list[str]
    entities: list[_Entity]
    sentiments: list[_Relation]
    dependency: list[tuple[str, int, int]]
    pos: list[tuple[str, str]] = []  # The tokens that the parser saw, which may differ from `tokens`.

    def parse(self) -> Parse:
        tokens = [token for token, _ in self.pos] or self.tokens
        heads = list(range(len(tokens)))
        first = 0
        for place, (_, head, dependent) in enumerate(self.dependency):
            if head == 0:  # Each of the parser's sentences opens with its root, and counts from 1 again.
                first = place
            elif not (head > 0 < dependent and first + max(head, dependent) <= len(tokens)):
                raise ValueError(f"the arc from {head} to {dependent} leaves the sentence")
            else:
                heads[first + dependent - 1] = first + head - 1
        return Parse(tokens, heads)


def _read_records(path: Path) -> list[_Record]:
    with located(str(path)):
        return msgspec.json.decode(read_text(path), type=list[_Record])


def read_d2e2s_json(path: Path) -> list[Example]:
    examples = []
    for number, record in enumerate(_read_records(path), 1):
        with located(f"{path}, sentence {number}"):
            spans = dict(enumerate((entity.start, entity.end) for entity in record.entities))
            if any(r.head not in spans or r.tail not in spans for r in record.sentiments):
                raise ValueError("a sentiment names an entity that is not listed")
            labels = [(spans[r.head], spans[r.tail], r.type) for r in record.sentiments]
            example = example_from_words(number, " ".join(record.tokens).rstrip(), labels)
            examples.append(_with_parse(example, record.parse()))
    return examples


def _read_conllu(path: Path) -> list[Parse]:
    parses = [Parse([], [])]
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = line.split("\t")
        if not line.strip():
            parses.append(Parse([], []))
        elif not line.startswith("#"):
            with located(f"{path}, line {number}"):
                if len(fields) != 10:
                    raise ValueError(f"CoNLL-U has 10 fields separated by tabs, not {len(fields)}")
                if fields[0].isdecimal():  # Multi-word tokens (1-2) and empty nodes (1.1) are not words.
                    parses[-1].tokens.append(fields[1])
                    parses[-1].heads.append((int(fields[6]) or int(fields[0])) - 1)
    return [parse for parse in parses if parse.tokens]


def attach_parses(examples: Sequence[Example], path: Path) -> list[Example]:
    """Give each example the tree at the same place in the file."""
    with located(str(path)):
        json = path.suffix.lower() == ".json"
        parses = [record.parse() for record in _read_records(path)] if json else _read_conllu(path)
    if len(parses) != len(examples):
        raise DataError(f"{path} has {len(parses)} parses for {len(examples)} sentences.")
    parsed = []
    for number, (example, parse) in enumerate(zip(examples, parses, strict=True), 1):
        with located(f"{path}, sentence {number}"):
            parsed.append(_with_parse(example, parse))
    return parsed


def _with_parse(example: Example, parse: Parse) -> Example:
    sentence = example.sentence or split_on_spaces(example.document.text)
    return replace(example, sentence=replace(sentence, heads=realign(parse, sentence.words)))


def realign(parse: Parse, words: Sequence[str]) -> tuple[int, ...]:
    """Heads for `words`, from a parse of the same text split or cleaned differently.

    Tokens go to the word that they share most letters with, and a word takes the head of its
    token nearest the root. A word that the parser never saw hangs on its neighbour.
    """
    if not all(0 <= head < len(parse.tokens) for head in parse.heads):
        raise ValueError("a head lies outside the sentence")
    word_of = _words_of_tokens(parse.tokens, words)
    ancestors = [_ancestors(parse.heads, token) for token in range(len(parse.tokens))]
    heads: dict[int, int] = {}
    for token in sorted(word_of, key=lambda token: len(ancestors[token])):
        word = word_of[token]
        above = (word_of[other] for other in ancestors[token] if word_of.get(other, word) != word)
        heads.setdefault(word, next(above, word))
    first_seen = min(heads, default=0)
    return tuple(heads.get(w, w - 1 if w > first_seen else first_seen) for w in range(len(words)))


def _words_of_tokens(tokens: Sequence[str], words: Sequence[str]) -> dict[int, int]:
    if list(tokens) == list(words):
        return {index: index for index in range(len(words))}
    token_at = [index for index, token in enumerate(tokens) for _ in token.lower()]
    word_at = [index for index, word in enumerate(words) for _ in word.lower()]
    matcher = SequenceMatcher(None, "".join(tokens).lower(), "".join(words).lower(), autojunk=False)
    if matcher.ratio() < 0.6:
        raise ValueError(f"the parse is of another sentence: {' '.join(tokens)!r:.80}")
    shared = Counter(
        (token_at[a + step], word_at[b + step])
        for a, b, size in matcher.get_matching_blocks()
        for step in range(size)
    )
    return dict(pair for pair, _ in reversed(shared.most_common()))


def _ancestors(heads: Sequence[int], token: int) -> list[int]:
    chain = [token]
    while heads[chain[-1]] not in chain:
        chain.append(heads[chain[-1]])
    return chain[1:]
