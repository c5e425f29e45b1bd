"""Puts indices and outlines together into physical cards, and names each."""

import math
from dataclasses import dataclass, field

import numpy as np
import scipy

from vision.detection.detector import grouped
from vision.detection.networks import Reader
from vision.detection.scale_search import Survey
from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import BACK, FACE_READER, FACES, UNKNOWN
from vision.objects import corners
from vision.objects.indices import Index, face_chances
from vision.observation import LEAST_CHANCE, LIKELY

WHOLE_ASPECT, WHOLE_LENGTH = 2.1, 0.62  # a whole card is stouter than this, and longer, in cards
LONE_INDEX = 0.7  # the presence needed by an index with nothing else to go on
HELD_INDEX, CLEAR_INDEX = 0.4, 0.75  # the least quality of a card's indices, and a convincing one
LEAST_CREDIT = 0.3  # a plain back can pass for a board's empty space
PLAIN_BACK = 0.8  # a score at which the detector is believed about that
PHONE_ASPECT = 1.8
FAINT_OUTLINE = 0.15
INNER = 0.3  # of the way from an outline's edge to its middle
LEGIBLE = 0.3  # the chance of a lone index's likeliest name
LONE_OUTLINE, LONE_STRIP = 0.45, 0.55  # the score needed by an outline without an index
INDEX_SIZES = (0.6, 1.6)  # against the picture's usual index
FACE_WEIGHT, FACE_DOUBT = 0.5, 0.05  # the middle of a card is weaker evidence than its corners
SECOND_COPY = 0.02  # a deck holds each card once, so a twin is mostly a misread
BENEFIT_OF_DOUBT = 0.2  # is added to an index's presence, when its name is weighed
NO_INDEX = 0.9  # the chance of a picture or a back, at which a lone index on it is only art
SHARED_STRIP, SHARED_WHOLE = 0.5, 0.6  # of an outline: with more on named cards, it is one of them
ROUND_INDEX = (1.5, 1.3)  # what is taken to show of a card with no outline, in its index's sizes
OVERHANG = 0.25  # index lengths by which an index may lie outside its outline
STAR_SEAT, IN_A_CORNER = 0.5, 0.4  # a joker's star's fit, and how far out from the middle it lies
# Index lengths to the outline's middle, at least; and the fit when askew, and when straight.
WHOLE_SEAT, STRIP_SEAT = (0.3, 0.4, 1.0), (-0.2, 0.1, 0.8)


@dataclass(frozen=True)
class Outline:
    """The uncovered part of a card."""

    box: Box
    score: float
    back: bool
    kinds: dict[str, float] | None  # what the face reader makes of a whole one
    names: Array | None

    def chance(self, kind: str) -> float:
        return self.kinds[kind] if self.kinds else 0.0

    @property
    def plain_back(self) -> bool:
        return self.back and self.score > PLAIN_BACK and self.chance("nothing") >= LIKELY


@dataclass
class Card:
    indices: list[Index]
    outline: Outline | None = None
    names: dict[str, float] = field(default_factory=dict)

    @property
    def quality(self) -> float:
        return 1 - math.prod(1 - index.quality for index in self.indices)

    def extent(self, card_length: float) -> Box:
        """Where all of it lies, as far as can be told."""
        if self.outline and (self.outline.kinds or not self.indices):
            return self.outline.box
        return corners.whole_card(self.indices[0], card_length)

    def visible(self) -> Box:
        if self.outline:
            return self.outline.box
        box = self.indices[0].box
        return Box(box.x, box.y, box.width * ROUND_INDEX[0], box.length * ROUND_INDEX[1], box.angle)


def credit(reader: Reader, cropper: Cropper, box: Box) -> float:
    """How far the face reader believes in a card there. Of a strip it knows nothing."""
    if box.length > WHOLE_ASPECT * box.width:
        return 1.0
    (answers,) = reader.read([cropper.crop(box, FACE_READER)])
    return max(LEAST_CREDIT, 1 - float(answers["kind"][FACE_READER.heads["kind"].index("nothing")]))


