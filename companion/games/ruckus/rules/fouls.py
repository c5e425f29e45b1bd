"""The fouls of Ruckus, in words that a child understands."""

from enum import StrEnum

from companion.engine.fouls import FoulWords


class RuckusFoul(StrEnum):
    WRONG_CARD = "wrong-card"
    SET_STEAL = "set-steal"
    NO_CARD = "no-card"
    SHORT_SET = "short-set"
    MIXED_SET = "mixed-set"
    SPLIT_SET = "split-set"
    AFTER_OUT = "after-out"
    FALSE_OUT = "false-out"


FOULS: dict[str, FoulWords] = {
    RuckusFoul.WRONG_CARD: FoulWords(
        "stole with a card that does not match",
        "steal with a card that does not match",
        "You need the same picture to steal a pile.",
    ),
    RuckusFoul.SET_STEAL: FoulWords(
        "stole with more than one card",
        "steal while holding a pair",
        "Only a single card can steal. A pair makes a pile of your own.",
    ),
    RuckusFoul.NO_CARD: FoulWords(
        "took a pile without putting a card on it",
        "take a pile without putting a card on it",
        "To steal, put one matching card on top first.",
    ),
    RuckusFoul.SHORT_SET: FoulWords(
        "started a pile with just one card",
        "start a pile with just one card",
        "A new pile needs two or more that match.",
    ),
    RuckusFoul.MIXED_SET: FoulWords(
        "put different pictures in one pile",
        "put different pictures in one pile",
        "Every card in a pile must be the same.",
    ),
    RuckusFoul.SPLIT_SET: FoulWords(
        "kept back part of a set",
        "keep back part of a set",
        "Cards that match must all go down together.",
    ),
    RuckusFoul.AFTER_OUT: FoulWords(
        "played after OUT",
        "play after OUT",
        "Everybody stops as soon as the last card lands.",
    ),
    RuckusFoul.FALSE_OUT: FoulWords(
        "went out with cards still in hand",
        "go out with cards still in hand",
        "You are only out when your very last card is down.",
    ),
}
