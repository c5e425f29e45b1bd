"""What every game's referee offers to the code that runs it."""

from collections.abc import Iterator
from typing import Protocol

from companion.engine.entries import Entry
from companion.engine.game import Game
from vision.observation import Observation, Outline


class Referee(Protocol):
    """Turns the observations of one game, given in order of time, into entries for its log.

    It reads the game and never changes it. The caller adds each entry to the game before it takes
    the next one from the iterator, because later entries are worked out from the earlier ones.
    The live table pickles a referee and may run it again, so it keeps only plain data and does the
    same each time.
    """

    @property
    def prompt(self) -> str | None:
        """A sentence that asks the players for something, such as to spread a pile out."""

    @property
    def look_again(self) -> tuple[Outline, ...]:
        """The feedback to vision: regions of the picture, in pixels, to be read afresh."""

    def judge(self, seen: Observation, game: Game) -> Iterator[Entry]:
        """The entries that follow from one more observation. `seen.time` is on the game's clock."""

    def finish(self, game: Game) -> Iterator[Entry]:
        """The entries that were waiting for more evidence, when a recording has ended."""
