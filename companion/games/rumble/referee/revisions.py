"""Revises or retracts the moves that have been entered, when later evidence contradicts them."""

from collections.abc import Iterator
from dataclasses import dataclass

from companion.engine.entries import Entry
from companion.games.rumble.referee.confidence import INFERRED
from companion.games.rumble.referee.marker_tracks import MarkerTrack
from companion.games.rumble.referee.move_log import MoveLog
from companion.games.rumble.referee.moves import MOVES, MoveHypothesis, MoveReader
from companion.games.rumble.referee.pending import MOVE_WAIT, PendingMoves
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.space_tracks import Shows
from companion.games.rumble.referee.tracks import RumbleTracks


@dataclass(frozen=True)
class RevisionSettings:
    taken_back_s: float = 0.5  # the last move's card must be back for so long to retract the move
    never_taken_s: float = 6.0  # an earlier move's, to say that the move left it there
    hurried: float = 0.6  # of a turn's usual time: too little for a second throw


REVISION = RevisionSettings()


class MoveReviser:
    def __init__(
        self,
        tracks: RumbleTracks,
        log: RoundLog,
        reader: MoveReader,
        entered: MoveLog,
        pending: PendingMoves,
    ) -> None:
        self._tracks, self._log, self._reader = tracks, log, reader
        self._entered, self._pending = entered, pending

    def review(self) -> Iterator[Entry]:
        """Go over the last move of all, then each player's last, then the cards of the others."""
        if latest := self._entered.latest():
            yield from self._reconsider(latest)
        for player in self._log.setup.seats:
            if move := self._entered.last_of(player):
                yield from self._settle_guess(move) if move.guesses else self._add_late_card(move)
        for move in self._entered.moves[:-1]:
            if self._card_back(move, REVISION.never_taken_s) and self._log.revisable(move):
                move.took, move.confidence = None, INFERRED
                yield from self._entered.write(move)

    def _card_back(self, move: MoveHypothesis, seconds: float) -> bool:
        """Whether the card taken has lain on its space again for so long, and not in a hand."""
        if not move.took or self._pending.upheaval:
            return False
        spaces = self._tracks.spaces
        space = spaces[move.took]
        there = space.shows is Shows.CARD and space.last > move.t + MOVES.lag_s + seconds
        in_hand = spaces.laid_on(move.took) > 1 or self._pending.heaped
        return there and space.lasted >= seconds and not in_hand

    def _reconsider(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Retract a move that was taken back or was only a pause, or else give it a late die."""
        if self._card_back(move, REVISION.taken_back_s):
            yield from self._entered.retract(move)
            for marker in self._tracks.markers.tracks.values():
                if marker.player == move.player and not marker.missed_s and marker.first > move.t:
                    marker.explained = False
        elif not move.took and any(self._went_on(move, m) for m in self._pending.arrivals()):
            yield from self._entered.retract(move)
        elif not move.roll and self._tracks.frame.time < move.t + 2 * MOVES.late_die_s:
            yield from self._add_late_die(move)

    def _add_late_die(self, move: MoveHypothesis) -> Iterator[Entry]:
        for throw in self._tracks.dice.unused(move.t - MOVES.late_die_s, move.t + MOVES.late_die_s):
            if move.to in self._reader.reach(move.player, move.origin, throw.value):
                move.roll, move.throw, throw.used = throw.value, throw, True
                yield from self._entered.write(move)

    def _went_on(self, move: MoveHypothesis, marker: MarkerTrack) -> bool:
        """Whether a track is the end of a move's turn, and the move only a stop on the way."""
        dice, reader, state = self._tracks.dice, self._reader, self._log.state
        if marker.player != move.player or marker.first < move.t or move.guesses:
            return False
        if reader.at_home(marker.player, marker.first) or marker.lasted < MOVE_WAIT.fair_s:
            return False
        free = [at for at in marker.spaces if at not in state.cards or at in self._pending.gone()]
        if throws := dice.unused(move.t + MOVES.lag_s, marker.first + MOVES.lag_s):
            # The marker may have been nudged before the die was thrown for its real move.
            legal = reader.reach(marker.player, move.origin, throws[-1].value).intersection(free)
            return bool(move.may_be_a_nudge and legal and not move.roll and not state.again)
        put_back = move.origin in marker.spaces
        if put_back and state.turn != marker.player:
            return True
        hurried = marker.first - move.t < REVISION.hurried * reader.pace()
        if (move.roll or state.again) and not (hurried or dice.idle(marker.first)):
            return False
        return put_back or not reader.reach(marker.player, move.origin, move.roll).isdisjoint(free)

    def _settle_guess(self, move: MoveHypothesis) -> Iterator[Entry]:
        """End a guessed move where its marker has come into sight at last."""
        state, reader = self._log.state, self._reader
        waiting = state.turn != move.player
        for marker in (each for each in self._pending.arrivals() if each.player == move.player):
            at = marker.spaces[0]
            moved_again = not waiting and not self._tracks.dice.idle(marker.first)
            if not at or at in state.cards or moved_again:
                continue
            reached = waiting and marker.plain and at in reader.reach(move.player, move.origin)
            if at in move.guesses or (reached and not reader.throws(marker.first)):
                move.roll = move.roll if at in move.guesses else None
                move.to, move.guesses, move.confidence = at, (), INFERRED
                yield from self._entered.write(move)
                return

    def _add_late_card(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Give a move the card that it left, if that has gone with no other marker on it."""
        arrivals = self._pending.arrivals()
        if move.took or move.to not in self._pending.gone() or self._pending.upheaval:
            return
        others = any(move.to in marker.spaces for marker in arrivals)
        if self._tracks.spaces[move.to].lasted >= MOVE_WAIT.checked_s and not others:
            move.took = move.to
            yield from self._entered.write(move)
