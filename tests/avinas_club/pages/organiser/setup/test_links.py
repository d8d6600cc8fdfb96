"""The first account, invitations and forgotten passwords."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from players.models import Club, Link, Membership, User
from players.operations import links
from players.operations.accounts import server_is_fresh
from players.operations.clubs import create_club
from players.operations.links import link_path, owner_link
from players.operations.members import set_role
from players.operations.tokens import issue_user_token
from tests.avinas_club.pages.organiser.setup.visits import (
    CLUB,
    NEW,
    account,
    can_sign_in,
    link_in,
    made_link,
    successes,
)
from tests.cast import PASSWORD, Api, Cast

pytestmark = pytest.mark.django_db
PEOPLE = "/c/club/manage/people/"


def printed_at_start():
    return link_path(owner_link()) if server_is_fresh() else ""


def command(*args):
    call_command(*args, stdout=(out := StringIO()))
    return out.getvalue()


def page_of(user):
    return f"{PEOPLE}{user.memberships.get(club__slug='club').id}/"


def test_a_fresh_server_prints_one_link_that_works_once(client):
    assert "This server is new" in client.get("/").text
    link = link_in(printed_at_start())
    assert link not in client.get("/").text
    assert link_in(printed_at_start()) == link
    assert client.post(link, CLUB | account("Ona")).url == "/c/sesupes-avinai/manage/"
    assert Membership.objects.filter(user__username="ona", user__is_superuser=True, role="organiser").exists()
    assert not Club.objects.get().public
    assert Client().post(link, CLUB | account("jonas")).status_code == 404
    assert printed_at_start() == ""


def test_the_demo_account_does_not_count_and_does_not_become_the_owner(client):
    create_club("demo", "Demo")
    client.force_login(User.objects.create_user("demo"))
    assert (
        client.post(link_in(printed_at_start()), CLUB | {"name": "Demo"} | account()).url
        == "/c/demo-2/manage/"
    )
    assert User.objects.get(is_superuser=True).username == "ona"


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"again": "other words"}, "again"),
        (account(password="short"), "password"),
        (account(password="password123"), "password"),
        (account(password="4815162342108"), "password"),
        (account("aldona.petraite", "aldonapetraite"), "password"),
        (account("two words"), "username"),
        (account("\0"), "username"),
        ({"slug": "ąžuolas/"}, "slug"),
        ({"time_zone": "Mars/Olympus"}, "time_zone"),
        ({"name": "\u200b"}, "name"),
    ],
)
def test_a_refused_form_names_the_field_and_keeps_the_link(client, wrong, field):
    link = link_in(printed_at_start())
    response = client.post(link, CLUB | account() | wrong)
    assert (response.status_code, list(response.context["form"].errors)) == (400, [field])
    assert not User.objects.exists()
    assert not Club.objects.exists()
    assert client.get(link).status_code == 200


def test_the_owner_adds_clubs_and_enters_only_those_with_no_organiser(client, cast):
    command("create_club", "bare", "--name", "Bare")
    organiser = cast.browser()
    client.post(link_in(command("invite", "--owner")), account())
    assert [club.slug for club in client.get("/").context["unorganised"]] == ["bare"]
    assert organiser.post("/clubs/bare/adopt/").status_code == 403
    assert organiser.post("/clubs/new/", CLUB).status_code == 403
    assert client.post("/clubs/club/adopt/").status_code == 403
    assert client.get("/c/club/manage/").status_code == 404
    assert client.post("/clubs/bare/adopt/", follow=True).status_code == 200
    assert "Another club has this address" in client.post("/clubs/new/", CLUB | {"slug": "Bare"}).text
    assert client.post("/clubs/new/", CLUB | {"name": "Клуб"}).url == "/c/club-2/manage/"


def test_a_command_invites_an_organiser(client, cast):
    assert client.post(link_in(command("invite", "--club", "club")), account()).url == "/c/club/manage/"
    assert client.get(PEOPLE).status_code == 200


def test_an_invitation_survives_previews_and_its_maker_but_admits_one_person(client, cast):
    organiser = cast.browser()
    link = made_link(organiser, PEOPLE, {"role": "scorer"})
    assert Client().get(link).status_code == 200
    organiser.post(link)
    assert "Someone already signs in" in client.post(link, account("CLUB-organiser")).text
    assert client.post(link, account()).status_code == 302
    assert Client().post(link, account("jonas")).status_code == 404
    roles = dict(Membership.objects.values_list("user__username", "role"))
    assert roles == {"club-organiser": "organiser", "ona": "scorer"}


def test_an_existing_account_accepts_unless_it_is_someone_elses(cast):
    link = made_link(cast.browser(), PEOPLE, {"role": "organiser"})
    other = Cast("other")
    assert "Create your account" in other.browser("viewer").post(link, {"sign_out": ""}, follow=True).text
    assert other.browser("scorer").post(link, follow=True).context["request"].may_organise


def test_expired_altered_and_revoked_links_are_dead(client, cast):
    organiser = cast.browser()
    link = made_link(organiser, PEOPLE, {"role": "viewer"})
    for wrong in (link[:-2] + "/", link[:-9] + "0" * 8 + "/", "/link/%00ž/"):
        assert client.get(wrong).status_code == 404
    organiser.post(f"{PEOPLE}links/{Link.objects.get().id}/cancel/")
    assert client.get(link).status_code == 404
    link = made_link(organiser, PEOPLE, {"role": "viewer"})
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(link, account()).status_code == 404


def test_a_removed_organiser_has_no_link_to_come_back_by(client, cast):
    first = cast.browser()
    client.post(made_link(first, PEOPLE, {"role": "organiser"}), account())
    kept = made_link(client, PEOPLE, {"role": "organiser"})
    assert client.get(first.post(PEOPLE, {"role": "organiser"}).url).status_code == 404
    first.post(page_of(User.objects.get(username="ona")) + "remove/")
    assert client.post(kept).status_code == 404
    assert client.get(PEOPLE).status_code == 404


def test_the_last_organiser_stays(cast):
    organiser, scorer = cast.browser(), cast.user("scorer")
    me = page_of(User.objects.get(username="club-organiser"))
    assert "A club needs an organiser" in organiser.post(me, {"role": "scorer"}).text
    assert "A club needs an organiser" in organiser.post(f"{me}remove/", {"back": me}, follow=True).text
    organiser.post(page_of(scorer), {"role": "organiser"})
    assert organiser.post(f"{me}remove/").url == "/"
    assert [member.user for member in cast.club.memberships.all()] == [scorer]


def test_a_password_link_ends_the_old_password_its_sessions_and_its_tokens(client, cast):
    organiser, old_browser = cast.browser(), cast.browser("scorer")
    scorer = User.objects.get(username="club-scorer")
    app = Api(issue_user_token(scorer)[1])
    earlier, link = (made_link(organiser, page_of(scorer) + "password/") for _ in range(2))
    assert client.get(earlier).status_code == 404
    assert client.post(link, account(password="short")).status_code == 400
    assert can_sign_in("club-scorer", PASSWORD)
    assert client.post(link, account(), follow=True).context["user"] == scorer
    assert (can_sign_in("club-scorer", PASSWORD), can_sign_in("club-scorer", NEW)) == (False, True)
    assert old_browser.get("/account/").status_code == 302
    app.get("me/", status=401)
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("reach", ["viewer", "scorer", "organiser", "owner"])
def test_an_account_that_reaches_another_club_cannot_be_taken_over(client, cast, reach):
    organiser, user = cast.browser(), cast.user("scorer")
    made_before = made_link(organiser, page_of(user) + "password/")
    other = Cast("other").club
    if reach == "owner":
        User.objects.filter(pk=user.pk).update(is_superuser=True)
    else:
        other.memberships.create(user=user, role=reach)
    assert client.post(made_before, account()).status_code == 404
    assert organiser.post(page_of(user) + "password/").status_code == 403
    assert "avinas reset_password club-scorer" in organiser.get(page_of(user)).text
    other.memberships.create(user=User.objects.get(username="club-organiser"), role="organiser")
    assert organiser.post(page_of(user) + "password/").status_code == 302


def test_an_unattended_browser_cannot_reset_its_own_password(cast):
    assert cast.browser().post(page_of(User.objects.get()) + "password/").status_code == 403


def test_a_command_helps_the_last_organiser(client, cast):
    cast.user()
    with pytest.raises(CommandError, match="such as: club-organiser"):
        command("reset_password")
    client.post(link_in(command("reset_password", "Club-Organiser")), account())
    assert can_sign_in("club-organiser", NEW)


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_races_admit_one_person_and_leave_one_organiser(cast):
    link = links.invite(cast.club, "organiser")
    assert successes(lambda name: links.join_as_new(link, name, NEW), list("abcdef")) == 1
    assert User.objects.count() == 1
    for name in "uvwxyz":
        cast.club.memberships.create(user=User.objects.create_user(name), role="organiser")
    assert successes(lambda member: set_role(member, None), list(cast.club.memberships.all())) == 6
    assert cast.club.memberships.count() == 1
