"""Puts corner indices and card regions together into physical cards, and names each."""

import math
from dataclasses import dataclass, field

import numpy as np
import scipy

from vision.detection.detector import grouped
from vision.detection.networks import Reader
from vision.detection.scale_search import ScaleSearch
from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import BACK, FACE_READER, FACES, UNKNOWN
from vision.objects import corners
from vision.objects.indices import CornerIndex, face_chances
from vision.observation import LEAST_CHANCE, LIKELY


@dataclass(frozen=True)
class CardSettings:
    """What counts as a card. Scores are the detector's, and chances the readers'."""

    max_aspect: float = 2.2  # length over width of a whole card; a longer box is a strip
    min_length: float = 0.62  # of a whole card, in card lengths
    phone_aspect: float = 1.8  # a longer box with no index is a phone, unless it is plainly a card
    slim_score: float = 0.72  # at which it is
    min_credit: float = 0.3  # a plain back can pass for a board's empty space
    back_score: float = 0.8  # at which the detector is believed about that
    faint_score: float = 0.15  # of a region that bears a joker's star out
    lone_score: float = 0.45  # needed by a region without an index
    lone_strip_score: float = 0.55  # and by a strip
    shared_strip: float = 0.5  # a strip with a larger share on named cards is one of them
    shared_whole: float = 0.6  # the same, for a whole card
    lone_presence: float = 0.7  # needed by an index with nothing else to go on
    lone_chance: float = 0.3  # of such an index's likeliest name
    # its length over that of the picture's usual index
    index_sizes: tuple[float, float] = (0.6, 1.6)
    min_quality: float = 0.4  # of a card's indices
    clear_quality: float = 0.75
    art_chance: float = 0.9  # of a picture or a back, at which a lone index on it is only art
    inner: float = 0.3  # of the way from a region's edge to its middle
    # what shows of a card with no region, in its index's sizes
    round_index: tuple[float, float] = (1.5, 1.3)


@dataclass(frozen=True)
class SeatSettings:
    """How well an index sits in a region's corner. A fit runs from 0 to 1."""

    overhang: float = 0.25  # index lengths by which it may lie outside
    star_fit: float = 0.5  # of a joker's star
    star_offset: float = 0.4  # how far from the middle to the edge that must lie
    # least index lengths to the middle; the fit when askew; and when straight
    whole: tuple[float, float, float] = (0.3, 0.4, 1.0)
    strip: tuple[float, float, float] = (-0.2, 0.1, 0.8)  # the same, in a strip


@dataclass(frozen=True)
class NamingSettings:
    """Weighing the evidence for a standard card's name."""

    face_weight: float = 0.5  # the middle of a card is weaker evidence than its corners
    face_floor: float = 0.05  # is added to each chance from the middle
    presence_bonus: float = 0.2  # is added to an index's presence
    odd_joker: float = 0.85  # the factor for a joker whose face does not look like one
    surest_back: float = 0.85  # any bold picture may be some deck's back
    second_copy: float = 0.02  # odds: a deck holds each card once, so a twin is mostly a misread


CARDS = CardSettings()
INDEX_SEATS = SeatSettings()
NAMING = NamingSettings()


@dataclass(frozen=True)
class CardRegion:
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
        return self.back and self.score > CARDS.back_score and self.chance("nothing") >= LIKELY


@dataclass
class StandardCard:
    indices: list[CornerIndex]
    region: CardRegion | None = None
    names: dict[str, float] = field(default_factory=dict)

    @property
    def quality(self) -> float:
        return 1 - math.prod(1 - index.quality for index in self.indices)

    def extent(self, card_length: float) -> Box:
        """Where all of it lies, as far as can be told."""
        if self.region and (self.region.kinds or not self.indices):
            return self.region.box
        return corners.whole_card(self.indices[0], card_length)

    def visible(self) -> Box:
        if self.region:
            return self.region.box
        box = self.indices[0].box
        return Box(
            box.x,
            box.y,
            box.width * CARDS.round_index[0],
            box.length * CARDS.round_index[1],
            box.angle,
        )


def credit(reader: Reader, cropper: Cropper, box: Box) -> float:
    """The face reader's belief, from 0 to 1, that `box` is a card. A strip always gets 1."""
    if box.length > CARDS.max_aspect * box.width:
        return 1.0
    (answers,) = reader.read([cropper.crop(box, FACE_READER)])
    return max(
        CARDS.min_credit, 1 - float(answers["kind"][FACE_READER.heads["kind"].index("nothing")])
    )


