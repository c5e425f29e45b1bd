"""Keeps the log in step with what the referee now believes, and leaves people's word alone."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from companion.engine.entries import Entry, Source
from companion.engine.game import Event, Game
from companion.engine.plays import Gap, Play, Remove, Ruling
from vision.observation import Point

RETIMED_S = 1.0  # a smaller change to a play's time is not worth a revision
MOMENT_S = 0.01  # the finest that times are written, and enough to put one line after another


@dataclass(frozen=True)
class Line:
    """Something to have in the log. `order` is the time by which it takes its turn."""

    key: Hashable
    t: float
    order: float
    play: Play
    confidence: float = 1.0
    place: Point | None = None
    landed: float | None = None


@dataclass
class _Written:
    line: Line
    ids: list[int]  # of each version; the first is its name


class Reconciler:
    """Writes one round. Its lines are its own to revise until a person touches them."""

    def __init__(self, game: Game) -> None:
        self._written: dict[Hashable, _Written] = {}
        self._removed: dict[int, Hashable] = {}
        self._closed: dict[Hashable, int | None] = {}
        self._read = len(game.entries)

    def read_taps(self, game: Game) -> bool:
        """Returns whether people have written anything since the last call."""
        taps = [entry for entry in game.entries[self._read :] if entry.source is Source.TAP]
        self._read = len(game.entries)
        for tap in taps:
            touched = {*tap.supersedes, *([tap.play.on] if isinstance(tap.play, Ruling) else [])}
            for key, written in list(self._written.items()):
                if not touched.isdisjoint(written.ids):
                    self.close(key)
            self._closed |= {key: None for n, key in self._removed.items() if n in touched}
        return bool(taps)

    def close(self, key: Hashable) -> None:
        """Never write this line again."""
        if key not in self._closed:
            written = self._written.pop(key, None)
            self._closed[key] = written.ids[0] if written else None

    def closed(self, key: Hashable) -> bool:
        return key in self._closed

    def name(self, key: Hashable) -> int | None:
        return self._written[key].ids[0] if key in self._written else self._closed.get(key)

    def others(self, game: Game, round_number: int) -> list[Event]:
        """The events of a round that are not this reconciler's to revise."""
        own = {written.ids[0] for written in self._written.values()}
        events = (event for event in game.events if event.round == round_number)
        return [event for event in events if event.id not in own and event.kind != Gap.kind]

    def keep_only(self, keys: set[Hashable], game: Game) -> Iterator[Entry]:
        for key in reversed([key for key in self._written if key not in keys]):
            yield from self._remove(key, game)

    def _remove(self, key: Hashable, game: Game) -> Iterator[Entry]:
        written = self._written.pop(key)
        self._removed[game.next_id] = key
        last = (written.ids[-1],)
        yield Entry(game.next_id, written.line.t, Remove(), Source.CAMERA, supersedes=last)

    def write(self, line: Line, game: Game, round_number: int) -> Iterator[Entry]:
        if line.key in self._closed:
            return
        t = round(max(0.0, line.t), 2)
        entry = Entry(game.next_id, t, line.play, Source.CAMERA, line.confidence, line.place)
        entry = replace(entry, landed=line.landed)
        if not (written := self._written.get(line.key)):
            before = self._next(line, game, round_number)
            self._written[line.key] = _Written(line, [entry.id])
            yield replace(entry, before=before)
            return
        was = written.line
        retimed = abs(was.t - line.t) > RETIMED_S
        if retimed or (was.play, was.confidence) != (line.play, line.confidence):
            last = (written.ids[-1],)
            written.line = line
            written.ids.append(entry.id)
            yield replace(entry, supersedes=last)

    def _next(self, line: Line, game: Game, round_number: int) -> int | None:
        """The entry that a line belongs ahead of. Nothing goes ahead of the opening deal."""
        orders = {written.ids[0]: written.line.order for written in self._written.values()}
        events = [event for event in game.events if event.round == round_number][1:]
        pile, following = getattr(line.play, "pile", None), None
        for event in reversed(events):
            later = orders.get(event.id, event.entry.t) > line.order
            if event.id == pile or (not later and event.id in orders):
                break
            following = event.id if later else following
        return following
