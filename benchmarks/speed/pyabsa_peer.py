"""Runs in PyABSA's own environment, in an empty folder, and prints its figures as the last line.

Usage: python pyabsa_peer.py JOB.json
"""

import json
import os
import resource
import socket
import sys
import time
from pathlib import Path
from statistics import median


def refuse(*_: object, **__: object) -> None:
    raise OSError("the benchmark keeps PyABSA off the network")


# PyABSA asks for updates, notices and data sets when it is imported and when it trains.
socket.getaddrinfo = socket.socket.connect = refuse
os.environ.update(HF_HUB_OFFLINE="1", TRANSFORMERS_OFFLINE="1")

from pyabsa import AspectSentimentTripletExtraction as aste  # noqa: E402
from pyabsa import DatasetItem  # noqa: E402

job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
folder = Path("aste_dataset/benchmark")
folder.mkdir(parents=True)
for split, lines in job["splits"].items():
    (folder / f"{split}.txt.aste").write_text("\n".join(lines), encoding="utf-8")

config = aste.ASTEConfigManager.get_aste_config_english()
config.pretrained_bert, config.num_epoch, config.seed = job["encoder"], job["epochs"], 1
config.log_step, config.cache_dataset = -1, False  # Validate once in each epoch.
started = time.perf_counter()
trainer = aste.ASTETrainer(
    config, DatasetItem("benchmark", str(folder)), checkpoint_save_mode=0, auto_device=False
)
figures = {"training seconds": time.perf_counter() - started}
model = trainer.load_trained_model()

model.predict(job["sentences"][:4], print_result=False)
started = time.perf_counter()
model.predict(job["sentences"], print_result=False)
figures |= {"list": len(job["sentences"]) / (time.perf_counter() - started)}
waits = []
for sentence in job["singles"]:
    started = time.perf_counter()
    model.predict(sentence, print_result=False)
    waits.append(time.perf_counter() - started)
figures |= {
    "single": 1 / median(waits),
    "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6,
}
print("\n" + json.dumps(figures))
