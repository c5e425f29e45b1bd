"""How far this table's die, as the camera reads it, may be held against a move."""

from dataclasses import dataclass

from companion.engine.plays import Verdict
from companion.games.rumble.referee.move_log import MoveLog
from companion.games.rumble.referee.round_log import RoundLog
from companion.referee.confidence import PLAINLY_SEEN


@dataclass(frozen=True)
class DieTrustSettings:
    recent: int = 8  # moves with a die that are looked back on
    disagreeing: float = 0.25  # the greatest share of them that a trusted die may contradict


DIE_TRUST = DieTrustSettings()


class DieTrust:
    def __init__(self, entered: MoveLog, log: RoundLog) -> None:
        self._entered, self._log = entered, log

    def _agreements(self) -> list[bool]:
        """For each move with a die, whether it bore the die out. So does a foul that is upheld."""
        events, event_id = self._log.game.events, self._log.reconciler.event_id
        upheld = {
            event.id for event in events if event.verdict in (Verdict.PUT_BACK, Verdict.STANDS)
        }
        moves = (move for move in self._entered.moves if move.throw and move.marker)
        return [not move.against_die or event_id(move) in upheld for move in moves]

    def may_accuse(self) -> bool:
        recent = self._agreements()[-DIE_TRUST.recent :]
        return (
            bool(recent)
            and recent[-1]
            and recent.count(False) <= DIE_TRUST.disagreeing * len(recent)
        )

    def may_ask(self) -> bool:
        """A die that has not earned trust gets one question a round."""
        entered = (move for move in self._entered.moves if move.against_die and move.roll)
        return all(move.confidence >= PLAINLY_SEEN for move in entered)
