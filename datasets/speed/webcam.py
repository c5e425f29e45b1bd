"""A simulated game as a webcam would send it: 1080p MJPEG at 30 frames a second, in real time."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import chain, cycle
from pathlib import Path

from datasets.filming.judging import Json
from datasets.filming.shoot import FilmCamera, Studio
from datasets.ruckus.film import RuckusStudio
from vision.capture.photos import as_jpeg

CAMERA = FilmCamera(fps=30)


def shoot(studio: Studio, truth: Json, folder: Path) -> list[Path]:
    """The frames, which are kept in `folder` for the next run."""
    if not (folder / "truth.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for number, picture in enumerate(studio.frames()):
            (folder / f"{number:06}.jpg").write_bytes(as_jpeg(picture, 80))
        if isinstance(studio, RuckusStudio):
            studio.photograph_deck(folder / "deck")
        (folder / "truth.json").write_text(json.dumps(truth), "utf-8")
    return sorted(folder.glob("*.jpg"))


class FilmStreamServer(HTTPServer):
    """After the game it goes on showing the last second, with its noise, until `unplugged`."""

    def __init__(self, frames: list[Path]) -> None:
        super().__init__(("127.0.0.1", 0), _Stream)
        self.url = f"http://127.0.0.1:{self.server_port}/video"
        self.frames, self.unplugged = frames, False
        self.began = 0.0
        self.on_air = threading.Event()
        threading.Thread(target=self.handle_request, daemon=True).start()

    def in_time(self) -> Iterator[bytes]:
        self.began = time.monotonic()
        self.on_air.set()
        for number, path in enumerate(chain(self.frames, cycle(self.frames[-CAMERA.fps :]))):
            time.sleep(max(0, self.began + number / CAMERA.fps - time.monotonic()))
            if not self.unplugged:
                yield path.read_bytes()


class _Stream(BaseHTTPRequestHandler):
    server: FilmStreamServer

    def log_message(self, *_: object) -> None:
        """Nothing is logged."""

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"
        with suppress(OSError):
            for jpeg in self.server.in_time():
                self.wfile.write(part % (len(jpeg), jpeg))
