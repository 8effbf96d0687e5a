"""Lessons rewritten as people write: capitals, typos, emoji, list items and negations."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from aste.features import Featurizer
from aste.formats.word_labels import WordRange
from aste.schema import SENTIMENTS, Sentence
from aste.training.lessons import Label, Lesson

_EMOJI = ("👍", "👎", "🔥", "😍", "😡", "🙂", "😞", "❤️", "⭐", "👌🏼", "😂", "💯")
_BULLETS = ("-", "*", "•", "+", "#", ">", "✓", "1", "~")
_COPULAS = frozenset({"is", "was", "are", "were"})
_DEGREES = frozenset({"very", "really", "so"})
_NEGATIONS = frozenset({"not", "n't", "never", "no", "nothing"})
_POSITIVE, _NEUTRAL, _NEGATIVE = range(len(SENTIMENTS))


class _Draft(NamedTuple):
    words: list[str]
    heads: list[int] | None
    labels: list[Label]

    def inserted(self, place: int, word: str) -> "_Draft":
        def moved(span: WordRange) -> WordRange:
            return span[0] + (span[0] >= place), span[1] + (span[1] > place)

        heads = self.heads and [head + (head >= place) for head in self.heads]
        if heads:
            heads.insert(place, place - 1 if place else 1)
        labels = [
            label._replace(aspect=label.aspect and moved(label.aspect), opinion=moved(label.opinion))
            for label in self.labels
        ]
        return _Draft([*self.words[:place], word, *self.words[place:]], heads, labels)


def _shouted(draft: _Draft, random: Random) -> _Draft:
    share = random.choice((0.2, 1))
    return draft._replace(words=[word.upper() if random.random() < share else word for word in draft.words])


def _mistyped(draft: _Draft, random: Random) -> _Draft:
    words = list(draft.words)
    if long := [place for place, word in enumerate(words) if len(word) > 4 and word.isalpha()]:
        place = random.choice(long)
        word = words[place]
        at = random.randrange(1, len(word) - 1)
        slip = random.choice((word[at + 1] + word[at], word[at + 1], word[at] * 2 + word[at + 1]))
        words[place] = word[:at] + slip + word[at + 2 :]
    return draft._replace(words=words)


def _unfinished(draft: _Draft, _: Random) -> _Draft:
    """Without its full stop."""
    last = len(draft.words) - 1
    in_use = any(span[1] > last for label in draft.labels for span in (label.aspect, label.opinion) if span)
    if not last or in_use or draft.words[last] not in (".", "!"):
        return draft
    heads = draft.heads and [word if head == last else head for word, head in enumerate(draft.heads[:last])]
    return _Draft(draft.words[:last], heads, draft.labels)


def _with_emoji(draft: _Draft, random: Random) -> _Draft:
    draft = _unfinished(draft, random) if random.random() < 0.5 else draft
    for _ in range(random.choice((1, 1, 2, 3))):
        draft = draft.inserted(random.choice((0, len(draft.words), len(draft.words))), random.choice(_EMOJI))
    return draft


def _listed(draft: _Draft, random: Random) -> _Draft:
    return _unfinished(draft, random).inserted(0, random.choice(_BULLETS))


def _negated(draft: _Draft, random: Random) -> _Draft | None:
    """ "The staff are rude" becomes "The staff are never rude", where that is its only opinion."""
    labels = [label for label in draft.labels if label.probability > 0.5]
    lowered = [word.lower() for word in draft.words]
    if len({label.opinion for label in labels}) != 1 or not _NEGATIONS.isdisjoint(lowered):
        return None
    start, end = labels[0].opinion
    place = start - (start > 0 and lowered[start - 1] in _DEGREES)
    if labels[0].sentiment == _NEUTRAL or end - start > 1 or not place or lowered[place - 1] not in _COPULAS:
        return None
    negation = random.choice(("not", "not", "n't", "n't", "never"))
    draft = draft._replace(labels=labels).inserted(place, negation)
    opinion = (place - (negation == "n't"), end + 1)  # "wasn't good" is kept whole.
    flipped = _POSITIVE if labels[0].sentiment == _NEGATIVE else _NEGATIVE
    return draft._replace(
        labels=[label._replace(opinion=opinion, sentiment=flipped) for label in draft.labels]
    )


_REWRITES: tuple[Callable[[_Draft, Random], _Draft], ...] = (
    _shouted,
    _mistyped,
    _unfinished,
    _with_emoji,
    _listed,
)


def roughened(lesson: Lesson, featurizer: Featurizer, random: Random) -> Lesson:
    """The lesson after one rewrite, with labels and tree still on their words."""
    sentence = lesson.window.sentence
    draft = _Draft(list(sentence.words), list(sentence.heads) if sentence.heads else None, lesson.labels)
    # Reviews seldom negate a complaint, so those are negated at every chance, and praise less often.
    complaint = any(label.sentiment == _NEGATIVE for label in lesson.labels)
    negated = _negated(draft, random) if complaint or random.random() < 0.25 else None
    words, heads, labels = negated or random.choice(_REWRITES)(draft, random)
    offsets = ((0, 0),) * len(words)  # Training reads no offsets.
    windows = list(featurizer.windows(Sentence(tuple(words), offsets, tuple(heads) if heads else None)))
    return lesson._replace(window=windows[0], labels=labels) if len(windows) == 1 else lesson
