"""What a watcher would report of a game, faults and all, without drawing a pixel."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

from companion.games.rumble.referee.marker_tracks import SIMILAR_COLOURS
from companion.referee.places import distance_to_segment, middle
from datasets.filming.motion import (
    CARD_WIDTH,
    HALF_HEIGHT,
    HALF_WIDTH,
    HEAD_RADIUS,
    Lean,
    Pose,
    Reach,
    Spell,
)
from datasets.filming.observing import SIZE, Observing
from datasets.rumble.timeline import BOARD, DIE, FALLEN, MARKER, STANDING, THROWN, Timeline
from vision.labels import BACK, FACES, JOKER, UNKNOWN
from vision.observation import Arm, Observation, Outline, Point, Thing

SETTLE_S, SECOND_LOOK_S = 0.35, 0.5
HALF_ARM, FINGERS, LEAN = 0.5, 0.4, 0.13  # card lengths
BURIED, HALF_COVERED = 0.17, 0.6  # how near its middle another card must lie

_Cover = tuple[Point, Point, float]


@dataclass(frozen=True)
class Faults:
    """The chance of each mistake: for a reading, unless it is said to last."""

    card_missed: float = 0.01
    card_unread: float = 0.02
    card_misnamed: float = 0.005
    card_illegible: float = 0.003  # for as long as it lies still
    covered_unread: float = 0.06
    wilds_unknown: float = 0.2  # a game
    phantom_card: float = 0.03  # on an empty printed space, for good
    phantom_back: float = 0.02  # there too, whenever a hand is near
    phantom_die: float = 0.02  # on a card, for as long as it lies
    phantom_marker: float = 0.003
    phantom_start: float = 0.1  # a START circle taken for its marker, for good
    marker_missed: float = 0.05
    marker_invisible: float = 0.02  # for as long as it stands
    marker_camouflaged: float = 0.35  # the same, on its own colour
    marker_discoloured: float = 0.04
    die_missed: float = 0.02
    die_misread: float = 0.03
    dropout: float = 0.002  # a thing, an observation
    head_unnoticed: float = 0.5
    arm_missed: float = 0.1
    wrong_edge: float = 0.3  # a hand near a corner
    jitter: float = 0.006  # card lengths


FLAWLESS = Faults(*[0.0] * len(fields(Faults)))


@dataclass
class _Look:
    """What the watcher remembers of something that lies still."""

    points: list[Point]
    flawed: bool
    phantom: str | None
    things: tuple[Thing, ...] | None = None
    due: float = 0.0  # when it is next read
    blind_until: float = 0.0


class Observer(Observing):
    def __init__(self, timeline: Timeline, faults: Faults | None = None) -> None:
        self.timeline, self.faults, self._scale = timeline, faults or Faults(), timeline.scale
        super().__init__(timeline, timeline.style.tilt, first=0.01)
        self._looks: dict[Spell, _Look] = {}
        self._unnoticed = [n for n in timeline.leans if self._chance(self.faults.head_unnoticed)]
        self._wild = UNKNOWN if self._chance(self.faults.wilds_unknown) else JOKER
        board = timeline.style.board
        spaces = sorted(board.spaces)
        self._prints = [(at, UNKNOWN) for at in spaces if self._chance(self.faults.phantom_card)]
        self._prints += [(at, BACK) for at in spaces if self._chance(self.faults.phantom_back)]
        for colour, starts in board.starts.items():
            self._prints += [(starts[0], STANDING + colour)] * self._chance(
                self.faults.phantom_start
            )
        self._printed: dict[Spell, list[Spell]] = {}
        self._lying: list[Spell] = []
        self._covered: dict[Spell, float] = {}

    def _band(self, start: Point, end: Point, radius: float) -> Outline:
        angle = math.atan2(start[0] - end[0], end[1] - start[1])
        band = Pose(*middle((start, end)), angle)
        return self._pixels(band.corners(2 * radius, math.dist(start, end) + 2 * radius))

    def _observe(
        self, t: float, spells: list[Spell], reaches: list[Reach], leans: list[Lean]
    ) -> Observation:
        if (shift := self.timeline.shift(t)) != self._shift:
            self._shift = shift
            for look in self._looks.values():
                look.things, look.due = None, t + SETTLE_S
        hands = [(reach, reach.at(t)) for reach in reaches]
        hidden = [(hand.point, reach.shoulder, HALF_ARM) for reach, hand in hands]
        heads = [(lean, (lean.at(t).point, lean.away.point, HEAD_RADIUS)) for lean in leans]
        hidden += [head for lean, head in heads if lean not in self._unnoticed]
        unnoticed = [head for lean, head in heads if lean in self._unnoticed]
        travelling = (spell for spell in spells if spell.to or spell.held)
        moving = [(s.at(t).point, s.at(max(s.start, t - 0.2)).point, 0.45) for s in travelling]
        things = [
            self._thing(BACK, spell.at(t).then(*spell.cards[-1].pose))
            for spell in spells
            if spell.held and spell.cards[0].name == BACK and self._in_view(spell.at(t).point)
            if self._chance(0.8)
        ]
        waiting: list[_Cover] = []
        for spell in self._at_rest(spells):
            things += self._report(spell, t, [*hidden, *moving], unnoticed, waiting)
        return Observation(
            t,
            SIZE,
            self._lens.card_length * self._scale if things else None,
            tuple(things),
            tuple(self._arms(hands)),
            tuple(self._band(*cover) for cover in hidden),
            tuple(self._band(*cover) for cover in (*moving, *waiting)),
        )

    def _at_rest(self, spells: list[Spell]) -> list[Spell]:
        """What lies on the table, lowest first, with any print that passes for a thing."""
        lying = [spell for spell in spells if not spell.to and not spell.held]
        if lying != self._lying:
            self._lying, self._showing = lying, []
            for spell in lying:
                self._showing += self._print_of(spell) if spell.cards[0].name == BOARD else [spell]
            cards = [
                (spell, [spell.pose.then(*card.pose).point for card in spell.cards])
                for spell in self._showing
                if spell.cards[0].name in (*FACES, UNKNOWN, BACK)
            ]
            self._covered = {
                spell: min(
                    (math.dist(own[0], p) for _, over in cards[n + 1 :] for p in over), default=9
                )
                / self._scale
                for n, (spell, own) in enumerate(cards)
                if len(own) == 1
            }
        return self._showing

    def _print_of(self, mat: Spell) -> list[Spell]:
        if mat not in self._printed:
            card = mat.cards[0]
            self._printed[mat] = [
                Spell(
                    mat.start,
                    mat.end,
                    (card._replace(name=name),),
                    mat.pose.then(*self.timeline.on_board(at)),
                )
                for at, name in self._prints
            ]
        return self._printed[mat]

    def _look(self, spell: Spell) -> _Look:
        if spell not in self._looks:
            faults, name = self.faults, spell.cards[0].name
            flaw, phantom = 0.0, None
            if name in FACES:
                flaw = faults.card_illegible
                if self._chance(faults.phantom_die):
                    phantom = f"{THROWN}{self._rng.randint(1, 6)}"
                elif self._chance(faults.phantom_marker):
                    phantom = STANDING + self._rng.choice(["red", "yellow", "blue"])
            elif name.startswith((STANDING, FALLEN)):
                camouflaged = spell in self.timeline.camouflaged
                flaw = faults.marker_camouflaged if camouflaged else faults.marker_invisible
            points = [spell.pose.then(*card.pose).point for card in spell.cards]
            self._looks[spell] = _Look(
                points,
                self._chance(flaw),
                phantom,
                due=spell.start + SETTLE_S * (spell.start > 0.1),
            )
        return self._looks[spell]

    def _report(
        self,
        spell: Spell,
        t: float,
        covers: list[_Cover],
        unnoticed: list[_Cover],
        waiting: list[_Cover],
    ) -> Sequence[Thing]:
        look, name = self._look(spell), spell.cards[0].name
        if self._covered.get(spell, 9) < (HALF_COVERED if name in (UNKNOWN, BACK) else BURIED):
            return ()
        reach = (0.33 if name in FACES else 0.15) * self._scale

        def under(covers: list[_Cover]) -> bool:
            return any(
                distance_to_segment(p, a, b) < r + reach for a, b, r in covers for p in look.points
            )

        if name == BACK:
            return [self._thing(BACK, spell.pose)] * (
                bool(covers) and under(covers) and self._chance(0.5)
            )
        if (covers and under(covers)) or (unnoticed and under(unnoticed)):
            look.things, look.due = None, t + 0.1
            if not under(unnoticed):
                waiting += [(point, point, 0.01) for point in look.points]
            return ()
        if look.things is None and t < look.due:
            waiting += [(point, point, 0.01) for point in look.points]
            return ()
        if t >= look.due:
            # As the real watcher does, it reads a new piece twice.
            again = look.things is None and name not in FACES
            look.things, look.due = (
                self._read(spell, look),
                t + SECOND_LOOK_S if again else math.inf,
            )
        elif look.due == math.inf and self.look_again and self._wanted(look):
            look.due = t + SECOND_LOOK_S
        if self._chance(self.faults.dropout):
            look.blind_until = t + self._rng.uniform(0.1, 0.7)
        return () if t < look.blind_until else look.things or ()

    def _wanted(self, look: _Look) -> bool:
        reach = 0.6 * self._scale * self._lens.card_length
        places = self._pixels(look.points)
        return any(
            math.dist(middle(asked), at) < reach for asked in self.look_again for at in places
        )

    def _read(self, spell: Spell, look: _Look) -> tuple[Thing, ...]:
        things = []
        for card in spell.cards:
            pose = spell.pose.then(*card.pose)
            covered = card is not spell.cards[-1] or self._covered.get(spell, 9) < HALF_COVERED
            if self._in_view(pose.point) and (
                names := self._names(card.name, look.flawed, covered)
            ):
                things.append(self._thing(card.name, pose, names))
        if look.phantom:
            names = {look.phantom.split()[1]: self._rng.uniform(0.4, 0.72)}
            things.append(self._thing(look.phantom, spell.pose.then(0.1, 0.2), names))
        return tuple(things)

    def _names(self, name: str, flawed: bool, covered: bool) -> dict[str, float] | None:
        faults, rng, sure = self.faults, self._rng, self._rng.uniform(0.93, 1)
        if name.startswith(THROWN):
            value = name.removeprefix(THROWN)
            if self._chance(faults.die_misread):
                wrong, chance = (
                    rng.choice([n for n in "123456" if n != value]),
                    rng.uniform(0.4, 0.92),
                )
                return {wrong: chance, value: (1 - chance) * rng.random()}
            return None if self._chance(faults.die_missed) else {value: sure}
        if name.startswith((STANDING, FALLEN)):
            colour = name.split()[1]
            if self._chance(faults.marker_discoloured):
                return {rng.choice(SIMILAR_COLOURS[colour]): 0.6, colour: rng.uniform(0.05, 0.4)}
            return None if flawed or self._chance(faults.marker_missed) else {colour: sure}
        if self._chance(faults.card_missed):
            return None
        unread = flawed or self._chance(faults.covered_unread if covered else faults.card_unread)
        if name == UNKNOWN or (name == JOKER and self._wild == UNKNOWN):
            return {UNKNOWN: sure}
        if unread:  # the real reader seldom has no idea at all
            guesses = {rng.choice([name, *rng.sample(FACES, 1)]): rng.uniform(0.15, 0.5)}
            return guesses if self._chance(0.7) else {UNKNOWN: sure}
        if self._chance(faults.card_misnamed):
            return {rng.choice(FACES[:-1]): rng.uniform(0.6, 0.97)}
        return {name: sure}

    def _thing(self, name: str, pose: Pose, names: dict[str, float] | None = None) -> Thing:
        scale = self._scale
        pose = pose.then(*(self._rng.gauss(0, self.faults.jitter) for _ in "xya"))
        if name.startswith(THROWN):
            square = self._pixels(Pose(*pose.point).corners(*[DIE * scale] * 2))
            return Thing("die", square, names or {}, square)
        if name.startswith((STANDING, FALLEN)):
            outwards = 1 + LEAN * scale / HALF_WIDTH * name.startswith(STANDING)
            square = self._pixels(
                Pose(pose.x * outwards, pose.y * outwards).corners(*[MARKER * scale] * 2)
            )
            return Thing("marker", square, names or {}, square)
        extent = self._pixels(pose.corners(CARD_WIDTH * scale, scale))
        return Thing("card", extent, names or {BACK: 0.7}, extent, under_arm=name == BACK)

    @staticmethod
    def _in_view(point: Point) -> bool:
        return abs(point[0]) < HALF_WIDTH and abs(point[1]) < HALF_HEIGHT

    def _arms(self, hands: list[tuple[Reach, Pose]]) -> Iterator[Arm]:
        for reach, hand in hands:
            if self._in_view(hand.point) and not self._chance(self.faults.arm_missed):
                edge = self.timeline.style.seats[reach.player]
                cornered = HALF_WIDTH - abs(hand.x) < 1.5 and HALF_HEIGHT - abs(hand.y) < 1.2
                if cornered and self._chance(self.faults.wrong_edge):
                    edge = self._rng.choice(
                        ["left" if hand.x < 0 else "right", "top" if hand.y < 0 else "bottom"]
                    )
                box = hand.then(self._rng.gauss(0, 0.1), self._rng.gauss(FINGERS, 0.1))
                yield Arm(self._pixels(box.corners(1, 1.6)), edge)
