"""Whether a round is over, who went out and how, and what the others were left with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from companion.games.ruckus.referee.audit import MISCOUNT, PLAUSIBLE, Ledger, audit
from companion.games.ruckus.referee.backs import Backs, Dealt, Heap, most_at_once
from companion.games.ruckus.referee.piles import Move
from companion.games.ruckus.referee.seats import Seats
from companion.games.ruckus.referee.stories import GLIMPSE_S
from vision.observation import Point

GRACE_S = 0.4  # a card that lands so soon after OUT is seen cannot be told to have been late
PLAIN_OUT_S, ODD_OUT_S = 0.6, 3.0  # for a back to lie before it is OUT, by how well it fits
LAST_PLAY_S = 1.5  # for the cards of a last play to be counted properly
LAID_OUT_S = 1.2  # with no new card, after which a player has laid out all their leftovers
ALL_LAID_OUT_S = 2.5
RACE_S = 1.5  # within which a second last card is a second OUT, and no leftover
SEEN_LATE_S = 0.5  # from a card's landing to its being seen, if no hand was
ONE_ARMFUL = 1.5  # card lengths
# What each sign says for a player having laid a back, in seconds of their hand being on it.
HAND_THERE_S, LAST_CARD, NEAREST, LAID_OUT = 0.5, 0.4, 0.1, 0.3


@dataclass
class Ending:
    player: int | None  # None if nobody went out
    t: float
    cutoff: float  # by when it had surely happened: only a card that lands later is late
    by: str = "discard"
    plain: bool = False  # the OUT card was seen, and card counting agrees
    place: Point | None = None
    heap: Heap | None = None
    rival: "Ending | None" = None  # somebody else's last card, down a moment later
    leftovers: dict[int, int] = field(default_factory=dict)
    first_shown: float = math.inf  # when the first of the leftovers went down
    counted_at: float = -math.inf  # and the last

    spread: list[Heap] = field(default_factory=list)

    @property
    def tidied(self) -> bool:
        """Whether leftovers that were laid apart have been taken up again."""
        return any(heap.gone and heap.last > self.counted_at + LAID_OUT_S for heap in self.spread)

    def unplayed(self) -> dict[int, int]:
        if self.player is None:
            return self.leftovers
        own = self.leftovers.get(self.player, 0) + (self.by == "discard")
        return self.leftovers | {self.player: own}


@dataclass
class Signs:
    """All that bears on the end of one round, at one moment."""

    now: float
    seats: Seats
    backs: Backs
    ledger: Ledger
    deals: Sequence[Dealt]
    first_play: float
    cleared_at: float  # when sweeping up began
    taken_away: Sequence[float]  # when each pile that has gone was last seen
    out_on_play: bool
    dismissed: Sequence[Heap]  # backs that people have said were not OUT

    def __post_init__(self) -> None:
        self._plays = [move for move in self.ledger.moves if move.played]
        self._heaps = [
            heap
            for heap in self.backs.laid_down(self.first_play, self.deals)
            if heap.first < self.cleared_at
        ]

    def ending(self) -> Ending | None:
        found = self._discarded() or self._shown_by_leftovers() or self._counted_out()
        return self.with_leftovers(found) if found else None

    def after_tap(self, player: int | None, t: float, by: str) -> Ending:
        """People may lay out their leftovers before anybody thinks to tap OUT."""
        last = max((m.lay.rested for m in self._plays if m.lay.landed < t), default=t)
        ending = self.with_leftovers(Ending(player, min(t, last), t + GRACE_S, by, plain=True))
        ending.leftovers.pop(-1 if player is None else player, None)
        ending.t = t
        return ending

    def with_leftovers(self, ending: Ending) -> Ending:
        ending.leftovers, ending.spread = {}, []
        shown = [heap for heap in self._heaps if heap is not ending.heap and heap.first > ending.t]
        if shown and (tidied := [t for t in self.taken_away if t > shown[0].first]):
            shown = [heap for heap in shown if heap.first < min(tidied)]
        for player in self.seats.players:
            heaps = [heap for heap in shown if self.backs.player(heap, self.seats) == player]
            if len(heaps) > 1 and heaps[0].gone and heaps[0].last < heaps[1].first:
                del heaps[0]
            if len(heaps) == 1 and heaps[0].gone and not self._may_hold(player, 1):
                continue  # a hand that was parked, and taken up again
            busy = self.backs.busy(self.seats.edges[player], self.now)
            if heaps and self.now - heaps[-1].first >= (ALL_LAID_OUT_S if busy else LAID_OUT_S):
                ending.leftovers[player] = most_at_once(heaps)
            if heaps:
                ending.spread += heaps if ending.leftovers.get(player, 0) > 1 else []
                ending.first_shown = min(ending.first_shown, heaps[0].first)
                ending.counted_at = max(ending.counted_at, heaps[-1].first)
        return ending

    def _after(self, t: float) -> list[Move]:
        return [move for move in self._plays if move.lay.landed > t + GRACE_S]

    def _may_hold(self, player: int, cards: int, late: Sequence[Move] = ()) -> bool:
        least, most = self.ledger.held(player)
        cards -= sum(move.cards for move in late if move.lay.player == player)
        return least <= cards and (cards <= most or not self.ledger.deals_in_view)

    def _discarded(self) -> Ending | None:
        """A back laid towards the middle; or anywhere, by somebody with just that card."""
        for heap in self._heaps:
            if heap in self.dismissed or heap.count > 1:
                continue
            others = [h for h in self._heaps if h is not heap]
            rival = next((h for h in others if self._raced(heap, h)), None)
            if any(h is not rival and self._laid_together(h, heap) for h in others):
                continue
            late, player = self._after(heap.first), self._layer(heap)
            last_card = self._may_hold(player, 1, late)
            central = not self.backs.in_edge_row(heap, self.seats.edges)
            if not central:
                theirs = self.backs.player(heap, self.seats) == player
                alone = not any(h.first < heap.first <= h.last for h in self._heaps)
                certain = self.ledger.deals_in_view and self.ledger.held(player) == (1, 1)
                if not (theirs and alone and certain) or self._counted_out():
                    continue
            plain = central and last_card
            stayed = not heap.gone or heap.last - heap.first > 2 * ODD_OUT_S
            played_on = len(late) > (3 if plain else 1) or (late and not stayed)
            lain = heap.last - heap.first >= (PLAIN_OUT_S if plain else ODD_OUT_S)
            if lain and not played_on and (stayed or plain):
                first = self._by_card(heap, plain)
                if rival and plain:
                    both = first, self._by_card(rival, plain)
                    first, first.rival = sorted(both, key=lambda ending: ending.t)
                return first
        return None

    def _by_card(self, heap: Heap, plain: bool) -> Ending:
        player = self._layer(heap)
        came = heap.visits_while_hidden.get(self.seats.edges[player])
        t = round(came.came + GLIMPSE_S if came else heap.first - SEEN_LATE_S, 2)
        return Ending(player, t, heap.first + GRACE_S, "discard", plain, heap.place, heap)

    def _raced(self, one: Heap, other: Heap) -> bool:
        """Whether two players, each on their last card, threw them in at about the same time."""
        if abs(one.first - other.first) > RACE_S or other in self.dismissed or other.count > 1:
            return False
        layers = {self._layer(heap): heap for heap in (one, other)}
        return len(layers) == 2 and all(
            self._may_hold(player, 1)
            and heap.put_by(self.seats.edges[player])
            and not self.backs.in_edge_row(heap, self.seats.edges)
            for player, heap in layers.items()
        )

    def _laid_together(self, one: Heap, other: Heap) -> bool:
        """Backs that arrive in one place at one time are being swept up."""
        return (
            abs(one.first - other.first) < LAID_OUT_S
            and math.dist(one.place, other.place) < ONE_ARMFUL
        )

    def _layer(self, heap: Heap) -> int:
        """Who laid a back: by the arm, by who had one card left, and by who has none to show."""
        later = [each for each in self._heaps if each.first > heap.first]

        def likelihood(player: int) -> float:
            edge = self.seats.edges[player]
            seconds = (
                heap.visits_while_hidden[edge].seconds if edge in heap.visits_while_hidden else 0.0
            )
            nearest = self.backs.player(heap, self.seats) == player
            laid_out = any(self.backs.player(each, self.seats) == player for each in later)
            signs = LAST_CARD * self._may_hold(player, 1) + NEAREST * nearest - LAID_OUT * laid_out
            return min(seconds, HAND_THERE_S) + signs

        return max(self.seats.players, key=likelihood)

    def _last_play(self, player: int) -> Move | None:
        return next((move for move in reversed(self._plays) if move.lay.player == player), None)

    def _on_play(self, move: Move) -> Ending:
        stay = move.story.stay
        return Ending(
            move.lay.player, move.lay.rested, stay.first + GRACE_S, "play", place=stay.place
        )

    def _counted_out(self) -> Ending | None:
        """Going out on a play shows nothing: the player has simply run out of cards."""
        if not (self.out_on_play and self.ledger.deals_in_view):
            return None
        dealt = max((deal.t for deal in self.deals), default=-math.inf)
        for move in self._plays:
            player = move.lay.player
            if (
                move.lay.landed > dealt
                and move is self._last_play(player)
                and self.ledger.held(player).most == 0
                and self.now - move.story.stay.first >= LAST_PLAY_S
                and len(self._after(move.story.stay.first)) < 2
            ):
                return self._on_play(move)
        return None

    def _shown_by_leftovers(self) -> Ending | None:
        """The others lay out their cards, so the one who does not is out."""
        if not self._plays or not self._heaps:
            return None
        last = self._plays[-1].lay.landed
        stopped = self.with_leftovers(Ending(None, last + GRACE_S, last + GRACE_S))
        shown = [heap for heap in self._heaps if heap.first > last]
        taken_up = any(heap.gone for heap in shown) and self.cleared_at > self.now
        if not stopped.leftovers or taken_up or self.now - stopped.counted_at < ALL_LAID_OUT_S:
            return None
        bare = [player for player in self.seats.players if player not in stopped.leftovers]
        endings = [] if bare else [(0.0, stopped)]
        for player in bare:
            if (move := self._last_play(player)) and len(self._after(move.story.stay.first)) < 2:
                endings.append((0.0 if self.out_on_play else PLAUSIBLE, self._on_play(move)))
            endings.append((PLAUSIBLE, Ending(player, stopped.t, stopped.t)))
        costed = []
        for cost, ending in endings:
            ending = replace(
                stopped,
                player=ending.player,
                t=ending.t,
                cutoff=ending.cutoff,
                by=ending.by,
                place=ending.place,
            )
            empty = {player: 0 for player in bare if player != ending.player}
            costed.append((cost + audit(self.ledger, ending.unplayed() | empty).cost, ending))
        cost, ending = min(costed, key=lambda pair: pair[0])
        # One heap at a seat may be a parked hand, so it takes a good fit to end a round on that.
        spread = max(stopped.leftovers.values()) > 1
        return ending if cost < (2 * MISCOUNT if spread else PLAUSIBLE - 1) else None
