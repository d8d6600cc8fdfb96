import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_tournaments"),
        ("leagues", "0003_rests"),
        ("players", "0005_drawn_pairs"),
    ]

    operations = [
        migrations.CreateModel(
            name="SignUp",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("first_name", models.CharField(max_length=100)),
                ("second_name", models.CharField(blank=True, max_length=100)),
                ("contact", models.CharField(blank=True, max_length=200)),
                ("waiting", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StandIn",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("evening", models.DateField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("name", models.CharField(max_length=100)),
                ("venue", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TeamMember",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("order", models.PositiveSmallIntegerField()),
            ],
            options={
                "ordering": ["order"],
            },
        ),
        migrations.CreateModel(
            name="TeamTie",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                ("place", models.PositiveSmallIntegerField()),
                ("forfeited_a", models.PositiveSmallIntegerField(default=0)),
                ("forfeited_b", models.PositiveSmallIntegerField(default=0)),
                ("awarded", models.CharField(blank=True, max_length=1)),
                ("key_counter_a", models.PositiveIntegerField(default=1)),
                ("key_counter_b", models.PositiveIntegerField(default=1)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="entrant",
            name="entrant_is_pair_or_player",
        ),
        migrations.AddField(
            model_name="entrant",
            name="decider",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="entrant",
            name="group",
            field=models.CharField(blank=True, max_length=2),
        ),
        migrations.AddField(
            model_name="entrant",
            name="group_drawn",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="entrant",
            name="stands_in",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="signup",
            name="entrant",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="sign_ups",
                to="leagues.entrant",
            ),
        ),
        migrations.AddField(
            model_name="signup",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="sign_ups", to="games.event"
            ),
        ),
        migrations.AddField(
            model_name="standin",
            name="enters",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="standin",
            name="entrant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="stand_ins", to="leagues.entrant"
            ),
        ),
        migrations.AddField(
            model_name="standin",
            name="leaves",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="team",
            name="club",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="teams", to="players.club"
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="team",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="entries",
                to="leagues.team",
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        models.Q(
                            models.Q(("pair", None), ("player__isnull", False)),
                            models.Q(("pair__isnull", False), ("player", None)),
                            _connector="OR",
                        ),
                        ("team", None),
                    ),
                    models.Q(("pair", None), ("player", None), ("team__isnull", False)),
                    _connector="OR",
                ),
                name="entrant_is_of_one_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("event", "team"), name="team_entered_once"),
        ),
        migrations.AddField(
            model_name="teammember",
            name="pair",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="players.pair"
            ),
        ),
        migrations.AddField(
            model_name="teammember",
            name="player",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="players.player"
            ),
        ),
        migrations.AddField(
            model_name="teammember",
            name="team",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="members", to="leagues.team"
            ),
        ),
        migrations.AddField(
            model_name="teamtie",
            name="a",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="leagues.team"
            ),
        ),
        migrations.AddField(
            model_name="teamtie",
            name="b",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="leagues.team"
            ),
        ),
        migrations.AddField(
            model_name="teamtie",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="team_ties",
                to="games.round",
            ),
        ),
        migrations.AddConstraint(
            model_name="teammember",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("pair", None), ("player__isnull", False)),
                    models.Q(("pair__isnull", False), ("player", None)),
                    _connector="OR",
                ),
                name="member_is_pair_or_player",
            ),
        ),
        migrations.AddConstraint(
            model_name="teamtie",
            constraint=models.UniqueConstraint(fields=("round", "place"), name="one_tie_in_a_place"),
        ),
    ]
