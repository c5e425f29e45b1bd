"""Makes a design look as this camera would show it here: in this light, this sharp, this bent.

Pictures are flattened cards in float BGR, all of one size. `clear` masks the pixels to go by.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.geometry.boxes import Array
from vision.geometry.warps import summed


@dataclass(frozen=True)
class AppearanceSettings:
    """Lengths are in pixels of the flattened card."""

    colour_ridge: float = 0.01  # pulls the colour matrix towards a gain for each channel
    detail_window: int = 7  # of the high-pass filter
    blurs: tuple[float, ...] = (0.8, 1.3, 1.9)  # sigmas that are tried on the sharper picture
    bend_window: int = 21  # a bend is smooth, so it cannot turn one numeral into another
    bend_ridge: float = 0.02  # of the mean squared gradient: blank parts do not move
    max_bend: float = 1.5


APPEARANCE = AppearanceSettings()


def local_mean(picture: Array, side: int) -> Array:
    return cv2.blur(picture, (side, side))


def detail(picture: Array) -> Array:
    """A high-pass filter."""
    fine: Array = picture - local_mean(picture, APPEARANCE.detail_window)
    return fine


def gradients(picture: Array) -> tuple[Array, Array]:
    """Across and down, in grey levels for each pixel."""
    return cv2.Sobel(picture, -1, 1, 0, scale=1 / 8), cv2.Sobel(picture, -1, 0, 1, scale=1 / 8)


def recoloured(design: Array, seen: Array, clear: Array) -> Array:
    """The design through the affine map of colours that takes it nearest to `seen`."""
    at = np.flatnonzero(clear)[::3]
    ours, theirs = (picture.reshape(-1, 3).take(at, 0) for picture in (design, seen))
    our_mean, their_mean = (np.ravel(cv2.reduce(p, 0, cv2.REDUCE_AVG)) for p in (ours, theirs))
    ours, theirs = ours - our_mean, theirs - their_mean
    spread = ours.T @ ours
    gains = np.diag(np.sqrt((np.diag(theirs.T @ theirs) + 1) / (np.diag(spread) + 1)))
    ridge = APPEARANCE.colour_ridge * np.trace(spread) + 1
    mix = np.linalg.solve(spread + ridge * np.eye(3), ours.T @ theirs + ridge * gains).T
    return cv2.transform(design, np.column_stack([mix, their_mean - mix @ our_mean]))


def bent(design: Array, seen: Array, clear: Array) -> Array:
    """The design, moved towards `seen` by one step of smooth Lucas-Kanade flow."""
    side = APPEARANCE.bend_window
    ours, theirs = detail(summed(design)), detail(summed(seen))
    floor = float(np.mean(ours * ours)) / 10 + 1
    theirs *= np.sqrt((local_mean(ours**2, side) + floor) / (local_mean(theirs**2, side) + floor))
    dx, dy = (slope * clear for slope in gradients((ours + theirs) / 2))
    products = dx * dx, dx * dy, dy * dy, dx * (theirs - ours), dy * (theirs - ours)
    xx, xy, yy, xt, yt = (local_mean(each, side) for each in products)
    ridge = APPEARANCE.bend_ridge * float(np.mean(xx + yy)) + 1e-3
    xx, yy = xx + ridge, yy + ridge
    steps = np.array([yy * xt - xy * yt, xx * yt - xy * xt]) / (xx * yy - xy * xy)
    across, down = (
        local_mean(step, side // 2 | 1)
        for step in steps.clip(-APPEARANCE.max_bend, APPEARANCE.max_bend)
    )
    y, x = np.indices(clear.shape, np.float32)
    return cv2.remap(design, x + across, y + down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)


def equally_sharp(design: Array, seen: Array, clear: Array) -> tuple[Array, Array]:
    """Both pictures, with the sharper blurred until their detail correlates best."""

    def blurred(pair: tuple[Array, Array], which: int, sigma: float) -> tuple[Array, Array]:
        soft = cv2.GaussianBlur(pair[which], (0, 0), sigma)
        return (pair[0], soft) if which else (soft, pair[1])

    def correlation(pair: tuple[Array, Array]) -> float:
        one, other = (each * clear for each in pair)
        return float(np.vdot(one, other)) / (cv2.norm(one) * cv2.norm(other) + 1e-6)

    details = detail(summed(design)), detail(summed(seen))
    best, choice = correlation(details), None
    for which in (0, 1):
        for sigma in APPEARANCE.blurs:
            if (score := correlation(blurred(details, which, sigma))) <= best:
                break
            best, choice = score, (which, sigma)
    return blurred((design, seen), *choice) if choice else (design, seen)
