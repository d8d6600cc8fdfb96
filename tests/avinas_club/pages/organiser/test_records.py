import re
from html import unescape

import pytest

from records.importing.running import attend_to
from records.models import Import
from tests.browser import LAPTOP, check_page
from tests.cast import Cast, publish_all
from tests.leagues.nights import Night
from tests.records.clubs import contents, imported, season_of
from tests.records.files import ROWS, csv_file, meaning, read, upload, xlsx_file

MANAGE = "/c/club/manage/"


def sent(browser, url, **fields):
    """Posts, lets the worker work, and returns the page that the organiser is left on."""
    response = browser.post(url, fields)
    assert response.status_code == 302, response.text
    for id in Import.objects.values_list("id", flat=True):
        attend_to(id)
    return browser.get(response.url)


def test_only_this_clubs_organiser_reaches_the_pages(cast):
    job, (player, other, *_) = imported(cast, csv_file())["id"], cast.players
    own = [f"import/{job}/{end}" for end in ("", "undo/", "problems.xlsx")]
    ends = ("merge/", f"merge/?into={other}", "erase/", "data/", "data/all.json", "data/matches.xlsx")
    own += [f"players/{player}/{end}" for end in ends]
    organiser, scorer, stranger = cast.browser(), cast.browser("scorer"), Cast("other").browser()
    for path in [
        "import/",
        "import/results-lt.xlsx",
        "export/",
        "export/club.json",
        "export/?table=matches",
        *own,
    ]:
        assert [browser.get(MANAGE + path).status_code for browser in (organiser, scorer, stranger)] == [
            200,
            403,
            404,
        ]
    assert {stranger.get(f"/c/other/manage/{path}").status_code for path in own} == {404}
    assert stranger.post(f"/c/other/manage/import/{job}/confirm/").status_code == 404


@pytest.mark.parametrize(("language", "title"), [("en", "marks_a"), ("lt", "Raštai A")])
def test_a_filled_in_template_imports(cast, language, title):
    browser = cast.browser()
    template = browser.get(f"{MANAGE}import/results-{language}.csv").content
    assert title.encode() in template
    assert meaning(template + csv_file(ROWS, separator=";")) == meaning(csv_file())
    assert read(browser.get(f"{MANAGE}import/players-{language}.xlsx").content).errors == []


def test_a_refused_file_is_explained_on_the_form(cast):
    response = cast.browser().post(f"{MANAGE}import/", {"file": upload(b"\x89PNG")})
    assert (response.status_code, "This file is not a table" in response.text) == (400, True)


def test_bad_rows_are_listed_as_text_and_nothing_offers_to_import(cast):
    page = sent(cast.browser(), f"{MANAGE}import/", file=upload(b"date,a1,b1,winner\n<b>,Ona,Jonas,a"))
    assert re.search(r"Row 2, date\.\s*</strong>\s*“&lt;b&gt;” cannot be read as a date", page.text)
    assert "confirm/" not in page.text


def test_a_sheet_is_chosen_and_a_list_without_titles_keeps_its_first_name(cast):
    browser = cast.browser()
    page = sent(
        browser, f"{MANAGE}import/", file=upload(xlsx_file(before=[[["date", "a1", "b1", "winner"]]]))
    )
    assert sent(browser, page.wsgi_request.path, sheet="Lapas 2").context["job"].matches_created == 3
    page = sent(browser, f"{MANAGE}import/", file=upload(b"Ona 1\nOna 2\n"))
    page = sent(browser, page.wsgi_request.path, column_1="name", header_row=0)
    assert page.context["report"]["preview"]["names"] == ["Ona 1", "Ona 2"]


def test_a_stale_table_is_not_exported_as_if_it_were_fresh(cast):
    browser, url = cast.browser(), f"{MANAGE}export/?table=standings-pairs&format=csv"
    cast.match(result={"winner": "a"})
    assert "being worked out" in browser.get(url).text
    publish_all()
    assert "1;Jonas & Ona;1;1" in browser.get(url).text


def test_erasing_needs_the_tick_and_a_refused_merge_says_why(cast):
    browser, (ona, jonas, *_) = cast.browser(), cast.players
    cast.match()
    assert "sat in the same match" in browser.post(f"{MANAGE}players/{ona}/merge/?into={jonas}").text
    assert browser.post(f"{MANAGE}players/{ona}/erase/").status_code == 400
    assert "Erased player 1" in sent(browser, f"{MANAGE}players/{ona}/erase/", sure="on").text


