"""The moments at which the table lay at rest, to put it back by after a bump or a spill."""

from collections import deque
from dataclasses import dataclass

from vision.capture.video import Frame
from vision.geometry.boxes import Array
from vision.tracking import motion


@dataclass(frozen=True)
class RestSettings:
    """Which moments of rest are kept, and what counts as an upset."""

    kept: int = 100
    upset: float = 0.06  # a share of the picture: more than a play or two change
    recent_s: float = 90.0  # an older upset has been dealt with


RESTS = RestSettings()


@dataclass
class _Rest:
    time: float
    upset: bool  # much had changed since the rest before


class Rests:
    def __init__(self) -> None:
        self._rests: deque[_Rest] = deque(maxlen=RESTS.kept)
        self._table: Array | None = None
        self._resting = False

    def see(self, time: float, frame: Frame, at_rest: bool) -> None:
        """Notes `time` if the table has just come to rest, and lies differently from before."""
        if at_rest and not self._resting:
            before, self._table = self._table, frame.small
            changed = motion.changed(frame.small if before is None else before, frame.small).mean()
            if before is None or changed > motion.STIRRING:
                self._rests.append(_Rest(time, changed > RESTS.upset))
        self._resting = at_rest

    def moments(self, now: float) -> tuple[list[float], float | None]:
        """The times of the rests, and the time of the likeliest last one before an upset."""
        rests = list(self._rests)
        times = [rest.time for rest in rests]
        upsets = [
            n for n, rest in enumerate(rests) if rest.upset and rest.time > now - RESTS.recent_s
        ]
        if not self._resting or len(times) < 2:
            return times, times[-1] if times else None
        return times, times[max(0, upsets[-1] - 1) if upsets else -2]
