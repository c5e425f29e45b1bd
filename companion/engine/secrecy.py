"""What a shared screen must not show. Each game works it out; the view and the replays obey it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Secrecy:
    """The default conceals nothing. Times are in seconds on the game's clock."""

    concealed: bool = False  # anything is, so the record cannot be exported
    opened: bool = False  # somebody could have looked at what was concealed
    hidden: frozenset[int] = (
        frozenset()
    )  # events that are told only in brief, and cannot be changed
    public_facts: tuple[str, ...] = ()  # the facts of those events that may be told all the same
    barred: tuple[float, float] | None = None  # the footage between these would give them away
    last_move: float | None = None  # when the latest play was made that is not concealed yet
    blind: bool = False  # the live picture could show a player's hand
