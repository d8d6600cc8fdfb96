import pytest
from django.core.management import call_command

from avinas_club.demo.club import ensure_demo
from games.models import Event, Match
from games.queries import offered_match, tables_of
from leagues.formats.base import progress_of
from leagues.queries.brackets import bracket_document
from tests.cast import Api, publish_all


@pytest.mark.once
def test_the_demo_has_a_sound_season_and_a_night_in_progress(db):
    lines = ensure_demo("http://localhost")
    matches = Match.objects.count()
    assert (ensure_demo("http://localhost"), Match.objects.count()) == (lines, matches)
    publish_all()
    call_command("verify")

    assert set(Event.objects.values_list("format", flat=True)) == {
        "swiss",
        "mixer",
        "round_robin",
        "knockout",
    }
    assert bracket_document(progress_of(Event.objects.get(format="knockout")).bracket)["champion"]
    village_open = progress_of(Event.objects.get(groups=2))
    assert village_open.finished
    assert [place for place, _ in village_open.placings()][:5] == [1, 2, 3, 4, 5]
    assert [row["played"] for row in progress_of(Event.objects.get(boards=3)).table()] == [2] * 4
    tonight = Event.objects.get(format="swiss", closed=False)
    in_play = progress_of(tonight).open_matches
    assert [fixture.status for fixture in in_play] == ["playing"] * 3 + ["disputed"]
    assert offered_match(tables_of(tonight.club)[0]) == in_play[0].id
    table = Api().get(f"clubs/demo/standings/?season={tonight.season_id}")["results"]
    assert any(row["holds_cat"] for row in table)
