// Exact points: typed, or counted by tapping the cards taken.

import { button, el, field, toggle } from "../dom.js";
import { adjusts } from "../screen.js";
import { inWords, other } from "../sheet.js";
import { briefly, say, sideName } from "../words.js";
import { panel } from "./panel.js";
import { nameView } from "./sheet.js";

const SUITS = 4;
const FIELDS = ["declarer_points", "defender_points"];

/** Every total that some cards of the pack add up to. */
function possibleTotals(values) {
  const totals = new Set([0]);
  for (const points of Object.values(values.card_points)) {
    for (let suit = 0; suit < SUITS; suit++) Array.from(totals).forEach((total) => totals.add(total + points));
  }
  return totals;
}

/** The points as a hand's facts, or what is still missing or wrong with them. */
function read(typed, auction, values) {
  const totals = possibleTotals(values);
  const facts = {};
  for (const name of FIELDS.filter((each) => typed[each])) {
    facts[name] = /^\s*\d+\s*$/.test(typed[name]) ? Number(typed[name]) : NaN;
    if (!totals.has(facts[name])) return { problem: say("impossible_points", { points: typed[name] }) };
  }
  const { declarer_points: declarers, defender_points: defenders } = facts;
  if (!totals.has((declarers || 0) + (defenders || 0))) {
    return { problem: say("impossible_together", { points: declarers + defenders }) };
  }
  if (declarers === undefined && (auction || defenders === undefined)) return { problem: say("points_needed") };
  // Play may have stopped early, so in an auction one total never follows from the other.
  if (auction && declarers >= values.points_to_win && defenders === undefined) {
    return { problem: say("defenders_needed") };
  }
  const { won, margin } = inWords({ kind: auction ? "auction" : "sevens", ...facts }, values);
  return { facts: { ...facts, won, margin } };
}

export function pointsView({ match, values }, draft, head, result) {
  const auction = !draft.sevens;
  const { typed, cards } = Object.assign(draft.points, { typed: {}, cards: {}, counting: FIELDS[0], ...draft.points });
  const { counting } = draft.points;
  const names = (name) => sideName(briefly(match), name === FIELDS[0] ? draft.declarer[0] : other(draft.declarer[0]));
  const taken = (name) => cards[name] || [];
  const count = (ranks) => adjusts(() => {
    cards[counting] = ranks;
    typed[counting] = String(ranks.reduce((sum, rank) => sum + values.card_points[rank], 0));
  });
  const choose = (name) => adjusts(() => {
    draft.points.counting = name;
    // With every trick played either pile decides, so only one is counted.
    if (!auction && name !== counting) Object.assign(draft.points, { typed: {}, cards: {} });
  });
  const input = (name) => field(name, say("points_of", { names: names(name) }), {
    inputmode: "numeric", type: "tel", maxlength: 3, value: typed[name] || "",
    oninput: adjusts((event) => { typed[name] = event.target.value; cards[name] = []; }),
  });
  const card = ([rank, points]) => {
    const times = (name) => taken(name).filter((each) => each === rank).length;
    const name = say(`card_${rank}`);
    const gone = times(FIELDS[0]) + times(FIELDS[1]) >= SUITS;
    return el("button.button.playing-card",
      { type: "button", disabled: gone, onclick: count([...taken(counting), rank]) },
      el("span.visually-hidden", null, name), el("b", { "aria-hidden": true }, rank === "T" ? "10" : name[0]),
      el("span", null, `+${points}`), el("span", null, `×${times(counting)}`));
  };
  const { facts, problem } = read(typed, auction, values);
  return panel({ ...head, key: "points", title: say("tap_the_cards") },
    el("div.pair", { role: "group", "aria-label": say("whose_cards") },
      FIELDS.map((name) => toggle(".small", name === counting, choose(name), nameView(names(name))))),
    el("div.cards", null, Object.entries(values.card_points).sort((one, two) => two[1] - one[1]).map(card)),
    el("div.pair.ends", null, auction ? FIELDS.map(input) : input(counting),
      button(auction ? ".quiet.small.across" : ".quiet.small", count(taken(counting).slice(0, -1)), say("card_back"))),
    el("div", { role: "status" }, facts
      ? result(facts.won ? ".won.block" : ".lost.block", facts, say(facts.won ? "declarers_won" : "declarers_lost"))
      : el("p.notice", null, problem)));
}
