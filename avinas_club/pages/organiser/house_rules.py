"""The house rules as a form."""

from collections.abc import Mapping
from copy import deepcopy
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.rules import MAX_HAND_LIMIT, MAX_TARGET_MARKS, STAKE_RULES, HouseRules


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


RULE_NAMES = tuple(HouseRulesForm.base_fields)
# An empty box means "as usual" here, so having no limit needs another spelling.
NO_LIMIT = 0


def rule_fields(own: Mapping[str, Any], inherited: HouseRules) -> dict[str, forms.Field]:
    """Rules that may be left empty, for a season or an event that changes only some of them."""
    fields = deepcopy(HouseRulesForm.base_fields)
    fields["hand_limit"] = forms.IntegerField(
        label=fields["hand_limit"].label, min_value=0, max_value=MAX_HAND_LIMIT
    )
    for name, field in fields.items():
        usual = inherited.as_dict()[name] or NO_LIMIT
        field.required, field.help_text = False, ""
        field.initial = own[name] or NO_LIMIT if name in own else None
        if isinstance(field, forms.ChoiceField):
            labels: dict[Any, Any] = dict(field.choices)  # type: ignore[arg-type]
            field.widget = forms.Select()
            field.choices = [("", gettext("As usual: %(value)s") % {"value": labels[usual]}), *labels.items()]
        else:
            field.widget.attrs["placeholder"] = usual
    fields["hand_limit"].help_text = gettext("0 means no limit.")
    return fields


def own_rules(values: Mapping[str, Any]) -> dict[str, Any]:
    rules = {name: values[name] for name in RULE_NAMES if values[name] not in (None, "")}
    if rules.get("hand_limit") == NO_LIMIT:
        rules["hand_limit"] = None
    return rules | {name: rules[name].replace(",", ".") for name in STAKE_RULES if name in rules}
