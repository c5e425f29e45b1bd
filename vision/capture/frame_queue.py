"""The looks that wait for a busy watcher, so that a slow reading misses nothing that follows it."""

import math
import threading
from collections import deque

from vision.capture.video import AHEAD, Frame

MOST_LOOKS = 15
STILL_S = 1.0  # with no motion for so long, the table is still
SPARING_GAP_S = 1.0  # between the looks at a still table, for a watcher that has fallen behind
IDLE_S, IDLE_GAP_S = 5.0, 0.55  # by then every second look has been taken, and fewer will do


class Backlog:
    """One thread offers frames, and one takes them."""

    def __init__(self) -> None:
        self.dropped = 0  # looks that waited too long
        self._looks: deque[Frame] = deque()
        self._latest = -math.inf  # the time of the last look that was let in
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

    def offer(self, frame: Frame, still_for: float) -> None:
        """`still_for` is how long nothing has moved. A still table needs fewer looks."""
        with self._offered:
            if frame.time - self._latest < self._least_gap(still_for):
                return
            self._latest = frame.time
            if self.full:
                del self._looks[AHEAD]  # the oldest that has not been glanced at
                self.dropped += 1
            self._looks.append(frame)
            self._offered.notify()

    def _least_gap(self, still_for: float) -> float:
        if still_for > STILL_S and len(self._looks) > 1:
            return SPARING_GAP_S
        return IDLE_GAP_S if still_for > IDLE_S else -math.inf

    def take(self, patience: float) -> Frame | None:
        with self._offered:
            self._offered.wait_for(lambda: self._looks, patience)
            return self._looks.popleft() if self._looks else None

    def clear(self) -> None:
        with self._offered:
            self._looks.clear()
