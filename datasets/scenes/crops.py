"""Examples for the readers: boxes in a scene, placed as loosely as the detector places them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from datasets.scenes.compose import Scene
from datasets.scenes.stage import Label
from vision.geometry.boxes import Box
from vision.labels import BACK, HAND_READER, JOKER, UNKNOWN

WHOLE = 0.7  # of a card must show for the face reader to be asked
SQUARISH = 1.35  # a box less long than this has no direction that the detector could find


@dataclass(frozen=True)
class Example:
    """Heads that are left out of `answers` have no right answer here."""

    box: Box
    answers: dict[str, str]
    looseness: float = 1.0

    def jittered(self, rng: Random) -> Box:
        box, spread = self.box, self.looseness * rng.choice([0.6, 1, 1.7])
        return replace(
            box,
            x=box.x + rng.gauss(0, 0.03 * spread) * box.length,
            y=box.y + rng.gauss(0, 0.03 * spread) * box.length,
            length=box.length * math.exp(rng.gauss(0, 0.07 * spread)),
            angle=box.angle + rng.gauss(0, 0.085 * spread),
        )


def _anywhere(rng: Random, shot: Scene, length: float) -> Box:
    """A box at random, mostly on a card or on clutter."""
    hosts = [label.box for label in shot.labels if label.kind == "card"] + shot.decoys
    if not hosts or rng.random() < 0.12:
        height, width = shot.picture.shape[:2]
        return Box(rng.uniform(0, width), rng.uniform(0, height), length, length, rng.uniform(0, 7))
    host = rng.choice(hosts)
    offset = [rng.uniform(-0.42, 0.42) * host.width, rng.uniform(-0.42, 0.42) * host.length]
    x, y = host.center + offset @ host.axes
    turn = rng.choice([0, math.pi, 0, math.pi, rng.uniform(0, math.tau)])
    return Box(float(x), float(y), length, length, host.angle + turn)


def _ink(shot: Scene, box: Box) -> float:
    """Blank paper teaches nothing."""
    x, y, reach = max(0, round(box.x)), max(0, round(box.y)), round(box.length / 4)
    patch = shot.picture[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach, 1]
    return float(patch.std()) if patch.size else 0.0


def _on_print(rng: Random, shot: Scene, length: float) -> Box:
    return max((_anywhere(rng, shot, length) for _ in range(3)), key=lambda box: _ink(shot, box))


def _blots(rng: Random, shot: Scene, count: int) -> list[Box]:
    """Pips and letters, boxed as a marker or a die would be, since that is what they pass for."""
    green = shot.picture[..., 1]
    _, light = cv2.threshold(green, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    stats = np.vstack([cv2.connectedComponentsWithStats(m)[2][1:] for m in (light, 1 - light)])
    boxes = [
        Box(x + width / 2, y + height / 2, side, side, rng.uniform(0, math.tau))
        for x, y, width, height, area in stats.tolist()
        if 0.09 < (side := max(width, height)) / shot.card_length < 0.35 and area > side**2 / 4
    ]
    return [
        replace(box, length=box.length * rng.uniform(1, 1.5))
        for box in rng.sample(boxes, min(count, len(boxes)))
    ]


def _apart(box: Box, labels: list[Label], share: float) -> bool:
    return all(
        math.hypot(box.x - other.x, box.y - other.y) > share * other.length
        or not 0.55 < box.length / other.length < 1.8
        for other in (label.box for label in labels)
    )


def _half_of(rng: Random, index: Box) -> Box:
    """A rank or a suit sign by itself, which is easily taken for a joker's star."""
    x, y = index.center + index.axes[1] * index.length * rng.choice([-0.24, 0.3])
    length = index.length * rng.uniform(0.3, 0.55)
    return Box(x, y, length, length, index.angle + rng.choice([0, math.pi, rng.uniform(0, 7)]))


def _named(name: str) -> dict[str, str]:
    return {"rank": name[:-1], "suit": name[-1]}


