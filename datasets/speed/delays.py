"""How long each play of a simulated game took to reach a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from datasets.filming.judging import EARLY_S, LATE_S, Json
from datasets.filming.motion import Action

TIMED_KINDS = ("set", "build", "steal", "move")
PROMPT_S = 1

Shown = tuple[float, Json]  # a version of an event, and when in the film a screen first had it


def version(event: Json) -> tuple[object, ...]:
    """Events with the same version look the same to somebody waiting for a play."""
    return tuple(event.get(key) for key in ("id", "kind", "player", "design", "foul", "question"))


def _of(play: Json, keys: Sequence[str], shown: list[Shown]) -> Iterator[Shown]:
    for when, event in shown:
        same = all(event.get(key) == play.get(key) for key in keys)
        if same and -EARLY_S <= event["t"] - play["t"] <= LATE_S:
            yield when, event


@dataclass
class Delays:
    plays: int = 0
    fouls: int = 0
    after_hand: list[float] = field(default_factory=list)
    after_arms: list[float] = field(default_factory=list)
    flagged: list[float] = field(default_factory=list)

    def add(self, action: Action, shown: Sequence[Shown]) -> None:
        """A play counts as shown once it has its true kind, player and design."""
        unclaimed = sorted(shown, key=lambda each: each[0])
        for play in (event for event in action.events if event["kind"] in TIMED_KINDS):
            left = action.hand_left(play["player"], play["t"])
            self.plays += 1
            if play.get("foul"):
                self.fouls += 1
                flags = [
                    w for w, e in _of(play, ["player"], unclaimed) if e["foul"] or e["question"]
                ]
                self.flagged += [max(0, when - left) for when in flags[:1]]
            if first := next(_of(play, ("kind", "player", "design"), unclaimed), None):
                when, event = first
                unclaimed = [each for each in unclaimed if each[1]["id"] != event["id"]]
                self.after_hand.append(max(0, when - left))
                self.after_arms.append(max(0, when - action.uncovered(play["player"], play["t"])))

    def lines(self) -> Iterator[str]:
        yield f"{len(self.after_hand)} of {self.plays} plays were shown. To the screen,"
        for since, delays in (
            ("the player's hand", self.after_hand),
            ("the last arm", self.after_arms),
        ):
            usual, worst = np.percentile(delays or [np.nan], [50, 95])
            prompt = sum(delay < PROMPT_S for delay in delays)
            yield (
                f"  from {since} leaving: {usual:.2f} s, and {worst:.2f} s at the 95th percentile; "
                f"{prompt} in under {PROMPT_S} s."
            )
        after = ", ".join(f"{delay:.1f}" for delay in sorted(self.flagged))
        yield (
            f"{len(self.flagged)} of {self.fouls} fouls were flagged"
            + f", after {after} s" * bool(after)
            + "."
        )
