"""Follows a table through a film, region by region.

The whole table is seldom still. So motion and arms are followed on small pictures, and a `Memory`
looks closely only where something has changed and come to rest.
"""

import statistics
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import Protocol

import numpy as np

from vision.capture.video import AHEAD, STEP_S, Frame
from vision.geometry.boxes import Array, Box
from vision.labels import UNKNOWN
from vision.observation import Observation, Outline, Thing
from vision.recognizer import Recognizer
from vision.tracking import motion
from vision.tracking.coarse_frame import MARGIN, CoarseFrame
from vision.tracking.coarse_pass import CoarsePass, Feedback

SAMPLES = 6  # cards that are tried, to find the scale


class Memory(Protocol):
    """What is known to lie on the table, for one kind of deck."""

    def card_lengths(self, picture: Array) -> list[float]:
        """Of some cards in a picture whose scale is unknown."""
        ...

    def forget(self) -> None: ...

    def pending(self, time: float) -> list[Array]:
        """Shapes that are to be looked at, though nothing has changed there."""
        ...

    def look_again(self, regions: Iterable[Outline], time: float) -> None: ...

    def update(self, glance: CoarseFrame) -> list[Thing]: ...


class Tracker:
    """Runs on the frames' timestamps, so that a file and a camera give the same observations."""

    def __init__(self, recognizer: Recognizer, memory: Memory) -> None:
        self._glancer, self._memory = CoarsePass(recognizer, memory.card_lengths), memory
        self._last: Observation | None = None
        # They reach the glancer equally late whether or not it runs ahead.
        self._tidings = deque([Feedback()] * AHEAD, AHEAD)
        self._glancing = ThreadPoolExecutor(1, "Glancing")
        self._coming: deque[tuple[Frame, Future[CoarseFrame | None]]] = deque()

    def due(self, time: float) -> bool:
        return self._last is None or time - self._last.time >= STEP_S

    def look_again(self, regions: Iterable[Outline]) -> None:
        self._memory.look_again(regions, self._last.time if self._last else 0)

    def see(self, frame: Frame, waiting: Iterable[Frame] = ()) -> Observation:
        """The frames that are `waiting` to be seen next are glanced at meanwhile."""
        coming = self._coming
        while coming and coming[0][0] is not frame:  # no later glance shows what changed in it
            self._read_next()
        in_reach = list(zip((frame, *waiting), self._tidings, strict=False))
        for each, tidings in in_reach[len(coming) :]:
            coming.append((each, self._glancing.submit(self._glancer.glance, each, tidings)))
        return self._read_next()

    def follow(self, frames: Iterator[Frame]) -> Iterator[Observation]:
        waiting = deque(islice(frames, AHEAD))
        while waiting:
            yield self.see(waiting.popleft(), waiting)
            waiting += islice(frames, 1)

    def _read_next(self) -> Observation:
        frame, glancing = self._coming.popleft()
        return self._observe(frame, glancing.result())

    def _observe(self, frame: Frame, glance: CoarseFrame | None) -> Observation:
        height, width = frame.picture.shape[:2]
        seen = self._last
        if not seen or seen.size != (width, height):
            seen = Observation(frame.time, (width, height), None)
        length = None
        if glance and (glance := self._with_pending(frame, glance)).searched.any():
            things = tuple(self._memory.update(glance))
            hidden, moving = (motion.outlines(m, width) for m in (glance.hidden, glance.moving))
            rounded, arms = round(glance.card_length, 1), tuple(glance.arms)
            seen = Observation(frame.time, seen.size, rounded, things, arms, hidden, moving)
            length = _card_length(things)
        self._tidings.append(Feedback(frame.time, bool(seen.things), length))
        self._last = replace(seen, time=frame.time)
        return self._last

    def _with_pending(self, frame: Frame, glance: CoarseFrame) -> CoarseFrame:
        if glance.afresh:
            self._memory.forget()
        pending = self._memory.pending(frame.time)
        if not (missed := [s for s in pending if glance.share(1 - glance.searched, [s], MARGIN)]):
            return glance
        searched, found = self._glancer.search(frame, glance.mask(missed), glance.card_length)
        return replace(glance, found=glance.found + found, searched=glance.searched | searched)


def _card_length(things: Iterable[Thing]) -> float | None:
    lengths = [
        Box.fit(np.array(thing.extent)).length
        for thing in things
        if thing.kind == "card" and thing.name != UNKNOWN
        if not (thing.covered_by or thing.under_arm)
    ]
    return statistics.median(lengths) if lengths else None
