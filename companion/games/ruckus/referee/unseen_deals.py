"""Puts a time to each deal that card counting calls for, but that nobody saw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from companion.games.ruckus.referee import sizes
from companion.games.ruckus.referee.audit import Ledger
from companion.games.ruckus.referee.history import CountedLay
from companion.referee.reconciler import MOMENT_S


@dataclass(frozen=True)
class UnseenDealSettings:
    quickest_s: float = 4.0  # from one play, through a lull and a deal, to the next
    lead_s: float = 2.0  # from a deal to the first play that it allows


UNSEEN_DEALS = UnseenDealSettings()


class _Lull(NamedTuple):
    seconds: float
    t: float  # at which a deal in it is put


class _DealsNeeded(NamedTuple):
    """Between two times there must have been at least so many deals."""

    since: float
    until: float
    deals: int


def unseen_deal_times(
    plays: Sequence[tuple[CountedLay, int]],
    ledger: Ledger,
    seen: Sequence[float],
    number: int,
    end: float | None,
) -> list[float]:
    """The times of `number` unseen deals, or of more if the plays need them and `end` is None.

    `plays` gives each lay with its number of cards, and `seen` the times of the known deals. `end`
    is when the round ended, if `number` is sure. Deals go where a player would otherwise run out of
    cards or play one design twice, and the rest in the longest lulls.
    """
    landed = [counted.lay.landed for counted, _ in plays]
    times = [landed[0] - UNSEEN_DEALS.lead_s / 2 if landed else 0.0, *landed]
    lulls = [_Lull(b - a, max((a + b) / 2, b - UNSEEN_DEALS.lead_s)) for a, b in pairwise(times)]
    placed: list[float] = []
    for since, until, deals in _needs(plays, ledger, len(seen)):
        has_room = until - since > UNSEEN_DEALS.quickest_s
        for _ in range(deals - sum(since < t < until for t in (*seen, *placed))):
            if len(placed) < number if ledger.deals_in_view else has_room:
                placed.append(_best_time(lulls, [*placed, *seen], since, until))
    if end is not None:
        lulls.append(_Lull(end - times[-1], (times[-1] + end) / 2))
        del placed[number:]
    while len(placed) < number:
        placed.append(_best_time(lulls, [*placed, *seen], -math.inf, math.inf))
    return sorted(round(t, 2) for t in placed)


def _needs(
    plays: Sequence[tuple[CountedLay, int]], ledger: Ledger, deals_seen: int
) -> Iterator[_DealsNeeded]:
    held = [  # with the opening hand alone
        dealt - deals_seen - sizes.likeliest(others)
        for dealt, others in zip(ledger.dealt, ledger.others, strict=True)
    ]
    last_played: dict[tuple[int, str], float] = {}
    for counted, cards in plays:
        player, t = counted.lay.player, counted.lay.landed
        if cards > len(counted.lay.odd):
            if (player, counted.design) in last_played:
                yield _DealsNeeded(last_played[player, counted.design], t, 1)
            last_played[player, counted.design] = t
        held[player] -= cards
        yield _DealsNeeded(-math.inf, t, -held[player])


def _best_time(lulls: list[_Lull], deals: list[float], since: float, until: float) -> float:
    """In the lull between two times that is longest, when shared with the `deals` in it."""
    inside = [lull for lull in lulls if since < lull.t < until] or [_Lull(0.0, until - MOMENT_S)]
    return max(inside, key=lambda lull: (lull.seconds / (1 + deals.count(lull.t)), lull.t)).t
