// The browser's Back button goes one step back in the panel, and leaves the page only when no step is left.

import { screen } from "./screen.js";

// More than any panel is deep.
const MOST_STEPS = 8;

const depth = () => (history.state && history.state.depth) || 0;
let known = depth();

/** Called after a tap. Chrome skips entries that were added without one, so they cannot be added as needed. */
export function allowStepBack() {
  if (!screen.back || depth() >= MOST_STEPS) return;
  known = depth() + 1;
  history.pushState({ depth: known }, "");
}

export function catchBack() {
  window.addEventListener("popstate", () => {
    const backwards = depth() < known;
    known = depth();
    if (!backwards) return;
    if (screen.back) {
      screen.back();
      screen.render("back");
    } else history.go(-known || -1);
  });
}
