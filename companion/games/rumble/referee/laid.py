"""The cards that have been laid down face up, and whose each one looks to be."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from companion.engine.cards import WILD
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.naming import ENOUGH_READINGS
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.view import Sight
from companion.referee.seating import seatings
from vision.observation import SURE, Edge, Point, Thing

UNMOVED, SLID = 0.09, 0.3  # card lengths between readings of one card: of any name, of its own
ONE_MELD, HEAP = 0.6, 0.9
PICKED_UP_S, RESTED_S = 1.2, 0.35
# Nats that speak for an owner: the hand a card lies in, the meld, and the arm that brought it.
IN_HAND, IN_MELD, BROUGHT = 4.0, 2.5, 2.5
ARM_VOTE, CLEAR_LEAD = 0.7, 2.0  # in cards whose takers are known


@dataclass(eq=False)
class Laid:
    """One card in one place. `votes` says, for each player, how much it looks to be theirs."""

    place: Point
    first: float
    last: float
    edge: Edge | None
    readings: list[Thing] = field(default_factory=list)
    name: str = UNKNOWN
    missed_s: float = 0.0
    votes: tuple[float, ...] = ()
    company: int = 0  # the size of the hand that it lay in
    voted: float = -math.inf

    @property
    def owner(self) -> int | None:
        return self.votes.index(max(self.votes)) if any(self.votes) else None

    def read(self, card: Sight) -> bool:
        """Returns whether that has changed its name."""
        if card.thing in self.readings:
            return False
        self.readings.append(card.thing)
        self.place, was = card.place, self.name
        totals: dict[str, float] = {}
        for reading in self.readings[-ENOUGH_READINGS:]:
            for name, chance in reading.names.items():
                totals[name] = totals.get(name, 0) + chance * (name != UNKNOWN)
        (name, best), (_, second), *_ = sorted(
            [*totals.items(), (UNKNOWN, 0), (UNKNOWN, 0)], key=lambda each: -each[1]
        )
        self.name = name if best - second >= SURE / 2 and best >= SURE else UNKNOWN
        return self.name != was


class LaidCards:
    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self.lying: list[Laid] = []
        self.gone: list[Laid] = []  # shown and picked up again
        self.changed = -math.inf
        self._seen: list[Laid] = []
        self._loose: list[Sight] = []

    def see(self) -> None:
        view, loose = self._senses.view, self._senses.spaces.loose
        if loose != self._loose:
            self._loose, self._seen = loose, []
            for card in loose:
                laid = self._same(card)
                if laid.read(card):
                    self.changed = view.time
                self._seen.append(laid)
        for laid in self._seen:
            laid.last, laid.missed_s = view.time, 0.0
        for laid in [laid for laid in self.lying if laid.last < view.time]:
            laid.missed_s += view.step * view.clear(laid.place)
            if laid.missed_s > PICKED_UP_S:
                self.lying.remove(laid)
                self.gone += [laid] * (laid.last - laid.first >= RESTED_S)

    def _same(self, card: Sight) -> Laid:
        def gap(laid: Laid) -> float:
            return math.dist(laid.place, card.place) / (SLID if laid.name == card.name else UNMOVED)

        nearest = min(
            (laid for laid in self.lying if laid not in self._seen), key=gap, default=None
        )
        if nearest and gap(nearest) < 1:
            return nearest
        t = self._senses.view.time
        self.lying.append(Laid(card.place, t, t, self._senses.bringer(card.place, t)))
        return self.lying[-1]

    def in_hands(self, on_board: Collection[str]) -> list[Laid]:
        """The cards at rest that are no part of a heap swept up from the board."""
        rested = [laid for laid in self.lying if laid.last - laid.first >= RESTED_S]
        swept = [
            laid for laid in rested if laid.name in on_board and laid.name not in (UNKNOWN, WILD)
        ]
        return [
            laid
            for laid in rested
            if sum(math.dist(laid.place, other.place) < HEAP for other in swept) < 2
        ]

    def vote(self, cards: Sequence[Laid], taker: Callable[[str], int | None]) -> None:
        """Sort cards into hands, and give each hand to whoever took or brought most of it."""
        senses, players = self._senses, len(self._senses.setup.seats)
        things = {replace(laid.readings[-1], covered_by=()): laid for laid in cards}
        seen = replace(senses.view.seen, things=tuple(things), card_length=senses.view.unit)
        hands = next((hands for hands in seatings(seen) if len(hands) <= players), [])

        def lead(group: Sequence[Laid], laid: Laid) -> list[float]:
            """How clearly the rest of a group is one player's."""
            others = [other for other in group if other is not laid]
            takers = Counter(taker(other.name) for other in others)
            arms = Counter(p for other in others for p in senses.sitting_at(other.edge))
            totals = [takers[p] + ARM_VOTE * arms[p] for p in range(players)]
            second = sorted([0.0, *totals])[-2]
            return [min(1, max(0, total - second) / CLEAR_LEAD) for total in totals]

        for hand in hands:
            group = [things[thing] for thing in hand.cards]
            for laid in (laid for laid in group if laid.company <= len(group)):
                meld = [other for other in cards if math.dist(other.place, laid.place) < ONE_MELD]
                leads = zip(lead(group, laid), lead(meld, laid), strict=True)
                laid.company, laid.voted = len(group), senses.view.time
                laid.votes = tuple(
                    IN_HAND * in_hand
                    + IN_MELD * in_meld
                    + BROUGHT * (p in senses.sitting_at(laid.edge))
                    for p, (in_hand, in_meld) in enumerate(leads)
                )
