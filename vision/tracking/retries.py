"""When to try again at a place that may hold a pile, but where none has been read."""

from dataclasses import dataclass

from vision.decks.piles import explained
from vision.detection.detector import Detection
from vision.geometry.boxes import Array, Box
from vision.tracking.coarse_frame import CLEARANCE, CoarseFrame
from vision.tracking.schedule import LONGEST_BACKOFF_S, backoff


@dataclass(frozen=True)
class RetrySettings:
    """Trying again where no pile could be read."""

    first_wait_s: float = 0.3
    search_s: float = 1.0  # a card that was in sight is searched for so long: one pass can miss it
    same_iou: float = 0.7  # of two boxes at one place
    per_frame: int = 1  # so that clutter does not hold a play up


RETRIES = RetrySettings()


def _in_view(found: Detection, coarse: CoarseFrame) -> bool:
    """Whether no arm hides it. For a face only limbs count, as a match proves it is in sight."""
    hiding = coarse.limbs if found.kind == "card" else coarse.hidden
    return coarse.share(hiding, [found.box.corners], CLEARANCE.margin) < CLEARANCE.touched


@dataclass(eq=False)
class _Attempt:
    """A place that was read without result, and is left alone `until` then."""

    box: Box
    until: float
    wait: float
    detected: bool  # and not merely changed
    blocked: list[Array] | None = None  # the cards that were read there, with an arm too near
    let_go: bool = False  # they were already free of limbs
    stirred: bool = False  # something has passed over since

    def stands(self, coarse: CoarseFrame) -> bool:
        """Whether another try would meet the same picture."""
        box = [self.box.corners]
        if not coarse.still(box):
            self.stirred = True
            return not self.blocked
        if self.blocked:
            return not (coarse.settled if self.let_go else coarse.let_go)(self.blocked)
        if self.stirred and coarse.share(coarse.handled, box) < CLEARANCE.changed:
            self.stirred = False
            return coarse.share(coarse.changed, box) < CLEARANCE.changed
        return True


class Retries:
    def __init__(self) -> None:
        self._attempts: list[_Attempt] = []
        self._sought: list[tuple[Box, float]] = []  # and until when

    def worth_reading(self, found: list[Detection], coarse: CoarseFrame) -> list[Detection]:
        """The detections to read now. Each counts as a failure, unless `note` says otherwise."""
        tried = [
            each
            for each in self._attempts
            if coarse.time < each.until + LONGEST_BACKOFF_S and each.stands(coarse)
        ]
        fresh, retries = [], 0
        for each in (each for each in found if _in_view(each, coarse)):
            alike = [old for old in tried if old.detected or not each.score]
            same = [old for old in alike if each.box.overlap(old.box) >= RETRIES.same_iou]
            if all(old.until <= coarse.time for old in same):
                again = explained(each.box, [old.box.corners for old in alike])
                retries += again
                if not again or retries <= RETRIES.per_frame:
                    fresh.append((each, backoff([old.wait for old in same], RETRIES.first_wait_s)))
        self._attempts = tried + [
            _Attempt(each.box, coarse.time + wait, wait, each.score > 0) for each, wait in fresh
        ]
        return [each for each, _ in fresh]

    def note(self, cards: list[Array], kept: bool, coarse: CoarseFrame) -> None:
        """Records a pile that was read. One not `kept` is read again once the arm has gone."""
        for tried in [each for each in self._attempts if explained(each.box, cards)]:
            if kept:
                self._attempts.remove(tried)
            else:
                tried.blocked, tried.let_go = cards, coarse.let_go(cards)

    def seek(self, lately: list[Box], known: list[Array], coarse: CoarseFrame) -> None:
        """Keeps up a search for the cards `lately` in sight that are no longer `known`.

        Each search's time runs from when its place is clear of arms.
        """
        later = coarse.time + RETRIES.search_s
        sought = [(box, later) for box in lately]
        for box, until in self._sought:
            if coarse.time < until and all(box.overlap(card) < RETRIES.same_iou for card in lately):
                sought.append((box, until if coarse.clear([box.corners]) else later))
        self._sought = [(box, until) for box, until in sought if not explained(box, known)]

    def sought(self, time: float) -> list[Array]:
        """The corners of the places that are still being searched."""
        return [box.corners for box, until in self._sought if time < until]
