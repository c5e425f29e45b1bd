"""Follows one round: tells its stories, counts its cards, and brings the log up to date."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from companion.engine.entries import Entry, Source
from companion.engine.errors import Refusal
from companion.engine.game import Event, Game
from companion.engine.plays import Question
from companion.engine.values import Span, exactly
from companion.games.ruckus.referee import sizes
from companion.games.ruckus.referee.account import (
    CERTAIN,
    DOUBTFUL,
    LOST_TRACK,
    Account,
    Draft,
    named,
    pile_of,
)
from companion.games.ruckus.referee.audit import PLAUSIBLE, Audit, Ledger, audit, unseen_deals
from companion.games.ruckus.referee.backs import Backs, Dealt, Heap
from companion.games.ruckus.referee.endings import Ending, Signs
from companion.games.ruckus.referee.piles import Move, Piles
from companion.games.ruckus.referee.seats import Seats
from companion.games.ruckus.referee.stays import Stays, unplaced
from companion.games.ruckus.referee.stories import Kind, Story
from companion.games.ruckus.rules import plays
from companion.games.ruckus.rules.match import Ruckus
from companion.games.ruckus.rules.round import OPENING_HAND, Pile, RuckusRound
from companion.referee.arms import ArmHistory
from companion.referee.reconciler import Proposal, Reconciler

SAME_DEAL_S = 6.0  # a deal that was tapped this near to one that was seen is the same deal
AFTER_OUT_S = 8.0  # later than this, whatever moves is being tidied away
PUT_RIGHT_S = 30.0  # for people to make the table match what they have ruled
PATIENCE_S = 3.5  # for the last leftovers to be laid, before the count is questioned
CLOSE_CALLS = 6  # so many are gone over when the cards do not add up


@dataclass(frozen=True)
class Senses:
    """What is followed from one round into the next."""

    seats: Seats
    arms: ArmHistory
    stays: Stays
    backs: Backs


def rules_of(game: Game) -> Ruckus:
    assert isinstance(game.match, Ruckus)
    return game.match


class RoundWatch:
    def __init__(
        self, senses: Senses, game: Game, began: float, deals_in_view: bool, habit: bool | None
    ) -> None:
        self._senses, self._began, self._deals_in_view = senses, began, deals_in_view
        self.number = game.match.round_number
        self.piles = Piles(senses.seats, senses.arms, senses.stays, habit)
        self.reconciler = Reconciler(game)
        self.ending: Ending | None = None
        self.swept_at: float | None = None
        self._dismissed: list[Heap] = []
        self._out_key: object = None
        self._reconsidered: dict[int, int] = {}
        self._logged: dict[int, tuple[int, str, Span]] = {}

    def take_from_log(self, game: Game, since: float, now: float) -> None:
        """People have had their say: each pile that they changed starts again from the log."""
        state, before = self._round(game), self._logged
        self._logged = _piles_in(state)
        self.piles.settle()
        if self.ending and self.ending.heap and self.reconciler.closed(self._out_key):
            self._dismissed.append(self.ending.heap)
        moves, followed = self.piles.moves(), set()
        for story in self.piles.in_play():
            pile = self._pile(story, state)
            past = [move for move in moves if move.story in story.history()]
            changed = not pile or before.get(pile.name) != self._logged[pile.name]
            if changed or any(self.reconciler.closed(move.key) for move in past):
                for each in story.history():
                    self.piles.stories.remove(each)
                    for key in (*range(each.key(0)[1], 1), "lost"):
                        self.reconciler.close((each.stay, key))
                fresh = Story(story.stay, story.owner, story.design, story.shows, stray=not pile)
                if pile:
                    self._from_log(fresh, pile, now + PUT_RIGHT_S * changed)
                self.piles.adopt(fresh)
            followed.add(pile.name if pile else None)
        for name in self._logged.keys() - followed:
            pile = state.piles[name]
            stay = unplaced(pile.design, since, now)
            story = Story(stay, pile.owner, pile.design, frozenset([pile.design]))
            self.piles.adopt(self._from_log(story, pile, math.inf))

    def _from_log(self, story: Story, pile: Pile, astray_until: float) -> Story:
        story.owner, story.design, story.known = self._logged[pile.name]
        story.logged, story.astray_until = pile.name, astray_until
        story.shows |= {pile.design}
        return story

    def _round(self, game: Game) -> RuckusRound:
        state = rules_of(game).round
        assert state
        return state

    def _pile(self, story: Story, state: RuckusRound) -> Pile | None:
        of = pile_of(story)
        name = of.logged or self.reconciler.event_id(of.key)
        try:
            return None if name is None else state.pile(name)
        except Refusal:
            return None

    def review(self, game: Game, now: float, bare_at: float, last: bool) -> Iterator[Entry]:
        """`last` is for when there will be nothing more to see of this round."""
        others = self.reconciler.others(game, self.number)
        over_at = self.ending.t + AFTER_OUT_S if self.ending else math.inf
        if self.swept_at is not None and bare_at > self.swept_at:
            over_at = min(over_at, bare_at)
        self.piles.retell(now, over_at)
        self.swept_at = self.piles.swept_at(self.ending.t if self.ending else None)
        cleared_at = math.inf if self.swept_at is None else self.swept_at
        moves = self._moves(self.piles, cleared_at)
        deals = self._deals(others, moves, cleared_at)
        ledger = self._ledger(moves, others, deals)
        if not self._sealed() or _ended_by(others):
            self.ending = self._ending(game, now, ledger, deals, others, last)
        ending = self.ending
        if ending:
            ledger = replace(ledger, moves=[move for move in moves if self._in_play(move, ending)])
        claimed_by = ending.player if ending and ending.heap and ledger.deals_in_view else None
        found = audit(ledger, unplayed := self._unplayed(others), claimed_by)
        patient = not last and ending is not None and now - ending.counted_at < PATIENCE_S
        if ending and not patient and found.cost >= PLAUSIBLE and unplayed != self._reconsidered:
            self._reconsidered = unplayed
            if self._reconsider(ledger, found, ending, cleared_at):
                yield from self.review(game, now, bare_at, last)
                return
        table = self._senses.seats.table
        account = Account(
            now, game.setup.names, table, self.piles, ledger, found, ending, cleared_at, patient
        )
        drafts = [*self._deal_drafts(account, deals, others), *account.plays()]
        drafts += account.corrections()
        if not _ended_by(others):
            drafts += (out := list(account.out()))
            self._out_key = out[0].line.key if out else self._out_key
        told = {e.player for e in others if isinstance(e.entry.play, plays.HandSeen)}
        drafts += [d for d in account.hands() if getattr(d.line.play, "player", None) not in told]
        drafts += [*self._spread(game), *account.doubts()]
        if ending and ending.player is None and not ending.leftovers and not _ended_by(others):
            text = "The camera did not see anybody go out. Who did?"
            question = Question(LOST_TRACK, text=text)
            drafts.append(Draft(Proposal("who went out", ending.t, math.inf, question, DOUBTFUL)))
        yield from self._write(drafts, game)

    def _moves(self, piles: Piles, cleared_at: float) -> list[Move]:
        open_moves = (move for move in piles.moves() if not self.reconciler.closed(move.key))
        return [move for move in open_moves if move.lay.landed < cleared_at]

    def _sealed(self) -> bool:
        """Once the table is being cleared, nothing that moves on it bears on the ending."""
        return self.ending is not None and (self.swept_at is not None or self.ending.tidied)

    def _reconsider(self, ledger: Ledger, found: Audit, ending: Ending, cleared_at: float) -> bool:
        """If the cards add up only with one close call made the other way, make it so."""
        widest = PLAUSIBLE / 2 if self.piles.squared else PLAUSIBLE  # squared counts prove less
        close = [s for s in self.piles.stories if s.lays and s.margin < widest]
        close = [s for s in close if any(m.played and m.story is s for m in ledger.moves)]
        best, cheapest = None, found.cost - 1
        for story in sorted(close, key=lambda story: story.margin)[:CLOSE_CALLS]:
            other = self.piles.otherwise(story)
            moves = [move for move in self._moves(other, cleared_at) if self._in_play(move, ending)]
            then = audit(replace(ledger, moves=moves), self._reconsidered)
            understood = all(each.understood for each in other.stories)
            if understood and not then.miscounted and then.cost + story.margin < cheapest:
                best, cheapest = other, then.cost + story.margin
        if best:
            self.piles.stories = best.stories
            self.piles.settle()
        return best is not None

    def _write(self, drafts: list[Draft], game: Game) -> Iterator[Entry]:
        written = len(game.entries)
        yield from self.reconciler.keep_only({draft.line.key for draft in drafts}, game)
        for draft in sorted(drafts, key=lambda draft: draft.line.order):
            name = (
                (draft.pile.logged or self.reconciler.event_id(draft.pile.key))
                if draft.pile
                else None
            )
            if name or not draft.pile:
                yield from self.reconciler.write(named(draft, name), game, self.number)
        if len(game.entries) > written:
            self._logged = _piles_in(self._round(game))

    def _in_play(self, move: Move, ending: Ending) -> bool:
        """After OUT people spread, count and gather piles, and none of that is a play."""
        if move.lay.landed <= ending.cutoff:
            return True
        if move.lay.landed > min(ending.t + AFTER_OUT_S, ending.first_shown) or move.lay.odd:
            return False
        return move.cards > 0 and not (move.lay.kind is Kind.BUILD and self.piles.squared)

    def _deals(self, others: list[Event], moves: list[Move], cleared_at: float) -> list[Dealt]:
        tapped = [
            event.entry.t
            for event in others
            if event.kind == "deal" and event.entry.source is Source.TAP
        ]
        ended = _ended_by(others)
        until = min(cleared_at, ended.entry.t if ended else math.inf)
        if self.ending and self._sealed():
            until = min(until, self.ending.t)
        played = min(
            [m.lay.landed for m in moves] + [e.entry.t for e in others[1:]], default=math.inf
        )
        return [
            deal
            for deal in self._senses.backs.deals(self._senses.seats.edges, self._began)
            if deal.t < until
            and not any(abs(deal.t - t) < SAME_DEAL_S for t in tapped)
            and not (deal.t < played and deal.whole_hands)  # the opening deal, or a misdeal redone
        ]

    def _ledger(self, moves: list[Move], others: list[Event], deals: list[Dealt]) -> Ledger:
        players = self._senses.seats.players
        own = sum(not self.reconciler.closed(deal.heaps[0]) for deal in deals)
        dealt, laid = [OPENING_HAND + own for _ in players], [sizes.NONE for _ in players]
        for event in others[1:]:
            play = event.entry.play
            if event.counts and isinstance(play, plays.Deal):
                for player in play.only or players:
                    dealt[player] += 1
            elif event.counts and isinstance(play, plays.Set | plays.Build | plays.Steal):
                usual = Span(2, 4) if isinstance(play, plays.Set) else exactly(1)
                count = sizes.within(play.count or usual)
                laid[play.player] = sizes.added(laid[play.player], count)
        return Ledger(moves, laid, dealt, self._deals_in_view or len(deals) > 1, own)

    def _ending(
        self,
        game: Game,
        now: float,
        ledger: Ledger,
        deals: list[Dealt],
        others: list[Event],
        last: bool,
    ) -> Ending | None:
        landed = [move.lay.landed for move in ledger.moves if move.played]
        landed += [event.entry.t for event in others[1:]]
        signs = Signs(
            now,
            self._senses.seats,
            self._senses.backs,
            ledger,
            deals,
            min(landed, default=math.inf),
            math.inf if self.swept_at is None else self.swept_at,
            self.piles.taken_away(),
            rules_of(game).setup.out_on_play,
            self._dismissed,
        )
        if ended := _ended_by(others):
            play = ended.entry.play
            by = play.by if isinstance(play, plays.Out) else "discard"
            return signs.after_tap(ended.player, ended.entry.t, by)
        ending = signs.ending()
        if not ending and last and self.swept_at is not None:
            return Ending(None, self.swept_at, self.swept_at)
        return ending

    def _unplayed(self, others: list[Event]) -> dict[int, int]:
        if not self.ending:
            return {}
        since = [event.entry.play for event in others if event.entry.t >= self.ending.t]
        tapped = [play for play in since if isinstance(play, plays.HandSeen) and play.size.sure]
        return self.ending.unplayed() | {play.player: play.size.least for play in tapped}

    def _deal_drafts(
        self, account: Account, deals: Sequence[Dealt], others: list[Event]
    ) -> Iterator[Draft]:
        if account.found.unseen_deals < 0:
            faintest = min(deals, key=lambda deal: (len(deal.heaps), deal.heaps[0].free_s))
            deals = [deal for deal in deals if deal is not faintest]
        for deal in deals:
            place = account.table.fractions(deal.heaps[0].place)
            yield Draft(Proposal(deal.heaps[0], deal.t, deal.t, plays.Deal(), CERTAIN, place))
        laid = [(move, sizes.likeliest(account.count(move))) for move in account.ledger.moves]
        laid = [(move, cards) for move, cards in laid if cards]
        seen = [deal.t for deal in deals] + [e.entry.t for e in others[1:] if e.kind == "deal"]
        end = self.ending.t if self.ending and account.found.deals_sure else None
        times = unseen_deals(laid, account.ledger, seen, max(0, account.found.unseen_deals), end)
        for n, t in enumerate(times):
            yield Draft(Proposal(("deal", t, times[:n].count(t)), t, t, plays.Deal(), DOUBTFUL))

    def _spread(self, game: Game) -> Iterator[Draft]:
        """A pile that hid cards, and was spread after the round ended, is counted by sight."""
        if not self.ending:
            return
        for story in self.piles.in_play():
            stay, pile = self.piles.latest(story), self._pile(story, self._round(game))
            if not (pile and stay.first > self.ending.cutoff and stay.spread):
                continue
            if stay.room or not (self.piles.squared or story.stay.room):
                continue
            if stay.count < self._round(game).tally.span(pile.size).least:
                continue  # it is half spread, or is being swept up
            seen = plays.PileSeen(pile.owner, exactly(stay.count))
            place = self._senses.seats.table.fractions(stay.place)
            line = Proposal((story.stay, "spread"), stay.first, math.inf, seen, CERTAIN, place)
            yield Draft(line, pile_of(story))


def _ended_by(others: list[Event]) -> Event | None:
    return next((e for e in others if e.counts and e.kind in ("out", "stop", "totals")), None)


def _piles_in(state: RuckusRound) -> dict[int, tuple[int, str, Span]]:
    return {
        name: (pile.owner, pile.design, state.tally.rough(pile.size))
        for name, pile in state.piles.items()
    }
