// A table of the test's club, and phones at it, driven as a person would: by what their buttons say.

import assert from "node:assert/strict";
import { clock, closeAllPages, fetchNow, openPage } from "./browser.mjs";

export const CLUB = "clubs/club/";
const PATIENCE_MS = 30000;

export const sevens = (declarer, count) => ({ kind: "sevens", declarer, sevens: count, won: true });
export const SIX_MARKS_TO_B = { kind: "auction", declarer: "b", won: false, margin: "no_points" };

export async function organiser(method, path, body) {
  const headers = { Authorization: `Bearer ${process.env.TOKEN}`, "Content-Type": "application/json" };
  const { status, text } = await fetchNow(method, `/api/v1/${path}`, headers, body && JSON.stringify(body));
  assert.ok(status < 300, `${method} ${path}: ${status} ${text}`);
  return text && JSON.parse(text);
}

export const textOf = (node) => node.textContent.replace(/\s+/g, " ").trim();

/** Lets time pass until `check` no longer throws. */
export async function eventually(check) {
  for (const end = clock.now + PATIENCE_MS; ; await clock.pass(100)) {
    try {
      return await check();
    } catch (error) {
      if (clock.now > end) throw error;
    }
  }
}

export class Phone {
  signal = true;
  fate = () => "answered";

  constructor(path, { storage = new Map(), navigator, proxied, slowBy } = {}) {
    Object.assign(this, { path, storage, navigator, proxied, slowBy });
  }

  /** Without a signal the page is the copy loaded last, as from the service worker. */
  async load(language = "en") {
    this.page?.close();
    if (this.signal) this.html = (await fetchNow("GET", this.path, { "Accept-Language": language })).text;
    const fate = (...request) => (this.signal ? this.fate(...request) : "no signal");
    this.page = await openPage(this.html, { ...this, fate });
    return this;
  }

  all(selector, within = this.page.document.getElementById("table")) {
    return [...within.querySelectorAll(selector)];
  }

  text(where = "#table") {
    return [...this.page.document.querySelectorAll(where)].map(textOf).join(" ");
  }

  /** The button that says exactly this, else the first that begins so. */
  button(name, within) {
    const said = (button) => button.getAttribute("aria-label") ?? textOf(button);
    const buttons = this.all("button:not([disabled])", within);
    return buttons.find((each) => said(each) === name) ?? buttons.find((each) => said(each).startsWith(name));
  }

  group(name) {
    return this.all("[role=group]").find((each) => this.text(`#${each.getAttribute("aria-labelledby")}`) === name);
  }

  press(name, within) {
    const button = this.button(name, within);
    assert.ok(button, `no button “${name}” in: ${this.text()}`);
    if (button.hasAttribute("type")) this.page.fire(button, "click");
    else this.page.fire(button.closest("form"), "submit");
  }

  tap(...names) {
    for (const name of names) this.press(name);
  }

  type(id, text) {
    this.page.fire(Object.assign(this.page.document.getElementById(id), { value: text }), "input");
  }

  sevens(declarer, count = 1, won = true) {
    this.tap(declarer, `${count} seven`, won ? "Declarers won" : "Declarers lost");
  }

  auction(declarer, won = true, margin = "31 or more") {
    this.tap(declarer, "None: an auction");
    this.press(margin, this.group(won ? "Declarers won" : "Declarers lost"));
  }

  /** Two hands that give `loser`'s side twelve marks. */
  loseMatch(loser) {
    this.auction(loser, false, "No points");
    this.auction(loser, false, "No points");
  }

  hands() {
    return this.all(".play-hands .hand strong").map(textOf).reverse();
  }

  sees(text, where) {
    return eventually(() => assert.ok(this.text(where).includes(text), `“${text}” is not in: ${this.text(where)}`));
  }

  sendsEverything() {
    return this.sees("Everything is sent", ".bar");
  }

  regainSignal() {
    Object.assign(this, { signal: true, fate: () => "answered" });
    this.page.tell("online");
  }
}

/** A new table, in a club with its first settings. Phones of earlier tests are switched off. */
export async function newTable({ seated = true } = {}) {
  closeAllPages();
  await organiser("PATCH", CLUB, { require_confirmation: false, public: false, rules: {} });
  const { id, url } = await organiser("POST", `${CLUB}tables/`, { name: "Table" });
  const players = JSON.parse(process.env.PLAYERS);
  const table = {
    id,
    players,
    card: new URL(url).pathname,
    sides: { a: players.slice(0, 2), b: players.slice(2, 4) },
    phone: (options) => new Phone(table.card, options).load(),
    /** Ona and Jonas against Aldona and Petras. Returns the match's path in the API. */
    async seat(more) {
      return `matches/${(await organiser("POST", `${CLUB}matches/`, { sides: table.sides, table: id, ...more })).id}/`;
    },
    /** Oldest first, with their hands. */
    async matches() {
      const whole = [];
      for (const row of (await organiser("GET", `${CLUB}matches/?table=${id}`)).results) {
        whole.unshift(await organiser("GET", `matches/${row.id}/`));
      }
      return whole;
    },
    /** What the server has written for each hand, such as "b 2 rams". */
    async written(match = table.match) {
      const line = ({ side, rams, marks }) => `${side} ${rams || marks} ${rams ? "rams" : "marks"}`;
      return (await organiser("GET", match)).hands.map(({ penalty }) => (penalty ? line(penalty) : "nothing"));
    },
  };
  if (seated) table.match = await table.seat();
  return table;
}
