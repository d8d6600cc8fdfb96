// The sheet and its lines, in the same markup as `templates/sheet/`.

import { el } from "../dom.js";
import { drawMarks, drawRams } from "../svg.js";
import { SIDES } from "../sheet.js";
import { fitting, handReason, say, sideName, verdict, written } from "../words.js";

export const nameView = (name) => el(`span${fitting(name)}`, null, name);

function tally(kind, side, picture, [faint, bold], count, aside) {
  return el(`div.sheet-${kind}.side-${side}`, null,
    el("svg", { viewBox: picture.box, "stroke-width": picture.pen, "aria-hidden": true },
      el(`path.${faint}`, { d: picture.faint }), el(`path.${bold}`, { d: picture.bold })),
    el("p.sheet-count", null, `${say(kind, { n: count })} `, el("span", null, aside)));
}

function column(match, side) {
  const [rams, struck, marks] = [match.rams[side], match.rams_struck[side], match.marks[side]];
  const target = match.rules.target_marks;
  const { outcome } = match;
  return [
    el(`p.sheet-names.side-${side}`, null, nameView(sideName(match, side))),
    tally("rams", side, drawRams(rams, struck), ["ram-struck", "ram"], rams, struck && say("struck", { n: struck })),
    tally("marks", side, drawMarks(marks, target), ["mark-to-come", "mark"], marks, say("of_target", { target })),
    outcome && outcome.reason === "cat" && el(`div.sheet-cat.side-${side}`, null,
      outcome.winner !== side && document.importNode(document.getElementById("cat").content.firstElementChild, true)),
  ];
}

export function sheetView(match) {
  const [headline, reason] = verdict(match);
  return el("div.sheet", null,
    el("div.sheet-columns", null, SIDES.map((side) => column(match, side))),
    el(headline ? "p.sheet-verdict.decided" : "p.sheet-verdict", null,
      headline && [el("strong", null, headline), " "], reason));
}

export function handText(match, hand, badge) {
  return el("span.hand-text", null,
    el("strong", null, written(match, hand)), " ", el("small", null, handReason(match, hand)),
    badge || (hand.waiting && el("span.badge.warning", null, say("not_sent"))));
}

export function handLine(match, hand, action, badge) {
  return el(hand.counted ? "li.hand" : "li.hand.uncounted", null,
    el("span.hand-number", null, String(hand.number)), handText(match, hand, badge), action);
}
