"""Enters who gave a card to whom, when one has been seen to change hands."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from companion.engine.cards import WILD
from companion.engine.entries import Entry
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.confidence import INFERRED
from companion.games.rumble.referee.handover_tracks import HandoverTrack
from companion.games.rumble.referee.laid_card_tracks import LaidCardTrack, LaidCardTracks
from companion.games.rumble.referee.round_log import RoundLog
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.referee.turns import Turns
from companion.games.rumble.rules.plays import Pass
from companion.referee.confidence import PLAINLY_SEEN
from companion.referee.reconciler import MOMENT_S

PlayersByHand = list[list[int]]  # for each hand in a handover, the players who sit at its edge


@dataclass(frozen=True)
class AskSettings:
    same_pass_s: float = 1.5  # a card seen again so soon after a pass is that pass
    after_move_s: float = 8.0  # hands that meet later, with no card seen, are no ask
    lately_s: float = 3.0  # a marker or card seen so long ago is taken to have been there still
    other_row: float = 1.2  # card lengths that a face-up card must move to have changed hands


ASKS = AskSettings()


class AskReader:
    def __init__(self, tracks: RumbleTracks, log: RoundLog, turns: Turns) -> None:
        self._tracks, self._log = tracks, log
        self._reader, self._entered = turns.reader, turns.entered

    def enter_handover(self, handover: HandoverTrack) -> Iterator[Entry]:
        """The entries for a card that went face down from hand to hand."""
        log, t = self._log, handover.t
        if any(abs(t - event.entry.t) < ASKS.same_pass_s for event in log.events("pass")):
            return
        seats = [self._tracks.sitting_at(edge) for edge in handover.edges]
        if not handover.card_seen and not self._ask_is_due(t, seats):
            return
        if handover.meetings and not log.state.askable():
            yield from self._enter_unseen_landing(t, seats)
        if found := self._fair_pass(handover, seats) or self._foul_pass(handover, seats):
            place = self._tracks.frame.table.fractions(handover.places[len(handover.places) // 2])
            yield from log.write(handover, max(t, log.last_play() + 2 * MOMENT_S), *found, place)

    def _ask_is_due(self, t: float, seats: PlayersByHand) -> bool:
        """Whether two hands that meet, with fingers hiding any card, are the last mover's ask."""
        state = self._log.state
        entitled = {state.mover, *state.askable()}
        both = len(seats) == 2 and all(entitled.intersection(seat) for seat in seats)
        soon = t <= self._log.last_play() + ASKS.after_move_s
        return both and bool(state.askable()) and soon and not self._reader.throws(t - 1)

    def _enter_unseen_landing(self, t: float, seats: PlayersByHand) -> Iterator[Entry]:
        """Infer from an ask that the marker due to move has landed, unseen, on the giver's."""
        state, tracks, lately = self._log.state, self._tracks, t - ASKS.lately_s / 2
        player = state.turn
        home_visible = tracks.frame.visible(tracks.markers.place(player, state.markers[player]))
        if not home_visible or self._reader.at_home(player, lately):
            return
        givers = [p for seat in seats if player not in seat for p in seat]
        spaces = [at for giver in givers if (at := state.markers[giver])]
        if not spaces or not any(player in seat for seat in seats):
            return
        throws = self._reader.throws(lately)
        if missed := self._reader.unseen_move(player, throws[-1] if throws else None, t, spaces):
            missed.guesses = ()
            yield from self._entered.add(missed)

    def _givers(self) -> list[int]:
        """The players whom the last mover may ask, and who have a card to give."""
        state = self._log.state
        return [player for player in state.askable() if state.hands[player]]

    def _fair_pass(
        self, handover: HandoverTrack, seats: PlayersByHand
    ) -> tuple[Pass, float] | None:
        """The pass that the last mover was entitled to ask for, and its confidence."""
        mover, givers = self._log.state.mover, self._givers()
        if mover is None or not givers or handover.t < self._log.events("move")[-1].entry.t:
            return None
        strangers = [seat for seat in seats if seat and {mover, *givers}.isdisjoint(seat)]
        seen = [giver for giver in givers if any(giver in seat for seat in seats)]
        if strangers and (handover.plain or not seen):
            return None
        givers = seen or givers
        return Pass(mover, givers[0]), PLAINLY_SEEN if len(givers) == 1 else INFERRED

    def _foul_pass(
        self, handover: HandoverTrack, seats: PlayersByHand
    ) -> tuple[Pass, float] | None:
        """A pass that was plainly seen though none was due, and its confidence."""
        if not handover.plain or any(len(seat) != 1 for seat in seats):
            return None
        (giver,), (taker,) = seats
        state = self._log.state
        if giver == taker or not state.hands[giver]:
            return None
        placed = all(self._reader.at_home(p, handover.t - ASKS.lately_s) for p in (giver, taker))
        apart = state.markers[giver] != state.markers[taker]
        return Pass(taker, giver), PLAINLY_SEEN if placed and apart else INFERRED

    def enter_face_up_pass(self, laid: LaidCardTracks) -> Iterator[Entry]:
        """The entry for a card that went from one row on the table to another, in face-up play."""
        log, state, givers = self._log, self._log.state, self._givers()
        if state.mover is None or not givers:
            return
        since = log.events("move", "pass")[-1].entry.t
        for card in laid.lying:
            if not _changed_rows(card, laid, since) or log.reconciler.event_id(card) is not None:
                continue
            holders = [player for player in givers if card.name in state.hands[player]]
            holders = holders or [player for player in givers if UNKNOWN in state.hands[player]]
            if holders and (card.name == WILD or card.name not in state.hands[state.mover]):
                play = Pass(state.mover, holders[0], card.name)
                confidence = PLAINLY_SEEN if len(holders) == 1 else INFERRED
                place = self._tracks.frame.table.fractions(card.place)
                yield from log.write(card, card.first, play, confidence, place)
                return


def _changed_rows(card: LaidCardTrack, laid: LaidCardTracks, since: float) -> bool:
    """Whether a card has come to rest after a time, having lain well away until about then."""
    if card.first < since or not card.rested or card.name == UNKNOWN:
        return False
    return any(
        old.name == card.name
        and old.rested
        and since - ASKS.lately_s < old.last < card.first
        and math.dist(old.place, card.place) > ASKS.other_row
        for old in (*laid.lying, *laid.gone)
    )
