"""What the networks can say, in the order of their outputs. Training uses the same lists."""

from dataclasses import dataclass

KINDS = ("card", "index", "back", "marker", "die", "hand")
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")
JOKER, BACK, UNKNOWN = "JOKER", "BACK", "?"
FACES = (*(rank + suit for rank in RANKS for suit in SUITS), JOKER)
# Bare wood has no colour to be named by.
COLOURS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "white", "black", UNKNOWN)


@dataclass(frozen=True)
class ReaderSpec:
    """One small network: the crop it is shown, and the questions (heads) it answers."""

    name: str
    size: tuple[int, int]  # of the crop: width, height
    margin: float  # the crop's height over the length of the thing in it
    heads: dict[str, tuple[str, ...]]


INDEX_READER = ReaderSpec(
    "index",
    (32, 48),
    1.36,
    {
        "pose": ("upright", "inverted", "nothing"),
        "rank": (*RANKS, JOKER),
        "suit": SUITS,
        "corner": ("left", "right"),
    },
)
FACE_READER = ReaderSpec(
    "face",
    (48, 64),
    1.12,
    {"kind": ("standard", "joker", "picture", "back", "nothing"), "rank": RANKS, "suit": SUITS},
)
PIECE_READER = ReaderSpec(
    "piece",
    (64, 64),
    1.4,
    {
        "kind": ("die", "marker", "nothing"),
        "value": ("1", "2", "3", "4", "5", "6"),
        "colour": COLOURS,
    },
)
HAND_READER = ReaderSpec(
    "hand", (48, 48), 1.6, {"kind": ("hand", "nothing"), "wrist": ("down", "left", "up", "right")}
)
