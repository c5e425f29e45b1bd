"""Enters the board as it was dealt, and revises that entry as its cards are read again."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.engine.cards import WILD
from companion.engine.entries import Entry
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.appearance import MARKER_LOOKS, suits
from companion.games.rumble.referee.board_search import BoardPose
from companion.games.rumble.referee.confidence import INFERRED
from companion.games.rumble.referee.grid import Grid
from companion.games.rumble.referee.marker_tracks import MARKER_TRACKING
from companion.games.rumble.referee.naming import BOARD_NAMING, confirmed_name, name_cards
from companion.games.rumble.referee.readings import Reading
from companion.games.rumble.referee.round_log import RoundLog, rumble_match
from companion.games.rumble.referee.space_tracks import Shows
from companion.games.rumble.referee.tracks import RumbleTracks
from companion.games.rumble.rules.board import ROLLS, Space
from companion.games.rumble.rules.deck import DECK
from companion.games.rumble.rules.plays import Layout, SpaceSeen
from companion.referee.confidence import PLAINLY_SEEN
from vision.observation import LIKELY, Point


@dataclass(frozen=True)
class BoardDealSettings:
    # How long no card must have been added before the deal is entered:
    whole_s: float = 0.6
    with_gaps_s: float = 2.5
    covered_s: float = 4.0  # with a card on GO AGAIN, which is a foul
    # Votes for an orientation, in the units of `BoardPose.cost`, from a marker that stands:
    on_own_start: float = 3.0
    one_move_out: float = 1.5
    first_to_move: float = 2.0  # the same, in nobody's colour, for the player who begins
    any_colour: float = 0.45  # the share of `on_own_start` for a marker of another colour
    swing: float = 0.3  # by which another orientation must be better to be taken


BOARD_DEAL = BoardDealSettings()


class DealReader:
    """Chooses among the board's poses, names its cards, and writes the deal.

    `begun`, wherever it is taken, says that somebody has moved.
    """

    def __init__(self, tracks: RumbleTracks, log: RoundLog, poses: Sequence[BoardPose]) -> None:
        self._tracks, self._log, self._poses = tracks, log, poses
        self._votes = [[0.0 for _ in log.setup.seats] for _ in poses]  # each marker's best so far
        self._expected = len(rumble_match(log.game).unread_board())  # cards in a deal
        self._names: dict[Space, str] = {}
        self._spaces_read = 0
        self._last_added = self._last_named = self._began = tracks.frame.time
        self._written = False

    def orient(self) -> bool:
        """Take the pose that the markers vote for. Returns whether that turned the board."""
        tracks = self._tracks
        if len(self._poses) < 2 or not tracks.frame.changed:
            return False
        corners = tracks.grid.corners
        scores = {}
        for (grid, cost), votes in zip(self._poses, self._votes, strict=True):
            if grid is not tracks.grid:
                grid.move_onto(corners)
            for player in self._log.setup.seats:
                for marker in tracks.frame.markers:
                    votes[player] = max(votes[player], self._vote(grid, marker, player))
            scores[grid] = sum(votes) - cost
        best = max(scores, key=scores.__getitem__)
        if scores[best] <= scores.get(tracks.grid, math.inf) + BOARD_DEAL.swing:
            return False
        tracks.reorient(best)
        return True

    def _vote(self, grid: Grid, marker: Reading, player: int) -> float:
        """What a reading says for a grid, if it is a player's marker."""
        gap, at = grid.near(marker.place)[0]
        start, thing = self._tracks.markers.colours[player], marker.thing
        alike = suits(thing, start)
        stranger = BOARD_DEAL.any_colour * (thing.confidence >= MARKER_LOOKS.teaching)
        if at in grid.board.starts[start] and gap < MARKER_TRACKING.on_start:
            return BOARD_DEAL.on_own_start * max(alike, stranger)
        moved = gap < MARKER_TRACKING.on_space and self._card_taken(marker.place)
        if moved and grid.board.distance(start, None, at) in ROLLS:
            colours = self._tracks.markers.colours
            nobodys = all(suits(thing, colour) < LIKELY for colour in colours)
            first = nobodys and self._log.dealt and player == self._log.state.turn
            return max(BOARD_DEAL.one_move_out * alike, BOARD_DEAL.first_to_move * first)
        return 0.0

    def _card_taken(self, place: Point) -> bool:
        space = self._tracks.spaces.tracks.get(self._tracks.grid.near(place)[0][1])
        return space is not None and space.shows is not Shows.CARD

    def _dealt_spaces(self) -> list[Space]:
        """Those that hold a card. A deal's size is known, so a card out of sight is counted in."""
        spaces, board = self._tracks.spaces, self._tracks.grid.board
        order = board.dealing_order()
        read = [at for at in order if spaces[at].ever_had_card]
        if self._go_again_covered():
            read.append(board.go_again)
        # An empty printed space can pass for an unreadable card, so those only make up the number.
        others = [at for at in order if at not in read]
        others.sort(
            key=lambda at: (not spaces[at].readings, at in board.red, bool(spaces[at].shows))
        )
        others = [at for at in others if spaces[at].readings or self._always_dealt(at)]
        return (read + others[: max(0, self._expected - len(read))])[: len(DECK)]

    def _always_dealt(self, at: Space) -> bool:
        board = self._tracks.grid.board
        return self._expected == len(board.spaces) - 1 or at not in board.red

    def _go_again_covered(self) -> bool:
        space = self._tracks.spaces[self._tracks.grid.board.go_again]
        name = confirmed_name(space.readings, space.lasted)
        return space.shows is Shows.CARD and name not in (None, WILD)  # print can pass for a wild

    def review(self, begun: bool) -> Iterator[Entry]:
        """The entries that write or revise the deal, once the board has stood for long enough."""
        t = self._tracks.frame.time
        # Some readings count only once they have stood for a while.
        matured = not begun and t - self._last_named > BOARD_NAMING.confirmed_s / 2
        if self._tracks.spaces.newly_read or matured:
            self._name_cards(begun)
        if self._written or not self._names:
            return
        if not self._log.dealt and t - self._last_added < self._wait_s():
            return
        self._written = True
        if not self._log.dealt or self._log.revisable("deal"):
            yield from self._write_deal()
        else:
            yield from self._fill_blanks(begun)

    def _name_cards(self, begun: bool) -> None:
        spaces, t = self._tracks.spaces, self._tracks.frame.time
        self._last_named, spaces.newly_read, self._written = t, False, False
        dealt = self._dealt_spaces()
        if begun and self._names:
            go_again = self._tracks.grid.board.go_again
            dealt = list({*self._names, *(set(dealt) - {go_again})})[: len(DECK)]
        self._names = name_cards({at: spaces[at] for at in sorted(dealt)})
        read = sum(bool(space.readings) for space in spaces.tracks.values())
        if read != self._spaces_read:
            self._spaces_read, self._last_added = read, t

    def _wait_s(self) -> float:
        if self._tracks.spaces[self._tracks.grid.board.go_again].shows is Shows.CARD:
            return BOARD_DEAL.covered_s
        return BOARD_DEAL.whole_s if self._spaces_read >= self._expected else BOARD_DEAL.with_gaps_s

    def _write_deal(self) -> Iterator[Entry]:
        board = self._tracks.grid.board
        rows = tuple(
            tuple(self._names.get((row, column)) for column in range(board.columns))
            for row in range(board.rows)
        )
        place = self._tracks.fractions(board.go_again)
        yield from self._log.write("deal", self._began, Layout(rows=rows), PLAINLY_SEEN, place)

    def _fill_blanks(self, begun: bool) -> Iterator[Entry]:
        """Name the unknown cards of a deal that is not the referee's to revise."""
        log, state, t = self._log, self._log.state, self._tracks.frame.time
        all_unknown = not begun and set(state.cards.values()) == {UNKNOWN}
        for at in self._tracks.grid.board.dealing_order():
            name, has, key = self._names.get(at), state.cards.get(at), ("space", at)
            newly_named = has == UNKNOWN and name not in (None, UNKNOWN, *state.cards.values())
            correctable = all_unknown or (not begun and log.revisable(key))
            if newly_named or (name != has and correctable):
                place = self._tracks.fractions(at)
                yield from log.write(key, t, SpaceSeen(at, name), INFERRED, place)

    def to_reread(self, begun: bool) -> list[Point]:
        """The places of the cards that another reading might settle."""
        spaces, go_again = self._tracks.spaces.tracks, self._tracks.grid.board.go_again
        wanted = []
        if begun:
            unknown = (at for at, name in self._names.items() if name == UNKNOWN)
            wanted += [at for at in unknown if self._unsettled(at) and at in self._log.state.cards]
        else:
            if spaces[go_again].readings and not self._go_again_covered():
                wanted.append(go_again)
            if sum(space.ever_had_card for space in spaces.values()) < self._expected:
                wanted += [at for at, space in spaces.items() if not space.readings]
            wanted += filter(self._unsettled, self._names)
        return [self._tracks.grid.places[at] for at in wanted]

    def _unsettled(self, at: Space) -> bool:
        """Whether a space has too few plain readings of its name, and may still get more."""
        name, readings = self._names[at], self._tracks.spaces[at].readings
        plain = sum(
            each.name == name and each.confidence >= BOARD_NAMING.plain for each in readings
        )
        # With cards dealt face down, no other space contradicts a misreading.
        enough = 1 if self._expected == len(DECK) else 2
        return plain < enough and len(readings) < BOARD_NAMING.enough_readings
