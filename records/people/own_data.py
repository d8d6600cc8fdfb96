"""All that a club keeps about one player."""

from collections.abc import Iterable
from typing import IO, Any

from django.db.models import Q
from django.utils import timezone

from common.documents import Document
from games.queries import sat_by
from leagues.models import Adjustment, Bye, Entrant, Publication, SignUp, StandIn, TeamMember
from leagues.queries.published import Published
from players.models import Player
from records.club_file.sections import ADJUSTMENTS, BYES, ENTRANTS, MATCHES, PAIRS, PLAYERS, SECTIONS
from records.club_file.writing import one_moment, rows_of, write_json
from records.references import of_player

FORMAT = "avinas-club-person"
VERSION = 1
SIGN_UP_FIELDS = ("id", "event", "first_name", "second_name", "contact", "entrant", "created_at")


def write_own_data(player: Player, file: IO[bytes]) -> None:
    club = player.club
    with one_moment():
        records = club.players.filter(Q(pk=player.pk) | Q(merged_into=player))
        pairs = club.pairs.filter(Q(first=player) | Q(second=player))
        matches = club.matches.filter(sat_by(player.id))
        entrants = Entrant.objects.filter(of_player(Entrant, player))
        met = {id for row in matches.values_list("a1", "a2", "b1", "b2", "table", "season") for id in row}
        met |= {id for row in pairs.values_list("first", "second") for id in row}
        named = (club.players, club.tables, club.seasons, club.events, club.teams)
        met |= set(TeamMember.objects.filter(of_player(TeamMember, player)).values_list("team", flat=True))
        met |= {id for row in entrants.values_list("event", "event__season") for id in row}
        head = {
            "format": FORMAT,
            "version": VERSION,
            "exported_at": timezone.now(),
            "club": club.name,
            "player": {"id": player.id, "name": player.name},
            "names": {
                str(id): name for rows in named for id, name in rows.values_list("id", "name") if id in met
            },
        }
        lists: dict[str, Iterable[Any]] = {
            "records": rows_of(PLAYERS, records),
            "pairs": rows_of(PAIRS, pairs),
            "entrants": rows_of(ENTRANTS, entrants),
            "byes": rows_of(BYES, Bye.objects.filter(entrant__in=entrants)),
            "adjustments": rows_of(ADJUSTMENTS, Adjustment.objects.filter(of_player(Adjustment, player))),
            **{
                it.name: rows_of(it, it.model._default_manager.filter(of_player(it.model, player)))
                for it in SECTIONS
                if it.model in (TeamMember, StandIn)
            },
            "sign_ups": SignUp.objects.filter(of_player(SignUp, player)).values(*SIGN_UP_FIELDS),
            "matches": rows_of(MATCHES, matches),
            "figures": _figures(player, {str(id) for id in (player.id, *pairs.values_list("id", flat=True))}),
        }
        write_json(file, head, lists)


def _figures(player: Player, ids: set[str]) -> list[Document]:
    """The player's rows, and their pairs', in every published table."""
    tables = Publication.objects.filter(revision__club=player.club).order_by("revision", "name")
    return [
        {"topic": topic, "scope": scope, "table": name, "row": row}
        for topic, scope, name, rows in tables.values_list(
            "revision__topic", "revision__scope", "name", "rows"
        ).iterator(50)
        if any(id in rows or id in name for id in ids)
        for row in Published(False, None, rows).results
        if row.get("id") in ids or any(id in name for id in ids)
    ]
