from players.models.accounts import Membership, Role, Token, User
from players.models.changes import Change, ChangeCounter
from players.models.clubs import Club
from players.models.links import Guesses, Link, ViewingLink
from players.models.people import Pair, Player
from players.models.webhooks import Delivery, Webhook

__all__ = [
    "Change",
    "ChangeCounter",
    "Club",
    "Delivery",
    "Guesses",
    "Link",
    "Membership",
    "Pair",
    "Player",
    "Role",
    "Token",
    "User",
    "ViewingLink",
    "Webhook",
]
