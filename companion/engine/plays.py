"""Everything that an entry can say. Camera and taps write the same plays.

A play's `kind` and the names of its fields are the stored format: add to them, never rename.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from companion.engine.values import Span
from companion.games.rumble.rules.board import Space
from companion.games.rumble.rules.cards import UNKNOWN


class Verdict(StrEnum):
    PUT_BACK = "put-back"
    STANDS = "stands"
    DISMISSED = "dismissed"  # "that is not what happened"


@dataclass(frozen=True)
class Play:
    kind: ClassVar[str]


@dataclass(frozen=True)
class Ruling(Play):
    """The table's answer to a foul or a question."""

    kind = "ruling"
    on: int
    verdict: Verdict


@dataclass(frozen=True)
class Question(Play):
    """A doubt of the camera's. `about` is a foul's name or another topic."""

    kind = "question"
    about: str
    player: int | None = None
    on: int | None = None
    text: str | None = None


@dataclass(frozen=True)
class Gap(Play):
    """The camera could not see the table. `seconds` is None until it can again."""

    kind = "gap"
    seconds: int | None = None


@dataclass(frozen=True)
class Finish(Play):
    """The players stop before anybody reaches the goal; whoever leads wins."""

    kind = "finish"


@dataclass(frozen=True)
class Remove(Play):
    """Takes the place of the entries that it supersedes, and says nothing."""

    kind = "remove"


@dataclass(frozen=True)
class Undo(Play):
    """Makes it as if the entries that it supersedes had never been written."""

    kind = "undo"


# Ruckus. A `count` of None was not seen, and is left to card counting. `odd` names those among
# the cards laid that are not of the pile's design. A pile is named by the entry that made it.


@dataclass(frozen=True)
class Deal(Play):
    """Seven cards each to open a round; after that one each, or one to those in `only`."""

    kind = "deal"
    player: int | None = None
    only: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Set(Play):
    kind = "set"
    player: int
    design: str
    count: Span | None = None
    odd: tuple[str, ...] = ()


@dataclass(frozen=True)
class _OnPile(Play):
    player: int
    pile: int
    count: Span | None = None
    odd: tuple[str, ...] = ()


class Build(_OnPile):
    kind = "build"


class Steal(_OnPile):
    kind = "steal"


@dataclass(frozen=True)
class Out(Play):
    """`by` is "discard" for the last card face down, or "play". `kept` cards were seen in hand."""

    kind = "out"
    player: int
    by: str = "discard"
    kept: int = 0


@dataclass(frozen=True)
class Stop(Play):
    """The round ends with nobody out."""

    kind = "stop"


@dataclass(frozen=True)
class PileSeen(Play):
    """The table is right: this pile lies here. Without `pile` it is new; size 0 means gone."""

    kind = "pile"
    player: int
    size: Span
    pile: int | None = None
    design: str | None = None


@dataclass(frozen=True)
class HandSeen(Play):
    """The table is right: this player holds this many cards."""

    kind = "hand"
    player: int
    size: Span


@dataclass(frozen=True)
class Totals(Play):
    """A whole round: each player's cards in piles and left in hand. `player` went out."""

    kind = "totals"
    piles: tuple[int, ...]
    left: tuple[int, ...]
    player: int | None = None


# Rummy Rumble


@dataclass(frozen=True)
class Layout(Play):
    """A new game's board, row by row. Without `rows`, every card is unknown until taken."""

    kind = "deal"
    player: int | None = None
    rows: tuple[tuple[str | None, ...], ...] | None = None


@dataclass(frozen=True)
class Move(Play):
    """`roll` is None if the die was not seen. `card` is None if none was taken, and `?` for
    whatever lay there. `took` is the space that it came from, if not the one landed on."""

    kind = "move"
    player: int
    to: Space
    roll: int | None = None
    card: str | None = UNKNOWN
    took: Space | None = None


@dataclass(frozen=True)
class Pass(Play):
    """`player` asked and `giver` handed a card over."""

    kind = "pass"
    player: int
    giver: int
    card: str | None = UNKNOWN


@dataclass(frozen=True)
class Knock(Play):
    kind = "knock"
    player: int


@dataclass(frozen=True)
class Show(Play):
    """A hand laid down, after a knock or to claim a win. Without `cards`, the hand on record."""

    kind = "show"
    player: int
    cards: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Hands(Play):
    """A whole game: `player` knocked or won, and these are everybody's final hands."""

    kind = "hands"
    player: int
    hands: tuple[tuple[str, ...], ...]
    turns: int | None = None


@dataclass(frozen=True)
class Draw(Play):
    kind = "draw"


@dataclass(frozen=True)
class SpaceSeen(Play):
    """The table is right: this card lies here, or none does."""

    kind = "space"
    at: Space
    card: str | None = None


@dataclass(frozen=True)
class MarkerSeen(Play):
    """The table is right: this marker stands here, or on its START."""

    kind = "marker"
    player: int
    at: Space | None = None


@dataclass(frozen=True)
class Turn(Play):
    """The table is right: it is this player's turn."""

    kind = "turn"
    player: int


@dataclass(frozen=True)
class OpenRecord(Play):
    """Shows this game's concealed hands and moves, to settle a dispute."""

    kind = "open"


_EITHER_GAME = (Ruling, Question, Gap, Finish, Remove, Undo)
_RUCKUS = (Deal, Set, Build, Steal, Out, Stop, PileSeen, HandSeen, Totals)
_RUMBLE = (Layout, Move, Pass, Knock, Show, Hands, Draw, SpaceSeen, MarkerSeen, Turn, OpenRecord)
KINDS: dict[str, dict[str, type[Play]]] = {
    "ruckus": {play.kind: play for play in (*_RUCKUS, *_EITHER_GAME)},
    "rumble": {play.kind: play for play in (*_RUMBLE, *_EITHER_GAME)},
}
