"""Decides when a marker's new place is a move, and takes back what proves not to have been one."""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from companion.referee.rumble.landings import LAG_S, LATE_DIE_S, PLAIN_MARKER, Landing, Reader
from companion.referee.rumble.markers import MISSED_S, Stand, Stay
from companion.referee.rumble.record import DOUBTFUL, GUESS, SURE, Record
from companion.referee.rumble.senses import Senses
from companion.referee.rumble.spaces import Shows
from companion.rules.board import Space
from companion.rules.entries import Entry
from companion.rules.fouls import MISREAD
from companion.rules.plays import MarkerSeen, Question, SpaceSeen, Turn
from vision.observation import Point

# How long the table must stand: a fair move, one that rests on less, and a marker that may only
# be pausing while its owner counts or thinks.
PROMPT_S, CHECKED_S, PATIENCE_S = 0.15, 1.5, 12.0
CHANGED_S = 0.5  # a card must be gone, or back, for so long to alter a move
UPHEAVAL = 3  # so many cards gone at once is a head, a sweep or a gap in watching: not a turn
LOST_S, MOSTLY = 6.0, 0.6
HURRIED = 0.6  # of a turn's usual time: too little for a second throw
LOST_TRACK = "The camera missed some plays, and has taken the board as it stands. Is that right?"


