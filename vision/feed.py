"""Keeps the newest frame of a webcam, a stream, a video or a photo."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

from vision.errors import VisionError
from vision.photos import NoPictureError, open_photo
from vision.video import Frame, is_stream, shown_as, video_frames
from vision.webcam import open_webcam, webcam_frames

RETRY_S = 2.0
Frames = Generator[Frame, None, None]


class Feed:
    """Drains its source in a thread, since a camera would otherwise hand over stale frames.

    A video plays in real time and its last frame stays. A camera or stream that fails is opened
    again until it works, and `trouble` says why there is no picture. A bad file is refused at once.
    """

    def __init__(self, source: str) -> None:
        self.newest: Frame | None = None
        self.trouble: str | None = None
        self.finished = False  # no later frame will come
        self._source = source
        self._is_webcam = source.isascii() and source.isdigit() and len(source) < 4
        self._stop = threading.Event()
        self._start = time.monotonic()
        self._thread: threading.Thread | None = None
        if self._is_webcam or is_stream(source):
            self._prepare(self._watch, self._open())
            return
        try:
            self.newest, self.finished = Frame(open_photo(Path(source)), 0.0), True
        except NoPictureError:
            frames = video_frames(source)
            self.newest = next(frames, None)
            if self.newest is None:
                raise VisionError(f"{source} has no pictures in it.") from None
            self._prepare(self._play, frames)

    def _prepare(self, job: Callable[[Frames], None], frames: Frames) -> None:
        self._thread = threading.Thread(target=job, args=(frames,), name="feed", daemon=True)

    def start(self) -> None:
        """A video's clock starts here, once whoever watches it is ready."""
        self._start = time.monotonic()
        if self._thread:
            self._thread.start()

    def _open(self) -> Frames:
        if not self._is_webcam:
            return video_frames(self._source)
        try:
            return webcam_frames(int(self._source), open_webcam(int(self._source)))
        except VisionError as error:
            self.trouble = str(error)
            return (frame for frame in list[Frame]())

    def _play(self, frames: Frames) -> None:
        with closing(frames):
            try:
                for frame in frames:
                    if self._stop.wait(self._start + frame.time - time.monotonic()):
                        return
                    self.newest = frame
            except VisionError as error:
                self.trouble = str(error)
        self.finished = True

    def _watch(self, frames: Frames) -> None:
        while True:
            with closing(frames):
                try:
                    for frame in frames:
                        if self._stop.is_set():
                            return
                        # One clock, however often the source starts again.
                        self.newest = Frame(frame.picture, time.monotonic() - self._start)
                        self.trouble = None
                    self.trouble = (
                        self.trouble or f"The stream at {shown_as(self._source)} has ended."
                    )
                except VisionError as error:
                    self.trouble = str(error)
            self.newest = None
            if self._stop.wait(RETRY_S):
                return
            frames = self._open()

    def close(self) -> None:
        self._stop.set()
        if self._thread and self._thread.is_alive():
            self._thread.join(RETRY_S)
