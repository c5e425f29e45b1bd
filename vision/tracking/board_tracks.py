"""Standard cards, markers and dice: read once, and again only where the table has changed."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import cv2
import numpy as np

from vision.detection.detector import Detection, grouped
from vision.detection.scale_search import TURNED_LOOK, Look, Survey, close_looks, look_at
from vision.geometry.boxes import Array, Box, Cropper, outline_of
from vision.geometry.occlusion import with_covers
from vision.labels import BACK
from vision.objects.pieces import SAME_PIECE
from vision.observation import SURE, Outline, Thing
from vision.recognizer import Recognizer
from vision.tracking.coarse_frame import CoarseFrame
from vision.tracking.tracker import SAMPLES

MARGIN = 0.04  # card lengths round a thing that must be clear too
CONTEXT = 0.35  # card lengths round a change that the detector is shown
ALTERED = 0.015  # the share of a thing that must have changed for it to be read again
BEARING = 0.1  # the share of a find that must lie on such a thing for it to be named
SECOND_LOOK_S = 0.5  # after which a new piece, or an unsure card, is read again
PATIENCE_S = 0.9  # that a changed region waits for an arm beside it to leave
AGAIN_AT_ONCE = 3  # second looks that one glance takes, so that none holds the next play up
VAST, SCOUTING = 60, 80  # square card lengths; a card's length in a look for what lies there
CERTAIN = 0.9
HELD_BACK_SCORE, NEW = 0.35, 0.6  # an empty red space looks like a back too, but is not new
SAME_THING = 0.4  # overlap
HAND_SCORE = 0.3
MEETING = 3.0  # card lengths between the middles of two hands


@dataclass(eq=False)
class _SecondLook:
    time: float
    shape: Array
    asked: Outline | None = None  # the region as the referee gave it


@dataclass(eq=False)
class _Known:
    thing: Thing
    second_look: _SecondLook | None = None

    @cached_property
    def shape(self) -> list[Array]:
        return [np.array(self.thing.outline)]

    @cached_property
    def box(self) -> Box:
        return Box.fit(self.shape[0])

    def clear(self, glance: CoarseFrame) -> bool:
        near = glance.near(glance.unsettled, self.box)
        return not near or glance.clear(self.shape, MARGIN)


class BoardTracks:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._known: list[_Known] = []
        self._stale_since: Array | None = None  # for each thumbnail pixel; infinite if it is not
        self._linked: tuple[list[Thing], list[Thing]] = [], []  # without and with their covers
        self._second_looks: list[_SecondLook] = []

    def card_lengths(self, picture: Array) -> list[float]:
        found, cropper = self._recognizer.whole_cards(picture, closely=False), Cropper(picture)
        return [
            f.box.length for f in found[:SAMPLES] if self._recognizer.is_standard(cropper, f.box)
        ]

    def forget(self) -> None:
        self._known, self._second_looks, self._stale_since = [], [], None

    def pending(self, time: float) -> list[Array]:
        return [look.shape for look in self._due(time)]

    def _due(self, time: float) -> list[_SecondLook]:
        """The latest first: a die that has just been thrown matters more than a dealt card."""
        return [look for look in self._second_looks if look.time <= time][-AGAIN_AT_ONCE:]

    def look_again(self, regions: Iterable[Outline], time: float) -> None:
        waiting = {look.asked for look in self._second_looks}
        for region in (region for region in regions if region not in waiting):
            shape = cv2.boxPoints(cv2.minAreaRect(np.array(region, np.float32)))
            self._second_looks.append(_SecondLook(time + SECOND_LOOK_S, shape, region))

    def update(self, glance: CoarseFrame) -> list[Thing]:
        settled = 1 - glance.unsettled
        stale = self._spoil(glance, glance.altered)
        self._pass_over_bare_table(glance, stale)
        reach = max(3, round(CONTEXT * glance.card_length * glance.scale))
        count, regions = cv2.connectedComponents(
            cv2.dilate(
                np.isfinite(stale).astype(np.uint8) & settled, np.ones((reach, reach), np.uint8)
            )
        )
        for region in (regions == n for n in range(1, count)):
            waited = glance.time - stale[region].min()
            if waited > PATIENCE_S or not glance.unsettled[region].any():
                self._read(glance, stale, (region & np.isfinite(stale)).astype(np.uint8) & settled)
        things = [known.thing for known in self._known if known.clear(glance)]
        if things != self._linked[0]:
            self._linked = things, with_covers(things)
        return [*self._linked[1], *self._held_backs(glance)]

    def _spoil(self, glance: CoarseFrame, changed: Array) -> Array:
        """Forget what has changed, and note where the table must be read."""
        if self._stale_since is None:
            self._stale_since = np.full(changed.shape, glance.time - 2 * PATIENCE_S)
        kept, due = [], self._due(glance.time)
        spoilt = [look.shape for look in due]
        for known in self._known:
            # A die can be rolled to the same spot, and pips are too small to show as a change.
            handled = known.thing.kind != "card" and not known.clear(glance)
            if handled or (
                glance.near(changed, known.box) and glance.share(changed, known.shape) > ALTERED
            ):
                spoilt += known.shape
            else:
                kept.append(known)
        self._known, standing = kept, {known.second_look for known in kept}
        self._second_looks = [
            look
            for look in self._second_looks
            if look not in due and (look.asked or look in standing)
        ]
        marked = (changed | glance.mask(spoilt, -MARGIN)) > 0
        self._stale_since[marked] = np.minimum(self._stale_since[marked], glance.time)
        return self._stale_since

    def _pass_over_bare_table(self, glance: CoarseFrame, stale: Array) -> None:
        """At first, and after a bump, most of what is to be read has nothing on it."""
        unread = np.isfinite(stale) & (glance.unsettled == 0)
        if np.count_nonzero(unread) > VAST * (glance.card_length * glance.scale) ** 2:
            look = look_at(self._recognizer.detector, glance.cropper, SCOUTING / glance.card_length)
            things = (each.box.corners for each in look.found if each.kind != "hand")
            stale[unread & (glance.mask(things, CONTEXT) == 0)] = np.inf

    def _read(self, glance: CoarseFrame, stale: Array, region: Array) -> None:
        stale[region > 0] = np.inf
        x, y, width, height = (side / glance.scale for side in cv2.boundingRect(region))
        # A whole card is needed to name one, though only its corner may have changed.
        cards = (
            f.box.corners
            for f in glance.found
            if f.kind == "card" and glance.share(region, [f.box.corners]) > ALTERED
        )
        points = np.vstack([[(x, y), (x + width, y + height)], *cards])
        margin = CONTEXT * glance.card_length
        low, high = points.min(0) - margin, points.max(0) + margin
        length = glance.card_length
        looks = close_looks(self._recognizer.detector, glance.cropper, length, (low, high))
        found = Survey(length, _bearing_on(region, looks, glance))
        for thing in self._recognizer.things(glance.cropper, found):
            new = _Known(thing)
            # A card that the window cuts through is a neighbour, and half read.
            cut = np.minimum(new.shape[0] - low, high - new.shape[0]).min() < MARGIN * length
            if cut or glance.share(region, new.shape) < ALTERED:
                continue
            if not new.clear(glance):
                waiting = (glance.mask(new.shape, MARGIN) & glance.unsettled) > 0
                stale[waiting] = np.minimum(stale[waiting], glance.time)
                continue
            alike = (k for k in self._known if k.thing.kind == thing.kind)
            before = [k for k in alike if new.box.overlap(k.box) > SAME_THING]
            if any(
                k.thing.name == thing.name and k.thing.confidence > thing.confidence for k in before
            ):
                continue
            if not before and (thing.kind != "card" or thing.confidence < CERTAIN):
                new.second_look = _SecondLook(glance.time + SECOND_LOOK_S, new.shape[0])
                self._second_looks.append(new.second_look)
            self._known = [known for known in self._known if known not in before] + [new]

    def _between_hands(self, glance: CoarseFrame) -> list[Detection]:
        """A closer look where two hands meet, since fingers hide much of what they pass."""
        length, seen = glance.card_length, (f for f in glance.found if f.kind == "hand")
        hands = [
            best.box.center for best, *_ in grouped(seen, SAME_PIECE) if best.score > HAND_SCORE
        ]
        for one, other in combinations(hands, 2):
            if length < math.dist(one, other) < MEETING * length:
                middle, reach = (one + other) / 2, MEETING * length / 2
                scale, window = TURNED_LOOK / length, (middle - reach, middle + reach)
                return look_at(self._recognizer.detector, glance.cropper, scale, window).found
        return []

    def _held_backs(self, glance: CoarseFrame) -> list[Thing]:
        """A card that is passed is face down, and never at rest."""
        backs = []
        looked = (*glance.found, *self._between_hands(glance))
        for found, *_ in grouped(each for each in looked if each.kind == "back"):
            new = glance.share(glance.changed, [found.box.corners]) > NEW
            if new and found.score > HELD_BACK_SCORE:
                outline = outline_of(found.box.corners)
                backs.append(
                    Thing(
                        "card", outline, {BACK: max(SURE, round(found.score, 3))}, outline, (), True
                    )
                )
        return backs


def _bearing_on(region: Array, looks: list[Look], glance: CoarseFrame) -> list[Look]:
    """Without what lies on neighbouring cards only, since naming it takes time."""
    cards = [
        each.box.corners
        for look in looks
        for each in look.found
        if each.kind in ("card", "back") and glance.share(region, [each.box.corners]) > ALTERED
    ]
    mask: Array = cv2.dilate(region, np.ones((3, 3), np.uint8))
    mask |= glance.mask(cards, MARGIN)
    return [
        Look(look.scale, [f for f in look.found if glance.share(mask, [f.box.corners]) > BEARING])
        for look in looks
    ]
