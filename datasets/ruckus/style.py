"""Who plays a simulated game, and how."""

from dataclasses import dataclass
from random import Random
from typing import Self

from companion.games.ruckus.rules.fouls import RuckusFoul
from vision.observation import Edge

RUCKUS_BOT_FOULS = (
    *(RuckusFoul.WRONG_CARD, RuckusFoul.SET_STEAL, RuckusFoul.NO_CARD, RuckusFoul.SHORT_SET),
    *(RuckusFoul.MIXED_SET, RuckusFoul.SPLIT_SET, RuckusFoul.AFTER_OUT, RuckusFoul.FALSE_OUT),
)
SEATINGS: tuple[tuple[Edge, ...], ...] = (
    ("bottom", "top"),
    ("left", "right"),
    ("left", "top", "right"),
    ("bottom", "left", "top"),
    ("bottom", "left", "top", "right"),
    ("bottom", "left", "top", "right"),
)


@dataclass(frozen=True)
class RuckusStyle:
    """The defaults are a tidy two-player round."""

    seats: tuple[Edge, ...] = SEATINGS[0]  # clockwise
    rounds: int = 1
    squared: bool = False
    out_on_play: bool = True
    deals_in_view: bool = True
    leftovers_laid: bool = True
    fouls: tuple[RuckusFoul, ...] = ()  # each is committed once, if the chance comes
    bustle: float = 0.0  # 0 to 1: idle hands, nudges, parked cards, heads, bumps and grabs
    careless: bool = False  # a card may go on the wrong end of a splay, and cover the others

    @property
    def hides_cards(self) -> bool:
        return self.squared or self.careless

    @classmethod
    def drawn(cls, seed: int) -> Self:
        """A mix of tables, each of which shows enough for its scores to be worked out."""
        rng = Random(f"style {seed}")
        squared, in_view = rng.random() < 0.3, rng.random() < 0.85
        careless = not squared and Random(f"care {seed}").random() < 0.15
        return cls(
            seats=rng.choice(SEATINGS),
            rounds=rng.choice([1, 1, 1, 2, 3]),
            squared=squared,
            out_on_play=rng.random() < 0.5,
            deals_in_view=in_view,
            leftovers_laid=rng.random() < 0.75 or squared or careless or not in_view,
            fouls=tuple(rng.sample(RUCKUS_BOT_FOULS, rng.choice([0, 0, 0, 0, 1, 3]))),
            bustle=rng.uniform(0.3, 1),
            careless=careless,
        )
