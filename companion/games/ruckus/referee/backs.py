"""Follows face-down cards: the stock, deals, parked hands, the OUT card and leftovers."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.games.ruckus.referee.seats import Seats, crosswise
from companion.games.ruckus.referee.sights import Card, Sight
from companion.referee.arms import ArmHistory, Visit
from companion.referee.occlusion import occluded
from companion.referee.places import CLOCKWISE, TableArea
from vision.observation import Edge, Observation, Point

SAME_HEAP = 0.55
EDGE_ROW = 1.6  # cards are dealt no farther in than this
LEFTOVER_ROWS = 2.4
GONE_S, UNSEEN_S = 0.5, 5.0
PUT_S = 0.25  # a hand that was on a place for this long put the card there
BROUGHT_S = (0.1, 1.5)  # how long before a card shows, the hand that brought it was there
WAVE_S = 2.0  # between the cards of one deal
OPENING_DEAL_S = 3.5
RESTOCK_S = 3.0  # after a deal, in which the dealer may put the stock down
PLAYERS_APART = 1.5
STRANGERS_COST = 0.8  # in card lengths from an edge, of no hand from there having been seen


@dataclass(eq=False)
class Heap:
    """Face-down cards in one place."""

    top: Card
    first: float
    last: float
    visits_while_hidden: dict[Edge, Visit]
    free_s: float = 0.0  # for how long it has lain with no hand on it
    counts: Counter[int] = field(default_factory=Counter)
    bare_s: float = 0.0
    awaited_until: float = math.inf

    @property
    def place(self) -> Point:
        return self.top.place

    @property
    def gone(self) -> bool:
        return self.bare_s >= GONE_S

    @property
    def count(self) -> int:
        return self.counts.most_common(1)[0][0] if self.counts else 1

    def put_by(self, edge: Edge) -> bool:
        return self.visits_while_hidden.get(edge, Visit()).possible_seconds > PUT_S


@dataclass(frozen=True)
class Dealt:
    heaps: tuple[Heap, ...]
    dealer: Edge | None

    @property
    def began(self) -> float:
        return self.heaps[0].first

    @property
    def taken_up(self) -> bool:
        return 2 * sum(heap.gone for heap in self.heaps) > len(self.heaps)

    @property
    def whole_hands(self) -> bool:
        """Whether it took as long as an opening deal does."""
        return sum(heap.free_s > OPENING_DEAL_S for heap in self.heaps) > 1

    @property
    def t(self) -> float:
        """About when the last card landed."""
        picked_up = min(heap.last for heap in self.heaps if heap.gone)
        return round(max(self.began, picked_up - 1), 2)


class Backs:
    def __init__(self, table: TableArea, arms: ArmHistory, unit: float, start: float) -> None:
        self._table, self._arms, self._unit, self._start = table, arms, unit, start
        self.heaps: list[Heap] = []
        self._dealers: dict[Heap, Edge | None] = {}
        self._then = start

    def see(self, seen: Observation, piles: list[Sight]) -> bool:
        """Returns whether anything was learnt."""
        t, news = seen.time, False
        step, self._then = min(t - self._then, GONE_S / 2), t
        absent = [heap for heap in self.heaps if t < heap.awaited_until]
        for sight in sorted(piles, key=lambda sight: not sight.face_down):
            near = [h for h in absent if math.dist(h.place, sight.place) < SAME_HEAP]
            if near and (sight.face_down or not sight.names):
                heap = min(near, key=lambda heap: math.dist(heap.place, sight.place))
                absent.remove(heap)
            elif sight.face_down:
                self.heaps.append(heap := Heap(sight.top, t, t, self._bringers(sight.place, t)))
            else:
                continue
            news |= heap.gone or not (heap.free_s or sight.held)
            heap.last, heap.bare_s, heap.awaited_until = t, 0.0, math.inf
            if not sight.held:
                heap.top, heap.free_s = sight.top, heap.free_s + max(step, 1e-3)
                heap.counts[len(sight.cards)] += 1
        for heap in absent:
            if not heap.gone and not occluded(seen, heap.place, self._unit):
                heap.bare_s += step
                if heap.gone:
                    news, heap.awaited_until = True, t + self._patience(heap, t)
        return news

    def _patience(self, heap: Heap, t: float) -> float:
        """Cards that vanish with no hand near are only out of sight, unless just dealt."""
        visits = self._arms.visits(heap.place, heap.last - GONE_S, t)
        untouched = all(visit.seconds < PUT_S / 2 for visit in visits.values())
        no_deal = heap.free_s > WAVE_S or not self.in_edge_row(heap, CLOCKWISE)
        return UNSEEN_S if untouched and no_deal else GONE_S

    def _bringers(self, place: Point, t: float) -> dict[Edge, Visit]:
        return self._arms.visits(place, t - BROUGHT_S[1], t - BROUGHT_S[0])

    def forget(self, since: float, until: float) -> None:
        """Drop the heaps that came and went between two times."""
        self.heaps = [h for h in self.heaps if not (h.gone and since < h.first <= h.last < until)]
        self._dealers = {h: edge for h, edge in self._dealers.items() if h in self.heaps}

    def busy(self, edge: Edge, now: float) -> bool:
        """Whether a hand from an edge is still over the table."""
        return now - self._arms.last_seen.get(edge, -math.inf) < GONE_S

    def _edge(self, heap: Heap, edges: Sequence[Edge]) -> Edge:
        return self._table.nearest_edge(heap.place, edges)

    def in_edge_row(self, heap: Heap, edges: Sequence[Edge]) -> bool:
        return self._table.depth(self._edge(heap, edges), heap.place) < EDGE_ROW

    def deals(self, edges: Sequence[Edge], since: float) -> list[Dealt]:
        """Cards that came to several players at once, not by their own hands, and were taken up."""
        row = [
            heap
            for heap in self.heaps
            if heap.first > max(since, self._start) and self.in_edge_row(heap, edges)
        ]
        waves: list[list[Heap]] = []
        for heap in row:
            brief = heap.gone and heap.last - heap.first < WAVE_S
            if not heap.put_by(self._edge(heap, edges)) or (brief and self._dealer(heap)):
                wave = waves[-1] if waves else []
                landed = wave and heap.first - wave[-1].first < WAVE_S
                if landed or (wave and all(heap.first < each.last for each in wave[:2])):
                    wave.append(heap)
                else:
                    waves.append([heap])
        deals = []
        for wave in waves:
            around = [h for h in row if -WAVE_S < h.first - wave[0].first < WAVE_S or h in wave]
            served = len(self._one_each([heap for heap in around if heap.gone]))
            dealer = self._dealer(wave[0])
            flicked = [h for h in wave if h.free_s and not h.put_by(self._edge(h, edges))]
            if served > 1 and (flicked or dealer) and any(heap.free_s for heap in around):
                flicked = flicked or wave
            elif not dealer:
                continue
            if any(heap.gone for heap in flicked):
                deals.append(Dealt(tuple(flicked), dealer))
        return deals

    def _dealer(self, first: Heap) -> Edge | None:
        """Whose hand was on the stock as a deal began."""
        if first not in self._dealers:
            seconds: dict[Edge, float] = {}
            for heap in self.heaps:
                if heap.first < first.first - WAVE_S / 2 and heap.free_s and not heap.gone:
                    visits = self._arms.visits(heap.place, first.first - 1, first.first)
                    seconds |= {e: v.seconds for e, v in visits.items() if v.seconds > PUT_S}
            self._dealers[first] = max(seconds, key=seconds.__getitem__, default=None)
        return self._dealers[first]

    def _one_each(self, heaps: Sequence[Heap]) -> list[Heap]:
        apart: list[Heap] = []
        for heap in sorted(heaps, key=lambda heap: -heap.free_s):
            if all(math.dist(heap.place, other.place) > PLAYERS_APART for other in apart):
                apart.append(heap)
        return apart

    def seating(self, players: int) -> tuple[Edge, ...] | None:
        """The edges that the latest deal went to, clockwise from the bottom."""
        for deal in self.deals(CLOCKWISE, -math.inf)[-1:]:
            dealt = [
                heap
                for heap in self.heaps
                if heap.gone and heap.free_s and abs(heap.first - deal.began) < 2 * WAVE_S
            ]
            if len(heaps := self._one_each(dealt)[:players]) == players:
                return tuple(sorted((self._edge(h, CLOCKWISE) for h in heaps), key=CLOCKWISE.index))
        return None

    def laid_down(self, since: float, deals: Sequence[Dealt]) -> list[Heap]:
        """What players have put down since a time, which is neither the stock nor a deal."""
        since = max(since, self._start, *(deal.t + RESTOCK_S for deal in deals[-1:]))
        new = [heap for heap in self.heaps if heap.first > since]
        # A hand may be thought to rest on a row of cards, but it cannot be holding them all.
        still = [heap for heap in new if heap.last - heap.first > RESTOCK_S]
        row = [
            h for h in still if any(0 < math.dist(h.place, o.place) < PLAYERS_APART for o in still)
        ]
        return [heap for heap in new if heap.free_s >= GONE_S or heap in row]

    def player(self, heap: Heap, seats: Seats) -> int | None:
        """At whose seat a heap lies."""
        near = [e for e in seats.edges if self._table.depth(e, heap.place) < LEFTOVER_ROWS]

        def strangeness(edge: Edge) -> float:
            unseen = STRANGERS_COST * (not heap.put_by(edge))
            return self._table.depth(edge, heap.place) + crosswise(edge, heap.top) + unseen

        return seats.at(min(near, key=strangeness), heap.place) if near else None


def most_at_once(heaps: Sequence[Heap]) -> int:
    """How many cards these were, though some may have been moved or taken up again."""
    lying = ([h for h in heaps if h.first <= heap.first <= h.last] for heap in heaps)
    return max((sum(heap.count for heap in together) for together in lying), default=0)