class Turns:
    def __init__(self, senses: Senses, record: Record, joined: bool) -> None:
        self._senses, self._record = senses, record
        self.reader = Reader(senses, record)
        self._landings: list[Landing] = []
        self._accounted: dict[Space, float] = {}  # when each card that has been explained went
        self._wary = joined  # plays may have been missed, so the turn is not known
        self.wanted: list[Point] = []
        self.upheaval = False

    def review(self, settled: float) -> Iterator[Entry]:
        """Whatever happened before `settled` is over: something later has been seen."""
        self.wanted = []
        yield from self._second_thoughts()
        for _ in range(2 * len(self._record.setup.seats)):
            if not (landing := self._next(settled)):
                break
            yield from self._enter(landing)
        if self.upheaval:
            yield from self._catch_up()

    def _gone(self) -> list[Space]:
        spaces = self._senses.spaces
        gone = spaces.emptied(self._record.round.cards, self.reader.last_play() + LAG_S)
        return [at for at in gone if spaces.spots[at].since != self._accounted.get(at)]

    def _arrivals(self) -> list[Stay]:
        return self._senses.markers.arrivals(self._record.round.markers)

    def _last_of(self, player: int) -> Landing | None:
        """A player's latest move, if it is still the referee's to revise."""
        own = next((each for each in reversed(self._landings) if each.player == player), None)
        stands = own and own.to == self._record.round.markers[player]
        return own if stands and self._record.open(own) else None

    def _latest(self) -> Landing | None:
        """The last play of all, if it is such a move."""
        plays = self._record.events("move", "pass", "turn", "marker", "knock")
        landing = self._landings[-1] if self._landings and plays else None
        last = landing and self._record.scribe.name(landing) == plays[-1].id
        return landing if last and self._record.open(landing) else None

    def _origins(self, stay: Stay) -> list[Stand]:
        """Where a marker may have come from: the game's word, a guess's others, or a stray stop."""
        player, own = stay.player, self._last_of(stay.player)
        home = self._record.round.markers[player]
        left = self._senses.markers.last_seen(player, home)
        strays = (
            other.spaces[0]
            for other in self._senses.markers.stays.values()
            if other.player == player and other.spent and left < other.last < stay.first
        )
        return [home, *(own.guesses if own else ()), *filter(None, strays)]

    def _next(self, settled: float) -> Landing | None:
        now, senses, gone = self._record.round, self._senses, self._gone()
        self.upheaval = len(gone) >= UPHEAVAL
        stays = [stay for stay in self._arrivals() if stay.spaces[0]]
        stood_on = {at for stay in stays for at in stay.spaces}
        unclaimed = [at for at in gone if at not in stood_on]
        if not self.upheaval:
            stays += filter(None, map(self._taker, unclaimed))
            self.wanted += [senses.grid.places[at] for at in gone]
        if not stays:
            if senses.dice.fresh(self.reader.last_play(), senses.view.time - PATIENCE_S / 4):
                self._look_for(now.turn)
            return None
        players = len(now.markers)
        stays.sort(key=lambda stay: (stay.first, (stay.player - now.turn) % players))
        for stay in stays:
            landing = self.reader.landing(
                stay, [*unclaimed, *stay_gone(stay, gone)], self._origins(stay)
            )
            later = [each.first for each in senses.dice.fresh(stay.first + LATE_DIE_S, math.inf)]
            later += [s.first for s in stays if s.player != stay.player and stay_gone(s, gone)]
            overtaken = max([settled, *later]) > stay.first + LAG_S
            if self._ripe(landing, stay, landing.took in gone, overtaken):
                return landing
        return None

    def _look_for(self, player: int) -> None:
        """A marker that has left its place, and is nowhere to be seen, is on some empty space."""
        now, senses = self._record.round, self._senses
        if not self.reader.at_home(player, senses.view.time - MISSED_S):
            throw = self.reader.throws(senses.view.time)[-1]
            spaces = self.reader.reach(player, now.markers[player], throw.value) - set(now.cards)
            self.wanted += [senses.grid.places[at] for at in sorted(spaces)]
            self.wanted.append(senses.markers.place(player, now.markers[player]))

    def _taker(self, at: Space) -> Stay | None:
        """A card has gone with no marker in its place: whose marker is missing, and in reach?"""
        now, spot = self._record.round, self._senses.spaces.spots[at]
        if spot.lasted < CHECKED_S:
            return None
        seen_elsewhere = {stay.player for stay in self._arrivals() if stay.spaces[0]}
        rolls = [throw.value for throw in self.reader.throws(spot.since)]
        if not rolls and self._senses.dice.idle(spot.since):
            return None
        for step in range(len(now.markers)):
            player = (now.turn + step) % len(now.markers)
            stay = Stay(player, (at,), spot.since, spot.last)
            stayed = now.markers[player] and self.reader.at_home(player, spot.since)
            if stayed or player in seen_elsewhere:
                continue
            choices = rolls if step else rolls or [0]
            origins = self._origins(stay)
            if any(at in self.reader.reach(player, o, n) for o in origins for n in choices):
                return stay
        return None

    def _ripe(self, landing: Landing, stay: Stay, taken: bool, overtaken: bool) -> bool:
        """Whether to enter a landing now. A stay that never ripens was a pause or a phantom."""
        now, senses, reader = self._record.round, self._senses, self.reader
        spot, stood = senses.spaces.spots[landing.to], stay.last - stay.first
        in_turn, legal, left = (
            landing.player == now.turn,
            reader.legal(landing),
            reader.left(landing),
        )
        faults = (not in_turn) + (not legal) + left
        if now.markers[stay.player] and reader.at_home(stay.player, stay.first) and not taken:
            return False
        thrown = landing.throw is not None and landing.throw.first < stay.first + LATE_DIE_S
        if not taken and not thrown:
            nudged = landing.origin and math.dist(landing.origin, landing.to) < 2 and not in_turn
            if faults > 1 or nudged or senses.dice.idle(stay.first):
                return False
        if self.upheaval and (faults or not landing.roll):
            return False
        if not faults and (spot.shows is Shows.NOTHING or not landing.took):
            plain = landing.roll or taken
            return overtaken or stood >= (PROMPT_S if plain else CHECKED_S / 2)

        self.wanted.append(senses.grid.places[landing.to])
        if landing.throw and not legal:
            self.wanted.append(landing.throw.place)
        if not in_turn:
            self.wanted.append(senses.markers.place(now.turn, now.markers[now.turn]))
        if not faults:  # it is not yet known whether the card has gone
            return overtaken or (spot.last > stay.first and stood >= CHECKED_S)
        if taken and landing.took:
            lasted = senses.spaces.spots[landing.took].lasted
            return overtaken or lasted >= CHECKED_S * (1 if landing.took == landing.to else 2)
        if faults > 1 and (left or stay.likeness < PLAIN_MARKER):
            return False
        if not in_turn and legal and not left and stood >= CHECKED_S and thrown:
            return True
        return (overtaken and stood >= LAG_S) or stood >= PATIENCE_S

    def _enter(self, landing: Landing) -> Iterator[Entry]:
        yield from self._set_out(landing)
        skipped = yield from self._bridge(landing)
        now, reader = self._record.round, self.reader
        sure = reader.beyond_doubt(landing) and not skipped
        if landing.player != now.turn and self._wary:
            yield from self._record.write((landing, "turn"), landing.t, Turn(landing.player))
        own = self._last_of(landing.player)
        unplaced = self._wary or (own is not None and bool(own.guesses))
        if not reader.legal(landing) and unplaced:
            landing.roll, sure = None, False
        landing.confidence, self._wary = SURE if sure else DOUBTFUL, False
        yield from self.add(landing)

    def _set_out(self, landing: Landing) -> Iterator[Entry]:
        """Put the marker where this move shows it to have been."""
        if landing.origin == self._record.round.markers[landing.player] or not landing.origin:
            return
        own = self._last_of(landing.player)
        if own and landing.origin in own.guesses:
            own.to, own.guesses = landing.origin, ()
            yield from self._write(own)
        else:
            seen = MarkerSeen(landing.player, landing.origin)
            yield from self._record.write((landing, "from"), landing.t, seen, DOUBTFUL)

    def _bridge(self, landing: Landing) -> Generator[Entry, None, bool]:
        """Enter the unseen moves that make this one fair. Returns whether some may remain."""
        reader, senses = self.reader, self._senses
        for _ in self._record.setup.seats:
            now = self._record.round
            spare = reader.spare_throws(landing)
            if (player := now.turn) == landing.player:
                break
            home = now.markers[player]
            if reader.at_home(player, landing.t - LAG_S) and (home or not spare):
                return False
            stays = [s for s in self._arrivals() if s.player == player and s.first < landing.t]
            among = [at for stay in stays for at in stay.spaces if at]
            missed = reader.unseen_move(player, spare[0] if spare else None, landing.t, among)
            if not missed:
                return bool(self._gone()[1:] or among)
            vanished = senses.markers.last_seen(player, home) > reader.last_play()
            if not (among or vanished or reader.room_for_a_move(landing)):
                return True
            yield from self.add(missed)
        yield from self._by_go_again(landing)
        return False

    def _by_go_again(self, landing: Landing) -> Iterator[Entry]:
        """A marker that was missed on GO AGAIN has made two moves, not one."""
        reader, setup = self.reader, self._record.setup
        onward = replace(landing, origin=(centre := setup.board.go_again))
        reader.read_die(onward)
        if not (setup.go_again and reader.legal(onward) and reader.room_for_a_move(onward)):
            return
        spare = next(reversed(reader.spare_throws(onward)), None)
        missed = reader.unseen_move(landing.player, spare, landing.t, [centre])
        if missed and (missed.roll or not reader.legal(landing)):
            landing.origin, landing.roll, landing.throw = centre, onward.roll, onward.throw
            yield from self.add(missed)

    def add(self, landing: Landing) -> Iterator[Entry]:
        senses = self._senses
        landing.t = max(landing.t, self.reader.last_play() + 0.02)
        self._landings.append(landing)
        if landing.throw:
            landing.throw.used = True
        if landing.stay:
            landing.stay.spent = True
            senses.note_reach(landing.player, senses.grid.places[landing.to], landing.stay.first)
        for stay in self._arrivals():
            stay.spent |= stay.first < landing.t - LATE_DIE_S
        yield from self._write(landing)

    def _write(self, landing: Landing) -> Iterator[Entry]:
        if landing.took:
            self._accounted[landing.took] = self._senses.spaces.spots[landing.took].since
        place = self._senses.fractions(landing.to)
        yield from self._record.write(landing, landing.t, landing.play, landing.confidence, place)

    def _retract(self, landing: Landing) -> Iterator[Entry]:
        self._landings.remove(landing)
        if landing.throw:
            landing.throw.used = False
        for key in ((landing, "turn"), (landing, "from"), landing):
            yield from self._record.erase(key)

    def put_back(self) -> None:
        """After a tap: the throw of a move that no longer counts may be used again."""
        counted = {event.id for event in self._record.events("move")}
        for landing in self._landings[-1:]:
            if landing.throw and self._record.scribe.name(landing) not in counted:
                landing.throw.used = False

    def _second_thoughts(self) -> Iterator[Entry]:
        if latest := self._latest():
            yield from self._reconsider(latest)
        for player in self._record.setup.seats:
            if landing := self._last_of(player):
                yield from self._amend(landing)

    def _reconsider(self, landing: Landing) -> Iterator[Entry]:
        """A take-back, a marker that only paused, or a die that was seen late."""
        senses, reader = self._senses, self.reader
        if landing.took:
            spot = senses.spaces.spots[landing.took]
            if spot.shows is Shows.CARD and spot.last > landing.t + LAG_S:
                if spot.lasted >= CHANGED_S and spot.since > landing.t:
                    yield from self._retract(landing)
                    for stay in senses.markers.stays.values():
                        if stay.player == landing.player and stay.last > spot.since:
                            stay.spent = False
                return
        elif any(self._went_on(landing, stay) for stay in self._arrivals()):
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
        free = [at for at in stay.spaces if at not in now.cards or at in self._gone()]
        if throws:
            nudged = landing.origin and math.dist(landing.origin, landing.to) < 2
            legal = reader.reach(stay.player, landing.origin, throws[-1].value).intersection(free)
            return bool(nudged and legal and not landing.roll and not now.again)
        hurried = stay.first - landing.t < HURRIED * reader.pace()
        if (landing.roll or now.again) and not (hurried or senses.dice.idle(stay.first)):
            return False
        onward = reader.reach(stay.player, landing.origin, landing.roll)
        return landing.origin in stay.spaces or bool(onward.intersection(free))

    def _amend(self, landing: Landing) -> Iterator[Entry]:
        """A card taken late, one that never went, or a marker that has come into sight at last."""
        now, spots = self._record.round, self._senses.spaces.spots
        arrivals = self._arrivals()
        if landing.guesses:
            for stay in (stay for stay in arrivals if stay.player == landing.player):
                at, waiting = stay.spaces[0], now.turn != landing.player
                reached = waiting and at in self.reader.reach(landing.player, landing.origin)
                anew = not waiting and not self._senses.dice.idle(stay.first)
                if at and at not in now.cards and (at in landing.guesses or reached) and not anew:
                    landing.roll = landing.roll if at in landing.guesses else None
                    landing.to, landing.guesses, landing.confidence = at, (), DOUBTFUL
                    yield from self._write(landing)
                    return
        elif not landing.took and landing.to in self._gone() and not self.upheaval:
            others = any(landing.to in stay.spaces for stay in arrivals)
            if spots[landing.to].lasted >= CHECKED_S and not others:
                landing.took = landing.to
                yield from self._write(landing)
        elif landing.took and landing is not self._latest() and not self.upheaval:
            spot = spots[landing.took]
            if spot.shows is Shows.CARD and spot.since > landing.t and spot.lasted >= LOST_S:
                landing.took, landing.confidence = None, DOUBTFUL
                yield from self._write(landing)

    def _catch_up(self) -> Iterator[Entry]:
        """Cards have gone and markers have moved, and the board is still being played on."""
        record, senses, gone = self._record, self._senses, self._gone()
        spots, t = senses.spaces.spots, senses.view.time
        lying = sum(spots[at].shows is Shows.CARD for at in record.round.cards)
        stays = [s for s in self._arrivals() if s.spaces[0] and s.last - s.first > LOST_S / 2]
        long_gone = [at for at in gone if spots[at].lasted >= LOST_S]
        if len(long_gone) < UPHEAVAL or lying < MOSTLY * len(record.round.cards) or not stays:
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


def stay_gone(stay: Stay, gone: Sequence[Space]) -> list[Space]:
    return [at for at in gone if at in stay.spaces]
