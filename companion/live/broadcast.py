"""The latest message, for any number of listeners. One that falls behind skips to the newest."""

import threading
from collections.abc import Iterator


class Broadcast:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._latest: str | None = None
        self._closed = False

    def publish(self, message: str) -> None:
        with self._changed:
            self._latest = message
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def follow(self, timeout: float) -> Iterator[str | None]:
        """The latest message and each change to it, and None after `timeout` seconds of quiet."""
        told: str | None = None
        while True:
            with self._changed:
                if self._latest is told and not self._closed:
                    self._changed.wait(timeout)
                if self._closed:
                    return
                message = None if self._latest is told else self._latest
                told = self._latest
            yield message
