// What new seats would do to the hands already entered. Nothing is saved until it has been shown.

import { button, el, toggle } from "../dom.js";
import { isOverruled, shownMatch } from "../matches.js";
import { enqueue } from "../queue.js";
import { adjusts, closePanels, does } from "../screen.js";
import { briefly, say } from "../words.js";
import { panel } from "./panel.js";
import { handLine, sheetView } from "./sheet.js";

/** `setup.entry` is the change of seats, which is not made yet. */
export function reseatingView(state, setup) {
  const { entry } = setup;
  const match = shownMatch(state, entry.match);
  const declarers = (follow) => shownMatch(state, entry.match, { ...entry, follow }).hands.map((hand) => hand.declarer).join();
  const canMove = !isOverruled(match) && !match.hands.some((hand) => hand.has_record);
  const matters = canMove && declarers("names") !== declarers("seats");
  const follow = matters ? setup.follow || "names" : "seats";
  const after = briefly(shownMatch(state, entry.match, { ...entry, follow }));
  const option = (name) => toggle(".block.option", follow === name, adjusts(() => { setup.follow = name; }),
    el("span", null, say(`follow_${name}`), " ", el("small", null, say(`follow_${name}_when`))));
  const save = (latest) => {
    enqueue(latest, { ...entry, follow });
    closePanels();
  };
  const back = () => { setup.entry = null; };
  return panel({ key: "reseating", title: say(matters ? "whose_hands" : "sheet_would_be"), back },
    matters && [el("div.stack", null, option("names"), option("seats")), el("h3", null, say("sheet_would_be"))],
    sheetView(after),
    el("div.pair", null,
      button(".large", does(closePanels), say("cancel")),
      button(".large.primary", does(save), say("save_change"))),
    el("ol.hands", null, after.hands.map((hand) => handLine(after, hand))));
}
