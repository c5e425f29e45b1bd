"""The fouls, in words that a child understands."""

from dataclasses import dataclass
from enum import StrEnum


class Foul(StrEnum):
    WRONG_CARD = "wrong-card"  # in both games
    SET_STEAL = "set-steal"
    NO_CARD = "no-card"
    SHORT_SET = "short-set"
    MIXED_SET = "mixed-set"
    SPLIT_SET = "split-set"
    AFTER_OUT = "after-out"
    FALSE_OUT = "false-out"
    WRONG_DISTANCE = "wrong-distance"
    OUT_OF_TURN = "out-of-turn"
    CARD_LEFT = "card-left"
    BAD_ASK = "bad-ask"
    BAD_SETUP = "bad-setup"


# Topics of questions that accuse nobody.
MISFIT = "misfit"
MISCOUNT = "miscount"
MISREAD = "misread"

# For each foul: what was done, the same as a question, and the rule.
_WORDS: dict[str, dict[str, tuple[str, str, str]]] = {
    "ruckus": {
        Foul.WRONG_CARD: (
            "stole with a card that does not match",
            "steal with a card that does not match",
            "You need the same picture to steal a pile.",
        ),
        Foul.SET_STEAL: (
            "stole with more than one card",
            "steal while holding a pair",
            "Only a single card can steal. A pair makes a pile of your own.",
        ),
        Foul.NO_CARD: (
            "took a pile without putting a card on it",
            "take a pile without putting a card on it",
            "To steal, put one matching card on top first.",
        ),
        Foul.SHORT_SET: (
            "started a pile with just one card",
            "start a pile with just one card",
            "A new pile needs two or more that match.",
        ),
        Foul.MIXED_SET: (
            "put different pictures in one pile",
            "put different pictures in one pile",
            "Every card in a pile must be the same.",
        ),
        Foul.SPLIT_SET: (
            "kept back part of a set",
            "keep back part of a set",
            "Cards that match must all go down together.",
        ),
        Foul.AFTER_OUT: (
            "played after OUT",
            "play after OUT",
            "Everybody stops as soon as the last card lands.",
        ),
        Foul.FALSE_OUT: (
            "went out with cards still in hand",
            "go out with cards still in hand",
            "You are only out when your very last card is down.",
        ),
    },
    "rumble": {
        Foul.WRONG_DISTANCE: (
            "moved the wrong number of spaces",
            "move the wrong number of spaces",
            "Move exactly what the die shows, straight or in one L.",
        ),
        Foul.OUT_OF_TURN: (
            "moved out of turn",
            "move out of turn",
            "Wait until the player on your right has gone.",
        ),
        Foul.WRONG_CARD: (
            "took a card from another space",
            "take a card from another space",
            "You may only take the card that you land on.",
        ),
        Foul.CARD_LEFT: (
            "landed on a card and left it",
            "land on a card and leave it",
            "You must take the card that you land on.",
        ),
        Foul.BAD_ASK: (
            "got a card from somebody on another space",
            "get a card from somebody on another space",
            "You may ask for one card from each player that you have just landed on.",
        ),
        Foul.BAD_SETUP: (
            "dealt the board wrongly",
            "deal the board wrongly",
            "Each card goes down once, and GO AGAIN stays empty.",
        ),
    },
}


@dataclass(frozen=True)
class Flag:
    """Something for the table to look at. Only a `seen` foul accuses; the rest are questions.

    `detail` replaces the usual words for what was done, or is the whole of a question that is
    not about a foul. It is shown while hands are concealed, so it never names a held card.
    """

    about: str
    seen: bool = False
    detail: str = ""
    returnable: bool = True  # whether the play can be put back


def is_foul(game: str, about: str) -> bool:
    return about in _WORDS[game]


def explain(game: str, flag: Flag, name: str, accuse: bool) -> str:
    """The flag as a sentence or two: an accusation, or else a question."""
    if not is_foul(game, flag.about):
        return flag.detail
    did, do, rule = _WORDS[game][flag.about]
    return f"{name} {flag.detail or did}. {rule}" if accuse else f"Did {name} {do}? {rule}"
