"""`railbird watch` against the usual way and against decoding alone, on the same film."""

import json
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import av

from datasets.filming.judging import mark_events, mark_scores, summary
from datasets.speed.running import game_options, run
from vision.capture.video import Frame, duration, every, video_frames
from vision.detection.detector import STRIDE
from vision.detection.networks import WEIGHTS
from vision.offline import silence_ultralytics

FRAMES_TIMED = 10  # the usual way, before Railbird's run and again after it


def _decoding(film: Path) -> tuple[float, int]:
    began = time.monotonic()
    with av.open(film) as opened:
        opened.streams.video[0].thread_type = "AUTO"
        frames = sum(1 for _ in opened.decode(video=0))
    return time.monotonic() - began, frames


def _usual_way(sample: Sequence[Frame]) -> list[float]:
    """Seconds for `YOLO.predict` on each whole frame, with every core."""
    silence_ultralytics()
    import torch
    from ultralytics import YOLO

    cores, model, times = torch.get_num_threads(), YOLO(WEIGHTS / "detector.pt"), []
    for frame in (sample[0], *sample):  # the first call sets the model up
        size = [side + -side % STRIDE for side in frame.picture.shape[:2]]
        began = time.monotonic()
        model.predict(frame.picture, imgsz=size, device="cpu", verbose=False)
        times.append(time.monotonic() - began)
        torch.set_num_threads(cores)  # ultralytics leaves one idle
    return times[1:]


def compare(folders: Sequence[Path]) -> Iterator[str]:
    yield f"{'film':<20}{'length':>8}{'decoding':>10}{'Railbird':>10}{'usual way':>11}{'times':>7}"
    marks = Counter[str]()
    for folder in folders:
        film = folder / "film.mp4"
        sample = list(video_frames(str(film), every(duration(str(film)) / FRAMES_TIMED)))
        times = _usual_way(sample)
        with tempfile.TemporaryDirectory() as home:
            options = game_options(Path(home), folder)
            began = time.monotonic()
            report = json.loads(run(Path(home), "watch", film, *options, "--json"))
            ours = time.monotonic() - began
        times += _usual_way(sample)
        floor, frames = _decoding(film)
        usual = statistics.median(times) * frames
        truth = json.loads((folder / "truth.json").read_text("utf-8"))
        marks += mark_events(truth, report)[0]
        marks += mark_scores(truth, truth["scores"], report) if truth.get("scores") else Counter()
        seconds = f"{duration(str(film)):>6.0f} s{floor:>8.1f} s{ours:>8.1f} s{usual:>9.0f} s"
        yield f"{folder.name:<20}{seconds}{usual / ours:>7.1f}"
    yield summary(marks)
