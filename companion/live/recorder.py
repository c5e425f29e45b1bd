"""Records the game that is on the table, on that game's own clock."""

import math
from collections import deque

import cv2

from companion.live.keeper import Scorekeeper
from companion.replay.windows import TAIL_MS, ms
from companion.store.camera_settings import CameraSettings
from companion.store.segments import Sighting
from vision.capture.feed import Feed
from vision.capture.frame_queue import STILL_S
from vision.capture.video import Frame
from vision.geometry.boxes import Array
from vision.observation import Observation
from vision.tracking.rests import Rests

RECORDED_PIXELS = 1280 * 720
DESERTED_S = 120.0  # a table that has been still for so long is not recorded until it stirs
STILL_GAP_S = 0.5  # between the frames of a still table
AFTERMATH_S = 3 * TAIL_MS / 1000  # is recorded after a match has ended
MOST_WAITING = 25  # sightings, for a frame to be stored with


def _planes(picture: Array) -> Array:
    height, width = picture.shape[:2]
    scale = min(1, math.sqrt(RECORDED_PIXELS / (width * height)))
    size = [max(2, round(side * scale / 2) * 2) for side in (width, height)]
    return cv2.cvtColor(cv2.resize(picture, size), cv2.COLOR_BGR2YUV_I420)


class Recorder:
    """`record` is for one thread, and `note` for another."""

    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._footage = keeper, keeper.footage
        self.rests: tuple[int, Rests] | None = None
        self._sightings: deque[tuple[int, Sighting]] = deque(maxlen=MOST_WAITING)
        self._hands_at = self._playing_at = self._kept_at = -math.inf

    def note(self, number: int, sighting: Sighting, seen: Observation) -> None:
        self._sightings.append((number, sighting))
        self._hands_at = seen.time if seen.arms else self._hands_at

    def record(self, feed: Feed, frame: Frame | None, settings: CameraSettings) -> None:
        """Without a frame, whatever has been filmed is put on disk."""
        game = self._keeper.on_table
        if not (frame and game and settings.recording) or feed.trouble:
            return self._footage.cut()
        t, still_for = feed.origin + frame.time - game.zero, frame.time - feed.moved_at
        self._playing_at = self._playing_at if game.over else frame.time
        if t < 0 or still_for > DESERTED_S or frame.time - self._playing_at > AFTERMATH_S:
            return self._footage.cut()
        if still_for > 2 * STILL_S and 0 <= frame.time - self._kept_at < STILL_GAP_S:
            return None
        self._kept_at = frame.time
        waiting = [self._sightings.popleft() for _ in range(len(self._sightings))]
        seen = [sighting for number, sighting in waiting if number == game.number]
        self._footage.record(game.number, ms(t), _planes(frame.picture), seen)
        self.prune(settings)
        if not self.rests or self.rests[0] != game.number:
            self.rests = game.number, Rests()
        clear = not 0 <= frame.time - self._hands_at < STILL_S / 2
        return self.rests[1].see(t, frame, clear and still_for >= STILL_S / 2)

    def prune(self, settings: CameraSettings) -> None:
        self._footage.prune(
            settings.cap_mb * 1_000_000, lambda number: list(map(ms, self._keeper.disputes(number)))
        )
