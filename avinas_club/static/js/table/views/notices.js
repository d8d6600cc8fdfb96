// What the table must know besides the score: the last result, a new match, time, entries that were refused.

import { button, el } from "../dom.js";
import { given } from "../given.js";
import { isClosed, isOver, offeredMatch, showMatch, shownMatch, waitingFor } from "../matches.js";
import { enqueue, lastHandId, resumeMatch } from "../queue.js";
import { adjusts, closePanels, does, screen } from "../screen.js";
import { link, serverNow } from "../server.js";
import { storageFails } from "../store.js";
import { wake } from "../sync.js";
import { briefly, matchName, say, verdict } from "../words.js";
import { stakeText } from "./ending.js";
import { discardButton, entryList } from "./questions.js";

const LATELY_MS = 60 * 60 * 1000;

export function endMatch(state, match) {
  enqueue(state, { type: "end", match: match.id, after: lastHandId(match) });
  closePanels();
}

function offer(kind, heading, text, label, action) {
  return el(`div.notice.${kind}.beside`, null,
    el("p", null, el("strong", null, heading), " ", text),
    button(kind === "success" ? ".primary" : "", does(action), label));
}

function refusalNotice(state, entry) {
  const match = entry.match && shownMatch(state, entry.match);
  const { status, code, detail } = entry.refusal;
  return el("div.notice.error", null,
    el("p", null, el("strong", null, say("not_taken")), " ", status !== 401 && detail),
    match && el("p.small", null, matchName(match)),
    entryList(waitingFor(state, entry.match)),
    el("p.small", null, say(code === "table_busy" ? "sent_after_it" : "kept_here")),
    el("div.row", null,
      code === "match_over" && match.cut_short
        ? button("", does((latest) => resumeMatch(latest, match)), say("entry_resume"))
        : button("", adjusts(() => wake(true)), say("try_again")),
      discardButton(state, entry)));
}

/** The last result stays in view until the next match has a hand. */
function lastResult(state, match) {
  const last = state.previous !== state.current && !(match && (match.hands.length || isOver(match)))
    && shownMatch(state, state.previous);
  if (!last || !last.outcome || serverNow() - Date.parse(last.changed_at) > LATELY_MS) return null;
  const text = `${verdict(briefly(last))[0]} ${stakeText(briefly(last))}`;
  return offer("info", say("last_match"), text, say("see_it"), (latest) => showMatch(latest, last.id));
}

/** While a question is `asked`, nothing leads away from it. */
export function noticesView(state, match, asked) {
  const offered = !asked && offeredMatch(state);
  const putOff = !asked && state.queue.some(({ question }) => question);
  const notice = (kind, phrase) => el(`p.notice.${kind}`, null, say(phrase));
  return el("div.notices", { "aria-live": "polite" },
    storageFails() && notice("error", "storage_fails"),
    link.shutOut && notice("error", given.key ? `key_replaced_${given.mode}` : "signed_out"),
    state.table && !state.table.open && notice("warning", "table_closed"),
    state.notice && offer("warning", say("not_taken"), [state.notice.detail, " ", el("q", null, state.notice.label)],
      say("understood"), (latest) => { latest.notice = null; }),
    state.queue.filter((entry) => entry.refusal && !entry.question).map((entry) => refusalNotice(state, entry)),
    putOff && offer("warning", say("two_sheets"), "", say("compare"), () => { screen.later = []; }),
    offered && offer("success", say(offered.hands.length ? "in_play_here" : "new_match_here"),
      matchName(briefly(offered)), say("open_match"), (latest) => showMatch(latest, offered.id)),
    !asked && !(screen.setup && state.current) && lastResult(state, match),
    match && (match.locked || isClosed(state, match)) && notice("warning", match.locked ? "locked" : "closed"),
    match && match.time_called && !match.locked && !isOver(match) && offer("warning", say("time_called"),
      say("finish_the_hand"), say("end_match"), (latest) => endMatch(latest, match)));
}
