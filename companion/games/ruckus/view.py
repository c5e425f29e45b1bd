"""The Ruckus table, as screens are told it."""

from typing import Any

from companion.engine.designs import design_title
from companion.games.ruckus.rules.match import Ruckus

Json = dict[str, Any]


def table_view(match: Ruckus) -> Json:
    table: Json = {"designs": {design: design_title(design) for design in match.setup.designs}}
    if not (now := match.round):
        return table
    piles, hands = now.to_count() if now.over else ([], [])
    return table | {
        "dealer": now.dealer,
        "stock": now.stock,
        "entered": bool(now.entered),
        "piles": [
            {"id": p.name, "player": p.owner, "design": p.design, "size": now.tally.span(p.size)}
            for p in now.piles.values()
        ],
        "in_piles": [now.tally.span(now.in_piles(seat)) for seat in match.seats],
        "held": [now.held(seat) for seat in match.seats],
        "to_count": {"piles": piles, "hands": hands},
    }
