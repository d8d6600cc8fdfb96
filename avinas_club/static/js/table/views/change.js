// Correcting, removing or inserting an earlier hand. Nothing is saved until its effect has been shown.

import { button, el } from "../dom.js";
import { shownMatch, valuesFor } from "../matches.js";
import { addHand, correctHand, factsOf, removeHand } from "../queue.js";
import { closePanels, does, screen } from "../screen.js";
import { resultKey } from "../sheet.js";
import { briefly, say } from "../words.js";
import { entryView } from "./entry.js";
import { panel } from "./panel.js";
import { handText, sheetView } from "./sheet.js";

/** What the three taps do not ask for is kept, as far as it still fits. */
function withKeptFacts(facts, old) {
  const { trump, bid, declarer_points, defender_points } = old;
  const sameResult = resultKey({ ...old, declarer: facts.declarer, sevens: facts.sevens }) === resultKey(facts);
  const points = sameResult && !("declarer_points" in facts || "defender_points" in facts);
  return factsOf({
    ...(facts.kind === old.kind && { trump, bid }), ...(points && { declarer_points, defender_points }), ...facts,
  });
}

export function changeView(state, match) {
  const { change } = screen;
  const { hand, type, facts } = change;
  const { number } = hand;
  const choose = (chosen) => () => Object.assign(change, { type: chosen, facts: null });
  if (!type) {
    return panel({ key: "change", title: say("hand_number", { number }), back: closePanels },
      el("p", null, handText(match, hand)),
      el("div.stack", null,
        button(".block", does(choose("correct")), say("correct_it")),
        button(".block", does(choose("add")), say("insert_before")),
        button(".block.danger", does(choose("remove")), say("remove_it"))));
  }
  if (type !== "remove" && !facts) {
    const done = (_, entered) => { change.facts = type === "add" ? entered : withKeptFacts(entered, hand); };
    return entryView({ match, values: valuesFor(state, match), number, done, cancel: choose(null) });
  }
  const entry = type === "add" ? { hand: "new", before: hand.id } : { hand: hand.id };
  const after = shownMatch(state, match.id, { type, facts, ...entry });
  const changed = after.hands.find(({ id }) => id === entry.hand);
  const uncounted = after.hands.filter((each) => !each.counted).length;
  const save = (latest) => {
    if (type === "add") addHand(latest, match, facts, { before: hand.id, number });
    else if (type === "correct") correctHand(latest, match, hand, facts);
    else removeHand(latest, match, hand);
    closePanels();
    screen.saved = { type, hand, facts, count: after.hands.length };
  };
  return panel({ key: "effect", note: say("hand_number", { number }), title: say("sheet_would_be"), back: choose(null) },
    el("dl.versions", null,
      type !== "add" && [el("dt", null, say(changed ? "was" : "to_remove")), el("dd", null, handText(match, hand))],
      changed && [el("dt", null, say("will_be")), el("dd", null, handText(after, { ...changed, waiting: false }))]),
    sheetView(briefly(after)),
    match.outcome && !after.outcome && el("p.notice.warning", null, say("would_reopen")),
    uncounted > 0 && el("p.notice.warning", null, say("would_not_count", { n: uncounted })),
    el("div.pair", null,
      button(".large", does(closePanels), say("cancel")),
      button(".large.primary", does(save), say("save_change"))));
}
