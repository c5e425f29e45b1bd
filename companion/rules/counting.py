"""Card counting: what unknown numbers can be, given what their sums must come to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TypeVar

from companion.rules.values import Span

MOST_CASES = 20_000  # beyond this, ranges are simply added up, which is wider but never wrong
FEW_TO_COUNT = 3  # the most piles that are searched through for the fewest that settle a score

_Case = tuple[int, ...]
_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Amount:
    """A known number, plus some unknowns, minus others."""

    known: int = 0
    plus: tuple[int, ...] = ()
    minus: tuple[int, ...] = ()

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.known + other.known, self.plus + other.plus, self.minus + other.minus)

    def __sub__(self, other: "Amount") -> "Amount":
        return self + Amount(-other.known, other.minus, other.plus)

    def of(self, case: Sequence[int]) -> int:
        value = case.__getitem__
        return self.known + sum(map(value, self.plus)) - sum(map(value, self.minus))


class Tally:
    """The unknowns of one round, and everything that is known about them."""

    def __init__(self) -> None:
        self._unknowns: list[Span] = []
        self._facts: list[tuple[Amount, Span]] = []

    def amount(self, span: Span) -> Amount:
        if span.sure:
            return Amount(span.least)
        self._unknowns.append(span)
        return Amount(plus=(len(self._unknowns) - 1,))

    def require(self, amount: Amount, span: Span) -> None:
        if amount.plus or amount.minus:
            self._facts.append((amount, span))

    def rough(self, amount: Amount) -> Span:
        """A quick range that ignores the facts."""
        return _rough(amount, self._unknowns)

    def span(self, amount: Amount) -> Span:
        """The narrowest range that the facts allow."""
        cases = self._cases() if amount.plus or amount.minus else ()
        values = set(map(amount.of, cases))
        return Span(min(values), max(values)) if values else self.rough(amount)

    def likeliest(self) -> _Case:
        """Small sets are commoner than big ones."""
        return min(self._cases(), key=sum, default=tuple(each.least for each in self._unknowns))

    def settling(self, countable: dict[_Key, Amount], wanted: Sequence[Amount]) -> list[_Key]:
        """The fewest things to count to make every `wanted` amount sure, whatever is found."""
        unsure = [key for key, amount in countable.items() if not self.span(amount).sure]
        cases = self._cases()
        answers = [tuple(amount.of(case) for amount in wanted) for case in cases]
        found = {key: [countable[key].of(case) for case in cases] for key in unsure}

        def settles(keys: Sequence[_Key]) -> bool:
            counts = list(zip(*(found[key] for key in keys), strict=True))
            return len(set(counts)) == len(set(zip(counts, answers, strict=True)))

        if not cases or not unsure:
            return unsure
        for number in range(1, FEW_TO_COUNT + 1):
            for keys in combinations(unsure, number):
                if settles(keys):
                    return list(keys)
        for key in reversed(unsure.copy()):
            if settles(fewer := [other for other in unsure if other != key]):
                unsure = fewer
        return unsure

    def _cases(self) -> tuple[_Case, ...]:
        return _cases(tuple(self._unknowns), tuple(self._facts))


def _rough(amount: Amount, unknowns: Sequence[Span]) -> Span:
    plus, minus = ([unknowns[n] for n in numbers] for numbers in (amount.plus, amount.minus))
    return Span(
        amount.known + sum(each.least for each in plus) - sum(each.most for each in minus),
        amount.known + sum(each.most for each in plus) - sum(each.least for each in minus),
    )


@lru_cache(maxsize=64)
def _cases(unknowns: tuple[Span, ...], facts: tuple[tuple[Amount, Span], ...]) -> tuple[_Case, ...]:
    """Every way to fill in the unknowns. None at all if the facts clash or there are too many."""
    cases: list[_Case] = [()]
    for number, unknown in enumerate(unknowns):
        cases = [(*case, v) for case in cases for v in range(unknown.least, unknown.most + 1)]
        for amount, span in facts:
            if number in amount.plus or number in amount.minus:
                cases = _possible(cases, amount, span, unknowns, number)
        if len(cases) > MOST_CASES:
            return ()
    return tuple(cases)


def _possible(
    cases: list[_Case], amount: Amount, span: Span, unknowns: Sequence[Span], filled: int
) -> list[_Case]:
    """The part-filled cases that could still put `amount` within `span`."""
    so_far = Amount(
        amount.known,
        tuple(n for n in amount.plus if n <= filled),
        tuple(n for n in amount.minus if n <= filled),
    )
    to_come = Amount(
        0, tuple(n for n in amount.plus if n > filled), tuple(n for n in amount.minus if n > filled)
    )
    rest = _rough(to_come, unknowns)
    least, most = span.least - rest.most, span.most - rest.least
    return [case for case in cases if least <= so_far.of(case) <= most]
