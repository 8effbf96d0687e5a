"""Overlapping windows over a sentence that is too long for the network."""

from collections.abc import Iterator, Sequence


def window_ranges(piece_counts: Sequence[int], max_words: int, max_pieces: int) -> Iterator[tuple[int, int]]:
    """Word ranges that cover the sentence. Each shares its last third with the next."""
    if len(piece_counts) <= max_words and sum(piece_counts) <= max_pieces:
        yield 0, len(piece_counts)
        return
    start = 0
    while True:
        end, pieces = start + 1, piece_counts[start]
        while end < min(len(piece_counts), start + max_words) and pieces + piece_counts[end] <= max_pieces:
            pieces += piece_counts[end]
            end += 1
        yield start, end
        if end == len(piece_counts):
            return
        start = end - (end - start) // 3
