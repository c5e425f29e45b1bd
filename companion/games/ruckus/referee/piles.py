"""The story of every pile in a round. Recent stories are told afresh as more is seen."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

from companion.games.ruckus.referee import sizes
from companion.games.ruckus.referee.seats import Seats
from companion.games.ruckus.referee.sizes import Costs
from companion.games.ruckus.referee.stays import ENOUGH_READINGS, Stay, Stays
from companion.games.ruckus.referee.stories import FOUL, Kind, Lay, Story, Teller
from companion.referee.arms import ArmHistory
from vision.labels import UNKNOWN

FIRST_WORD_S = 0.7  # a stay waits for its second reading, but no longer than this
OBVIOUS = 2.0  # unless its story is fair, and cheaper than any other by so much
LAST_WORD_S = 7.0  # after this its story is not told again
OPENING_S = 12.0  # from the first set, in which the hands as dealt are laid down
JUMBLE = 3  # so many designs in one heap are not a pile
SWEPT_SHARE, SWEEP_S = 0.7, 12.0
FEWEST_SWEPT = 3  # fewer piles than this may all be in mid-steal at once
TIDIED = 1.0
SQUARED_SHARE = 0.4  # of piles showing one card, above which the table is taken to square them up
HABIT = 3  # the last round counts for so many piles


@dataclass(eq=False)
class Move:
    """One lay, with all that later readings say about how many cards it was."""

    story: Story
    number: int  # among its story's lays
    lay: Lay
    design: str  # of its pile, by the latest reading
    count: Costs

    @property
    def key(self) -> tuple[Stay, int]:
        return self.story.key(self.number)

    @property
    def cards(self) -> int:
        return sizes.likeliest(self.count)

    @property
    def played(self) -> bool:
        return self.cards > 0 or self.lay.kind is Kind.STEAL


class Piles:
    def __init__(self, seats: Seats, arms: ArmHistory, stays: Stays, habit: bool | None) -> None:
        """`habit` is whether piles were squared up in the round before."""
        self._seats, self._arms, self._stays = seats, arms, stays
        self.stories: list[Story] = []
        self._final = 0  # so many of the stories will not be told again
        self._recent: dict[Stay, tuple[object, Story | None]] = {}
        self._habit, self.squared = habit, bool(habit)

    def on_table(self) -> list[Story]:
        """The latest story of each pile."""
        used = {source for story in self.stories for source in story.sources}
        return [story for story in self.stories if story not in used]

    def in_play(self) -> list[Story]:
        return [story for story in self.on_table() if not story.stray]

    def gone(self) -> list[Story]:
        return [story for story in self.in_play() if story.stay.left is not None]

    def swept_at(self, ended: float | None) -> float | None:
        """When the piles began to be cleared away. It takes less to tell once a round has ended."""
        if (gathered := self._gathered_at()) is not None:
            return gathered
        gone, seen = self.taken_away(), sum(pile.stay.seen for pile in self.in_play())
        if not seen and len(self.in_play()) >= FEWEST_SWEPT:  # they went while nobody watched
            return max(pile.stay.left or 0.0 for pile in self.in_play())
        if ended is not None and (since := [t for t in gone if t > ended]):
            return min(since) if len(since) >= min(2, seen) else None
        if len(gone) < max(FEWEST_SWEPT, SWEPT_SHARE * seen):
            return None
        return min(t for t in gone if t > max(gone) - SWEEP_S)

    def _gathered_at(self) -> float | None:
        """When one player began to pull in more piles at once than anybody can steal."""
        steals = [s for s in self.stories if s.sources and s.lays and s.lays[-1].kind is Kind.STEAL]
        for story in steals:
            armful = [
                other
                for other in steals
                if other.owner == story.owner
                and abs(other.stay.first - story.stay.first) < FIRST_WORD_S
                and math.dist(other.stay.place, story.stay.place) < TIDIED
            ]
            if len(armful) >= FEWEST_SWEPT:
                return min(other.sources[0].stay.last for other in armful)
        return None

    def taken_away(self) -> list[float]:
        """When each pile that is no longer on the table was last seen."""
        gone = (pile for pile in self.gone() if pile.stay.seen)
        return [pile.stay.last for pile in gone if self.latest(pile).left is not None]

    def latest(self, pile: Story) -> Stay:
        """Where a pile lies now, if it has been tidied or spread since its story was told."""
        stay = pile.stay
        for later in self._stays.all if stay.left is not None else ():
            near = math.dist(later.place, stay.place) < TIDIED
            alike = later.designs and set(later.designs) <= pile.shows
            if near and alike and later.first > stay.last and later.count <= sizes.LARGEST:
                stay = later
        return stay

    def settle(self) -> None:
        """Let every story stand as it is."""
        self._final = len(self.stories)
        self._stays.all = [stay for stay in self._stays.all if not self._told(stay)]

    def adopt(self, story: Story) -> None:
        """Take in a pile whose story comes from elsewhere."""
        self.settle()
        self.stories.append(story)
        self._final += 1
        if story.stay in self._stays.all:
            self._stays.all.remove(story.stay)

    def _told(self, stay: Stay) -> bool:
        return any(story.stay is stay for story in self.stories)

    def retell(self, now: float, until: float = math.inf) -> None:
        """Explain the stays that began before `until`."""
        del self.stories[self._final :]
        if until == math.inf:  # once the round is over, piles are spread or gathered
            self.squared = self._squared_up()
        for story in self.stories:
            story.weigh(self.squared)
        recent, self._recent = self._recent, {}
        for stay in self._stays.all.copy():
            if stay.first > until:
                break
            told = self._tell(stay, recent)
            unchecked = len(stay.readings) < 2 and now - stay.first < FIRST_WORD_S
            if unchecked and not (told and told.cost < FOUL and told.margin > OBVIOUS):
                break
            self.stories += [told] if told else []
            nameless = not told and stay.left is None and not stay.designs
            if now - stay.first > LAST_WORD_S and not nameless:
                self._stays.all.remove(stay)
                self._final = len(self.stories)
                for source in told.sources if told else ():
                    self._stays.forget(source.stay)
                if told and told.stays_flat:
                    for story in told.history():
                        story.stay.squared = story.stay.count == 1
                if not told and stay.left is not None:
                    self._stays.forget(stay)

    def _tell(self, stay: Stay, recent: dict[Stay, tuple[object, Story | None]]) -> Story | None:
        teller = self._teller(stay, self._stays.all)
        evidence = (
            stay.readings,
            stay.left,
            self.squared,
            [
                (p, p.size, p.stay.left, p.stay.takers, p.shows & teller.claimed)
                for p in teller.missing
            ],
        )
        if stay in recent and recent[stay][0] == evidence:
            told = recent[stay][1]
        elif _no_pile(told := teller.best()) or self._mid_steal(told):
            told = None
        self._recent[stay] = evidence, told
        return told

    def _mid_steal(self, story: Story) -> bool:
        """A glimpse of a pile with the thief's card on it, before it is dragged home."""
        stay, hands = story.stay, story.stay.visits_while_hidden
        if not story.lays or story.lays[-1].kind is not Kind.BUILD:
            return False
        brief = len(stay.readings) < ENOUGH_READINGS and stay.last - stay.first < FIRST_WORD_S
        rivals = hands and self._seats.edges[story.owner] not in hands
        return bool(brief and rivals and stay.count > story.sources[0].stay.count)

    def _teller(self, stay: Stay, others: Sequence[Stay]) -> Teller:
        piles = self.on_table()
        until = min(stay.first + LAST_WORD_S, math.inf if stay.left is None else stay.last)
        later = (
            other for other in others if stay.first <= other.first <= until and other is not stay
        )
        first = min((s.stay.first for s in self.stories if s.lays), default=stay.first)
        return Teller(
            self._seats,
            self._arms,
            stay,
            missing=[pile for pile in piles if pile.stay.last < stay.first],
            lying=[pile for pile in piles if pile.stay.last >= stay.first],
            claimed=frozenset(name for each in later for name in each.designs),
            squared=self.squared,
            opening=stay.first - first < OPENING_S,
            jitter=self._stays.jitter,
        )

    def otherwise(self, doubted: Story) -> "Piles":
        """The round as it reads if one story credited the wrong player."""
        other = copy(self)
        at = self.stories.index(doubted)
        other.stories, stays = self.stories[:at], [story.stay for story in self.stories]
        for story in self.stories[at:]:
            if story.lays or story.sources:
                but_not = doubted if story is doubted else None
                story = other._teller(story.stay, stays).best(but_not)
            other.stories.append(story)
        return other

    def _squared_up(self) -> bool:
        """Whether piles at this table show only their top card."""
        stays = [s.stay for s in self.stories if s.lays] + self._stays.all
        counts = [stay.count for stay in stays if stay.designs]
        lone = counts.count(1) + HABIT * (self._habit is True)
        return lone > SQUARED_SHARE * (len(counts) + HABIT * (self._habit is not None))

    def moves(self) -> list[Move]:
        """Every lay, in the order in which the cards landed."""
        moves = [
            move
            for pile in self.on_table()
            for move in self._recount(pile, pile.design, (0.0,) * (sizes.LARGEST + 1))
        ]
        return sorted(moves, key=lambda move: (move.lay.landed, move.story.stay.first, move.number))

    def _recount(self, story: Story, design: str, hindsight: Costs) -> Iterator[Move]:
        unknown = (0.0,) * (sizes.LARGEST + 1)
        said = [unknown] * len(story.sources)
        if story.lays:
            total = sizes.both(story.seen(self.squared), hindsight)
            said = list(sizes.shares(story.parts(), total))
            for number, lay in enumerate(story.lays):
                count = sizes.both(lay.count, said[len(story.sources) + number])
                yield Move(story, number, lay, design, sizes.levelled(count))
        for source, later in zip(story.sources, said, strict=False):
            yield from self._recount(source, design, sizes.levelled(later))


def _no_pile(story: Story) -> bool:
    """A heap being swept up, a card that is not of the deck, or a trick of the light."""
    stay = story.stay
    unexplained = set(stay.designs).difference(*(source.shows for source in story.sources))
    if len(unexplained) + bool(story.sources) >= JUMBLE or stay.count > sizes.LARGEST:
        return True
    if not stay.designs and (stay.left is not None or len(stay.readings) < ENOUGH_READINGS):
        return True
    glimpsed = stay.left is not None and not stay.replaced and stay.last - stay.first < FIRST_WORD_S
    return not story.sources and (story.design == UNKNOWN or (glimpsed and not stay.takers))
