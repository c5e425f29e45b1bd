"""Tracks the cards that are laid down face up, and scores whose each one looks to be."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from companion.engine.cards import WILD
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.naming import BOARD_NAMING
from companion.games.rumble.referee.readings import Reading
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.seating import seatings
from vision.observation import SURE, Edge, Point, Thing

TakerOf = Callable[[str], int | None]  # from a card's name to the player who is known to have it


@dataclass(frozen=True)
class LaidCardSettings:
    """Lengths are in card lengths."""

    unmoved: float = 0.09  # between two readings of one card, whatever their names
    slid: float = 0.3  # the same, if the names agree
    one_meld: float = 0.6
    one_heap: float = 0.9
    rested_s: float = 0.35  # a card that is seen for less was only passing
    picked_up_s: float = 1.2  # unseen in plain sight for so long, it has gone
    # Nats that speak for an owner:
    in_hand_vote: float = 4.0  # the card lies in their hand
    in_meld_vote: float = 2.5  # in their meld
    brought_vote: float = 2.5  # an arm from their edge put it down
    # Whose a hand or meld is, counted in cards with known takers:
    arm_weight: float = 0.7  # what a card counts for that a player's arm put down
    clear_lead: float = 2.0  # the lead over the next player that gives the full vote


LAID_CARDS = LaidCardSettings()


@dataclass(eq=False)
class LaidCardTrack:
    """One face-up card that lay in one place from time `first` to `last`."""

    place: Point
    first: float
    last: float
    edge: Edge | None  # of the arm that put it down
    readings: list[Thing] = field(default_factory=list)
    name: str = UNKNOWN
    missed_s: float = 0.0  # for how long its place has been visible without it
    votes: tuple[float, ...] = ()  # for each player, the nats that speak for its being theirs
    hand_size: int = 0  # of the largest hand that it has lain in
    voted: float = -math.inf  # when the votes were counted

    @property
    def owner(self) -> int | None:
        return self.votes.index(max(self.votes)) if any(self.votes) else None

    @property
    def lasted(self) -> float:
        return self.last - self.first

    @property
    def rested(self) -> bool:
        return self.lasted >= LAID_CARDS.rested_s

    def read(self, card: Reading) -> bool:
        """Keep a reading, and name the card from the last few. Returns whether the name changed."""
        if card.thing in self.readings:
            return False
        self.readings.append(card.thing)
        self.place, was = card.place, self.name
        totals: dict[str, float] = {}
        for reading in self.readings[-BOARD_NAMING.enough_readings :]:
            for name, chance in reading.names.items():
                totals[name] = totals.get(name, 0) + chance * (name != UNKNOWN)
        (name, best), (_, second), *_ = sorted(
            [*totals.items(), (UNKNOWN, 0), (UNKNOWN, 0)], key=lambda each: -each[1]
        )
        self.name = name if best - second >= SURE / 2 and best >= SURE else UNKNOWN
        return self.name != was


class LaidCardTracks:
    """Follows the cards that `SpaceTracks` finds loose."""

    def __init__(self, tracks: RumbleTracks) -> None:
        self._tracks = tracks
        self.lying: list[LaidCardTrack] = []
        self.gone: list[LaidCardTrack] = []  # shown and picked up again
        self.changed = -math.inf  # when a card was last given a new name
        self._in_frame: list[LaidCardTrack] = []
        self._loose: list[Reading] = []

    def see(self) -> None:
        frame, loose = self._tracks.frame, self._tracks.spaces.loose
        if loose != self._loose:
            self._loose, self._in_frame = loose, []
            for reading in loose:
                card = self._match(reading)
                if card.read(reading):
                    self.changed = frame.time
                self._in_frame.append(card)
        for card in self._in_frame:
            card.last, card.missed_s = frame.time, 0.0
        for card in [card for card in self.lying if card.last < frame.time]:
            card.missed_s += frame.step * frame.visible(card.place)
            if card.missed_s > LAID_CARDS.picked_up_s:
                self.lying.remove(card)
                if card.rested:
                    self.gone.append(card)

    def _match(self, reading: Reading) -> LaidCardTrack:
        """The track that a reading continues, or else a new one."""

        def gap(card: LaidCardTrack) -> float:
            reach = LAID_CARDS.slid if card.name == reading.name else LAID_CARDS.unmoved
            return math.dist(card.place, reading.place) / reach

        unmatched = (card for card in self.lying if card not in self._in_frame)
        if (nearest := min(unmatched, key=gap, default=None)) and gap(nearest) < 1:
            return nearest
        t = self._tracks.frame.time
        edge = self._tracks.brought_from(reading.place, t)
        self.lying.append(LaidCardTrack(reading.place, t, t, edge))
        return self.lying[-1]

    def in_hands(self, on_board: Collection[str]) -> list[LaidCardTrack]:
        """The cards at rest, less any heap swept up from the board, whose names are `on_board`."""
        rested = [card for card in self.lying if card.rested]
        swept = [c for c in rested if c.name in on_board and c.name not in (UNKNOWN, WILD)]
        return [
            card
            for card in rested
            if sum(math.dist(card.place, other.place) < LAID_CARDS.one_heap for other in swept) < 2
        ]

    def vote(self, cards: Sequence[LaidCardTrack], taker: TakerOf) -> None:
        """Sort cards into hands, and set their votes by who took or brought their neighbours."""
        tracks, frame = self._tracks, self._tracks.frame
        things = {replace(card.readings[-1], covered_by=()): card for card in cards}
        seen = replace(frame.seen, things=tuple(things), card_length=frame.card_length)
        hands = next((each for each in seatings(seen) if len(each) <= len(tracks.setup.seats)), [])
        for hand in hands:
            group = [things[thing] for thing in hand.cards]
            for card in (card for card in group if card.hand_size <= len(group)):
                meld = [c for c in cards if math.dist(c.place, card.place) < LAID_CARDS.one_meld]
                in_hand, in_meld = (self._leads(each, card, taker) for each in (group, meld))
                card.hand_size, card.voted = len(group), frame.time
                card.votes = tuple(
                    LAID_CARDS.in_hand_vote * in_hand[player]
                    + LAID_CARDS.in_meld_vote * in_meld[player]
                    + LAID_CARDS.brought_vote * (player in tracks.sitting_at(card.edge))
                    for player in tracks.setup.seats
                )

    def _leads(
        self, group: Sequence[LaidCardTrack], card: LaidCardTrack, taker: TakerOf
    ) -> list[float]:
        """For each player, how clearly the other cards of a group are theirs, from 0 to 1."""
        others = [other for other in group if other is not card]
        takers = Counter(taker(other.name) for other in others)
        arms = Counter(p for other in others for p in self._tracks.sitting_at(other.edge))
        totals = [takers[p] + LAID_CARDS.arm_weight * arms[p] for p in self._tracks.setup.seats]
        second = sorted([0.0, *totals])[-2]
        return [min(1, max(0, total - second) / LAID_CARDS.clear_lead) for total in totals]
