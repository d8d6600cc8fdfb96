"""Adding and renaming players and pairs."""

from collections.abc import Sequence
from uuid import UUID, uuid4, uuid5

from django.utils.translation import gettext

from common.references import unreferenced
from common.refusals import Conflict, Invalid, NotFound
from common.retries import create_once, earlier_try, fingerprint_of
from players.changes import Author, holding_club, operation
from players.models import Club, Pair, Player
from players.names import clean_name, tidy
from players.operations.clubs import hold_names, record_club, remove_unused
from players.queries import players_named, roster

MOST_AT_ONCE = 500


def add_player(
    author: Author, club: Club, name: str, *, guest: bool = False, id: UUID | None = None
) -> tuple[Player, bool]:
    name = clean_name(name)

    def create(id: UUID, fingerprint: str) -> Player:
        player = Player(id=id, fingerprint=fingerprint, club=club, guest=guest)
        player.set_name(name, club.language)
        player.save(force_insert=True)
        record_club(author, club)
        return player

    with holding_club(club.id) as club:
        return create_once(Player, id, (club.id, name, guest), create)


@operation()
def add_players(
    author: Author, club: Club, lines: Sequence[str], batch: UUID, *, namesakes: bool = False
) -> tuple[list[str], list[str]]:
    """All or none; returns the names added and those passed over. The same `batch` again adds no more."""
    lines = [tidy(line) for line in lines]
    if sum(map(bool, lines)) > MOST_AT_ONCE:
        message = gettext("Add at most %(limit)d names at a time.")
        raise Invalid("max_length", message % {"limit": MOST_AT_ONCE}, "names")
    known = set() if namesakes else {name.casefold() for name in roster(club).values_list("name", flat=True)}
    added, listed = [], []
    for number, name in enumerate(lines, 1):
        if name.casefold() in known and name:
            listed.append(name)
        elif name:
            try:
                add_player(author, club, name, id=uuid5(batch, f"{club.id} {number} {name}"))
            except Invalid as refusal:
                message = gettext("Line %(number)d: %(cause)s") % {"number": number, "cause": refusal.detail}
                raise Invalid(refusal.code, message, "names") from None
            added.append(name)
            if not namesakes:
                known.add(name.casefold())
    return added, listed


def existing_player(club: Club, player: Player) -> Player:
    """As it is now that the club is held: undoing an import may have taken it away meanwhile."""
    if found := club.players.filter(pk=player.pk).first():
        return found
    raise NotFound


@operation()
def change_player(
    author: Author, player: Player, *, name: str | None = None, guest: bool | None = None
) -> Player:
    hold_names(player.club)
    club = player.club
    player = existing_player(club, player)
    if player.erased:
        raise Conflict("erased", gettext("This player has been erased, and stays without a name."))
    old_name, was_guest = player.name, player.guest
    player.set_name(old_name if name is None else clean_name(name), club.language)
    player.guest = player.guest if guest is None else guest
    player.save(update_fields=["name", "search_key", "sort_key", "guest"])
    if (player.name, player.guest) != (old_name, was_guest):
        record_club(author, club, results=player.name != old_name)
    return player


def pair_of(club: Club, one: UUID, another: UUID, *, drawn: bool = False) -> Pair:
    """The pair of two of the club's players, made if need be."""
    first, second = sorted((one, another))
    pair = Pair.objects.get_or_create(
        first_id=first, second_id=second, defaults={"club": club, "drawn": drawn}
    )[0]
    if pair.drawn and not drawn:
        _make_regular(pair)
    return pair


def _make_regular(pair: Pair) -> None:
    pair.drawn = False
    pair.save(update_fields=["drawn"])


def forget_unused_draws(club: Club) -> None:
    """Deletes the pairs that a draw made, and that nothing refers to any more."""
    unreferenced(club.pairs.filter(drawn=True, name="")).delete()


def add_pair(
    author: Author, club: Club, players: Sequence[UUID], name: str = "", *, id: UUID | None = None
) -> tuple[Pair, bool]:
    """Two players have one pair: asking again returns it as it is."""
    name = clean_name(name, optional=True)
    fingerprint = fingerprint_of(club.id, sorted(players), name) if id else ""
    with holding_club(club.id):
        if pair := earlier_try(Pair, id, fingerprint):
            return pair.merged_into or pair, False
        found = players_named(club, {f"players.{index}": player for index, player in enumerate(players)})
        if len(found) != 2:
            raise Invalid("invalid", gettext("A pair is two players."), "players")
        first, second = sorted(found.values(), key=lambda player: player.id)
        new = {"id": id or uuid4(), "fingerprint": fingerprint, "club": club, "name": name}
        pair, created = Pair.objects.get_or_create(first=first, second=second, defaults=new)
        if created or pair.drawn:
            _make_regular(pair)
            record_club(author, club)
        return pair, created


@operation()
def rename_pair(author: Author, pair: Pair, name: str) -> Pair:
    """An empty name calls the pair after its players again."""
    hold_names(pair.club)
    pair.name = clean_name(name, optional=True)
    if Pair.objects.filter(pk=pair.pk).exclude(name=pair.name).update(name=pair.name):
        record_club(author, pair.club, results=True)
    return pair


def remove_pair(author: Author, pair: Pair) -> None:
    with holding_club(pair.club_id) as club:
        why_not = gettext("This pair has played or been entered, so it cannot be removed.")
        remove_unused(author, club, club.pairs.filter(pk=pair.pk), why_not)


def remove_player(author: Author, player: Player) -> None:
    with holding_club(player.club_id) as club:
        hold_names(club)
        forget_unused_draws(club)
        why_not = gettext("This player is in a pair, a match or an event, so they cannot be removed.")
        remove_unused(author, club, club.players.filter(pk=player.pk), why_not)
