"""Changes on the board that are not yet in the game, and when one can be entered as a move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from companion.games.rumble.referee.marker_tracks import MARKER_TRACKING, MarkerTrack, Position
from companion.games.rumble.referee.move_log import MoveLog
from companion.games.rumble.referee.moves import MOVES, MoveHypothesis, MoveReader
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.space_tracks import Shows
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.rules.board import Space
from vision.observation import Point

UPHEAVAL_CARDS = 3  # so many gone at once is a head, a sweep or a gap in watching: not a turn


@dataclass(frozen=True)
class MoveWaitSettings:
    """How long the table must stand as it is before a move is entered."""

    fair_s: float = 0.15
    no_die_s: float = 0.35  # a fair move to an empty space, with no throw seen
    checked_s: float = 1.5  # a move that rests on less: time for a second reading
    faded_s: float = 2.25  # a space that shows something, but no longer its card
    illegible_s: float = 6.0  # a card that was never read, and may or may not have gone
    pausing_s: float = 12.0  # a marker that may only be pausing while its owner counts or thinks


MOVE_WAIT = MoveWaitSettings()


@dataclass(frozen=True)
class _MoveEvidence:
    """All that decides whether a move is entered yet."""

    move: MoveHypothesis
    marker: MarkerTrack
    out_of_turn: bool
    wrong_distance: bool
    card_left: bool
    thrown: bool  # a die came before it
    taken: bool  # its card has been seen to be gone
    overtaken: bool  # play has gone on since

    @property
    def fouls(self) -> int:
        return self.out_of_turn + self.wrong_distance + self.card_left

    @property
    def over(self) -> bool:
        """Whether the turn is plainly over, whatever else is in doubt."""
        return self.taken and self.overtaken


class PendingMoves:
    """Finds the next move. `to_reread` gathers the places where another reading would help."""

    def __init__(
        self, tracks: RumbleTracks, log: RoundLog, reader: MoveReader, entered: MoveLog
    ) -> None:
        self._tracks, self._log, self._reader, self._entered = tracks, log, reader, entered
        self.to_reread: list[Point] = []
        self.upheaval = False  # too many cards have gone for one turn

    @property
    def heaped(self) -> bool:
        """Whether cards lie about that should not, as when the board is being swept."""
        return len(self._tracks.spaces.loose) >= UPHEAVAL_CARDS and not self._log.setup.face_up

    def gone(self) -> list[Space]:
        """The spaces whose cards have gone since the last play, and that no move has taken."""
        spaces = self._tracks.spaces
        gone = spaces.emptied(self._log.state.cards, self._log.last_play() + MOVES.lag_s)
        return [at for at in gone if spaces[at].since != self._entered.emptied_at.get(at)]

    def _faded(self) -> list[Space]:
        """The spaces whose cards could be read and now cannot: perhaps only the print is left."""
        since, spaces = self._log.last_play() + MOVES.lag_s, self._tracks.spaces
        vague = (at for at in self._log.state.cards if spaces[at].shows is Shows.SOMETHING)
        return [at for at in vague if spaces[at].since > since and spaces[at].ever_had_card]

    def arrivals(self) -> list[MarkerTrack]:
        """The unexplained markers that stand where the game does not have them."""
        return self._tracks.markers.arrivals(self._log.state.markers)

    def _origins(self, marker: MarkerTrack) -> list[Position]:
        """Where a marker may have come from: its home, a guess's other spaces, or a later stop."""
        player, own = marker.player, self._entered.last_of(marker.player)
        home = self._log.state.markers[player]
        left = self._tracks.markers.last_seen(player, home)
        stops = (
            other.spaces[0]
            for other in self._tracks.markers.tracks.values()
            if other.player == player and other.explained and left < other.last < marker.first
        )
        return [home, *(own.guesses if own else ()), *filter(None, stops)]

    def next_move(self, settled: float) -> MoveHypothesis | None:
        """The next move that can be entered. Whatever happened before time `settled` is over."""
        gone = self.gone()
        self.upheaval = len(gone) >= UPHEAVAL_CARDS
        markers, unclaimed = self._candidates(gone)
        for marker in markers:
            cards = [*unclaimed, *marker.among(gone)]
            move = self._reader.fairest_move(marker, cards, self._origins(marker))
            later = max([settled, *self._later_plays(move, marker, markers, gone)])
            evidence = _MoveEvidence(
                move,
                marker,
                out_of_turn=move.player != self._log.state.turn,
                wrong_distance=not self._reader.legal(move),
                card_left=self._reader.card_left(move),
                thrown=bool(move.throw and move.throw.first < marker.first + MOVES.late_die_s),
                taken=move.took in gone,
                overtaken=later > marker.first + MOVES.lag_s,
            )
            if self._ready(evidence):
                return move
        return None

    def _candidates(self, gone: list[Space]) -> tuple[list[MarkerTrack], list[Space]]:
        """The markers that may have moved, in order, and the gone cards that none is seen on."""
        turn, players = self._log.state.turn, len(self._log.state.markers)
        markers = [each for each in self.arrivals() if each.spaces[0] and self._real(each, gone)]
        stood_on = {at for marker in markers for at in marker.spaces}
        unclaimed = [at for at in gone if at not in stood_on]
        if not self.upheaval:
            faded = [at for at in self._faded() if at not in stood_on]
            markers += filter(None, map(self._unseen_taker, [*unclaimed, *faded]))
            self.to_reread += [self._tracks.grid.places[at] for at in (*gone, *faded)]
        if all(marker.player != turn for marker in markers):
            self._look_for(turn)
        markers.sort(key=lambda marker: (marker.first, (marker.player - turn) % players))
        return markers, unclaimed

    def _later_plays(
        self,
        move: MoveHypothesis,
        marker: MarkerTrack,
        markers: Sequence[MarkerTrack],
        gone: Sequence[Space],
    ) -> list[float]:
        """The times of whatever may be the start of another turn."""
        throws = self._tracks.dice.unused(marker.first + MOVES.late_die_s, math.inf)
        times = [throw.first for throw in throws]
        times += [m.first for m in markers if m.player != marker.player and m.among(gone)]
        if self._log.setup.solitaire and move.throw and move.throw.picked_up:
            times.append(move.throw.last)
        return times

    def _real(self, marker: MarkerTrack, gone: Sequence[Space]) -> bool:
        """Whether to believe a track. A pip can pass for a marker, and one colour for another."""
        state, taken = self._log.state, bool(marker.among(gone))
        if state.markers[marker.player] and self._reader.at_home(marker.player, marker.first):
            return taken and marker.player == state.turn
        if marker.plain:
            return True
        if marker.lasted < MOVE_WAIT.checked_s:
            self.to_reread.append(self._tracks.markers.place(marker.player, marker.spaces[0]))
            return False
        return marker.player == state.turn and (taken or marker.spaces[0] not in state.cards)

    def _look_for(self, player: int) -> None:
        """Ask for new readings of wherever a marker that has left its home may be."""
        tracks, home = self._tracks, self._log.state.markers[player]
        marker = tracks.markers.tracks.get((player, home))
        overdue = tracks.frame.time - 2 * MOVE_WAIT.checked_s
        throws = tracks.dice.unused(self._log.last_play(), overdue)
        if marker and marker.missed_s:
            self.to_reread.append(tracks.markers.place(player, home))
        if throws and (not marker or marker.missed_s > MARKER_TRACKING.left_s):
            spaces = self._reader.reach(player, home, throws[-1].value)
            self.to_reread += [tracks.grid.places[at] for at in sorted(spaces)]

    def _unseen_taker(self, at: Space) -> MarkerTrack | None:
        """An inferred track for the marker that took a card, though none is seen in its place."""
        state, space = self._log.state, self._tracks.spaces[at]
        empty = space.shows is Shows.NOTHING
        wait = MOVE_WAIT.checked_s if empty else MOVE_WAIT.faded_s
        if not space.readings or space.lasted < wait:
            return None
        long_gone = space.lasted >= 2 * MOVE_WAIT.checked_s
        rolls: list[int | None] = [throw.value for throw in self._reader.throws(space.since)]
        if not rolls and (self._tracks.dice.idle(space.since) or not long_gone):
            return None
        # A fair move is likeliest, then one out of turn, and last a wrong distance.
        any_roll: list[int | None] = [None]
        hypotheses = [(state.turn, rolls or any_roll)]
        if empty:
            players = len(state.markers)
            hypotheses += [((state.turn + step) % players, rolls) for step in range(1, players)]
            hypotheses += [(state.turn, any_roll)] * long_gone
        for player, choices in hypotheses:
            marker = MarkerTrack(player, (at,), space.since, space.last)
            if self._missing(marker, thrown=bool(rolls)) and any(
                at in self._reader.reach(player, origin, roll)
                for origin in self._origins(marker)
                for roll in choices
            ):
                return marker
        return None

    def _missing(self, inferred: MarkerTrack, thrown: bool) -> bool:
        """Whether an inferred track's marker has left its home, and is seen nowhere else."""
        player, reader = inferred.player, self._reader
        elsewhere = any(m.player == player and m.plain and m.spaces[0] for m in self.arrivals())
        stayed = self._log.state.markers[player] and reader.at_home(player, inferred.first)
        watched = thrown or reader.at_home(player, self._log.last_play() - MOVES.lag_s)
        return watched and not stayed and not elsewhere

    def _ready(self, evidence: _MoveEvidence) -> bool:
        """Whether to enter a move now. One that is never ready was a pause or a false detection."""
        move, marker = evidence.move, evidence.marker
        if marker.missed_s and not evidence.over:
            self.to_reread.append(self._tracks.grid.places[move.to])
            return False
        if self._no_move(evidence):
            return False
        if not evidence.fouls and not self._card_in_doubt(evidence):
            wait = MOVE_WAIT.fair_s if move.roll or evidence.taken else MOVE_WAIT.no_die_s
            return evidence.overtaken or marker.lasted >= wait
        self._check_again(evidence)
        return self._foul_has_stood(evidence) if evidence.fouls else self._card_settled(evidence)

    def _no_move(self, evidence: _MoveEvidence) -> bool:
        """Whether a marker was more likely knocked aside or swept up than played."""
        move = evidence.move
        if not evidence.taken and not evidence.thrown:
            nudged = move.may_be_a_nudge and evidence.out_of_turn
            if evidence.fouls > 1 or nudged or self._tracks.dice.idle(evidence.marker.first):
                return True
        plainly_fair = not evidence.fouls and move.roll and evidence.taken
        return self.upheaval and (self.heaped or not plainly_fair)

    def _card_in_doubt(self, evidence: _MoveEvidence) -> bool:
        """Whether the card that a move takes may still be lying under the marker."""
        space = self._tracks.spaces[evidence.move.to]
        seen_together = space.had_card >= evidence.marker.first
        return bool(evidence.move.took) and (seen_together or space.shows is not Shows.NOTHING)

    def _check_again(self, evidence: _MoveEvidence) -> None:
        """Ask for new readings of all that a doubtful move rests on."""
        move, state = evidence.move, self._log.state
        self.to_reread.append(self._tracks.grid.places[move.to])
        if move.throw and evidence.wrong_distance:
            self.to_reread.append(move.throw.place)
        if evidence.out_of_turn:
            self.to_reread.append(self._tracks.markers.place(state.turn, state.markers[state.turn]))

    def _card_settled(self, evidence: _MoveEvidence) -> bool:
        """Whether a fair move has waited long enough to see if its card has gone."""
        space = self._tracks.spaces[evidence.move.to]
        illegible = space.shows is Shows.SOMETHING and not space.ever_had_card
        wait = MOVE_WAIT.illegible_s if illegible else MOVE_WAIT.checked_s
        return evidence.overtaken or min(space.last - evidence.marker.first, space.lasted) >= wait

    def _foul_has_stood(self, evidence: _MoveEvidence) -> bool:
        """Whether a foul has stood too long to be a pause on the way to a fair move."""
        move, stood = evidence.move, evidence.marker.lasted
        if evidence.fouls > 1 and evidence.card_left and not evidence.over:
            return False
        if evidence.taken and move.took:
            wait = MOVE_WAIT.checked_s * (1 if move.took == move.to else 2)
            return evidence.overtaken or self._tracks.spaces[move.took].lasted >= wait
        only_out_of_turn = evidence.out_of_turn and evidence.fouls == 1
        if only_out_of_turn and evidence.thrown and stood >= MOVE_WAIT.checked_s:
            return True
        return (evidence.overtaken and stood >= MOVES.lag_s) or stood >= MOVE_WAIT.pausing_s