def read_outlines(reader: Reader, cropper: Cropper, survey: Survey, length: float) -> list[Outline]:
    def both_ways(box: Box) -> list[Array]:
        if box.length > WHOLE_ASPECT * box.width or box.length < WHOLE_LENGTH * length:
            return []
        return [crop := cropper.crop(box, FACE_READER), crop[::-1, ::-1]]

    outlines, groups = [], grouped(survey.all("card", "back"))
    readings = reader.read_each([both_ways(best.box) for best, *_ in groups])
    for group, read in zip(groups, readings, strict=True):
        box, back = group[0].box, group[0].kind == "back"
        score = (group[0].score + min(1, sum(f.score for f in group) / survey.chances("card"))) / 2
        if not read:
            outlines.append(Outline(box, score, back, None, None))
            continue
        one, other = read
        kind, rank, suit = ((one[head] + other[head]) / 2 for head in FACE_READER.heads)
        kinds = dict(zip(FACE_READER.heads["kind"], kind.tolist(), strict=True))
        names = face_chances(rank * kinds["standard"], suit, kinds["joker"])
        outlines.append(Outline(box, score, back, kinds, names))
    return outlines


def _seat(index: Index, outline: Outline) -> float:
    """From 1 for an index in the outline's own corner, pointing inwards, down to 0."""
    box = outline.box
    if outline.back or not box.holds(
        index.box.center, OVERHANG * index.box.length / (box.width / 2)
    ):
        return 0.0
    if not index.has_direction:
        return STAR_SEAT * float(np.abs(box.locate(index.box.center)).min() > IN_A_CORNER)
    inwards, down = index.box.axes @ (box.center - index.box.center) / index.box.length
    inwards *= index.inwards
    square = math.cos(2 * (index.box.angle - box.angle)) ** 2
    depth, askew, straight = WHOLE_SEAT if outline.kinds else STRIP_SEAT
    return float(min(inwards, down) > depth) * (askew + (straight - askew) * square)


def _claim(cards: list[Card], outlines: list[Outline]) -> None:
    """Give each card the outline that its indices sit in."""
    fit = np.zeros((len(cards), len(outlines)))
    for row, card in enumerate(cards):
        for column, outline in enumerate(outlines):
            if any(outline.box.near(index.box) for index in card.indices):
                fit[row, column] = outline.score * sum(
                    _seat(i, outline) * i.presence for i in card.indices
                )
    for row, column in zip(*scipy.optimize.linear_sum_assignment(fit, maximize=True), strict=True):
        if fit[row, column] > 0:
            cards[row].outline = outlines[column]


def _absorb_strays(cards: list[Card]) -> list[Card]:
    """Indices on a card that lies whole in sight are that card's: more corners, or its pips."""
    kept = []
    for card in cards:
        hosts = (
            (host, host.outline)
            for host in cards
            if host is not card and host.outline and host.outline.chance("nothing") < LIKELY
            if host.outline.kinds and host.outline.score > LONE_OUTLINE
            if all(host.outline.box.holds(index.box.center) for index in card.indices)
        )
        free = not card.outline or card.outline.score < LONE_OUTLINE
        host, outline = next(hosts, (None, None)) if free else (None, None)
        if not (host and outline):
            kept.append(card)
        elif _evidence(card).argmax() == _evidence(host).argmax() and not corners.clash(
            card.indices + host.indices
        ):
            host.indices += card.indices
        elif card.quality > HELD_INDEX and not outline.box.holds(card.visible().center, -INNER):
            kept.append(card)  # the outline is loose, and this is a card beside it or under it
        elif card.quality > CLEAR_INDEX:
            kept.append(card)
    return kept


def _believable(card: Card, usual_index: float) -> bool:
    outline, first = card.outline, card.indices[0]
    lone, joker = len(card.indices) == 1, first.joker
    if lone and outline and outline.chance("picture") + outline.chance("back") > NO_INDEX:
        return False
    if joker:  # a joker's mark is any small print, so the card must bear it out
        if outline and outline.kinds and outline.chance("joker") > LIKELY:
            return True
        if outline and outline.kinds and lone:
            return (
                outline.chance("nothing") < LIKELY
                and card.quality > CLEAR_INDEX
                and first.has_direction
            )
        if outline and outline.score > LONE_OUTLINE and first.has_direction:
            return card.quality > HELD_INDEX
        held = bool(outline and outline.score > FAINT_OUTLINE)
        return card.quality > CLEAR_INDEX and (first.has_direction or held)
    if not lone or (outline and outline.score > LONE_OUTLINE):
        return card.quality > HELD_INDEX
    sized = INDEX_SIZES[0] < first.box.length / usual_index < INDEX_SIZES[1]
    return sized and first.presence > LONE_INDEX and first.names.max() > LEGIBLE


