"""What release 1.0 left unsaid. A migration and the import of its club files both call this, so it never changes."""

from typing import Any

from django.db.models import F, Q, QuerySet

SEATS = ("a1", "b1", "a2", "b2")


def from_1_0(
    seasons: QuerySet[Any], events: QuerySet[Any], matches: QuerySet[Any], pairs: QuerySet[Any]
) -> None:
    seasons.filter(closed=True).update(old_figures=True)
    events.filter(Q(closed=True) | Q(season__closed=True)).update(old_figures=True)
    matches.filter(event__format="knockout").update(tie=F("slot"))
    drawn = matches.exclude(round=None)
    drawn.filter(status="scheduled", table=None, locked=False).update(awaits_table=True)
    by_link = drawn.filter(
        round__starts_at__isnull=False, history__action="hand_entered", history__actor="match:link"
    )
    matches.filter(pk__in=by_link.values("pk")).update(away=True)
    for match in drawn.filter(
        pk__in=drawn.filter(history__action="mended", history__after__has_key="sides").values("pk")
    ):
        first = match.history.filter(action="created").values_list("after", flat=True).first() or {}
        as_drawn = [id for side in first.get("sides", {}).values() for id in side]
        others = [seat for seat in SEATS if (id := getattr(match, f"{seat}_id")) and str(id) not in as_drawn]
        matches.filter(pk=match.pk).update(stand_ins=" ".join(others))
    mixed, regular = matches.filter(event__format="mixer"), matches.exclude(event__format="mixer")
    by_chance = pairs.filter(Q(pk__in=mixed.values("pair_a")) | Q(pk__in=mixed.values("pair_b")), name="")
    for used, column in ((regular, "pair_a"), (regular, "pair_b"), (events, "entrants__pair")):
        by_chance = by_chance.exclude(pk__in=used.filter(**{f"{column}__isnull": False}).values(column))
    by_chance.update(drawn=True)
