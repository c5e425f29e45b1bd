import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.cards import parse_card, parse_cards
from companion.engine.errors import Refusal
from companion.games.rumble.rules.deck import DECK, check_hands


@pytest.mark.parametrize(
    "typed",
    [
        "10H",
        "10h",
        "Th",
        "10♥",
        "10♥\ufe0f",
        "10❤\ufe0f",
        " 10 h ",
        "ten of hearts",
        "１０Ｈ",
        "10♡,",
    ],
)
def test_a_card_may_be_typed_in_many_ways(typed):
    assert parse_card(typed) == "10H"


@pytest.mark.parametrize("typed", ["wild", "JOKER", "Wild card", "jk", "*", "🃏"])
def test_a_wild_may_be_typed_in_many_ways(typed):
    assert parse_card(typed) == "JOKER"


@pytest.mark.parametrize(
    "typed",
    [
        "7S 8S AS QD",
        "\ufeff7s,8s,as,qd",
        "  7S ,, 8S;\tAS\r\nQD ",
        "7♠8♠A♠Q♦",
        "7s8sasqd",
        "['7S', '8S', 'AS', 'QD']",
        "7S-8S\u00a0ace of spades, Queen of Diamonds.",
    ],
)
def test_cards_may_be_separated_in_many_ways(typed):
    assert parse_cards(typed) == ["7S", "8S", "AS", "QD"]


@pytest.mark.parametrize("word", ["11H", "1S", "7X", "7", "HEARTS", "7H8", "QHX"])
def test_an_unknown_card_is_named(word):
    with pytest.raises(Refusal, match=f'"{word}" is not a card'):
        parse_cards(f"AS {word}, 2C")


def test_endless_text_is_refused():
    with pytest.raises(Refusal, match="too long"):
        parse_cards("AS " * 100_000)


@pytest.mark.parametrize(
    ("hands", "sentence"),
    [
        ([["7H", "7H"], []], "Ann has 7H twice"),
        ([["7H"], ["7H"]], "Ann and Bo both have 7H"),
        ([["JOKER", "JOKER"], ["JOKER"]], "3 wild cards"),
        ([[], ["?"]], "Bo has a card that could not be read"),
        ([["BACK"], []], '"BACK" is not a card'),
    ],
)
def test_hands_that_one_deck_cannot_make_are_refused(hands, sentence):
    with pytest.raises(Refusal, match=sentence):
        check_hands(hands, ["Ann", "Bo"])


@given(st.text() | st.text("0123456789AJQKTSHDC♥ ,wild"))
def test_any_text_gives_real_cards_or_a_sentence(text):
    try:
        assert set(parse_cards(text)) <= {*DECK, "?"}
    except Refusal as refusal:
        assert str(refusal).endswith(".")
