"""The Rummy Rumble deck: the standard 52 cards and two wilds, and what each costs."""

from collections.abc import Sequence

from companion.engine.cards import RANKS, SUITS, WILD, rank_of
from companion.engine.errors import Refusal, quoted
from companion.engine.values import UNKNOWN

WILDS_IN_DECK = 2
DECK = (*(rank + suit for suit in SUITS for rank in RANKS), *[WILD] * WILDS_IN_DECK)
PICTURE_POINTS = 10


def check_hands(hands: Sequence[Sequence[str]], names: Sequence[str]) -> None:
    """Refuse hands that one deck cannot make, or that hold a card nobody has named yet."""
    holders: dict[str, str] = {}
    for name, hand in zip(names, hands, strict=True):
        for card in hand:
            if card == UNKNOWN:
                raise Refusal(f"{name} has a card that could not be read: say which card it is.")
            if card not in DECK:
                raise Refusal(f"{quoted(card)} is not a card in the Rummy Rumble deck.")
            if card in holders:
                where = (
                    f"{name} has {card} twice"
                    if holders[card] == name
                    else f"{holders[card]} and {name} both have {card}"
                )
                raise Refusal(f"{where}, but the deck has only one.")
            if card != WILD:
                holders[card] = name
    wilds = sum(hand.count(WILD) for hand in hands)
    if wilds > WILDS_IN_DECK:
        raise Refusal(f"There are {wilds} wild cards here, but the deck has only two.")


def points(card: str, wild_points: int) -> int:
    """What a card costs as an extra card."""
    return wild_points if card == WILD else min(rank_of(card), PICTURE_POINTS)
