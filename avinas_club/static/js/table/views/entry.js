// A hand in three taps: who declared, the sevens, the result.

import { button, el, toggle } from "../dom.js";
import { adjusts, does, screen } from "../screen.js";
import { dealerOf, isDummy, seatsOf, valued } from "../sheet.js";
import { briefly, fitting, say, seatName, written } from "../words.js";
import { panel } from "./panel.js";
import { pointsView } from "./points.js";
import { nameView } from "./sheet.js";

const MARGINS = ["normal", "under_31", "no_points"];

/**
 * `task` has the `match` and its `values`, the hand's `number`, the `place` that it is meant for,
 * `done(state, facts, place)`, and `cancel` if there is anywhere to go back to.
 */
export function entryView(task) {
  const { draft } = screen;
  if (!draft) return declarerStep(task);
  if (draft.sevens === undefined) return sevensStep(task, draft);
  const facts = draft.sevens
    ? { kind: "sevens", declarer: draft.declarer, sevens: draft.sevens, knock: draft.knock }
    : { kind: "auction", declarer: draft.declarer };
  const shown = draft.sevens ? say("sevens", { n: draft.sevens }) : say("auction");
  const head = {
    note: `${seatName(briefly(task.match), draft.declarer)} · ${shown}`,
    back: () => { draft[draft.points ? "points" : "sevens"] = undefined; },
  };
  const result = (classes, more, ...label) => resultButton(task, classes, { ...facts, ...more }, label);
  if (draft.points) return pointsView(task, draft, head, result);
  const exact = button(".quiet", does(() => { draft.points = {}; }), say("exact_points"));
  return draft.sevens ? sevensResult(draft, head, result, exact) : auctionResult(task, head, result, exact);
}

function finish(task, facts) {
  // The place is the one seen at the first tap: a hand that has arrived since may be this very hand.
  const { place } = screen.draft || task;
  return does((state) => {
    screen.draft = null;
    task.done(state, facts, place);
  });
}

function resultButton(task, classes, facts, label) {
  const effect = written(briefly(task.match), valued(facts, task.values));
  return button(`.result${classes}`, finish(task, facts),
    el("span.result-name", null, label), " ",
    el(`span.result-effect${fitting(effect)}`, null, effect));
}

function dealerName(match, seat) {
  const name = seatName(match, isDummy(match, seat) ? `${seat[0]}1` : seat);
  return say(isDummy(match, seat) ? "deals_for_dummy" : "deals", { name });
}

function declarerStep(task) {
  const { match, number, place } = task;
  const dealer = dealerOf(match, number);
  const nameAt = (seat) => seatName(briefly(match), seat);
  const note = `${say("hand_number", { number })} · ${dealerName(briefly(match), dealer)}`;
  return panel({ key: `declarer ${number}`, note, title: say("who_declared"), back: task.cancel },
    el("div.pair", null, seatsOf(match).map((declarer) => button(".large.seat",
      does(() => { screen.draft = { declarer, knock: "none", place }; }), nameView(nameAt(declarer))))),
    el("div.others", null, button(".quiet", finish(task, { kind: "passed" }), say("passed"))));
}

function sevensStep({ match }, draft) {
  const choose = (sevens) => does(() => Object.assign(draft, { sevens, knock: "none" }));
  const head = {
    key: "sevens",
    note: say("declared", { name: seatName(briefly(match), draft.declarer) }),
    title: say("how_many_sevens"),
    back: () => { screen.draft = null; },
  };
  return panel(head,
    el("div.sevens", null, [1, 2, 3, 4].map((n) => el("button.button",
      { type: "button", "aria-label": say("sevens", { n }), onclick: choose(n) }, String(n)))),
    // The dummy can be dealt a seven, but never bids.
    !isDummy(match, draft.declarer) && button(".large.block", choose(0), say("no_sevens")));
}

function sevensResult(draft, head, result, exact) {
  const knocked = draft.knock !== "none";
  const knock = (name) => toggle(".knock", draft.knock === name,
    adjusts(() => { draft.knock = draft.knock === name ? "none" : name; }), say(name));
  return panel({ ...head, key: "result", title: say(knocked ? "took_every_trick" : "did_they_win") },
    el("div.pair", null, knock("knock"), knock("counter")),
    el("div.pair", null,
      result(".won.tall", { won: true }, say("declarers_won")),
      result(".lost.tall", { won: false }, say("declarers_lost"))),
    !knocked && el("div.others", null, exact));
}

function auctionResult({ match }, head, result, exact) {
  const column = (won) => el("div.results", { role: "group", "aria-labelledby": `won-${won}` },
    el("h3", { id: `won-${won}` }, say(won ? "declarers_won" : "declarers_lost")),
    MARGINS.map((margin) => result(won ? ".won" : ".lost", { won, margin }, say(`margin_${margin}`))));
  return panel({ ...head, key: "result", title: say(`losers_points_${match.rules.auction_stop}`) },
    el("div.pair", null, column(true), column(false), result(".plain", { false_bid: true }, say("false_bid")), exact));
}
