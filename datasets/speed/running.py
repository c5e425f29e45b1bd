"""The real command, run for a simulated game, and screens that follow it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Self
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from datasets.filming.judging import Json

RAILBIRD = (sys.executable, "-m", "companion")
REQUEST_TIMEOUT_S = 120


def run(home: Path, *words: object) -> str:
    env = os.environ | {"RAILBIRD_HOME": str(home)}
    return subprocess.check_output([*RAILBIRD, *map(str, words)], env=env, text=True)


def game_options(home: Path, folder: Path) -> list[str]:
    """What the players of a filmed game would enter. Its deck is taught on the way."""
    truth: Json = json.loads((folder / "truth.json").read_text("utf-8"))
    if truth["game"] == "ruckus":
        run(home, "deck", "learn", "film", folder / "deck")
        rule = "--out-on-play" if truth["out_on_play"] else "--no-out-on-play"
        return ["--game", "ruckus", "--deck", "film", "--seats", ",".join(truth["seats"]), rule]
    markers = truth["markers"]
    options = ["--game", "rumble", "--markers", ",".join(markers)]
    options += ["--first", markers[truth["first"]], "--board", truth.get("board_name", "classic")]
    if sizes := truth.get("sizes"):
        options += ["--size", ",".join(map(str, sizes))]
    if beginners := truth.get("beginners"):
        options += ["--beginners", ",".join(beginners)]
    if truth.get("knock") or truth.get("variation") == "knocking":
        options += ["--variation", "knocking"]
    if knock := truth.get("knock"):
        options += ["--knock", f"{knock['t']}:{markers[knock['player']]}"]
    return options + ["--face-up"] * bool(truth.get("face_up"))


class Dashboard:
    """`railbird serve` on this machine. `start_s` is how long its first page took to come."""

    def __init__(self, home: Path, *options: str) -> None:
        began = time.monotonic()
        self._server = subprocess.Popen(
            [*RAILBIRD, "serve", "--host", "127.0.0.1", "--port", "0", *options],
            env=os.environ | {"RAILBIRD_HOME": str(home)},
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self._server.stdout
        self.site = re.findall(r"http://[^/]+", self._server.stdout.readline())[0]
        self.process = psutil.Process(self._server.pid)
        self.fetch("/")
        self.start_s = time.monotonic() - began

    def open(self, path: str, body: Json | None = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.site + path, data, {"Content-Type": "application/json"})
        return build_opener(ProxyHandler({})).open(request, timeout=REQUEST_TIMEOUT_S)

    def fetch(self, path: str, body: Json | None = None) -> bytes:
        with self.open(path, body) as response:
            return bytes(response.read())

    def ask(self, path: str, body: Json | None = None) -> Json:
        return dict(json.loads(self.fetch(path, body)))

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.terminate()
        self._server.communicate()
