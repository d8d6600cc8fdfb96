// Follows a club's stream of changes while the page is in sight. Whenever it is not `live`, the page polls.
// XMLHttpRequest, because an EventSource can neither send a key nor tell when its line has gone silent.

// The server greets at once, so a proxy that holds the stream back is soon found out.
const GREETING_MS = 5000;
// After that it says something every 20 s.
const SILENCE_MS = 30000;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60000;
// The request keeps all that it has received.
const MOST_TEXT = 500000;

/**
 * `onChange` gets each lot of changes, and null when the stream opens, since some may have been missed.
 * `onLost` gets the time at which it was last known to be live.
 */
export function follow({ address, headers = {}, onChange, onLost }) {
  let request = null;
  let timer = null;
  let retry = FIRST_RETRY_MS;
  let paused = false;
  let openedAt = 0;
  let heardAt = 0;
  let read = 0;

  function after(ms, act) {
    clearTimeout(timer);
    timer = setTimeout(act, ms);
  }

  function close() {
    clearTimeout(timer);
    if (request) {
      request.onloadend = request.onprogress = null;
      request.abort();
      request = null;
    }
    if (stream.live) {
      stream.live = false;
      onLost(heardAt);
    }
  }

  function failed() {
    if (stream.live && Date.now() - openedAt > GREETING_MS) retry = FIRST_RETRY_MS;
    close();
    // Spread out, so that a hall does not come back in step after a restart.
    after(retry * (0.5 + Math.random()), open);
    retry = Math.min(2 * retry, LONGEST_RETRY_MS);
  }

  function heard() {
    const text = request.responseText;
    if (!text.startsWith(": live")) return;
    const end = text.lastIndexOf("\n") + 1;
    const lines = text.slice(read, end).match(/^data: .*/gm) || [];
    const changes = stream.live ? lines.map((line) => JSON.parse(line.slice(6))) : null;
    read = end;
    heardAt = Date.now();
    stream.live = true;
    after(SILENCE_MS, failed);
    if (!changes || changes.length) onChange(changes);
    if (read > MOST_TEXT) failed();
  }

  function open() {
    close();
    // A browser opens only six connections to a host without HTTPS, so a hidden page gives its own up.
    if (!address || paused || document.hidden) return;
    request = new XMLHttpRequest();
    request.open("GET", address);
    request.setRequestHeader("Accept", "text/event-stream");
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.onprogress = heard;
    request.onloadend = failed;
    request.send();
    read = 0;
    openedAt = Date.now();
    after(GREETING_MS, failed);
  }

  const stream = {
    live: false,
    pause(now) {
      paused = now;
      open();
    },
  };
  document.addEventListener("visibilitychange", open);
  window.addEventListener("online", open);
  window.addEventListener("offline", failed);
  open();
  return stream;
}
