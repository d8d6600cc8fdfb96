// After the last hand: the stake, the sides' word on the result, and what to play next.

import { button, el, field } from "../dom.js";
import { given } from "../given.js";
import { enqueue } from "../queue.js";
import { adjusts, closePanels, does, screen } from "../screen.js";
import { SIDES, dealerOf, other } from "../sheet.js";
import { say, sideName } from "../words.js";
import { panel } from "./panel.js";
import { openSetup, startMatch } from "./setup.js";

function answer(state, type, match, side, note = "") {
  const label = `${say(`entry_${type}`, { names: sideName(match, side) })} ${note}`.trim();
  enqueue(state, { type, match: match.id, side, winner: match.outcome.winner, label, note });
}

function disputeView(match, dispute) {
  const send = does((state) => {
    answer(state, "dispute", match, dispute.side, dispute.note);
    closePanels();
  });
  const oninput = adjusts((event) => { dispute.note = event.target.value; });
  const note = { rows: 3, maxlength: 1000, required: true, value: dispute.note, oninput };
  return panel({ key: "dispute", note: sideName(match, dispute.side), title: say("what_is_wrong"), back: closePanels },
    el("form", { onsubmit: send },
      field("note", say("dispute_note"), note, "textarea"),
      el("button.button.large.block.primary", null, say("send_dispute"))));
}

function sideAnswer(match, side) {
  const disputes = match.dispute && match.dispute.side === side;
  return el("div.results", { role: "group", "aria-labelledby": `side-${side}` },
    el("h3", { id: `side-${side}` }, sideName(match, side)),
    match.confirmed[side]
      ? el("p.agreed", null, `✓ ${say("confirmed")}`)
      : button(".large.primary", does((state) => answer(state, "confirm", match, side)), say("confirm")),
    !disputes && button(".quiet", does(() => { screen.dispute = { side, note: "" }; }), say("dispute")));
}

function stakeText(match) {
  const { winner, stake } = match.outcome;
  if (!winner || !(stake > 0)) return "";
  const amount = given.language === "lt" ? stake.replace(".", ",") : stake;
  return say("stake", { names: sideName(match, other(winner)), amount });
}

export function endingView(match) {
  const { outcome, status, dispute } = match;
  if (screen.dispute && outcome) return disputeView(match, screen.dispute);
  const open = !match.locked && (status === "unconfirmed" || status === "disputed");
  const played = match.hands.filter((hand) => hand.counted).length;
  const rematch = (state) => startMatch(state, match, dealerOf(match, played + 1), (given.table ? given : match).rules);
  return panel({ key: `ending ${open}`, title: say("match_over") },
    outcome && stakeText(match) && el("p.stake", null, stakeText(match)),
    dispute && el("p.notice.warning", null,
      say("disputed", { names: sideName(match, dispute.side) }), dispute.note && [" ", el("q", null, dispute.note)]),
    open && [el("h3", null, say("is_it_right")), el("div.pair", null, SIDES.map((side) => sideAnswer(match, side)))],
    status === "finished" && match.confirmed.a && match.confirmed.b && el("p", null, `✓ ${say("both_confirmed")}`),
    outcome && outcome.reason === "cat" && el("p.muted.small", null, say("cat_custom")),
    given.mode !== "match" && el("div.pair", null,
      button(open ? "" : ".large.primary", does(rematch), say("rematch")),
      button(open ? "" : ".large", does(() => openSetup(given.table ? null : match)), say("other_players"))));
}
