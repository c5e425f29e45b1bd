"""Frames that wait for a busy tracker, so that a slow reading misses nothing that follows it."""

import math
import threading
from collections import deque
from dataclasses import dataclass

from vision.capture.video import AHEAD, Frame

STILL_S = 1.0  # with no motion for so long, the table is still


@dataclass(frozen=True)
class QueueSettings:
    """How many frames wait, and how a still table's are thinned out."""

    capacity: int = 15  # frames
    behind_gap_s: float = 1.0  # between frames of a still table, while others are waiting
    idle_s: float = 5.0  # still for so long, every re-read has been made
    idle_gap_s: float = 0.55  # between frames from then on


FRAME_QUEUE = QueueSettings()


class FrameQueue:
    """One thread offers frames, and one takes them."""

    def __init__(self) -> None:
        self.dropped = 0  # looks that waited too long
        self._looks: deque[Frame] = deque()
        self._latest = -math.inf  # the time of the last look that was let in
        self._offered = threading.Condition()

    @property
    def full(self) -> bool:
        return len(self._looks) == FRAME_QUEUE.capacity

    @property
    def waiting(self) -> tuple[Frame, ...]:
        with self._offered:
            return tuple(self._looks)

    def waited(self, now: float) -> float:
        """The seconds for which the oldest frame has been waiting."""
        with self._offered:
            return now - self._looks[0].time if self._looks else 0.0

    def offer(self, frame: Frame, still_for: float) -> None:
        """Queues a frame, unless a table that has been still for `still_for` s needs fewer."""
        with self._offered:
            if frame.time - self._latest < self._least_gap(still_for):
                return
            self._latest = frame.time
            if self.full:
                del self._looks[AHEAD]  # the oldest that the coarse pass has not begun
                self.dropped += 1
            self._looks.append(frame)
            self._offered.notify()

    def _least_gap(self, still_for: float) -> float:
        if still_for > STILL_S and len(self._looks) > 1:
            return FRAME_QUEUE.behind_gap_s
        return FRAME_QUEUE.idle_gap_s if still_for > FRAME_QUEUE.idle_s else -math.inf

    def take(self, patience: float) -> Frame | None:
        """The oldest frame, or None if none comes within `patience` seconds."""
        with self._offered:
            self._offered.wait_for(lambda: self._looks, patience)
            return self._looks.popleft() if self._looks else None

    def clear(self) -> None:
        with self._offered:
            self._looks.clear()
