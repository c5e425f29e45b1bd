"""What a marker in a new place means: the roll, the space, the card, and how sure all that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.dice import POSSIBLE, Throw
from companion.games.rumble.referee.markers import Stand, Stay
from companion.games.rumble.referee.record import DOUBTFUL, GUESS, SURE, Record
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.spaces import Shows
from companion.games.rumble.rules.board import ROLLS, Space
from companion.games.rumble.rules.plays import Move
from companion.referee.places import CLOCKWISE

LAG_S = 0.5  # from a marker's coming to rest to its being seen
LATE_DIE_S = 1.6  # a die under the mover's arm is first seen so long after the move
STALE_DIE_S = 2.5  # a die that went so long before the move may have been thrown again
SAME_REACH_S = 2.5  # between a marker's landing and the taking of another card
USUAL_TURN_S, TWO_TURNS = 6.0, 1.55
PLAIN_MARKER = 0.75
UNDER_THE_HAND, LEAD = 0.7, 0.4  # card lengths


@dataclass(eq=False)
class Landing:
    """A move. `guesses` are the spaces it may have ended on, if the marker could not be seen."""

    player: int
    origin: Stand
    to: Space
    t: float
    took: Space | None = None
    roll: int | None = None
    throw: Throw | None = None
    stay: Stay | None = None
    confidence: float = SURE
    guesses: tuple[Space, ...] = ()

    @property
    def play(self) -> Move:
        card, elsewhere = UNKNOWN if self.took else None, self.took != self.to
        return Move(self.player, self.to, self.roll, card, self.took if elsewhere else None)


class Reader:
    """Reads the table against the game. It decides nothing and writes nothing."""

    def __init__(self, senses: Senses, record: Record) -> None:
        self._senses, self._record = senses, record
        self._board = record.setup.board
        self._reaches: dict[tuple[int, Stand], dict[int, frozenset[Space]]] = {}

    def reach(self, player: int, origin: Stand, roll: int | None = None) -> frozenset[Space]:
        """Where a roll, or any roll, can take a marker."""
        if (player, origin) not in self._reaches:
            colour = self._senses.markers.colours[player]
            by_roll = {n: self._board.landings(colour, origin, n) for n in ROLLS}
            self._reaches[player, origin] = by_roll | {0: frozenset().union(*by_roll.values())}
        return self._reaches[player, origin][roll or 0]

    def legal(self, landing: Landing) -> bool:
        return landing.to in self.reach(landing.player, landing.origin, landing.roll)

    def last_play(self) -> float:
        return max((e.entry.t for e in self._record.events("move", "pass")), default=-math.inf)

    def pace(self) -> float:
        """How long a turn takes at this table."""
        times = [event.entry.t for event in self._record.events("move")]
        return median([USUAL_TURN_S, *(later - t for t, later in pairwise(times))])

    def throws(self, t: float) -> list[Throw]:
        """Those that a move at a time may have used."""
        return self._senses.dice.fresh(self.last_play() - LAG_S, t + LATE_DIE_S)

    def read_die(self, landing: Landing) -> None:
        """A die that disagrees with the move counts only if it was read well."""
        throws = self.throws(landing.t)
        rolls = [n for n in ROLLS if landing.to in self.reach(landing.player, landing.origin, n)]
        landing.throw = landing.roll = None
        before = [each for each in throws if each.first <= landing.t + 2 * LAG_S]
        # Of several throws the last one counts, but an overlapping one may be the real die.
        final = max(before, key=lambda each: (each.last, each.confidence), default=None)
        if not final:
            since = self.last_play() + LAG_S
            throws = self._senses.dice.fresh(since, landing.t + LATE_DIE_S, faint=True)
        for throw in sorted(throws, key=lambda each: -each.confidence):
            roll = max(rolls, key=throw.chances.__getitem__, default=None)
            current = not final or throw.last >= min(final.first, landing.t)
            if roll and throw.chances[roll] >= POSSIBLE and current:
                landing.throw, landing.roll = throw, roll
                return
        if final and final.last >= landing.t - STALE_DIE_S:
            landing.throw, landing.roll = final, final.value

    def landing(self, stay: Stay, gone: Sequence[Space], origins: Sequence[Stand]) -> Landing:
        """The fairest reading of a stay. `gone` are the cards that nothing accounts for yet."""
        cards, spots = self._record.round.cards, self._senses.spaces.spots
        readings = []
        for origin in origins:
            for to in filter(None, stay.spaces):
                spot = spots[to]
                seen_late = to in gone and 0 < stay.first - spot.since < SAME_REACH_S
                t = spot.since if seen_late else stay.first
                landing = Landing(stay.player, origin, to, t - LAG_S, stay=stay)
                if to in cards and (spot.shows is Shows.NOTHING or spot.had_card < stay.first):
                    landing.took = to
                self.read_die(landing)
                readings.append(landing)
        best = min(readings, key=lambda r: (r.to not in gone, self.left(r) + (not self.legal(r))))
        if self.left(best):
            near = [at for at in gone if abs(spots[at].since - stay.first) < SAME_REACH_S]
            near = [at for at in near if spots[at].had_card < stay.first + LAG_S]
            best.took = min(near, key=lambda at: math.dist(at, best.to), default=None)
        return best

    def left(self, landing: Landing) -> bool:
        """Whether the card landed on was not taken."""
        return landing.to in self._record.round.cards and landing.took != landing.to

    def beyond_doubt(self, landing: Landing) -> bool:
        """Whether all that a foul in this move would rest on was plainly seen."""
        senses, stay, player = self._senses, landing.stay, landing.player
        if not stay or stay.likeness < PLAIN_MARKER or not (landing.throw or landing.took):
            return False
        if self.left(landing) and not self.legal(landing):
            return False  # two fouls in one move are more likely one misreading
        if len(stay.spaces) > 1 and landing.took != landing.to:
            return False
        if not self.legal(landing):
            left_at = senses.markers.last_seen(player, landing.origin)
            unwatched = left_at < self.last_play() and self.room_for_a_move(landing)
            if unwatched or left_at < self.last_play() - self.pace():
                return False
            reachable = landing.to in self.reach(player, landing.origin)
            if reachable and not (landing.throw and senses.dice.certain(landing.throw)):
                return False
        spot = senses.spaces.spots[landing.to]
        return not self.left(landing) or min(spot.had_card, stay.last) > stay.first + 2 * LAG_S

    def at_home(self, player: int, since: float) -> bool:
        """Whether a marker has been seen where the game has it, after a time."""
        return self._senses.markers.last_seen(player, self._record.round.markers[player]) > since

    def spare_throws(self, landing: Landing) -> list[Throw]:
        """Throws since the last play that came and went before this move's own."""
        own = landing.throw.first if landing.throw else landing.t - STALE_DIE_S
        return [each for each in self.throws(landing.t) if each.last < own]

    def room_for_a_move(self, landing: Landing) -> bool:
        """Whether another move may have been made, unseen, just before this one."""
        gap = landing.t - self.last_play()
        return bool(self.spare_throws(landing)) or TWO_TURNS * self.pace() < gap < math.inf

    def unseen_move(
        self, player: int, throw: Throw | None, until: float, among: Sequence[Space] = ()
    ) -> Landing | None:
        """A marker on its own colour can be invisible: it went to an empty space, but which?"""
        now, senses = self._record.round, self._senses
        origin = now.markers[player]
        empty = {at for at in among or self._board.spaces if at not in now.cards}
        roll = throw.value if throw and empty & self.reach(player, origin, throw.value) else None
        if not (spaces := empty & self.reach(player, origin, roll)):
            return None
        since = max(self.last_play(), until - 2 * self.pace())
        began = throw.first if throw else since + 1
        paths = (senses.arms.path(edge, began, until - 1) for edge in CLOCKWISE)
        stops = [b for path in paths for a, b in pairwise(path) if math.dist(a, b) < LEAD]

        def gap(at: Space) -> float:
            return min(
                (math.dist(senses.grid.places[at], stop) for stop in stops), default=math.inf
            )

        best, *others = sorted(spaces, key=lambda at: (gap(at), at))
        pointed = gap(best) < UNDER_THE_HAND and all(gap(at) > gap(best) + LEAD for at in others)
        t = min(throw.first + LATE_DIE_S, until - LAG_S) if throw else (since + until) / 2
        confidence = DOUBTFUL if pointed or not others else GUESS
        guesses = (best, *others)
        return Landing(player, origin, best, t, None, roll, throw, None, confidence, guesses)
