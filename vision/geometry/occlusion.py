"""Works out what lies on what."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from vision.geometry.boxes import Box
from vision.observation import Outline, Thing

COVERS = 0.15  # the share of the smaller of two things that must overlap
COVER_REACH = 0.7  # card lengths between middles, beyond which nothing can overlap so much


@lru_cache(maxsize=256)  # most of a board is as it was
def _box(outline: Outline) -> Box:
    return Box.fit(np.array(outline))


def with_covers(things: Sequence[Thing], arms: Sequence[Box] = ()) -> list[Thing]:
    """The same things, with `covered_by` added to and `under_arm` set, from their overlaps."""
    showing = [_box(thing.outline) for thing in things]
    centers, linked = np.array([box.center for box in showing]), []
    for number, (thing, own) in enumerate(zip(things, showing, strict=True)):
        extent, over = _box(thing.extent), set(thing.covered_by)
        near = np.linalg.norm(centers - extent.center, axis=1) < extent.length * COVER_REACH
        near[number] = False
        for n in np.flatnonzero(near).tolist() if thing.kind == "card" else ():
            shared = showing[n].shared_area(extent)
            if things[n].kind == "card":  # it counts where this one should be seen, and is not
                shared -= showing[n].shared_area(own)
            if shared > COVERS * min(showing[n].area, extent.area):
                over.add(n)
        under = any(arm.shared_area(extent) > COVERS * extent.area for arm in arms)
        linked.append(replace(thing, covered_by=tuple(sorted(over)), under_arm=under))
    return linked
