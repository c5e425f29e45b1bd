"""What a marker in a new place means: the roll, the space, the card, and how sure all that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.confidence import GUESSED, INFERRED
from companion.games.rumble.referee.die_tracks import DIE_TRACKING, DieTrack
from companion.games.rumble.referee.marker_tracks import MarkerTrack, Position
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.space_tracks import Shows
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.rules.board import ROLLS, Space
from companion.games.rumble.rules.plays import Move
from companion.referee.confidence import PLAINLY_SEEN
from companion.referee.places import CLOCKWISE


@dataclass(frozen=True)
class MoveSettings:
    lag_s: float = 0.5  # from a marker's coming to rest to its being seen
    late_die_s: float = 1.6  # a die under the mover's arm is first seen so long after the move
    stale_die_s: float = 2.5  # a die that went so long before the move may have been thrown again
    same_reach_s: float = 2.5  # between a marker's landing and the taking of a card
    usual_turn_s: float = 6.0  # until this table's own pace is known
    two_turns: float = 1.55  # times the pace: a longer wait has room for a move that was missed
    # For placing an unseen marker by where a hand stopped, in card lengths:
    hand_stopped: float = 0.4  # the most that a hand at rest moves between observations
    under_the_hand: float = 0.7  # from that stop to the space
    clear_lead: float = 0.4  # by which every other space must be further


MOVES = MoveSettings()


@dataclass(eq=False)
class MoveHypothesis:
    """A move that may have been made at time `t`, with the tracks that are its evidence."""

    player: int
    origin: Position
    to: Space
    t: float
    took: Space | None = None  # the space whose card went with it
    roll: int | None = None
    throw: DieTrack | None = None
    marker: MarkerTrack | None = None
    confidence: float = PLAINLY_SEEN
    guesses: tuple[Space, ...] = ()  # where it may have ended, if the marker could not be seen
    against_die: bool = False  # some roll would allow it, but not the one that was read

    @property
    def play(self) -> Move:
        card, elsewhere = UNKNOWN if self.took else None, self.took != self.to
        return Move(self.player, self.to, self.roll, card, self.took if elsewhere else None)

    @property
    def may_be_a_nudge(self) -> bool:
        """Whether it ends on or next to the space that it began on."""
        return self.origin is not None and math.dist(self.origin, self.to) < 2


class MoveReader:
    """Makes and tests hypotheses about moves, from the tracks and the game. It writes nothing."""

    def __init__(self, tracks: RumbleTracks, log: RoundLog) -> None:
        self._tracks, self._log = tracks, log
        self._board = log.setup.board
        self._reaches: dict[tuple[int, Position], dict[int, frozenset[Space]]] = {}

    def reach(self, player: int, origin: Position, roll: int | None = None) -> frozenset[Space]:
        """The spaces that a roll can take a marker to; with None, any roll."""
        if (player, origin) not in self._reaches:
            colour = self._tracks.markers.colours[player]
            by_roll = {n: self._board.landings(colour, origin, n) for n in ROLLS}
            self._reaches[player, origin] = by_roll | {0: frozenset().union(*by_roll.values())}
        return self._reaches[player, origin][roll or 0]

    def legal(self, move: MoveHypothesis) -> bool:
        """Whether a move's distance fits its roll."""
        return move.to in self.reach(move.player, move.origin, move.roll)

    def card_left(self, move: MoveHypothesis) -> bool:
        """Whether the card landed on was not taken."""
        return move.to in self._log.state.cards and move.took != move.to

    def pace(self) -> float:
        """The median length of a turn at this table, in seconds."""
        times = [event.entry.t for event in self._log.events("move")]
        return median([MOVES.usual_turn_s, *(later - t for t, later in pairwise(times))])

    def throws(self, t: float) -> list[DieTrack]:
        """The throws that a move at a time may have used."""
        return self._tracks.dice.unused(self._log.last_play() - MOVES.lag_s, t + MOVES.late_die_s)

    def read_die(self, move: MoveHypothesis) -> None:
        """Set a move's throw and roll. A die that disagrees with it counts only if legible."""
        throws = self.throws(move.t)
        rolls = [n for n in ROLLS if move.to in self.reach(move.player, move.origin, n)]
        move.throw = move.roll = None
        before = [each for each in throws if each.first <= move.t + 2 * MOVES.lag_s]
        # Of several throws the last one counts, but an overlapping one may be the real die.
        final = max(before, key=lambda each: (each.last, each.confidence), default=None)
        if not final:
            since = self._log.last_play() + MOVES.lag_s
            throws = self._tracks.dice.unused(since, move.t + MOVES.late_die_s, faint=True)
        for throw in sorted(throws, key=lambda each: -each.confidence):
            roll = max(rolls, key=throw.chances.__getitem__, default=None)
            current = not final or throw.last >= min(final.first, move.t)
            if roll and throw.chances[roll] >= DIE_TRACKING.possible and current:
                move.throw, move.roll = throw, roll
                return
        if final and final.last >= move.t - MOVES.stale_die_s:
            move.throw, move.roll = final, final.value

    def fairest_move(
        self, marker: MarkerTrack, gone: Sequence[Space], origins: Sequence[Position]
    ) -> MoveHypothesis:
        """The move with the fewest fouls that brings a marker from one of `origins` to its track.

        `gone` are the spaces whose cards have gone, and that no move accounts for yet.
        """
        spaces = self._tracks.spaces
        moves = [
            self._hypothesis(marker, origin, to, to in gone)
            for origin in origins
            for to in filter(None, marker.spaces)
        ]
        best = min(moves, key=lambda m: (m.to not in gone, self.card_left(m) + (not self.legal(m))))
        if self.card_left(best):  # another card may have been taken in its stead
            near = [at for at in gone if abs(spaces[at].since - marker.first) < MOVES.same_reach_s]
            near = [at for at in near if spaces[at].had_card < marker.first + MOVES.lag_s]
            best.took = min(near, key=lambda at: math.dist(at, best.to), default=None)
        return best

    def _hypothesis(
        self, marker: MarkerTrack, origin: Position, to: Space, card_gone: bool
    ) -> MoveHypothesis:
        space = self._tracks.spaces[to]
        seen_late = card_gone and 0 < marker.first - space.since < MOVES.same_reach_s
        # A hand that came after the card had gone is the one that brought the marker.
        place, after = self._tracks.grid.places[to], space.since + MOVES.lag_s
        brought_later = seen_late and self._tracks.arms.visits(place, after, marker.first)
        t = space.since if seen_late and not brought_later else marker.first
        move = MoveHypothesis(marker.player, origin, to, t - MOVES.lag_s, marker=marker)
        unseen_since = space.shows is Shows.NOTHING or space.had_card < marker.first
        if to in self._log.state.cards and unseen_since:
            move.took = to
        self.read_die(move)
        return move

    def beyond_doubt(self, move: MoveHypothesis) -> bool:
        """Whether the marker and the cards that a foul would rest on were plainly seen."""
        marker, legal, card_left = move.marker, self.legal(move), self.card_left(move)
        if not marker or not marker.plain or not (move.throw or move.took):
            return False
        if card_left and not legal:
            return False  # two fouls in one move are more likely one misreading
        if len(marker.spaces) > 1 and move.took != move.to:
            return False
        if not legal:
            return self._distance_beyond_doubt(move)
        both_seen_until = min(self._tracks.spaces[move.to].had_card, marker.last)
        return not card_left or both_seen_until > marker.first + 2 * MOVES.lag_s

    def _distance_beyond_doubt(self, move: MoveHypothesis) -> bool:
        """Whether the marker was lately seen at its origin."""
        set_out = self._tracks.markers.last_seen(move.player, move.origin)
        last_play = self._log.last_play()
        unwatched = set_out < last_play and self.room_for_a_move(move)
        return not unwatched and set_out >= last_play - self.pace()

    def at_home(self, player: int, since: float) -> bool:
        """Whether a marker has been seen where the game has it, after a time."""
        return self._tracks.markers.last_seen(player, self._log.state.markers[player]) > since

    def spare_throws(self, move: MoveHypothesis) -> list[DieTrack]:
        """Throws since the last play that came and went before this move's own."""
        own = move.throw.first if move.throw else move.t - MOVES.stale_die_s
        return [each for each in self.throws(move.t) if each.last < own]

    def room_for_a_move(self, move: MoveHypothesis) -> bool:
        """Whether another move may have been made, unseen, just before this one."""
        gap = move.t - self._log.last_play()
        return bool(self.spare_throws(move)) or MOVES.two_turns * self.pace() < gap < math.inf

    def unseen_move(
        self, player: int, throw: DieTrack | None, until: float, among: Sequence[Space] = ()
    ) -> MoveHypothesis | None:
        """The likeliest move to an empty space before a time; one of `among`, if those are given.

        A marker on a space of its own colour can be invisible, and no card goes to give it away.
        """
        state = self._log.state
        origin = state.markers[player]
        empty = {at for at in among or self._board.spaces if at not in state.cards}
        roll = throw.value if throw and empty & self.reach(player, origin, throw.value) else None
        if not (spaces := empty & self.reach(player, origin, roll)):
            return None
        since = max(self._log.last_play(), until - 2 * self.pace())
        gaps = self._gaps_to_hands(spaces, throw.first if throw else since + 1, until - 1)
        best, *others = guesses = tuple(sorted(spaces, key=lambda at: (gaps[at], at)))
        clear = all(gaps[at] > gaps[best] + MOVES.clear_lead for at in others)
        pointed_out = gaps[best] < MOVES.under_the_hand and clear
        if throw:
            t = min(throw.first + MOVES.late_die_s, until - MOVES.lag_s)
        else:
            t = (since + until) / 2
        confidence = INFERRED if pointed_out or not others else GUESSED
        return MoveHypothesis(player, origin, best, t, None, roll, throw, None, confidence, guesses)

    def _gaps_to_hands(self, spaces: set[Space], since: float, until: float) -> dict[Space, float]:
        """The card lengths from each space to the nearest place where a hand stopped."""
        paths = (self._tracks.arms.path(edge, since, until) for edge in CLOCKWISE)
        steps = (step for path in paths for step in pairwise(path))
        stops = [end for start, end in steps if math.dist(start, end) < MOVES.hand_stopped]
        places = self._tracks.grid.places
        return {
            at: min((math.dist(places[at], stop) for stop in stops), default=math.inf)
            for at in spaces
        }
