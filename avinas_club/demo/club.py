"""The demo club and its account."""

import random
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.callers import system
from games.keys import path_of
from games.operations.hands import Entry
from games.operations.matches import NewMatch, start_match
from games.operations.tables import add_table
from players.models import Club, Membership, Role, User
from players.operations.clubs import create_club
from players.operations.people import add_player
from scoring.cards import ComputerPlayer, play_match
from scoring.seats import SEATS

SLUG = "demo"
USERNAME = "demo"
NAMES = [
    *("Ona", "Jonas", "Aldona", "Petras", "Birutė", "Vytautas", "Danutė", "Antanas"),
    *("Žibutė", "Česlovas", "Irena", "Šarūnas", "Elena", "Kazys", "Rūta", "Algirdas"),
]


def ensure_demo(url: str) -> list[str]:
    """Builds the club unless it is there, and returns the lines that say how to look at it."""
    # Derived from this server's secret key: the same at every start, and known nowhere else.
    password = salted_hmac("avinas.demo", USERNAME, algorithm="sha256").hexdigest()[:12]
    club = Club.objects.filter(slug=SLUG).first() or _build(password)
    lines = [f"  Demo club    {url}/c/{SLUG}/ (its people and results are made up)"]
    user = User.objects.filter(username=USERNAME, memberships__club=club).first()
    if user and user.check_password(password):
        lines.append(f"  Sign in      {url}/sign-in/ as {USERNAME}, password {password}")
        lines += [f"  Score a hand {url}{path_of(table)}" for table in club.tables.order_by("created_at")[:1]]
    return lines


@transaction.atomic
def _build(password: str) -> Club:
    club = create_club(SLUG, "Demo club (made up)", public=True, language="en")
    if not User.objects.filter(username=USERNAME).exists():
        user = User.objects.create_user(USERNAME, password=password)
        Membership.objects.create(user=user, club=club, role=Role.ORGANISER)
    players = [add_player(club, name)[0].id for name in NAMES]
    for number in range(1, 5):
        add_table(club, f"Table {number}")
    chance = random.Random(1)
    skill = {id: ComputerPlayer(chance.uniform(0, 0.5)) for id in players}
    for day in range(20):
        a1, b1, a2, b2 = seated = chance.sample(players, 4)
        played = play_match(chance, players={seat: skill[id] for seat, id in zip(SEATS, seated, strict=True)})
        hands = [Entry(record.as_dict()) for _, record in played]
        when = timezone.now() - timedelta(days=20 - day)
        new = NewMatch({"a": [a1, a2], "b": [b1, b2]}, played_at=when, hands=hands)
        start_match(system("demo"), club, new)
    return club
