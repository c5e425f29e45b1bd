"""Works out who holds which cards, from what was taken, what was passed and what is laid down."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import scipy
from numpy.typing import NDArray

from companion.engine.cards import WILD
from companion.engine.game import Event
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.grid import Floats
from companion.games.rumble.referee.laid_card_tracks import LaidCardTrack
from companion.games.rumble.referee.marker_tracks import Position
from companion.games.rumble.referee.naming import BARRED_COST, BOARD_NAMING
from companion.games.rumble.referee.round_log import RoundLog, dealt_cards
from companion.games.rumble.rules.deck import DECK
from companion.games.rumble.rules.plays import MarkerSeen, Move, Pass, SpaceSeen
from companion.games.rumble.rules.round import BEGINNER_CARDS

EveryHand = tuple[tuple[str, ...], ...]
TypedHands = Mapping[int, Sequence[str]]  # those that people have entered, by player


@dataclass(frozen=True)
class OwnershipSettings:
    """Costs are in nats."""

    # Of a card's being with a player, if it came:
    passed: float = 0.1  # by a pass whose card was not seen
    asked_unseen: float = 1.0  # by a pass that was allowed, but not seen
    taken_unseen: float = 1.0  # off the board while nobody was watching
    unaccounted: float = 3.5  # by no known way
    # Of a hand's holding one card more than was counted:
    extra_card: float = 2.5
    extra_card_asked: float = 1.5  # if an unseen ask can account for it
    as_counted: float = 2.0  # more, if as many cards lie there as were counted
    # Of a card's being out of sight in a hand that is down, and looks short, or looks whole:
    hidden: float = 1.0
    hidden_extra: float = 3.0
    margin: float = 3.0  # a hypothesis within so much of the best may be the true one
    extra_cards: int = 3  # that each hand has room for, at least


OWNERSHIP = OwnershipSettings()


@dataclass(frozen=True)
class HandsHypothesis:
    """One way to share the cards among the players, and its cost in nats."""

    cost: float
    hands: EveryHand
    strays: tuple[tuple[int, str], ...]  # each player and card that they were not seen to come by
    overfull: tuple[int, ...]  # who holds more cards than any play accounts for


class Provenance:
    """The `cards` that are off the board, and the cost of each one's being with each owner.

    The owners are the players and one more, which stands for the board's unread spaces.
    """

    def __init__(self, log: RoundLog) -> None:
        setup, on_board = log.setup, list(log.state.cards.values())
        covering = dealt_cards(log.game, log.number).get(setup.board.go_again, UNKNOWN)
        self.cards = list((Counter(DECK) - Counter([*on_board, covering])).elements())
        self._players = len(setup.seats)
        self._held = [BEGINNER_CARDS * player.beginner for player in setup.players]
        self._unread = on_board.count(UNKNOWN)
        self._extra_costs = [OWNERSHIP.extra_card] * self._players
        self._costs = np.full((len(self.cards), self._players + 1), OWNERSHIP.unaccounted)
        # Cards are known by their rows in `_costs`.
        self._takers: dict[int, int] = {}
        self._unnamed = list(range(len(self.cards)))  # not taken under their names by any move
        self._replay(log.events("move", "pass", "space", "marker"))

    def _replay(self, events: Sequence[Event]) -> None:
        """Lower the costs along every way that a card can have travelled."""
        taken = {e.id: self._claim(e.facts["card"]) for e in events if e.kind == "move"}
        dealt = (*self._held, self._unread)
        self._costs[self._unnamed] = [OWNERSHIP.unaccounted * (not count) for count in dealt]
        positions: dict[int, Position] = {}
        for event in events:
            match play := event.entry.play:
                case Move():
                    if event.facts["card"]:
                        self._take(play.player, taken[event.id])
                    self._allow_asks(play, positions)
                    positions[play.player] = play.to
                case Pass():
                    self._pass(play)
                case MarkerSeen():
                    positions[play.player] = play.at
                case SpaceSeen(card=None) if taken:
                    self._allow_unseen_take()

    def _claim(self, name: object) -> int | None:
        """The row of a card that a move took, or None if its name is not known."""
        row = next((row for row in self._unnamed if self.cards[row] == name), None)
        if row is not None:
            self._unnamed.remove(row)
        return row

    def _take(self, player: int, row: int | None) -> None:
        self._held[player] += 1
        if row is None:
            self._costs[self._unnamed, player] = 0
        else:
            self._costs[row, player], self._takers[row] = 0, player

    def _allow_unseen_take(self) -> None:
        unnamed = self._costs[self._unnamed, :-1]
        self._costs[self._unnamed, :-1] = np.minimum(unnamed, OWNERSHIP.taken_unseen)
        self._extra_costs = [0.0] * self._players

    def _allow_asks(self, move: Move, positions: Mapping[int, Position]) -> None:
        """Whoever lands on another's marker may have been given a card out of sight."""
        for other, at in positions.items():
            if at == move.to and other != move.player:
                self._allow_any_card(other, move.player, OWNERSHIP.asked_unseen)
                self._extra_costs[move.player] = OWNERSHIP.extra_card_asked

    def _pass(self, play: Pass) -> None:
        self._held[play.giver] -= 1
        self._held[play.player] += 1
        if named := [row for row, card in enumerate(self.cards) if card == play.card]:
            row = min(named, key=lambda row: self._costs[row, play.giver])
            self._costs[row], self._takers[row] = OWNERSHIP.unaccounted, play.player
            self._costs[row, play.player] = 0
        else:
            self._allow_any_card(play.giver, play.player, OWNERSHIP.passed)

    def _allow_any_card(self, giver: int, taker: int, cost: float) -> None:
        self._costs[:, taker] = np.minimum(self._costs[:, taker], self._costs[:, giver] + cost)

    def taker(self, name: str) -> int | None:
        """Who took a card from the board, if that is known and it is not one of the two wilds."""
        return self._takers.get(self.cards.index(name)) if self.cards.count(name) == 1 else None

    def named(self, laid: Sequence[LaidCardTrack], player: int) -> Counter[str]:
        """The cards that look to be a player's, leaving out names that must be misreadings."""
        return Counter(card.name for card in laid if card.owner == player) & Counter(self.cards)

    def _unseen_costs(self, laid: Sequence[LaidCardTrack], wilds: list[int]) -> Floats:
        """The cost, for each card and owner, of its not being among those that have been read."""
        players = range(self._players)
        seen = [self.named(laid, player).total() for player in players]
        unread = [p for p in players if sum(card.owner == p for card in laid) > seen[p]]
        short = [OWNERSHIP.hidden * (seen[p] > 1 and p not in unread) for p in players]
        hidden = [OWNERSHIP.hidden_extra if seen[p] >= self._held[p] else short[p] for p in players]
        costs = np.tile([*hidden, 0.0], (len(self.cards), 1))
        costs[wilds, :-1] -= [BOARD_NAMING.unread_wild * (p in unread) for p in players]
        return costs

    def _evidence(self, laid: Sequence[LaidCardTrack], typed: TypedHands) -> Iterator[Floats]:
        """The costs, by card and owner, from the laid cards: once for each order of the wilds."""
        wilds = [row for row, name in enumerate(self.cards) if name == WILD]
        costs = self._unseen_costs(laid, wilds)
        seen: dict[str, list[Floats]] = {}  # for each name, the owners' costs from each sighting
        for card in laid:
            seen.setdefault(card.name, []).append(max(card.votes) - np.array([*card.votes, -1]))
        for player, hand in typed.items():
            for name in hand:
                only_theirs = BARRED_COST * (np.arange(self._players + 1) != player)
                seen[name] = [only_theirs, *(seen.get(name, [])[:1] if name == WILD else [])]
        for row, name in enumerate(self.cards):
            if name in seen and (name != WILD or len(seen[WILD]) > len(wilds)):
                costs[row] = np.min(seen[name], axis=0)
        if not 0 < len(seen.get(WILD, ())) <= len(wilds):
            yield costs
            return
        for order in permutations(wilds, len(seen[WILD])):
            each = costs.copy()
            each[list(order)] = seen[WILD]
            yield each

    def _slots(self, laid: Sequence[LaidCardTrack]) -> tuple[NDArray[np.int_], Floats]:
        """The owner and the cost of each place for a card: those counted are free, extras not."""
        counts = (*self._held, self._unread)
        slots = [(owner, 0.0) for owner, count in enumerate(counts) for _ in range(count)]
        extras = max(OWNERSHIP.extra_cards, len(self.cards) - len(slots))
        lying = Counter(card.owner for card in laid)
        for player, cost in enumerate(self._extra_costs):
            as_counted = lying[player] == self._held[player]
            slots += [(player, cost + OWNERSHIP.as_counted * as_counted)] * extras
        owners, fees = (np.array(each) for each in zip(*slots, strict=True))
        return owners, fees

    def _solve(
        self, costs: Floats, owners: NDArray[np.int_], fees: Floats
    ) -> tuple[HandsHypothesis, list[int]]:
        """The cheapest assignment of the cards to `_slots`, and each card's owner in it."""
        rows, columns = scipy.optimize.linear_sum_assignment(table := costs[:, owners] + fees)
        owned_by: list[int] = owners[columns].tolist()
        cards = list(zip(owned_by, self.cards, self._costs[rows, owned_by], strict=True))
        hands = tuple(
            tuple(card for owner, card, _ in cards if owner == p) for p in range(self._players)
        )
        strays = tuple(
            (owner, card)
            for owner, card, cost in cards
            if cost >= OWNERSHIP.unaccounted and owner < self._players
        )
        overfull = tuple(owners[columns][fees[columns] >= OWNERSHIP.extra_card].tolist())
        return HandsHypothesis(float(table[rows, columns].sum()), hands, strays, overfull), owned_by

    def _solutions(
        self, laid: Sequence[LaidCardTrack], typed: TypedHands
    ) -> Iterator[HandsHypothesis]:
        """The best assignment, and the best with each doubtful card barred from its owner."""
        slots = self._slots(laid)
        for evidence in self._evidence(laid, typed):
            costs = self._costs + evidence
            best, owned_by = self._solve(costs, *slots)
            yield best
            for row, owner in enumerate(owned_by):
                if np.delete(costs[row], owner).min() - costs[row, owner] < 2 * OWNERSHIP.margin:
                    barred = costs.copy()
                    barred[row, owner] = BARRED_COST
                    yield self._solve(barred, *slots)[0]

    def hypotheses(self, laid: Sequence[LaidCardTrack], typed: TypedHands) -> list[HandsHypothesis]:
        """The likeliest hands first, and then every rival that is nearly as likely."""
        found: dict[EveryHand, HandsHypothesis] = {}
        for each in self._solutions(laid, typed):
            if each.hands not in found or each.cost < found[each.hands].cost:
                found[each.hands] = each
        ranked = sorted(found.values(), key=lambda each: each.cost)
        return [each for each in ranked if each.cost < ranked[0].cost + OWNERSHIP.margin]
