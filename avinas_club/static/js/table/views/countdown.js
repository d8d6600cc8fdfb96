// The time left in the round, by the server's clock.

import { el } from "../dom.js";
import { given } from "../given.js";
import { say } from "../words.js";

const skewOnOpening = given.now - Date.now();
let timer = null;

function timeLeft({ ends_at, seconds_left }, skew) {
  const seconds = ends_at ? Math.max(0, Math.ceil((Date.parse(ends_at) - Date.now() - skew) / 1000)) : seconds_left;
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return say(ends_at ? "time_left" : "clock_paused", { time });
}

/** It ticks by itself, so that the page is not drawn anew each second. `state.skew` outlasts a reload offline. */
export function countdownView({ table, skew = skewOnOpening }, match) {
  clearTimeout(timer);
  const clock = table && table.match === match.id && !match.outcome && !match.time_called && table.clock;
  if (!clock) return null;
  const tick = () => {
    const shown = document.querySelector(".countdown");
    if (shown) shown.firstChild.data = timeLeft(clock, skew);
  };
  const wait = () => {
    const untilNext = Math.max(0, Date.parse(clock.ends_at) - Date.now() - skew) % 1000 || 1000;
    timer = setTimeout(() => { tick(); wait(); }, untilNext);
  };
  if (clock.ends_at) wait();
  return el("p.countdown", { role: "timer" }, timeLeft(clock, skew));
}
