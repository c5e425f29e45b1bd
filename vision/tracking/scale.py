"""How long a card is in the picture, from the cards that lie on the table and agree."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from vision.geometry.boxes import box_of
from vision.labels import UNKNOWN
from vision.observation import Thing


@dataclass(frozen=True)
class CardLengthSettings:
    agreeing: float = 1.15  # the greatest ratio of two lengths that agree
    lying_s: float = 0.7  # a card in a hand drifts, and so is read afresh sooner than this


SCALE_AGREEMENT = CardLengthSettings()


def agreeing(lengths: Sequence[float]) -> list[float]:
    """The most that agree with one of them. In a tie the shorter win: a held card looks longer."""
    most = SCALE_AGREEMENT.agreeing
    groups = ([n for n in lengths if 1 / most < n / one < most] for one in sorted(lengths))
    return max(groups, key=len, default=[])


class LyingCards:
    """Times how long each reading of a whole, named card has stood."""

    def __init__(self) -> None:
        self._since: dict[Thing, tuple[float, float]] = {}  # and its length

    def card_length(self, time: float, things: Sequence[Thing]) -> float | None:
        """In pixels, if any card is known to lie on the table at this time."""
        self._since = {
            card: self._since.get(card) or (time, box_of(card.extent).length)
            for card in things
            if card.kind == "card" and card.name != UNKNOWN
            if not (card.covered_by or card.under_arm)
        }
        lying = [n for since, n in self._since.values() if time - since >= SCALE_AGREEMENT.lying_s]
        return statistics.median(agreeing(lying)) if lying else None
