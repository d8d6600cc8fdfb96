// After the last hand: the stake, the sides' word on the result, and what to play next.

import { follow } from "../../stream.js";
import { button, el, field, list } from "../dom.js";
import { given } from "../given.js";
import { isClosed, offeredMatch } from "../matches.js";
import { enqueue } from "../queue.js";
import { adjusts, closePanels, does, screen } from "../screen.js";
import { CREDENTIALS } from "../server.js";
import { SIDES, dealerOf, other } from "../sheet.js";
import { startMatch } from "../starting.js";
import { refresh } from "../sync.js";
import { briefly, money, say, sideName } from "../words.js";
import { panel } from "./panel.js";
import { openSetup } from "./setup.js";
import { nameView } from "./sheet.js";

const PACE_MS = 3000;
// A key is not told when a match out of its reach is moved to another table.
const QUIET_MS = 60000;

function answer(state, type, match, side, note = "") {
  enqueue(state, { type, match: match.id, side, winner: match.outcome.winner, note });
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
    el("h3", { id: `side-${side}` }, nameView(sideName(briefly(match), side))),
    match.confirmed[side]
      ? el("p.agreed", null, `✓ ${say("confirmed")}`)
      : button(".large.primary", does((state) => answer(state, "confirm", match, side)), say("confirm")),
    !disputes && button(".quiet", does(() => { screen.dispute = { side, note: "" }; }), say("dispute")));
}

export function stakeText(match) {
  const { winner, stake } = match.outcome;
  if (!winner || !(stake > 0)) return "";
  return say("stake", { names: sideName(match, other(winner)), amount: money(stake) });
}

/** Where each player goes next, as the server writes it. */
function afterwards({ id, event }) {
  const node = el("div");
  let due = 0;
  const look = () => fetch(`${given.afterwards}?match=${id}`, { headers: CREDENTIALS, credentials: "same-origin" })
    .then((reply) => reply.text())
    .then((html) => { if (html !== node.html && html.startsWith("<section")) node.innerHTML = node.html = html; })
    .catch(() => { due = 0; });
  const address = `${given.api}clubs/${given.club}/changes/?event=${event}&minor=false`;
  const stream = follow({ address, headers: CREDENTIALS, onChange() { due = 0; }, onLost() {} });
  const timer = setInterval(() => {
    if (!node.isConnected) {
      clearInterval(timer);
      stream.pause(true);
    } else if (!document.hidden && (!stream.live || Date.now() >= due)) {
      due = Date.now() + QUIET_MS;
      look();
      // The next round's draw locks this match, and the match's own stream does not tell of that round.
      refresh(false);
    }
  }, PACE_MS);
  look();
  return node;
}

export function endingView(state, match) {
  const { outcome, status, dispute } = match;
  if (screen.dispute && outcome) return disputeView(match, screen.dispute);
  const open = !isClosed(state, match) && (status === "unconfirmed" || status === "disputed");
  const played = match.hands.filter((hand) => hand.counted).length;
  const rematch = (latest) => startMatch(latest, match, dealerOf(match, played + 1), match.rules);
  const answering = given.own_side ? [given.own_side] : SIDES;
  const next = offeredMatch(state);
  return panel({ key: `ending ${open}`, title: say("match_over") },
    outcome && stakeText(match) && el("p.stake", null, stakeText(match)),
    dispute && el("p.notice.warning", null,
      say("disputed", { names: sideName(match, dispute.side) }), dispute.note && [" ", el("q", null, dispute.note)]),
    open && [el("h3", null, say("is_it_right")), el("div.pair", null, answering.map((side) => sideAnswer(match, side)))],
    status === "finished" && match.confirmed.a && match.confirmed.b && el("p", null, `✓ ${say("both_confirmed")}`),
    outcome && outcome.reason === "cat" && el("p.muted.small", null, say("cat_custom")),
    match.event && list("div", null, [{ stamp: match.id + match.version, build: () => afterwards(match) }]),
    given.mode !== "match" && (given.table || !next) && el("div.pair", null,
      !(next && next.status === "playing") && button(open ? "" : ".large.primary", does(rematch), say("rematch")),
      button(open ? "" : ".large", does(() => openSetup(given.table ? null : match)), say("other_players"))));
}