@pytest.mark.once
def test_an_organiser_imports_an_untidy_file_merges_a_double_and_undoes_it(new_page, live_server, background):
    cast = Cast()
    cast.add_players("Rūta", "Jonas", "Jonas")
    page = new_page(viewport=LAPTOP)
    session = cast.browser().cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(f"{MANAGE}import/")
    check_page(page)
    data = "Žiemos rezultatai\nKada;A1;B1;Laimėjo\n01/02/2026;Ruta;Jonas;a\n".encode("cp1257")
    page.get_by_label("The file").set_input_files(
        {"name": "žiema.csv", "mimeType": "text/csv", "buffer": data}
    )
    page.get_by_role("button", name="Check the file").click()
    page.get_by_label("Kada").select_option("date")
    check_page(page)
    page.get_by_role("button", name="Check the file again").click()
    page.get_by_label("The day first").check()
    page.get_by_label("Jonas: no matches").first.check()
    page.get_by_role("button", name="Check the file again").click()
    page.get_by_role("cell", name="2026-02-01").wait_for()
    check_page(page)
    assert contents(cast) == (3, 0, 0)
    page.get_by_role("button", name="Import it").click()
    page.get_by_role("link", name="Merge them").click()
    check_page(page)
    page.get_by_role("button", name="Merge them").click()
    page.get_by_text("The two records are now one: Rūta.").wait_for()
    assert cast.club.matches.get().a1.name == "Rūta"
    page.goto(f"{MANAGE}import/")
    page.get_by_role("link", name="žiema.csv").click()
    page.get_by_role("link", name="Undo this import").click()
    page.get_by_role("button", name="Undo this import").click()
    page.get_by_text("The import is undone.").wait_for()
    assert contents(cast) == (3, 0, 0)


def test_replacing_is_the_first_choice_for_a_mended_file_and_keeps_the_season(cast):
    browser, season = cast.browser(), season_of(cast)
    old = imported(cast, csv_file().replace(b"2026-03-21", b"2025-03-21"), season=season.id)["id"]
    assert f"import/?season={season.id}" in browser.get(f"{MANAGE}import/{old}/").text
    assert f'value="{season.id}" selected' in browser.get(f"{MANAGE}import/?season={season.id}").text
    page = sent(browser, f"{MANAGE}import/", file=upload(csv_file()))
    assert (
        page.text.index("2025-03-21") < page.text.index("Replace that import") < page.text.index("Import it")
    )
    assert f'value="{season.id}" selected' in page.text
    assert (page.text.count("<mark>"), "<mark>2026-03-21</mark>" in page.text) == (1, True)
    page = sent(browser, f"{page.wsgi_request.path}confirm/", replaces=old, season=season.id)
    assert ("Rows changed" in page.text, "New matches" in page.text) == (True, False)
    assert (season.matches.count(), cast.club.matches.count()) == (3, 3)
    sent(browser, page.wsgi_request.path, action="move", season="")
    assert season.matches.count() == 0


def test_a_page_links_to_no_match_that_has_gone(cast):
    browser, first = cast.browser(), imported(cast, csv_file())["id"]
    second = imported(cast, csv_file().replace(b"3,12,0,2", b"4,12,0,2"))
    url, match = f"{MANAGE}import/{second['id']}/", second["warnings"][0]["match"]
    assert match in browser.get(url).text
    sent(browser, f"{MANAGE}import/{first}/undo/")
    assert match not in browser.get(url).text


def test_the_page_asks_what_a_file_is_then_its_columns_then_what_it_means(cast):
    browser, data = cast.browser(), b",Kada,P1,P2,P3,P4,Kiek\n1,2026-03-14,Ona,Ona,Ieva,Lina,5:12\n"
    page = sent(browser, f"{MANAGE}import/", file=upload(data))
    assert ("What does this file hold?" in page.text, "These were not found" in page.text) == (True, False)
    meanings = ("date", "winner1", "winner2", "loser1", "loser2", "score")
    columns = {f"column_{number}": it for number, it in enumerate(meanings, 2)} | {"header_row": 1}
    page = sent(browser, url := page.wsgi_request.path, kind="results", **columns)
    assert ("Did they play alone?" in page.text, "What does the score count?" in page.text) == (True, True)
    (match,) = sent(browser, url, alone="yes", score="marks", **columns).context["report"]["preview"][
        "matches"
    ]
    assert (match["names"]["a"], match["winner"], match["marks"]) == (["Ona"], "a", {"a": 5, "b": 12})


def test_the_organiser_ticks_the_texts_that_name_the_erased(cast):
    browser, url = cast.browser(), f"{MANAGE}players/{cast.players[1]}/erase/"
    for name in ("Jono taurė", "Jono Petraičio taurė"):
        cast.organiser.post(f"{cast.path}events/", {"name": name, "format": "swiss"})
    ticks = {text: id for id, text in browser.get(url).context["form"].fields["mentions"].choices}
    sent(browser, url, sure="on", mentions=[ticks["An event: Jono taurė"]])
    assert {event.name for event in cast.club.events.all()} == {"[…] taurė", "Jono Petraičio taurė"}
    assert "Jono Petraičio taurė" in browser.get(url).text


def test_the_download_under_fixtures_has_only_those(cast):
    browser = cast.browser()
    imported(cast, csv_file())
    Night(cast, "round_robin", 4).draw()
    link = re.search(r'href="([^"]+=csv)"', browser.get("/c/club/matches/?show=fixtures").text)[1]
    assert [line.split(";")[12] for line in browser.get(unescape(link)).text.splitlines()[1:]] == [
        "scheduled"
    ] * 2
