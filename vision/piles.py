"""Counts a splayed pile by peeling it.

A strip of a card says little by itself. But the deck is known, so under the top card each design
can be slid about until it explains what sticks out; then the same again under that one.
"""

import math
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain

import cv2
import numpy as np

from vision.boxes import UNIT, Array, Box, Cropper, project
from vision.designs import Deck, Match, flattened, shrunk_face, summed
from vision.labels import BACK

WIDTH = 46  # of a card in the flattened pile, in pixels
REACH = 3.2  # card widths from the top card's middle that a pile can spread
STEP = 0.8  # of a card: the farthest that one lies from the rest
MOST_CARDS = 9
LEAST_SHOWING, LEAST_UNDER = 0.065, 0.1  # shares of a card
OWN_TURNS, OTHER_TURNS = (0, -5, 5, -11, 11, -19, 19), (0, -8, 8)  # degrees
# Colour differences, as shares of the top card's contrast.
LOOSE, TIGHT = 0.9, 0.75
SAME_DESIGN, OTHER_DESIGN = 0.3, 0.42  # the least merit of a fit, from 0 to 1
SAME_ODDS, SHARPNESS, NOISE = 3, 4, 0.03  # for weighing the designs that a strip could be of
PLAIN = 0.6  # a fit of this merit needs no rivals
# A deeper card explains more, and worse, than the next one; so several places are tried.
PEAKS, TRIES, APART = 3, 4, 3
FAINT, STANDS_OUT = 0.1, 0.4  # against the table, as shares of the top card's contrast
STRANGE = 0.12  # of a card: this much beside a pile that is not table calls for other designs


@dataclass(frozen=True)
class Layer:
    names: dict[str, float]
    extent: Array  # four corners in the picture
    showing: Array


@dataclass(frozen=True)
class _Fit:
    name: str
    place: Box
    gain: float  # how much better this explains the pixels than the table does
    merit: float


