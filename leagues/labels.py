"""What people are told about points and tie-breaks."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

POINTS_LABELS = {
    "win": _("Points for a win"),
    "draw": _("Points for a draw"),
    "loss": _("Points for a loss"),
    "bye": _("Points for a bye"),
    "cat": _("Extra points for giving a cat"),
}
TIE_BREAK_LABELS = {
    "head_to_head": _("Head to head"),
    "buchholz": _("Opponents’ points"),
    "buchholz_cut": _("Opponents’ points, less the weakest"),
    "sonneborn_berger": _("Beaten opponents’ points"),
    "ram_difference": _("Ram difference"),
    "mark_difference": _("Mark difference"),
    "cat_difference": _("Cat difference"),
    "wins": _("Wins"),
    "board_difference": _("Board difference"),
}
TIE_BREAK_MEANINGS = {
    "head_to_head": _("Points in the matches among those who are level, once each has met every other."),
    "buchholz": _("The sum of all the opponents’ points (Buchholz)."),
    "buchholz_cut": _("The sum of the opponents’ points, leaving out the opponent with the fewest."),
    "sonneborn_berger": _(
        "The points of the opponents beaten, and half of them for a draw (Sonneborn–Berger)."
    ),
    "ram_difference": _("Rams left on the opponents in matches won, less own rams in matches lost."),
    "mark_difference": _("The opponents’ marks less one’s own."),
    "cat_difference": _("Cats given less cats taken."),
    "wins": _("The number of matches won. A bye is not a win."),
    "board_difference": _("Boards won less boards lost."),
}
# Over a column, with a key under the table.
TIE_BREAK_HEADS = {
    "head_to_head": pgettext_lazy("short for head to head", "H2H"),
    "buchholz": pgettext_lazy("short for opponents’ points", "Opp"),
    "buchholz_cut": pgettext_lazy("short for opponents’ points, less the weakest", "Opp−1"),
    "sonneborn_berger": pgettext_lazy("short for Sonneborn–Berger", "SB"),
    "ram_difference": pgettext_lazy("short for ram difference", "Rams"),
    "mark_difference": pgettext_lazy("short for mark difference", "Marks"),
    "cat_difference": pgettext_lazy("short for cat difference", "Cats"),
    "wins": pgettext_lazy("short for wins", "Wins"),
    "board_difference": pgettext_lazy("short for board difference", "Boards"),
}
