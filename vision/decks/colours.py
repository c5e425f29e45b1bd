"""Compares the colours of a card with those of a design, with the light discounted.

Each picture is balanced on its own white. Glare and shadow then change how strong a colour is, but
hardly its hue. Pictures are aligned, flattened cards in float BGR.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry.boxes import Array


@dataclass(frozen=True)
class ColourSettings:
    """Chroma and hue are those of CIE LCh, on a card of half the size."""

    white_share: float = 0.06  # the palest so much of a design is taken for white
    max_cast: float = 0.45  # the log of a lamp's gain in one channel, against the three's mean
    headroom: float = 0.8  # white is put here, so that brighter colours are not clipped
    white_error: float = 3  # the chroma that a wrong white adds, which turns a weak colour most
    faint_chroma: float = 12  # below it a hue is noise
    strong_chroma: float = 35  # a colour so strong does not fade to `faint_chroma`
    wide_share: float = 0.2  # of the card
    wide_degrees: float = 21.0  # of hue, by which so much of it may differ
    spot_side: int = 3  # pixels
    spot_degrees: float = 34.0  # and by which a spot may


HUES = ColourSettings()


def _plausible(gains: Array) -> Array:
    """The nearest gains that a lamp could have. A card with no white would else lose its colour."""
    logs = np.log(gains)
    cast = (logs - logs.mean()).clip(-HUES.max_cast, HUES.max_cast)
    plausible: Array = np.exp(logs.mean() + cast)
    return plausible


def _palest(design: Array, clear: Array) -> Array:
    paleness = cv2.min(cv2.min(design[..., 0], design[..., 1]), design[..., 2])
    palest: Array = clear & (paleness >= _quantile(paleness, clear, 1 - HUES.white_share))
    return palest


def white_of(design: Array) -> Array:
    """The mean BGR of its palest part."""
    palest = _palest(design, np.ones(design.shape[:2], np.uint8))
    white: Array = np.array(cv2.mean(design, palest)[:3]) + 1
    return white


def _balanced(design: Array, seen: Array, clear: Array) -> tuple[Array, Array]:
    """Both, divided by their light. White is where the design is palest."""
    palest = _palest(design, clear)
    ours, theirs = (np.array(cv2.mean(p, palest)[:3]) + 1 for p in (design, seen))
    lamp = _plausible(ours)
    other_lamp = lamp * _plausible(theirs / ours)
    return cv2.transform(design, np.diag(1 / lamp)), cv2.transform(seen, np.diag(1 / other_lamp))


def _quantile(plane: Array, mask: Array, share: float) -> float:
    values = plane[mask > 0]
    rank = int(share * len(values))
    return float(np.partition(values, rank)[rank]) if len(values) else 0.0


def _lch(picture: Array) -> tuple[Array, Array, Array]:
    """CIE lightness, chroma and hue in degrees. By this hue, yellow and lime lie well apart."""
    half = cv2.pyrDown(picture) * HUES.headroom
    lightness, a, b = cv2.split(cv2.cvtColor(half, cv2.COLOR_BGR2Lab))
    chroma, hue = cv2.cartToPolar(a, b, angleInDegrees=True)
    return lightness, chroma, hue


def colour_difference(design: Array, seen: Array, clear: Array) -> float:
    """0 for the same colours in the mask `clear`, and 1 for the most that light can explain."""
    ours, theirs = map(_lch, _balanced(design, seen, clear))
    (our_lightness, our_chroma, our_hue), (lightness, chroma, hue) = ours, theirs
    weaker, stronger = np.minimum(our_chroma, chroma), np.maximum(our_chroma, chroma)
    turn = 180 - np.abs(180 - np.abs(our_hue - hue))
    turn -= np.degrees(HUES.white_error / (weaker + 1e-3))
    turn[weaker < HUES.faint_chroma] = 0
    # Grey against a colour counts as a quarter turn, unless the grey is paler, as glare makes it.
    paler = (lightness > our_lightness) == (chroma < our_chroma)
    turn[(weaker < HUES.faint_chroma) & (stronger > HUES.strong_chroma) & ~paler] = 90
    clear = clear[::2, ::2]
    spot = float(cv2.erode(turn * clear, np.ones((HUES.spot_side,) * 2, np.uint8)).max())
    wide = _quantile(turn, clear, 1 - HUES.wide_share)
    return max(0, wide / HUES.wide_degrees, spot / HUES.spot_degrees)
