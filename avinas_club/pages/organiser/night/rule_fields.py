"""House rules that may be left empty, for a season or an event that changes only some of them."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from django import forms
from django.utils.translation import gettext

from avinas_club.pages.house_rules import HouseRulesForm
from scoring.rules import MAX_HAND_LIMIT, STAKE_RULES, HouseRules

RULE_NAMES = tuple(HouseRulesForm.base_fields)
# An empty box means "as usual" here, so having no limit needs another spelling.
NO_LIMIT = 0


def rule_fields(own: Mapping[str, Any], inherited: HouseRules) -> dict[str, forms.Field]:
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
