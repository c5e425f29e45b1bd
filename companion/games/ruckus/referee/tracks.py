"""All the tracks on a Ruckus table. They last from one round into the next."""

from companion.games.ruckus.referee.deals import DealFinder
from companion.games.ruckus.referee.face_down_tracks import FaceDownTracks
from companion.games.ruckus.referee.pile_tracks import FaceUpTracks
from companion.games.ruckus.referee.readings import PileReading, pile_readings
from companion.referee.arms import ArmHistory
from companion.referee.places import TableArea
from vision.observation import Observation, Thing


class RuckusTracks:
    """For one picture `size` and `card_length`, both in pixels. Watching began at `start`."""

    def __init__(self, size: tuple[int, int], card_length: float, start: float) -> None:
        self.card_length = card_length
        self.table = TableArea(size[0] / card_length, size[1] / card_length)
        self.arms = ArmHistory(self.table, card_length)
        self.faces = FaceUpTracks(self.arms, card_length)
        self.backs = FaceDownTracks(self.table, self.arms, card_length, start)
        self.deals = DealFinder(self.backs, self.arms)
        self._things: tuple[Thing, ...] = ()
        self._piles: list[PileReading] = []

    def see(self, seen: Observation) -> bool:
        """Update every track. Returns whether the observation was news to any."""
        self.arms.see(seen)
        if seen.things != self._things:
            self._things, self._piles = seen.things, pile_readings(seen.things, self.card_length)
        face_up = [pile for pile in self._piles if not pile.face_down and not pile.held]
        return self.faces.see(seen, face_up) | self.backs.see(seen, self._piles)
