"""How names read on the pages."""

from avinas_club.pages.sheet.words import say
from players.changes import SYSTEM
from players.models import Pair, Player
from players.operations.people import rename_pair
from tests.avinas_club.pages.public.hall import Hall, text
from tests.cast import publish_all


def test_a_pair_is_called_the_same_on_every_page_and_keeps_a_name_of_its_own(cast):
    hall = Hall(cast, 3, "knockout")
    unnamed, named, other = (Pair.objects.get(pk=id) for id in hall.entrants)
    for pair, name in ((unnamed, ""), (named, "Salt & Pepper"), (other, "")):
        rename_pair(SYSTEM, pair, name)
    hall.play()
    hall.play()
    publish_all()
    paths = ("standings/?by=pairs", "ratings/?by=pairs", "ratings/records/", f"pairs/{unnamed.id}/")
    pages = [text(path) for path in (hall.page, f"{hall.page}print/", *(hall.home + path for path in paths))]
    assert [page for page in pages if "&" in page.replace("Salt & Pepper", "")] == []
    assert all("Name 01 and Name 02" in page and "Salt & Pepper" in page for page in pages[:4])
    assert "Name 01 ir Name 02" in text(f"{hall.home}standings/?by=pairs&lang=lt")
    assert "A bye counts as soon as its round is drawn." in pages[0]


def test_a_name_that_ends_in_a_full_stop_gets_no_second_one(cast):
    hall = Hall(cast, 2)
    Player.objects.update(name="Ona B.")
    hall.play()
    assert say("declared_by", names="Ona B.") == "Declared by Ona B."
    assert say("declared_by", names="Ona") == "Declared by Ona."
    page = cast.browser().get(f"{hall.home}manage/matches/{hall.matches[0].id}/").text
    assert "Left as rams: Ona B. and Ona B. Standing" in page
    assert "The match was set up: Ona B. and Ona B. against Ona B. and Ona B." in page
    assert "B.." not in page
