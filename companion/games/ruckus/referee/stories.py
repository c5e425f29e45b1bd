"""Explains each new stay by the cheapest story: a set, a build, a nudge, a steal, or several."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from companion.engine.values import Span
from companion.games.ruckus.referee import sizes
from companion.games.ruckus.referee.seats import Seats
from companion.games.ruckus.referee.sizes import Costs
from companion.games.ruckus.referee.stays import BARELY_MOVED, UNMOVED, Stay
from companion.referee.arms import ArmHistory, Visit
from vision.labels import UNKNOWN
from vision.observation import Edge

NUDGE = 0.7  # the farthest that a pile goes without having been moved on purpose
GLIMPSE_S = 0.2  # a hand seen on a place for this long has probably been there
TIDY_S = 2.0  # a pile that is touched again this soon after a play is probably being squared up
LONGEST_DRAG_S = 3.5
FETCH_S, LINGER_S, LOOK_BACK_S = 2.0, 1.5, 7.0

# What each part of a story costs.
PLAY, FOUL = 2.0, 5.5
UNSEEN_HAND, NO_HANDS, WRONG_EDGE = 4.5, 3.5, 1.0
MOVED_OWN, STOLEN_IN_PLACE, STOLEN_ON, STOLEN_UNSEEN = 4.0, 5.0, 2.5, 5.0
STILL_HIDDEN, VANISHED, KEPT_APART, NOT_UNDERSTOOD = 1.5, 11.0, 3.0, 18.0
OTHER_DESIGN, TURNED_UP = 0.65, 0.1  # shares of that for a vanished pile: unlike this one, or found

# And each number of cards laid.
OPENING_SET = sizes.costs({1: FOUL, 2: 0, 3: 2, 4: 4.8, 5: 8, 6: 11})
LATER_SET = sizes.costs({1: FOUL, 2: 0, 3: 5.2, 4: 9, 5: 12, 6: 14})
STEAL = sizes.costs({0: FOUL, 1: 0, 2: FOUL, 3: FOUL + 3})
UNTOUCHED = sizes.costs({0: 0, 1: 6, 2: 10})
NUDGED = sizes.costs({0: 0, 1: 3, 2: 7})
BUILT = sizes.costs({0: 3, 1: 0, 2: 4.5, 3: 8})
HANDLED = sizes.costs({0: 0, 1: 2.3, 2: 5, 3: 8})


class Kind(Enum):
    SET = auto()
    BUILD = auto()  # or a nudge, which lays no card
    STEAL = auto()


@dataclass(frozen=True)
class Lay:
    kind: Kind
    player: int
    landed: float
    rested: float
    count: Costs
    odd: tuple[str, ...] = ()
    raced: float | None = None  # when this hand got to the pile, if a rival's was there too


@dataclass(eq=False)
class Story:
    """How a pile came to lie where it does. The first of its `sources` is the one played on."""

    stay: Stay
    owner: int
    design: str
    shows: frozenset[str]  # its design, and any wrong cards in it
    sources: tuple["Story", ...] = ()
    lays: tuple[Lay, ...] = ()
    cost: float = 0.0
    margin: float = math.inf  # over the best story that credits other players
    disputed: frozenset[int] = frozenset()  # the players whom only one of the two credits
    logged: int | None = None  # the log's name for a pile whose past is taken from the log
    known: Span | None = None  # and its size there
    astray_until: float = -math.inf  # people have changed it in the log, and may move it to match
    stray: bool = False  # it is no part of the game
    understood: bool = True
    size: Costs = field(default=sizes.NONE)  # by all that was seen up to the end of its stay

    def key(self, number: int) -> tuple[Stay, int]:
        """Names a lay in the log. Told with more lays or fewer, they are all written anew."""
        return self.stay, number - 2 * len(self.lays)

    def history(self) -> list["Story"]:
        return [self, *(each for source in self.sources for each in source.history())]

    def parts(self) -> tuple[Costs, ...]:
        """The numbers that add up to its size."""
        if self.known is not None or not self.understood or self.stray:
            return (sizes.within(self.known or Span(1, sizes.LARGEST), sizes.MISSED),)
        return (*(source.size for source in self.sources), *(lay.count for lay in self.lays))

    def seen(self, squared: bool) -> Costs:
        stay = self.stay
        squared = squared or not stay.seen or stay.squared or self.stays_flat
        return sizes.by_sight(stay.counts, squared, stay.room, stay.crowded)

    @property
    def stays_flat(self) -> bool:
        """A stolen pile that shows one card is squared up, whatever the rest of the table is."""
        stolen = any(lay.kind is Kind.STEAL for lay in self.lays)
        flat = stolen or any(source.stay.squared for source in self.sources)
        return flat and bool(self.sources) and self.stay.count == 1

    def weigh(self, squared: bool) -> float:
        """Work out its size. Returns how badly the numbers fit."""
        size = sizes.both(sizes.summed(self.parts()), self.seen(squared))
        self.size = sizes.levelled(size)
        return min(size)


@dataclass
class Teller:
    """The stories that could explain one stay, given the piles that could have gone into it."""

    seats: Seats
    arms: ArmHistory
    stay: Stay
    missing: Sequence[Story]  # piles that have not been seen since it began
    lying: Sequence[Story]  # the rest
    claimed: frozenset[str]  # designs that turned up elsewhere just afterwards
    squared: bool
    opening: bool
    jitter: float

    def __post_init__(self) -> None:
        self._designs = self.stay.designs

    def best(self, but_not: Story | None = None) -> Story:
        """The cheapest story; or the cheapest that credits other players than `but_not` does."""
        told = [story for player in self.seats.players for story in self._stories(player)]
        for story in told:
            story.cost += story.weigh(self.squared) + self._left_unexplained(story)
        told.sort(key=lambda story: story.cost)
        best = next(s for s in told if not but_not or _credits(s) != _credits(but_not))
        rival = next(story for story in told if _credits(story) != _credits(best))
        best.margin = abs(rival.cost - best.cost)
        best.disputed = frozenset(_players(best) ^ _players(rival)) or frozenset([best.owner])
        return best

    def _visit(self, visits: dict[Edge, Visit], player: int) -> Visit:
        return visits.get(self.seats.edges[player], Visit())

    def _unseen(self, visits: dict[Edge, Visit], player: int) -> float:
        seconds, perhaps, _ = self._visit(visits, player)
        surely, maybe = (UNSEEN_HAND * math.exp(-each / GLIMPSE_S) for each in (seconds, perhaps))
        return min(surely, maybe + WRONG_EDGE, UNSEEN_HAND if visits else NO_HANDS)

    def _when(self, visits: dict[Edge, Visit], player: int, earliest: float) -> float:
        came = self._visit(visits, player).came
        guess = self.stay.first - 1 if math.isnan(came) else came + GLIMPSE_S
        return round(min(self.stay.first, max(earliest, guess)), 2)

    def _rested(self, came: float) -> float:
        """A hand that stays long on a place may have been idling there first."""
        return round(max(came, min(came + 2 * LINGER_S, self.stay.first - LINGER_S)), 2)

    def _distance(self, pile: Story) -> float:
        return math.dist(pile.stay.place, self.stay.place)

    def _alike(self, pile: Story) -> bool:
        if not self._designs:
            return self._distance(pile) < NUDGE or pile.shows.isdisjoint(self.claimed)
        return pile.design == UNKNOWN or not pile.shows.union(pile.stay.votes).isdisjoint(
            self._designs
        )

    def _left_unexplained(self, story: Story) -> float:
        """A story must account for the piles that went with it."""
        cost = 0.0
        for pile in self.missing:
            if pile in story.sources:
                cost += STILL_HIDDEN * (pile.stay.left is None)
            elif pile.stay.left is not None and not pile.stray:
                handled = max(0, 1 - self._unseen(pile.stay.takers, story.owner) / NO_HANDS)
                if self._designs and self._alike(pile):
                    elsewhere = self._distance(pile) > NUDGE and pile.shows & self.claimed
                    cost += VANISHED * (max(TURNED_UP, handled / 2) if elsewhere else 1)
                elif pile.shows.isdisjoint(self.claimed):
                    cost += VANISHED * handled * OTHER_DESIGN
        for pile in (*self.missing, *self.lying):
            if (pile.owner, pile.design) == (story.owner, story.design) and not pile.stray:
                cost += KEPT_APART * (pile not in story.sources)
        return cost

    def _stories(self, player: int) -> Iterator[Story]:
        here = self._unseen(self.stay.visits_while_hidden, player)
        placed = self.seats.strangeness(player, self.stay.top)
        design = self._designs[0] if self._designs else UNKNOWN
        new = Story(self.stay, player, design, frozenset(self._designs))
        yield from self._sets(replace(new, cost=PLAY + here + placed))
        alike = [pile for pile in self.missing if self._alike(pile)]
        nearest = sorted((pile for pile in alike if not pile.stray), key=self._distance)[:1]
        yield replace(new, sources=tuple(nearest), understood=False, cost=NOT_UNDERSTOOD + placed)
        one_name = len(self._designs) == 1
        for pile in self.missing:
            # A wrong card on a squared pile hides what it was.
            covered = pile.stay.left is not None and pile.shows.isdisjoint(self.claimed)
            if not (pile in alike or (covered and pile.stay.takers and one_name)):
                continue
            odd = tuple(name for name in self._designs if name not in pile.shows)
            story = Story(self.stay, player, pile.design, pile.shows | set(odd), (pile,))
            # A card laid on a pile is on top. The slivers beneath are more easily misnamed.
            odd = odd[:1] if odd[:1] == (design,) else ()
            story.cost = FOUL * bool(odd) + (0 if self._designs else 1)
            if odd and not (pile.sources or pile.stay.named or pile.known):  # it was misread
                story.design, story.shows, odd = design, frozenset(self._designs), ()
            kept = story.design
            own = [p for p in alike if p.owner == player and p is not pile and p.design == kept]
            joined = [replace(story, sources=(pile, mine)) for mine in own if not mine.stray]
            if pile.stray:
                if pile.owner == player and self.stay.count <= pile.stay.count and not odd:
                    yield replace(story, stray=True, cost=min(self._distance(pile), PLAY + 1))
                continue
            yield from self._put_right(story, placed)
            for each in (story, *joined):
                if pile.owner == player:
                    yield self._tended(each, odd, here, placed)
                    back = self._when(self.stay.visits_while_hidden, player, pile.stay.last)
                    lay = Lay(Kind.STEAL, player, back, back, STEAL)
                    cost = each.cost + PLAY + here + placed
                    yield from self._stolen_on(replace(each, cost=cost), lay)
                else:
                    yield from self._steals(each, odd, here, placed)

    def _sets(self, story: Story) -> Iterator[Story]:
        player, count = story.owner, OPENING_SET if self.opening else LATER_SET
        t = self._when(self.stay.visits_while_hidden, player, -math.inf)
        lay = Lay(Kind.SET, player, t, self._rested(t), count, tuple(self._designs[1:2]))
        yield replace(story, lays=(lay,), cost=story.cost + FOUL * len(lay.odd))
        if self.stay.count < 3 or lay.odd:
            return
        # Or somebody else laid it, and it was stolen before it could be read.
        for stop in self.arms.path(self.seats.edges[player], t - FETCH_S, t - GLIMPSE_S):
            if math.dist(stop, self.stay.place) < 2 * NUDGE:
                continue
            visits = self.arms.visits(stop, t - LOOK_BACK_S, t)
            for victim in self.seats.players:
                if self.seats.edges[victim] in visits and victim != player:
                    laid = min(t - GLIMPSE_S, self._when(visits, victim, -math.inf))
                    lays = (
                        Lay(Kind.SET, victim, laid, laid, count),
                        Lay(Kind.STEAL, player, t, t, STEAL),
                    )
                    cost = story.cost + STOLEN_UNSEEN + self._unseen(visits, victim)
                    yield replace(story, lays=lays, cost=cost)

    def _put_right(self, story: Story, placed: float) -> Iterator[Story]:
        """No play: the table is made to match the log, or a foul is taken back."""
        pile = story.sources[0]
        far = self._distance(pile) > NUDGE
        if self.stay.first < pile.astray_until and story.owner == pile.owner:
            fits = pile.known is None or self.stay.count <= pile.known.most
            if fits or not far:
                still_astray = -math.inf if far else pile.astray_until
                cost = story.cost + far * placed
                yield replace(story, known=pile.known, astray_until=still_astray, cost=cost)
        elif pile.lays and pile.sources and pile.lays[-1].kind is Kind.STEAL and far:
            before = pile.sources[0]
            size = sizes.likeliest(before.size)
            wrong = pile.lays[-1].odd or sizes.likeliest(pile.size) != size + 1
            restored = self.stay.count <= size and set(self._designs) <= before.shows
            home = self._distance(before) < 2 * NUDGE
            if wrong and restored and home and story.owner == before.owner:
                yield replace(story, known=Span(size, size), cost=PLAY)

    def _tended(self, story: Story, odd: tuple[str, ...], here: float, placed: float) -> Story:
        pile = story.sources[0]
        far = self._distance(pile) > NUDGE
        count = NUDGED if far else self._handling(pile.stay)
        if self.squared and count is BUILT and pile.stay.last - pile.stay.first < TIDY_S:
            count = HANDLED if pile.lays and pile.lays[-1].kind is not Kind.BUILD else count
        here *= count is not UNTOUCHED
        fetched = self._unseen(pile.stay.takers, story.owner)
        cost = story.cost + (MOVED_OWN + fetched + here + placed if far else here / 2)
        t = self._when(self.stay.visits_while_hidden, story.owner, pile.stay.last)
        lay = Lay(Kind.BUILD, story.owner, t, self._rested(t), _at_least(count, len(odd)), odd)
        return replace(story, lays=(lay,), cost=cost + KEPT_APART * (len(story.sources) - 1))

    def _handling(self, before: Stay) -> Costs:
        """What the shift of a pile's top card says about a card having been added."""
        moved = self.stay.moved_from(before)
        if self.squared:
            if moved < 2 * self.jitter:
                return UNTOUCHED if moved < self.jitter else HANDLED
            return BUILT if moved < BARELY_MOVED else NUDGED
        if moved < UNMOVED:
            return UNTOUCHED
        cards = self.stay.readings[0].cards
        return (
            BUILT if any(card.moved_from(before.top) < UNMOVED / 2 for card in cards) else HANDLED
        )

    def _steals(
        self, story: Story, odd: tuple[str, ...], here: float, placed: float
    ) -> Iterator[Story]:
        pile, thief = story.sources[0], story.owner
        takers, since = pile.stay.takers, pile.stay.last
        rested = self._when(self.stay.visits_while_hidden, thief, since)
        landed = min(rested, self._when(takers, thief, since))
        if len(story.sources) > 1 and self._distance(story.sources[1]) < NUDGE:
            placed = 0.0
        cost = story.cost + PLAY + here + placed + STOLEN_IN_PLACE * (self._distance(pile) < NUDGE)
        rested = min(self._rested(rested), round(landed + LONGEST_DRAG_S, 2))
        lay = Lay(Kind.STEAL, thief, landed, rested, _at_least(STEAL, len(odd)), odd)
        yield replace(story, lays=(lay,), cost=cost + self._unseen(takers, thief))
        yield from self._stolen_on(replace(story, cost=cost), lay)

    def _stolen_on(self, story: Story, last: Lay) -> Iterator[Story]:
        """Somebody else got there first, and lost the pile before it could be read."""
        pile = story.sources[0]
        for first in self.seats.players:
            if (
                first not in (pile.owner, last.player)
                and self.seats.edges[first] in pile.stay.takers
            ):
                t = min(last.rested, self._when(pile.stay.takers, first, pile.stay.last))
                second = replace(last, landed=last.rested, raced=last.landed)
                lays = Lay(Kind.STEAL, first, t, t, STEAL), second
                cost = story.cost + STOLEN_ON + self._unseen(pile.stay.takers, first)
                yield replace(story, lays=lays, cost=cost)


def _at_least(count: Costs, least: int) -> Costs:
    return sizes.levelled((sizes.NEVER,) * least + count[least:]) if least else count


def _players(story: Story) -> set[int]:
    return {story.owner, *(lay.player for lay in story.lays)}


def _credits(story: Story) -> tuple[object, ...]:
    return story.owner, story.understood, [lay.player for lay in story.lays[:-1]]
