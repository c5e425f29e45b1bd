"""Frames from a video file or a stream, upright and with their own timestamps."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from urllib.parse import urlsplit

import av
import numpy as np

from vision.boxes import Array
from vision.errors import VisionError

PATIENCE_S = 5.0  # for a stream to answer, and for its next frame
USUAL_RATE = 30  # frames a second, where a stream gives no times


@dataclass(frozen=True)
class Frame:
    picture: Array
    time: float  # seconds since the source's first frame


def is_stream(source: str) -> bool:
    return "://" in source


def shown_as(source: str) -> str:
    """A source's name without the password or token that a URL may hold."""
    if not is_stream(source):
        return source
    try:
        parts = urlsplit(source)
    except ValueError:
        return "that address"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def video_frames(source: str, gap: float = 0.0) -> Generator[Frame, None, None]:
    """Frames that come less than `gap` seconds after the last one given are passed over."""
    name, start, due = shown_as(source), None, -math.inf
    try:
        # "file:" keeps a colon in a file's name from being taken for a protocol.
        with av.open(source if is_stream(source) else f"file:{source}", timeout=PATIENCE_S) as film:
            if not film.streams.video:
                raise VisionError(f"{name} has no pictures in it.")
            film.streams.video[0].thread_type = "SLICE" if is_stream(source) else "AUTO"
            for number, frame in enumerate(film.decode(video=0)):
                time = number / USUAL_RATE if frame.pts is None else frame.time
                start = time if start is None else start
                if time < due:
                    continue
                due = time + gap if gap else due
                upright = np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90))
                yield Frame(np.ascontiguousarray(upright), time - start)
    except (av.FFmpegError, OSError) as error:
        if is_stream(source):
            cause = (error.strerror or "no answer").lower()
            raise VisionError(f"The stream at {name} cannot be read ({cause}).") from None
        if start is None:
            raise VisionError(f"{name} is neither a picture nor a video.") from None
        raise VisionError(f"{name} is damaged or cut short.") from None


def duration(path: str) -> float:
    """In seconds; 0 if the file does not say, or cannot be read."""
    try:
        with av.open(f"file:{path}") as film:
            return (film.duration or 0) / av.time_base
    except (av.FFmpegError, OSError):
        return 0
