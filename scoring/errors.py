"""How the rules refuse something."""


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogue; whoever shows it translates it."""
    return message


class RuleError(ValueError):
    """Something that cannot happen in Avinas: where (`field`), a stable `code`, and why."""

    def __init__(self, field: str, code: str, template: str, **values: object) -> None:
        super().__init__(template % values)
        self.field = field
        self.code = code
        self.template = template
        self.values = values

    def within(self, place: str) -> "RuleError":
        """The same error, with its field given as part of a larger whole."""
        return type(self)(f"{place}.{self.field}", self.code, self.template, **self.values)
