"""The dual encoder (section 3.2.1): a transformer, and a BiLSTM with self-attention on top of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel

from aste.nn.masking import IMPOSSIBLE, take


def build_transformer(config: dict[str, Any]) -> PreTrainedModel:
    """An encoder of the saved shape, for saved weights to fill."""
    return AutoModel.from_config(AutoConfig.for_model(**config), dtype=torch.float32, trust_remote_code=False)


class WordEncoder(nn.Module):
    """The BERT channel: each word is the mean of its pieces."""

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        if hasattr(transformer, "pooler"):
            transformer.pooler = None  # type: ignore[assignment]  # Never used, so never stored.
        transformer.set_attn_implementation("eager")  # At the length of a sentence, the fastest on a CPU.
        transformer.config.use_cache = False  # Only a decoder has a use for it.
        self.transformer = transformer
        self.width: int = transformer.config.hidden_size

    @contextmanager
    def recomputing(self) -> Iterator[None]:
        """Recompute the layers' activations in the backward pass: the same gradients in less memory."""
        self.transformer.activation_checkpointing_enable({"use_reentrant": False})
        self.transformer.disable_input_require_grads()
        try:
            yield
        finally:
            self.transformer.activation_checkpointing_disable()

    def forward(
        self, pieces: Tensor, piece_mask: Tensor, piece_words: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Three of [B, P] and mask [B, W] -> words [B, W, D], the first token's vector [B, D]."""
        states = self.transformer(input_ids=pieces, attention_mask=piece_mask).last_hidden_state
        positions = torch.arange(mask.shape[1], device=mask.device)
        members = (piece_words[:, None, :] == positions[:, None]).float()  # [B, W, P]
        return members / members.sum(-1, keepdim=True).clamp(min=1) @ states, states[:, 0]


class OneWayLSTM(nn.LSTM):
    """An LSTM that exports as the single ONNX operator, for any length."""

    def read(self, words: Tensor) -> Tensor:
        """[W, B, D] -> [W, B, hidden_size]"""
        if not torch.onnx.is_in_onnx_export():
            return self(words)[0]

        def reordered(name: str) -> Tensor:
            entry, forget, cell, output = getattr(self, name).chunk(4)
            return torch.cat([entry, output, forget, cell])[None]

        bias = torch.cat([reordered("bias_ih_l0"), reordered("bias_hh_l0")], 1)
        return torch.onnx.ops.symbolic(
            "LSTM",
            (words, reordered("weight_ih_l0"), reordered("weight_hh_l0"), bias),
            {"hidden_size": self.hidden_size},
            dtype=words.dtype,
            shape=(words.shape[0], 1, words.shape[1], self.hidden_size),
        ).squeeze(1)


class BiLSTM(nn.Module):
    """Equal to a packed bidirectional LSTM: each sentence is reversed within its own length."""

    def __init__(self, width: int, hidden_width: int) -> None:
        super().__init__()
        self.ahead = OneWayLSTM(width, hidden_width)
        self.back = OneWayLSTM(width, hidden_width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """words [B, W, D], mask [B, W] -> [B, W, 2 * hidden_width]"""
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)  # [B, W]
        ahead = self.ahead.read(words.transpose(0, 1)).transpose(0, 1)
        back = self.back.read(take(words, mirror).transpose(0, 1)).transpose(0, 1)
        return torch.cat([ahead, take(back, mirror)], -1)


class AttentionWeights(nn.Module):
    """Masked multi-head attention weights: softmax(Q K' / sqrt(d))."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.key = nn.Linear(width, width, bias=False)  # A softmax would cancel a bias.
        self.heads = heads

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """words [B, W, D], mask [B, W] -> [B, heads, W, W]"""
        query = self.query(words).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        key = self.key(words).unflatten(-1, (self.heads, -1)).permute(0, 2, 3, 1)
        scores = (query @ key).float() * query.shape[-1] ** -0.5
        return scores.masked_fill(~mask[:, None, None, :], IMPOSSIBLE).softmax(-1)


class LSTMChannel(nn.Module):
    """The second channel: a BiLSTM, then self-attention with a residual."""

    def __init__(self, input_width: int, lstm_width: int, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.lstm = BiLSTM(input_width, lstm_width)
        self.resize = nn.Identity() if 2 * lstm_width == width else nn.Linear(2 * lstm_width, width)
        self.attention = AttentionWeights(width, heads)
        self.value = nn.Linear(width, width)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """words [B, W, input_width], mask [B, W] -> [B, W, width]"""
        states = self.resize(self.dropout(self.lstm(words, mask)))
        values = self.value(states).unflatten(-1, (self.attention.heads, -1)).transpose(1, 2)
        attended = (self.attention(states, mask) @ values).transpose(1, 2).flatten(2)
        return self.norm(states + attended)
