"""Reads the board as it was dealt, and keeps that reading true as more is seen."""

import math
from collections.abc import Iterator, Sequence

from companion.engine.cards import WILD
from companion.engine.entries import Entry
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.finding import Placement
from companion.games.rumble.referee.markers import ON_SPACE, ON_START, likeness
from companion.games.rumble.referee.naming import (
    ENOUGH_READINGS,
    INSISTED_S,
    PLAIN,
    insisted_on,
    name_cards,
)
from companion.games.rumble.referee.record import DOUBTFUL, SURE, Record, rules_of
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.spaces import Shows
from companion.games.rumble.rules.board import ROLLS, Space
from companion.games.rumble.rules.deck import DECK
from companion.games.rumble.rules.plays import Layout, SpaceSeen
from vision.observation import Point

DEALT_S, GAPS_S, AMISS_S = 0.6, 2.5, 4.0  # still for so long: a whole board, one with gaps, a foul
ON_OWN_START, ONE_MOVE_OUT = 3.0, 1.5  # what a marker says for an orientation
SWING = 0.3  # by which another orientation must be better


class Dealing:
    def __init__(self, senses: Senses, record: Record, placements: Sequence[Placement]) -> None:
        self._senses, self._record = senses, record
        self._placements = placements
        self._votes = [[0.0 for _ in record.setup.seats] for _ in placements]
        self._expected = len(rules_of(record.game).unread_board())
        self._names: dict[Space, str] = {}
        self._changed = self._named = self._began = senses.view.time
        self._count = 0
        self._written = False

    def orient(self) -> bool:
        """The markers' STARTs say which way round the board lies. Returns whether it has turned."""
        senses = self._senses
        if len(self._placements) < 2 or not senses.view.changed:
            return False
        corners = senses.grid.corners
        worth = {}
        for (grid, cost), votes in zip(self._placements, self._votes, strict=True):
            if grid is not senses.grid:
                grid.move_onto(corners)
            for player, colour in enumerate(senses.markers.colours):
                for marker in senses.view.markers:
                    gap, at = grid.near(marker.place)[0]
                    vote = ON_OWN_START * (at in grid.board.starts[colour] and gap < ON_START)
                    if not vote and gap < ON_SPACE and self._taken(marker.place):
                        vote = ONE_MOVE_OUT * (grid.board.distance(colour, None, at) in ROLLS)
                    votes[player] = max(votes[player], vote * likeness(marker.thing, colour))
            worth[grid] = sum(votes) - cost
        best = max(worth, key=worth.__getitem__)
        if worth[best] <= worth.get(senses.grid, math.inf) + SWING:
            return False
        senses.turn_to(best)
        return True

    def _taken(self, place: Point) -> bool:
        spot = self._senses.spaces.spots.get(self._senses.grid.near(place)[0][1])
        return spot is not None and spot.shows is not Shows.CARD

    def _dealt_spaces(self) -> list[Space]:
        """Those that hold a card: a deal's size is known, so a card out of sight is counted in."""
        spots, board = self._senses.spaces.spots, self._senses.grid.board
        order = board.dealing_order()
        read = [at for at in order if spots[at].had_card > -math.inf]
        if self._covered():
            read.append(board.go_again)
        # An empty printed space can pass for an unreadable card, so those only make up the number.
        others = [at for at in order if at not in read]
        others.sort(key=lambda at: (not spots[at].readings, at in board.red, bool(spots[at].shows)))
        others = [at for at in others if spots[at].readings or self._must_hold(at)]
        return (read + others[: max(0, self._expected - len(read))])[: len(DECK)]

    def _must_hold(self, at: Space) -> bool:
        board = self._senses.grid.board
        return self._expected == len(board.spaces) - 1 or at not in board.red

    def _covered(self) -> bool:
        spot = self._senses.spaces.spots[self._senses.grid.board.go_again]
        name = insisted_on(spot.readings, spot.lasted)
        return spot.shows is Shows.CARD and name not in (None, WILD)  # print can pass for a wild

    def review(self, begun: bool) -> Iterator[Entry]:
        """`begun` says that somebody has moved."""
        spaces, now = self._senses.spaces, self._senses.view.time
        centre = self._senses.grid.board.go_again
        # Some readings count only once they have stood for a while.
        matured = not begun and now - self._named > INSISTED_S / 2
        if spaces.news or matured:
            self._named = now
            spaces.news, self._written = False, False
            dealt = self._dealt_spaces()
            if begun and self._names:
                dealt = list({*self._names, *(set(dealt) - {centre})})[: len(DECK)]
            self._names = name_cards({at: spaces.spots[at] for at in sorted(dealt)})
            if (count := sum(bool(spot.readings) for spot in spaces.spots.values())) != self._count:
                self._count, self._changed = count, now
        if self._written or not self._names:
            return
        if not self._record.dealt:
            wait = DEALT_S if self._count >= self._expected else GAPS_S
            amiss = spaces.spots[centre].shows is Shows.CARD
            if now - self._changed < (AMISS_S if amiss else wait):
                return
        self._written = True
        yield from self._write(begun)

    def _write(self, begun: bool) -> Iterator[Entry]:
        record, board = self._record, self._senses.grid.board
        if not record.dealt or record.open("deal"):
            rows = tuple(
                tuple(self._names.get((row, column)) for column in range(board.columns))
                for row in range(board.rows)
            )
            place = self._senses.fractions(board.go_again)
            yield from record.write("deal", self._began, Layout(rows=rows), SURE, place)
            return
        # The deal is somebody else's word, so only its blanks are filled in.
        now, t = record.round, self._senses.view.time
        unread = not begun and set(now.cards.values()) == {UNKNOWN}
        for at in board.dealing_order():
            name, has = self._names.get(at), now.cards.get(at)
            named = has == UNKNOWN and name not in (None, UNKNOWN, *now.cards.values())
            if named or (name != has and (unread or (not begun and record.open(("space", at))))):
                place = self._senses.fractions(at)
                yield from record.write(("space", at), t, SpaceSeen(at, name), DOUBTFUL, place)

    def wanted(self, begun: bool) -> list[Point]:
        """The cards that another reading might settle."""
        spots, centre = self._senses.spaces.spots, self._senses.grid.board.go_again
        wanted = [centre] * bool(not begun and spots[centre].readings and not self._covered())
        if not begun and sum(spot.had_card > -math.inf for spot in spots.values()) < self._expected:
            wanted += [at for at, spot in spots.items() if not spot.readings]
        for at, name in self._names.items():
            if begun and name != UNKNOWN:
                continue
            readings = spots[at].readings
            plain = [each.name == name and each.confidence >= PLAIN for each in readings]
            # With cards dealt face down, no other space contradicts a misreading.
            enough = 1 if self._expected == len(DECK) else 2
            if sum(plain) < enough and len(readings) < ENOUGH_READINGS:
                wanted += [at] * (not begun or at in self._record.round.cards)
        return [self._senses.grid.places[at] for at in wanted]
