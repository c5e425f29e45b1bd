"""Card counting: what each player laid must be what they were dealt, less what they still hold."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from companion.engine.values import Span
from companion.games.ruckus.referee import sizes
from companion.games.ruckus.referee.piles import Move
from companion.games.ruckus.referee.sizes import Costs
from companion.referee.reconciler import MOMENT_S

PLAUSIBLE = 5.0  # whatever costs no more than this above the best is not ruled out
MISSED_DEAL, FALSE_OUT, FALSE_DEAL, MISCOUNT = 5.0, 6.5, 7.5, 10.0
TIE_BREAK = 1.02
MOST_UNSEEN_DEALS = 30
QUICKEST_DEAL_S = 4.0  # from one play, through a lull and a deal, to the next
DEAL_LEAD_S = 2.0  # from a deal to the first play that it allows


@dataclass(frozen=True)
class Ledger:
    """What is known of a round's cards before any hand is counted."""

    moves: Sequence[Move]
    others: Sequence[Costs]  # for each player, the cards in plays that the camera cannot revise
    dealt: Sequence[int]
    deals_in_view: bool
    deals_seen: int  # that the camera can still withdraw

    def laid(self, player: int) -> tuple[Costs, ...]:
        return (*(m.count for m in self.moves if m.lay.player == player), self.others[player])

    def held(self, player: int) -> Span:
        """By the deals that were seen."""
        laid = plausible(sizes.summed(self.laid(player)))
        return Span(self.dealt[player] - laid.most, self.dealt[player] - laid.least)

    def likely_held(self, player: int) -> int:
        return self.dealt[player] - sum(map(sizes.likeliest, self.laid(player)))


@dataclass
class Audit:
    cost: float = 0.0
    unseen_deals: int = 0  # -1 if one of those seen cannot have been a deal
    deals_sure: bool = True
    counts: dict[Move, Costs] = field(default_factory=dict)
    miscounted: list[int] = field(default_factory=list)  # players whose cards do not add up


@lru_cache(maxsize=4096)
def plausible(count: Costs) -> Span:
    least = min(count)
    numbers = [n for n, cost in enumerate(count) if cost <= least + PLAUSIBLE]
    return Span(numbers[0], numbers[-1])


def audit(ledger: Ledger, unplayed: Mapping[int, int], claimed_by: int | None = None) -> Audit:
    """`unplayed` is how many cards some players are known not to have laid face up.

    For `claimed_by`, who says that they are out, it is only a claim.
    """
    players = range(len(ledger.dealt))
    laid = [sizes.summed(ledger.laid(player)) for player in players]

    def allowed(player: int, deals: int) -> Span:
        most = ledger.dealt[player] + deals - unplayed.get(player, 0)
        return Span(most if player in unplayed else 0, most)

    def dearest(player: int, deals: int) -> float:
        kept = sizes.likeliest(laid[player]) < allowed(player, deals).least
        return FALSE_OUT if player == claimed_by and kept else MISCOUNT

    def misfit(player: int, deals: int) -> float:
        least, most = allowed(player, deals)
        return min([*laid[player][max(0, least) : max(0, most + 1)], dearest(player, deals)])

    each = MISSED_DEAL if ledger.deals_in_view else 0.0
    tried = {n: each * n for n in range(4 if ledger.deals_in_view else MOST_UNSEEN_DEALS)}
    if ledger.deals_seen and len(unplayed) > 1:
        tried[-1] = FALSE_DEAL
    costs = {n: cost + sum(misfit(player, n) for player in players) for n, cost in tried.items()}
    deals = min(costs, key=costs.__getitem__)
    runner_up = min(cost for n, cost in costs.items() if n != deals)
    sure = runner_up - costs[deals] >= PLAUSIBLE - 1 and (ledger.deals_in_view or bool(unplayed))
    found = Audit(costs[deals], deals, sure)
    for player in players:
        moves = [move for move in ledger.moves if move.lay.player == player]
        span = allowed(player, deals)
        if misfit(player, deals) >= dearest(player, deals):
            found.miscounted.append(player)
        elif player in unplayed or plausible(laid[player]).most > span.most:
            said = sizes.shares(ledger.laid(player), sizes.within(span))
            for move, share in zip(moves, said, strict=False):
                # If any of several plays would square the count, each is still likely as seen.
                own = tuple(cost * TIE_BREAK for cost in move.count)
                found.counts[move] = sizes.levelled(sizes.both(own, share))
    return found


def unseen_deals(
    plays: Sequence[tuple[Move, int]],
    ledger: Ledger,
    seen: Sequence[float],
    number: int,
    end: float | None,
) -> list[float]:
    """When the deals that nobody saw were made. `end` is given if `number` is all there were.

    They go where a player would otherwise run out of cards or play one design twice, and the rest
    in the longest lulls.
    """
    needed: list[float] = []
    lulls = []
    demands = []  # between two times there must have been so many deals
    held = [
        dealt - len(seen) - sizes.likeliest(others)
        for dealt, others in zip(ledger.dealt, ledger.others, strict=True)
    ]
    played: dict[tuple[int, str], float] = {}
    then = plays[0][0].lay.landed - DEAL_LEAD_S / 2 if plays else 0.0
    for move, cards in plays:
        player, t = move.lay.player, move.lay.landed
        lulls.append((t - then, max((then + t) / 2, t - DEAL_LEAD_S)))
        if cards > len(move.lay.odd):
            if (player, move.design) in played:
                demands.append((played[player, move.design], t, 1))
            played[player, move.design] = t
        held[player] -= cards
        demands.append((-math.inf, t, -held[player]))
        then = t

    def dealt_between(since: float, until: float) -> int:
        return sum(since < t < until for t in (*seen, *needed))

    def longest_lull(since: float, until: float) -> float:
        inside = [lull for lull in lulls if since < lull[1] < until] or [(0.0, until - MOMENT_S)]
        used = (*needed, *seen)
        return max(inside, key=lambda lull: (lull[0] / (1 + used.count(lull[1])), lull[1]))[1]

    for since, until, deals in demands:
        for _ in range(deals - dealt_between(since, until)):
            if len(needed) < number if ledger.deals_in_view else until - since > QUICKEST_DEAL_S:
                needed.append(longest_lull(since, until))
    if end is not None:
        lulls.append((end - then, (then + end) / 2))
        del needed[number:]
    while len(needed) < number:
        needed.append(longest_lull(-math.inf, math.inf))
    return sorted(round(t, 2) for t in needed)
