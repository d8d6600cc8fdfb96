// Keeps the screen on if the score keeper asks, so that a hand needs no unlocking first.

// Newer than Chrome 61, and only on HTTPS: where it is missing, it is not offered.
const { wakeLock } = navigator;
let lock = null;

export const awake = { offered: Boolean(wakeLock), wanted: false };

export async function keepAwake(wanted) {
  awake.wanted = wanted;
  try {
    if (lock) await lock.release();
    lock = wanted && !document.hidden ? await wakeLock.request("screen") : null;
  } catch (error) {
    // A phone that is saving its battery refuses.
    awake.wanted = false;
  }
}

// The browser lets go whenever the page is hidden.
document.addEventListener("visibilitychange", () => keepAwake(awake.wanted));
