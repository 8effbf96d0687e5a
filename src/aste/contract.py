"""The NumPy contract between the pipeline and a network.

Shapes, here and in `aste.nn`: B sentences, P pieces, W words, A aspect and O opinion candidates,
T gold triplets, D features.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

PADDING = -1
NO_ASPECT = -1
ROUNDS_ACTIVATIONS = "aste.rounds_activations"  # In the metadata of a graph that computes in integers.


class Batch(NamedTuple):
    pieces: Ints  # [B, P] token ids
    piece_mask: Ints  # [B, P] 1 for a real piece
    piece_words: Ints  # [B, P] each piece's word; PADDING for special tokens too
    heads: Ints  # [B, W] each word's head, itself when there is no tree; PADDING past the end


class Scores(NamedTuple):
    aspects: Ints  # [B, A, 2] start and end word, end exclusive; a start of NO_ASPECT names none
    opinions: Ints  # [B, O, 2]
    aspect_probabilities: Floats  # [B, A]
    opinion_probabilities: Floats  # [B, O]
    sentiments: Floats  # [B, A, O, 3] in the order of SENTIMENTS; 0 for an unused candidate


class Backend(Protocol):
    # Padding changes the last bit of a sum, and rounded activations can magnify that. Unless this is 0,
    # a window is padded to the next multiple of it, whatever else is in its batch.
    length_step: int

    def score(self, batch: Batch) -> Scores: ...
