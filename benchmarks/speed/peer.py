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


def _pyabsa(python: Path, sentences: list[str], singles: list[str], epochs: int) -> dict[str, float]:
    train, dev = ([v2_line(example) for example in Source(DATA, split).load()] for split in ("train", "dev"))
    files = ["config.json", "model.safetensors", "tokenizer*.json", "vocab.txt"]
    job = {
        "splits": {"train": train, "valid": dev, "test": dev[:4]},  # It insists on a third file.
        "encoder": snapshot_download(load_recipe("paper").network.encoder, allow_patterns=files),
        "sentences": sentences,
        "singles": singles,
        "epochs": epochs,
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
        training = ["train", DATA, "--recipe", "paper", "-o", model, "--overwrite"]
        ours = {}
        for name, own in {"Training `paper`": [], "Without FGM": ["--set", "adversarial=0"]}.items():
            one, two = (command(*training, *own, "--set", f"epochs={epochs}") for epochs in (1, 2))
            print(f"{name} on {DATA}, one epoch: {one}; two: {two}")
            ours[f"{name}, one epoch from start to end"] = "one epoch", count / one.seconds
            ours[f"{name}, a further epoch"] = "further epoch", count / (two.seconds - one.seconds)
        ours |= {
            "The paper's size, parser included": ("list", library_rate(few, model)),
            "Bundled": ("list", library_rate(sentences)),
            "Bundled, one sentence at a time": ("single", 1 / median_wait(aste.load().extract, singles)),
        }
    theirs = _pyabsa(python, few, singles, 1) if python else {}
    if theirs:
        first, both = theirs["training seconds"], _pyabsa(python, few[:4], few[:4], 2)["training seconds"]
        theirs |= {"one epoch": count / first, "further epoch": count / (both - first)}
        print(f"PyABSA's peak, with training: {theirs['megabytes']:.0f} MB")
    for name, (task, rate) in ours.items():
        beside = f"; PyABSA {theirs[task]:.1f}: {rate / theirs[task]:.1f} times" if theirs else ""
        print(f"{name}: {rate:.1f} sentences a second{beside}")
