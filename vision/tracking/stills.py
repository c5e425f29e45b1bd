"""Watches a feed, and looks closely only when the table has changed."""

from dataclasses import dataclass, replace

from vision.capture.video import Frame
from vision.geometry.boxes import Array
from vision.observation import Observation
from vision.recognizer import Recognizer
from vision.tracking import motion


@dataclass(frozen=True)
class StillSettings:
    """When a moving or blurred picture is read all the same."""

    moving_wait_s: float = 1.5  # a table that never comes to rest is read this often
    blurred: float = 0.6  # a share of the last sharpness: below it, autofocus is hunting
    blur_wait_s: float = 3.0


STILLS = StillSettings()


class StillWatcher:
    """Runs on the frames' timestamps, so that a file and a camera give the same observations."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._previous: Array | None = None
        self._looked: tuple[Array, Observation] | None = None

    def see(self, frame: Frame, last: bool = False) -> Observation | None:
        """A new observation, or None while the last one stands. The `last` frame never waits."""
        small, width = frame.small, frame.picture.shape[1]
        before = small if self._previous is None or last else self._previous
        moving = motion.outlines(motion.changed(before, small), width)
        self._previous = small
        if self._looked:
            before, seen = self._looked
            waited = float("inf") if last else frame.time - seen.time
            sharpness, was = motion.sharpness(small), motion.sharpness(before)
            if sharpness < STILLS.blurred * was and waited < STILLS.blur_wait_s:
                return None
            stands = (
                not seen.moving
                and STILLS.blurred * sharpness <= was
                and not motion.changed(before, small).any()
            )
            if stands or (moving and waited < STILLS.moving_wait_s):
                return None
        seen = replace(self._recognizer.observe(frame.picture, frame.time), moving=moving)
        self._looked = small, seen
        return seen
