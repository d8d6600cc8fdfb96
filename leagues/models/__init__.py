from leagues.models.entrants import Adjustment, Bye, Entrant, SignUp, StandIn
from leagues.models.publications import Publication, Revision
from leagues.models.teams import Team, TeamMember, TeamTie

__all__ = [
    "Adjustment",
    "Bye",
    "Entrant",
    "Publication",
    "Revision",
    "SignUp",
    "StandIn",
    "Team",
    "TeamMember",
    "TeamTie",
]
