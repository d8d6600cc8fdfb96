// The card under the sheet, which asks one thing at a time.

import { button, el } from "../dom.js";
import { does, screen } from "../screen.js";
import { say } from "../words.js";

/**
 * A panel with another `key` is another element, so a tap meant for the old one cannot reach it.
 * `back` has a button; `stepBack` is for the browser's own, where that differs.
 */
export function panel({ key, title, note, back, stepBack, urgent }, ...children) {
  screen.back = stepBack || back || null;
  return el(`section.card.panel${urgent ? ".urgent" : ""}`, { "data-key": key, "aria-labelledby": "question" },
    el("div.panel-head", null,
      back && el("button.button.back", { type: "button", "aria-label": say("back"), onclick: does(back) }, "←"),
      el("div", null,
        note && el("p.panel-note", null, note),
        el("h2", { id: "question", tabindex: -1, "aria-live": urgent ? "assertive" : "off" }, title))),
    children);
}

/** A button that asks before it does something that Undo cannot take back. */
export function carefulButton(label, question, action, notes) {
  return button(".danger", does(() => { screen.asking = { label, question, notes, action }; }), label);
}

export function askingView({ label, question, notes = [], action }) {
  const close = () => { screen.asking = null; };
  return panel({ key: "asking", title: question, stepBack: close, urgent: true },
    notes.map((note) => note && el("p", null, note)),
    el("div.pair", null,
      button(".large", does(close), say("cancel")),
      button(".large.danger", does((state) => { close(); action(state); }), label)));
}

/** A handler for an entry, which is looked up again: another tab may have settled it already. */
export function onEntry(entry, action) {
  return does((state) => {
    const latest = state.queue.find(({ id }) => id === entry.id);
    if (latest) action(state, latest);
  });
}
