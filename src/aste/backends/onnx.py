"""Inference through ONNX Runtime, without torch."""

import onnxruntime

from aste.contract import ROUNDS_ACTIVATIONS, Batch, Scores
from aste.model_folder import GRAPH, WEIGHTS, ModelFolder

_LENGTH_STEP = 4  # Less would scatter a service's few waiting sentences over many small batches.


class OnnxBackend:
    """Runs each batch on the calling thread; the extractor runs several at once."""

    def __init__(self, folder: ModelFolder, threads: int = 1) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # Shapes change with every batch.
        options.log_severity_level = 3
        # From memory, so that the graph can open no file and what runs is what was checked.
        weights = folder.read(WEIGHTS)
        options.add_external_initializers_from_files_in_memory([WEIGHTS], [weights], [len(weights)])
        self._session = onnxruntime.InferenceSession(
            folder.read(GRAPH), options, providers=["CPUExecutionProvider"]
        )
        rounds = ROUNDS_ACTIVATIONS in self._session.get_modelmeta().custom_metadata_map
        self.length_step = _LENGTH_STEP if rounds else 0

    def score(self, batch: Batch) -> Scores:
        return Scores(*self._session.run(Scores._fields, batch._asdict()))
