"""The fouls of Rummy Rumble, in words that a child understands."""

from enum import StrEnum

from companion.engine.fouls import FoulWords


class RumbleFoul(StrEnum):
    WRONG_CARD = "wrong-card"
    WRONG_DISTANCE = "wrong-distance"
    OUT_OF_TURN = "out-of-turn"
    CARD_LEFT = "card-left"
    BAD_ASK = "bad-ask"
    BAD_SETUP = "bad-setup"


FOULS: dict[str, FoulWords] = {
    RumbleFoul.WRONG_DISTANCE: FoulWords(
        "moved the wrong number of spaces",
        "move the wrong number of spaces",
        "Move exactly what the die shows, straight or in one L.",
    ),
    RumbleFoul.OUT_OF_TURN: FoulWords(
        "moved out of turn",
        "move out of turn",
        "Wait until the player on your right has gone.",
    ),
    RumbleFoul.WRONG_CARD: FoulWords(
        "took a card from another space",
        "take a card from another space",
        "You may only take the card that you land on.",
    ),
    RumbleFoul.CARD_LEFT: FoulWords(
        "landed on a card and left it",
        "land on a card and leave it",
        "You must take the card that you land on.",
    ),
    RumbleFoul.BAD_ASK: FoulWords(
        "got a card from somebody on another space",
        "get a card from somebody on another space",
        "You may ask for one card from each player that you have just landed on.",
    ),
    RumbleFoul.BAD_SETUP: FoulWords(
        "dealt the board wrongly",
        "deal the board wrongly",
        "Each card goes down once, and GO AGAIN stays empty.",
    ),
}
