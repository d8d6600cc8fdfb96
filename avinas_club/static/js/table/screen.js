// What is open on this screen and not worth keeping, and the way that a tap changes things.

import { askToKeepStorage, update } from "./store.js";
import { wake } from "./sync.js";

const CLOSED = {
  draft: null, change: null, setup: null, asking: null, dispute: null, line: null, saved: null, told: null, shared: null,
};

/**
 * `draft` is the hand being entered, `change` an earlier one being changed, `setup` the seats being filled.
 * `line` is a hand being settled between two phones, and `saved` the change that Undo would take back.
 * `back` is the open panel's step back, and `later` the questions that have been put off.
 */
export const screen = { render: null, back: null, later: [], ...CLOSED };

const DOUBLE_TAP_MS = 500;
// An unsteady hand taps twice slowly. That is waited out where the second tap could add or remove a hand.
const SLOW_DOUBLE_TAP_MS = 1000;

let lastClick = null;
document.addEventListener("click", (event) => { lastClick = event; }, true);

/** The second half of a double tap would land on whatever has just appeared there, so it lands on this. */
function shield(event, duration) {
  // A form's submit event does not say where its button was tapped. A key press has no place at all.
  if (!lastClick || !lastClick.detail || event.timeStamp - lastClick.timeStamp > DOUBLE_TAP_MS) return;
  const node = document.createElement("div");
  node.className = "shield";
  node.style.left = `${lastClick.clientX}px`;
  node.style.top = `${lastClick.clientY}px`;
  node.onmousedown = (second) => second.preventDefault();
  document.body.append(node);
  setTimeout(() => node.remove(), duration);
}

/** A handler that changes the screen in place: a toggle, a counter, a letter typed. */
export function adjusts(change) {
  return (event) => {
    change(event);
    screen.render();
  };
}

/** A handler that moves on a step, and may change what is stored. */
export function does(change) {
  return (event) => {
    event.preventDefault();
    if (!event.currentTarget.isConnected) return;
    const inBar = event.currentTarget.closest(".bar");
    let waiting = false;
    const wrote = update((state) => {
      change(state);
      waiting = state.queue.length > 0;
    });
    shield(event, wrote || inBar ? SLOW_DOUBLE_TAP_MS : DOUBLE_TAP_MS);
    if (wrote) askToKeepStorage();
    screen.render("tap");
    // The sheet is painted first.
    if (waiting) requestAnimationFrame(() => setTimeout(wake));
  };
}

export function closePanels() {
  Object.assign(screen, CLOSED);
}
