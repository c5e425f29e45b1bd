"""The cards of a taught deck in a picture, pile by pile."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import cv2
import numpy as np

from vision.decks.designs import Deck, DesignMatch, Hint
from vision.decks.splays import Layer, Surroundings, peel
from vision.detection.detector import Detection, grouped
from vision.geometry.boxes import Array, Box, Cropper, outline_of
from vision.labels import BACK, UNKNOWN
from vision.observation import SURE, Thing

Pile = list[Layer]  # top card first


@dataclass(frozen=True)
class PileSettings:
    """Which detections are top cards. Scores are the detector's; shares are of a card's area."""

    min_score: float = 0.25  # to try the deck's designs
    unnamed_score: float = 0.6  # to count as a card though no design matches
    max_aspect: float = 2.0  # length over width, of a whole card
    lengths: tuple[float, float] = (0.6, 1.8)  # of a whole card, in card lengths
    overlapped: float = 0.12  # of two cards that share more, only one is on top
    same_card: float = 0.6  # the overlap of two boxes of one card
    explained: float = 0.4  # a detection is a known card if that covers this share of it
    splay_width: float = 0.87  # card lengths: a wider box may be a whole splay
    uncovered_fit: float = 0.85  # of a design on a card that nothing covers


@dataclass(frozen=True)
class BackSettings:
    """Knowing a back by its colours: histogram intersections, from 0 to 1."""

    min_score: float = 0.4  # the detector's
    min_colour: float = 0.4
    untaught_confidence: float = 0.85  # at best, when only the detector says that it is a back
    plain_lead: float = 0.15  # over every face, at which no design is tried
    nearly_best: float = 0.7  # this share of the best design's will do, if the detector sees a back


PILES = PileSettings()
BACKS = BackSettings()


def _could_be_whole(box: Box, card_length: float) -> bool:
    sized = PILES.lengths[0] < box.length / card_length < PILES.lengths[1]
    return sized and box.length < PILES.max_aspect * box.width


def whole_cards(found: Iterable[Detection], card_length: float) -> list[Detection]:
    """The surest find of each card or back that could be whole."""
    cards = (
        each for each in found if each.kind in ("card", "back") and each.score > PILES.min_score
    )
    return [
        best
        for best, *_ in grouped(cards, PILES.same_card)
        if _could_be_whole(best.box, card_length)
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
    matches: list[tuple[Detection, DesignMatch | None]] = []
    piles: list[Pile] = []
    for each in found:
        plain = [match.corners for _, match in matches if match and match.fit > PILES.uncovered_fit]
        if _plainly_back(deck, cropper, each):
            matches.append((each, None))
        elif not explained(each.box, plain):
            boxes = chain([each.box], _ends(each.box, deck.aspect, card_length))
            here = [hint for hint in hints if covered_share(each.box, [hint[1]]) > PILES.same_card]
            matches.append((each, _first_named(deck.match(cropper, box, here) for box in boxes)))
    tops: list[DesignMatch] = []
    for match in sorted((match for _, match in matches if match), key=lambda match: -match.fit):
        if (
            covered_share(Box.fit(match.corners), [*known, *(top.corners for top in tops)])
            < PILES.overlapped
        ):
            tops.append(match)
    taken = list(known)
    for n, top in enumerate(tops):
        others = [*taken, *(other.corners for other in tops[n + 1 :])]
        piles.append(peel(deck, cropper, top, replace(around, cards=others)))
        taken += [layer.extent for layer in piles[-1]]
    for each, named in matches:
        if named or each.score <= PILES.unnamed_score or explained(each.box, taken):
            continue
        back = is_back(deck, cropper, each)
        # The end of a splay, or the whole of it, can pass for one more card.
        if back or covered_share(each.box, taken) < PILES.overlapped:
            if back and BACK not in deck.faces:
                each = replace(each, score=min(each.score, BACKS.untaught_confidence))
            piles.append(lone(BACK if back else UNKNOWN, each))
            taken.append(each.box.corners)
    return piles


def _first_named(tries: Iterable[DesignMatch | None]) -> DesignMatch | None:
    """Or else the first that is at least some design's twin."""
    twin = None
    for match in filter(None, tries):
        if match.name != UNKNOWN:
            return match
        twin = twin or match
    return twin


def lone(name: str, found: Detection) -> Pile:
    """A pile of one unmatched card, called `name`, at the detector's box."""
    return [Layer({name: max(SURE, round(found.score, 3))}, found.box.corners, found.box.corners)]


def _ends(box: Box, aspect: float, card_length: float) -> Iterator[Box]:
    """The boxes at either end of a wide one. A splay of borderless cards is found as one card."""
    if box.width > PILES.splay_width * card_length:
        for whole in (box, Box(box.x, box.y, box.length, box.width, box.angle + math.pi / 2)):
            if whole.width < card_length / PILES.splay_width:
                card = Box(
                    box.x, box.y, whole.width / aspect, whole.width, whole.angle + math.pi / 2
                )
                shift = whole.axes[1] * (whole.length - card.width) / 2
                yield from (card.moved(*shift), card.moved(*-shift))


def _plainly_back(deck: Deck, cropper: Cropper, found: Detection) -> bool:
    """Whether it is so surely a back that matching can be skipped. A deal brings many."""
    if found.kind != "back" or found.score <= PILES.unnamed_score or BACK not in deck.faces:
        return False
    shares = deck.colour_shares(cropper, found.box)
    return shares.pop(BACK) > max([BACKS.min_colour, *shares.values()]) + BACKS.plain_lead


def is_back(deck: Deck, cropper: Cropper, found: Detection) -> bool:
    """Whether the detector and the colours say that an unmatched card is a back."""
    if found.score < BACKS.min_score:
        return False
    if BACK not in deck.faces:
        return found.kind == "back"
    shares = deck.colour_shares(cropper, found.box)
    best = max(shares.values())
    return shares[BACK] > BACKS.min_colour and shares[BACK] >= best * (
        BACKS.nearly_best if found.kind == "back" else 1
    )


def covered_share(box: Box, cards: Sequence[Array]) -> float:
    """The largest share of `box` that any one of `cards`, each four corners, covers."""
    own, shapes = box.corners.astype(np.float32), np.array(cards, np.float32).reshape(-1, 4, 2)
    near = ((shapes.max(1) > own.min(0)) & (shapes.min(1) < own.max(0))).all(1)
    areas = (cv2.intersectConvexConvex(own, card)[0] for card in shapes[near])
    return max(areas, default=0) / box.area


def explained(box: Box, cards: Sequence[Array]) -> bool:
    return covered_share(box, cards) >= PILES.explained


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
