"""Enters moves, fills in those that were not seen, and takes back what proves to be none."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

from companion.engine.entries import Entry
from companion.engine.fouls import MISREAD
from companion.engine.plays import Question
from companion.games.rumble.referee.landings import LAG_S, LATE_DIE_S, PLAIN_MARKER, Landing, Reader
from companion.games.rumble.referee.markers import Stay
from companion.games.rumble.referee.pending import CHECKED_S, PROMPT_S, Pending, stay_gone
from companion.games.rumble.referee.record import DOUBTFUL, GUESS, SURE, Record
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.spaces import Shows
from companion.games.rumble.rules.plays import MarkerSeen, SpaceSeen, Turn
from companion.referee.reconciler import MOMENT_S

CHANGED_S = 0.5  # a card must be gone, or back, for so long to alter a move
LOST_S, MOSTLY = 6.0, 0.6
HURRIED = 0.6  # of a turn's usual time: too little for a second throw
LOST_TRACK = "The camera missed some plays, and has taken the board as it stands. Is that right?"


class Turns:
    def __init__(self, senses: Senses, record: Record, joined: bool) -> None:
        self._senses, self._record = senses, record
        self.reader = Reader(senses, record)
        self.pending = Pending(senses, record, self.reader)
        self._wary = joined  # plays may have been missed, so the turn is not known

    def review(self, settled: float) -> Iterator[Entry]:
        """Whatever happened before `settled` is over: something later has been seen."""
        self.pending.wanted = []
        yield from self._second_thoughts()
        for _ in range(2 * len(self._record.setup.seats)):
            if not (landing := self.pending.ripe(settled)):
                break
            yield from self._enter(landing)
        if self.pending.upheaval:
            yield from self._catch_up()
        elif settled == math.inf:
            yield from self._last_unseen()

    def _last_unseen(self) -> Iterator[Entry]:
        """The recording ends after a throw, with the marker gone from its place."""
        player, t = self._record.round.turn, self._senses.view.time
        throws = self.reader.throws(t - 2 * LATE_DIE_S)
        if throws and not self.reader.at_home(player, t - CHECKED_S):
            missed = self.reader.unseen_move(player, throws[-1], t)
            yield from self.add(missed) if missed else ()

    def _latest(self) -> Landing | None:
        """The last play of all, if it is such a move."""
        plays = self._record.events("move", "pass", "turn", "marker", "knock")
        landing = self.pending.landings[-1] if self.pending.landings and plays else None
        last = landing and self._record.reconciler.name(landing) == plays[-1].id
        return landing if last and self._record.open(landing) else None

    def _enter(self, landing: Landing) -> Iterator[Entry]:
        yield from self._set_out(landing)
        skipped = yield from self._bridge(landing)
        now, reader = self._record.round, self.reader
        sure = reader.beyond_doubt(landing) and not skipped
        if landing.player == now.mover != now.turn and not landing.throw:
            sure = False  # it may be the same move, made differently
        for before in self.pending.landings[-1:] if landing.player != now.turn else ():
            if not before.stay or (before.player == landing.player and self._asked_about(before)):
                sure = False  # whose turn it is rests on a guess
        if landing.player != now.turn and self._wary:
            yield from self._record.write((landing, "turn"), landing.t, Turn(landing.player))
        own = self.pending.last_of(landing.player)
        unplaced = self._wary or (own is not None and bool(own.guesses))
        if not reader.legal(landing) and unplaced:
            landing.roll, sure = None, False
        landing.confidence, self._wary = SURE if sure else DOUBTFUL, False
        yield from self.add(landing)

    def _asked_about(self, landing: Landing) -> bool:
        name = self._record.reconciler.name(landing)
        return any(event.id == name and event.question for event in self._record.events("move"))

    def _set_out(self, landing: Landing) -> Iterator[Entry]:
        """Put the marker where this move shows it to have been."""
        if landing.origin == self._record.round.markers[landing.player] or not landing.origin:
            return
        own = self.pending.last_of(landing.player)
        if own and landing.origin in own.guesses:
            own.to, own.guesses = landing.origin, ()
            yield from self._write(own)
        else:
            seen = MarkerSeen(landing.player, landing.origin)
            yield from self._record.write((landing, "from"), landing.t, seen, DOUBTFUL)

    def _bridge(self, landing: Landing) -> Generator[Entry, None, bool]:
        """Enter the unseen moves that make this one fair. Returns whether some may remain."""
        reader, senses, setup = self.reader, self._senses, self._record.setup
        for _ in setup.seats:
            now = self._record.round
            spare = reader.spare_throws(landing)
            if (player := now.turn) == landing.player:
                break
            home = now.markers[player]
            if reader.at_home(player, landing.t - LAG_S) and (home or not spare):
                return False
            stays = [
                s for s in self.pending.arrivals() if s.player == player and s.first < landing.t
            ]
            among = [at for stay in stays for at in stay.spaces if at]
            # From GO AGAIN the turn would not have passed on.
            onward = among or sorted(setup.board.spaces - {setup.board.go_again})
            missed = reader.unseen_move(player, spare[0] if spare else None, landing.t, onward)
            if not missed:
                return bool(self.pending.gone()[1:] or among)
            vanished = senses.markers.last_seen(player, home) > reader.last_play()
            if not (among or vanished or reader.room_for_a_move(landing)):
                return True
            yield from self.add(missed)
        yield from self._moved_twice(landing)
        return False

    def _moved_twice(self, landing: Landing) -> Iterator[Entry]:
        """A marker that was missed on GO AGAIN, or anywhere in solitaire, has made two moves."""
        reader, setup = self.reader, self._record.setup
        stops = [setup.board.go_again] * setup.go_again
        if setup.solitaire:
            stops = sorted(setup.board.spaces - set(self._record.round.cards))
        onward = {at: replace(landing, origin=at) for at in stops}
        for each in onward.values():
            reader.read_die(each)
        onward = {
            at: e for at, e in onward.items() if reader.legal(e) and reader.room_for_a_move(e)
        }
        if not onward:
            return
        spare = next(reversed(reader.spare_throws(next(iter(onward.values())))), None)
        missed = reader.unseen_move(landing.player, spare, landing.t, list(onward))
        if not missed:
            return
        second = onward[missed.to]
        if not reader.legal(landing) or (missed.roll and (second.roll or not landing.roll)):
            landing.origin, landing.roll, landing.throw = missed.to, second.roll, second.throw
            yield from self.add(missed)

    def add(self, landing: Landing) -> Iterator[Entry]:
        senses = self._senses
        landing.t = max(landing.t, self.reader.last_play() + 2 * MOMENT_S)
        self.pending.landings.append(landing)
        if landing.throw:
            landing.throw.used = True
        if landing.stay:
            landing.stay.spent = True
            senses.note_reach(landing.player, senses.grid.places[landing.to], landing.stay.first)
        for stay in self.pending.arrivals():
            stay.spent |= stay.first < landing.t - LATE_DIE_S
        yield from self._write(landing)

    def _write(self, landing: Landing) -> Iterator[Entry]:
        if landing.took:
            self.pending.accounted[landing.took] = self._senses.spaces.spots[landing.took].since
        place = self._senses.fractions(landing.to)
        yield from self._record.write(landing, landing.t, landing.play, landing.confidence, place)

    def _retract(self, landing: Landing) -> Iterator[Entry]:
        self.pending.landings.remove(landing)
        if landing.throw:
            landing.throw.used = False
        for key in ((landing, "turn"), (landing, "from"), landing):
            yield from self._record.erase(key)

    def put_back(self) -> None:
        """After a tap: the throw of a move that no longer counts may be used again."""
        counted = {event.id for event in self._record.events("move")}
        for landing in self.pending.landings[-1:]:
            if landing.throw and self._record.reconciler.name(landing) not in counted:
                landing.throw.used = False

    def _second_thoughts(self) -> Iterator[Entry]:
        if latest := self._latest():
            yield from self._reconsider(latest)
        for player in self._record.setup.seats:
            if landing := self.pending.last_of(player):
                yield from self._amend(landing)
        for landing in self.pending.landings[:-1]:
            if self._card_back(landing, LOST_S) and self._record.open(landing):
                landing.took, landing.confidence = None, DOUBTFUL
                yield from self._write(landing)

    def _card_back(self, landing: Landing, seconds: float) -> bool:
        """Whether the card taken lies on its space again, and not as part of a hand."""
        if not landing.took or self.pending.upheaval:
            return False
        spaces = self._senses.spaces
        spot = spaces.spots[landing.took]
        there = spot.shows is Shows.CARD and spot.last > landing.t + LAG_S + seconds
        in_hand = spaces.laid_on(landing.took) > 1 or self.pending.heaped
        return there and spot.lasted >= seconds and not in_hand

    def _reconsider(self, landing: Landing) -> Iterator[Entry]:
        """A take-back, a marker that only paused, or a die that was seen late."""
        senses, reader = self._senses, self.reader
        if self._card_back(landing, CHANGED_S):
            yield from self._retract(landing)
            for stay in senses.markers.stays.values():
                if stay.player == landing.player and not stay.missed_s and stay.first > landing.t:
                    stay.spent = False
            return
        if not landing.took and any(
            self._went_on(landing, stay) for stay in self.pending.arrivals()
        ):
            yield from self._retract(landing)
            return
        if not landing.roll and senses.view.time < landing.t + 2 * LATE_DIE_S:
            for throw in senses.dice.fresh(landing.t - LATE_DIE_S, landing.t + LATE_DIE_S):
                if landing.to in reader.reach(landing.player, landing.origin, throw.value):
                    landing.roll, landing.throw, throw.used = throw.value, throw, True
                    yield from self._write(landing)

    def _went_on(self, landing: Landing, stay: Stay) -> bool:
        """Whether a stay is the end of the same turn, and the landing only a stop on the way."""
        senses, reader, now = self._senses, self.reader, self._record.round
        if stay.player != landing.player or stay.first < landing.t or landing.guesses:
            return False
        if reader.at_home(stay.player, stay.first) or stay.last - stay.first < PROMPT_S:
            return False
        throws = senses.dice.fresh(landing.t + LAG_S, stay.first + LAG_S)
        free = [at for at in stay.spaces if at not in now.cards or at in self.pending.gone()]
        if throws:
            nudged = landing.origin and math.dist(landing.origin, landing.to) < 2
            legal = reader.reach(stay.player, landing.origin, throws[-1].value).intersection(free)
            return bool(nudged and legal and not landing.roll and not now.again)
        if landing.origin in stay.spaces and now.turn != stay.player:
            return True
        hurried = stay.first - landing.t < HURRIED * reader.pace()
        if (landing.roll or now.again) and not (hurried or senses.dice.idle(stay.first)):
            return False
        onward = reader.reach(stay.player, landing.origin, landing.roll)
        return landing.origin in stay.spaces or bool(onward.intersection(free))

    def _amend(self, landing: Landing) -> Iterator[Entry]:
        """A marker that has come into sight at last, or a card that is taken late."""
        now, spots = self._record.round, self._senses.spaces.spots
        arrivals = self.pending.arrivals()
        if landing.guesses:
            for stay in (stay for stay in arrivals if stay.player == landing.player):
                at, waiting = stay.spaces[0], now.turn != landing.player
                reached = waiting and at in self.reader.reach(landing.player, landing.origin)
                reached &= stay.likeness >= PLAIN_MARKER and not self.reader.throws(stay.first)
                anew = not waiting and not self._senses.dice.idle(stay.first)
                if at and at not in now.cards and (at in landing.guesses or reached) and not anew:
                    landing.roll = landing.roll if at in landing.guesses else None
                    landing.to, landing.guesses, landing.confidence = at, (), DOUBTFUL
                    yield from self._write(landing)
                    return
        elif not landing.took and landing.to in self.pending.gone() and not self.pending.upheaval:
            others = any(landing.to in stay.spaces for stay in arrivals)
            if spots[landing.to].lasted >= CHECKED_S and not others:
                landing.took = landing.to
                yield from self._write(landing)

    def _catch_up(self) -> Iterator[Entry]:
        """Cards have gone and markers have moved, and the board is still being played on."""
        record, senses, gone = self._record, self._senses, self.pending.gone()
        spots, t = senses.spaces.spots, senses.view.time
        lying = sum(spots[at].shows is Shows.CARD for at in record.round.cards)
        stays = [
            s for s in self.pending.arrivals() if s.spaces[0] and s.last - s.first > LOST_S / 2
        ]
        sweeping = self.pending.heaped or any(t - spots[at].since < LOST_S for at in gone)
        if sweeping or lying < MOSTLY * len(record.round.cards) or not stays:
            return
        for stay in stays:
            landing = self.reader.landing(
                stay, stay_gone(stay, gone), [record.round.markers[stay.player]]
            )
            landing.t, landing.roll, landing.confidence = t, None, GUESS
            if self.reader.legal(landing) and not self.reader.left(landing):
                yield from record.write((landing, "turn"), t, Turn(stay.player), GUESS)
                yield from self.add(landing)
            else:
                yield from record.write(stay, t, MarkerSeen(stay.player, landing.to), DOUBTFUL)
        for at in gone:
            if at in record.round.cards:
                yield from record.write((at, t), t, SpaceSeen(at), DOUBTFUL, senses.fractions(at))
        yield from record.write(("lost", t), t, Question(MISREAD, text=LOST_TRACK), DOUBTFUL)
        self._wary = True
