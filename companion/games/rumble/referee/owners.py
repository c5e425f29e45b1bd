"""Works out who holds which cards, from what was taken, what was passed and what is laid down."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import scipy

from companion.engine.cards import WILD
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.grid import Floats
from companion.games.rumble.referee.laid import Laid
from companion.games.rumble.referee.naming import UNREAD_WILD
from companion.games.rumble.referee.record import Record, dealt_cards
from companion.games.rumble.rules.deck import DECK
from companion.games.rumble.rules.plays import MarkerSeen, Move, Pass, SpaceSeen
from companion.games.rumble.rules.round import BEGINNER_CARDS

# Costs, in nats. Of a card's being with a player:
PASSED, ASKED_UNSEEN, IMPOSSIBLE = 0.1, 1.0, 3.5
# Of a hand's holding one card more than was counted, with an ask to account for it and without:
EXTRA_ASKED, EXTRA = 1.5, 2.5
AS_COUNTED = 2.0  # more, if as many cards lie there as were counted
# Of a card's being out of sight in a hand that is down, and looks short or does not:
HIDDEN, HIDDEN_EXTRA = 1.0, 3.0
MARGIN = 3.0  # any sharing that costs less than so much more than the best may be the true one
BARRED, SPARE_SLOTS = 1e3, 3

Hands = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Sharing:
    """`strays` are the cards that their holders were not seen to come by."""

    cost: float
    hands: Hands
    strays: tuple[tuple[int, str], ...]
    overfull: tuple[int, ...]  # who holds more cards than any play accounts for


class Provenance:
    """The cards that are off the board, and how each can have reached each player.

    One more owner than there are players stands for the board's unread spaces.
    """

    def __init__(self, record: Record) -> None:
        setup, now = record.setup, record.round
        self.players = len(setup.seats)
        covering = dealt_cards(record.game, record.number).get(setup.board.go_again, UNKNOWN)
        self.cards = list((Counter(DECK) - Counter([*now.cards.values(), covering])).elements())
        self.held = [BEGINNER_CARDS * player.beginner for player in setup.players]
        self._unread = list(now.cards.values()).count(UNKNOWN)
        self.extra = [EXTRA] * self.players
        self.costs = np.full((len(self.cards), self.players + 1), IMPOSSIBLE)
        self._takers: dict[int, int] = {}
        events = record.events("move", "pass", "space", "marker")
        self._unnamed = list(range(len(self.cards)))
        taken = {e.id: self._claim(e.facts["card"]) for e in events if e.kind == "move"}
        self.costs[self._unnamed] = [IMPOSSIBLE * (not held) for held in (*self.held, self._unread)]
        stands: dict[int, object] = {}
        for event in events:
            match play := event.entry.play:
                case Move():
                    if event.facts["card"]:
                        self._take(play.player, taken[event.id])
                    for other, at in stands.items():
                        if at == play.to and other != play.player:
                            self._pass(other, play.player, ASKED_UNSEEN)
                            self.extra[play.player] = EXTRA_ASKED
                    stands[play.player] = play.to
                case Pass():
                    self._passed(play)
                case MarkerSeen():
                    stands[play.player] = play.at
                case SpaceSeen(card=None) if taken:  # somebody took it while nobody was watching
                    self.costs[self._unnamed, :-1] = np.minimum(self.costs[self._unnamed, :-1], 1)
                    self.extra = [0.0] * self.players

    def _claim(self, name: object) -> int | None:
        n = next((n for n in self._unnamed if self.cards[n] == name), None)
        if n is not None:
            self._unnamed.remove(n)
        return n

    def _take(self, player: int, n: int | None) -> None:
        self.held[player] += 1
        if n is None:
            self.costs[self._unnamed, player] = 0
        else:
            self.costs[n, player], self._takers[n] = 0, player

    def _passed(self, play: Pass) -> None:
        self.held[play.giver] -= 1
        self.held[play.player] += 1
        named = [n for n, card in enumerate(self.cards) if card == play.card]
        if named:
            n = min(named, key=lambda n: self.costs[n, play.giver])
            self.costs[n], self._takers[n] = IMPOSSIBLE, play.player
            self.costs[n, play.player] = 0
        else:
            self._pass(play.giver, play.player, PASSED)

    def _pass(self, giver: int, taker: int, cost: float) -> None:
        self.costs[:, taker] = np.minimum(self.costs[:, taker], self.costs[:, giver] + cost)

    def taker(self, name: str) -> int | None:
        """Who took a card from the board, if that is known and it is not one of the two wilds."""
        return self._takers.get(self.cards.index(name)) if self.cards.count(name) == 1 else None

    def named(self, laid: Sequence[Laid], player: int) -> Counter[str]:
        """The cards that look to be a player's, leaving out names that must be misreadings."""
        return Counter(card.name for card in laid if card.owner == player) & Counter(self.cards)

    def _evidence(
        self, laid: Sequence[Laid], entered: Mapping[int, Sequence[str]]
    ) -> Iterator[Floats]:
        """What it costs to give each card to each owner, with the wilds taken either way round."""
        seen = [self.named(laid, player).total() for player in range(self.players)]
        unread = [p for p in range(self.players) if sum(c.owner == p for c in laid) > seen[p]]
        hidden = [
            HIDDEN_EXTRA if seen[p] >= self.held[p] else HIDDEN * (seen[p] > 1 and p not in unread)
            for p in range(self.players)
        ]
        costs = np.tile([*hidden, 0.0], (len(self.cards), 1))
        wilds = [n for n, name in enumerate(self.cards) if name == WILD]
        costs[wilds, :-1] -= [UNREAD_WILD * (p in unread) for p in range(self.players)]
        looks: dict[str, list[Floats]] = {}
        for card in laid:
            looks.setdefault(card.name, []).append(max(card.votes) - np.array([*card.votes, -1]))
        for player, hand in entered.items():
            for name in hand:
                typed = BARRED * (np.arange(self.players + 1) != player)
                looks[name] = [typed, *(looks.get(name, [])[:1] if name == WILD else [])]
        for n, name in enumerate(self.cards):
            if name in looks and (name != WILD or len(looks[WILD]) > len(wilds)):
                costs[n] = np.min(looks[name], axis=0)
        if not 0 < len(looks.get(WILD, ())) <= len(wilds):
            yield costs
            return
        for order in permutations(wilds, len(looks[WILD])):
            each = costs.copy()
            each[list(order)] = looks[WILD]
            yield each

    def sharings(self, laid: Sequence[Laid], entered: Mapping[int, Sequence[str]]) -> list[Sharing]:
        """The likeliest hands first, and then every rival that is nearly as likely."""
        slots = [(p, 0.0) for p, held in enumerate((*self.held, self._unread)) for _ in range(held)]
        spare = max(SPARE_SLOTS, len(self.cards) - len(slots))
        lying = Counter(card.owner for card in laid)
        extras = [fee + AS_COUNTED * (lying[p] == self.held[p]) for p, fee in enumerate(self.extra)]
        slots += [(p, fee) for p, fee in enumerate(extras) for _ in range(spare)]
        owners, fees = (np.array(each) for each in zip(*slots, strict=True))
        found: dict[Hands, Sharing] = {}

        def solve(costs: Floats) -> list[int]:
            rows, columns = scipy.optimize.linear_sum_assignment(table := costs[:, owners] + fees)
            shares: list[int] = owners[columns].tolist()
            cards = list(zip(shares, self.cards, self.costs[rows, shares], strict=True))
            hands = tuple(
                tuple(card for owner, card, _ in cards if owner == p) for p in range(self.players)
            )
            strays = tuple(
                (owner, card)
                for owner, card, cost in cards
                if cost >= IMPOSSIBLE and owner < self.players
            )
            cost = float(table[rows, columns].sum())
            if hands not in found or cost < found[hands].cost:
                overfull = tuple(owners[columns][fees[columns] >= EXTRA].tolist())
                found[hands] = Sharing(cost, hands, strays, overfull)
            return shares

        for evidence in self._evidence(laid, entered):
            costs = self.costs + evidence
            for n, owner in enumerate(solve(costs)):
                if np.delete(costs[n], owner).min() - costs[n, owner] < 2 * MARGIN:
                    barred = costs.copy()
                    barred[n, owner] = BARRED
                    solve(barred)
        ranked = sorted(found.values(), key=lambda sharing: sharing.cost)
        return [sharing for sharing in ranked if sharing.cost < ranked[0].cost + MARGIN]
