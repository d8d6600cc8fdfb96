from decimal import Decimal

import pytest

from scoring.rules import HouseRules
from scoring.seats import Seating
from tests.scoring.notation import refused


def test_the_defaults():
    assert HouseRules().as_dict() == {
        "target_marks": 12,
        "hand_limit": None,
        "false_bid": "rams",
        "auction_stop": "declarers",
        "stake_fixed": "0.00",
        "stake_per_ram": "0.00",
        "pack": 32,
    }


def test_each_layer_of_rules_overrides_those_before_it():
    rules = HouseRules.from_dict({"hand_limit": 8, "stake_fixed": "2.5"}, {"hand_limit": None}, {"pack": 36})
    assert rules == HouseRules(stake_fixed=Decimal("2.50"), pack=36)
    assert HouseRules.from_dict(rules.as_dict()) == rules


@pytest.mark.parametrize(
    ("name", "allowed", "impossible"),
    [
        ("target_marks", [1, 60], [0, 61]),
        ("hand_limit", [None, 1, 200], [0, 201]),
        ("false_bid", ["rams", "marks", "match"], ["cat"]),
        ("auction_stop", ["declarers", "at_61"], ["never"]),
        ("stake_fixed", ["0.00", "999.99"], ["-0.01", "-0", "0.005", "NaN", "Infinity"]),
        ("stake_per_ram", ["0.00", "0.01"], ["-1", "0.001", "NaN", "Infinity"]),
        ("pack", [32, 36], [24, 52]),
    ],
)
def test_the_values_of_each_house_rule(name, allowed, impossible):
    for value in allowed:
        assert HouseRules.from_dict({name: value}).as_dict()[name] == value
    for value in impossible:
        with refused(name, "invalid"):
            HouseRules.from_dict({name: value})


@pytest.mark.parametrize(("players", "side"), [((0, 2), "a"), ((2, 3), "b")])
def test_a_side_has_one_or_two_players(players, side):
    with refused(side, "invalid"):
        Seating(*players)
