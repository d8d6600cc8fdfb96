from django.db import models


class StockMatch(models.Model):
    pass


class StockHand(models.Model):
    match = models.ForeignKey(StockMatch, models.CASCADE)
    kind = models.CharField(max_length=8)
    declarer = models.CharField(max_length=2)
    sevens = models.PositiveSmallIntegerField()
    won = models.BooleanField()
    entered_at = models.DateTimeField(auto_now_add=True)


class StockStanding(models.Model):
    """The columns of a row of standings."""

    id = models.UUIDField(primary_key=True)
    rank = models.IntegerField()
    name = models.CharField(max_length=203)
    played = models.IntegerField()
    won = models.IntegerField()
    drawn = models.IntegerField()
    lost = models.IntegerField()
    byes = models.IntegerField()
    adjustment = models.IntegerField()
    points = models.IntegerField()
    cats_given = models.IntegerField()
    cats_taken = models.IntegerField()
    holds_cat = models.BooleanField()
    ram_difference = models.IntegerField()
    head_to_head = models.IntegerField(null=True)
    form = models.JSONField()
