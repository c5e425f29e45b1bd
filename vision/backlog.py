"""The looks that wait for a busy watcher, so that a slow reading misses nothing that follows it."""

import threading
from collections import deque

from vision.video import AHEAD, Frame

MOST_LOOKS = 15
SPARING_GAP_S = 1.0  # between the looks at a still table, for a watcher that has fallen behind


class Backlog:
    """One thread offers frames, and one takes them."""

    def __init__(self) -> None:
        self.dropped = 0  # looks that waited too long
        self._looks: deque[Frame] = deque()
        self._offered = threading.Condition()

    @property
    def full(self) -> bool:
        return len(self._looks) == MOST_LOOKS

    @property
    def waiting(self) -> tuple[Frame, ...]:
        with self._offered:
            return tuple(self._looks)

    def waited(self, now: float) -> float:
        """For how long the next look has been waiting."""
        with self._offered:
            return now - self._looks[0].time if self._looks else 0.0

    def offer(self, frame: Frame, dull: bool) -> None:
        """A `dull` frame shows nothing new."""
        with self._offered:
            looks = self._looks
            if not (dull and len(looks) > 1 and frame.time - looks[-1].time < SPARING_GAP_S):
                if self.full:
                    del looks[AHEAD]  # the oldest that has not been glanced at
                    self.dropped += 1
                looks.append(frame)
                self._offered.notify()

    def take(self, patience: float) -> Frame | None:
        with self._offered:
            self._offered.wait_for(lambda: self._looks, patience)
            return self._looks.popleft() if self._looks else None

    def clear(self) -> None:
        with self._offered:
            self._looks.clear()