def read_regions(
    reader: Reader, cropper: Cropper, search: ScaleSearch, length: float
) -> list[CardRegion]:
    """One region for each card box, read if it is whole. `length` is a card's, in pixels."""

    def both_ways(box: Box) -> list[Array]:
        if box.length > CARDS.max_aspect * box.width or box.length < CARDS.min_length * length:
            return []
        return [crop := cropper.crop(box, FACE_READER), crop[::-1, ::-1]]

    regions, groups = [], grouped(search.all("card", "back"))
    readings = reader.read_each([both_ways(best.box) for best, *_ in groups])
    for group, read in zip(groups, readings, strict=True):
        box, back = group[0].box, group[0].kind == "back"
        score = (group[0].score + min(1, sum(f.score for f in group) / search.chances("card"))) / 2
        if not read:
            regions.append(CardRegion(box, score, back, None, None))
            continue
        one, other = read
        kind, rank, suit = ((one[head] + other[head]) / 2 for head in FACE_READER.heads)
        kinds = dict(zip(FACE_READER.heads["kind"], kind.tolist(), strict=True))
        names = face_chances(rank * kinds["standard"], suit, kinds["joker"])
        regions.append(CardRegion(box, score, back, kinds, names))
    return regions


def _seat(index: CornerIndex, region: CardRegion) -> float:
    """From 1 for an index in the region's own corner, pointing inwards, down to 0."""
    box = region.box
    if region.back or not box.holds(
        index.box.center, INDEX_SEATS.overhang * index.box.length / (box.width / 2)
    ):
        return 0.0
    if not index.has_direction:
        return INDEX_SEATS.star_fit * float(
            np.abs(box.locate(index.box.center)).min() > INDEX_SEATS.star_offset
        )
    inwards, down = index.box.axes @ (box.center - index.box.center) / index.box.length
    inwards *= index.inwards
    square = math.cos(2 * (index.box.angle - box.angle)) ** 2
    depth, askew, straight = INDEX_SEATS.whole if region.kinds else INDEX_SEATS.strip
    return float(min(inwards, down) > depth) * (askew + (straight - askew) * square)


def _claim(cards: list[StandardCard], regions: list[CardRegion]) -> None:
    """Gives each card the region that its indices sit in."""
    fit = np.zeros((len(cards), len(regions)))
    for row, card in enumerate(cards):
        for column, region in enumerate(regions):
            if any(region.box.near(index.box) for index in card.indices):
                fit[row, column] = region.score * sum(
                    _seat(i, region) * i.presence for i in card.indices
                )
    for row, column in zip(*scipy.optimize.linear_sum_assignment(fit, maximize=True), strict=True):
        if fit[row, column] > 0:
            cards[row].region = regions[column]


def _absorb_strays(cards: list[StandardCard]) -> list[StandardCard]:
    """Indices on a card that lies whole in sight are that card's: more corners, or its pips."""
    kept = []
    for card in cards:
        hosts = (
            (host, host.region)
            for host in cards
            if host is not card and host.region and host.region.chance("nothing") < LIKELY
            if host.region.kinds and host.region.score > CARDS.lone_score
            if all(host.region.box.holds(index.box.center) for index in card.indices)
        )
        free = not card.region or card.region.score < CARDS.lone_score
        host, region = next(hosts, (None, None)) if free else (None, None)
        if not (host and region):
            kept.append(card)
        elif _evidence(card).argmax() == _evidence(host).argmax() and not corners.clash(
            card.indices + host.indices
        ):
            host.indices += card.indices
        elif card.quality > CARDS.min_quality and not region.box.holds(
            card.visible().center, -CARDS.inner
        ):
            kept.append(card)  # the region is loose, and this is a card beside it or under it
        elif card.quality > CARDS.clear_quality:
            kept.append(card)
    return kept


def _believable(card: StandardCard, usual_index: float) -> bool:
    region, first = card.region, card.indices[0]
    lone, joker = len(card.indices) == 1, first.joker
    if lone and region and region.chance("picture") + region.chance("back") > CARDS.art_chance:
        return False
    if joker:  # a joker's mark is any small print, so the card must bear it out
        if region and region.kinds and region.chance("joker") > LIKELY:
            return True
        if region and region.kinds and lone:
            return (
                region.chance("nothing") < LIKELY
                and card.quality > CARDS.clear_quality
                and first.has_direction
            )
        if region and region.score > CARDS.lone_score and first.has_direction:
            return card.quality > CARDS.min_quality
        held = bool(region and region.score > CARDS.faint_score)
        return card.quality > CARDS.clear_quality and (first.has_direction or held)
    if not lone or (region and region.score > CARDS.lone_score):
        return card.quality > CARDS.min_quality
    sized = CARDS.index_sizes[0] < first.box.length / usual_index < CARDS.index_sizes[1]
    return sized and first.presence > CARDS.lone_presence and first.names.max() > CARDS.lone_chance


