// Rams and marks as SVG paths, as `avinas_club/pages/sheet/svg.py` draws them.

const WIDTH = 160;
const MOST_CIRCLES = 100;
const MARKS_IN_ROW = 12;
const CIRCLE_SIZES = [[5, 5, 30, 11, 3, 0], [14, 7, 22, 8, 2, 0], [MOST_CIRCLES, 10, 15, 5, 2, 6]];

export function drawRams(allStanding, allStruck) {
  const standing = Math.min(allStanding, MOST_CIRCLES);
  const struck = Math.min(allStruck, MOST_CIRCLES - standing);
  const count = standing + struck;
  const [, inRow, step, radius, pen, gap] = CIRCLE_SIZES.find((size) => count <= size[0]);
  const left = Math.floor((WIDTH - step * (inRow - 1) - gap) / 2);
  let bold = "";
  let faint = "";
  for (let index = 0; index < count; index++) {
    const place = index % inRow;
    const x = left + place * step + gap * Math.floor(place / 5);
    const y = Math.floor(index / inRow) * step + Math.floor(step / 2) + 1;
    const arc = `a${radius} ${radius} 0 1 0`;
    const circle = `M${x - radius} ${y}${arc} ${2 * radius} 0${arc} ${-2 * radius} 0`;
    const reach = radius + 1;
    if (index < struck) faint += `${circle}M${x - reach} ${y + reach}L${x + reach} ${y - reach}`;
    else bold += circle;
  }
  return { box: `0 0 ${WIDTH} ${Math.max(30, Math.ceil(count / inRow) * step) + 2}`, pen, bold, faint };
}

export function drawMarks(count, target) {
  const places = Math.max(count, target);
  let bold = "";
  let faint = "";
  for (let index = 0; index < places; index++) {
    const place = index % MARKS_IN_ROW;
    const x = 13 + place * 10 + Math.floor(place / 3) * 8;
    const y = Math.floor(index / MARKS_IN_ROW) * 26 + 5;
    if (index < count) bold += `M${x + 1} ${y}l-2 18`;
    else faint += `M${x} ${y + 9}v1`;
  }
  return { box: `0 0 ${WIDTH} ${Math.ceil(places / MARKS_IN_ROW) * 26 + 2}`, pen: 3, bold, faint };
}
