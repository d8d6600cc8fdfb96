from games.models.matches import EnteredHand, HistoryEntry, Match, Status
from games.models.seasons import Event, Round, Season
from games.models.tables import Table

__all__ = ["EnteredHand", "Event", "HistoryEntry", "Match", "Round", "Season", "Status", "Table"]
