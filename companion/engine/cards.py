"""Standard playing cards, which are plain strings: `AS`, `10H`, `JOKER`, or `?` while unknown."""

import re
import unicodedata
from collections.abc import Iterable

from companion.engine.errors import Refusal, quoted
from companion.engine.values import UNKNOWN

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
WILD = "JOKER"
MAX_HAND_TEXT = 2000  # characters; the whole deck written out in words is half of that

SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))
_RANK_WORDS = "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING"
_RANK_SPELLINGS = (
    {rank: rank for rank in RANKS}
    | dict(zip(_RANK_WORDS.split(), RANKS, strict=True))
    | {"T": "10"}
)
_SUIT_SPELLINGS = {
    spelling: word[0]
    for word, signs in {"SPADE": "♠♤", "HEART": "♥♡❤", "DIAMOND": "♦♢", "CLUB": "♣♧"}.items()
    for spelling in (word[0], word, word + "S", *signs)
}
_WILD_SPELLINGS = ("JOKER", "WILD CARD", "WILDCARD", "WILD", "JKR", "JK", "W", "*", "🃏")


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_GAP = r"\s,;|/+.\-\[\]()\"'"
_CARD = re.compile(
    rf"(?P<rank>{_any_of(_RANK_SPELLINGS)})\s*(?:OF\s+)?(?P<suit>{_any_of(_SUIT_SPELLINGS)})"
    rf"|(?P<wild>{_any_of(_WILD_SPELLINGS)})|\?"
)
_WORD = re.compile(rf"[^{_GAP}]+")


def parse_cards(text: str) -> list[str]:
    """Read cards as people type them: `10h`, `Th`, `10♥`, `ten of hearts`, `wild`, `?`."""
    if len(text) > MAX_HAND_TEXT:
        raise Refusal(f"That is too long to be a hand: the limit is {MAX_HAND_TEXT} characters.")
    # Phones put an invisible variation selector after a suit sign.
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    typed = unicodedata.normalize("NFKC", "".join(visible)).upper()
    cards: list[str] = []
    at = 0
    while word := _WORD.search(typed, at):
        at = word.start()
        while _WORD.match(typed, at):  # cards may be run together: 7H8H9H
            found = _CARD.match(typed, at)
            if not found:
                raise Refusal(
                    f"{quoted(word[0])} is not a card: "
                    "write a rank and a suit, such as 10H or QS, or the word wild."
                )
            cards.append(_named(found))
            at = found.end()
    return cards


def _named(found: re.Match[str]) -> str:
    if found["rank"]:
        return _RANK_SPELLINGS[found["rank"]] + _SUIT_SPELLINGS[found["suit"]]
    return WILD if found["wild"] else UNKNOWN


def parse_card(text: str) -> str:
    """Read exactly one card."""
    cards = parse_cards(text)
    if len(cards) != 1:
        raise Refusal(f"One card is needed here, not {quoted(text)}.")
    return cards[0]


def rank_of(card: str) -> int:
    """1 for an ace up to 13 for a king."""
    return RANKS.index(card[:-1]) + 1


def spoken(card: str) -> str:
    """A card as it reads in a sentence: `10♥`, `wild`."""
    if card in (WILD, UNKNOWN):
        return "wild" if card == WILD else "an unknown card"
    return card[:-1] + SIGNS[card[-1]]
