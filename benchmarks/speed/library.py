"""The library for one text and for many, and the spaCy component."""

import json
import subprocess
import sys

import corpus
from measuring import library_rate, median_wait, seconds_to_exhaust

import aste

# Each input gets a process of its own, so that the peak is its own. Linux resets VmHWM at exec.
_ALONE = """import json, re, sys, time, aste
texts, extractor = json.load(sys.stdin), aste.load()
started = time.perf_counter()
assert sum(1 for _ in extractor.extract_many(texts)) == len(texts)
print(time.perf_counter() - started, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])"""


def measure() -> None:
    inputs = {
        "2,000 one-liners of up to 8 words": corpus.sentences(2000, most_words=8),
        "2,000 sentences": corpus.sentences(2000),
        "20,000 sentences": corpus.sentences(20_000),
        "200 long reviews": corpus.long_reviews(200),
        "One text of 1,000 reviews": [" ".join(corpus.reviews(1000))],
    }
    for name, texts in inputs.items():
        done = subprocess.check_output([sys.executable, "-c", _ALONE], input=json.dumps(texts), text=True)
        seconds, kilobytes = map(float, done.split())
        words = sum(len(text.split()) for text in texts)
        print(
            f"{name}: {seconds:.1f} s, {len(texts) / seconds:,.1f} texts and {words / seconds:,.0f} words "
            f"a second, {kilobytes * 1024 / 1e6:.0f} MB"
        )
    print(
        f"One sentence: {median_wait(aste.load().extract, corpus.sentences(200)) * 1000:.1f} ms at the median"
    )


def measure_spacy() -> None:
    import spacy

    nlp, reviews = spacy.blank("en"), corpus.reviews(1000)
    nlp.add_pipe("aste")
    print(f"One sentence: {median_wait(nlp, corpus.sentences(200)) * 1000:.1f} ms at the median")
    rate = len(reviews) / seconds_to_exhaust(nlp.pipe(reviews))
    print(f"1,000 reviews: {rate:.0f} a second, {rate / library_rate(reviews):.0%} of the library")
