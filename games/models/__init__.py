from games.models.matches import Change, EnteredHand, Match, Status
from games.models.seasons import Event, Round, Season
from games.models.tables import Table

__all__ = ["Change", "EnteredHand", "Event", "Match", "Round", "Season", "Status", "Table"]
