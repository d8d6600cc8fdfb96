"""The game itself, card by card: the deal, the play, a referee and a computer player."""

from scoring.cards.computer import ComputerPlayer, play_hand, play_match
from scoring.cards.deal import Deal
from scoring.cards.game import Game, Trick
from scoring.cards.record import Record, referee

__all__ = ["ComputerPlayer", "Deal", "Game", "Record", "Trick", "play_hand", "play_match", "referee"]
