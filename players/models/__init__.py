from players.models.accounts import Membership, Role, Token, User
from players.models.changes import Change, ChangeCounter
from players.models.clubs import Club
from players.models.links import Guesses, Link
from players.models.people import Pair, Player

__all__ = [
    "Change",
    "ChangeCounter",
    "Club",
    "Guesses",
    "Link",
    "Membership",
    "Pair",
    "Player",
    "Role",
    "Token",
    "User",
]
