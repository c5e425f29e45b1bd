"""Says who gave a card to whom, when one has been seen to change hands."""

import math
from collections.abc import Iterator

from companion.engine.cards import WILD
from companion.engine.entries import Entry
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.handovers import Handover
from companion.games.rumble.referee.laid import RESTED_S, LaidCards
from companion.games.rumble.referee.record import DOUBTFUL, SURE, Record
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.turns import Turns
from companion.games.rumble.rules.plays import Pass
from companion.referee.reconciler import MOMENT_S

SAME_CARD_S = 1.5  # a card seen again so soon after a pass is that pass
LATELY_S, ASK_S = 3.0, 8.0
OTHER_ROW = 1.2  # card lengths


def enter_pass(handover: Handover, senses: Senses, record: Record, turns: Turns) -> Iterator[Entry]:
    t, reader = handover.t, turns.reader
    if any(abs(t - event.entry.t) < SAME_CARD_S for event in record.events("pass")):
        return
    seats = [senses.sitting_at(edge) for edge in handover.edges]
    now = record.round
    if not handover.card_seen:
        # Fingers can hide the card. Hands that meet are an ask only straight after a landing.
        both = len(seats) == 2 and all({now.mover, *now.askable()} & {*seat} for seat in seats)
        if not both or not now.askable() or t > reader.last_play() + ASK_S or reader.throws(t - 1):
            return
    in_sight = senses.view.clear(senses.markers.place(now.turn, now.markers[now.turn]))
    left = in_sight and not reader.at_home(now.turn, t - LATELY_S / 2)
    if left and handover.meetings and not now.askable():
        # The ask itself shows where a marker that cannot be seen has landed.
        others = [p for seat in seats if now.turn not in seat for p in seat]
        spaces = [at for player in others if (at := now.markers[player])]
        throws = reader.throws(t - LATELY_S / 2)
        moved = len(others) < sum(map(len, seats)) and spaces
        if moved and (
            missed := reader.unseen_move(now.turn, throws[-1] if throws else None, t, spaces)
        ):
            missed.guesses = ()
            yield from turns.add(missed)
    if found := _asked(handover, seats, record) or _unasked(handover, seats, record, turns):
        place = senses.view.table.fractions(handover.places[len(handover.places) // 2])
        yield from record.write(handover, max(t, reader.last_play() + 2 * MOMENT_S), *found, place)


def enter_open_pass(laid: LaidCards, senses: Senses, record: Record) -> Iterator[Entry]:
    """In face-up play, a card that is asked for goes from one row on the table to another."""
    now = record.round
    givers = [player for player in now.askable() if now.hands[player]]
    if now.mover is None or not givers:
        return
    since = record.events("move", "pass")[-1].entry.t
    for card in laid.lying:
        if card.first < since or card.last - card.first < RESTED_S or card.name == UNKNOWN:
            continue
        moved = any(
            old.name == card.name
            and old.last - old.first >= RESTED_S
            and since - LATELY_S < old.last < card.first
            and math.dist(old.place, card.place) > OTHER_ROW
            for old in (*laid.lying, *laid.gone)
        )
        holders = [player for player in givers if card.name in now.hands[player]]
        holders = holders or [player for player in givers if UNKNOWN in now.hands[player]]
        told = record.reconciler.name(card) is not None
        if (
            moved
            and holders
            and not told
            and (card.name == WILD or card.name not in now.hands[now.mover])
        ):
            play, place = (
                Pass(now.mover, holders[0], card.name),
                senses.view.table.fractions(card.place),
            )
            yield from record.write(
                card, card.first, play, SURE if len(holders) == 1 else DOUBTFUL, place
            )
            return


def _asked(handover: Handover, seats: list[list[int]], record: Record) -> tuple[Pass, float] | None:
    """The card that the last mover was entitled to ask for."""
    now = record.round
    givers = [player for player in now.askable() if now.hands[player]]
    if now.mover is None or not givers or handover.t < record.events("move")[-1].entry.t:
        return None
    strangers = [seat for seat in seats if seat and {now.mover, *givers}.isdisjoint(seat)]
    seen = [giver for giver in givers if any(giver in seat for seat in seats)]
    if strangers and (handover.plain or not seen):
        return None
    return Pass(now.mover, (seen or givers)[0]), SURE if len(seen or givers) == 1 else DOUBTFUL


def _unasked(
    handover: Handover, seats: list[list[int]], record: Record, turns: Turns
) -> tuple[Pass, float] | None:
    if not handover.plain or any(len(seat) != 1 for seat in seats):
        return None
    (giver,), (taker,) = seats
    now = record.round
    if giver == taker or not now.hands[giver]:
        return None
    placed = all(turns.reader.at_home(player, handover.t - LATELY_S) for player in (giver, taker))
    apart = now.markers[giver] != now.markers[taker]
    return Pass(taker, giver), SURE if placed and apart else DOUBTFUL
