import random
from collections import Counter

from bots import RuckusBots, RumbleBots

from companion.games.rumble.rules.matchup import score_matchup
from companion.games.rumble.rules.melds import complete_hand


def test_fair_ruckus_matches_are_scored_exactly_and_never_flagged():
    rounds = 0
    for seed in range(1000):
        bots = RuckusBots(random.Random(seed), goal=75 if seed % 25 == 0 else 5)
        table, totals = bots.table, Counter()
        while not table.match.winners():
            truth = bots.play_round()
            assert (table.result.scores, table.result.sure) == (truth, True), seed
            assert table.held() == [str(hand.total()) for hand in bots.hands], seed
            totals.update(dict(enumerate(truth)))
            rounds += 1
        assert table.flags == [], seed
        assert table.match.winners() == [totals.most_common(1)[0][0]], seed
    assert rounds > 1100


def test_under_squared_piles_the_range_holds_the_truth_and_the_piles_asked_for_settle_it():
    sure = Counter()
    for seed in range(500):
        bots = RuckusBots(random.Random(seed), squared=True)
        table, truth = bots.table, bots.play_round()
        for seat, hand in enumerate(bots.hands if seed % 2 else ()):
            table.play("hand", seat, size=hand.total())
        ranges = zip(table.result.ranges, truth, strict=True)
        assert all(least <= score <= most for (least, most), score in ranges), seed
        piles, hands = table.now.to_count()
        assert table.result.sure == (not piles and not hands), seed
        sure[seed % 2, table.result.sure] += 1
        for pile in map(table.now.pile, piles):
            table.play(
                "pile", pile.owner, pile=pile.name, size=bots.piles[pile.owner][pile.design][1]
            )
        for seat in hands:
            table.play("hand", seat, size=bots.hands[seat].total())
        assert (table.result.scores, table.result.sure, table.flags) == (truth, True, []), seed
    # With the leftover hands known, counting alone settles most rounds, though not all.
    assert sure[1, True] > 5 * sure[1, False] > 0


def test_fair_games_of_rummy_rumble_keep_every_card_and_are_never_flagged():
    seen = Counter()
    for seed in range(500):
        bots = RumbleBots(random.Random(seed))
        table, setup = bots.table, bots.table.setup
        for turn in range(40):
            seat = bots.take_turn()
            assert table.now.cards == bots.cards, seed
            for known, truth in zip(table.now.hands, bots.hands, strict=True):
                assert len(known) == len(truth), seed
                assert set(known) - {"?"} <= set(truth), seed
            if turn % 3 == seed % 3 and len(bots.hands[seat]) >= setup.sizes[seat]:
                bots.try_to_end(seat)
            if table.result.over:
                break
        else:
            table.play("draw")
        assert table.flags == [], seed
        if table.result.outcome and setup.knocking:
            assert table.result.scores == score_matchup(bots.hands, seat, setup.sizes).scores, seed
        elif table.result.outcome:
            assert complete_hand(setup.sizes[seat], bots.hands[seat]), seed
        seen.update([setup.variation, table.result.outcome])
    variations = {"regular", "beginner", "advanced", "mixed", "solitaire", "knocking"}
    assert set(seen) >= variations | {"complete", "knock", "undercut", None}
