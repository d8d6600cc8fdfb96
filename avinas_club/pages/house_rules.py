"""The house rules as a form."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.rules import MAX_HAND_LIMIT, MAX_TARGET_MARKS, STAKE_RULES


def _stake(label: Any, help_text: Any = "") -> forms.RegexField:
    """Text, since a number field takes a comma or a point by the browser's language, and never both."""
    return forms.RegexField(
        r"^[0-9]{1,6}([.,][0-9]{1,2})?$",
        label=label,
        help_text=help_text,
        required=False,
        strip=True,
        error_messages={"invalid": _("Give an amount such as 0.50.")},
        widget=forms.TextInput({"inputmode": "decimal", "class": "short"}),
    )


class HouseRulesForm(forms.Form):
    """`initial` is what `HouseRules.as_dict` gives."""

    target_marks = forms.IntegerField(
        label=_("Marks that end the match"),
        help_text=_("Usually 12."),
        min_value=1,
        max_value=MAX_TARGET_MARKS,
    )
    hand_limit = forms.IntegerField(
        label=_("Most hands in a match"),
        help_text=_("Leave it empty for no limit. Passed hands do not count."),
        required=False,
        min_value=1,
        max_value=MAX_HAND_LIMIT,
    )
    false_bid = forms.ChoiceField(
        label=_("What a false bid costs"),
        widget=forms.RadioSelect,
        choices=[("rams", _("Six rams")), ("marks", _("Six marks")), ("match", _("The whole match"))],
    )
    auction_stop = forms.ChoiceField(
        label=_("When an auction hand stops"),
        widget=forms.RadioSelect,
        choices=[
            ("declarers", _("When the declarers choose")),
            ("at_61", _("As soon as a side has 61 points")),
        ],
    )
    pack = forms.TypedChoiceField(
        label=_("Cards in the pack"),
        widget=forms.RadioSelect,
        coerce=int,
        choices=[(32, "32"), (36, _("36, with the sixes"))],
    )
    stake_fixed = _stake(_("Stake on a match"), _("Stakes are only recorded, and never shown to the public."))
    stake_per_ram = _stake(_("Stake on each ram"))

    def rules(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in HouseRulesForm.base_fields}
        return given | {name: f"{Decimal(given[name].replace(',', '.') or 0):.2f}" for name in STAKE_RULES}
