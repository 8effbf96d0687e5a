"""Reviews as distinct sentences, which is how they are labelled and taught."""

from collections.abc import Iterable, Iterator

from aste.datasets.pooling import text_key
from aste.schema import Document
from aste.text.sentences import sentence_texts


def distinct_sentences(reviews: Iterable[Document], language: str, seen: set[str]) -> Iterator[Document]:
    """Each sentence with a letter in it, under its review's id. `seen` holds the keys to skip, and grows."""
    for review in reviews:
        for text in sentence_texts(review.text, language):
            if (key := text_key(text)) not in seen and any(map(str.isalpha, text)):
                seen.add(key)
                yield Document(id=review.id, text=text)
