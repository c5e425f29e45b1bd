"""Joins segments into one MP4 without encoding anything again, and takes stills from them."""

import io
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from numpy.typing import NDArray

from companion.store.segments import LAST_FRAME_MS, TICK, Segment, Sighting

Reel = Sequence[tuple[Segment, bytes]]


@dataclass(frozen=True)
class Clip:
    video: bytes
    frames: list[int]  # each one's game time; the first is 0 in the video
    size: tuple[int, int]
    sightings: list[Sighting]


def _opened(data: bytes) -> InputContainer:
    return av.open(io.BytesIO(data), "r", format="mp4")


def _timed(segment: Segment, film: InputContainer) -> Iterator[tuple[int, "av.Packet[Any]"]]:
    for packet in film.demux(video=0):
        if packet.pts is not None and packet.time_base:
            yield segment.start + round(packet.pts * packet.time_base / TICK), packet


def join(reel: Reel, start: int, end: int, earliest: int) -> Clip | None:
    """One clip from the keyframe before `start` to `end`, in milliseconds of game time.

    It has no frame from before `earliest`, and is None if that leaves no keyframe.
    """
    with ExitStack() as stack:
        films = [(segment, stack.enter_context(_opened(data))) for segment, data in reel]
        packets = [
            (t, packet)
            for segment, film in films
            for t, packet in _timed(segment, film)
            if earliest <= t <= end
        ]
        keys = [at for at, (_, packet) in enumerate(packets) if packet.is_keyframe]
        if not keys:
            return None
        packets = packets[max((at for at in keys if packets[at][0] <= start), default=keys[0]) :]
        times = [t for t, _ in packets]
        # Putting the index first, so that playing can start at once, needs a real file.
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "clip.mp4")
        with av.open(str(path), "w", options={"movflags": "faststart"}) as clip:
            stream = clip.add_stream_from_template(films[0][1].streams.video[0])
            ends = [*times[1:], times[-1] + LAST_FRAME_MS]
            for (t, packet), until in zip(packets, ends, strict=True):
                packet.pts = packet.dts = t - times[0]
                packet.duration, packet.time_base, packet.stream = until - t, TICK, stream
                clip.mux(packet)
        sightings = [each for _, film in films for each in json.loads(film.metadata["comment"])]
        return Clip(path.read_bytes(), times, (reel[0][0].width, reel[0][0].height), sightings)


def still(segment: Segment, data: bytes, t: int) -> NDArray[Any] | None:
    """The frame that was showing at `t`, in BGR."""
    shown = None
    with _opened(data) as film:
        for when, packet in _timed(segment, film):
            if when > t:
                break
            shown = next(iter(packet.decode()), shown)
    return shown.to_ndarray(format="bgr24") if isinstance(shown, av.VideoFrame) else None
