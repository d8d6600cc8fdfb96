from itertools import chain
from typing import Any

from django.core.management import CommandError

from avinas_club.management.base import AvinasCommand
from games.verification import verify_matches
from leagues.publishing import verify_tables
from leagues.verification import broken_invariants, loose_ends
from players.models import Club
from records.people.merging import verify_merges


class Command(AvinasCommand):
    help = "Re-scores every match and recomputes every table, and names what differs from what is stored."

    def handle(self, *args: Any, **options: Any) -> None:
        differences = 0
        for difference in chain(verify_matches(), verify_merges(), verify_tables()):
            self.stdout.write(difference)
            differences += 1
        # Release 1.0 allowed these, and an organiser can mend them, so they are no failure.
        for club in Club.objects.order_by("slug"):
            for note in chain(broken_invariants(club), loose_ends(club)):
                self.stdout.write(f"Note, {club.slug}: {note}")
        if differences:
            raise CommandError(f"Differences found: {differences}.")
        self.stdout.write("Every match and every published table is as its hands say.")
