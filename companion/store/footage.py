"""All the footage: a folder of segments for each game, kept under a cap."""

import os
import shutil
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from companion.engine.errors import Refusal
from companion.store.home import write_whole
from companion.store.segments import Segment, Sighting, Take

FOLDER = "footage"
SEGMENT_MS = 2000  # a crash costs the segment that is being filmed
DISPUTE_MS = 8000  # each side of a dispute
FRESH_MS = 30_000  # of the latest footage outlasts even disputes, or nothing new could be replayed
SLACK = 0.02  # of the cap is cleared at a time
LEAST_FREE_BYTES = 200_000_000
RESERVE_BYTES = 8_000_000  # is held back, and given up to the log if the disk fills regardless
DISK_FULL = "The disk is nearly full, so no video is being recorded. Scoring goes on."


class Footage:
    """Safe to call from any thread. Times are milliseconds of game time."""

    def __init__(self, home: Path) -> None:
        self.folder = home / FOLDER
        self.trouble: str | None = None
        self._lock = threading.RLock()
        self._take: Take | None = None
        self._games: dict[int, list[Segment]] = {}  # each in order of time
        self._bytes: dict[Segment, int] = {}
        with suppress(OSError):
            for folder in self.folder.iterdir():
                if folder.name.isascii() and folder.name.isdigit():
                    self._games[int(folder.name)] = sorted(self._list(folder), key=_start)
        self._serial = max((segment.serial for segment in self._bytes), default=0)
        self.used = sum(self._bytes.values())

    def _list(self, folder: Path) -> Iterator[Segment]:
        with suppress(OSError), os.scandir(folder) as files:
            for file in files:
                if segment := Segment.named(file.name):
                    self._bytes[segment] = file.stat().st_size
                    yield segment

    def _path(self, game: int, segment: Segment) -> Path:
        return self.folder / str(game) / segment.name

    @property
    def last_game(self) -> int:
        """A new game must not take the number of one that has a folder here."""
        with self._lock:
            return max(self._games, default=0)

    def span(self, game: int) -> tuple[int, int] | None:
        """From a game's first frame to just after its last."""
        with self._lock:
            segments, take = self._games.get(game, []), self._take
            ends = [(each.start, each.end) for each in (*segments[:1], *segments[-1:])]
            ends += [(take.start, take.last + 1)] if take and take.game == game else []
            return (ends[0][0], ends[-1][1]) if ends else None

    def segments(self, game: int, start: int, end: int) -> list[Segment]:
        with self._lock:
            segments = self._games.get(game, [])
            first = bisect_right(segments, start, key=lambda segment: segment.end)
            return segments[first : bisect_right(segments, end, key=_start)]

    def _filming(self, game: int, start: int, end: int) -> bool:
        take = self._take
        return bool(take and take.game == game and take.start <= end and start <= take.last)

    def covers(self, game: int, start: int, end: int) -> bool:
        with self._lock:
            return bool(self.segments(game, start, end)) or self._filming(game, start, end)

    def size(self, game: int) -> int:
        with self._lock:
            return sum(self._bytes[segment] for segment in self._games.get(game, ()))

    def read(self, game: int, start: int, end: int) -> list[tuple[Segment, bytes]]:
        """The sound segments between two times, with any that is still being filmed."""
        with self._lock:
            if self._filming(game, start, end):
                self.cut()
            wanted = self.segments(game, start, end)
        reel = []
        for segment in wanted:
            path = self._path(game, segment)
            with suppress(OSError):
                if segment.matches(data := path.read_bytes()):
                    reel.append((segment, data))
                    continue
                path.rename(path.with_suffix(".damaged"))
            if not path.exists():
                self._forget(game, segment)
        return reel

    def record(self, game: int, t: int, planes: NDArray[Any], seen: Sequence[Sighting]) -> None:
        """Add an I420 picture, and whatever the referee has seen since the last one."""
        size = planes.shape[1], planes.shape[0] * 2 // 3
        with self._lock:
            if (span := self.span(game)) and t < span[1]:
                return
            take = self._take
            if take and ((take.game, take.size) != (game, size) or t - take.start >= SEGMENT_MS):
                self.cut()
            if not self._take and self._has_room():
                self._take = Take(game, t, size)
            if self._take:
                self._take.add(t, planes)
                self._take.sightings += seen

    def _has_room(self) -> bool:
        try:
            self.folder.mkdir(exist_ok=True)
            if shutil.disk_usage(self.folder).free < LEAST_FREE_BYTES:
                self.trouble = DISK_FULL
                return False
            if not (reserve := self.folder / "reserve").exists():
                write_whole(reserve, os.urandom(RESERVE_BYTES))  # zeros might be compressed away
        except (OSError, Refusal) as error:
            self._failed(error)
            return False
        return True

    def _failed(self, error: Exception) -> None:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        self.trouble = f"No video can be recorded ({cause}). Scoring goes on."

    def cut(self) -> None:
        """Put the segment that is being filmed on disk."""
        with self._lock:
            take, self._take = self._take, None
            if not take:
                return
            self._serial += 1
            segment, data = take.finish(self._serial)
            try:
                write_whole(self._path(take.game, segment), data)
            except Refusal as error:
                self._failed(error)
                return
            self._games.setdefault(take.game, []).append(segment)
            self._bytes[segment], self.trouble = len(data), None
            self.used += len(data)

    def give_up_reserve(self) -> None:
        with suppress(OSError):
            (self.folder / "reserve").unlink()

    def prune(self, cap: int, disputes: Callable[[int], Sequence[int]]) -> None:
        """Get under `cap` bytes. `disputes` gives the rising times of a game's disputed plays."""
        if self.used <= cap:
            return
        with self._lock:
            games = {game: segments.copy() for game, segments in self._games.items() if segments}
        for game, segment in _first_to_go(games, disputes):
            if self.used <= cap * (1 - SLACK):
                return
            with suppress(OSError):
                self._path(game, segment).unlink(missing_ok=True)
                self._forget(game, segment)

    def _forget(self, game: int, segment: Segment) -> None:
        with self._lock:
            if segment in self._bytes:
                self.used -= self._bytes.pop(segment)
                self._games[game].remove(segment)

    def delete(self, game: int) -> None:
        with self._lock:
            if self._take and self._take.game == game:
                self._take = None
            folder = self.folder / str(game)
            try:
                if folder.exists():
                    shutil.rmtree(folder)
            except OSError as error:
                raise Refusal(f"{folder} cannot be deleted: {error.strerror}.") from None
            self.used -= sum(self._bytes.pop(each) for each in self._games.pop(game, ()))


def _start(segment: Segment) -> int:
    return segment.start


def _first_to_go(
    games: Mapping[int, list[Segment]], disputes: Callable[[int], Sequence[int]]
) -> list[tuple[int, Segment]]:
    latest = max(games, key=lambda game: games[game][-1].serial, default=None)
    ranked = []
    for game, segments in games.items():
        times = disputes(game)
        for segment in segments:
            fresh = game == latest and segment.end > segments[-1].end - FRESH_MS
            since, until = segment.start - DISPUTE_MS, segment.end + DISPUTE_MS
            disputed = bisect_left(times, since) < bisect_right(times, until)
            ranked.append(((fresh, disputed and not fresh, segment.serial), game, segment))
    return [(game, segment) for _, game, segment in sorted(ranked, key=lambda each: each[0])]
