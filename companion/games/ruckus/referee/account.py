"""What the log should say of a round: its plays, how sure each is, and the questions left over."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from companion.engine.designs import design_title
from companion.engine.fouls import MISCOUNT
from companion.engine.plays import Play, Question
from companion.engine.values import Span, exactly
from companion.engine.words import listed
from companion.games.ruckus.referee import sizes
from companion.games.ruckus.referee.audit import Audit, Ledger, plausible
from companion.games.ruckus.referee.endings import GRACE_S, Ending
from companion.games.ruckus.referee.piles import Move, Piles
from companion.games.ruckus.referee.sizes import Costs
from companion.games.ruckus.referee.stays import ENOUGH_READINGS
from companion.games.ruckus.referee.stories import NUDGE, Kind, Story
from companion.games.ruckus.rules import plays
from companion.games.ruckus.rules.fouls import RuckusFoul
from companion.referee.places import TableArea
from companion.referee.reconciler import MOMENT_S, Proposal

LOST_TRACK = "table"  # the topic of the question that is asked when the table is not understood
CERTAIN, LIKELY, DOUBTFUL, UNLIKELY = 0.98, 0.85, 0.6, 0.25  # only the first can accuse
BEYOND_DOUBT = 3.0  # how much dearer the next best story must be, for an accusation
WORTH_ASKING = 2.0  # a foul whose story is dearer by less than this is asked about
FAR_FETCHED = 11.5  # a story that costs more has something else wrong with it besides a foul
SHAKY = 1.0  # and with less than this in hand, a story is not one to be sure of a score by
CLEAR_READINGS = 2
PLAINLY_SHOWN = 0.25  # of a covered card, for its design to be more than a guess
LOST_S = 6.0
CLOSE_S = 3.0  # a play so near to OUT might be entered on the wrong side of it
COVERED_S = 1.5  # for a pile that seems to lie under a wrong card to turn up elsewhere
FAIR = {Kind.SET: Span(2, 6), Kind.BUILD: Span(0, 6), Kind.STEAL: Span(1, 1)}


@dataclass(frozen=True)
class PileOf:
    """Stands for a pile's name in a play, until the log has given it one."""

    key: Hashable | None
    logged: int | None = None


@dataclass(frozen=True)
class Draft:
    line: Proposal
    pile: PileOf | None = None


def pile_of(story: Story) -> PileOf:
    while story.logged is None and story.sources:
        story = story.sources[0]
    if story.logged is not None:
        return PileOf(None, story.logged)
    return PileOf(story.key(0))


