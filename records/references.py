"""Where a model is referred to. Found from the schema, so that a new table cannot be forgotten."""

from django.db.models import ManyToOneRel, Model, Q

from players.models import Player


def references_to(model: type[Model]) -> list[tuple[type[Model], str]]:
    """Each referring model, with the name of its foreign key."""
    relations = model._meta.get_fields(include_hidden=True)
    return [(it.field.model, it.field.name) for it in relations if isinstance(it, ManyToOneRel)]


def of_player(player: Player) -> Q:
    """Entrants or adjustments that are the player's, alone or in a pair."""
    return Q(player=player) | Q(pair__first=player) | Q(pair__second=player)