def index_examples(rng: Random, shot: Scene) -> Iterator[Example]:
    indices = [label for label in shot.labels if label.kind == "index"]
    for label in indices:
        box = label.box
        if label.name == JOKER and box.length < SQUARISH * box.width:
            yield Example(box.turned(rng.uniform(0, 7)), {"pose": "upright", "rank": JOKER})
            continue
        name = {"rank": JOKER} if label.name == JOKER else _named(label.name)
        yield Example(box, {"pose": "upright", "corner": label.corner, **name})
        if rng.random() < 0.2:
            yield Example(box.turned(math.pi), {"pose": "inverted"})
        if label.name != JOKER and rng.random() < 0.18:
            yield Example(_half_of(rng, box), {"pose": "nothing"}, 0.8)
        if rng.random() < 0.07:
            yield Example(
                box.turned(rng.choice([-1, 1]) * rng.uniform(1.1, 2)), {"pose": "nothing"}
            )
    for _ in range(2 + len(indices) // 3):
        length = shot.card_length * rng.uniform(0.07, rng.choice([0.2, 0.45]))
        box = _on_print(rng, shot, length)
        if _apart(box, indices, 0.4):
            yield Example(box, {"pose": "nothing"}, 0.5)


def face_examples(rng: Random, shot: Scene) -> Iterator[Example]:
    cards = [label for label in shot.labels if label.kind in ("card", "back")]
    for label in (card for card in cards if card.visible >= WHOLE):
        kind = {JOKER: "joker", UNKNOWN: "picture", BACK: "back"}.get(label.name, "standard")
        name = _named(label.name) if kind == "standard" else {}
        box = label.box.lengthwise().turned(rng.choice([0, math.pi]))
        yield Example(box, {"kind": kind, **name}, 0.55)
    doubtful = [box.lengthwise() for box in shot.decoys if box.length > 0.6 * shot.card_length]
    loose = _anywhere(rng, shot, shot.card_length * rng.uniform(0.3, 1.3))
    for box in [*rng.sample(doubtful, min(3, len(doubtful))), loose]:
        if _apart(box, cards, 0.4):
            yield Example(box, {"kind": "nothing"}, 0.55)


def piece_examples(rng: Random, shot: Scene) -> Iterator[Example]:
    """Pieces are cut upright, since the way that a die leans tells its top from its sides."""
    pieces = [label for label in shot.labels if label.kind in ("die", "marker")]
    for label in pieces:
        head = "value" if label.kind == "die" else "colour"
        looseness = 1.3 if label.kind == "die" else 1.7
        yield Example(label.box, {"kind": label.kind, head: label.name}, looseness)
    loose = [_on_print(rng, shot, shot.card_length * rng.uniform(0.1, most)) for most in (0.4, 1)]
    loose += [
        *_blots(rng, shot, 3),
        _anywhere(rng, shot, shot.card_length * rng.uniform(0.15, 0.5)),
    ]
    for box in [
        *rng.sample(shot.decoys, min(len(shot.decoys), 1 + len(shot.decoys) // 2, 4)),
        *loose,
    ]:
        if _apart(box, pieces, 0.7):
            yield Example(box, {"kind": "nothing"})
    for label in pieces:  # one of a die's pips, or a marker's shadow, is no second piece
        box, way = label.box, rng.uniform(0, math.tau)
        beside = box.moved(math.cos(way) * box.length * 0.85, math.sin(way) * box.length * 0.85)
        part = replace(box, length=box.length * rng.uniform(0.2, 0.4))
        if rng.random() < 0.2 and _apart(
            box := part if label.kind == "die" else beside, pieces, 0.7
        ):
            yield Example(box, {"kind": "nothing"}, 0.7)


def hand_examples(rng: Random, shot: Scene) -> Iterator[Example]:
    hands = [label for label in shot.labels if label.kind == "hand"]
    loose = [_on_print(rng, shot, shot.card_length * rng.uniform(0.7, 3))]
    # Hands are often cut by the picture's edge, and that must be no sign of one.
    side = len(shot.picture)
    x, y = rng.sample([rng.uniform(0, side), side * rng.choice([0.1, 0.9])], 2)
    length = shot.card_length * rng.uniform(1, 3)
    loose.append(Box(x, y, length, length, rng.uniform(0, 7)))
    others = [label.box for label in shot.labels if label.kind in ("card", "back")] + shot.decoys
    for label in hands:
        box = replace(label.box, length=max(label.box.width, label.box.length))
        for quarters in rng.sample(range(4), 2):
            wrist = HAND_READER.heads["wrist"][quarters]
            yield Example(box.turned(-quarters * math.pi / 2), {"kind": "hand", "wrist": wrist}, 2)
        part = rng.uniform(0.25, 0.45) * box.length
        loose.append(Box(box.x, box.y, part, part, rng.uniform(0, 7)).moved(*box.axes[1] * -part))
        forearm = box.moved(*box.axes[1] * box.length * rng.uniform(0.85, 1.7))
        if min(forearm.center) > 0 and max(forearm.center) < side:
            loose += [
                replace(forearm, length=box.length * rng.uniform(0.6, 1.1)).turned(
                    rng.randrange(4) * math.pi / 2
                )
                for _ in range(2)
            ]
    for box in [*rng.sample(others, min(1, len(others))), *loose]:
        if _apart(box, hands, 0.7):
            yield Example(box, {"kind": "nothing"}, 2)
