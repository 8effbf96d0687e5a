"""The library beside the bare, unpruned MiniLM-L6 encoder, and beside its own encoder alone."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import corpus
import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from joblib import cpu_count
from measuring import library_rate, seconds_to_exhaust
from tokenizers import Tokenizer

from aste.backends.onnx import OnnxBackend
from aste.features import Featurizer, batches_by_length
from aste.model_folder import GRAPH, find_model
from aste.text.sentences import split_sentences

BARE = "Xenova/all-MiniLM-L6-v2"
ROUNDS = 3
Inputs = list[dict[str, np.ndarray]]


def _runner(graph: str | bytes, inputs: Inputs, *, wide: bool) -> Callable[[], float]:
    """Seconds for the batches, with all cores on each batch or one core to a batch."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = cpu_count() if wide else 1, 3
    session = onnxruntime.InferenceSession(graph, options)
    pool = ThreadPoolExecutor(1 if wide else cpu_count())

    def run() -> object:
        yield from pool.map(lambda batch: session.run(None, batch) and None, inputs)

    return lambda: seconds_to_exhaust(run())


def _bare_inputs(sentences: list[str]) -> Inputs:
    """Already tokenised, sorted by length, in batches of 32."""
    tokenizer = Tokenizer.from_file(hf_hub_download(BARE, "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.no_truncation()
    ordered = sorted(sentences, key=lambda text: len(tokenizer.encode(text)))
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
    batches = [tokenizer.encode_batch(ordered[start : start + 32]) for start in range(0, len(ordered), 32)]
    return [
        {name: np.array([getattr(e, field) for e in b]) for name, field in fields.items()} for b in batches
    ]


def _own_encoder(sentences: list[str]) -> tuple[bytes, Inputs]:
    """The bundled graph cut after the encoder's last weight, and the batches that the library would make."""
    folder = find_model("default")
    model = onnx.load(folder.path / GRAPH)
    nodes = model.graph.node
    last = max(n for n, node in enumerate(nodes) if any(name.startswith("encoder.") for name in node.input))
    del nodes[last + 1 :], model.graph.output[:]
    model.graph.output.add(name=nodes[last].output[0])
    featurizer = Featurizer(folder.tokenizer_json(), folder.config.unknown_piece, folder.config.limits)
    windows = [w for text in sentences for s in split_sentences(text) for w in featurizer.windows(s)]
    step = OnnxBackend(folder).length_step
    batches = (
        featurizer.collate([windows[n] for n in b], step) for b in batches_by_length(windows, 512, step)
    )
    return model.SerializeToString(), [batch._asdict() for batch in batches]


def measure() -> None:
    sentences = corpus.sentences(2000)
    bare = hf_hub_download(BARE, "onnx/model.onnx"), _bare_inputs(sentences)
    runners = {
        "Library": lambda: len(sentences) / library_rate(sentences),
        "Bare encoder, all cores on each batch": _runner(*bare, wide=True),
        "Bare encoder, one core to a batch": _runner(*bare, wide=False),
        "Our encoder alone": _runner(*_own_encoder(sentences), wide=False),
    }
    rounds = [{name: run() for name, run in runners.items()} for _ in range(ROUNDS)]
    seconds = {name: median(own[name] for own in rounds) for name in runners}
    print(
        f"{len(sentences):,} sentences of {np.mean([len(s.split()) for s in sentences]):.1f} words on average"
    )
    for name, own in seconds.items():
        print(
            f"{name}: {len(sentences) / own:.0f} a second; the library reaches {own / seconds['Library']:.0%}"
        )
