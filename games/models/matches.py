from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, Self, cast
from uuid import UUID, uuid4

from django.db import models
from django.db.models import Case, ExpressionWrapper, F, Q, When
from django.db.models.functions import TruncDate
from django.utils import timezone
from django.utils.translation import gettext_lazy

from common.retries import Retryable
from games.facts import hand_of
from games.models.seasons import Event, Round, Season
from games.models.tables import Table
from players.changes import Subject
from players.models import Club, Pair, Player
from players.models.clubs import NIGHT_ENDS
from scoring.hands import Hand
from scoring.rules import HouseRules
from scoring.seats import Seat, Seating, Side


class Status(models.TextChoices):
    SCHEDULED = "scheduled", gettext_lazy("Not begun")
    PLAYING = "playing", gettext_lazy("In play")
    UNCONFIRMED = "unconfirmed", gettext_lazy("Awaiting confirmation")
    DISPUTED = "disputed", gettext_lazy("Disputed")
    FINISHED = "finished", gettext_lazy("Finished")
    VOID = "void", gettext_lazy("Void")


UNDECIDED = (Status.SCHEDULED, Status.PLAYING)
# Ended, but not counted until the sides agree.
AWAITING = (Status.UNCONFIRMED, Status.DISPUTED)
SETTLED = (Status.FINISHED, Status.VOID)
IN_ORDER_PLAYED = ("played_at", "created_at", "id")
BY_TABLE = (F("table__created_at").asc(nulls_last=True), "table_id", "slot", "id")
NEWEST_FIRST = tuple(f"-{field}" for field in IN_ORDER_PLAYED)


# Shared between matches, so that the caches in `scoring` recognise them without comparing.
_seating = cache(Seating)


@lru_cache(maxsize=256)
def _house_rules(**rules: Any) -> HouseRules:
    return HouseRules.from_dict(rules)


def of_evening(evening: object, hours: Sequence[object]) -> Q:
    """Dated for it or drawn on it, or drawn ahead with no date of their own for an event of that day."""
    drawn_ahead = Q(
        status=Status.SCHEDULED, round__starts_at=None, event__starts_on=evening, played_at=F("created_at")
    )
    return Q(played_at__range=hours) | drawn_ahead


class Matches(models.QuerySet["Match"]):
    def counted(self) -> Self:
        return self.filter(status=Status.FINISHED)

    def scheduled(self) -> Self:
        return self.filter(status=Status.SCHEDULED)

    def in_play(self) -> Self:
        return self.filter(status=Status.PLAYING)

    def undecided(self) -> Self:
        return self.filter(status__in=UNDECIDED)

    def awaiting(self) -> Self:
        return self.filter(status__in=AWAITING)

    def under_way(self) -> Self:
        """Begun, and not yet settled."""
        return self.filter(status__in=(Status.PLAYING, *AWAITING))

    def settled(self) -> Self:
        return self.filter(status__in=SETTLED)

    def on_evening(self, club: Club, evening: date) -> Self:
        return self.filter(of_evening(evening, club.hours_of(evening)))

    def waiting(self, club: Club) -> Self:
        """For a table, tonight."""
        return self.filter(awaits_table=True, locked=False).scheduled().on_evening(club, club.tonight)

    def to_come(self, club: Club) -> Self:
        """Not begun, and for tonight or later. `due_on` is the day of the event, for those drawn ahead of it."""
        undated = Q(round__starts_at=None, played_at=F("created_at"))
        since = club.hours_of(club.tonight)[0]
        ahead = undated & Q(event__starts_on__gte=club.tonight)
        evening = TruncDate(
            ExpressionWrapper(F("played_at") - NIGHT_ENDS, models.DateTimeField()), tzinfo=club.zone
        )
        due_on = Case(When(ahead, then="event__starts_on"), default=evening)
        return self.scheduled().filter(Q(played_at__gte=since) | ahead, locked=False).alias(due_on=due_on)

    def held(self) -> Self:
        """Locked as they are read."""
        return self.select_for_update(of=("self",), no_key=True)


