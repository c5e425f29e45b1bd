"""The owner of `table.json`, which both the screens and the referee change."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from companion.store.decks import TaughtDeck
from companion.store.placing import Placing, load_placing, save_placing


@dataclass(frozen=True)
class Placed:
    placing: Placing
    deck: TaughtDeck | None  # the one in use
    revision: int = 0  # rises when people change something, and the referee must start afresh


class PlacingKeeper:
    """Safe to call from any thread. Changes are queued to its own, and `now` never waits."""

    def __init__(self, home: Path) -> None:
        self._home, placing = home, load_placing(home)
        self.now = Placed(placing, placing.taught(home))
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="placing")

    def place(self, placing: Placing) -> None:
        """Save people's choice. It also takes up a deck that has just been taught."""

        def place() -> None:
            save_placing(self._home, placing)
            self.now = Placed(placing, placing.taught(self._home), self.now.revision + 1)

        self._thread.submit(place).result()

    def keep_seats(self, seats: tuple[str, ...], revision: int) -> None:
        """Save the seats that a referee found, unless people have chosen since its `revision`."""

        def keep() -> None:
            if self.now.revision == revision:
                self.now = replace(self.now, placing=replace(self.now.placing, seats=seats))
                save_placing(self._home, self.now.placing)

        self._thread.submit(keep).result()
