"""The referee: observations in, entries out."""

import math
from collections.abc import Iterator, Mapping, Sequence

from companion.engine.entries import Entry
from companion.engine.game import Game
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.asks import enter_open_pass, enter_pass
from companion.games.rumble.referee.dealing import Dealing
from companion.games.rumble.referee.ending import Ending
from companion.games.rumble.referee.finding import Placement, placements
from companion.games.rumble.referee.grid import Grid, corner_cells, fit
from companion.games.rumble.referee.record import Record, dealt_cards, rules_of
from companion.games.rumble.referee.senses import Senses
from companion.games.rumble.referee.spaces import ON_SPACE, Shows, known_cards
from companion.games.rumble.referee.turns import Turns
from companion.games.rumble.referee.view import View
from companion.games.rumble.rules.board import Space
from companion.referee.arms import Arms
from companion.referee.wariness import Wariness
from vision.observation import Observation, Outline, Point

SEARCH_S = 0.6  # between attempts to find the board
CARDS_UNSEEN = 4  # a board can be found with so many of its cards out of sight
HAND_PLACED = 0.6  # the share of a deal that must lie on a grid given by its corners
ADRIFT_S = 1.5  # after so long off the grid, the cards are looked for afresh
ALREADY_S = 0.5  # a die that is in sight so soon was not thrown for this game
LOOK_S, LOOKS, FORGET_S = 0.6, 3, 10.0  # a place is looked at again so often, so many times running
LOOK_REACH = 0.3
FIND_BOARD = "Deal the board face up, with all of it in the picture."
BOARD_HIDDEN = "The camera cannot find the board. Clear the view, or drag its four corners."
NAME_SPACES = "Tap each space marked ? to name its card."


class _GameWatch:
    """One game of the match, from its deal to its score."""

    def __init__(self, senses: Senses, record: Record, ways: Sequence[Placement]) -> None:
        self.senses, self.record = senses, record
        self.begun = record.dealt and bool(record.events("move"))
        self.dealing = Dealing(senses, record, ways)
        self.turns = Turns(senses, record, joined=self.begun)
        self.ending = Ending(senses, record)
        self.dealt: dict[Space, str] = {}
        self._began = self.steady_at = senses.view.time
        self._entries = -1

    def see(self) -> None:
        record, senses = self.record, self.senses
        if len(record.game.entries) != self._entries:
            self._entries = len(record.game.entries)
            if record.reconciler.read_taps(record.game):
                self.turns.put_back()
            if record.dealt:
                self.dealt = dealt_cards(record.game, record.number) | record.round.cards
                self.begun = bool(record.events("move"))
        senses.see(self.dealt, record.round if record.dealt else None)
        if record.dealt:
            self.ending.laid.see()
        for throw in senses.dice.throws:
            throw.used |= throw.first < self._began + ALREADY_S
        if not self.begun:
            self._pass_over_pips()
        if senses.spaces.steady:
            self.steady_at = senses.view.time

    def _pass_over_pips(self) -> None:
        """A marker that has stood on a card ever since that was dealt is printed on it."""
        for (_, at), stay in self.senses.markers.stays.items():
            if at and (spot := self.senses.spaces.spots[at]).shows is Shows.CARD:
                stay.spent |= stay.first < spot.dealt + ALREADY_S

    def review(self, last: bool) -> Iterator[Entry]:
        record, senses = self.record, self.senses
        if not record.dealt or not self.ending.under_way:
            turned = not self.begun and self.dealing.orient()
            yield from self.dealing.review(self.begun)
            if turned or len(record.game.entries) != self._entries:
                return  # the table must first be seen against the new layout
        if not record.dealt:
            return
        handovers, senses.handovers.done = senses.handovers.done, []
        if record.round.knocker is None and not record.round.result and senses.spaces.steady:
            settled = math.inf if last else max((h.t for h in handovers), default=-math.inf)
            yield from self.turns.review(settled)
            for handover in handovers if not self.turns.pending.upheaval else ():
                yield from enter_pass(handover, senses, record, self.turns)
            if record.setup.face_up:
                yield from enter_open_pass(self.ending.laid, senses, record)
        yield from self.ending.review(last)

    def wanted(self) -> list[Point]:
        if self.record.dealt and self.ending.under_way:
            return self.ending.wanted
        return [*self.dealing.wanted(self.begun), *self.turns.pending.wanted, *self.ending.wanted]


