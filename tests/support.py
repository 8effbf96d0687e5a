"""What several test files share."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from aste import Document, Span, Triplet

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
LABELLED, REVIEWS = ROOT / "examples/labelled.txt", ROOT / "examples/reviews.csv"
WORDS, HEADS = ["The", "unbelievable", "pizza", "was", "great"], [2, 2, 3, 3, 3]
TINY = ["lstm_width=8", "graph_width=16", "span_width=32", "pair_width=32", "precision=float32"]
ASTE = [sys.executable, "-m", "aste"]


def run(*arguments, stdin=None, env=None, ok=True, **options):
    """The command line, as a user runs it. A failure must be a message, never a traceback."""
    done = subprocess.run(
        [*ASTE, *map(str, arguments)],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert (done.returncode == 0) == ok, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def triplet(text, aspect, opinion, sentiment, score=1.0):
    def span(words):
        return Span.of(text, text.index(words), text.index(words) + len(words))

    return Triplet(span(aspect) if aspect else None, span(opinion), sentiment, score)


def document(text, *triplets, id="1", **meta):
    return Document(id=id, text=text, triplets=tuple(triplet(text, *t) for t in triplets), meta=meta)


def terms(found):
    return [(t.aspect and t.aspect.text, t.opinion.text, t.sentiment) for t in found.triplets]


def assert_same(documents, others):
    """The same spans and sentiments, with scores within 1e-4."""
    for one, other in zip(documents, others, strict=True):
        assert one.text == other.text
        assert [(t.aspect, t.opinion, t.sentiment) for t in one.triplets] == [
            (t.aspect, t.opinion, t.sentiment) for t in other.triplets
        ]
        assert [t.score for t in one.triplets] == pytest.approx([t.score for t in other.triplets], abs=1e-4)


def examples_in(page, language="python"):
    """The code blocks of a docs page."""
    blocks = re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert blocks
    return blocks


def make_encoder(folder, architecture):
    """A tiny untrained transformer with its family's kind of tokenizer, saved as the Hub's are."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    if architecture == "bert":
        tokenizer, trainer = Tokenizer(models.WordPiece(unk_token="[UNK]")), trainers.WordPieceTrainer
        tokenizer.pre_tokenizer, extra = pre_tokenizers.BertPreTokenizer(), {}
    elif architecture == "deberta-v2":
        tokenizer, trainer = Tokenizer(models.Unigram()), trainers.UnigramTrainer
        tokenizer.pre_tokenizer, extra = pre_tokenizers.Metaspace(), {"unk_token": "[UNK]"}
    else:
        tokenizer, trainer = Tokenizer(models.BPE()), trainers.BpeTrainer
        tokenizer.pre_tokenizer, extra = pre_tokenizers.ByteLevel(add_prefix_space=False), {}
    lines = [" " + line.partition("####")[0] for line in LABELLED.read_text().splitlines()]
    tokenizer.train_from_iterator(
        lines, trainer(vocab_size=400, special_tokens=special, show_progress=False, **extra)
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="[UNK]").save_pretrained(
        folder
    )
    own = {
        "deberta-v2": {
            "relative_attention": True,
            "position_buckets": 16,
            "pos_att_type": ["p2c", "c2p"],
            "position_biased_input": False,
            "share_att_key": True,
            "norm_rel_ebd": "layer_norm",
        },
        "modernbert": {"local_attention": 8, "cls_token_id": 2, "sep_token_id": 3},
    }
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=400,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2 if architecture == "modernbert" else 1,
        num_attention_heads=2,
        pad_token_id=0,
        bos_token_id=2,
        eos_token_id=3,
        **own.get(architecture, {}),
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
