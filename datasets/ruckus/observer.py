"""What a watcher would report of a timeline, faults and all, without drawing a pixel."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from random import Random

from companion.games.ruckus.rules.setup import RULEBOOK_DESIGNS
from companion.referee.places import distance_to_segment
from datasets.filming.motion import (
    CARD_WIDTH,
    HALF_HEIGHT,
    HALF_WIDTH,
    HEAD_RADIUS,
    Card,
    Lean,
    Pose,
    Reach,
    Spell,
)
from datasets.filming.observing import SIZE, Observing
from datasets.ruckus.timeline import Timeline
from vision.labels import BACK, UNKNOWN
from vision.observation import Arm, Edge, Observation, Point, Thing

FACES_SETTLE_S, BACKS_SETTLE_S, SECOND_LOOK_S = 0.3, 0.2, 0.6
ARM_WIDTH, FINGERS = 0.9, 0.55  # card lengths; the fingers reach past the place that they touch
TOLD_APART = 0.09  # card lengths of a covered card that must show


@dataclass(frozen=True)
class Faults:
    """The chance of each mistake."""

    card_missed: float = 0.03  # a reading
    card_invented: float = 0.01
    always_missed: float = 0.007  # a pile, for as long as it lies still
    always_doubled: float = 0.003
    always_misnamed: float = 0.003  # a covered card
    top_unread: float = 0.03
    top_misnamed: float = 0.005
    covered_unread: float = 0.15
    dropout: float = 0.003  # a pile, an observation
    head_unnoticed: float = 0.5
    arm_missed: float = 0.1
    arms_merged: float = 0.5  # when two hands meet
    wrong_edge: float = 0.4  # an arm that comes in near a corner
    jitter: float = 0.005  # card lengths, and radians


FLAWLESS = Faults(*[0.0] * len(fields(Faults)))


@dataclass
class _Look:
    """What the watcher remembers of one pile."""

    points: list[Point]
    luck: float  # from 0 to 1: picks the mistake, if any, that every reading of it repeats
    things: tuple[Thing, ...] = ()
    stale_at: float = 0.0
    blind_until: float = 0.0


class Observer(Observing):
    def __init__(self, timeline: Timeline, faults: Faults | None = None) -> None:
        self.timeline, self.faults = timeline, faults or Faults()
        super().__init__(timeline)
        self._looks: dict[Spell, _Look] = {}
        self._unnoticed = [n for n in timeline.leans if self._chance(self.faults.head_unnoticed)]
        self._astray = {r for r in timeline.reaches if self._chance(self.faults.wrong_edge)}
        self._card_length: float | None = None

    def _observe(
        self, t: float, spells: list[Spell], reaches: list[Reach], leans: list[Lean]
    ) -> Observation:
        if (shift := self.timeline.shift(t)) != self._shift:
            self._shift = shift
            for look in self._looks.values():
                look.things = ()
        hands = [(reach, reach.at(t)) for reach in reaches]
        limbs = [(hand.then(0, -FINGERS / 2).point, r.shoulder, ARM_WIDTH) for r, hand in hands]
        others = [(n.at(t).point, n.away.point, HEAD_RADIUS + 0.3) for n in leans]
        others += [(s.at(t).point, s.at(t - 0.1).point, 0.8) for s in spells if s.to]
        hidden = [self._pixels(self._limb(reach, hand)) for reach, hand in hands]
        hidden += [
            self._pixels(lean.at(t).corners(*[2 * HEAD_RADIUS] * 2))
            for lean in leans
            if lean not in self._unnoticed
        ]
        moving = [self._pixels(spell.at(t).corners(1.4, 1.4)) for spell in spells if spell.to]
        things: list[Thing] = []
        for spell in spells:
            if spell.to is None:
                found = self._report(spell, t, limbs, others, len(things))
                if found is None:
                    moving.append(self._pixels(spell.pose.corners(1.4, 1.2)))
                things += found or ()
        if things:
            self._card_length = self._lens.card_length
        arms = tuple(self._arms(hands))
        return Observation(
            t, SIZE, self._card_length, tuple(things), arms, tuple(hidden), tuple(moving)
        )

    def _report(
        self,
        spell: Spell,
        t: float,
        limbs: list[tuple[Point, Point, float]],
        others: list[tuple[Point, Point, float]],
        first: int,
    ) -> Sequence[Thing] | None:
        """A pile's cards; none if it is lost from sight; None if it is known to be unsettled."""
        face_down = spell.cards[-1].name == BACK
        if spell not in self._looks:
            points = [
                spell.pose.then(*card.pose).point for card in (spell.cards[0], spell.cards[-1])
            ]
            self._looks[spell] = _Look(points, self._rng.random())
        look = self._looks[spell]

        def gap(covers: list[tuple[Point, Point, float]]) -> float:
            return min(
                (distance_to_segment(p, a, b) - r for a, b, r in covers for p in look.points),
                default=9,
            )

        to_arm = gap(limbs)
        settled = t - spell.start >= (BACKS_SETTLE_S if face_down else FACES_SETTLE_S)
        buried = to_arm < (-0.7 if face_down else 0) and not spell.held
        if not settled or buried or gap(others) < 0:
            look.things = ()
            return () if settled and not buried and self._unnoticed else None
        if self._chance(self.faults.dropout):
            look.blind_until = t + self._rng.uniform(0.1, 0.7)
        if t < look.blind_until:
            return ()
        if look.things and look.stale_at == math.inf and self._wanted(look.things[-1]):
            look.stale_at = t + SECOND_LOOK_S / 2
        if not look.things or t >= look.stale_at:
            look.stale_at = math.inf if look.things else t + SECOND_LOOK_S
            look.things = self._read(spell, look.luck)
        return [
            replace(
                thing, covered_by=tuple(first + n for n in thing.covered_by), under_arm=to_arm < 0
            )
            if thing.covered_by or to_arm < 0
            else thing
            for thing in look.things
        ]

    def _wanted(self, thing: Thing) -> bool:
        x, y = thing.center
        return any(
            min(xs) <= x <= max(xs) and min(ys) <= y <= max(ys)
            for xs, ys in (zip(*outline, strict=True) for outline in self.look_again)
        )

    def _read(self, spell: Spell, luck: float) -> tuple[Thing, ...]:
        faults, rng = self.faults, self._rng
        shown: list[Card] = []
        for card in reversed(spell.cards):
            left = max((over.pose.x for over in shown if over.pose.x < card.pose.x), default=-9)
            right = min((over.pose.x for over in shown if over.pose.x >= card.pose.x), default=9)
            apart = all(math.dist(card.pose.point, over.pose.point) > TOLD_APART for over in shown)
            if apart and right - left > CARD_WIDTH + TOLD_APART:
                shown.insert(0, card)
        if shown[-1].name == BACK:
            shown = shown[-3:]
        elif len(shown) > 1 and luck < faults.always_missed:
            del shown[Random(luck).randrange(len(shown) - 1)]
        elif luck > 1 - faults.always_doubled:
            shown.insert(0, Card(shown[-1].name, shown[-1].pose.then(0, TOLD_APART)))
        elif len(shown) > 1 and 0 < luck - 0.5 < faults.always_misnamed:
            shown[0] = shown[0]._replace(name=Random(luck).choice(RULEBOOK_DESIGNS))
        elif len(shown) > 1 and self._chance(faults.card_missed):
            del shown[rng.randrange(len(shown) - 1)]
        elif self._chance(faults.card_invented):
            shown.insert(0, Card(shown[0].name, shown[0].pose.then(-TOLD_APART, 0)))
        things = []
        for n, card in enumerate(shown, 1):
            name, top = card.name, n == len(shown)
            if self._chance(faults.top_unread if top else faults.covered_unread):
                name = UNKNOWN
            elif top and name != BACK and self._chance(faults.top_misnamed):
                name = rng.choice(RULEBOOK_DESIGNS)
            pose = spell.pose.then(*card.pose).then(*(rng.gauss(0, faults.jitter) for _ in "xya"))
            extent = self._pixels(pose.corners())
            outline = extent if top else self._pixels(pose.then(-0.28, 0).corners(0.15))
            names = {name: rng.uniform(0.85, 1)}
            things.append(Thing("card", outline, names, extent, () if top else (n,)))
        return tuple(things)

    def _limb(self, reach: Reach, hand: Pose) -> list[Point]:
        length = math.dist(hand.point, reach.shoulder) + FINGERS
        return hand.then(0, length / 2 - FINGERS).corners(ARM_WIDTH + 0.3, length)

    def _arms(self, hands: list[tuple[Reach, Pose]]) -> Iterator[Arm]:
        for n, (reach, hand) in enumerate(hands):
            in_view = abs(hand.x) < HALF_WIDTH + 0.2 and abs(hand.y) < HALF_HEIGHT + 0.2
            meets = any(math.dist(hand.point, other.point) < 1 for _, other in hands[:n])
            missed = self.faults.arm_missed + meets * self.faults.arms_merged
            if in_view and not self._chance(missed):
                box = hand.then(self._rng.gauss(0, 0.12), self._rng.gauss(0.3, 0.15))
                yield Arm(self._pixels(box.corners(1, 1.7)), self._edge(reach, hand))

    def _edge(self, reach: Reach, hand: Pose) -> Edge:
        edge = self.timeline.style.seats[reach.player]
        if reach in self._astray and abs(hand.x) > HALF_WIDTH - 2.2 and abs(hand.y) > 2.1:
            if edge in ("top", "bottom"):
                return "left" if hand.x < 0 else "right"
            return "top" if hand.y < 0 else "bottom"
        return edge
