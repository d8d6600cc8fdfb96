"""What must hold of any event at any time, worked out plainly from its rows."""

from collections import Counter

from games.models import Status
from leagues.formats.base import progress_of
from leagues.models import Bye, TeamTie
from leagues.queries.brackets import bracket_document

POINTS = {"win": 2, "draw": 1, "loss": 0}


def earned(winner, side, reason=""):
    return (
        0
        if reason == "double_forfeit"
        else POINTS["draw" if not winner else "win" if winner == side else "loss"]
    )


def points_of(event):
    """By entrant, from the main stage."""
    points, matches = (
        Counter(),
        list(event.matches.filter(round__stage="main", replayed=False).order_by("slot")),
    )
    byes = list(Bye.objects.filter(round__event=event, round__stage="main"))
    for bye in byes:
        points[bye.entrant.key] += 0 if event.format == "round_robin" else 2
    for tie in TeamTie.objects.filter(round__event=event, round__stage="main"):
        boards = [match for match in matches if (match.round_id, match.tie) == (tie.round_id, tie.place)]
        counted = [match for match in boards if match.counts]
        if counted and all(match.status in (Status.FINISHED, Status.VOID) for match in boards):
            a, b = (sum(match.winner == side for match in counted) for side in "ab")
            nobody_came = all(match.reason == "double_forfeit" for match in counted)
            for side in "ab":
                winner = "a" if a > b else "b" if b > a else tie.awarded
                points[str(getattr(tie, f"{side}_id"))] += earned(
                    winner, side, "double_forfeit" * (nobody_came and not winner)
                )
    scored = {(bye.round_id, bye.entrant.player_id) for bye in byes}
    seats = [(seat in m.stand_ins, m, seat, player) for m in matches for seat, player in m.seats.items()]
    for _, match, seat, player in sorted(seats, key=lambda row: row[0]):
        worth = earned(match.winner, seat[0], match.reason) if match.counts else 0
        if event.of_pairs and seat[1] == "1":
            points[str(getattr(match, f"pair_{seat[0]}_id"))] += worth
        elif (
            event.entered_by == "player"
            and match.status != Status.VOID
            and (match.round_id, player) not in scored
        ):
            scored.add((match.round_id, player))
            points[str(player)] += worth
    return +points


def check(event):
    progress = progress_of(event)
    table = progress.table()
    assert +Counter({row["id"]: row["points"] for row in table}) == points_of(event)
    assert {row["id"] for row in table if row["left"]} <= progress.field.keys() - set(progress.active)
    places = progress.placings()
    assert sorted(key for _, key in places) == sorted(progress.field)
    assert all(place == 1 + sum(other < place for other, _ in places) for place, _ in places)
    if progress.bracket:
        check_bracket(progress, places)


def check_bracket(progress, places):
    bracket, shown = progress.bracket, bracket_document(progress.bracket)
    assert (
        not bracket.free_to_mend()
        or progress.over
        or not all(each.active for each in progress.field.values())
    )
    if not shown["champion"]:
        return
    champion = shown["champion"]["id"]
    assert not bracket.conflicts
    assert [key for place, key in places if place == 1] == [champion]
    beaten = [number for (number, _), tie in bracket.ties.items() if tie.loser == champion]
    assert not beaten or progress.field[champion].stands_in
