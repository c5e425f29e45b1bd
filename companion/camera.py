"""The camera as the dashboard sees it: its newest picture, and what was last recognised in it."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from companion.keeper import Scorekeeper
from companion.refereeing import Refereeing
from companion.rules.errors import Refusal
from companion.sight import RUNNERS, open_eye, seeing
from vision.boxes import Array
from vision.eye import Eye
from vision.feed import Feed
from vision.lookout import Lookout
from vision.observation import Observation

NO_SOURCE = "none"
POLL_S, GLANCE_S = 0.03, 0.15  # between checks for a frame: when refereeing, and otherwise
WANTED_S = 5.0  # after the last screen asks, the camera is watched for this long
RECOVERY_S = 2.0


class Camera:
    """Create it on the main thread."""

    def __init__(
        self,
        keeper: Scorekeeper,
        source: str = NO_SOURCE,
        runner: str = RUNNERS[0],
        model: Path | None = None,
    ) -> None:
        self.refereeing = Refereeing(keeper)
        self._runner, self._model = runner, model
        self._eye: Eye | None = None
        self._feed: Feed | None = None
        self._seen: Observation | None = None
        self._fault: str | None = None
        self._wanted_at = -WANTED_S
        self._eye_lock = threading.Lock()
        self._stop = threading.Event()
        # Apart, so that a close look for the match-up page never holds the referee up.
        self._threads = [
            threading.Thread(target=self._keep_on, args=(job,), name=job.__name__, daemon=True)
            for job in (self._look_out, self._referee)
        ]
        if model or runner != RUNNERS[0]:
            self.eye()  # so that a wrong one is refused now, not at the first picture
        if source.lower() != NO_SOURCE:
            with seeing():
                self._feed = Feed(source)

    def start(self) -> None:
        if self._feed:
            self._feed.start()
            for thread in self._threads:
                thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._feed:
            self._feed.close()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join()

    @property
    def trouble(self) -> str | None:
        """Why there is no live picture, or nothing is recognised in it."""
        if not self._feed:
            return "Railbird was started without a camera."
        return self._feed.trouble or self._fault

    def seen(self) -> Observation | None:
        """The latest look at the table. Asking keeps the looks coming."""
        self._wanted_at = time.monotonic()
        return self._seen if self._feed and self._feed.newest else None

    def picture(self) -> Array | None:
        frame = self._feed.newest if self._feed else None
        return frame.picture if frame else None

    def eye(self) -> Eye:
        with self._eye_lock:
            self._eye = self._eye or open_eye(self._runner, self._model)
            return self._eye

    def _keep_on(self, job: Callable[[Feed], None]) -> None:
        while self._feed and not self._stop.is_set():
            try:
                job(self._feed)
            except Exception as error:  # the dashboard must outlive any fault in seeing
                if not isinstance(error, Refusal):
                    logging.getLogger(__name__).exception("Reading the camera failed.")
                self._fault = f"The picture could not be read, and is being tried again: {error}"
                self._stop.wait(RECOVERY_S)
                self._fault = None

    def _referee(self, feed: Feed) -> None:
        self.refereeing.start_afresh()
        while not self._stop.wait(GLANCE_S if self.refereeing.hindrance else POLL_S):
            finished, frame = feed.finished, feed.newest
            if frame:
                self.refereeing.see(self.eye, frame, finished)

    def _look_out(self, feed: Feed) -> None:
        lookout: Lookout | None = None
        while not self._stop.wait(GLANCE_S):
            finished, frame = feed.finished, feed.newest
            if time.monotonic() - self._wanted_at > WANTED_S:
                self._seen = lookout = None  # it would be stale
            elif frame:
                lookout = lookout or Lookout(self.eye())
                self._seen = lookout.see(frame, last=finished) or self._seen
