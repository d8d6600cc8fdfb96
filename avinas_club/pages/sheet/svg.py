"""Rams and marks as SVG paths. `static/js/table/svg.js` draws the same, and a test compares them."""

from typing import NamedTuple

WIDTH = 160
MOST_CIRCLES = 100
MARKS_IN_ROW = 12
# Up to so many circles: how many in a row, the step between them, radius, pen, and the gap after five.
CIRCLE_SIZES = ((5, 5, 30, 11, 3, 0), (14, 7, 22, 8, 2, 0), (MOST_CIRCLES, 10, 15, 5, 2, 6))


class Picture(NamedTuple):
    """`bold` is what counts; `faint` is the struck rams, or the marks still to come."""

    box: str
    pen: int
    bold: str
    faint: str


def rams(standing: int, struck: int) -> Picture:
    """Struck rams come first, as they were drawn first. Small circles stand in fives, to be counted."""
    standing = min(standing, MOST_CIRCLES)
    struck = min(struck, MOST_CIRCLES - standing)
    count = standing + struck
    _, in_row, step, radius, pen, gap = next(size for size in CIRCLE_SIZES if count <= size[0])
    left = (WIDTH - step * (in_row - 1) - gap) // 2
    bold = faint = ""
    for index in range(count):
        row, place = divmod(index, in_row)
        x, y = left + place * step + gap * (place // 5), row * step + step // 2 + 1
        arc = f"a{radius} {radius} 0 1 0"
        circle = f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0"
        if index < struck:
            reach = radius + 1
            faint += f"{circle}M{x - reach} {y + reach}L{x + reach} {y - reach}"
        else:
            bold += circle
    height = max(30, -(-count // in_row) * step) + 2
    return Picture(f"0 0 {WIDTH} {height}", pen, bold, faint)


def marks(count: int, target: int) -> Picture:
    """A stroke for each mark, in threes, and a dot for each that is left before the target."""
    places = max(count, target)
    bold = faint = ""
    for index in range(places):
        row, place = divmod(index, MARKS_IN_ROW)
        x, y = 13 + place * 10 + place // 3 * 8, row * 26 + 5
        if index < count:
            bold += f"M{x + 1} {y}l-2 18"
        else:
            faint += f"M{x} {y + 9}v1"
    return Picture(f"0 0 {WIDTH} {-(-places // MARKS_IN_ROW) * 26 + 2}", 3, bold, faint)
