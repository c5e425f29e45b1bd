"""The live referee's own copy of the game, whose latest entries can be taken back.

The referee numbers its entries and remembers them as it makes them. If a tap reaches the log first
they are void, and so is that memory. Copying the referee before every observation would cost far
more than judging it, so it is copied now and then, and the inputs since are kept to be run again.
"""

import gzip
import io
import pickle

from companion.engine.entries import Entry
from companion.referee.refereed_game import Input, RefereedGame

CHECKPOINT_INPUTS = 250  # about a minute of play


class WorkingCopy:
    """For one thread. Its pickles stay in memory, and never come from anywhere else."""

    def __init__(self, refereed: RefereedGame) -> None:
        self.refereed = refereed
        self._checkpoint()

    def _checkpoint(self) -> None:
        self._memory = io.BytesIO()
        self._tape = gzip.GzipFile(fileobj=self._memory, mode="wb", compresslevel=1)
        pickle.dump(self.refereed, self._tape)
        self._inputs, self._settled = 0, len(self.refereed.game.entries)

    @property
    def unsettled(self) -> list[Entry]:
        """The entries that have been made since the last `settle`."""
        return self.refereed.game.entries[self._settled :]

    def settle(self, given: Input) -> None:
        """The game has taken this input, and the log has the entries that came of it."""
        pickle.dump(given, self._tape)
        self._inputs, self._settled = self._inputs + 1, len(self.refereed.game.entries)
        if self._inputs >= CHECKPOINT_INPUTS:
            self._checkpoint()

    def rewind(self) -> None:
        """Put the game and the referee back as they were at the last `settle`."""
        logged = self.refereed.game.entries[: self._settled]
        self._tape.close()
        self._memory.seek(0)
        with gzip.GzipFile(fileobj=self._memory, mode="rb") as tape:
            self.refereed = pickle.load(tape)
            for _ in range(self._inputs):
                self.refereed.take(pickle.load(tape))
        if self.refereed.game.entries != logged:
            raise RuntimeError("the referee judged the same observations differently")
        self._checkpoint()
