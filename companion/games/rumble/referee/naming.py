"""Names the board's cards all together, since the deck holds each of them once."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import scipy

from companion.engine.cards import WILD
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.grid import Floats
from companion.games.rumble.referee.spaces import Spot
from companion.games.rumble.rules.board import Space
from companion.games.rumble.rules.deck import DECK
from vision.observation import Thing

SLIP = 0.002  # the chance that a clear reading is of any one other card
# Nats in favour of a wild: for a card that is never read, and for one that is like no other card.
UNREAD_WILD, STRANGE_WILD = 1.5, 3.0
MARGIN = 2.5  # nats by which a name must beat every other way of naming the board
PLAIN, INSISTED_S = 0.9, 2.0  # a reading so confident, which stands so long, outweighs the deck
ENOUGH_READINGS = 3
BARRED = 1e3

_PLACES = {name: [n for n, card in enumerate(DECK) if card == name] for name in DECK}


@lru_cache(maxsize=256)
def _costs(checked: bool, *readings: Thing) -> Floats:
    costs = np.zeros(len(DECK))
    for reading in readings:
        chances = np.zeros(len(DECK))
        for name, chance in reading.names.items():
            chances[_PLACES.get(name, [])] = chance
        costs -= np.log(chances + max(0, 1 - chances.sum()) / len(DECK) + SLIP)
    # Readings of one card under one light share their faults.
    costs /= math.sqrt(len(readings) or 1)
    if readings and all(reading.name == UNKNOWN for reading in readings):
        strange = checked and all(each.names.get(UNKNOWN, 0) >= PLAIN for each in readings)
        costs[_PLACES[WILD]] -= STRANGE_WILD if strange else UNREAD_WILD
    return costs - float(costs.min())


def insisted_on(readings: Sequence[Thing], seconds: float) -> str | None:
    """The name that has been given beyond doubt, and has had time to be looked at again."""
    names = {reading.name if reading.confidence >= PLAIN else UNKNOWN for reading in readings}
    agreed = seconds >= INSISTED_S and len(names) == 1 and UNKNOWN not in names
    return names.pop() if agreed else None


def name_cards(spots: Mapping[Space, Spot]) -> dict[Space, str]:
    """A name for each space, or `?` where another would do nearly as well."""
    spaces = list(spots)
    costs = np.array(
        [_costs(spot.lasted >= INSISTED_S, *spot.readings) for spot in spots.values()]
    ).reshape(-1, len(DECK))
    rows, columns = scipy.optimize.linear_sum_assignment(costs)
    least = costs[rows, columns].sum()
    names = dict.fromkeys(spaces, UNKNOWN)
    for row, column in zip(rows, columns, strict=True):
        without = costs.copy()
        without[row, _PLACES[DECK[column]]] = BARRED
        plain = without[row].min() >= least + MARGIN
        if plain or without[scipy.optimize.linear_sum_assignment(without)].sum() >= least + MARGIN:
            names[spaces[row]] = DECK[column]
    claims = {at: insisted_on(spot.readings, spot.lasted) for at, spot in spots.items()}
    insisted = {at: name for at, name in claims.items() if name}
    twice = Counter(insisted.values()) - Counter(DECK)
    return names | {at: name for at, name in insisted.items() if name in twice}
