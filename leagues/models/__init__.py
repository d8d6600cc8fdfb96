from leagues.models.publications import Publication, Revision

__all__ = ["Publication", "Revision"]
