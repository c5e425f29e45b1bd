"""Replays: a clip, with what the referee saw and said of it. Everything goes through `Filmed`."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from companion.engine.entries import Source
from companion.engine.errors import Refusal
from companion.engine.game import SURE_ENOUGH, Event
from companion.engine.races import Race, landed
from companion.games.registry import secrecy_of, spec_of
from companion.live.keeper import Scorekeeper
from companion.replay.windows import TAIL_MS, Filmed, Window, ms
from companion.store.clips import Clip, join, still
from companion.store.segments import Segment, Sighting
from companion.view.public import Json, public_event, rulings_on
from vision.capture.photos import as_jpeg

STRETCH_MS = 20_000  # of a whole game, is played at a time
SEEN_LATE_MS = 3000  # what the referee saw is stored with whatever was being filmed by then
KEPT_CLIPS = 3  # a browser asks for one several times, in ranges
TIMELINE = 150  # events each side of the clip
SETTLED_S = 0.5  # before and after a play, for the pictures of the table
FAIRLY_SURE = 0.8
NONE_RECORDED = "Nothing was recorded then."
CONCEALED = "That would show a card being taken: open the record to see it."

_Answer = TypeVar("_Answer")


class NoFootage(Refusal):
    """It was never recorded, has been deleted, or may not be shown."""


@dataclass
class _Plan:
    window: Window
    focus: int
    told: Json = field(default_factory=dict)


def _shown(filmed: Filmed, window: Window | None) -> Window:
    if not window:
        hidden = filmed.secrecy.concealed and filmed.footage.span(filmed.number)
        raise NoFootage(CONCEALED if hidden else NONE_RECORDED)
    return window


def _sureness(event: Event) -> str:
    if event.entry.source is Source.TAP:
        return "The table entered this."
    if event.entry.confidence >= SURE_ENOUGH and not event.question:
        return "The camera is sure."
    fairly = event.entry.confidence >= FAIRLY_SURE and not event.question
    return "The camera is fairly sure." if fairly else "The camera is not sure."


def _finish(filmed: Filmed, race: Race) -> Json:
    game, winner = filmed.game, race.winner
    verdict = "Too close to call." if race.timed else "The camera did not time both plays."
    if winner and winner.player is not None:
        verdict = f"{game.setup.names[winner.player]} was first, by about {race.margin:.1f} s."
    sides = [
        {"id": e.id, "player": e.player, "text": e.text, "t": landed(e)}
        | {"place": spec_of(game.setup).contested_place(game, e)}
        for e in (race.first, race.second)
    ]
    return {"verdict": verdict, "winner": winner and winner.id, "sides": sides}


def _of_event(filmed: Filmed, name: int) -> _Plan:
    """The footage of a play, and of any that raced it."""
    event = filmed.game.event(name)
    window, race = (
        _shown(filmed, filmed.around(event)),
        spec_of(filmed.game.setup).race(filmed.game, event),
    )
    if race:
        times = [ms(landed(each)) for each in (race.first, race.second)]
        start, end = min(window.start, min(times) - TAIL_MS), max(window.end, max(times) + TAIL_MS)
        window = _shown(filmed, filmed.window(start, end, ms(event.entry.t)))
    return _Plan(window, ms(event.entry.t))


def _told(filmed: Filmed, event: Event) -> Json:
    spec = spec_of(filmed.game.setup)
    race = spec.race(filmed.game, event)
    return {
        "event": public_event(event, filmed, rulings_on(filmed.game)),
        "place": event.entry.place,
        "taken_from": spec.taken_from(filmed.game, event),
        "began": landed(event),
        "rule": event.why or spec.reminders.get(event.kind),
        "sureness": _sureness(event),
        "finish": race and _finish(filmed, race),
    }


def _stretch(filmed: Filmed, at: int) -> _Plan:
    """From `at`, or from wherever the footage next begins."""
    span = filmed.footage.span(filmed.number) or (0, 0)
    at = max(0, min(at, span[1] - TAIL_MS))
    if not filmed.footage.covers(filmed.number, at, at + TAIL_MS):
        at = next((s.start for s in filmed.footage.segments(filmed.number, at, span[1])), at)
    return _Plan(_shown(filmed, filmed.window(at, at + STRETCH_MS, at)), at)


def _timeline(filmed: Filmed, t: float) -> list[Json]:
    events = sorted(filmed.game.events, key=lambda event: event.entry.t)
    at = sum(event.entry.t < t for event in events)
    return [
        {"id": e.id, "t": e.entry.t, "kind": e.kind, "player": e.player, "text": e.text}
        | {"flagged": bool(e.foul or e.question)}
        for e in events[max(0, at - TIMELINE) : at + TIMELINE]
        if filmed.around(e)
    ]


def _clearest(sightings: list[Sighting], otherwise: float) -> float:
    """The first of them with the fewest hands over the table."""
    best = min(sightings, key=lambda seen: len(seen["hands"]), default=None)
    return float(best["t"]) if best else otherwise


class Replays:
    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._footage = keeper, keeper.footage
        self._clips: dict[tuple[Window, tuple[Segment, ...]], Clip] = {}
        self._joining = threading.Lock()

    def _consult(self, number: int, question: Callable[[Filmed], _Answer]) -> _Answer:
        return self._keeper.consult(
            number, lambda game: question(Filmed(number, game, self._footage, secrecy_of(game)))
        )

    def _clip(self, number: int, window: Window, focus: int) -> Clip:
        with self._joining:
            reel = self._footage.read(number, window.start, window.end + SEEN_LATE_MS)
            # A video has one size, so where the camera changed, the side with the play is kept.
            nearest = min((s for s, _ in reel), key=lambda s: abs(s.start - focus), default=None)
            size = nearest and (nearest.width, nearest.height)
            reel = [(s, data) for s, data in reel if (s.width, s.height) == size]
            key = window, tuple(segment for segment, _ in reel)
            if not (clip := self._clips.pop(key, None) or join(reel, *window)):
                raise NoFootage(NONE_RECORDED)
            self._clips = dict([*self._clips.items(), (key, clip)][-KEPT_CLIPS:])
            return clip

    def video(self, number: int, start: int, end: int) -> bytes:
        window = self._consult(number, lambda f: _shown(f, f.window(start, end, start)))
        return self._clip(number, window, start).video

    def video_of(self, number: int, event: int) -> bytes:
        plan = self._consult(number, lambda filmed: _of_event(filmed, event))
        return self._clip(number, plan.window, plan.focus).video

    def picture(self, number: int, t: int) -> bytes:
        window = self._consult(number, lambda f: _shown(f, f.window(t - TAIL_MS, t, t)))
        reel = self._footage.read(number, window.start, t)
        if not reel or (picture := still(*reel[-1], t)) is None:
            raise NoFootage(NONE_RECORDED)
        return as_jpeg(picture)

    def showable(self, number: int, times: list[float]) -> list[float]:
        def allowed(filmed: Filmed, t: int) -> bool:
            return filmed.window(t - TAIL_MS, t, t) is not None

        return self._consult(number, lambda filmed: [t for t in times if allowed(filmed, ms(t))])

    def describe(self, number: int, event: int | None, at: int | None) -> Json:
        """The replay of an event, or from a time, or with neither, of what has just happened."""

        def planned(filmed: Filmed) -> _Plan:
            if event is not None:
                plan = _of_event(filmed, event)
                plan.told = _told(filmed, filmed.game.event(event))
            elif at is not None:
                plan = _stretch(filmed, at)
            else:
                plan = _Plan(window := _shown(filmed, filmed.recent()), window.end)
            plan.told["timeline"] = _timeline(filmed, plan.focus / 1000)
            plan.told["players"] = [
                {"name": player.name, "marker": player.marker}
                for player in filmed.game.setup.players
            ]
            return plan

        plan = self._consult(number, planned)
        clip = self._clip(number, plan.window, plan.focus)
        first, last = clip.frames[0], clip.frames[-1]
        span = self._footage.span(number) or (first, last)
        seen = [each for each in clip.sightings if first <= ms(each["t"]) <= last]
        told: Json = plan.told | {
            "video": f"/api/games/{number}/footage/{first}-{last}.mp4",
            "frames": [t / 1000 for t in clip.frames],
            "size": clip.size,
            "focus": plan.focus / 1000,
            "sightings": seen,
            "earlier": (first - STRETCH_MS) / 1000 if span[0] < first else None,
            "later": (last + 1) / 1000 if span[1] > last + TAIL_MS else None,
        }
        if event is not None:
            before = [each for each in seen if each["t"] < told["began"] - SETTLED_S]
            after = [each for each in seen if each["t"] > told["focus"] + SETTLED_S]
            told["before"] = _clearest(before[::-1], first / 1000)
            told["after"] = _clearest(after, last / 1000)
        return told
