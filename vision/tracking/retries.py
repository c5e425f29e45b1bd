"""When to try again at a place that may hold a pile, but where none has been read."""

from dataclasses import dataclass

from vision.decks import taught
from vision.detection.detector import Detection
from vision.geometry.boxes import Array, Box
from vision.tracking.coarse_frame import DISTURBED, MARGIN, TOUCHED, CoarseFrame

RETRY_S, LONGEST_WAIT_S = 0.3, 4.0
SOUGHT_S = 1.0  # a card that was in sight is looked for so long, since one glance can miss it
SAME_PLACE = 0.7  # overlap
RETRIES_AT_ONCE = 1  # so that clutter does not hold a play up


def longer(waits: list[float], first: float) -> float:
    """Each wait is twice the last, or a tablecloth's pattern would be read all evening."""
    return min(LONGEST_WAIT_S, max(first, 2 * max(waits, default=0)))


def _in_view(found: Detection, glance: CoarseFrame) -> bool:
    """A face is tried once it is let go of, since a match would prove it to be in sight."""
    hiding = glance.limbs if found.kind == "card" else glance.hidden
    return glance.share(hiding, [found.box.corners], MARGIN) < TOUCHED


@dataclass(eq=False)
class _Tried:
    box: Box
    until: float
    wait: float
    detected: bool  # and not merely changed
    blocked: list[Array] | None = None  # the cards that were read there, with an arm too near
    let_go: bool = False  # they were already free of limbs
    stirred: bool = False  # something has passed over since

    def stands(self, glance: CoarseFrame) -> bool:
        """Whether another try would meet the same picture."""
        box = [self.box.corners]
        if not glance.still(box):
            self.stirred = True
            return not self.blocked
        if self.blocked:
            return not (glance.settled if self.let_go else glance.let_go)(self.blocked)
        if self.stirred and glance.share(glance.handled, box) < DISTURBED:
            self.stirred = False
            return glance.share(glance.changed, box) < DISTURBED
        return True


class Retries:
    def __init__(self) -> None:
        self._tried: list[_Tried] = []
        self._sought: list[tuple[Box, float]] = []  # and until when

    def worth_reading(self, found: list[Detection], glance: CoarseFrame) -> list[Detection]:
        """Each is taken to have come to nothing, unless `note` is told otherwise."""
        tried = [
            each
            for each in self._tried
            if glance.time < each.until + LONGEST_WAIT_S and each.stands(glance)
        ]
        fresh, retries = [], 0
        for each in (each for each in found if _in_view(each, glance)):
            alike = [old for old in tried if old.detected or not each.score]
            same = [old for old in alike if each.box.overlap(old.box) >= SAME_PLACE]
            if all(old.until <= glance.time for old in same):
                again = taught.explained(each.box, [old.box.corners for old in alike])
                retries += again
                if not again or retries <= RETRIES_AT_ONCE:
                    fresh.append((each, longer([old.wait for old in same], RETRY_S)))
        self._tried = tried + [
            _Tried(each.box, glance.time + wait, wait, each.score > 0) for each, wait in fresh
        ]
        return [each for each, _ in fresh]

    def note(self, cards: list[Array], kept: bool, glance: CoarseFrame) -> None:
        """A pile that an arm was too near to is read again as soon as it has gone."""
        for tried in [each for each in self._tried if taught.explained(each.box, cards)]:
            if kept:
                self._tried.remove(tried)
            else:
                tried.blocked, tried.let_go = cards, glance.let_go(cards)

    def seek(self, lately: list[Box], known: list[Array], glance: CoarseFrame) -> None:
        """Of the cards `lately` in sight, those not `known`, from when their places show again."""
        later = glance.time + SOUGHT_S
        sought = [(box, later) for box in lately]
        for box, until in self._sought:
            if glance.time < until and all(box.overlap(card) < SAME_PLACE for card in lately):
                sought.append((box, until if glance.clear([box.corners]) else later))
        self._sought = [(box, until) for box, until in sought if not taught.explained(box, known)]

    def sought(self, time: float) -> list[Array]:
        return [box.corners for box, until in self._sought if time < until]
