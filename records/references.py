"""Finding and moving all that is a player's, by the schema.

A migration calls `mend_merges` with the models of its day, so nothing here names a model.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Model, Q, QuerySet, UniqueConstraint

from common.references import references_to, unreferenced

MEMBERS = ("first", "second")
SEATS = ("a1", "a2", "b1", "b2")


def of_player(model: type[Model], player: Model) -> Q:
    """The rows of a model that name the player, alone or in a pair, and the sign-ups that became those."""
    ways = [field for referrer, field in references_to(type(player)) if referrer is model]
    for key in model._meta.concrete_fields:
        if key.related_model and key.related_model._meta.model_name == "pair":
            ways += [f"{key.name}__{member}" for member in MEMBERS]
    if model._meta.model_name == "signup":
        ways += [f"entrant__{way}" for way in ("player", "pair__first", "pair__second")]
    return reduce(or_, (Q(**{way: player}) for way in ways), Q(pk=None))


def move_references(old: Model, new: Model) -> None:
    """Where that would make two rows alike, such as two entries in one event, they become one."""
    for model, field in references_to(type(old)):
        if field not in MEMBERS:
            rows = model._base_manager.filter(**{field: old})
            for rest in _unique_with(model, field):
                for row in rows.all():
                    same = {name: row.serializable_value(name) for name in rest}
                    if None not in same.values() and (
                        twin := model._base_manager.filter(**same, **{field: new}).first()
                    ):
                        _join(row, twin)
            rows.update(**{field: new})


def _unique_with(model: type[Model], field: str) -> Iterator[set[str]]:
    rules = [it.fields for it in model._meta.constraints if isinstance(it, UniqueConstraint)]
    return ({*names} - {field} for names in (*rules, *model._meta.unique_together) if field in names)


def _join(row: Model, twin: Model) -> None:
    """The one that stays takes whatever only the other has, such as a seed, or still being active."""
    move_references(row, twin)
    values = {
        it.attname: getattr(twin, it.attname) or getattr(row, it.attname) for it in row._meta.concrete_fields
    }
    row.delete()
    type(twin)._base_manager.filter(pk=twin.pk).update(**values)


def merge_records(player: Any, into: Any, pairs: QuerySet[Any]) -> None:
    """Moves all that is the player's, with their `pairs`. History stays: the old id leads to the new."""
    for pair in pairs.filter(Q(first=player) | Q(second=player), merged_into=None):
        first, second = sorted((into.pk, pair.second_id if pair.first_id == player.pk else pair.first_id))
        if first == second:
            pair.delete()
        elif joins := pairs.filter(first=first, second=second).first():
            move_references(pair, joins)
            pairs.filter(pk=pair.pk).update(merged_into=joins)
            pairs.filter(pk=joins.pk, name="").update(name=pair.name)
        else:
            pairs.filter(pk=pair.pk).update(first=first, second=second)
    move_references(player, into)


def strays(players: QuerySet[Any], pairs: QuerySet[Any]) -> list[Any]:
    """The merged records that are still in use. Release 1.0 could leave them, when a write met a merge."""
    live, found = pairs.filter(merged_into=None), list[Any]()
    for rows in (players, pairs):
        merged = rows.exclude(merged_into=None)
        in_use = ~Q(pk__in=unreferenced(merged, *MEMBERS).values("pk"))
        if rows is players:
            in_use |= Q(pk__in=live.values("first")) | Q(pk__in=live.values("second"))
        found += merged.filter(in_use).order_by("pk")
    return found


def mend_merges(players: QuerySet[Any], pairs: QuerySet[Any]) -> None:
    """Finishes each merge; or takes it back, if the two records have since sat in one match or made a pair."""
    matches = next(model for model, field in references_to(players.model) if field == "a1")._base_manager
    for stray in strays(players, pairs):
        if isinstance(stray, players.model):
            both = [stray.pk, stray.merged_into_id]
            seated = (reduce(or_, (Q(**{seat: id}) for seat in SEATS)) for id in both)
            if matches.filter(*seated).exists() or pairs.filter(first__in=both, second__in=both).exists():
                players.filter(pk=stray.pk).update(merged_into=None)
                theirs = pairs.filter(Q(first=stray) | Q(second=stray))
                theirs.filter(first__merged_into=None, second__merged_into=None).update(merged_into=None)
            else:
                merge_records(stray, stray.merged_into, pairs)
        elif pairs.filter(pk=stray.pk).exclude(merged_into=None).exists():
            move_references(stray, stray.merged_into)
