"""A typed name that is very like a player's is pointed out before it makes a second person."""

from collections.abc import Iterable
from uuid import UUID, uuid4

from django import forms
from django.utils.translation import gettext, gettext_lazy

from avinas_club.pages.forms import Form
from common.refusals import Invalid
from players.lookalikes import Lookalikes
from players.names import tidy
from players.queries import roster

MOST_NAMED = 10


class NewNamesForm(Form):
    """`different` stays hidden until there is a like name to be told from."""

    different = forms.BooleanField(
        label=gettext_lazy("They are different people"), required=False, widget=forms.HiddenInput
    )

    def require_new(self, typed: Iterable[str], field: str, but: UUID | None = None) -> None:
        if self.cleaned_data["different"]:
            return
        names = dict(
            roster(self.request.club)
            .filter(erased=False)
            .exclude(pk__in=[but] if but else [])
            .values_list("id", "name")
        )
        known, alike = Lookalikes(names), []
        for name in filter(None, map(tidy, typed)):
            names[id := uuid4()] = name
            if (like := known.add(id, name)) != id:
                alike.append(
                    gettext("“%(name)s” is very like “%(other)s”.") % {"name": name, "other": names[like]}
                )
        if alike:
            self.fields["different"].widget = forms.CheckboxInput()
            self.fields["different"] = self.fields.pop("different")
            advice = gettext("If it is the same person, use the name that is listed. If not, say so below.")
            raise Invalid("similar_name", " ".join([*alike[:MOST_NAMED], advice]), field)
