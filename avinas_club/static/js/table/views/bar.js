// The bar that stays in sight: the last hand, whether it has been sent, and Undo.

import { button, el } from "../dom.js";
import { given } from "../given.js";
import { isOverruled } from "../matches.js";
import { addHand, factsOf, lastHandId, removeHand, resumeMatch } from "../queue.js";
import { closePanels, does, screen } from "../screen.js";
import { last } from "../sheet.js";
import { link } from "../sync.js";
import { briefly, say, written } from "../words.js";

export const placeOfNext = (match) => ({ after: lastHandId(match), number: match.hands.length + 1 });

function sending({ queue }) {
  if (given.mode === "score") return el("span.sending", null, say("kept_on_phone"));
  const waiting = queue.length ? say("waiting", { n: queue.length }) : "";
  if (queue.some((entry) => entry.refusal)) return el("span.sending.behind", null, `${say("not_taken")} ${waiting}`);
  if (link.offline) return el("span.sending.behind", null, `${say("no_signal")} ${waiting}`);
  return waiting ? el("span.sending.behind", null, waiting) : el("span.sending", null, `✓ ${say("all_sent")}`);
}

/** What Undo would take back: a half-entered hand, then the ending of the match, then the last hand. */
function undoing(state, match) {
  const hand = last(match.hands);
  if (screen.draft || screen.change) return closePanels;
  if (match.locked || isOverruled(match) || state.queue.some((entry) => entry.question)) return null;
  if (match.cut_short) return (latest) => resumeMatch(latest, match);
  return hand && ((latest) => {
    removeHand(latest, match, hand);
    closePanels();
    screen.undone = hand;
  });
}

export function barView(state, match) {
  const hand = last(match.hands);
  const undo = undoing(state, match);
  const undone = screen.undone && screen.undone.number === match.hands.length + 1 && !match.outcome && screen.undone;
  const putBack = (latest) => {
    addHand(latest, match, factsOf(undone), placeOfNext(match));
    closePanels();
  };
  const line = hand ? written(briefly(match), hand) : say("no_hands_yet");
  return el("div.bar", null,
    el("div", null, hand && !undone && el("span.bar-number", { "aria-hidden": true }, String(hand.number))),
    el("p.bar-text", { role: "status" },
      el("span.bar-last", null, undone ? say("undone", { number: undone.number }) : line), " ", sending(state)),
    el("div", null, undone && button(".quiet.small", does(putBack), say("put_back"))),
    el("button.button.undo", { type: "button", disabled: !undo, onclick: undo ? does(undo) : null }, say("undo")));
}
