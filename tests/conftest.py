import os
import shutil

import pytest
from support import make_encoder

import aste


@pytest.fixture(scope="session")
def extractor():
    return aste.load()


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"), "bert")


@pytest.fixture(scope="session")
def parser(tmp_path_factory):
    """A real spaCy pipeline, which has learnt the one tree in `support`."""
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example
    from support import HEADS, WORDS

    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("parser", config={"min_action_freq": 1})
    deps = ["ROOT" if head == word else "dep" for word, head in enumerate(HEADS)]
    example = Example(Doc(nlp.vocab, WORDS), Doc(nlp.vocab, WORDS, heads=HEADS, deps=deps))
    optimizer = nlp.initialize(lambda: [example])
    for _ in range(40):
        nlp.update([example], sgd=optimizer)
    path = tmp_path_factory.mktemp("parser")
    nlp.to_disk(path)
    return str(path)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("ASTE_TEST_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A page that fails the test on any script error, alert or blocked resource."""
    problems = []
    opened = browser.new_page()
    opened.on("pageerror", lambda error: problems.append(error))
    opened.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    opened.on("console", lambda m: "Content Security Policy" in m.text and problems.append(m.text))
    yield opened
    opened.close()
    assert problems == []
