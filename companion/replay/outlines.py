"""What the referee saw, as outlines to draw over a picture. No standard card is named."""

from companion.view.public import Json
from vision.labels import BACK, UNKNOWN
from vision.observation import Observation, Outline


def _fractions(outline: Outline, seen: Observation) -> list[tuple[float, float]]:
    return [(round(x / seen.size[0], 3), round(y / seen.size[1], 3)) for x, y in outline]


def outlines(seen: Observation, piles: bool) -> Json:
    """Each pile's top card with the number that show, or else the markers and the die."""
    marks: list[Json] = []
    for thing in seen.things:
        mark = {"outline": _fractions(thing.extent, seen), "kind": thing.kind, "name": thing.name}
        if thing.kind != "card":
            marks += [] if piles else [mark]
        elif piles and thing.covered_by and marks:
            marks[-1]["count"] += 1
        elif piles:
            marks.append(mark | {"count": 0 if thing.name in (BACK, UNKNOWN) else 1})
    return {"marks": marks, "hands": [_fractions(arm.hand, seen) for arm in seen.arms]}
