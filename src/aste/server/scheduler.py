"""Shares batches between requests, and takes turns so that a long one cannot hold up short ones."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress

from aste.extractor import Extractor, Job
from aste.schema import Document

_STEPS_IN_A_TURN = 96  # Shared among the turn's requests: about a tenth of a second.
_REQUESTS_IN_A_TURN = 12

_Waiting = tuple[Job, Future[list[Document]]]


class Scheduler:
    def __init__(self, extractor: Extractor) -> None:
        self._extractor = extractor
        self._waiting: deque[_Waiting] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(extractor.workers)]

    def open(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        """Returns once every request that was taken has its answer."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def submit(self, texts: Sequence[str]) -> Future[list[Document]]:
        answer: Future[list[Document]] = Future()
        documents = (Document(id=str(number), text=text) for number, text in enumerate(texts, 1))
        self._enqueue((self._extractor.start(documents), answer))
        return answer

    def _enqueue(self, request: _Waiting) -> None:
        with self._changed:
            self._waiting.append(request)
            self._changed.notify()

    def _work(self) -> None:
        while turn := self._next_turn():
            failure = None
            try:
                self._extractor.advance([job for job, _ in turn], _STEPS_IN_A_TURN // len(turn))
            except Exception as error:
                failure = error
            for job, answer in turn:
                with suppress(InvalidStateError):  # The request was cancelled meanwhile.
                    if failure:
                        answer.set_exception(failure)
                    elif job.done:
                        answer.set_result(job.finished)
                    elif not answer.cancelled():
                        self._enqueue((job, answer))

    def _next_turn(self) -> list[_Waiting]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return [self._waiting.popleft() for _ in range(min(len(self._waiting), _REQUESTS_IN_A_TURN))]
