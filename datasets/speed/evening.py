"""Memory through hours of play: a film over and over, refereed and recorded as fast as can be."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import psutil

from companion.camera import Camera
from companion.keeper import Scorekeeper
from companion.rules.setup import MOST_POINTS
from companion.store.placing import Placing
from companion.taps import Tap
from datasets.judging import Json
from datasets.speed.running import game_options
from vision.feed import Feed
from vision.video import Frame, duration, every, video_frames
from vision.watch import STEP_S

REPORTS = 6
CAP_MB = 200  # so that old footage is being deleted too


def play_on(folder: Path, truth: Json, hours: float) -> Iterator[str]:
    """The film should end with its table swept, so that each showing is another round."""
    film = str(folder / "film.mp4")
    names = [f"Player {seat + 1}" for seat in range(len(truth["seats"]))]
    setup = {"game": "ruckus", "players": names, "goal": MOST_POINTS}
    with tempfile.TemporaryDirectory() as scratch:
        game_options(home := Path(scratch), folder)
        with closing(Scorekeeper(home)) as keeper:
            rules = {"out_on_play": truth["out_on_play"]}
            keeper.start(Tap(uuid4().hex, None, 0, {"setup": setup | rules}))
            camera, feed, most = Camera(keeper), Feed(film), 0
            camera.refereeing.place(Placing(seats=tuple(truth["seats"])))
            camera.change(cap_mb=CAP_MB)
            played, reported = 0.0, 0
            while reported < REPORTS:
                for shot in video_frames(film, every(STEP_S)):
                    frame = Frame(shot.picture, played + shot.time)
                    feed.moved_at = frame.time
                    camera.refereeing.see(camera.eye, feed, frame)
                    camera.recorder.record(feed, frame, camera.settings)
                    most = max(most, now := psutil.Process().memory_info().rss)
                played += duration(film)
                if played >= (reported + 1) * hours * 3600 / REPORTS:
                    reported, state = reported + 1, keeper.state()
                    yield (
                        f"{played / 60:4.0f} minutes, {len(state['rounds'])} rounds, "
                        f"{state['seen']} entries: {now / 1e6:.0f} MB, {most / 1e6:.0f} MB at most"
                    )
