"""The browser and the server add up, draw and word every sheet alike."""

import json
from itertools import product
from random import Random

import pytest
from django.template import Context, Template
from django.utils import translation

from avinas_club.pages.sheet.words import say
from games.documents.sheets import penalties_document, sheet_document
from scoring.hands import Hand
from scoring.penalties import possible_hands
from scoring.rules import FALSE_BID_RULES, HouseRules
from scoring.seats import Seating
from scoring.sheet import score
from tests.browser import ROOT

pytestmark = pytest.mark.once

IN_THE_BROWSER = """async (sent) => {
  const { cases, values } = JSON.parse(sent);
  const folder = document.querySelector("script[type=module]").src.replace("main.js", "");
  const { replay } = await import(`${folder}sheet.js`);
  const { sheetView, handLine } = await import(`${folder}views/sheet.js`);
  const looks = (root) => [
    ...Array.from(root.querySelectorAll("p, strong, small"), (text) => text.textContent.trim()),
    ...Array.from(root.querySelectorAll("svg, path"), (shape) => shape.cloneNode().outerHTML),
  ];
  return JSON.stringify(cases.map(({ match, table, html }) => {
    const sheet = replay(match, values[table]);
    const drawn = document.createElement("div");
    drawn.append(sheetView(sheet), ...sheet.hands.map((hand) => handLine(sheet, hand)));
    const served = html && looks(new DOMParser().parseFromString(html, "text/html"));
    return { sheet, drawn: html && looks(drawn), served };
  }));
}"""
TOTALS = ("rams", "rams_struck", "marks", "next_dealer", "leader", "outcome")
LINE = ("number", "dealer", "counted", "penalty")
IN_WORDS = list(possible_hands())
DRAWN = Template("{% load sheets %}{% sheet match %}{% hand_list match %}")


def random_hand(random):
    side, points = random.choice("ab"), random.choice([0, 2, 30, 31, 59, 60, 61, 89, 90, 118, 120])
    return random.choice(
        [
            *random.sample(IN_WORDS, 4),
            Hand("sevens", f"{side}1", 2, **{random.choice(["declarer_points", "defender_points"]): points}),
            Hand("auction", side, declarer_points=points, defender_points=random.choice([0, 120 - points])),
        ]
    )


def random_match(random):
    seating = Seating(random.choice([1, 2]), random.choice([1, 2]))
    rules = {
        "target_marks": random.choice([3, 12, 12, 60]),
        "hand_limit": random.choice([None, None, 8]),
        "false_bid": random.choice(FALSE_BID_RULES),
        "stake_fixed": random.choice(["0.00", "1.15"]),
        "stake_per_ram": random.choice(["0.00", "0.07"]),
    }
    hands = [random_hand(random) for _ in range(random.randrange(40))]
    return hands, seating, random.choice(seating.seats), HouseRules.from_dict(rules), random.random() < 0.2


def published_matches():
    for sheet in json.loads((ROOT / "tests/scoring/published_sheets.json").read_text()):
        hands = [Hand(**hand) for hand in sheet["hands"]]
        rules = HouseRules.from_dict(sheet.get("rules", {}))
        yield hands, Seating(**sheet.get("players", {})), sheet.get("dealer", "a1"), rules, False


@pytest.mark.parametrize("language", ["en", "lt"])
def test_published_and_random_matches(new_phone, language):
    random = Random(language)
    matches = [*published_matches(), *(random_match(random) for _ in range(250))]
    cases, expected = [], []
    with translation.override(language):
        values = {
            f"{a}{b}{rule}": penalties_document(Seating(a, b), HouseRules(false_bid=rule))
            for a, b, rule in product((1, 2), (1, 2), FALSE_BID_RULES)
        }
        for hands, seating, dealer, rules, cut_short in matches:
            names = {"a": ["Ona", "<b>&"][: seating.a], "b": ["Rasa", "%(n)s $&"][: seating.b]}
            match = {"names": names, "dealer": dealer, "rules": rules.as_dict(), "cut_short": cut_short}
            expected.append(match | sheet_document(score(hands, seating, dealer, rules, cut_short=cut_short)))
            cases.append(
                {
                    "match": match | {"hands": [hand.as_dict() for hand in hands]},
                    "table": f"{seating.a}{seating.b}{rules.false_bid}",
                    "html": DRAWN.render(Context({"match": expected[-1]})) if len(cases) < 60 else None,
                }
            )
        counts = [say("rams", n=n) for n in range(130)]

    page = new_phone(f"/score/?lang={language}").page
    answers = json.loads(page.evaluate(IN_THE_BROWSER, json.dumps({"cases": cases, "values": values})))
    for answer, sheet in zip(answers, expected, strict=True):
        assert {name: answer["sheet"][name] for name in TOTALS} == {name: sheet[name] for name in TOTALS}
        for line, hand in zip(answer["sheet"]["hands"], sheet["hands"], strict=True):
            assert [line[name] for name in LINE] == [hand[name] for name in LINE]
        assert answer["drawn"] == answer["served"]
    reasons = {sheet["outcome"]["reason"] for sheet in expected if sheet["outcome"]}
    assert reasons == {"cat", "rams", "marks", "draw", "false_bid"}
    assert counts == page.evaluate("""async () => {
      const { say } = await import(document.querySelector("script[type=module]").src.replace("main", "words"));
      return Array.from({ length: 130 }, (_, n) => say("rams", { n }));
    }""")
