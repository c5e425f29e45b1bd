"""Memory through hours of play: a film over and over, refereed and recorded as fast as can be."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import psutil

from companion.engine.setup import MOST_POINTS
from companion.live.camera import Camera
from companion.live.keeper import Scorekeeper
from companion.live.taps import Tap
from companion.store.placing import Placing
from datasets.filming.judging import Json
from datasets.speed.running import game_options
from vision.capture.feed import Feed
from vision.capture.video import STEP_S, Frame, duration, every, video_frames
from vision.observation import Observation

REPORTS = 6
CAP_MB = 200  # so that old footage is being deleted too


class _Showings:
    def __init__(self, keeper: Scorekeeper, film: str, seats: Sequence[str]) -> None:
        self._film, self._length = film, duration(film)
        self._camera, self._feed = Camera(keeper), Feed(film)
        self._camera.refereeing.place(Placing(seats=tuple(seats)))
        self._camera.change(cap_mb=CAP_MB)
        self._seen: list[Observation] = []
        self.played = self.filmed = 0.0
        self.most_bytes = 0

    def from_pixels(self) -> None:
        camera, self._seen = self._camera, []
        for shot in video_frames(self._film, every(STEP_S)):
            frame = Frame(shot.picture, self.played + shot.time)
            self._feed.moved_at = frame.time
            camera.refereeing.see(camera.recognizer, self._feed, frame)
            camera.recorder.record(self._feed, frame, camera.settings)
            self._seen += [
                replace(s, time=shot.time) for s in (camera.refereeing.status.seen,) if s
            ]
            self.most_bytes = max(self.most_bytes, _memory())
        self.played += self._length
        self.filmed += self._length

    def from_observations(self) -> None:
        """Those of the last showing, which spares the tracker and the recorder."""
        for seen in self._seen:
            self._camera.refereeing.judge(replace(seen, time=self.played + seen.time))
        self.played += self._length


def _memory() -> int:
    return psutil.Process().memory_info().rss


def play_on(folder: Path, truth: Json, hours: float, pixels: float) -> Iterator[str]:
    """The film should end with its table swept, so that each showing is another round."""
    names = [f"Player {seat + 1}" for seat in range(len(truth["seats"]))]
    setup = {"game": "ruckus", "players": names, "goal": MOST_POINTS}
    setup["out_on_play"] = truth["out_on_play"]
    with tempfile.TemporaryDirectory() as scratch:
        game_options(home := Path(scratch), folder)
        with closing(Scorekeeper(home)) as keeper:
            keeper.start(Tap(uuid4().hex, None, 0, {"setup": setup}))
            showings = _Showings(keeper, str(folder / "film.mp4"), truth["seats"])
            for report in range(1, REPORTS + 1):
                while showings.played < report * hours * 3600 / REPORTS:
                    due = showings.filmed <= pixels * showings.played
                    (showings.from_pixels if due else showings.from_observations)()
                state = keeper.state()
                assert state["game"] is not None
                yield (
                    f"{showings.played / 60:4.0f} min ({showings.filmed / 60:.0f} from pixels), "
                    f"{len(state['rounds'])} rounds, {state['seen']} entries: "
                    f"{_memory() / 1e6:.0f} MB, {showings.most_bytes / 1e6:.0f} MB at most"
                )