class Match(Retryable):
    club = models.ForeignKey(Club, models.CASCADE, related_name="matches", db_index=False)
    table = models.ForeignKey(Table, models.SET_NULL, null=True, related_name="matches", db_index=False)
    season = models.ForeignKey(Season, models.RESTRICT, null=True, related_name="matches", db_index=False)
    event = models.ForeignKey(Event, models.RESTRICT, null=True, related_name="matches")
    round = models.ForeignKey(Round, models.RESTRICT, null=True, related_name="matches")
    # Its order among the round's matches, from 0.
    slot = models.PositiveSmallIntegerField(null=True)
    # In a bracket or between teams: which of the round's ties it belongs to, from 0.
    tie = models.PositiveSmallIntegerField(null=True)
    # Void for good: its tie was played again by the right pairs.
    replayed = models.BooleanField(default=False)
    # Drawn when no table was free; it gets the next that is.
    awaits_table = models.BooleanField(default=False)
    # Begun somewhere else than at its table.
    away = models.BooleanField(default=False)

    # Who sat where, and the pairs credited.
    a1 = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    b1 = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    a2 = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")
    b2 = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")
    pair_a = models.ForeignKey(Pair, models.RESTRICT, null=True, related_name="+")
    pair_b = models.ForeignKey(Pair, models.RESTRICT, null=True, related_name="+")

    # The seats of a drawn match that are held by others than those drawn, such as "a2 b1".
    stand_ins = models.CharField(max_length=11, blank=True)

    # What people have said of it, besides its hands.
    dealer = models.CharField(max_length=2, default="a1")
    rules = models.JSONField()
    played_at = models.DateTimeField(default=timezone.now)
    # The date that it had before it began on another, and has again if that is undone.
    set_for = models.DateTimeField(null=True)
    result = models.JSONField(null=True)
    ruling = models.JSONField(null=True)
    dispute = models.JSONField(null=True)
    time_called = models.BooleanField(default=False)
    cut_short = models.BooleanField(default=False)
    needs_confirmation = models.BooleanField(default=False)
    confirmed_a = models.BooleanField(default=False)
    confirmed_b = models.BooleanField(default=False)
    # An organiser has corrected or confirmed the result, so it cannot be disputed.
    upheld = models.BooleanField(default=False)
    locked = models.BooleanField(default=False)
    key_counter = models.PositiveIntegerField(default=1)

    # Totals: `games.totals` derives them from the above and the hands.
    status = models.CharField(max_length=12, choices=Status, default=Status.PLAYING)
    winner = models.CharField(max_length=1, blank=True)
    reason = models.CharField(max_length=16, blank=True)
    stake = models.DecimalField(max_digits=16, decimal_places=2, default=Decimal("0.00"))
    leader = models.CharField(max_length=1, blank=True)
    next_dealer = models.CharField(max_length=2, blank=True)
    rams_a = models.PositiveIntegerField(default=0)
    rams_b = models.PositiveIntegerField(default=0)
    struck_a = models.PositiveIntegerField(default=0)
    struck_b = models.PositiveIntegerField(default=0)
    marks_a = models.PositiveSmallIntegerField(default=0)
    marks_b = models.PositiveSmallIntegerField(default=0)
    hands_played = models.PositiveSmallIntegerField(default=0)
    hands_won_a = models.PositiveSmallIntegerField(default=0)
    hands_won_b = models.PositiveSmallIntegerField(default=0)
    tally = models.JSONField(default=dict)

    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now)
    began_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    # When it began to count.
    finished_at = models.DateTimeField(null=True)

    objects = Matches.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["club", "played_at", "created_at", "id"], name="matches_by_time"),
            models.Index(fields=["club", "status", "played_at"], name="matches_by_status"),
            models.Index(fields=["table", "began_at"], name="matches_at_table"),
            models.Index(fields=["season", "played_at"], name="matches_in_season"),
            models.Index(
                fields=["played_at"], condition=Q(awaits_table=True), name="matches_awaiting_tables"
            ),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(rams_a=0) | Q(rams_b=0), name="rams_on_one_side"),
            models.CheckConstraint(condition=Q(status__in=Status.values), name="known_status"),
            models.CheckConstraint(
                condition=~Q(a1=F("b1"))
                & ~Q(a1=F("a2"))
                & ~Q(a1=F("b2"))
                & ~Q(b1=F("a2"))
                & ~Q(b1=F("b2"))
                & (Q(a2=None) | ~Q(a2=F("b2"))),
                name="one_seat_each",
            ),
        ]

    @property
    def sides(self) -> dict[Side, list[UUID]]:
        return {
            "a": [self.a1_id, self.a2_id] if self.a2_id else [self.a1_id],
            "b": [self.b1_id, self.b2_id] if self.b2_id else [self.b1_id],
        }

    @property
    def seats(self) -> dict[str, UUID]:
        return {seat: getattr(self, f"{seat}_id") for seat in self.seating.seats}

    @property
    def seating(self) -> Seating:
        return _seating(2 if self.a2_id else 1, 2 if self.b2_id else 1)

    @property
    def first_dealer(self) -> Seat:
        return cast(Seat, self.dealer)

    @property
    def house_rules(self) -> HouseRules:
        return _house_rules(**self.rules)

    @property
    def undecided(self) -> bool:
        return self.status in UNDECIDED

    @property
    def awaiting(self) -> bool:
        return self.status in AWAITING

    @property
    def counts(self) -> bool:
        return self.status == Status.FINISHED

    @property
    def correctable(self) -> bool:
        """Whether an organiser may correct it while it is locked."""
        return self.status != Status.SCHEDULED and not self.replayed

    @property
    def friendly(self) -> bool:
        return self.season_id is None and self.event_id is None

    @property
    def subject(self) -> Subject:
        return Subject(self.club_id, match=self.id, event=self.event_id, season=self.season_id)


class EnteredHand(Retryable):
    """A hand as entered. The row outlives removal, so that a late retry cannot bring the hand back."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="hands", db_index=False)
    # Null when this id is a second phone's name for the hand `duplicate_of`.
    position = models.IntegerField(null=True)
    duplicate_of = models.UUIDField(null=True)
    # `scoring.hands.Hand` as JSON; see `games.facts`.
    facts = models.TextField()
    # The cards, where the hand was entered card by card.
    record = models.JSONField(null=True)
    version = models.PositiveIntegerField(default=1)
    inserted = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)
    entered_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["match", "position"], name="one_hand_in_a_place"),
            models.CheckConstraint(
                condition=Q(position=None, duplicate_of__isnull=False)
                | Q(position__isnull=False, duplicate_of=None),
                name="hand_placed_or_duplicate",
            ),
        ]

    @property
    def hand(self) -> Hand:
        return hand_of(self.facts)

    @property
    def on_the_sheet(self) -> bool:
        return self.position is not None and not self.removed


class HistoryEntry(models.Model):
    """One row of a match's history. It holds players' ids, never their names."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    match = models.ForeignKey(Match, models.CASCADE, related_name="history", db_index=False)
    # The match's version after this change.
    version = models.PositiveIntegerField()
    action = models.CharField(max_length=24)
    actor = models.CharField(max_length=200)
    at = models.DateTimeField(default=timezone.now)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "version"], name="one_change_per_version")]
