import re
from urllib.parse import urlsplit
from uuid import uuid4

from django.test import Client

from avinas_club.pages.addresses import Address
from games.keys import code_of, path_of
from leagues.operations.adjustments import adjust
from players.changes import SYSTEM
from players.operations.clubs import change_club
from players.operations.people import change_player, rename_pair
from tests.avinas_club.pages.public.hall import ORGANISER, Hall, publish_standings, source, text, words
from tests.cast import CAT_FOR_B, Cast

SECRETS = ("77.31", "a private ruling", "a private dispute", "a private reason")


def test_stakes_notes_and_keys_never_reach_the_public(cast):
    cast.club = change_club(SYSTEM, cast.club, rules={"stake_fixed": "77.31"}, require_confirmation=True)
    hall = Hall(cast, 6)
    ruled, disputed, waiting = hall.draw()
    cast.organiser.put(f"matches/{ruled.id}/ruling/", {"kind": "award", "side": "a", "note": SECRETS[1]})
    for hand in CAT_FOR_B:
        hall.hand(disputed, hand)
    cast.scorer.post(f"matches/{disputed.id}/dispute/", {"side": "b", "winner": "a", "note": SECRETS[2]}, 200)
    adjust(ORGANISER, hall.event, 1, SECRETS[3], pair=hall.entrants[0])
    publish_standings()
    pages = [*hall.pages(), f"{hall.home}matches/{disputed.id}/", f"{hall.home}matches/{waiting.id}/print/"]
    keys = [Address(f"http://testserver{path_of(waiting)}").qr]

    def found_by(client):
        everything = "".join(source(page, client) for page in pages)
        assert not re.search("|".join(["av[km]_", *map(code_of, hall.tables)]), everything)
        return [secret for secret in (*SECRETS, *keys) if secret in everything]

    # Members go first, so that whatever is kept from their visit would show.
    assert found_by(cast.browser("organiser")) == [*SECRETS, *keys]
    assert found_by(cast.browser("scorer")) == list(SECRETS)
    assert found_by(Cast("other").browser()) == []
    assert found_by(Client()) == []


def test_a_private_club_shows_nothing_even_to_one_who_had_the_page(hall, client):
    hall.draw()
    tags = {page: client.get(page).get("ETag", "") for page in hall.pages()}
    change_club(SYSTEM, hall.club, public=False)
    stranger, viewer = Cast("other").browser(), hall.cast.browser("viewer")
    for page, tag in tags.items():
        embedded = "/embed/" in page
        assert client.get(page, headers={"If-None-Match": tag}).status_code == (404 if embedded else 302)
        assert stranger.get(page).status_code == 404
        assert viewer.get(page).status_code == (404 if embedded else 200)


def test_another_clubs_things_are_not_found_under_this_one(hall):
    match = hall.draw()[0]
    Cast("other", public=True)
    ids = {
        "player": hall.players[0],
        "pair": match.pair_a_id,
        "season": hall.season.id,
        "event": hall.event.id,
    }
    pages = [page for page in hall.pages() if re.search(r"[0-9a-f]{12}", page)]
    for page in pages + [f"{hall.home}matches/?{name}={id}" for name, id in ids.items()]:
        source(page.replace("/c/club/", "/c/other/"), status=404)


def test_names_stay_text_and_an_old_name_is_gone_at_once(hall):
    match = hall.draw()[0]
    hall.play([match])
    old = match.a1.name
    assert any(old in source(page) for page in hall.pages())
    change_player(SYSTEM, match.a1, name="<b>%(x)s{{ y }}")
    rename_pair(SYSTEM, match.pair_b, '"><script>%s')
    publish_standings()
    pages = [
        source(page + "?&"["?" in page] + by) for page in hall.pages() for by in ("by=pairs", "by=players")
    ]
    assert not any(old in page or "<b>" in page or "<script>" in page for page in pages)
    assert sum("<b>%(x)s{{ y }}" in words(page) for page in pages) > 10


def test_a_mangled_address_never_fails_a_page(hall):
    hall.draw()
    organiser, names = (
        hall.cast.browser(),
        ("by", "page", "round", "show", "seconds", "limit", "language", "table"),
    )
    for value in ("%00", "-1", "9" * 5000):
        query = "&".join(f"{name}={value}" for name in names)
        for page in [*hall.live_pages(), f"{hall.home}manage/embed/"]:
            source(f"{urlsplit(page).path}?{query}", organiser)
    for value in ("x", "%00", uuid4()):
        for page in ("matches/?player=", "matches/?event=", "embed/standings/?season="):
            source(f"{hall.home}{page}{value}", status=404)
    for number in (0, 2, 10**30):
        source(f"{hall.page}rounds/{number}/sheets/", status=404)


def test_only_the_embedded_table_may_be_framed_and_it_is_the_same_for_everyone(hall, client):
    hall.play()
    for page in hall.pages():
        response = client.get(page)
        may_be_framed = (
            "X-Frame-Options" not in response and "frame-ancestors" not in response["Content-Security-Policy"]
        )
        assert may_be_framed == ("/embed/" in page)
    embedded = f"{hall.home}embed/standings/?season=current&limit=3&language=lt"
    response = hall.cast.browser().get(embedded)
    assert (response.text, dict(response.cookies)) == (source(embedded), {})
    assert response.text.count('<tr id="row-') == 3
    assert "Winter" in text(embedded)
    assert "Taškai" in text(embedded)
    missing = client.get("/c/nowhere/embed/standings/")
    assert (missing.status_code, missing.get("X-Frame-Options")) == (404, None)


def test_the_snippet_is_for_organisers_and_points_at_the_chosen_table(hall):
    page = f"{hall.home}manage/embed/?table=event%3D{hall.event.id}&by=players&limit=5"
    source(page, hall.cast.browser("scorer"), status=403)
    address = f"http://testserver/c/club/embed/standings/?event={hall.event.id}&amp;by=players&amp;limit=5"
    assert f'<iframe src="{address}&amp;language=en" title="Standings · Club"' in text(
        page, hall.cast.browser()
    )