def _stray_print(card: StandardCard, cards: list[StandardCard], length: float) -> bool:
    """Whether a joker is only a mark on lace or a tag: no whole card, and none to cover it."""
    if not card.indices[0].joker or (card.region and card.region.kinds):
        return False
    others = (other.visible().center for other in cards if other is not card)
    return all(math.dist(card.visible().center, other) > length for other in others)


def _is_card(region: CardRegion, cards: list[StandardCard]) -> bool:
    """Whether a region with no index in it is one more card."""
    box = region.box
    shared = sum(box.shared_area(card.visible()) for card in cards)
    if region.kinds is None:
        # A strip is what another card leaves uncovered. By itself it is a phone or a pen.
        covered = any(math.dist(box.center, card.visible().center) < box.length for card in cards)
        return (
            region.score > CARDS.lone_strip_score
            and shared < CARDS.shared_strip * box.area
            and covered
        )
    believed = region.chance("nothing") < LIKELY or region.plain_back
    shaped = box.length < CARDS.phone_aspect * box.width or region.score > CARDS.slim_score
    return (
        region.score > CARDS.lone_score
        and believed
        and shaped
        and shared < CARDS.shared_whole * box.area
    )


def _evidence(card: StandardCard) -> Array:
    """The log of each face's chance."""
    logs = [
        np.log(index.names + 1e-5) * min(1, index.presence + NAMING.presence_bonus)
        for index in card.indices
    ]
    # Two corners are printed alike and lit alike, so they are less than two witnesses.
    total: Array = np.sum(logs, axis=0) / math.sqrt(len(logs))
    if card.region and card.region.names is not None:
        total += NAMING.face_weight * np.log(card.region.names + NAMING.face_floor)
    return total - float(np.logaddexp.reduce(total))


def _likeliest(chances: Array) -> dict[str, float]:
    order = np.argsort(-chances)[:4]
    return {FACES[n]: round(float(chances[n]), 3) for n in order if chances[n] >= LEAST_CHANCE}


def _name_by_indices(cards: list[StandardCard]) -> None:
    """Name them all together: a card that is plainly elsewhere is unlikely to be here too."""
    evidence = np.array([_evidence(card) for card in cards]).reshape(len(cards), len(FACES))
    own = np.full((len(cards), len(cards)), -1e3)
    np.fill_diagonal(own, evidence.max(1, initial=-1e3) + math.log(NAMING.second_copy))
    table = np.hstack([evidence, evidence[:, -1:], own])  # a deck has two jokers
    _, columns = scipy.optimize.linear_sum_assignment(table, maximize=True)
    for card, logs, column in zip(cards, evidence, columns, strict=True):
        chances = np.exp(logs)
        chances[[c for c in columns if c != column and c < len(FACES) - 1]] *= NAMING.second_copy
        chances /= chances.sum()
        if card.region and card.region.kinds and card.region.chance("joker") < LIKELY:
            chances[-1] *= NAMING.odd_joker
        card.names = _likeliest(chances)


def _name_by_face(region: CardRegion) -> dict[str, float]:
    if region.plain_back or (region.back and region.kinds is None):
        return {BACK: round(min(region.score, NAMING.surest_back), 3)}
    back, picture = region.chance("back"), region.chance("picture")
    # Where the reader wavers between the two, the detector decides.
    if region.back and back > picture / 2:
        back += picture / 2
    if back > LIKELY:
        return {BACK: round(min(back, NAMING.surest_back), 3)}
    if region.names is None or region.chance("picture") > LIKELY:
        return {UNKNOWN: round(region.chance("picture") or region.score, 3)}
    # Pips alone are a hint; a joker may have nothing else.
    return _likeliest(np.append(region.names[:-1] * NAMING.face_weight, region.names[-1]))


def assemble(
    indices: list[CornerIndex], regions: list[CardRegion], length: float
) -> list[StandardCard]:
    """The named cards that the indices and regions make. `length` is a card's, in pixels."""
    cards = [StandardCard(group) for group in corners.gather(indices, length)]
    _claim(cards, regions)
    cards = _absorb_strays(cards)
    sure = [index.box.length for index in indices if index.presence > CARDS.lone_presence]
    cards = [card for card in cards if _believable(card, float(np.median(sure or [length / 5])))]
    cards = [card for card in cards if not _stray_print(card, cards, length)]
    _name_by_indices(cards)
    taken = {id(card.region) for card in cards}
    for region in sorted(regions, key=lambda region: (region.kinds is None, -region.score)):
        if id(region) not in taken and _is_card(region, cards):
            cards.append(StandardCard([], region, _name_by_face(region)))
    return cards
