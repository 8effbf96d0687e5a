"""How many gold pairs of V2 dev have both spans among the bundled model's candidates.

Usage: python benchmarks/quality/candidates.py
"""

from aste.backends.onnx import OnnxBackend
from aste.datasets.pooling import assemble
from aste.features import Featurizer
from aste.model_folder import find_model
from aste.training.lessons import make_lessons

folder, dev = find_model("default"), assemble(["v2"]).dev
config, backend = folder.config, OnnxBackend(folder)
featurizer = Featurizer(folder.tokenizer_json(), config.unknown_piece, config.limits)
lessons, _ = make_lessons(dev, featurizer, config.network.max_span_words, presplit=False, language="en")
found = 0
for lesson in lessons:
    scores = backend.score(featurizer.collate([lesson.window]))
    aspects, opinions = (set(map(tuple, spans[0].tolist())) for spans in (scores.aspects, scores.opinions))
    found += sum(label.aspect in aspects and label.opinion in opinions for label in lesson.labels)
print(f"{found / sum(len(example.document.triplets) for example in dev):.1%}")