class RumbleReferee:
    """`corners` are the middles of the board's corner spaces, should the cards not show them.

    They are fractions of the picture, clockwise from the first space of the first row.
    """

    def __init__(self, corners: Outline | None = None) -> None:
        self.corners = self._given = corners
        self.prompt: str | None = None
        self.look_again: tuple[Outline, ...] = ()
        self._view: View | None = None
        self._watch: _GameWatch | None = None
        self._undone: Mapping[Space, str] = {}
        self._searched = -math.inf
        self._unsearched = True
        self._looks: dict[Point, list[float]] = {}
        self._wariness = Wariness()

    def judge(self, seen: Observation, game: Game) -> Iterator[Entry]:
        """Add each entry to the game before taking the next."""
        self._wariness.see(seen.time, game)
        view = self._view
        if view and view.seen.size == seen.size and seen.time >= view.time:
            view.see(seen)
        elif seen.card_length:
            view = self._view = View(seen, seen.card_length)
            self._arms, self._watch = Arms(view.table, view.unit), None
            self._searched, self._looks = -math.inf, {}
        else:
            self.prompt = self._prompt(game)
            return
        self._arms.see(seen)
        self._follow_taps(game)
        if not game.match.winners():
            self._search(view, game)
        if watch := self._watch:
            watch.see()
            if not game.match.stopped:
                yield from (self._wariness.tempered(e, game) for e in watch.review(last=False))
            width, height = view.table.width, view.table.height
            corners = tuple((x / width, y / height) for x, y in watch.senses.grid.corners)
            self.corners = corners if max(max(corners)) > 0 else None
        self.look_again = self._due(view, watch.wanted() if watch else [])
        self.prompt = self._prompt(game)

    def finish(self, game: Game) -> Iterator[Entry]:
        """The recording has ended: say whatever was being waited on."""
        self._follow_taps(game)
        if self._watch and not game.match.stopped:
            self._watch.see()
            yield from (self._wariness.tempered(e, game) for e in self._watch.review(last=True))
            self.prompt = self._prompt(game)

    def _follow_taps(self, game: Game) -> None:
        """People can deal, or undo a deal, by a tap."""
        if not (watch := self._watch):
            return
        watch.record.game, number = game, game.match.round_number
        if number > watch.record.number or (watch.dealt and number < watch.record.number):
            self._undone = watch.dealt if number < watch.record.number else {}
            self._watch, self._unsearched = None, True

    def _search(self, view: View, game: Game) -> None:
        """Look for the board of the game in the log, or else for a new deal."""
        rules, watch = rules_of(game), self._watch
        self._unsearched |= view.changed
        steady = watch and view.time - watch.steady_at < ADRIFT_S
        if watch and steady and (rules.running or not watch.record.dealt):
            return
        if not self._unsearched or view.time - self._searched < SEARCH_S:
            return
        self._searched, self._unsearched = view.time, False
        number, board = rules.round_number, rules.board
        lying = rules.round.cards if rules.round else {}
        if grid := Grid.recognised(board, known_cards(view, lying)):
            if rules.running and watch:
                watch.senses.regain(grid)
            elif rules.running:
                self._open(view, game, number, [Placement(grid, 0)])
            return
        if not watch and rules.running and rules.running.knocker is not None:
            # The board has been swept, and the hands can be read without it.
            self._open(view, game, number, [Placement(Grid.out_of_sight(board), 0)])
            return
        unread = bool(rules.running) and list(lying.values()).count(UNKNOWN) > len(lying) / 2
        expected = len(lying if unread else rules.unread_board())
        if len(view.faces) < HAND_PLACED * expected:
            return
        if not Grid.recognised(board, known_cards(view, self._undone)):
            ways = self._by_hand(view, game, expected)
            if ways := ways or placements(board, view.faces, expected - CARDS_UNSEEN):
                self._open(view, game, number + (not unread), ways)

    def _by_hand(self, view: View, game: Game, expected: int) -> list[Placement]:
        if not self._given:
            return []
        board = rules_of(game).board
        places = [(x * view.table.width, y * view.table.height) for x, y in self._given]
        grid = Grid(board, fit(corner_cells(board), places))
        nearest = ((grid.near(card.place)[0], card.place) for card in view.faces)
        dealt = {at: place for (gap, at), place in nearest if gap < ON_SPACE and at in board.spaces}
        if len(dealt) < HAND_PLACED * expected:
            return []
        grid.settle(list(dealt.items()))
        return [Placement(grid, 0)]

    def _open(self, view: View, game: Game, number: int, ways: Sequence[Placement]) -> None:
        senses = Senses(rules_of(game).setup, view, self._arms, ways[0].grid)
        self._watch = _GameWatch(senses, Record(game, number), ways)

    def _due(self, view: View, wanted: Sequence[Point]) -> tuple[Outline, ...]:
        """A second look costs the watcher time, and a tenth would show nothing new."""
        t, due = view.time, []
        if wanted:
            self._looks = {at: ts for at, ts in self._looks.items() if ts[-1] > t - FORGET_S}
        for x, y in wanted:
            times = self._looks.get(key := (round(x * 2) / 2, round(y * 2) / 2), [])
            ready = not times or (t - times[-1] >= LOOK_S and len(times) < LOOKS) or times[-1] == t
            if ready and view.clear((x, y)):
                self._looks[key] = times if t in times else [*times, t]
                due.append(view.around((x, y), LOOK_REACH))
        return tuple(due)

    def _prompt(self, game: Game) -> str | None:
        rules, watch = rules_of(game), self._watch
        if game.match.stopped or (rules.round and not rules.running):
            return None
        if not watch or not watch.record.dealt:
            return BOARD_HIDDEN if rules.running else FIND_BOARD
        unread = not watch.begun and UNKNOWN in watch.record.round.cards.values()
        return watch.ending.prompt or (NAME_SPACES if unread else None)
