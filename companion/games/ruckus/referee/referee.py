"""The referee: observations in, entries out."""

import math
from collections.abc import Iterator, Sequence

from companion.engine.designs import design_title
from companion.engine.entries import Entry, Source
from companion.engine.game import Event, Game
from companion.engine.words import listed
from companion.games.ruckus.referee.account import CERTAIN, DOUBTFUL
from companion.games.ruckus.referee.audit import DEAL_LEAD_S
from companion.games.ruckus.referee.backs import Backs, Dealt
from companion.games.ruckus.referee.piles import FIRST_WORD_S, JUMBLE
from companion.games.ruckus.referee.round import PUT_RIGHT_S, RoundWatch, Senses, rules_of
from companion.games.ruckus.referee.seats import Seats
from companion.games.ruckus.referee.sights import Sight, sights
from companion.games.ruckus.referee.stays import Stay, Stays
from companion.games.ruckus.referee.stories import Story
from companion.games.ruckus.rules.plays import Build, Deal, Out, Set, Steal
from companion.referee.arms import ARM_HISTORY, ArmHistory
from companion.referee.confidence import ConfidenceCap
from companion.referee.places import CLOCKWISE, TableArea
from vision.observation import Edge, Observation, Outline, Thing

LAY_LEFTOVERS = "Lay your leftover cards face down, apart."
CHOOSE_SEATS = "The camera has guessed where everybody sits. Set the seats if it is wrong."
REVIEW_S, ALERT_S = 0.4, 10.0  # after any news the round is gone over, ever less often, for a while
BARE_S = 3.0  # with no face in sight for so long, the table has been cleared for a new deal
START_S = 1.0  # what shows this soon after watching begins was there already
LOOK_MARGIN = 0.7
USUAL_SEATS: dict[int, tuple[Edge, ...]] = {2: ("bottom", "top"), 3: CLOCKWISE[:3], 4: CLOCKWISE}


def _rests_on_guess(entry: Entry, _events: list[Event], resumed: float | None, _game: Game) -> bool:
    """After a gap in watching, the count of the cards left in a hand may be wrong."""
    return resumed is not None and isinstance(entry.play, Out) and entry.play.kept > 0


