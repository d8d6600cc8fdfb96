// Just enough of a browser to run a page's own scripts, unchanged, on a clock that the test turns.

import { readFileSync } from "node:fs";
import { request } from "node:http";
import { setImmediate } from "node:timers/promises";
import { SourceTextModule, createContext, runInContext } from "node:vm";
import { parseHTML } from "linkedom";

const STATIC = new URL("../../avinas_club/static/", import.meta.url);
const LATENCY_MS = 20;
const HEARTBEAT_MS = 20000;
const LIVE = ": live\n\n";
let lastChange;
const sources = new Map();
const streams = new Set();

/** Timers of every page, run in order and one at a time, so that a test goes the same way on any machine. */
export const clock = {
  now: Date.now(),
  timers: [],
  set(owner, run, delay = 0) {
    const timer = { owner, run, at: this.now + delay };
    this.timers.push(timer);
    return timer;
  },
  clear(gone) {
    this.timers = this.timers.filter((timer) => !gone(timer));
  },
  async pass(ms) {
    const end = this.now + ms;
    for (;;) {
      await setImmediate();
      const next = this.timers.reduce((first, timer) => (timer.at < first.at ? timer : first), { at: Infinity });
      if (next.at > end) break;
      this.clear((timer) => timer === next);
      this.now = Math.max(this.now, next.at);
      await next.run();
    }
    this.now = Math.max(this.now, end);
  },
};

export function closeAllPages() {
  clock.clear(() => true);
  streams.clear();
}

async function passOnChanges() {
  const feed = `/api/v1/clubs/club/changes/${lastChange ? `?after=${lastChange}` : ""}`;
  const { results, last } = JSON.parse((await fetchNow("GET", feed, { Authorization: `Bearer ${process.env.TOKEN}` })).text);
  const text = results.map((change) => `data: ${JSON.stringify(change)}\n\n`).join("");
  lastChange = last;
  if (text) streams.forEach((stream) => stream.tell(text));
}

/** A real request to the server under test, whose clock follows `X-Now`. */
export function fetchNow(method, path, headers, body) {
  clock.now += 1;
  const options = { method, agent: false, headers: { ...headers, "X-Now": clock.now } };
  if (body) options.headers["Content-Length"] = Buffer.byteLength(body);
  return new Promise((resolve, reject) => {
    request(process.env.SERVER + path, options, async (answer) => {
      const text = Buffer.concat(await answer.toArray()).toString();
      if (method !== "GET" && answer.statusCode < 300 && !text.includes('"lines"')) await passOnChanges();
      resolve({ status: answer.statusCode, text, headers: { ...answer.headers, date: new Date(clock.now).toUTCString() } });
    }).on("error", reject).end(body);
  });
}

/** `fate(method, path, headers)` is "answered", "no signal", "answer lost", or an answer to give in the server's place. */
function requestsOf(page, fate, proxied) {
  return class {
    static DONE = 4;
    page = page;
    status = 0;
    responseText = "";
    sent = {};
    open(method, path) { Object.assign(this, { method, path }); }
    setRequestHeader(name, value) { this.sent[name] = value; }
    getResponseHeader(name) { return this.headers[name.toLowerCase()]; }
    abort() { this.end(); }
    end({ status = 0, text = "", headers = {} } = {}) {
      if (this.readyState) return;
      Object.assign(this, { readyState: 4, status, responseText: text, headers });
      streams.delete(this);
      this.onloadend?.();
    }
    /** The test's server cannot hold a stream open. This one is let in by it, and told all that the club's feed has. */
    tell(text, delay = LATENCY_MS) {
      clock.set(page, async () => {
        if (this.readyState || fate("GET", this.path) !== "answered") return this.end();
        if (!this.responseText) {
          const { status } = await fetchNow("GET", this.path, { ...this.sent, Accept: "application/json" });
          if (status !== 200) return this.end();
          streams.add(this);
        }
        this.responseText += text;
        if (text === LIVE) this.tell(LIVE, HEARTBEAT_MS);
        return this.onprogress();
      }, delay);
    }
    send(body) {
      if (this.sent.Accept === "text/event-stream") return proxied || this.tell(LIVE);
      return clock.set(page, async () => {
        const luck = fate(this.method, this.path, this.sent);
        const arrives = luck === "answered" || luck === "answer lost";
        const answer = arrives && await fetchNow(this.method, this.path, this.sent, body);
        if (answer?.status >= 500) throw new Error(`${this.method} ${this.path} ${body} gave ${answer.status}`);
        clock.set(page, () => this.end(luck === "answered" ? answer : { ...luck }), LATENCY_MS);
      }, LATENCY_MS);
    }
  };
}

function moduleAt(url, context, loaded) {
  if (!sources.has(url)) sources.set(url, readFileSync(new URL(url), "utf8"));
  if (!loaded.has(url)) loaded.set(url, new SourceTextModule(sources.get(url), { context, identifier: url }));
  return loaded.get(url);
}

/** Runs the scripts of `html`. `storage` is a Map, which outlives the page. If `proxied`, streams are held back. */
export async function openPage(html, { path, storage, fate, proxied, slowBy = 0, navigator = {} }) {
  const { document, Event, Node } = parseHTML(html);
  const listeners = new EventTarget();
  const page = {
    document,
    fire: (target, type) => target.dispatchEvent(new Event(type, { bubbles: true, cancelable: true })),
    tell: (type) => listeners.dispatchEvent(new globalThis.Event(type)),
    close() {
      clock.clear((timer) => timer.owner === page);
      streams.forEach((stream) => stream.page === page && streams.delete(stream));
    },
  };
  const later = (run, delay) => clock.set(page, () => void run(), delay);
  const context = createContext({
    document, Node, crypto, navigator,
    location: { pathname: path.split("?")[0] },
    history: { state: null, pushState() {} },
    localStorage: { getItem: (name) => storage.get(name), setItem: (name, text) => storage.set(name, text) },
    window: { addEventListener: (type, listener) => listeners.addEventListener(type, listener), scrollTo() {} },
    Date: class extends Date { static now = () => clock.now - slowBy; },
    XMLHttpRequest: requestsOf(page, fate, proxied),
    setTimeout: later,
    requestAnimationFrame: later,
    clearTimeout: (gone) => clock.clear((timer) => timer === gone),
  });
  runInContext("Math.random = () => 0.5", context);
  const loaded = new Map();
  const source = document.querySelector("script[type=module]").getAttribute("src");
  const main = moduleAt(new URL(source.replace(/^\/static\/\w+\//, ""), STATIC).href, context, loaded);
  await main.link((name, { identifier }) => moduleAt(new URL(name, identifier).href, context, loaded));
  await main.evaluate();
  page.exportsOf = (name) => loaded.get(new URL(name, main.identifier).href).namespace;
  return page;
}
