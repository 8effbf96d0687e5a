import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin
from support import REVIEWS, assert_same, examples_in

import aste

TEXTS = ["", "🍕 The pizza wasn't good.", *(review.text for review in aste.read(REVIEWS))]


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("aste")
    return pipeline


def test_the_how_to_runs_by_the_entry_point_alone():
    printed = subprocess.check_output([sys.executable, "-c", examples_in("spacy.md")[0]], text=True)
    assert printed.splitlines() == ["pizza Great positive", "service slow negative"]


@pytest.mark.parametrize("processes", [1, 2])
def test_results_survive_processes_and_docbin(nlp, extractor, processes):
    stored = DocBin(docs=nlp.pipe(TEXTS, n_process=processes, batch_size=16)).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(nlp.vocab))
    assert_same([doc._.aste for doc in docs], extractor.extract_many(TEXTS))
    (found,) = docs[1]._.triplets
    assert (found.aspect.text, found.aspect.start, found.opinion.label_) == ("pizza", 2, "negative")
    assert list(docs[1].spans["aste_aspects"]) == [found.aspect]


def test_a_saved_pipeline_keeps_its_settings(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("aste", config={"min_score": 1.0})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)("Great pizza.")._.triplets == []
