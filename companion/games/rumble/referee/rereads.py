"""Rations the requests to vision for new readings: each costs time, and many show nothing new."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.games.rumble.referee.readings import FrameReadings
from vision.observation import Outline, Point


@dataclass(frozen=True)
class RereadRationSettings:
    every_s: float = 0.6  # the least time between two requests for one place
    most: int = 3  # requests for one place,
    forgotten_s: float = 10.0  # until none has been made for so long
    reach: float = 0.3  # card lengths each way from the place


REREAD_RATION = RereadRationSettings()


class RereadRation:
    def __init__(self) -> None:
        self._asked: dict[Point, list[float]] = {}  # the times, by place to half a card length

    def regions(self, frame: FrameReadings, wanted: Sequence[Point]) -> tuple[Outline, ...]:
        """The regions, in pixels, around those `wanted` places that are visible and due."""
        t, regions = frame.time, []
        if wanted:
            oldest = t - REREAD_RATION.forgotten_s
            self._asked = {at: times for at, times in self._asked.items() if times[-1] > oldest}
        for x, y in wanted:
            times = self._asked.get(key := (round(x * 2) / 2, round(y * 2) / 2), [])
            if _due(times, t) and frame.visible((x, y)):
                self._asked[key] = times if t in times else [*times, t]
                regions.append(frame.square_around((x, y), REREAD_RATION.reach))
        return tuple(regions)


def _due(asked: list[float], t: float) -> bool:
    if not asked or asked[-1] == t:
        return True
    return t - asked[-1] >= REREAD_RATION.every_s and len(asked) < REREAD_RATION.most
