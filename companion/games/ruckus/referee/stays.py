"""Follows face-up piles by place alone. A pile that is moved or added to begins a new stay."""

import math
from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean, median

from companion.games.ruckus.referee.sights import Card, Sight
from companion.referee.arms import ArmHistory, Visit
from companion.referee.occlusion import occluded
from companion.referee.places import middle
from vision.observation import Edge, Observation, Point

SAME_PLACE = 0.6
UNMOVED = 0.09  # less than a step of the narrowest splay
BARELY_MOVED = 1.5 * UNMOVED
VACANT_S = 0.35  # in plain sight and bare for so long, a place has lost its pile
LONGEST_STEP_S = VACANT_S / 1.5  # so that it takes two observations
TOUCH_S = 0.3
LATE_TAKER_S = 4.0  # a pile that dropped out of sight with no hand near may yet be taken
ENOUGH_READINGS = 3
MOST_READINGS = 8  # are kept: the earliest few and the latest
USUAL_JITTER, LEAST_JITTER, JITTERS = 0.012, 0.006, 40
USUAL_STEP, UNEVEN, ASTRAY = 0.18, 1.6, 0.065  # of a splay
SHIFTED = 0.025  # the least that a card laid on a squared pile is taken to show
NOWHERE = (-100.0, -100.0)


@dataclass(eq=False)
class Stay:
    first: float
    last: float
    readings: list[Sight]
    visits_while_hidden: dict[Edge, Visit]
    left: float | None = None  # when it was known to be there no longer
    replaced: bool = False  # by another stay in the same place
    takers: dict[Edge, Visit] = field(default_factory=dict)  # who has had a hand on it since `last`
    bare_s: float = 0.0
    squared: bool = False  # it is known to show only its top card
    room: int = 0  # for cards that are covered, in the gaps of its splay
    crowded: bool = False  # one of its cards lies out of step, and may be another seen twice

    def __post_init__(self) -> None:
        self._tally()

    def read(self, sight: Sight) -> None:
        earliest, rest = self.readings[:ENOUGH_READINGS], self.readings[ENOUGH_READINGS:]
        self.readings = [*earliest, *rest[ENOUGH_READINGS + 1 - MOST_READINGS :], sight]
        self._tally()

    def _tally(self) -> None:
        self.counts = tuple(len(sight.cards) for sight in self.readings)
        self.count = max(self.counts, key=lambda count: (self.counts.count(count), count))
        self.usual = next(each for each in reversed(self.readings) if len(each.cards) == self.count)
        self.place: Point = self.usual.place
        self.top: Card = self.usual.top
        self._fullest = max(reversed(self.readings), key=lambda sight: len(sight.cards))
        tops = Counter(sight.top.name for sight in self.readings)
        # In how many readings each design showed, and those that showed in most: the top one first.
        self.votes = Counter(name for sight in self.readings for name in dict.fromkeys(sight.names))
        most = max(self.votes.values(), default=0)
        whole = sum(len(sight.names) >= self.count for sight in self.readings)
        shown = [name for name, votes in self.votes.items() if votes == most or 2 * votes > whole]
        shown.sort(key=lambda name: (-tops[name], -self.votes[name]))
        self.named = most > 1  # one reading may be a misreading
        self.designs = shown[: self.count if self.named or len(self.readings) == 1 else 1]

    @property
    def seen(self) -> bool:
        return self.first > -math.inf

    def has_all(self, part: Sight) -> bool:
        """Whether a reading is of some of this pile's cards, as when the rest go unnoticed."""
        fewer = len(part.cards) < len(self._fullest.cards)
        return fewer and all(self.has(card, BARELY_MOVED) for card in part.cards)

    def has(self, card: Card, within: float = UNMOVED / 2) -> bool:
        """Whether this pile has been seen to have a card lying just so."""
        return any(card.moved_from(own) < within for own in self._fullest.cards)

    def moved_from(self, before: "Stay") -> float:
        """How far the top card lies from where another stay's did, with the jitter averaged out."""
        pairs = [(a.top, b.top) for a in self.readings[:3] for b in before.readings[-3:]]
        shift = middle((a.place[0] - b.place[0], a.place[1] - b.place[1]) for a, b in pairs)
        turn = fmean(math.remainder(a.angle - b.angle, math.pi) for a, b in pairs)
        return math.hypot(*shift) + abs(turn) / 2

    @property
    def spread(self) -> bool:
        """Whether its cards have been drawn apart, and counted alike more than once."""
        steps = [step for step, _ in self.usual.steps()]
        even = min(steps, default=0) > max(UNMOVED, max(steps, default=0) / 2)
        return even and self.counts.count(self.count) > 1

    @property
    def unsettled(self) -> bool:
        """Whether one more reading might change what is made of it."""
        agreeing = self.counts.count(self.count)
        named = max(self.votes.values(), default=0)
        return min(agreeing, named) < ENOUGH_READINGS and len(self.readings) < MOST_READINGS


