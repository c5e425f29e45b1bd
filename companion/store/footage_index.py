"""What footage there is, as a value that never changes, and the order in which it is deleted.

Times are in milliseconds on a game's clock.
"""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from companion.store.segments import Segment

Disputes = Callable[[int], Sequence[int]]  # from a game's number to its disputed times, rising


@dataclass(frozen=True)
class RetentionSettings:
    """What is deleted first when the footage outgrows its cap."""

    dispute_ms: int = 8000  # each side of a dispute outlasts other footage
    fresh_ms: int = 30_000  # of the latest footage outlasts even that, so new plays have replays
    slack: float = 0.02  # the share of the cap that is cleared at a time


RETENTION = RetentionSettings()


@dataclass(frozen=True, slots=True)
class JournalFile:
    """A file of the observations that a live referee was given. Its version is in its header."""

    serial: int  # counted together with the segments'

    @property
    def name(self) -> str:
        return f"observations-{self.serial:08}.jsonl.gz"

    @classmethod
    def named(cls, name: str) -> Self | None:
        found = re.fullmatch(r"observations-([0-9]+)\.jsonl\.gz", name)
        return cls(int(found[1])) if found else None


FootageFile = Segment | JournalFile


@dataclass(frozen=True)
class GameFootage:
    """The files in one game's folder."""

    segments: tuple[Segment, ...] = ()  # in order of time
    journals: tuple[JournalFile, ...] = ()  # likewise
    size: int = 0  # in bytes

    def adding(self, file: FootageFile, size: int) -> Self:
        """With a new latest file, or with a journal that has grown by `size` bytes."""
        grown = replace(self, size=self.size + size)
        if isinstance(file, Segment):
            return replace(grown, segments=(*self.segments, file))
        return grown if file in self.journals else replace(grown, journals=(*self.journals, file))

    def without(self, files: Collection[FootageFile], size: int) -> Self:
        return replace(
            self,
            segments=tuple(each for each in self.segments if each not in files),
            journals=tuple(each for each in self.journals if each not in files),
            size=self.size - size,
        )


class Filming(NamedTuple):
    """The segment that is not on disk yet."""

    game: int
    start: int
    end: int


@dataclass(frozen=True)
class FootageIndex:
    games: Mapping[int, GameFootage] = field(default_factory=dict)
    filming: Filming | None = None

    def game(self, number: int) -> GameFootage:
        return self.games.get(number, GameFootage())

    def with_game(self, number: int, files: GameFootage) -> Self:
        return replace(self, games={**self.games, number: files})

    def span(self, game: int) -> tuple[int, int] | None:
        segments, filming = self.game(game).segments, self.filming
        ends = [(each.start, each.end) for each in (*segments[:1], *segments[-1:])]
        ends += [(filming.start, filming.end)] if filming and filming.game == game else []
        return (ends[0][0], ends[-1][1]) if ends else None

    def segments(self, game: int, start: int, end: int) -> Sequence[Segment]:
        segments = self.game(game).segments
        first = bisect_right(segments, start, key=lambda segment: segment.end)
        return segments[first : bisect_right(segments, end, key=lambda segment: segment.start)]

    def is_filming(self, game: int, start: int, end: int) -> bool:
        take = self.filming
        return bool(take and take.game == game and take.start <= end and start < take.end)

    def first_to_go(self, disputes: Disputes) -> list[tuple[int, FootageFile]]:
        """Every file with its game: the oldest first, then disputes, then the freshest.

        A journal is needed whole, so it stays until its game has no other ordinary footage.
        """
        newest = {n: files.segments[-1] for n, files in self.games.items() if files.segments}
        latest = max(newest, key=lambda game: newest[game].serial, default=None)
        ranked: list[tuple[tuple[bool, bool, int], int, FootageFile]] = []
        for game, files in self.games.items():
            for journal in files.journals:
                ranked.append(((False, False, newest.get(game, journal).serial), game, journal))
            times = disputes(game) if files.segments else ()
            for segment in files.segments:
                fresh = game == latest and segment.end > newest[game].end - RETENTION.fresh_ms
                since = bisect_left(times, segment.start - RETENTION.dispute_ms)
                disputed = since < bisect_right(times, segment.end + RETENTION.dispute_ms)
                ranked.append(((fresh, disputed and not fresh, segment.serial), game, segment))
        return [(game, file) for _, game, file in sorted(ranked, key=lambda each: each[0])]


def list_game(folder: Path) -> tuple[GameFootage, dict[FootageFile, int]]:
    """The files in a game's folder, and each one's size in bytes."""
    sizes: dict[FootageFile, int] = {}
    with suppress(OSError), os.scandir(folder) as found:
        for each in found:
            if file := Segment.named(each.name) or JournalFile.named(each.name):
                sizes[file] = each.stat().st_size
    segments = sorted((f for f in sizes if isinstance(f, Segment)), key=lambda f: f.start)
    journals = sorted((f for f in sizes if isinstance(f, JournalFile)), key=lambda f: f.serial)
    return GameFootage(tuple(segments), tuple(journals), sum(sizes.values())), sizes