@dataclass
class Account:
    now: float
    names: Sequence[str]
    table: TableArea
    piles: Piles
    ledger: Ledger
    found: Audit
    ending: Ending | None
    cleared_at: float
    patient: bool  # more may yet be seen that clears up a miscount

    def count(self, move: Move) -> Costs:
        return self.found.counts.get(move, move.count)

    def _late(self, move: Move) -> bool:
        return self.ending is not None and move.lay.landed > self.ending.cutoff

    def plays(self) -> Iterator[Draft]:
        suspects: dict[tuple[int, RuckusFoul], list[Move]] = {}
        for move in self.ledger.moves:
            lay, count = move.lay, self.count(move)
            cards, fair = sizes.likeliest(count), FAIR[lay.kind]
            doubt = min(count[fair.least : fair.most + 1], default=sizes.NEVER)
            span, confidence = plausible(count), CERTAIN if move.story.margin > SHAKY else LIKELY
            if foul := self._deduced(move, doubt):
                suspects.setdefault((lay.player, foul), []).append(move)
            elif doubt > 0:
                span = exactly(cards)
                confidence = CERTAIN if self._saw_miscount(move, doubt) else DOUBTFUL
            else:
                span = Span(max(span.least, fair.least), min(span.most, fair.most))
            odd = lay.odd if self._odd_readings(move) >= CLEAR_READINGS else ()
            odd = () if self._cleared(move) else odd
            if odd:
                confidence = CERTAIN if self._saw_odd_card(move) else DOUBTFUL
            if lay.kind is Kind.BUILD and not cards:
                for rival in self._may_have_taken(move):
                    suspects.setdefault((rival, RuckusFoul.NO_CARD), []).append(move)
                if not (span.most and self.ending and not self._late(move)):
                    continue
                confidence = UNLIKELY
            if self._late(move) and not self._saw_late(move):
                confidence = min(confidence, DOUBTFUL)
            elif (
                self.ending
                and 0 <= self.ending.cutoff - lay.landed < CLOSE_S
                and not (odd or doubt)
            ):
                confidence = min(confidence, LIKELY)
            yield self._draft(move, span, odd, confidence)
        for (player, foul), moves in suspects.items():
            lay, place = moves[-1].lay, self.table.fractions(moves[-1].story.stay.place)
            question = Question(foul, player)
            yield Draft(Proposal((foul, player), lay.rested, lay.landed, question, DOUBTFUL, place))

    def _draft(self, move: Move, span: Span, odd: tuple[str, ...], confidence: float) -> Draft:
        lay, story = move.lay, move.story
        play: Play = plays.Set(lay.player, move.design, span, odd)
        if lay.kind is not Kind.SET:
            play = (plays.Steal if lay.kind is Kind.STEAL else plays.Build)(
                lay.player, 0, span, odd
            )
        place = self.table.fractions(story.stay.place)
        landed = lay.raced or lay.landed
        line = Proposal(move.key, lay.rested, lay.landed, play, confidence, place, landed)
        return Draft(line, None if lay.kind is Kind.SET else pile_of(story))

    def _deduced(self, move: Move, doubt: float) -> RuckusFoul | None:
        """The foul that this lay is one of several suspects for, by card counting alone."""
        count, fair = self.count(move), FAIR[move.lay.kind]
        if move.cards != sizes.likeliest(move.count) or not self.piles.squared or doubt > 0:
            return None
        if sizes.cost_of(count, fair.least - 1) < SHAKY:
            return RuckusFoul.NO_CARD if move.lay.kind is Kind.STEAL else RuckusFoul.SHORT_SET
        return RuckusFoul.SET_STEAL if sizes.cost_of(count, fair.most + 1) < SHAKY else None

    def _may_have_taken(self, move: Move) -> frozenset[int]:
        """No card count can tell a pile that its owner moved from one that a rival just took."""
        story = move.story
        moved = math.dist(story.stay.place, story.sources[0].stay.place) > NUDGE
        close = moved and story.margin < WORTH_ASKING and not self.piles.squared
        return story.disputed - {story.owner} if close and not self._late(move) else frozenset()

    def _plain(self, move: Move) -> bool:
        """Whether it is clear who did what, and to which pile."""
        story = move.story
        return (
            story.margin >= BEYOND_DOUBT
            and story.cost < FAR_FETCHED
            and len(story.lays) == 1
            and len(story.stay.readings) >= CLEAR_READINGS
            and all(source.stay.left is not None for source in story.sources)
            and all(source.margin >= SHAKY and source.understood for source in story.sources)
            and not any(
                abs(pile.stay.last - move.lay.landed) < LOST_S and pile.stay.last < self.cleared_at
                for pile in self.piles.gone()
            )
        )

    def _saw_miscount(self, move: Move, doubt: float) -> bool:
        """A card too many shows. A card too few may be hidden, so the hand count must agree."""
        if self.piles.squared or not self._plain(move) or doubt < BEYOND_DOUBT:
            return False
        if move.cards > FAIR[move.lay.kind].most:
            return len(move.story.sources) == 1 and move.story.sources[0].known is None
        counted = self.ending is not None and move.lay.player in self.ending.unplayed()
        agrees = self.found.deals_sure and not (self.found.miscounted or self.found.unseen_deals)
        return counted and agrees and self._countable() and move.cards < FAIR[move.lay.kind].least

    def _countable(self) -> bool:
        """Whether a count can accuse: in a muddled round, two mistakes may cancel out."""
        played = (move.story for move in self.ledger.moves if move.played)
        stays = (story.stay for story in self.piles.stories if not story.stray)
        if any(len(stay.readings) >= ENOUGH_READINGS and not stay.named for stay in stays):
            return False  # cards may have gone onto a pile that cannot be read
        return all(len(story.lays) == 1 and story.margin >= SHAKY for story in played)

    def _odd_readings(self, move: Move) -> int:
        if not move.lay.odd:
            return 0
        later = (story for story in self.piles.stories if move.story in story.sources)
        stays = [story.stay for story in (move.story, *later)]
        return min(sum(stay.votes[name] for stay in stays) for name in move.lay.odd)

    def _cleared(self, move: Move) -> bool:
        """Whether a set that looked mixed was read as all alike once it had been moved."""
        for story in self.piles.stories if move.lay.odd and not move.story.sources else ():
            if move.story in story.sources and story.stay.named and story.stay.count > move.cards:
                names = story.stay.readings[-1].names
                return names.count(move.design) == story.stay.count
        return False

    def _saw_odd_card(self, move: Move) -> bool:
        stay = move.story.stay
        named = sum(len(sight.names) == len(sight.cards) for sight in stay.readings)
        clear = self._odd_readings(move) >= max(named, CLEAR_READINGS)
        before = all(source.stay.named for source in move.story.sources)
        covered = move.design not in stay.designs
        elsewhere = any(
            pile.stay.last < stay.first and not pile.shows.isdisjoint(move.lay.odd)
            for pile in self.piles.in_play()
        )
        if covered and (move.lay.kind is Kind.BUILD or self.piles.squared):
            return False  # or the pile beneath was misread all along, or is another one
        waited = not covered or (self.now - stay.first >= COVERED_S and not elsewhere)
        steps = [step for step, _ in stay.usual.steps()]
        in_view = bool(move.story.sources) or min(steps, default=0) > PLAINLY_SHOWN
        return clear and before and waited and in_view and self._plain(move)

    def _saw_late(self, move: Move) -> bool:
        plain_out = self.ending is not None and self.ending.plain
        return plain_out and self._plain(move) and not self.piles.squared and move.cards > 0

    def out(self) -> Iterator[Draft]:
        if not (ending := self.ending):
            return
        play: Play = plays.Stop()
        if ending.player is not None:
            kept = ending.leftovers.get(ending.player, 0)
            counted = self.ledger.likely_held(ending.player) == kept + 1
            counted &= self._countable() and set(self.found.miscounted) <= {ending.player}
            play = plays.Out(ending.player, ending.by, kept if counted and ending.heap else 0)
        place = self.table.fractions(ending.place) if ending.place else None
        confidence = CERTAIN if ending.heap else LIKELY
        late = tuple(move.key for move in self.ledger.moves if self._late(move) and move.played)
        key = ("out", ending.player, ending.heap, late)
        yield Draft(
            Proposal(key, ending.t, ending.cutoff + MOMENT_S / 2, play, confidence, place, ending.t)
        )
        if (rival := ending.rival) and rival.player is not None and rival.place:
            play, place = plays.Out(rival.player), self.table.fractions(rival.place)
            order = ending.cutoff + MOMENT_S
            yield Draft(Proposal((key, rival.heap), rival.t, order, play, DOUBTFUL, place, rival.t))

    def hands(self) -> Iterator[Draft]:
        ending = self.ending
        for player, cards in ending.leftovers.items() if ending else ():
            if ending and player != ending.player:
                if self.patient and player in self.found.miscounted:
                    continue
                # Cards played after OUT do not count, so they are still held against their player.
                late = (m for m in self.ledger.moves if m.lay.player == player and self._late(m))
                seen = plays.HandSeen(player, exactly(cards + sum(move.cards for move in late)))
                key = ("hand", player, ending.player, ending.heap)
                yield Draft(Proposal(key, ending.counted_at, math.inf, seen, CERTAIN))

    def corrections(self) -> Iterator[Draft]:
        """Where no story fits, the log is made to say what lies on the table."""
        puzzles: list[tuple[float, Story]] = []
        for story in self.piles.stories:
            stay = story.stay
            if not story.understood and not (self.ending and stay.first > self.ending.t):
                least = max(stay.count, 2 if self.piles.squared else 1)
                size = Span(least, max(least, 6)) if self.piles.squared else exactly(least)
                seen = plays.PileSeen(story.owner, size, design=story.design)
                place = self.table.fractions(stay.place)
                line = Proposal((stay, 0), stay.first, stay.first, seen, DOUBTFUL, place)
                yield Draft(line, pile_of(story) if story.sources else None)
                puzzles.append((stay.first, story))
        end = min(self.cleared_at, self.ending.t if self.ending else math.inf)
        for story in self.piles.gone():
            left = story.stay.left or 0.0
            missed = story.stay.last < end - GRACE_S if story.stay.seen else end == math.inf
            if missed and self.now - left > LOST_S:
                t, seen = left + LOST_S, plays.PileSeen(story.owner, exactly(0))
                yield Draft(Proposal((story.stay, "lost"), t, t, seen, DOUBTFUL), pile_of(story))
                puzzles.append((t, story))
        puzzles.sort(key=lambda puzzle: puzzle[0])
        while puzzles:
            t, first = puzzles[0]
            together = [story for when, story in puzzles if when < t + 3 * LOST_S]
            puzzles = puzzles[len(together) :]
            piles = listed(dict.fromkeys(design_title(story.design) for story in together))
            text = f"The camera lost track of {piles}, and now goes by what lies on the table."
            question = Question(LOST_TRACK, text=f"{text} Is that right?")
            yield Draft(Proposal((first.stay, LOST_TRACK), t, t + MOMENT_S, question, DOUBTFUL))

    def doubts(self) -> Iterator[Draft]:
        """A score is not sure while the cards do not add up."""
        ending, found = self.ending, self.found
        if not ending or self.patient:
            return
        unchecked = [
            move.lay.player
            for move in self.ledger.moves
            if move.played
            and move.story.margin < SHAKY
            and move.story.disputed.isdisjoint(ending.unplayed())
        ]
        out = ending.player
        if out is not None and found.miscounted == [out] and self.ledger.held(out).least > 1:
            return  # the rules ask whether it was a false OUT
        if found.miscounted or unchecked:
            players = sorted({*found.miscounted, *unchecked})
            whose = listed(f"{self.names[player]}'s" for player in players)
            how = "do not add up" if found.miscounted else "were hard to follow"
            text = f"{whose} cards {how}. Are the piles and hands right?"
        elif not found.deals_sure:
            text = "The camera may have missed a deal. Are the piles and hands right?"
        else:
            return
        question = Question(MISCOUNT, text=text)
        yield Draft(
            Proposal((MISCOUNT, ending.player, ending.heap), ending.t, math.inf, question, DOUBTFUL)
        )


def named(draft: Draft, name: int | None) -> Proposal:
    """The line of a draft, once its pile's name is known."""
    play = draft.line.play
    if draft.pile and isinstance(play, plays.Build | plays.Steal | plays.PileSeen) and name:
        return replace(draft.line, play=replace(play, pile=name))
    return draft.line
