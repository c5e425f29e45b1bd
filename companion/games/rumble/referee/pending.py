"""Changes on the board that are not yet in the game, and when one is ripe to be called a move."""

import math
from collections.abc import Sequence

from companion.games.rumble.referee.landings import LAG_S, LATE_DIE_S, PLAIN_MARKER, Landing, Reader
from companion.games.rumble.referee.markers import MISSED_S, Stand, Stay
from companion.games.rumble.referee.record import Record
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.spaces import Shows
from companion.games.rumble.rules.board import Space
from vision.observation import Point

# How long the table must stand: a fair move, one that rests on less, and a marker that may only
# be pausing while its owner counts or thinks.
PROMPT_S, CHECKED_S, PATIENCE_S = 0.15, 1.5, 12.0
NO_DIE_S = 0.35  # for a fair move to an empty space, with no throw seen
FADED_S = 1.5 * CHECKED_S  # the same for a space that shows something, but no longer its card
UPHEAVAL = 3  # so many cards gone at once is a head, a sweep or a gap in watching: not a turn


class Pending:
    def __init__(self, senses: Senses, record: Record, reader: Reader) -> None:
        self._senses, self._record, self._reader = senses, record, reader
        self.landings: list[Landing] = []  # those that have been entered
        self.accounted: dict[Space, float] = {}  # when each card that they took went
        self.wanted: list[Point] = []
        self.upheaval = False

    @property
    def heaped(self) -> bool:
        """Whether cards lie about that should not, as when the board is being swept."""
        return len(self._senses.spaces.loose) >= UPHEAVAL and not self._record.setup.face_up

    def gone(self) -> list[Space]:
        """The cards that have gone since the last play, and that no move has taken."""
        spaces = self._senses.spaces
        gone = spaces.emptied(self._record.round.cards, self._reader.last_play() + LAG_S)
        return [at for at in gone if spaces.spots[at].since != self.accounted.get(at)]

    def _faded(self) -> list[Space]:
        """Cards that could be read and now cannot: perhaps only the printed space is left."""
        since, spots = self._reader.last_play() + LAG_S, self._senses.spaces.spots
        vague = (at for at in self._record.round.cards if spots[at].shows is Shows.SOMETHING)
        return [at for at in vague if spots[at].since > since and spots[at].had_card > -math.inf]

    def arrivals(self) -> list[Stay]:
        return self._senses.markers.arrivals(self._record.round.markers)

    def last_of(self, player: int) -> Landing | None:
        """A player's latest move, if it is still the referee's to revise."""
        own = next((each for each in reversed(self.landings) if each.player == player), None)
        stands = own and own.to == self._record.round.markers[player]
        return own if stands and self._record.open(own) else None

    def _origins(self, stay: Stay) -> list[Stand]:
        """Where a marker may have come from: the game's word, a guess's others, or a stray stop."""
        player, own = stay.player, self.last_of(stay.player)
        home = self._record.round.markers[player]
        left = self._senses.markers.last_seen(player, home)
        strays = (
            other.spaces[0]
            for other in self._senses.markers.stays.values()
            if other.player == player and other.spent and left < other.last < stay.first
        )
        return [home, *(own.guesses if own else ()), *filter(None, strays)]

    def ripe(self, settled: float) -> Landing | None:
        """The next move that can be entered. Whatever happened before `settled` is over."""
        now, senses, gone = self._record.round, self._senses, self.gone()
        self.upheaval = len(gone) >= UPHEAVAL
        stays = [stay for stay in self.arrivals() if stay.spaces[0] and self._real(stay, gone)]
        stood_on = {at for stay in stays for at in stay.spaces}
        unclaimed = [at for at in gone if at not in stood_on]
        if not self.upheaval:
            faded = [at for at in self._faded() if at not in stood_on]
            stays += filter(None, map(self._taker, [*unclaimed, *faded]))
            self.wanted += [senses.grid.places[at] for at in (*gone, *faded)]
        if all(stay.player != now.turn for stay in stays):
            self._look_for(now.turn)
        players = len(now.markers)
        stays.sort(key=lambda stay: (stay.first, (stay.player - now.turn) % players))
        for stay in stays:
            landing = self._reader.landing(
                stay, [*unclaimed, *stay_gone(stay, gone)], self._origins(stay)
            )
            later = [each.first for each in senses.dice.fresh(stay.first + LATE_DIE_S, math.inf)]
            later += [s.first for s in stays if s.player != stay.player and stay_gone(s, gone)]
            if self._record.setup.solitaire and landing.throw and landing.throw.picked_up:
                later.append(landing.throw.last)
            overtaken = max([settled, *later]) > stay.first + LAG_S
            if self._ready(landing, stay, landing.took in gone, overtaken):
                return landing
        return None

    def _real(self, stay: Stay, gone: Sequence[Space]) -> bool:
        """A pip can pass for a marker, and one colour for another."""
        now, taken = self._record.round, bool(stay_gone(stay, gone))
        if now.markers[stay.player] and self._reader.at_home(stay.player, stay.first):
            return taken and stay.player == now.turn
        if stay.likeness >= PLAIN_MARKER:
            return True
        if stay.last - stay.first < CHECKED_S:
            self.wanted.append(self._senses.markers.place(stay.player, stay.spaces[0]))
            return False
        return stay.player == now.turn and (taken or stay.spaces[0] not in now.cards)

    def _look_for(self, player: int) -> None:
        """A marker that has left its place and is nowhere to be seen may have been overlooked."""
        senses, home = self._senses, self._record.round.markers[player]
        stay = senses.markers.stays.get((player, home))
        throws = senses.dice.fresh(self._reader.last_play(), senses.view.time - 2 * CHECKED_S)
        if stay and stay.missed_s:
            self.wanted.append(senses.markers.place(player, home))
        if throws and (not stay or stay.missed_s > MISSED_S):
            spaces = self._reader.reach(player, home, throws[-1].value)
            self.wanted += [senses.grid.places[at] for at in sorted(spaces)]

    def _taker(self, at: Space) -> Stay | None:
        """A card has gone with no marker in its place: whose marker is missing, and in reach?"""
        now, spot = self._record.round, self._senses.spaces.spots[at]
        if not spot.readings or spot.lasted < (
            CHECKED_S if spot.shows is Shows.NOTHING else FADED_S
        ):
            return None
        arrivals = (stay for stay in self.arrivals() if stay.likeness >= PLAIN_MARKER)
        elsewhere = {stay.player for stay in arrivals if stay.spaces[0]}
        rolls = [throw.value for throw in self._reader.throws(spot.since)]
        if not rolls and (self._senses.dice.idle(spot.since) or spot.lasted < 2 * CHECKED_S):
            return None
        players = len(now.markers)
        # A fair move is likeliest, then one out of turn, and last a wrong distance.
        stories = [(now.turn, rolls or [0])]
        stories += [((now.turn + step) % players, rolls) for step in range(1, players)]
        stories += [(now.turn, [0])] * (spot.lasted >= 2 * CHECKED_S)
        for player, choices in stories if spot.shows is Shows.NOTHING else stories[:1]:
            stay = Stay(player, (at,), spot.since, spot.last)
            stayed = now.markers[player] and self._reader.at_home(player, spot.since)
            reaches = (
                self._reader.reach(player, o, n) for o in self._origins(stay) for n in choices
            )
            watched = rolls or self._reader.at_home(player, self._reader.last_play() - LAG_S)
            if (
                watched
                and not stayed
                and player not in elsewhere
                and any(at in each for each in reaches)
            ):
                return stay
        return None

    def _ready(self, landing: Landing, stay: Stay, taken: bool, overtaken: bool) -> bool:
        """Whether to enter a landing now. A stay that never ripens was a pause or a phantom."""
        now, senses, reader = self._record.round, self._senses, self._reader
        spot, stood = senses.spaces.spots[landing.to], stay.last - stay.first
        in_turn, legal, left = (
            landing.player == now.turn,
            reader.legal(landing),
            reader.left(landing),
        )
        faults = (not in_turn) + (not legal) + left
        if stay.missed_s and not (taken and overtaken):
            self.wanted.append(senses.grid.places[landing.to])
            return False
        thrown = landing.throw is not None and landing.throw.first < stay.first + LATE_DIE_S
        if not taken and not thrown:
            nudged = landing.origin and math.dist(landing.origin, landing.to) < 2 and not in_turn
            if faults > 1 or nudged or senses.dice.idle(stay.first):
                return False
        if self.upheaval and (faults or self.heaped or not landing.roll or not taken):
            return False
        paused = spot.had_card >= stay.first  # the marker was seen standing on the card
        if not faults and not (landing.took and (paused or spot.shows is not Shows.NOTHING)):
            plain = landing.roll or taken
            return overtaken or stood >= (PROMPT_S if plain else NO_DIE_S)

        self.wanted.append(senses.grid.places[landing.to])
        if landing.throw and not legal:
            self.wanted.append(landing.throw.place)
        if not in_turn:
            self.wanted.append(senses.markers.place(now.turn, now.markers[now.turn]))
        if not faults:  # it is not yet known whether the card has gone
            illegible = spot.shows is Shows.SOMETHING and spot.had_card == -math.inf
            wait = PATIENCE_S / 2 if illegible else CHECKED_S
            return overtaken or min(spot.last - stay.first, spot.lasted) >= wait
        if faults > 1 and left and not (taken and overtaken):
            return False
        if taken and landing.took:
            lasted = senses.spaces.spots[landing.took].lasted
            return overtaken or lasted >= CHECKED_S * (1 if landing.took == landing.to else 2)
        if not in_turn and legal and not left and stood >= CHECKED_S and thrown:
            return True
        return (overtaken and stood >= LAG_S) or stood >= PATIENCE_S


def stay_gone(stay: Stay, gone: Sequence[Space]) -> list[Space]:
    return [at for at in gone if at in stay.spaces]
