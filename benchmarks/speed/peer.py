"""Training and a model of the paper's size, and PyABSA on the same data and sentences."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import corpus
from huggingface_hub import snapshot_download
from measuring import command, library_rate, median_wait

import aste
from aste.datasets.catalogue import Source
from aste.formats.v2 import v2_line
from aste.training.recipe import load_recipe

DATA = "15res"


def _pyabsa(python: Path, sentences: list[str], singles: list[str]) -> dict[str, float]:
    train, dev = ([v2_line(example) for example in Source(DATA, split).load()] for split in ("train", "dev"))
    files = ["config.json", "model.safetensors", "tokenizer*.json", "vocab.txt"]
    job = {
        "splits": {"train": train, "valid": dev, "test": dev[:4]},  # It insists on a third file.
        "encoder": snapshot_download(load_recipe("paper").network.encoder, allow_patterns=files),
        "sentences": sentences,
        "singles": singles,
    }
    with TemporaryDirectory() as folder:
        Path(folder, "job.json").write_text(json.dumps(job), encoding="utf-8")
        arguments = [python.absolute(), Path(__file__).with_name("pyabsa_peer.py").resolve(), "job.json"]
        done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-3000:])
    return json.loads(done.stdout.splitlines()[-1])


def measure(python: Path | None) -> None:
    # PyABSA cuts longer sentences, so neither side gets any.
    sentences = corpus.sentences(2000, most_words=50)
    few, singles, count = sentences[:250], sentences[:40], len(Source(DATA, "train").load())
    with TemporaryDirectory() as folder:
        model = str(Path(folder, "paper"))
        training = ["train", DATA, "--recipe", "paper", "--set", "epochs=1", "-o", model, "--overwrite"]
        plain, cost = command(*training, "--set", "adversarial=0"), command(*training)
        ours = {
            "One epoch of `paper`, from start to exported folder": ("training", count / cost.seconds),
            "The same without FGM's second pass": ("training", count / plain.seconds),
            "The paper's size, parser included": ("list", library_rate(few, model)),
            "Bundled": ("list", library_rate(sentences)),
            "Bundled, one sentence at a time": ("single", 1 / median_wait(aste.load().extract, singles)),
        }
    print(f"Training `paper` for one epoch of {DATA}: {cost}")
    theirs = _pyabsa(python, few, singles) if python else {}
    if theirs:
        print(f"PyABSA's peak, with training: {theirs['megabytes']:.0f} MB")
    for name, (task, rate) in ours.items():
        beside = f"; PyABSA {theirs[task]:.1f}: {rate / theirs[task]:.1f} times" if theirs else ""
        print(f"{name}: {rate:.1f} sentences a second{beside}")