def _is_card(outline: Outline, cards: list[Card]) -> bool:
    """Whether an outline with no index in it is one more card."""
    box = outline.box
    shared = sum(box.shared_area(card.visible()) for card in cards)
    if outline.kinds is None:
        # A strip is what another card leaves uncovered. By itself it is a phone or a pen.
        covered = any(math.dist(box.center, card.visible().center) < box.length for card in cards)
        return outline.score > LONE_STRIP and shared < SHARED_STRIP * box.area and covered
    believed = outline.chance("nothing") < LIKELY or outline.plain_back
    shaped = box.length < PHONE_ASPECT * box.width
    return outline.score > LONE_OUTLINE and believed and shaped and shared < SHARED_WHOLE * box.area


def _evidence(card: Card) -> Array:
    """The log of each face's chance."""
    logs = [
        np.log(index.names + 1e-5) * min(1, index.presence + BENEFIT_OF_DOUBT)
        for index in card.indices
    ]
    # Two corners are printed alike and lit alike, so they are less than two witnesses.
    total: Array = np.sum(logs, axis=0) / math.sqrt(len(logs))
    if card.outline and card.outline.names is not None:
        total += FACE_WEIGHT * np.log(card.outline.names + FACE_DOUBT)
    return total - float(np.logaddexp.reduce(total))


def _likeliest(chances: Array) -> dict[str, float]:
    order = np.argsort(-chances)[:4]
    return {FACES[n]: round(float(chances[n]), 3) for n in order if chances[n] >= LEAST_CHANCE}


def _name_by_indices(cards: list[Card]) -> None:
    """Name them all together: a card that is plainly elsewhere is unlikely to be here too."""
    evidence = np.array([_evidence(card) for card in cards]).reshape(len(cards), len(FACES))
    own = np.full((len(cards), len(cards)), -1e3)
    np.fill_diagonal(own, evidence.max(1, initial=-1e3) + math.log(SECOND_COPY))
    table = np.hstack([evidence, evidence[:, -1:], own])  # a deck has two jokers
    _, columns = scipy.optimize.linear_sum_assignment(table, maximize=True)
    for card, logs, column in zip(cards, evidence, columns, strict=True):
        chances = np.exp(logs)
        chances[[c for c in columns if c != column and c < len(FACES) - 1]] *= SECOND_COPY
        card.names = _likeliest(chances / chances.sum())


def _name_by_face(outline: Outline) -> dict[str, float]:
    if outline.plain_back or (outline.back and outline.kinds is None):
        return {BACK: round(outline.score, 3)}
    if outline.chance("back") > LIKELY:
        return {BACK: round(outline.chance("back"), 3)}
    if outline.names is None or outline.chance("picture") > LIKELY:
        return {UNKNOWN: round(outline.chance("picture") or outline.score, 3)}
    # Pips alone are a hint; a joker may have nothing else.
    return _likeliest(np.append(outline.names[:-1] * FACE_WEIGHT, outline.names[-1]))


def assemble(indices: list[Index], outlines: list[Outline], length: float) -> list[Card]:
    cards = [Card(group) for group in corners.gather(indices, length)]
    _claim(cards, outlines)
    cards = _absorb_strays(cards)
    sure = [index.box.length for index in indices if index.presence > LONE_INDEX]
    cards = [card for card in cards if _believable(card, float(np.median(sure or [length / 5])))]
    _name_by_indices(cards)
    taken = {id(card.outline) for card in cards}
    for outline in sorted(outlines, key=lambda outline: (outline.kinds is None, -outline.score)):
        if id(outline) not in taken and _is_card(outline, cards):
            cards.append(Card([], outline, _name_by_face(outline)))
    return cards
