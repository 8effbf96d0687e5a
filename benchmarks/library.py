"""The library beside the bare MiniLM-L6 encoder, and the command's start.

Usage: python benchmarks/library.py
"""

import time
from statistics import median

import numpy as np
import onnxruntime
from corpus import amazon_reviews
from huggingface_hub import hf_hub_download
from measuring import command, library_rate, seconds_to_exhaust
from tokenizers import Tokenizer

import aste
from aste.text.sentences import split_sentences

BARE = "Xenova/all-MiniLM-L6-v2"


def bare_rate(sentences: list[str]) -> float:
    """Already tokenised, sorted by length, in batches of 32."""
    tokenizer = Tokenizer.from_file(hf_hub_download(BARE, "tokenizer.json"))
    tokenizer.enable_padding()
    ordered = sorted(sentences, key=lambda text: len(tokenizer.encode(text)))
    session = onnxruntime.InferenceSession(hf_hub_download(BARE, "onnx/model.onnx"))
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    batches = [tokenizer.encode_batch(ordered[start : start + 32]) for start in range(0, len(ordered), 32)]
    inputs = [
        {name: np.array([getattr(e, field) for e in b]) for name, field in fields.items()} for b in batches
    ]
    return len(sentences) / seconds_to_exhaust(session.run(None, batch) for batch in inputs)


reviews = [row["review"] for row in amazon_reviews()[:700]]
parts = [text[s.offsets[0][0] : s.offsets[-1][1]] for text in reviews for s in split_sentences(text)]
sentences = list(dict.fromkeys(parts))
ours, bare = library_rate(sentences), bare_rate(sentences)
print(f"{len(sentences)} sentences of {np.mean([len(s.split()) for s in sentences]):.1f} words on average")
print(f"Library {ours:.0f} a second, bare encoder {bare:.0f}: {ours / bare:.0%}")
print(f"As one text: {library_rate([' '.join(sentences)]) * len(sentences):.0f} sentences a second")

extractor, waits = aste.load(), []
for sentence in sentences[:200]:
    started = time.perf_counter()
    extractor.extract(sentence)
    waits.append(time.perf_counter() - started)
print(f"One sentence: {median(waits) * 1000:.1f} ms at the median")
for arguments in (["extract", "--text", "The pizza was great but the service was slow."], ["--help"]):
    print(f"aste {arguments[0]}, median of 5:", sorted(command(*arguments) for _ in range(5))[2])
