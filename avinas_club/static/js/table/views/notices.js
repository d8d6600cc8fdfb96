// What the table must know besides the score: a new match, the call of time, entries that were refused.

import { button, el } from "../dom.js";
import { given } from "../given.js";
import { isOver, shownMatch, tidy, waitingFor } from "../matches.js";
import { enqueue, lastHandId, resumeMatch } from "../queue.js";
import { adjusts, closePanels, does } from "../screen.js";
import { storageFails } from "../store.js";
import { link, wake } from "../sync.js";
import { matchName, say } from "../words.js";
import { discardButton, entryList } from "./questions.js";

/** The match that the table offers, unless it is the one on the screen. */
export function offeredMatch(state) {
  const id = state.table && state.table.match;
  const match = id && id !== state.current && state.matches[id] && shownMatch(state, id);
  return match && !isOver(match) ? match : null;
}

export function openMatch(state, id) {
  state.current = id;
  tidy(state);
  closePanels();
}

export function endMatch(state, match) {
  enqueue(state, { type: "end", match: match.id, after: lastHandId(match), label: say("entry_end") });
  closePanels();
}

function refusalNotice(state, entry) {
  const match = entry.match && shownMatch(state, entry.match);
  return el("div.notice.error", null,
    el("p", null, el("strong", null, say("not_taken")), " ", entry.refusal.status !== 401 && entry.refusal.detail),
    match && el("p.small", null, matchName(match)),
    entryList(waitingFor(state, entry.match)),
    el("p.small", null, say("kept_here")),
    el("div.row", null,
      entry.refusal.code === "match_over" && match.cut_short
        ? button("", does((latest) => resumeMatch(latest, match)), say("entry_resume"))
        : button("", adjusts(() => wake(true)), say("try_again")),
      discardButton(entry)));
}

export function noticesView(state, match) {
  // That question is about the very match that would be offered.
  const asking = state.queue.some(({ question }) => question && question.kind === "busy");
  const offered = !asking && offeredMatch(state);
  const notice = (kind, phrase) => el(`p.notice.${kind}`, null, say(phrase));
  return el("div.notices", { "aria-live": "polite" },
    storageFails() && notice("error", "storage_fails"),
    link.shutOut && notice("error", given.key ? `key_replaced_${given.mode}` : "signed_out"),
    state.table && !state.table.open && notice("warning", "table_closed"),
    state.notice && el("div.notice.warning.beside", null,
      el("p", null, el("strong", null, say("not_taken")), ` ${state.notice.detail} `, el("q", null, state.notice.label)),
      button("", does((latest) => { latest.notice = null; }), say("understood"))),
    state.queue.filter((entry) => entry.refusal && !entry.question).map((entry) => refusalNotice(state, entry)),
    offered && el("div.notice.success.beside", null,
      el("p", null, el("strong", null, say("new_match_here")), " ", matchName(offered)),
      button(".primary", does((latest) => openMatch(latest, offered.id)), say("open_match"))),
    match && match.locked && notice("warning", "locked"),
    match && match.time_called && !match.locked && !isOver(match) && el("div.notice.warning.beside", null,
      el("p", null, el("strong", null, say("time_called")), " ", say("finish_the_hand")),
      button("", does((latest) => endMatch(latest, match)), say("end_match"))));
}
