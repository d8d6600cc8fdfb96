"""Erasing a person: the name goes, the results stay, and no text is changed on a guess."""

from collections.abc import Collection
from typing import Annotated, NamedTuple, TypedDict
from uuid import UUID, uuid5

from django.db.models import F, Q
from django.utils import translation
from django.utils.translation import gettext

from common.documents import IdText
from leagues.models import Publication, SignUp
from leagues.publishing import hold_tables, release
from players.changes import Author, Subject, Type, holding_club, record
from players.models import Club, Player
from players.operations.clubs import hold_names
from players.operations.people import existing_player
from records.importing.reports import WITHOUT_TEXT, failed_by
from records.models import Claim, Import, Mention, Upload
from records.people.mentions import BLANK, Person, Span, blanked
from records.people.texts import NO_CONTACT, Texts, texts_around
from records.reading.problems import Problem
from records.references import of_player
from scoring.errors import gettext_noop

STOPPED = Problem(
    "stopped_by_erasure",
    gettext_noop("A person was erased while this import ran, so its file was deleted and nothing was added."),
)


class Finding(NamedTuple):
    """A text that names the person. `rest` is what is left without the sure part, and `doubts` are in that."""

    where: Texts
    text: str
    rest: str
    doubts: list[Span]

    def id_for(self, player: Player) -> UUID:
        return uuid5(player.id, f"{self.where.kind} {self.rest}")


class MentionDocument(TypedDict):
    id: IdText
    kind: Annotated[str, "What the text is of, such as `note`, `pair` or `event`."]
    text: str


def findings_about(player: Player) -> list[Finding]:
    """For someone who has been erased, those that were left in doubt and have not been changed since."""
    if player.erased:
        kept = dict(Mention.objects.filter(player=player).values_list("id", "spans"))
        texts = texts_around(player) if kept else ()
        every = (Finding(where, text, text, []) for where in texts for text in sorted(where.read()))
        return [it._replace(doubts=kept[id]) for it in every if (id := it.id_for(player)) in kept]
    records = player.club.players.filter(Q(pk=player.pk) | Q(merged_into=player))
    others = player.club.players.filter(merged_into=None).exclude(pk=player.pk)
    person = Person(list(records.values_list("name", flat=True)), others.values_list("name", flat=True))
    found = (_finding(person, where, text) for where in texts_around(player) for text in sorted(where.read()))
    return [it for it in found if it.doubts or it.rest != it.text]


def _finding(person: Person, where: Texts, text: str) -> Finding:
    # An actor is a kind, a colon and a name.
    kind = text.partition(":")[0] if where.kind == "actor" else ""
    if kind in ("system", "match"):
        return Finding(where, text, text, [])
    rest = blanked(text, [span for span in person.surely(text, own=where.own) if span[0] >= len(kind)])
    if where.kind in ("pair", "signup") and rest != text:
        return Finding(where, text, "", [])
    return Finding(where, text, rest, [span for span in person.maybe(rest) if span[0] >= len(kind)])


def erase_player(
    author: Author, player: Player, mentions: Collection[UUID] = ()
) -> tuple[Player, list[MentionDocument]]:
    """Also blanks the doubtful `mentions` named, and returns those that are left. It may be repeated."""
    with holding_club(player.club_id) as club:
        player = existing_player(club, player)
        player = player.merged_into or player
        if not player.erased:
            _forget_sign_ups(player)
        findings, left, changed = findings_about(player), {}, not player.erased
        for found in findings:
            id = found.id_for(player)
            if (text := blanked(found.rest, found.doubts if id in mentions else [])) != found.text:
                found.where.rewrite(found.text, text)
                changed = True
            if found.doubts and id not in mentions:
                left[id] = found
        Mention.objects.filter(player=player).delete()
        Mention.objects.bulk_create(Mention(id=id, player=player, spans=it.doubts) for id, it in left.items())
        if not player.erased:
            records = [player, *club.players.filter(merged_into=player)]
            _rename(club, records, _forget_imports(club, records))
        if changed:
            hold_names(club)
            hold_tables(club.id)
            record(author, Type.RECORDS_CHANGED, Subject(club.id))
            _withdraw_tables(club)
    return player, [
        {"id": str(id), "kind": it.where.kind, "text": it.rest} for id, it in sorted(left.items())
    ]


def _forget_sign_ups(player: Player) -> None:
    """Checking in has shown whose they are, however the name was written. Of two names, one is the partner's."""
    theirs = SignUp.objects.filter(of_player(SignUp, player))
    theirs.update(**NO_CONTACT)
    theirs.filter(second_name="").update(first_name=BLANK)
    for column in ("first_name", "second_name"):
        theirs.filter(**{column: player.name}).update(**{column: BLANK})


def _rename(club: Club, records: list[Player], import_tags: set[str]) -> None:
    """The number keeps one erased player apart from another, in tables and in exported matches."""
    taken = set(club.players.filter(erased=True).values_list("name", flat=True))
    with translation.override(club.language):
        labels = (gettext("Erased player %(number)d") % {"number": n} for n in range(1, len(taken) + 2))
        label = next(label for label in labels if label not in taken)
    for each in records:
        each.set_name(label, club.language)
        each.erased = True
        # A request's fingerprint would confirm a guess at the name.
        each.fingerprint = each.fingerprint if each.fingerprint in import_tags else ""
        each.save()


def _forget_imports(club: Club, records: list[Player]) -> set[str]:
    """A file or its report may spell the name in any way, so all of them go. Returns the imports' tags."""
    imports = list(club.imports.select_for_update(no_key=True))
    Upload.objects.filter(job__club=club).delete()
    claims = Claim.objects.filter(job__club=club)
    claims.filter(
        Q(subject__in=[each.id for each in records]) | Q(job__in=[it for it in imports if it.busy])
    ).delete()
    for job in imports:
        report = {name: value for name, value in job.report.items() if name in WITHOUT_TEXT}
        stopped = failed_by(STOPPED) if job.busy else {}
        Import.objects.filter(pk=job.pk).update(**{"answers": {}, "report": report} | stopped)
    return {job.tag for job in imports}


def _withdraw_tables(club: Club) -> None:
    """Tables must not show the name until a worker gets to them, nor may a run that began before this."""
    club.revisions.update(number=F("number") + 1, published=F("number"), release=release(), computed_at=None)
    Publication.objects.filter(revision__club=club).delete()
