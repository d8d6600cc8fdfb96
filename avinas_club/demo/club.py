"""The demo club and its account."""

from itertools import chain, repeat
from random import Random
from uuid import UUID

from django.db import transaction
from django.utils.crypto import salted_hmac

from avinas_club.demo.play import Hall
from avinas_club.demo.season import DemoSeason
from games.keys import path_of
from games.operations.tables import add_table
from players.changes import SYSTEM
from players.models import Club, Membership, Role, User
from players.operations.accounts import DEMO
from players.operations.clubs import create_club
from players.operations.people import add_pair, add_player
from scoring.cards import ComputerPlayer

SLUG = USERNAME = DEMO
NAMES = [
    *("Ona", "Jonas", "Aldona", "Petras", "Birutė", "Vytautas", "Danutė", "Antanas"),
    *("Žibutė", "Česlovas", "Irena", "Šarūnas", "Elena", "Kazys", "Rūta", "Algirdas"),
    *("Gražina", "Stasys", "Milda", "Juozas", "Vida", "Rimas", "Eglė", "Bronius"),
]
PAIR_NAMES = ["Špicas", "Septynakės", "Du tūzai"]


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
    for number in range(1, 7):
        add_table(SYSTEM, club, f"Table {number}")
    chance = Random(1)

    def new_id() -> UUID:
        # Draws go by ids, so fixed ones give every demo the same season.
        return UUID(int=chance.getrandbits(128), version=4)

    players = [add_player(SYSTEM, club, name, id=new_id())[0].id for name in NAMES]
    partners = zip(players[::2], players[1::2], chain(PAIR_NAMES, repeat("")), strict=False)
    pairs = [add_pair(SYSTEM, club, [one, other], name, id=new_id())[0].id for one, other, name in partners]
    skill = {id: ComputerPlayer(chance.uniform(0, 0.5)) for id in players}
    DemoSeason(club, Hall(chance, skill), players, pairs).play()
    return club
