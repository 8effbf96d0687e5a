"""From labelled examples to windows with labels in words, and from those to the network's targets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from aste.contract import NO_ASPECT, PADDING
from aste.features import Featurizer, Window
from aste.formats.word_labels import WordRange
from aste.schema import SENTIMENTS, Example, Sentence, Span, Triplet
from aste.text.sentences import split_sentences
from aste.text.words import words_touched

TOO_WIDE = "have a span of more words than max_span_words, and are left out"
APART = "have their spans in different sentences or windows, or on no word, and are left out"
WIDENED = "cut through a word and were widened to whole words"


class Label(NamedTuple):
    aspect: WordRange | None
    opinion: WordRange
    sentiment: int
    probability: float


class Lesson(NamedTuple):
    window: Window
    labels: list[Label]
    labels_implicit: bool
    source: str = ""


def _words_of(span: Span, sentence: Sentence) -> WordRange | None:
    """The words that the span touches, if it lies within these words."""
    margin = len(span.text) - len(span.text.lstrip())
    start, end = span.start + margin, span.start + len(span.text.rstrip())
    if start < sentence.offsets[0][0] or end > sentence.offsets[-1][1]:
        return None
    first, last = words_touched(sentence, start, end)
    return (first, last) if first < last else None


def _label(triplet: Triplet, sentence: Sentence) -> Label | None:
    aspect = _words_of(triplet.aspect, sentence) if triplet.aspect else None
    opinion = _words_of(triplet.opinion, sentence)
    if opinion is None or (triplet.aspect and aspect is None):
        return None
    return Label(aspect, opinion, SENTIMENTS.index(triplet.sentiment), triplet.score)


def _flaw(triplet: Triplet, label: Label, sentence: Sentence, max_span_words: int) -> str | None:
    spans = [(s, w) for s, w in ((triplet.aspect, label.aspect), (triplet.opinion, label.opinion)) if s and w]
    if any(end - start > max_span_words for _, (start, end) in spans):
        return TOO_WIDE
    cut = any(
        sentence.offsets[a][0] < span.start or sentence.offsets[b - 1][1] > span.end for span, (a, b) in spans
    )
    return WIDENED if cut else None


def make_lessons(
    examples: Iterable[Example], featurizer: Featurizer, max_span_words: int, *, presplit: bool, language: str
) -> tuple[list[Lesson], Counter[str]]:
    """The lessons, and how many triplets were out of the network's reach or moved, by reason."""
    lessons = []
    flaws: Counter[str] = Counter()
    for example in examples:
        document = example.document
        own_words = example.sentence if presplit else None
        outcome: dict[Triplet, str | None] = dict.fromkeys(document.triplets, APART)
        for sentence in [own_words] if own_words else split_sentences(document.text, language):
            for window in featurizer.windows(sentence):
                labels = []
                for triplet in outcome:
                    if label := _label(triplet, window.sentence):
                        outcome[triplet] = _flaw(triplet, label, window.sentence, max_span_words)
                        if outcome[triplet] != TOO_WIDE:
                            labels.append(label)
                lessons.append(Lesson(window, labels, example.labels_implicit, example.source))
        flaws.update(filter(None, outcome.values()))
    return lessons, flaws


def target_arrays(lessons: Sequence[Lesson], max_span_words: int) -> tuple[np.ndarray, ...]:
    """The fields of `aste.nn.losses.Targets`."""
    words = max(len(lesson.window.pieces) for lesson in lessons)
    most = max(1, *(len(lesson.labels) for lesson in lessons))
    kinds = np.zeros((len(lessons), words * max_span_words, 2), np.float32)
    ends = np.zeros((2, len(lessons), most), np.int64)  # Aspects, then opinions.
    sentiments = np.zeros((len(lessons), most, len(SENTIMENTS)), np.float32)
    heads = np.full((len(lessons), words), PADDING, np.int64)
    for row, lesson in enumerate(lessons):
        tree = lesson.window.sentence.heads or ()
        heads[row, : len(tree)] = tree
        for place, label in enumerate(lesson.labels):
            sentiments[row, place, label.sentiment] = label.probability
            for kind, span in enumerate((label.aspect, label.opinion)):
                index = span[0] * max_span_words + span[1] - span[0] - 1 if span else NO_ASPECT
                ends[kind, row, place] = index
                if span:
                    kinds[row, index, kind] = max(kinds[row, index, kind], label.probability)
    total = kinds.sum(-1, keepdims=True)
    spans = np.concatenate([np.maximum(1 - total, 0), kinds / np.maximum(total, 1)], -1)
    return spans, *ends, sentiments, np.array([lesson.labels_implicit for lesson in lessons]), heads
