"""The closing lines of a job, which account for every row."""

from collections import Counter
from collections.abc import Iterable, Iterator

from aste.formats.tables.options import Findings
from aste.progress import counted
from aste.schema import Document
from aste.text.language import other_language

_IDS_SHOWN = 5


class Tally:
    def __init__(self, language: str) -> None:
        self._language = language
        self.rows = self._triplets = self._with_triplets = self._blank = 0
        self._languages: Counter[str] = Counter()
        self._foreign_ids: list[str] = []

    def add(self, document: Document) -> None:
        self.rows += 1
        self._triplets += len(document.triplets)
        self._with_triplets += bool(document.triplets)
        self._blank += not document.text.strip()
        if name := other_language(document.text, self._language):
            self._languages[name] += 1
            if len(self._foreign_ids) < _IDS_SHOWN:
                self._foreign_ids.append(document.id)

    def counting(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self.add(document)
            yield document

    def language_warning(self) -> str | None:
        if not self._languages:
            return None
        names = ", ".join(f"{name} {count:,}" for name, count in self._languages.most_common(5))
        ids = ", ".join(f"{own!r:.40}" for own in self._foreign_ids)
        return (
            f"Mostly in another language than the model's ('{self._language}'): "
            f"{counted(self._languages.total(), 'review')} ({names}). "
            f"Do not trust their triplets. First ids: {ids}."
        )

    def closing_line(self, findings: Findings) -> str:
        without = self.rows - self._with_triplets - self._blank
        line = (
            f"{counted(self.rows, 'review')}: {self._with_triplets:,} with triplets "
            f"({counted(self._triplets, 'triplet')}), {without:,} without, {self._blank:,} with no text."
        )
        if findings.empty_rows:
            line += f" Not reviews: {counted(findings.empty_rows, 'empty row')}."
        if findings.title_rows:
            line += f" Above the header: {counted(findings.title_rows, 'row')}."
        return line
