"""Simulated games played live to the real dashboard, recording, with four screens following."""

import json
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.client import HTTPException
from pathlib import Path

import numpy as np

from datasets.filming.judging import Json
from datasets.filming.motion import Action
from datasets.filming.shoot import Studio
from datasets.ruckus import bots
from datasets.ruckus.film import RuckusStudio
from datasets.ruckus.style import RuckusStyle
from datasets.rumble import acting
from datasets.rumble.film import RumbleStudio
from datasets.scenes.art import Art
from datasets.speed.delays import PROMPT_S, Delays, Shown, version
from datasets.speed.running import Dashboard, game_options
from datasets.speed.webcam import CAMERA, FilmStreamServer, shoot

SCREENS = 4
POLLED = ("/api/status", "/api/referee", "/api/camera/picture?small")  # as the table's page does
POLL_S = 0.4
SETTLING_S = 8  # after the game
STILL_TABLE_S = 12  # over which a still table's cost is then measured


@dataclass
class Figures:
    delays: Delays = field(default_factory=Delays)
    behind: list[float] = field(default_factory=list)
    dropped: int = 0
    starts: list[float] = field(default_factory=list)
    clips: list[float] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)
    playing: list[float] = field(default_factory=list)  # cores
    still: list[float] = field(default_factory=list)
    memory: int = 0


def _follow(dashboard: Dashboard, shown: dict[tuple[object, ...], Shown]) -> None:
    with suppress(OSError, HTTPException), dashboard.open("/api/stream") as stream:
        for line in stream:
            for event in json.loads(line[6:])["events"] if line.startswith(b"data: {") else ():
                shown.setdefault(version(event), (time.monotonic(), event))


def _poll(dashboard: Dashboard, done: threading.Event) -> None:
    while not done.wait(POLL_S):
        for path in POLLED:
            with suppress(OSError, HTTPException):
                dashboard.fetch(path)


def _measure(
    dashboard: Dashboard, webcam: FilmStreamServer, action: Action, figures: Figures
) -> None:
    done, shown = threading.Event(), dict[tuple[object, ...], Shown]()
    for _ in range(SCREENS):
        threading.Thread(target=_follow, args=(dashboard, shown), daemon=True).start()
        threading.Thread(target=_poll, args=(dashboard, done), daemon=True).start()
    webcam.on_air.wait()
    cpu, replayed = dashboard.cpu_seconds(), 0.0
    while (now := time.monotonic() - webcam.began) < action.length:
        figures.behind.append(dashboard.ask("/api/status")["behind"])
        figures.memory = max(figures.memory, dashboard.process.memory_info().rss)
        when, event = max(list(shown.values()), key=lambda each: each[0], default=(0.0, {}))
        if when > replayed + STILL_TABLE_S and event["replay"]:
            replayed = time.monotonic()
            dashboard.fetch(dashboard.ask(f"/api/games/1/replay?event={event['id']}")["video"])
            figures.clips.append(time.monotonic() - replayed)
        time.sleep(0.25)
    figures.playing.append((dashboard.cpu_seconds() - cpu) / now)
    time.sleep(SETTLING_S)
    cpu = dashboard.cpu_seconds()
    time.sleep(STILL_TABLE_S)
    figures.still.append((dashboard.cpu_seconds() - cpu) / STILL_TABLE_S)
    figures.dropped += dashboard.ask("/api/status")["dropped"]
    webcam.unplugged, lost = True, time.monotonic()
    while dashboard.ask("/api/status")["light"] != "lost":
        time.sleep(0.05)
    figures.losses.append(time.monotonic() - lost + POLL_S)
    done.set()
    figures.delays.add(action, [(when - webcam.began, e) for when, e in list(shown.values())])


def _staged(game: str, seed: int, art: Art) -> tuple[Studio, Json]:
    if game == "ruckus":
        ruckus = bots.play(seed, replace(RuckusStyle.drawn(seed), rounds=1))
        return RuckusStudio(ruckus, len(ruckus.style.seats), art, CAMERA), ruckus.truth()
    rumble = acting.play(seed)
    # The knock is left out, so that the game is still being recorded while the table is still.
    return RumbleStudio(rumble, art, CAMERA), rumble.truth() | {"knock": None}


def play_live(games: Sequence[tuple[str, int]], art: Art, folder: Path) -> Iterator[str]:
    figures = Figures()
    for game, seed in games:
        delays, behind = len(figures.delays.after_hand), len(figures.behind)
        studio, truth = _staged(game, seed, art)
        frames = shoot(studio, truth, folder / f"{game}-{seed}")
        with tempfile.TemporaryDirectory() as home, FilmStreamServer(frames) as webcam:
            options = game_options(Path(home), frames[0].parent)
            with Dashboard(Path(home), "--source", webcam.url, *options) as dashboard:
                figures.starts.append(dashboard.start_s)
                _measure(dashboard, webcam, studio.action, figures)
        own = figures.delays.after_hand[delays:]
        late = ", ".join(f"{delay:.1f} s" for delay in sorted(own) if delay >= PROMPT_S) or "none"
        yield (
            f"{game} {seed}: {len(own)} plays shown, late: {late}; "
            f"at most {max(figures.behind[behind:]):.1f} s behind."
        )
    yield f"The first page came within {max(figures.starts):.1f} s of the command."
    yield from figures.delays.lines()
    yield (
        f"Behind the camera: {np.percentile(figures.behind, 95):.1f} s at the 95th percentile, "
        f"{max(figures.behind):.1f} s at most; {figures.dropped} looks dropped."
    )
    yield f"Cores: {max(figures.playing):.2f} in play, {max(figures.still):.2f} at a still table."
    yield f"A fresh play's clip came within {max(figures.clips, default=0):.2f} s."
    yield f"A lost camera showed within {max(figures.losses):.1f} s."
    yield f"Memory: {figures.memory / 1e6:.0f} MB at most."
