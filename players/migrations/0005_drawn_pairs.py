from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0004_webhooks_and_viewing_links"),
    ]

    operations = [
        migrations.AddField(
            model_name="pair",
            name="drawn",
            field=models.BooleanField(default=False),
        ),
    ]
