"""A simple computer player. It looks only at its own cards and at those already played."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from scoring.cards.auction import PASS, Call
from scoring.cards.deal import Deal
from scoring.cards.game import Game
from scoring.cards.pack import PACKS, POINTS, RANKINGS, TRUMPS, Card, Ranking
from scoring.cards.record import Record
from scoring.hands import LEAST_POINTS, POINTS_TO_WIN, SUITS, Hand, Suit
from scoring.rules import STANDARD_RULES, HouseRules
from scoring.seats import FOUR_PLAYERS, Seat, Seating, other, side_of
from scoring.sheet import score

# Towards the strength of a hand a trump counts 1, one of the top five 2, and a plain ace a half.
TOP_TRUMPS = 5
STRENGTH_TO_BID = 6.5
# Even a careless player seldom knocks by mistake.
RASH_KNOCKS = 0.01


@dataclass(frozen=True, slots=True)
class ComputerPlayer:
    """With the chance `error_rate` it chooses at random in place of its best; it never breaks a rule."""

    error_rate: float = 0.1

    def __post_init__(self) -> None:
        if not 0 <= self.error_rate <= 1:
            raise ValueError(f"error_rate must be from 0 to 1, not {self.error_rate}")

    def choose_call(self, game: Game, random: Random) -> Call:
        ranking, held = RANKINGS[self.choose_trumps(game)], game.held[game.turn]
        trumps = len(ranking.of_suit(TRUMPS, held))
        if random.random() < self.error_rate:
            wants_to_declare = random.random() < 0.5
        else:
            wants_to_declare = _strength(held, ranking) >= STRENGTH_TO_BID
        return trumps if wants_to_declare and trumps > game.auction.bid else PASS

    def choose_trumps(self, game: Game) -> Suit:
        """Its longest suit, so that its bid is never false."""
        held = game.held[game.turn]
        return max(
            SUITS, key=lambda s: (len(RANKINGS[s].of_suit(TRUMPS, held)), _strength(held, RANKINGS[s]))
        )

    def knocks(self, game: Game, seat: Seat, random: Random) -> bool:
        """Whether `seat` knocks or, once the declarers have, counter-knocks."""
        if random.random() < self.error_rate * RASH_KNOCKS:
            return True
        held, ranking = game.held[seat], game.ranking
        trumps = ranking.of_suit(TRUMPS, held)
        if game.knocked == "knock":
            return "QC" in held or len(trumps) >= 4
        losers = [card for card in held if card not in trumps and card[0] != "A"]
        return "QC" in held and len(losers) <= (1 if "QS" in held else 0)

    def choose_card(self, game: Game, random: Random) -> Card:
        legal = game.legal_cards()
        if len(legal) == 1 or random.random() < self.error_rate:
            return random.choice(legal)
        return _follow(game, legal) if game.table else _lead(game, legal)


def _strength(held: list[Card], ranking: Ranking) -> float:
    top = len(PACKS[36]) - TOP_TRUMPS
    trumps = ranking.of_suit(TRUMPS, held)
    aces = sum(card[0] == "A" and card not in trumps for card in held)
    return len(trumps) + sum(ranking.strength[card] >= top for card in trumps) + aces / 2


def _is_highest_left(card: Card, game: Game) -> bool:
    """Whether every higher card of its suit has been played or is in the player's own hand."""
    ranking, held = game.ranking, game.held[game.turn]
    return all(higher in held or higher in game.plays for higher in _HIGHER[ranking.trump][card])


_HIGHER = {
    trump: {
        card: [that for that in ranking.of_suit(ranking.suit[card], PACKS[36]) if ranking.beats(that, card)]
        for card in PACKS[36]
    }
    for trump, ranking in RANKINGS.items()
}


def _cheapest(cards: list[Card], ranking: Ranking) -> Card:
    # A queen or a jack holds few points, but may yet take a trick.
    return min(cards, key=lambda c: (POINTS[c] + 5 * (ranking.suit[c] == TRUMPS), ranking.strength[c]))


def _lead(game: Game, legal: list[Card]) -> Card:
    masters = [card for card in legal if _is_highest_left(card, game)]
    return game.ranking.in_order(masters)[0] if masters else _cheapest(legal, game.ranking)


def _follow(game: Game, legal: list[Card]) -> Card:
    ranking, table = game.ranking, game.table
    best, plays_last = ranking.best(table), len(table) == len(game.held) - 1
    partner_leads = len(table) - table.index(best) == 2
    if partner_leads and (plays_last or _is_highest_left(best, game)):
        return max(legal, key=lambda card: (POINTS[card] >= 10, -ranking.strength[card]))
    winners = ranking.in_order(card for card in legal if ranking.beats(card, best))
    if not plays_last and ranking.suit[table[0]] == TRUMPS:
        # An ace or a ten of trumps would only feed whoever overtakes it.
        winners = [card for card in winners if _is_highest_left(card, game)] or [
            card for card in winners if POINTS[card] < 10
        ]
    return winners[-1] if winners else _cheapest(legal, ranking)


def _settled(game: Game, declarer: Seat) -> bool:
    """Whether playing on can gain the declarers nothing."""
    if not game.can_stop:
        return False
    side = side_of(declarer)
    taken, lost = game.points.of(side), game.points.of(other(side))
    saved_the_margin = lost >= POINTS_TO_WIN and taken >= LEAST_POINTS["normal"]
    return game.knocked != "none" or taken >= POINTS_TO_WIN or saved_the_margin


def play_hand(deal: Deal, random: Random, players: Mapping[Seat, ComputerPlayer] | None = None) -> Game:
    """Plays `deal` to its end. A seat that `players` leaves out gets a `ComputerPlayer()`."""
    game = Game(deal)
    at = {seat: (players or {}).get(seat, ComputerPlayer()) for seat in deal.order}
    while game.phase == "auction":
        game.call(at[game.turn].choose_call(game, random))
    if game.declarer is None:
        return game
    if game.phase == "trumps":
        game.name_trumps(at[game.turn].choose_trumps(game))
    else:
        declarers = side_of(game.declarer)
        people = [seat for seat in deal.order if seat != deal.seating.dummy]
        if any(at[seat].knocks(game, seat, random) for seat in people if side_of(seat) == declarers):
            game.knock()
            if any(at[seat].knocks(game, seat, random) for seat in people if side_of(seat) != declarers):
                game.knock("counter")
    while game.phase == "play" and (game.table or not _settled(game, game.declarer)):
        game.play(at[game.turn].choose_card(game, random))
    return game


def play_match(
    random: Random,
    seating: Seating = FOUR_PLAYERS,
    dealer: Seat = "a1",
    rules: HouseRules = STANDARD_RULES,
    players: Mapping[Seat, ComputerPlayer] | None = None,
) -> list[tuple[Hand, Record]]:
    """Every hand of one whole match, as it goes on the sheet and card by card."""
    played: list[tuple[Hand, Record]] = []
    next_dealer: Seat | None = dealer
    while next_dealer:
        game = play_hand(Deal.shuffled(random, seating, next_dealer, rules), random, players)
        played.append((game.hand(), Record.of(game)))
        next_dealer = score((hand for hand, _ in played), seating, dealer, rules).next_dealer
    return played