class RuckusReferee:
    """Give it a picture edge for each player, or None to have them found from the first deal."""

    def __init__(self, seats: Sequence[Edge] | None = None) -> None:
        self.seats = tuple(seats) if seats else None
        self.prompt: str | None = None
        self.look_again: tuple[Outline, ...] = ()
        self._size: tuple[int, int] | None = None
        self._first = math.inf  # when watching began
        self._guessed_seats = False
        self._cap = ConfidenceCap((Set, Build, Steal, Out), _rests_on_guess)

    def _start(self, seen: Observation, unit: float) -> None:
        self._size, self._unit = seen.size, unit
        self._table = TableArea(seen.size[0] / unit, seen.size[1] / unit)
        self._arms = ArmHistory(self._table, unit)
        self._stays = Stays(self._arms, unit)
        self._backs = Backs(self._table, self._arms, unit, self._first)
        self._things: tuple[Thing, ...] = ()
        self._sights: list[Sight] = []
        self._watch: RoundWatch | None = None
        self._now = self._news = self._cluttered = seen.time
        self._reviewed = -math.inf
        self._bare_since = self._bare_at = -math.inf  # the latest spell with no face in sight
        self._empty_at = -math.inf  # and nothing hidden either
        self._entries = -1

    def judge(self, seen: Observation, game: Game) -> Iterator[Entry]:
        """Add each entry to the game before taking the next."""
        self._cap.see(seen.time, game)
        if self._size != seen.size or seen.time < self._now:
            self._first = seen.time if self._size else min(self._first, seen.time)
            if not seen.card_length:
                return
            self._start(seen, seen.card_length)
        self._now = seen.time
        if self._see(seen) or len(game.entries) != self._entries:
            self._news = self._now
        quiet = self._now - self._news
        due = quiet < ALERT_S and self._now - self._reviewed >= REVIEW_S + quiet / 5
        # A play that has waited for its second reading is told the moment that its time is up.
        if not quiet or due or self._reviewed < self._news + FIRST_WORD_S <= self._now:
            yield from self._review(game)

    def finish(self, game: Game) -> Iterator[Entry]:
        """The recording has ended: say whatever was being waited on."""
        if self._size:
            self._now += ALERT_S / 2
            yield from self._review(game, last=True)

    def _see(self, seen: Observation) -> bool:
        self._arms.see(seen)
        if seen.things != self._things:
            self._things, self._sights = seen.things, sights(seen.things, self._unit)
        face_up = [sight for sight in self._sights if not sight.face_down and not sight.held]
        news = self._stays.see(seen, face_up) | self._backs.see(seen, self._sights)
        strays = (
            [pile.stay for pile in self._watch.piles.stories if pile.stray] if self._watch else []
        )
        lying = (stay for stay in self._stays.watched if stay.last == self._now)
        if any(stay.readings[-1].names and stay not in strays for stay in lying):
            self._cluttered = self._now
        elif self._now - self._cluttered >= BARE_S:
            self._bare_since, self._bare_at = self._cluttered, self._now
            if not (seen.hidden or seen.moving) or self._now - self._cluttered >= 3 * BARE_S:
                self._empty_at = self._now
        return news

    def _review(self, game: Game, last: bool = False) -> Iterator[Entry]:
        self._reviewed = self._now
        if self._seated(game) and not game.match.stopped:
            self._follow_taps(game)
            yield from self._next_round(game)
            if self._watch and not self._entered(game):
                for entry in self._watch.review(game, self._now, self._bare_at, last):
                    yield self._cap.capped(entry, game)
        if len(game.entries) != self._entries or not self._watch:
            self.prompt = self._prompt(game)
        self._entries = len(game.entries)
        lying = (stay for stay in self._stays.watched if stay.last == self._now)
        self.look_again = tuple(self._outline(stay) for stay in lying if stay.unsettled)

    def _entered(self, game: Game) -> bool:
        state = rules_of(game).round
        return state is None or state.entered is not None

    def _seated(self, game: Game) -> bool:
        players = len(game.setup.players)
        if self.seats and len(self.seats) != players:
            self.seats = None
        self.seats = self.seats or self._backs.seating(players)
        if not self.seats and (self._first_set() or game.match.round_number):
            used = [edge for edge, _ in self._arms.edges.most_common(players)]
            found = tuple(sorted(used, key=CLOCKWISE.index))
            waited = (first := self._first_set()) and self._now - first.first > ALERT_S / 2
            if len(found) == players or waited:
                self.seats = found if len(found) == players else USUAL_SEATS[players]
                self._guessed_seats = True
        return self.seats is not None

    def _open(self, game: Game, began: float, deals_in_view: bool) -> RoundWatch:
        assert self.seats
        senses = Senses(Seats(self._table, self.seats), self._arms, self._stays, self._backs)
        habit = self._watch.piles.squared if self._watch else None
        self._watch = RoundWatch(senses, game, began, deals_in_view, habit)
        self._backs.forget(-math.inf, began)
        return self._watch

    def _leave_aside(self, watch: RoundWatch, before: float) -> None:
        """Whatever lay on the table before a round began is no part of it."""
        for stay in [stay for stay in self._stays.watched if stay.first < before]:
            if stay.left is None and (designs := stay.designs):
                watch.piles.adopt(Story(stay, 0, designs[0], frozenset(designs), stray=True))
            else:
                self._stays.forget(stay)
        self._stays.all = [stay for stay in self._stays.all if stay.first >= before]

    def _follow_taps(self, game: Game) -> None:
        number = game.match.round_number
        if self._watch and self._watch.number == number:
            if self._watch.reconciler.read_taps(game):
                self._watch.take_from_log(game, self._now - PUT_RIGHT_S, self._now)
        elif number:
            # A person has begun a round or gone back to one, or the referee has joined it midway.
            deals = [e for e in game.events if e.round == number and e.kind == "deal"]
            in_view = any(e.entry.source is Source.CAMERA and e.entry.place for e in deals)
            moved_on = self._watch is not None and self._watch.number < number
            watch = self._open(game, self._now if self._watch else self._first, in_view)
            if moved_on:
                self._leave_aside(watch, self._now)
            else:
                self._stays.all = [stay for stay in self._stays.watched if stay.left is None]
            watch.take_from_log(game, self._now if moved_on else -math.inf, self._now)
        else:
            self._watch = None

    def _first_set(self, since: float = -math.inf) -> Stay | None:
        """The first pile to be laid on the table after a time."""
        since = max(since, self._first + START_S)
        for stay in self._stays.all:
            plain = stay.named and len(stay.designs) == 1 and stay.count > 1
            lain = plain or stay.last - stay.first >= FIRST_WORD_S
            if stay.first > since and lain and 0 < len(stay.designs) < JUMBLE:
                return stay
        return None

    def _cleared_at(self, game: Game) -> float | None:
        """When the last round's cards began to be taken away; None while they are in play."""
        watch, state = self._watch, rules_of(game).round
        if not watch or not state:
            return -math.inf
        if watch.swept_at is None and state.over:
            nothing_to_clear = not any(pile.stay.seen for pile in watch.piles.in_play())
            return game.events[-1].entry.t if nothing_to_clear else None
        return watch.swept_at

    def _next_round(self, game: Game) -> Iterator[Entry]:
        """A deal, or else a first set, on a table that has been cleared begins a round."""
        assert self.seats
        watch = self._watch
        if (since := self._cleared_at(game)) is None:
            return
        self._backs.forget(since, self._now - ARM_HISTORY.memory_s)
        self._stays.forget_between(since, self._now - ARM_HISTORY.memory_s)
        bare = self._bare_at >= since
        since = max(since, self._bare_since) if watch else since
        deals = [deal for deal in self._backs.deals(self.seats, since) if deal.taken_up]
        # A card that was overlooked in the sweeping up must not hold the next round back.
        deal = next((deal for deal in reversed(deals) if bare or deal.whole_hands), None)
        emptied = self._empty_at >= since
        first = self._first_set(self._empty_at if watch else since) if emptied else None
        if not deal and not first:
            return
        if watch and not self._entered(game):
            yield from watch.review(game, self._now, self._bare_at, last=True)
        if game.match.winners() or ((state := rules_of(game).round) and not state.over):
            return
        t = deal.t if deal else first.first - 2 * DEAL_LEAD_S if first else 0.0
        yield self._opening(game, max(0.0, t), deal)
        began = max(heap.first for heap in deal.heaps) if deal else t
        self._leave_aside(self._open(game, max(began, t), deal is not None), t)

    def _opening(self, game: Game, t: float, deal: Dealt | None) -> Entry:
        if not deal:
            return Entry(game.next_id, round(t, 2), Deal(), Source.CAMERA, DOUBTFUL)
        assert self.seats
        alone = deal.dealer and self.seats.count(deal.dealer) == 1
        dealer = self.seats.index(deal.dealer) if deal.dealer and alone else None
        place = self._table.fractions(deal.heaps[0].place)
        return Entry(game.next_id, t, Deal(dealer), Source.CAMERA, CERTAIN, place)

    def _prompt(self, game: Game) -> str | None:
        state, watch = rules_of(game).round, self._watch
        if not state or not watch or not state.over or state.entered:
            return CHOOSE_SEATS if self._guessed_seats and not game.match.earlier else None
        events = [event for event in game.events if event.round == watch.number]
        counted = {event.player for event in events if event.kind == "hand"} | {state.out}
        if any(p not in counted and state.held(p).most for p in game.setup.seats):
            return LAY_LEFTOVERS
        piles = [state.piles[name] for name in state.to_count()[0]]
        names = game.setup.names
        which = [f"{names[pile.owner]}'s {design_title(pile.design)}" for pile in piles]
        return f"Spread out {listed(which)}, so that every card shows." if piles else None

    def _outline(self, stay: Stay) -> Outline:
        xs, ys = zip(*(card.place for card in stay.readings[-1].cards), strict=True)
        left, top = ((min(each) - LOOK_MARGIN) * self._unit for each in (xs, ys))
        right, bottom = ((max(each) + LOOK_MARGIN) * self._unit for each in (xs, ys))
        return (left, top), (right, top), (right, bottom), (left, bottom)
