// Keeps the part of a page inside {% live %} up to date, without disturbing whoever is using it.

import { follow } from "./stream.js";

const region = document.getElementById("live");
const pause = document.getElementById("live-pause");
const ownAddress = document.getElementById("live-script").getAttribute("src");
const PATIENCE = 8000;
const LONGEST_WAIT = 15000;
const FURTHEST_BEHIND = 30000;
// The pause between fetches starts here, and doubles for as long as changes keep coming.
const FIRST_PAUSE = 250;
const edited = new WeakSet();
let timer, request, failures = 0, paused = false, heardAt = new Date();
let outdated = false, fetchedAt = 0, pace = FIRST_PAUSE;

const announce = (what) => document.dispatchEvent(new CustomEvent("live:" + what));
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
// Not `node.id`, which on a form is its field named "id".
const keyOf = (node) => (isElement(node) && node.getAttribute("id")) || "";

function inUse(element) {
  const active = document.activeElement;
  const typing = active && active.form === element && active.matches("input, select, textarea");
  return typing || edited.has(element) || element.hasAttribute("data-live-keep");
}

function copyAttributes(old, fresh) {
  const readersOwn = (name) => name === "open" && old.nodeName === "DETAILS";
  for (const { name } of Array.from(old.attributes)) {
    if (!fresh.hasAttribute(name) && !readersOwn(name)) old.removeAttribute(name);
  }
  for (const { name, value } of Array.from(fresh.attributes)) {
    if (old.getAttribute(name) !== value && !readersOwn(name)) old.setAttribute(name, value);
  }
}

function update(old, fresh) {
  if (!isElement(old)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!inUse(old)) {
    copyAttributes(old, fresh);
    updateChildren(old, fresh);
  }
}

// Children are matched by id, and those without one by their kind and order.
function updateChildren(old, fresh) {
  const kindOf = (node) => {
    const action = node.nodeName === "FORM" ? node.getAttribute("action") : "";
    return [node.nodeName, keyOf(node) || action].join("#");
  };
  const spare = new Map();
  for (const node of old.childNodes) {
    const kind = kindOf(node);
    if (!spare.has(kind)) spare.set(kind, []);
    spare.get(kind).push(node);
  }
  const wanted = Array.from(fresh.childNodes, (node) => {
    const twin = (spare.get(kindOf(node)) || []).shift();
    if (twin) update(twin, node);
    return twin || document.importNode(node, true);
  });
  spare.forEach((nodes) => nodes.forEach((node) => node.remove()));
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}

// Under a crowd, one server process may still have an older copy than another has given.
function isBehind(page) {
  const by = region.dataset.made - page.getElementById("live").dataset.made;
  return by > 0 && by < FURTHEST_BEHIND;
}

function show(page) {
  const upgraded = page.getElementById("live-script").getAttribute("src") !== ownAddress;
  if (upgraded && !Array.from(document.forms).some(inUse)) return location.reload();
  const active = document.activeElement;
  const boxes = [document.scrollingElement, ...region.querySelectorAll(".scroll")];
  update(region, page.getElementById("live"));
  // An element that was moved has lost its focus, and giving that back may scroll.
  if (active !== document.activeElement && region.contains(active)) {
    const places = boxes.map((box) => [box.scrollLeft, box.scrollTop]);
    active.focus();
    boxes.forEach((box, index) => ([box.scrollLeft, box.scrollTop] = places[index]));
  }
  announce("updated");
}

function clubTime(moment) {
  const format = { hour: "2-digit", minute: "2-digit" };
  try {
    return moment.toLocaleTimeString("en-GB", Object.assign({ timeZone: region.dataset.zone }, format));
  } catch (unknownZone) {
    return moment.toLocaleTimeString("en-GB", format);
  }
}

function report(trouble) {
  for (const notice of document.querySelectorAll("[data-live-trouble]")) {
    notice.hidden = notice.dataset.liveTrouble !== trouble;
  }
  const since = document.getElementById("live-since"), time = clubTime(heardAt);
  if (since.textContent !== time) since.textContent = time;
}

function finish() {
  const { status, responseURL } = request;
  outdated = outdated || request.getResponseHeader("X-Live-Behind") === "1";
  // Reading the body of a 304 makes Chrome parse it as XML, and complain.
  const page = status === 200 ? request.response : null;
  request = null;
  if (status === 304 || (page && page.getElementById("live-script"))) {
    failures = 0;
    heardAt = new Date();
    report("");
    if (page && isBehind(page)) outdated = true;
    else if (page && !paused) show(page);
  } else {
    failures += 1;
    const turnedAway = status === 403 || status === 404 || responseURL.includes("/sign-in/");
    // One lost request is everyday life on a hall's wifi.
    if (turnedAway || failures > 1) report(turnedAway ? "gone" : "lost");
  }
  schedule();
}

function poll() {
  clearTimeout(timer);
  if (request || paused || document.hidden) return;
  const now = Date.now();
  pace = now - fetchedAt > 2 * pace ? FIRST_PAUSE : Math.min(2 * pace, region.dataset.every * 1000);
  fetchedAt = now;
  outdated = false;
  // Unlike fetch, this can time out in old browsers.
  request = new XMLHttpRequest();
  request.open("GET", location.pathname + location.search);
  request.setRequestHeader("If-None-Match", region.dataset.tag);
  request.setRequestHeader("X-Live", "1");
  request.responseType = "document";
  request.timeout = PATIENCE;
  request.onloadend = finish;
  request.send();
}

function nextWait() {
  const usual = region.dataset.every * 1000;
  if (failures) return Math.max(usual, Math.min(usual * failures, LONGEST_WAIT));
  if (outdated) return Math.max(0, Math.min(pace, fetchedAt + pace - Date.now()));
  return stream.live ? region.dataset.ages * 1000 : usual;
}

function schedule() {
  clearTimeout(timer);
  // Spread out, so that a hall full of phones does not ask in step.
  if (!request) timer = setTimeout(poll, nextWait() * (0.85 + 0.3 * Math.random()));
}

const stream = follow({
  address: region.dataset.stream,
  onChange() {
    if (outdated && !failures) return;
    outdated = true;
    // The server is evidently back.
    failures = 0;
    schedule();
  },
  onLost(since) {
    if (since > heardAt) heardAt = new Date(since);
    schedule();
  },
});

for (const type of ["input", "change"]) {
  region.addEventListener(type, (event) => event.target.form && edited.add(event.target.form));
}
region.addEventListener("reset", (event) => edited.delete(event.target));
document.addEventListener("visibilitychange", poll);
document.addEventListener("live:refresh", poll);
window.addEventListener("online", poll);
pause.parentElement.hidden = false;
pause.addEventListener("click", () => {
  paused = !paused;
  pause.setAttribute("aria-pressed", paused);
  stream.pause(paused);
  poll();
});
schedule();
