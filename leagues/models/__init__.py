from leagues.models.entrants import Adjustment, Bye, Entrant
from leagues.models.publications import Publication, Revision

__all__ = ["Adjustment", "Bye", "Entrant", "Publication", "Revision"]
