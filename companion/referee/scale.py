"""The card length by which a referee measures the table, and when it must take a new one."""

import math
from collections import deque
from dataclasses import dataclass

from vision.observation import Observation


@dataclass(frozen=True)
class RescaleSettings:
    """Ratios are between the camera's card length and the referee's."""

    before_play: float = 1.06  # the first card seen may have been in the air
    in_play: float = 1.2  # tracks are lost with the old scale, so it is kept while it will do
    lasting_s: float = 0.6
    memory_s: float = 45.0  # of observations: enough to go over a deal again
    move_s: float = 5.0  # the longest from a camera's moving to its giving the new length
    same_place: float = 0.1  # card lengths


RESCALING = RescaleSettings()


class TableScale:
    """`recent` holds the last observations, oldest first."""

    def __init__(self, card_length: float) -> None:
        self.card_length = card_length
        self.recent: deque[Observation] = deque()
        self._agreed_at = -math.inf

    def outdated(self, seen: Observation, in_play: bool) -> bool:
        """Take in an observation. Returns whether its card length should replace this one."""
        self.recent.append(seen)
        while self.recent[0].time < seen.time - RESCALING.memory_s:
            self.recent.popleft()
        ratio = (seen.card_length or self.card_length) / self.card_length
        most = RESCALING.in_play if in_play else RESCALING.before_play
        if 1 / most < ratio < most or self._agreed_at == -math.inf:
            self._agreed_at = seen.time
        lasting = seen.time - self._agreed_at >= RESCALING.lasting_s
        return lasting and (not in_play or self._camera_moved(seen))

    def _camera_moved(self, seen: Observation) -> bool:
        """A leaning camera sees cards of many lengths, but those that lie still stay in place."""
        since = self._agreed_at - RESCALING.move_s
        before = next(each for each in self.recent if each.time >= since)
        reach, old = RESCALING.same_place * self.card_length, before.all("card")
        stayed = sum(
            any(
                each.name == card.name and math.dist(each.center, card.center) < reach
                for each in old
            )
            for card in seen.all("card")
        )
        if seen.things and stayed < len(old) / 4:
            return True
        self._agreed_at = seen.time
        return False
