from uuid import UUID, uuid4

from common.prepared import PreparedRow, by_id
from games.models import Match


def state(row):
    columns = {name: value for name, value in vars(row).items() if name != "_state"}
    return type(row), columns, row._state.adding, row._state.db


def test_a_prepared_row_is_what_the_orm_gives(cast):
    id, find = UUID(cast.match()["id"]), PreparedRow(Match, by_id, related=("club", "round"))
    ours, theirs = find(id=id), Match.objects.select_related("club").get(pk=id)
    assert (state(ours), state(ours.club), ours.round) == (state(theirs), state(theirs.club), None)
    assert find(id=uuid4()) is None


def test_a_column_that_was_left_out_is_read_when_asked_for(cast):
    match = PreparedRow(Match, by_id, only=("status",))(id=UUID(cast.match(dealer="b2")["id"]))
    assert "dealer" in match.get_deferred_fields()
    assert match.dealer == "b2"
