"""What the two games' observers share: chance, a lens, and the game moment by moment."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from random import Random

from datasets.filming.motion import Action, Lean, Lens, Reach, Spell, under_way
from vision.observation import Observation, Outline, Point

SIZE = (1920, 1080)
RATE = 5  # observations a second


class Observing(ABC):
    """Iterate over it for a game's observations, and set `look_again` between them."""

    def __init__(self, action: Action, tilt: float = 0.0, first: float = 0.0) -> None:
        self.look_again: Sequence[Outline] = ()
        self._action, self._first = action, first
        self._rng = Random(f"observer {action.seed}")
        self._lens = Lens(action.seed, SIZE, tilt)
        self._shift: Point = (0, 0)

    def __iter__(self) -> Iterator[Observation]:
        line = self._action
        times = [n / RATE + self._first for n in range(round(line.length * RATE))]
        spells, reaches = under_way(line.spells, times), under_way(line.reaches, times)
        for moment in zip(times, spells, reaches, under_way(line.leans, times), strict=True):
            yield self._observe(*moment)

    @abstractmethod
    def _observe(
        self, t: float, spells: list[Spell], reaches: list[Reach], leans: list[Lean]
    ) -> Observation: ...

    def _chance(self, chance: float) -> bool:
        return self._rng.random() < chance

    def _pixels(self, points: Sequence[Point]) -> Outline:
        return self._lens.pixels(points, self._shift)
