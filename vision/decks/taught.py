"""The cards of a taught deck in a picture, pile by pile."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from vision.decks.designs import Deck, Hint, Match
from vision.decks.splays import Layer, Surroundings, peel
from vision.detection.detector import Detection, grouped
from vision.geometry.boxes import Array, Box, Cropper, outline_of
from vision.labels import BACK, UNKNOWN
from vision.observation import SURE, Thing

LEAST_SCORE, STRANGER_SCORE = 0.25, 0.6  # to try the deck's designs; to count without one
WHOLE_ASPECT, WHOLE_LENGTH = 2.0, (0.6, 1.8)
OVERLAPPED = 0.12  # of a card: of two that share more, only one is on top
SAME_CARD = 0.6  # an overlap of two finds
EXPLAINED = 0.4  # the share of a find that a known card covers
SPLAY_WIDTH = 0.87  # card lengths
PLAIN_FIT = 0.85  # of a card that nothing covers
PLAIN_LEAD = 0.15  # of the back's colours over any face's
BACK_SCORE, BACK_COLOUR = 0.4, 0.4
NEARLY_BEST = 0.7  # of the best design's colours will do, if the detector too sees a back

Pile = list[Layer]  # top card first


def _could_be_whole(box: Box, card_length: float) -> bool:
    sized = WHOLE_LENGTH[0] < box.length / card_length < WHOLE_LENGTH[1]
    return sized and box.length < WHOLE_ASPECT * box.width


def whole_cards(found: Iterable[Detection], card_length: float) -> list[Detection]:
    """The surest find of each card or back that could be whole."""
    cards = (each for each in found if each.kind in ("card", "back") and each.score > LEAST_SCORE)
    return [
        best for best, *_ in grouped(cards, SAME_CARD) if _could_be_whole(best.box, card_length)
    ]


def read_piles(
    deck: Deck,
    cropper: Cropper,
    found: Iterable[Detection],
    around: Surroundings,
    card_length: float = math.inf,
    hints: Sequence[Hint] = (),
) -> list[Pile]:
    """A pile for each top card among `found`, which are tried in their order."""
    known = around.cards
    matches: list[tuple[Detection, Match | None]] = []
    piles: list[Pile] = []
    for each in found:
        plain = [match.corners for _, match in matches if match and match.fit > PLAIN_FIT]
        if _plainly_back(deck, cropper, each):
            matches.append((each, None))
        elif not explained(each.box, plain):
            boxes = chain([each.box], _ends(each.box, deck.aspect, card_length))
            here = [hint for hint in hints if share(each.box, [hint[1]]) > SAME_CARD]
            tries = (deck.match(cropper, box, here) for box in boxes)
            matches.append((each, next(filter(None, tries), None)))
    tops: list[Match] = []
    for match in sorted((match for _, match in matches if match), key=lambda match: -match.fit):
        if share(Box.fit(match.corners), [*known, *(top.corners for top in tops)]) < OVERLAPPED:
            tops.append(match)
    taken = list(known)
    for n, top in enumerate(tops):
        others = [*taken, *(other.corners for other in tops[n + 1 :])]
        piles.append(peel(deck, cropper, top, replace(around, cards=others)))
        taken += [layer.extent for layer in piles[-1]]
    for each, named in matches:
        if named or each.score <= STRANGER_SCORE or explained(each.box, taken):
            continue
        back = is_back(deck, cropper, each)
        # The end of a splay, or the whole of it, can pass for one more card.
        if back or share(each.box, taken) < OVERLAPPED:
            piles.append(lone(BACK if back else UNKNOWN, each))
            taken.append(each.box.corners)
    return piles


def lone(name: str, found: Detection) -> Pile:
    return [Layer({name: max(SURE, round(found.score, 3))}, found.box.corners, found.box.corners)]


def _ends(box: Box, aspect: float, card_length: float) -> Iterator[Box]:
    """A splay of borderless cards is found as one wide card. Its top card is at one end."""
    if box.width > SPLAY_WIDTH * card_length:
        for whole in (box, Box(box.x, box.y, box.length, box.width, box.angle + math.pi / 2)):
            if whole.width < card_length / SPLAY_WIDTH:
                card = Box(
                    box.x, box.y, whole.width / aspect, whole.width, whole.angle + math.pi / 2
                )
                shift = whole.axes[1] * (whole.length - card.width) / 2
                yield from (card.moved(*shift), card.moved(*-shift))


def _plainly_back(deck: Deck, cropper: Cropper, found: Detection) -> bool:
    """Matching is slow, and a deal brings many backs."""
    if found.kind != "back" or found.score <= STRANGER_SCORE or BACK not in deck.faces:
        return False
    shares = deck.colour_shares(cropper, found.box)
    return shares.pop(BACK) > max([BACK_COLOUR, *shares.values()]) + PLAIN_LEAD


def is_back(deck: Deck, cropper: Cropper, found: Detection) -> bool:
    """A back that is too covered or too untidy to match is known by the detector and its colour."""
    if found.score < BACK_SCORE:
        return False
    if BACK not in deck.faces:
        return found.kind == "back"
    shares = deck.colour_shares(cropper, found.box)
    best = max(shares.values())
    return shares[BACK] > BACK_COLOUR and shares[BACK] >= best * (
        NEARLY_BEST if found.kind == "back" else 1
    )


def share(box: Box, cards: Sequence[Array]) -> float:
    """The most of `box` that any one of some cards covers."""
    own, shapes = box.corners.astype(np.float32), np.array(cards, np.float32).reshape(-1, 4, 2)
    near = ((shapes.max(1) > own.min(0)) & (shapes.min(1) < own.max(0))).all(1)
    areas = (cv2.intersectConvexConvex(own, card)[0] for card in shapes[near])
    return max(areas, default=0) / box.area


def explained(box: Box, cards: Sequence[Array]) -> bool:
    return share(box, cards) >= EXPLAINED


def as_things(piles: Iterable[Pile]) -> list[Thing]:
    things: list[Thing] = []
    for pile in piles:
        for depth, layer in enumerate(pile):
            above = (len(things) - 1,) if depth else ()
            things.append(
                Thing(
                    "card", outline_of(layer.showing), layer.names, outline_of(layer.extent), above
                )
            )
    return things
