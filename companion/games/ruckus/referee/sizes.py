"""How many cards: costs for each number from 0 up, and how they add."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from companion.engine.values import Span
from companion.games.ruckus.rules.round import COPIES

Costs = tuple[float, ...]

NEVER = 60.0
LARGEST = COPIES + 3  # wrong cards can make a pile larger than the deck allows
MISSED, INVENTED, BOTCHED = 3.3, 4.6, 7.0  # in one reading: a card, a card, or any number
HIDDEN = 8.0  # a card that no reading of a splayed pile shows
PHANTOM = 12.0  # a card that every reading shows, and that is not there
IN_THE_GAP, TWIN = 1.0, 3.0  # the same two, where the splay is uneven
WAVERING = 0.7  # what readings are worth when they keep disagreeing
HALF_SQUARED = 1.0  # a pile that shows some of its cards, where piles are squared up
NONE: Costs = (0.0,)


def costs(given: Mapping[int, float]) -> Costs:
    return tuple(given.get(number, NEVER) for number in range(max(given) + 1))


def within(span: Span, outside: float = NEVER) -> Costs:
    last = span.most if outside == NEVER else max(span.most, LARGEST)
    return tuple(0.0 if span.least <= n <= span.most else outside for n in range(last + 1))


def cost_of(each: Costs, number: int) -> float:
    return each[number] if 0 <= number < len(each) else NEVER


def likeliest(each: Costs) -> int:
    return each.index(min(each))


@lru_cache(maxsize=8192)
def levelled(each: Costs) -> Costs:
    least = min(each)
    return tuple(round(min(NEVER, cost - least), 2) for cost in each)


@lru_cache(maxsize=8192)
def added(one: Costs, other: Costs) -> Costs:
    """The costs of the sum of two numbers."""
    total = [NEVER] * (len(one) + len(other) - 1)
    for n, cost in enumerate(one):
        if cost < NEVER:
            for m, more in enumerate(other, n):
                if cost + more < total[m]:
                    total[m] = cost + more
    while len(total) > 1 and total[-1] >= NEVER:
        total.pop()
    return tuple(total)


def summed(parts: Sequence[Costs]) -> Costs:
    total = NONE
    for part in parts:
        total = added(total, part)
    return total


@lru_cache(maxsize=8192)
def both(one: Costs, other: Costs) -> Costs:
    """Two witnesses to the same number."""
    return tuple(a + b for a, b in zip(one, other, strict=False))


@lru_cache(maxsize=8192)
def shares(parts: tuple[Costs, ...], total: Costs) -> tuple[Costs, ...]:
    """For each of some numbers, what the others and their total say about it."""
    before, after = [NONE], [NONE]
    for early, late in zip(parts, reversed(parts), strict=True):
        before.append(added(before[-1], early))
        after.append(added(after[-1], late))
    said = []
    for n, part in enumerate(parts):
        rest = added(before[n], after[len(parts) - n - 1])
        said.append(
            tuple(min(both(rest, total[number:]), default=NEVER) for number in range(len(part)))
        )
    return tuple(said)


@lru_cache(maxsize=4096)
def by_sight(counts: tuple[int, ...], squared: bool, room: int, crowded: bool) -> Costs:
    """What the readings of one pile say about its size."""

    def misread(shown: int) -> float:
        errors = ((shown - c) * MISSED if c < shown else (c - shown) * INVENTED for c in counts)
        return sum(min(error, BOTCHED) for error in errors)

    def hidden(shown: int, size: int) -> float:
        if shown == size:
            return 0.0
        if squared:
            return HALF_SQUARED * (shown > 1)
        return IN_THE_GAP if size <= shown + room else HIDDEN + 2 * (size - shown - room - 1)

    trust = 1.0 if len(set(counts)) == 1 or len(counts) < 4 else WAVERING
    showing = levelled(tuple(trust * misread(shown) for shown in range(LARGEST + 1)))
    usual, each = likeliest(showing), [NEVER]
    for size in range(1, LARGEST + 1):
        cost = min(showing[shown] + hidden(shown, size) for shown in range(1, size + 1))
        if size < usual:
            cost = min(cost, TWIN if crowded and size == usual - 1 else PHANTOM * (usual - size))
        each.append(cost + MISSED * (size > COPIES))
    return levelled(tuple(each))
