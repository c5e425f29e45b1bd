"""Works out what lies on what."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.geometry.boxes import Box, box_of
from vision.observation import Thing

COVERS = 0.15  # the share of the smaller of two things that must overlap
COVER_REACH = 0.7  # card lengths between middles, beyond which nothing can overlap so much


def with_covers(things: Sequence[Thing], arms: Sequence[Box] = ()) -> list[Thing]:
    """The same things, with `covered_by` added to and `under_arm` set, from their overlaps."""
    showing = [box_of(thing.outline) for thing in things]
    centers, linked = np.array([box.center for box in showing]), []
    for number, (thing, own) in enumerate(zip(things, showing, strict=True)):
        extent, over = box_of(thing.extent), set(thing.covered_by)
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