class Stays:
    def __init__(self, arms: ArmHistory, unit: float) -> None:
        self._arms, self._unit = arms, unit
        self.all: list[Stay] = []  # in the order in which they began
        self.watched: list[Stay] = []  # those that may yet be seen again
        self._jitters = [USUAL_JITTER] * 3
        self._steps = [USUAL_STEP] * 3
        self._then = -math.inf
        self._split: list[Sight] = []
        self._joined: list[Sight] = []

    @property
    def jitter(self) -> float:
        """How far a card seems to move between two readings when nobody has touched it."""
        return max(LEAST_JITTER, median(self._jitters))

    def see(self, seen: Observation, piles: list[Sight]) -> bool:
        """Returns whether anything was learnt."""
        t, news = seen.time, False
        absent = self.watched.copy()
        fresh = []
        for sight in self._rejoined(piles):
            stay = next((s for s in absent if s.readings[-1] == sight), None)
            if stay is None:
                fresh.append(sight)
                continue
            absent.remove(stay)
            news |= stay.left is not None
            stay.last, stay.left, stay.bare_s = t, None, 0.0
        for sight in fresh:
            near = (s for s in absent if math.dist(s.place, sight.place) < SAME_PLACE)
            stay = min(near, key=lambda s: (-s.last, s.top.moved_from(sight.top)), default=None)
            if stay:
                absent.remove(stay)
            news |= self._read(stay, sight, t)
        for stay in absent:
            if stay.left is None:
                news |= self._miss(stay, seen)
            elif t - stay.left < LATE_TAKER_S and not _touched(stay.takers):
                stay.takers = self._arms.visits(stay.place, stay.last, t)
        self._then = t
        return news

    def _rejoined(self, piles: list[Sight]) -> list[Sight]:
        """A widely splayed pile may be read as two. Cards that were one pile still are."""
        if piles != self._split:
            self._split = self._joined = piles
            for stay in self.watched:
                near = (p for p in self._joined if math.dist(p.place, stay.place) < 2 * SAME_PLACE)
                if len(parts := [part for part in near if stay.has_all(part)]) > 1:
                    cards = tuple(card for part in parts for card in part.cards)
                    top = min((part.top for part in parts), key=stay.top.moved_from)
                    whole = Sight(cards, top, middle(card.place for card in cards), held=False)
                    self._joined = [*(pile for pile in self._joined if pile not in parts), whole]
        return self._joined

    def _unchanged(self, stay: Stay, sight: Sight, visits: dict[Edge, Visit]) -> bool:
        moved = stay.top.moved_from(sight.top)
        if stay.left is not None and _touched(visits):
            return False
        if stay.has_all(sight):
            return True
        if moved > UNMOVED and len(sight.cards) > stay.count and not stay.has(sight.top):
            return False
        # A card added to a squared pile may barely show, so every touch of one is looked into.
        shifted = moved > max(SHIFTED, 3 * self.jitter)
        if stay.count == 1 and stay.last < self._then and (shifted or _touched(visits)):
            return False
        # With no hand near, a pile that has only shifted tells of a bump to the camera.
        return moved < UNMOVED or not visits

    def _read(self, stay: Stay | None, sight: Sight, t: float) -> bool:
        if stay:
            visits = self._arms.visits(stay.place, stay.last, t)
            if self._unchanged(stay, sight, visits):
                news = stay.unsettled or stay.left is not None or len(sight.cards) != stay.count
                self._jitters = [*self._jitters[-JITTERS:], stay.top.moved_from(sight.top)]
                stay.read(sight)
                self._look_over(stay)
                stay.last, stay.left, stay.bare_s = t, None, 0.0
                return news
            if stay.left is None:
                stay.left, stay.takers = t, visits
            stay.replaced = True
            self.watched.remove(stay)
        visits_while_hidden = self._arms.visits_while_hidden(sight.place, t)
        self.all.append(arrival := Stay(t, t, [sight], visits_while_hidden))
        self._steps = [*self._steps[-JITTERS:], *(step for step, _ in sight.steps())]
        self._look_over(arrival)
        self.watched.append(arrival)
        return True

    def _look_over(self, stay: Stay) -> None:
        usual, steps = median(self._steps), stay.usual.steps()
        stay.room = sum(max(0, math.floor(step / usual + 1 - UNEVEN)) for step, _ in steps)
        stay.crowded = any(step < usual / UNEVEN or astray > ASTRAY for step, astray in steps)

    def _miss(self, stay: Stay, seen: Observation) -> bool:
        stay.takers = self._arms.visits(stay.place, stay.last, seen.time)
        cards = stay.readings[-1].cards
        if any(occluded(seen, card.place, self._unit) for card in {cards[0], cards[-1]}):
            return False
        stay.bare_s += min(LONGEST_STEP_S, seen.time - self._then)
        if stay.bare_s >= VACANT_S:
            stay.left = seen.time
        return stay.left is not None

    def forget_between(self, since: float, until: float) -> None:
        """Drop the stays that came and went between two times."""
        old = {s for s in self.all if since < s.first and s.left is not None and s.left < until}
        self.all = [stay for stay in self.all if stay not in old]
        self.watched = [stay for stay in self.watched if stay not in old]

    def forget(self, stay: Stay) -> None:
        """It is known where this pile went."""
        if stay in self.watched:
            self.watched.remove(stay)


def _touched(visits: dict[Edge, Visit]) -> bool:
    return any(visit.possible_seconds > TOUCH_S for visit in visits.values())


def unplaced(design: str, since: float, now: float) -> Stay:
    """Stands for a pile that is in the log, but that has not been seen."""
    card = Card(design, NOWHERE, 0.0)
    return Stay(-math.inf, since, [Sight((card,), card, card.place, held=False)], {}, left=now)
