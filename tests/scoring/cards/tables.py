"""Deals and games for the tests, and the rules of play written out a second time, plainly."""

from dataclasses import replace

from scoring.cards import Deal, Game, Record
from scoring.rules import HouseRules
from tests.scoring.notation import TABLES

EVERY_TABLE_AND_PACK = {
    f"{name}-{pack}": (seating, HouseRules(pack=pack))
    for name, seating in TABLES.items()
    for pack in (32, 36)
}


def cards_of(**held):
    return {seat: cards.split() for seat, cards in held.items()}


def record(deal, plays="", **rest):
    return Record(rest.pop("dealer", "b2"), deal, tuple(plays.replace("|", " ").split()), **rest)


def changed(original, index, card):
    return replace(original, plays=(*original.plays[:index], card, *original.plays[index + 1 :]))


def cut(original, count):
    return replace(original, plays=original.plays[:count])


# a1 shows the seven of hearts and holds the eight highest trumps.
SWEEP = cards_of(
    a1="QC QS QH 7H QD JC JS JH",
    b1="JD AH 7C AC TC KC 9C 8C",
    a2="TH KH 7S AS TS KS 9S 8S",
    b2="9H 8H 7D AD TD KD 9D 8D",
)
SWEEP_PLAYS = (
    "QC JD TH 9H | 7H AH KH 8H | QS 7C 7S 7D | QH AC AS AD | "
    "QD TC TS TD | JC KC KS KD | JS 9C 9S 9D | JH 8C 8S 8D"
)

# No seven is shown. a1 holds the example of a bid of seven, in spades.
AUCTION = cards_of(
    a1="7S QC QH JC JD 7H TS KS",
    b1="QS AS 7C AC TC KC 9C 8C",
    a2="QD JS AH TH KH 9H 8H 9S",
    b2="JH 8S 7D AD TD KD 9D 8D",
)
# In spades a1 takes them all, and has 18, 21, 49, 81, 95 and 105 points after each.
AUCTION_PLAYS = "QC AS JS JH | 7S QS 9S 8S | QH AC QD AD | JC TC TH TD | JD KC KH KD | TS 9C 9H 9D"


def begun(deal, random):
    """A game with its knock, or its auction, made at random."""
    game = Game(deal)
    if deal.sevens and random.random() < 0.3:
        game.knock(random.choice(["knock", "counter"]))
    while game.phase == "auction":
        game.call(random.choice(["pass", *[call for call in game.legal_calls() if call in (1, 2, 3)]]))
    if game.phase == "trumps":
        game.name_trumps(random.choice("CSHD"))
    return game


def random_game(random, seating, rules):
    """Played to the last card."""
    game = begun(Deal.shuffled(random, seating, random.choice(seating.seats), rules), random)
    while legal := game.legal_cards():
        game.play(random.choice(legal))
    return game


def trumps_in(suit):
    return f"QC 7{suit} QS QH QD JC JS JH JD A{suit} T{suit} K{suit} 9{suit} 8{suit} 6{suit}".split()


def plain_replay(played):
    """For each card of a record: the seat, what it held, what it could play, and who took the trick."""
    seats, size = list(played.seating.seats), played.rules.pack // 4
    order = [seats[(seats.index(played.dealer) + n + 1) % len(seats)] for n in range(len(seats))]
    batches = []
    for start in range(0, len(played.deal["a1"]), size):
        held = {seat: list(played.deal[seat][start : start + size]) for seat in seats}
        sevens = [(seat, held[seat][n][1]) for n in (3, 7) for seat in order if held[seat][n][0] == "7"]
        batches.append((held, sevens))
    if not batches[0][1]:
        batches.reverse()
    leader, suit = batches[0][1][-1] if batches[0][1] else (_highest_bidder(played, order), played.trump)
    plays, steps = list(played.plays), []
    for held, sevens in batches if plays else []:
        suit = sevens[-1][1] if sevens else suit
        trumps = trumps_in(suit)
        for _ in range(size):
            turns = [seats[(seats.index(leader) + n) % len(seats)] for n in range(len(seats))]
            trick, choices = [], []
            for seat in turns:
                if seat == played.seating.dummy:
                    due = held[seat][:1]
                elif len(steps) < 2 * len(seats) or (trick and trick[0] in trumps):
                    due = [card for card in held[seat] if card in trumps]
                else:
                    due = [c for c in held[seat] if trick and c not in trumps and c[1] == trick[0][1]]
                choices.append((seat, list(held[seat]), due or list(held[seat])))
                trick.append(plays.pop(0))
                held[seat].remove(trick[-1])
            ladder = trumps + [rank + trick[0][1] for rank in "ATK9876"]
            leader = turns[trick.index(next(card for card in ladder if card in trick))]
            steps += [(*choice, leader) for choice in choices]
    return steps


def _highest_bidder(played, order):
    callers, bidder, at = [seat for seat in order if seat != played.seating.dummy], None, 0
    for call in played.calls:
        at %= len(callers)
        if call == "pass":
            del callers[at]
        else:
            bidder, at = callers[at], at + 1
    return bidder
