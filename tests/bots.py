"""Bots that keep the real cards themselves, so that the rules' bookkeeping can be checked."""

from collections import Counter

from scripted import CLASSIC, CORNERS, NAMES, RuckusTable, RumbleTable

from companion.engine.cards import WILD, rank_of
from companion.games.rumble.rules.deck import DECK, points


class RuckusBots:
    """Plays fair rounds. With `squared`, it never says how many cards a play had."""

    def __init__(self, dice, squared=False, **rules):
        self.dice, self.squared = dice, squared
        self.table = RuckusTable(
            dice.randint(2, 4), False, out_on_play=dice.random() < 0.5, **rules
        )

    def play_round(self):
        """Returns the true scores."""
        seats = list(self.table.setup.seats)
        stock = list(self.table.setup.designs) * 6
        self.dice.shuffle(stock)
        self.hands = [Counter(stock.pop() for _ in range(7)) for _ in seats]
        self.piles = [{} for _ in seats]  # design -> [name, size]
        self.table.play("deal")
        out = None
        while out is None:
            self.dice.shuffle(seats)
            out = next((seat for seat in seats if self._goes_out(seat)), None)
            if out is None and not stock:
                self.table.play("stop")
                break
            if out is None:
                for hand in self.hands:
                    hand[stock.pop()] += 1
                self.table.play("deal")
        in_piles = [sum(size for _, size in piles.values()) for piles in self.piles]
        return tuple(
            cards + 5 if seat == out else max(0, cards - self.hands[seat].total())
            for seat, cards in enumerate(in_piles)
        )

    def _goes_out(self, seat):
        hand, own = self.hands[seat], self.piles[seat]
        for design, count in hand.most_common():
            rivals = [piles for piles in self.piles if piles is not own and design in piles]
            said = None if self.squared else count
            if count > 1:
                name, size = self.table.lay(seat, design, said).id, 0
            elif rivals and self.dice.random() < 0.8:
                name, size = self.dice.choice(rivals).pop(design)
                self.table.play("steal", seat, pile=name, count=said)
            elif design in own:
                name, size = own[design][0], 0
                self.table.play("build", seat, pile=name, count=said)
            else:
                continue
            own.setdefault(design, [name, 0])[1] += size + count
            del hand[design]
        if hand.total() == 1 or (not hand and self.table.setup.out_on_play):
            self.table.play("out", seat, by="discard" if hand else "play")
            hand.clear()
            return True
        return False


class RumbleBots:
    """Plays a fair game of any variation on either board."""

    def __init__(self, dice, **rules):
        self.dice = dice
        players = [
            {"name": name, "size": dice.choice([7, 7, 10]), "beginner": dice.random() < 0.5}
            for name in NAMES[: rules.pop("players", None) or dice.randint(1, 4)]
        ]
        rules = {
            "knocking": len(players) > 1 and dice.random() < 0.5,
            "go_again": dice.random() < 0.8,
        } | rules
        self.board = dice.choice([CLASSIC, CORNERS])
        self.table = RumbleTable(players, False, self.board, **rules)
        deck = dice.sample(DECK, len(DECK))
        self.hands = [[deck.pop() for _ in range(5 * each["beginner"])] for each in players]
        self.cards = dict(zip(self.board.dealing_order(), deck, strict=False))
        columns = range(self.board.columns)
        self.rows = [[self.cards.get((r, c)) for c in columns] for r in range(self.board.rows)]
        self.table.play("deal", rows=self.rows)

    def take_turn(self):
        table, roll = self.table, self.dice.randint(1, 6)
        seat = table.now.turn
        options = sorted(table.match.landings(table.now, seat, roll))
        to = max(self.dice.sample(options, len(options)), key=lambda at: self._worth(at, seat))
        table.move(seat, roll, list(to))
        if to in self.cards:
            self.hands[seat].append(self.cards.pop(to))
        for rival in table.now.askable():
            if self.hands[rival]:
                card = self.hands[rival].pop(self.dice.randrange(len(self.hands[rival])))
                self.hands[seat].append(card)
                table.play("pass", seat, giver=rival, card=self.dice.choice([card, "?"]))
        return seat

    def _worth(self, at, seat):
        """Cheap cards are good, and so are those that go with cards in hand."""
        card = self.cards.get(at)
        if card in (None, WILD):
            return 99 if card else -8
        friends = sum(
            abs(rank_of(held) - rank_of(card)) == (held[-1] == card[-1])
            for held in self.hands[seat]
            if held != WILD
        )
        return 6 * friends - points(card, 0)

    def try_to_end(self, seat):
        """Knock if the counts allow it, and lay the hand down, for the rules to judge."""
        table = self.table
        full = [len(hand) >= size for hand, size in zip(self.hands, table.setup.sizes, strict=True)]
        if table.setup.knocking and full[seat] and sum(full) > 1:
            table.play("knock", seat)
        table.play("show", seat, cards=self.hands[seat])
        for rival in table.setup.seats:
            if rival != seat and table.now.knocker is not None and not table.result.over:
                table.play("show", rival, cards=self.hands[rival])
