"""MEMD-ABSA, ASOTE, and the unlabelled reviews of DMASTE and CEBaB."""

import zipfile
from pathlib import Path

import msgspec

from aste.formats.files import located, parse_lines, read_text
from aste.formats.word_labels import WordTriplet, example_from_words, to_words
from aste.schema import Document, Example

# Marks a text with an opinion that no word carries ("We waited an hour"): no triplet, yet not opinion-free.
IMPLICIT_OPINION = "implicit_opinion"


class _MemdSpan(msgspec.Struct):
    start: int = msgspec.field(name="from")
    end: int = msgspec.field(name="to")


class _Quadruple(msgspec.Struct):
    aspect: _MemdSpan
    opinion: _MemdSpan
    sentiment: str


class _MemdSentence(msgspec.Struct):
    raw_words: str
    quadruples: list[_Quadruple]


def read_memd(path: Path) -> list[Example]:
    with located(str(path)):
        sentences = msgspec.json.decode(read_text(path), type=list[_MemdSentence])
    examples = []
    for number, sentence in enumerate(sentences, 1):
        labels: list[WordTriplet] = [
            ((q.aspect.start, q.aspect.end) if q.aspect.start >= 0 else None, (o.start, o.end), q.sentiment)
            for q in sentence.quadruples
            if (o := q.opinion).start >= 0
        ]
        with located(f"{path}, sentence {number}"):
            example = example_from_words(number, sentence.raw_words, labels, labels_implicit=True)
        if len(labels) < len(sentence.quadruples):
            example.document.meta[IMPLICIT_OPINION] = True
        examples.append(example)
    return examples


def memd_json(examples: list[Example]) -> bytes:
    """Without MEMD's categories, which we do not have."""
    sentences = [
        _MemdSentence(
            " ".join(words),
            [_Quadruple(_MemdSpan(*(a or (-1, -1))), _MemdSpan(*o), s[:3].upper()) for a, o, s in labels],
        )
        for words, labels in map(to_words, examples)
    ]
    return msgspec.json.format(msgspec.json.encode(sentences)) + b"\n"


class _AsoteOpinion(msgspec.Struct):
    opinion_term: dict[str, object] | None = None


class _AsoteLine(msgspec.Struct):
    sentence: str
    opinions: list[_AsoteOpinion] = []


def read_asote_triplet_free(path: Path) -> list[Example]:
    """The sentences in which no aspect has an opinion. A sentence has one line for each aspect."""
    lines = list(parse_lines(path, lambda line, _: msgspec.json.decode(line, type=_AsoteLine)))
    with_triplet = {line.sentence for line in lines if any(o.opinion_term for o in line.opinions)}
    free = dict.fromkeys(line.sentence for line in lines if line.sentence not in with_triplet)
    return [example_from_words(number, text, []) for number, text in enumerate(free, 1)]


def read_amazon(path: Path) -> list[Example]:
    def review(line: str, number: int) -> Example:
        stars, _, text = line.partition("####")
        return Example(Document(id=str(number), text=text.strip(), meta={"rating": stars.strip()}))

    return list(parse_lines(path, review))


def read_cebab(path: Path, part: str) -> list[Example]:
    """People's sentiment for food, service, ambiance and noise is in `meta`."""
    with zipfile.ZipFile(path) as archive:
        rows = msgspec.json.decode(archive.read(f"CEBaB-v1.1/{part}.json"))
    return [Example(Document(id=row.pop("id"), text=row.pop("description"), meta=row)) for row in rows]
