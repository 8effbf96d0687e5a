"""What a trained model carries in `config.json`."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

FORMAT_VERSION = 1

Positive = Annotated[int, Meta(ge=1)]
Count = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(ge=0)]


class NetworkSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[network]` table of a recipe. docs/training.md explains each setting."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    syntax: Literal["learned", "parser", "given", "neighbours"] = "learned"
    parser: str = "en_core_web_sm"
    heads_only: bool = False
    channels: Literal["both", "bert", "lstm"] = "both"
    syntactic: bool = True
    semantic: bool = True
    interaction: Literal["hfim", "biaffine", "none"] = "hfim"
    hfim_edges: Count = 0
    lstm_width: Positive = 64
    graph_width: Positive = 128
    graph_layers: Positive = 2
    attention_heads: Positive = 4
    lstm_dropout: Share = 0.5
    dropout: Share = 0.1
    max_span_words: Positive = 8
    span_width: Positive = 128
    pair_width: Positive = 256
    span_boundaries: bool = True
    pair_context: bool = True
    implicit_aspects: bool = False

    def __post_init__(self) -> None:
        if self.graph_width % self.attention_heads:
            raise ValueError("graph_width must be a multiple of attention_heads")

    @property
    def uses_syntax(self) -> bool:
        return self.syntactic and not self.heads_only


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """How much the network reads at once. Longer sentences are read in overlapping windows."""

    window_words: Annotated[int, Meta(ge=4, le=128)] = 100
    window_pieces: Positive = 256
    word_pieces: Positive = 16

    def __post_init__(self) -> None:
        if self.window_pieces < self.word_pieces:
            raise ValueError("window_pieces must be at least word_pieces")


class Calibration(Struct, frozen=True, forbid_unknown_fields=True):
    """A triplet's score is sigmoid(slope * logit(confidence) + intercept)."""

    slope: Annotated[float, Meta(gt=0)] = 1.0
    intercept: float = 0.0
    min_score: Share = 0.5


class ModelConfig(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format_version: int = FORMAT_VERSION
    network: NetworkSettings
    encoder: dict[str, Any]  # The transformer's own configuration.
    unknown_piece: Count
    limits: Limits = Limits()
    calibration: Calibration = Calibration()
    language: str = "en"
    training: dict[str, Any] = {}  # How the model was made. Inference never reads it.
    checksums: dict[str, str] = {}  # CRC-32 of each other file that inference reads.
