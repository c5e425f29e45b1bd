"""Names the board's cards all together, since the deck holds each of them once."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from companion.referee.rumble.grid import Floats
from companion.rules.board import Space
from companion.rules.cards import DECK, UNKNOWN, WILD
from vision.observation import Thing

SLIP = 0.002  # the chance that a clear reading is of any one other card
UNREAD_WILD = 1.5  # nats in favour of a wild, for a card that is never read
MARGIN = 2.5  # nats by which a name must beat every other way of naming the board
PLAIN, INSISTED = 0.9, 3  # so many readings so confident outweigh even the deck
BARRED = 1e3

_DECK = np.array(DECK)


def _costs(readings: Sequence[Thing]) -> Floats:
    costs = np.zeros(len(DECK))
    for reading in readings:
        chances = np.array([reading.names.get(card, 0.0) for card in DECK])
        costs -= np.log(chances + max(0, 1 - chances.sum()) / len(DECK) + SLIP)
    # Readings of one card under one light share their faults.
    costs /= math.sqrt(len(readings) or 1)
    if readings and all(reading.name == UNKNOWN for reading in readings):
        costs[_DECK == WILD] -= UNREAD_WILD
    return costs - float(costs.min())


def insisted_on(readings: Sequence[Thing]) -> str | None:
    """The name that reading after reading gives beyond doubt."""
    names = {reading.name if reading.confidence >= PLAIN else UNKNOWN for reading in readings}
    agreed = len(readings) >= INSISTED and len(names) == 1 and UNKNOWN not in names
    return names.pop() if agreed else None


def name_cards(readings: Mapping[Space, Sequence[Thing]]) -> dict[Space, str]:
    """A name for each space, or `?` where another would do nearly as well."""
    spaces = list(readings)
    costs = np.array([_costs(readings[at]) for at in spaces]).reshape(-1, len(DECK))
    rows, columns = linear_sum_assignment(costs)
    least = costs[rows, columns].sum()
    names = dict.fromkeys(spaces, UNKNOWN)
    for row, column in zip(rows, columns, strict=True):
        without = costs.copy()
        without[row, DECK[column] == _DECK] = BARRED
        if without[linear_sum_assignment(without)].sum() - least >= MARGIN:
            names[spaces[row]] = DECK[column]
    insisted = {at: name for at in spaces if (name := insisted_on(readings[at]))}
    twice = Counter(insisted.values()) - Counter(DECK)
    return names | {at: name for at, name in insisted.items() if name in twice}
