"""The latest news, for any number of listeners. One that falls behind skips to the newest."""

import threading
from collections.abc import Iterator


class News:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._latest: str | None = None
        self._closed = False

    def publish(self, news: str) -> None:
        with self._changed:
            self._latest = news
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def follow(self, patience: float) -> Iterator[str | None]:
        """The news now and whenever it changes, and None after `patience` seconds without any."""
        told: str | None = None
        while True:
            with self._changed:
                if self._latest is told and not self._closed:
                    self._changed.wait(patience)
                if self._closed:
                    return
                news = None if self._latest is told else self._latest
                told = self._latest
            yield news
