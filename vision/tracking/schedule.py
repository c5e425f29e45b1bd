"""When something is to be read again, though the picture has not changed there."""

import math
from collections.abc import Container, Hashable, Iterable
from itertools import islice
from typing import Generic, TypeVar

LONGEST_BACKOFF_S = 4.0

Key = TypeVar("Key", bound=Hashable)


def backoff(waits: list[float], first: float) -> float:
    """The next wait in seconds: twice the longest of the earlier `waits`, and at least `first`.

    Without it, a tablecloth's pattern would be read all evening.
    """
    return min(LONGEST_BACKOFF_S, max(first, 2 * max(waits, default=0)))


class RereadSchedule(Generic[Key]):
    """When each key is due. Only `per_frame` are given at once, to keep frames quick."""

    def __init__(self, per_frame: int) -> None:
        self._per_frame = per_frame
        self._times: dict[Key, float] = {}

    @property
    def newest_first(self) -> list[Key]:
        return list(reversed(self._times))

    def add(self, key: Key, time: float) -> None:
        """A key that is already waiting keeps its time."""
        self._times.setdefault(key, time)

    def time_of(self, key: Key) -> float:
        return self._times.get(key, math.inf)

    def due(self, time: float, ranked: Iterable[Key]) -> list[Key]:
        """The first few of `ranked` whose time has come. They stay until they are dropped."""
        return list(islice((key for key in ranked if self.time_of(key) <= time), self._per_frame))

    def drop(self, keys: Container[Key]) -> None:
        self._times = {key: time for key, time in self._times.items() if key not in keys}

    def keep_only(self, keys: Container[Key]) -> None:
        self._times = {key: time for key, time in self._times.items() if key in keys}