class _Pile:
    """The pile and its surroundings, flattened so that the top card is upright in the middle."""

    def __init__(
        self, deck: Deck, cropper: Cropper, top: Match, others: list[Array], bare: Cropper | None
    ) -> None:
        self.deck, self.size = deck, (WIDTH, round(WIDTH * deck.aspect))
        self.play = round(REACH * WIDTH - WIDTH / 2)
        # The slant of a pose is too rough to carry far from its card.
        affine = cv2.estimateAffine2D(UNIT, top.corners, method=cv2.LMEDS)[0]
        pose = np.vstack([affine, [0, 0, 1]])
        self.seen = flattened(cropper, pose, self.size, self.play)
        self.bare = flattened(bare, pose, self.size, self.play) if bare else None
        self.to_picture = pose @ np.linalg.inv(
            [[WIDTH, 0, self.play], [0, self.size[1], self.play], [0, 0, 1]]
        )
        self.own: Array = np.zeros(self.seen.shape[:2], np.uint8)
        self.free: Array = np.ones_like(self.own)
        for corners in others:
            self._fill(self.free, project(np.linalg.inv(self.to_picture), corners), 0)
        height, width = self.free.shape
        self.take(Box(width / 2, height / 2, *self.size, 0))
        design = shrunk_face(deck.faces[top.name], self.size)
        card = self.seen[self.play + 2 : -self.play - 2, self.play + 2 : -self.play - 2]
        self._light(design[2:-2, 2:-2], card)
        self._designs: dict[str, Array] = {}

    def _light(self, design: Array, card: Array) -> None:
        """The light now against that of the lesson: a gain for each colour, and a veil of glare."""
        (design_mean, design_spread), (mean, spread) = (
            map(np.ravel, cv2.meanStdDev(p)) for p in (design, card)
        )
        self.gain = (spread + 8) / (design_spread + 8)
        self.veil = mean - self.gain * design_mean
        self.contrast = float(np.square(spread).sum()) + 200

    @cached_property
    def unlike_table(self) -> Array:
        near = (_grown(self.own, WIDTH * 2) & self.free).astype(bool)
        table = np.median(self.seen[near][::7], axis=0) if near.any() else np.zeros(3)
        distance = _squares(self.seen - table.astype(np.float32))
        if self.bare is None or not near.any():
            return distance
        # A patterned cloth is unlike its own average, but like its earlier self.
        light = np.median((self.seen[near][::7] + 1) / (self.bare[near][::7] + 1), axis=0)
        earlier = _squares(self.seen - self.bare * light.astype(np.float32))
        return cv2.min(distance, cv2.erode(earlier, np.ones((2, 2), np.uint8)))

    @staticmethod
    def _fill(mask: Array, corners: Array, value: int) -> None:
        cv2.fillConvexPoly(mask, np.rint((corners - 0.5) * 16).astype(np.int32), (value,), shift=4)

    def take(self, place: Box) -> Array:
        """Mark a card as explained. Returns the corners of its part that was not yet."""
        card = np.zeros_like(self.own)
        self._fill(card, place.corners, 1)
        showing = cv2.morphologyEx(
            cv2.bitwise_and(card, self.free), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)
        )
        self.own |= card
        self.free &= 1 - _grown(card, 3)
        points = cv2.findNonZero(showing)
        return place.corners if points is None else cv2.boxPoints(cv2.minAreaRect(points))

    def design(self, name: str) -> Array:
        if name not in self._designs:
            lit = shrunk_face(self.deck.faces[name], self.size) * self.gain + self.veil
            self._designs[name] = lit.astype(np.float32)
        return self._designs[name]

    def bare_around(self) -> bool:
        """Whether too little beside the pile is unlike the table for a card to be showing."""
        rim = _grown(self.own, WIDTH // 2) & self.free
        unlike = np.count_nonzero(self.unlike_table[rim > 0] > self.contrast * FAINT)
        return bool(unlike < LEAST_SHOWING * math.prod(self.size) / 2)

    def strange(self) -> bool:
        rim = _grown(self.own, WIDTH // 2) & self.free
        unlike: Array = rim & (self.unlike_table > self.contrast * STANDS_OUT).astype(np.uint8)
        solid = cv2.morphologyEx(unlike, cv2.MORPH_OPEN, np.ones((4, 4), np.uint8))
        return bool(solid.sum() > STRANGE * math.prod(self.size) / 2)

    def guesses(self, names: list[str], turns: tuple[int, ...]) -> list[tuple[str, Box]]:
        """The places at which a design explains most. Sums are correlations."""
        (width, length), guesses = self.size, []
        x, y, across, down = cv2.boundingRect(self.own)
        reward = np.minimum(self.unlike_table, self.contrast * LOOSE**2)
        planes = cv2.merge(
            [
                reward - _squares(self.seen),
                *cv2.split(2 * self.seen),
                np.full_like(reward, -1),
            ]
        )
        planes = (planes * self.free[..., None]).astype(np.float32)
        size = round(across + 2 * STEP * width), round(down + 2 * STEP * length)
        shape = cv2.getOptimalDFTSize(size[1]), cv2.getOptimalDFTSize(size[0])
        for turn in turns:
            window = Box(x + across / 2, y + down / 2, *size, math.radians(turn))
            origin = window.corners[0] + window.axes.sum(0) / 2 - 0.5
            warp = np.column_stack([window.axes.T, origin])
            turned = cv2.warpAffine(
                planes, warp, size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
            )
            spectra = [_spectrum(plane, shape) for plane in cv2.split(turned)]
            for name in names:
                for half_turns, design in enumerate(self._spectra(name, shape)):
                    products = (
                        cv2.mulSpectrums(a, b, 0, conjB=True)
                        for a, b in zip(spectra, design, strict=True)
                    )
                    total = reduce(cv2.add, products)
                    sums = cv2.idft(total, flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)
                    sums = sums[: size[1] - length + 1, : size[0] - width + 1].copy()
                    for _ in range(PEAKS):
                        _, gain, _, at = cv2.minMaxLoc(sums)
                        cv2.circle(sums, at, APART, (0,), -1)
                        center = (
                            window.corners[0] + np.add(at, (width / 2, length / 2)) @ window.axes
                        )
                        guesses.append(
                            (
                                gain,
                                name,
                                Box(
                                    center[0],
                                    center[1],
                                    width,
                                    length,
                                    window.angle + half_turns * math.pi,
                                ),
                            )
                        )
        distinct: list[tuple[str, Box]] = []
        for gain, name, place in sorted(guesses, key=lambda guess: -guess[0]):
            twins = (
                name == other
                and math.dist(place.center, box.center) < APART
                and math.cos(place.angle - box.angle) > 0
                for other, box in distinct
            )
            if gain > 0 and len(distinct) < TRIES and not any(twins):
                distinct.append((name, place))
        return distinct

    def _spectra(self, name: str, shape: tuple[int, int]) -> list[list[Array]]:
        if (name, shape) not in self._spectrum_cache:
            design = self.design(name)
            planes = [
                np.ones(design.shape[:2], np.float32),
                *cv2.split(design),
                np.square(design).sum(2),
            ]
            inner = np.zeros_like(planes[0])
            inner[1:-1, 1:-1] = 1  # its rim blends with whatever lies under it
            self._spectrum_cache[name, shape] = [
                [_spectrum(plane[::way, ::way] * inner, shape) for plane in planes]
                for way in (1, -1)
            ]
        return self._spectrum_cache[name, shape]

    @cached_property
    def _spectrum_cache(self) -> dict[tuple[str, tuple[int, int]], list[list[Array]]]:
        return {}

    def _under(self, plane: Array, place: Box) -> Array:
        origin = place.corners[0] + place.axes.sum(0) / 2 - 0.5
        warp = np.column_stack([place.axes.T, origin])
        return cv2.warpAffine(
            plane, warp, self.size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        )[1:-1, 1:-1]

    def settle(self, name: str, place: Box) -> _Fit:
        """Nudge a guess to where it fits best, and judge it there."""
        design, tight = self.design(name)[1:-1, 1:-1], self.contrast * TIGHT**2
        facts = cv2.merge([*cv2.split(self.seen), self.free.astype(np.float32)])
        reward = np.minimum(self.unlike_table, tight)

        def judged(place: Box) -> _Fit:
            under = self._under(facts, place)
            free, difference = under[..., 3], under[..., :3] - design
            misfit = np.minimum(np.einsum("ijk,ijk->ij", difference, difference), 4 * tight)
            gain, showing = (
                float(np.vdot(free, self._under(reward, place) - misfit)),
                float(free.sum()),
            )
            return _Fit(
                name,
                place,
                gain,
                gain / tight / showing if showing > LEAST_SHOWING * place.area else 0,
            )

        best = judged(place)
        for step in (1.0, 0.5):
            for _ in range(4):
                at = best.place
                moves = [
                    (step, 0, 0),
                    (-step, 0, 0),
                    (0, step, 0),
                    (0, -step, 0),
                    (0, 0, step),
                    (0, 0, -step),
                ]
                nearby = (
                    judged(Box(at.x + x, at.y + y, at.width, at.length, at.angle + turn / 30))
                    for x, y, turn in moves
                )
                best = max([best, *nearby], key=lambda fit: fit.gain)
                if best.place is at:
                    break
        return best

    def names(self, fit: _Fit) -> dict[str, float]:
        """Designs can share a background, and then a strip may be of either."""
        free = self._under(self.free.astype(np.float32), fit.place) > 0.9
        seen, misfits = self._under(self.seen, fit.place)[free], {}
        for name in self.deck.faces.keys() - {BACK}:
            ways = (self.design(name)[1:-1, 1:-1][::way, ::way][free] for way in (1, -1))
            misfits[name] = min(_misfit(seen, design) for design in ways) / self.contrast
        least = min(misfits.values()) + NOISE
        odds = {name: (least / (misfit + NOISE)) ** SHARPNESS for name, misfit in misfits.items()}
        odds[fit.name] *= SAME_ODDS
        real = float(np.interp(fit.merit, [SAME_DESIGN, 0.65], [0.8, 1])) / sum(odds.values())
        ranked = sorted(odds, key=lambda name: (-odds[name], name))
        return {
            name: round(odds[name] * real, 3) for name in ranked[:3] if odds[name] * real > 0.02
        }

    def next_card(self, names: list[str], turns: tuple[int, ...], least: float) -> _Fit | None:
        fits = []
        # Most cards lie nearly square on the last, so the other turns are seldom needed.
        stages = (self.guesses(names, some) for some in (turns[:1], turns[1:]))
        for name, place in chain.from_iterable(stages):
            fits.append(self.settle(name, place))
            if fits[-1].merit > PLAIN:
                break
        lying_under = (fit for fit in fits if self._under(self.own, fit.place).mean() > LEAST_UNDER)
        return max(
            (fit for fit in lying_under if fit.merit > least),
            key=lambda fit: fit.gain * fit.merit**3,
            default=None,
        )


def _squares(picture: Array) -> Array:
    return summed(picture * picture)


def _grown(mask: Array, by: int) -> Array:
    return cv2.dilate(mask, np.ones((by, by), np.uint8))


def _misfit(seen: Array, design: Array) -> float:
    """Each lesson had its own share of the lamp, so brightness is allowed for."""
    gain = np.clip(np.vdot(seen, design) / (np.vdot(design, design) + 1), 0.75, 1.3)
    return float(np.square(seen - gain * design).sum()) / max(1, len(seen))


def _spectrum(plane: Array, shape: tuple[int, int]) -> Array:
    return cv2.dft(
        cv2.copyMakeBorder(plane, 0, shape[0] - plane.shape[0], 0, shape[1] - plane.shape[1], 0)
    )


def peel(
    deck: Deck, cropper: Cropper, top: Match, others: list[Array], bare: Cropper | None = None
) -> list[Layer]:
    """The cards of a pile, top first.

    `others` are the corners of cards that are not in it, and `bare` is the table without cards.
    """
    layers = [Layer(top.names, top.corners, top.corners)]
    if top.name == BACK:
        return layers
    pile, name = _Pile(deck, cropper, top, others, bare), top.name
    while len(layers) < MOST_CARDS and not pile.bare_around():
        fit = pile.next_card([name], OWN_TURNS, SAME_DESIGN)
        if not fit and pile.strange():
            fit = pile.next_card(
                [n for n in deck.faces if n not in (name, BACK)], OTHER_TURNS, OTHER_DESIGN
            )
        if not fit:
            break
        names = pile.names(fit)
        name, corners = next(iter(names)), (fit.place.corners, pile.take(fit.place))
        layers.append(Layer(names, *(project(pile.to_picture, c) for c in corners)))
    return layers
