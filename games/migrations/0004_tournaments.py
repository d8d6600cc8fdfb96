from django.db import migrations, models

import games.models.seasons


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_history_and_finished_at"),
        ("players", "0005_drawn_pairs"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="boards",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="closed_scheme",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="description",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="event",
            name="division",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="groups",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="old_figures",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="event",
            name="place",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="event",
            name="playoff",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="round_minutes",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="sign_up",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="start_time",
            field=models.TimeField(null=True),
        ),
        migrations.AddField(
            model_name="match",
            name="awaits_table",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="match",
            name="away",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="match",
            name="replayed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="match",
            name="set_for",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="match",
            name="stand_ins",
            field=models.CharField(blank=True, max_length=11),
        ),
        migrations.AddField(
            model_name="match",
            name="tie",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="match",
            name="upheld",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="round",
            name="ends_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="rang",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="round",
            name="seconds_left",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="stage",
            field=models.CharField(default="main", max_length=8),
        ),
        migrations.AddField(
            model_name="season",
            name="old_figures",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="event",
            name="format",
            field=models.CharField(choices=games.models.seasons.format_choices, max_length=16),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("awaits_table", True)),
                fields=["played_at"],
                name="matches_awaiting_tables",
            ),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(
                condition=models.Q(("ends_at__isnull", False), ("rang", False)),
                fields=["ends_at"],
                name="running_clocks",
            ),
        ),
    ]
