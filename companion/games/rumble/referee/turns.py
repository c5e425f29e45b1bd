"""Enters moves in turn, fills in those that were not seen, and catches up after losing track."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from companion.engine.entries import Entry
from companion.engine.fouls import MISREAD
from companion.engine.plays import Question
from companion.games.rumble.referee.confidence import GUESSED, INFERRED
from companion.games.rumble.referee.die_trust import DieTrust
from companion.games.rumble.referee.move_log import MoveLog
from companion.games.rumble.referee.moves import MOVES, MoveHypothesis, MoveReader
from companion.games.rumble.referee.pending import MOVE_WAIT, PendingMoves
from companion.games.rumble.referee.revisions import MoveReviser
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.space_tracks import Shows
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.rules.plays import MarkerSeen, SpaceSeen
from companion.referee.confidence import PLAINLY_SEEN

LOST_TRACK = "The camera missed some plays, and has taken the board as it stands. Is that right?"


@dataclass(frozen=True)
class CatchUpSettings:
    """When a board that has lost several cards at once is taken as it stands."""

    cards_gone_s: float = 6.0
    marker_stood_s: float = 3.0
    cards_left: float = 0.6  # the share of its cards that must be in sight; fewer is a sweep


CATCH_UP = CatchUpSettings()


class Turns:
    """All the moves of one round. `joined` says that some were made before watching began."""

    def __init__(self, tracks: RumbleTracks, log: RoundLog, joined: bool) -> None:
        self._tracks, self._log = tracks, log
        self.reader, self.entered = MoveReader(tracks, log), MoveLog(tracks, log)
        self.pending = PendingMoves(tracks, log, self.reader, self.entered)
        self._reviser = MoveReviser(tracks, log, self.reader, self.entered, self.pending)
        self._trust = DieTrust(self.entered, log)
        self._turn_unknown = joined

    def review(self, settled: float) -> Iterator[Entry]:
        """Revise old moves and enter new ones. Whatever happened before time `settled` is over."""
        self.pending.to_reread = []
        yield from self._reviser.review()
        for _ in range(2 * len(self._log.setup.seats)):
            if not (move := self.pending.next_move(settled)):
                break
            yield from self._enter(move)
        if self.pending.upheaval:
            yield from self._catch_up()
        elif settled == math.inf:
            yield from self._enter_last_unseen()

    def _enter_last_unseen(self) -> Iterator[Entry]:
        """Infer a move if the recording ends after a throw, with the marker gone from its home."""
        player, t = self._log.state.turn, self._tracks.frame.time
        throws = self.reader.throws(t - 2 * MOVES.late_die_s)
        left = throws and not self.reader.at_home(player, t - MOVE_WAIT.checked_s)
        if left and (missed := self.reader.unseen_move(player, throws[-1], t)):
            yield from self.entered.add(missed)

    def _enter(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Enter a move that was seen, after whatever must have led up to it."""
        yield from self._correct_origin(move)
        more_missed = yield from self._enter_skipped(move)
        die_stands = self._weigh_die(move)
        sure = die_stands and self.reader.beyond_doubt(move)
        sure = sure and not more_missed and not self._turn_in_doubt(move)
        if move.player != self._log.state.turn and self._turn_unknown:
            yield from self.entered.give_turn(move)
        own = self.entered.last_of(move.player)
        origin_unknown = self._turn_unknown or (own is not None and bool(own.guesses))
        if not self.reader.legal(move) and origin_unknown:
            move.roll, sure = None, False
        move.confidence, self._turn_unknown = PLAINLY_SEEN if sure else INFERRED, False
        yield from self.entered.add(move)

    def _weigh_die(self, move: MoveHypothesis) -> bool:
        """Drop a roll that contradicts a move, unless it may accuse or be asked about.

        Returns False if it is only to be asked about.
        """
        reachable = move.to in self.reader.reach(move.player, move.origin)
        move.against_die = reachable and not self.reader.legal(move)
        if not (move.against_die and move.throw):
            return True
        verified, trusted = self._tracks.dice.verified(move.throw), self._trust.may_accuse()
        if verified and (trusted or self._trust.may_ask()):
            return trusted
        move.roll = None
        return True

    def _turn_in_doubt(self, move: MoveHypothesis) -> bool:
        """Whether a move that looks to be out of turn may not be."""
        state = self._log.state
        if move.player == state.turn:
            return False
        if move.player == state.mover and not move.throw:
            return True  # it may be the same move, made differently
        return any(
            not before.marker or (before.player == move.player and self.entered.asked_about(before))
            for before in self.entered.moves[-1:]
        )

    def _correct_origin(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Put the marker where this move shows it to have been."""
        if move.origin == self._log.state.markers[move.player] or not move.origin:
            return
        own = self.entered.last_of(move.player)
        if own and move.origin in own.guesses:
            own.to, own.guesses = move.origin, ()
            yield from self.entered.write(own)
        else:
            yield from self.entered.place_at_origin(move)

    def _enter_skipped(self, move: MoveHypothesis) -> Generator[Entry, None, bool]:
        """Enter the unseen moves that make this one fair. Returns whether some may remain."""
        reader, setup = self.reader, self._log.setup
        for _ in setup.seats:
            if (player := self._log.state.turn) == move.player:
                break
            home, spare = self._log.state.markers[player], reader.spare_throws(move)
            if reader.at_home(player, move.t - MOVES.lag_s) and (home or not spare):
                return False
            glimpses = [m for m in self.pending.arrivals() if m.player == player]
            among = [at for m in glimpses if m.first < move.t for at in m.spaces if at]
            # From GO AGAIN the turn would not have passed on.
            onward = among or sorted(setup.board.spaces - {setup.board.go_again})
            missed = reader.unseen_move(player, spare[0] if spare else None, move.t, onward)
            if not missed:
                return bool(self.pending.gone()[1:] or among)
            vanished = self._tracks.markers.last_seen(player, home) > self._log.last_play()
            if not (among or vanished or reader.room_for_a_move(move)):
                return True
            yield from self.entered.add(missed)
        yield from self._enter_first_of_two(move)
        return False

    def _enter_first_of_two(self, move: MoveHypothesis) -> Iterator[Entry]:
        """Split a move in two if its marker was missed on GO AGAIN, or anywhere in solitaire."""
        reader, setup = self.reader, self._log.setup
        stops = [setup.board.go_again] * setup.go_again
        if setup.solitaire:
            stops = sorted(setup.board.spaces - set(self._log.state.cards))
        onward = {at: replace(move, origin=at) for at in stops}
        for each in onward.values():
            reader.read_die(each)
        onward = {
            at: e for at, e in onward.items() if reader.legal(e) and reader.room_for_a_move(e)
        }
        if not onward:
            return
        spare = next(reversed(reader.spare_throws(next(iter(onward.values())))), None)
        if not (first := reader.unseen_move(move.player, spare, move.t, list(onward))):
            return
        second = onward[first.to]
        if not reader.legal(move) or (first.roll and (second.roll or not move.roll)):
            move.origin, move.roll, move.throw = first.to, second.roll, second.throw
            yield from self.entered.add(first)

    def _catch_up(self) -> Iterator[Entry]:
        """Enter the board as it stands, if plays were missed and it is still being played on."""
        log, tracks, gone = self._log, self._tracks, self.pending.gone()
        spaces, t = tracks.spaces, tracks.frame.time
        lying = sum(spaces[at].shows is Shows.CARD for at in log.state.cards)
        markers = [
            m for m in self.pending.arrivals() if m.spaces[0] and m.lasted > CATCH_UP.marker_stood_s
        ]
        still_going = any(t - spaces[at].since < CATCH_UP.cards_gone_s for at in gone)
        swept = self.pending.heaped or lying < CATCH_UP.cards_left * len(log.state.cards)
        if still_going or swept or not markers:
            return
        for marker in markers:
            home = log.state.markers[marker.player]
            move = self.reader.fairest_move(marker, marker.among(gone), [home])
            move.t, move.roll, move.confidence = t, None, GUESSED
            if self.reader.legal(move) and not self.reader.card_left(move):
                yield from self.entered.give_turn(move, GUESSED)
                yield from self.entered.add(move)
            else:
                yield from log.write(marker, t, MarkerSeen(marker.player, move.to), INFERRED)
        for at in gone:
            if at in log.state.cards:
                yield from log.write((at, t), t, SpaceSeen(at), INFERRED, tracks.fractions(at))
        yield from log.write(("lost", t), t, Question(MISREAD, text=LOST_TRACK), INFERRED)
        self._turn_unknown = True
