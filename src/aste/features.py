"""From sentences to the network's input: pieces aligned with words, windows and batches."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from aste.config import Limits
from aste.contract import PADDING, Batch
from aste.schema import Sentence
from aste.text.windows import window_ranges


class Window(NamedTuple):
    """What the network reads at once: a whole sentence, or a part of a long one."""

    sentence: Sentence
    pieces: tuple[tuple[int, ...], ...]  # For each word.
    piece_count: int
    # Where windows overlap, a triplet belongs to the one whose core holds its middle (in words).
    core: tuple[float, float]


class Featurizer:
    def __init__(self, tokenizer_json: str, unknown_piece: int, limits: Limits) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a review is text.
        self._unknown = (unknown_piece,)
        self._limits = limits
        framed = self._tokenizer.encode("a")
        inside = [place for place, sequence in enumerate(framed.sequence_ids) if sequence is not None]
        self._opening, self._closing = framed.ids[: inside[0]], framed.ids[inside[-1] + 1 :]
        self._pieces_of = lru_cache(maxsize=1 << 16)(self._encode_word)

    def _encode_word(self, word: str) -> tuple[int, ...]:
        # The space marks the start of a word for BPE and Unigram; WordPiece ignores it.
        pieces = self._tokenizer.encode(" " + word[:1000], add_special_tokens=False).ids
        return tuple(pieces[: self._limits.word_pieces]) or self._unknown

    def windows(self, sentence: Sentence) -> Iterator[Window]:
        if not sentence.words:
            return
        pieces = tuple(map(self._pieces_of, sentence.words))
        counts = list(map(len, pieces))
        ranges = list(window_ranges(counts, self._limits.window_words, self._limits.window_pieces))
        for index, (start, end) in enumerate(ranges):
            core_start = (start + ranges[index - 1][1]) / 2 if index else start
            core_end = (end + ranges[index + 1][0]) / 2 if index + 1 < len(ranges) else end
            yield Window(
                sentence if len(ranges) == 1 else _part(sentence, start, end),
                pieces[start:end],
                sum(counts[start:end]),
                (core_start - start, core_end - start),
            )

    def collate(self, windows: Sequence[Window], step: int = 0) -> Batch:
        longest = _rounded_up(max(window.piece_count for window in windows), step)
        first = len(self._opening)
        length = first + min(longest, self._limits.window_pieces) + len(self._closing)
        pieces = np.zeros((len(windows), length), np.int64)
        piece_mask = np.zeros_like(pieces)
        piece_words = np.full_like(pieces, PADDING)
        heads = np.full((len(windows), max(len(window.pieces) for window in windows)), PADDING, np.int64)
        for row, window in enumerate(windows):
            ids = [*self._opening, *(piece for word in window.pieces for piece in word), *self._closing]
            pieces[row, : len(ids)] = ids
            piece_mask[row, : len(ids)] = 1
            piece_words[row, first : first + window.piece_count] = [
                index for index, word in enumerate(window.pieces) for _ in word
            ]
            heads[row, : len(window.pieces)] = window.sentence.heads or range(len(window.pieces))
        return Batch(pieces, piece_mask, piece_words, heads)


def _part(sentence: Sentence, start: int, end: int) -> Sentence:
    heads = sentence.heads and tuple(
        (head if start <= head < end else word) - start
        for word, head in enumerate(sentence.heads[start:end], start)
    )
    return Sentence(sentence.words[start:end], sentence.offsets[start:end], heads)


def _rounded_up(count: int, step: int) -> int:
    return count + -count % (step or 1)


def batches_by_length(windows: Sequence[Window], max_pieces: int, step: int = 0) -> Iterator[list[int]]:
    """Indices of windows of similar length, at most `max_pieces` to a batch, padding included.

    A batch also ends where its padding would cost more than starting another. With a `step`, its
    windows round up to the same multiple of that.
    """
    lengths = [_rounded_up(window.piece_count, step) + 2 for window in windows]
    most_padding = 0 if step else max_pieces // 24
    batch: list[int] = []
    real = 0
    for index in sorted(range(len(windows)), key=lambda i: (lengths[i], len(windows[i].pieces))):
        length = lengths[index]
        if batch and ((len(batch) + 1) * length > max_pieces or len(batch) * length - real > most_padding):
            yield batch
            batch, real = [], 0
        batch.append(index)
        real += length
    if batch:
        yield batch
