"""Adds, revises and removes a referee's entries, and leaves alone what people have touched."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from companion.engine.entries import Entry, Source
from companion.engine.game import Event, Game
from companion.engine.plays import Gap, Play, Remove, Ruling
from vision.observation import Point

RETIMED_S = 1.0  # a smaller change to a play's time is not worth a revision
MOMENT_S = 0.01  # the finest that times are written, and enough to put one play after another


@dataclass(frozen=True)
class Proposal:
    """A play that the referee wants in the log. A later one with the same `key` revises it.

    `t` is the time shown, and `order` the time by which it is sorted among the round's plays.
    `confidence`, `place` and `landed` are as in `Entry`.
    """

    key: Hashable
    t: float
    order: float
    play: Play
    confidence: float = 1.0
    place: Point | None = None
    landed: float | None = None


@dataclass
class _WrittenProposal:
    proposal: Proposal
    ids: list[int]  # of each version; the first is the event's id


class Reconciler:
    """Turns one round's proposals into entries. A key is closed once a person touches its entry."""

    def __init__(self, game: Game) -> None:
        self._written: dict[Hashable, _WrittenProposal] = {}
        self._removed: dict[int, Hashable] = {}
        self._closed: dict[Hashable, int | None] = {}
        self._read = len(game.entries)

    def read_taps(self, game: Game) -> bool:
        """Close the keys that new taps have touched. Returns whether there were any new taps."""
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
        """Never write under this key again."""
        if key not in self._closed:
            written = self._written.pop(key, None)
            self._closed[key] = written.ids[0] if written else None

    def closed(self, key: Hashable) -> bool:
        return key in self._closed

    def event_id(self, key: Hashable) -> int | None:
        """The id of the event written under a key, if there is one."""
        return self._written[key].ids[0] if key in self._written else self._closed.get(key)

    def others(self, game: Game, round_number: int) -> list[Event]:
        """The events of a round that are not this reconciler's to revise."""
        own = {written.ids[0] for written in self._written.values()}
        events = (event for event in game.events if event.round == round_number)
        return [event for event in events if event.id not in own and event.kind != Gap.kind]

    def keep_only(self, keys: set[Hashable], game: Game) -> Iterator[Entry]:
        """The entries that remove whatever was written under any other key."""
        for key in reversed([key for key in self._written if key not in keys]):
            yield from self._remove(key, game)

    def _remove(self, key: Hashable, game: Game) -> Iterator[Entry]:
        written = self._written.pop(key)
        self._removed[game.next_id] = key
        last = (written.ids[-1],)
        yield Entry(game.next_id, written.proposal.t, Remove(), Source.CAMERA, supersedes=last)

    def write(self, proposal: Proposal, game: Game, round_number: int) -> Iterator[Entry]:
        """The entry, if one is needed, that adds a proposal or revises its earlier version."""
        if proposal.key in self._closed:
            return
        t = round(max(0.0, proposal.t), 2)
        entry = Entry(
            game.next_id, t, proposal.play, Source.CAMERA, proposal.confidence, proposal.place
        )
        entry = replace(entry, landed=proposal.landed)
        if not (written := self._written.get(proposal.key)):
            before = self._next(proposal, game, round_number)
            self._written[proposal.key] = _WrittenProposal(proposal, [entry.id])
            yield replace(entry, before=before)
            return
        was = written.proposal
        retimed = abs(was.t - proposal.t) > RETIMED_S
        if retimed or (was.play, was.confidence) != (proposal.play, proposal.confidence):
            last = (written.ids[-1],)
            written.proposal = proposal
            written.ids.append(entry.id)
            yield replace(entry, supersedes=last)

    def _next(self, proposal: Proposal, game: Game, round_number: int) -> int | None:
        """The id of the event that a new play goes ahead of. It is never the opening deal."""
        orders = {written.ids[0]: written.proposal.order for written in self._written.values()}
        events = [event for event in game.events if event.round == round_number][1:]
        pile, following = getattr(proposal.play, "pile", None), None
        for event in reversed(events):
            later = orders.get(event.id, event.entry.t) > proposal.order
            if event.id == pile or (not later and event.id in orders):
                break
            following = event.id if later else following
        return following
