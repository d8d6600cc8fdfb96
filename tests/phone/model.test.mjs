// Random evenings on bad wifi, with truthful answers: the server must end with what was played.
//
// The model knows which real hand and match each id was tapped for, as the people at the table do. It acts
// only through the page's buttons. MODEL_RUNS and MODEL_SEED choose the runs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clock } from "./browser.mjs";
import { newTable, organiser, textOf } from "./table.mjs";

const RUNS = Number(process.env.MODEL_RUNS ?? 10);
const FIRST_SEED = Number(process.env.MODEL_SEED ?? 1);
const CLOCKWISE = ["Ona", "Aldona", "Jonas", "Petras"];
const SLIP = { slip: true };
const counts = {};
const count = (what) => { counts[what] = (counts[what] ?? 0) + 1; };

function randomFrom(seed) {
  let state = seed * 7919;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  next();
  return { chance: (share) => next() < share, pick: (list) => list[Math.floor(next() * list.length)] };
}

const stateOf = (phone) => phone.page.exportsOf("store.js").stored();
const shownOn = (phone, id = stateOf(phone).current) => id && phone.page.exportsOf("matches.js").shownMatch(stateOf(phone), id);

class Evening {
  /** The matches as played, each a list of hands; and what each id of a match or a hand stands for. */
  played = [[]];
  real = new Map();

  constructor(random, table, phones) {
    Object.assign(this, { random, table, phones });
  }

  get match() {
    return this.played.at(-1);
  }

  /** Few kinds of hand, so that different hands often look alike. */
  randomHand() {
    const { pick, chance } = this.random;
    return { declarer: pick(["Ona", "Jonas", "Ona", "Aldona"]), sevens: chance(0.4) ? 0 : pick([1, 1, 2]) };
  }

  enter(phone, hand, meaning) {
    if (hand.sevens) phone.sevens(hand.declarer, hand.sevens);
    else phone.auction(hand.declarer, false, "No points");
    this.real.set(stateOf(phone).queue.at(-1).hand, meaning);
  }

  /** A hand whose id the phone has changed is still the one tapped at that moment. */
  meaningOf(phone, id, merge) {
    const tappedAt = merge?.hands.find((hand) => hand.id === id)?.tappedAt;
    return this.real.get(id) ?? this.real.get(`${this.phones.indexOf(phone)} ${tappedAt}`);
  }

  noteIds() {
    for (const [index, phone] of this.phones.entries()) {
      for (const entry of stateOf(phone).queue) {
        if (entry.type === "add") this.real.set(`${index} ${entry.tappedAt}`, this.real.get(entry.hand));
        for (const { id } of entry.hands ?? []) this.real.set(id, this.meaningOf(phone, id, entry));
      }
    }
  }

  async wait(ms) {
    for (let left = ms; left > 0; left -= 40) {
      this.noteIds();
      await clock.pass(40);
    }
    this.noteIds();
  }

  /** One tap towards the truth, if the phone is asking something. */
  answer(phone) {
    if (phone.button("Compare them")) phone.tap("Compare them");
    const { later } = phone.page.exportsOf("screen.js").screen;
    const entry = stateOf(phone).queue.find(({ id, question }) => question && !later.includes(id));
    if (!entry || entry.stale) return;
    if (entry.type === "start") {
      const same = this.real.get(entry.match) === this.real.get(entry.question.rival.id);
      count(same ? "same match" : "another match");
      return phone.tap(same ? "It is the same match" : "Ours is another match");
    }
    assert.equal(entry.type, "merge");
    const lines = entry.lines.map(({ stored, sent }) => [stored, sent].map((id) => id && this.real.get(id)));
    const stored = stateOf(phone).matches[entry.match].hands.map(({ id }) => this.real.get(id));
    const change = (index, choice) => {
      count(choice);
      if (phone.button("This was a new hand") && choice.startsWith("These")) return phone.tap("This was a new hand");
      return phone.tap(textOf(phone.all(".compared .hand button")[index]), choice);
    };
    const different = lines.findIndex(([theirs, mine]) => theirs && mine && theirs !== mine
      && (mine === SLIP || !stored.includes(mine)));
    if (different >= 0) return change(different, "These were two different hands");
    const slip = lines.findIndex((line) => line.includes(SLIP));
    if (slip >= 0) return change(slip, "This hand was not played");
    const twice = lines.findIndex(([theirs, mine]) => !theirs && stored.includes(mine));
    if (twice >= 0) return change(twice, "This hand was not played");
    count("sheets agreed");
    return phone.tap(phone.button("Yes, it is the same hand") ? "Yes, it is the same hand" : "Yes, this sheet is right");
  }

  /** Brings the phone to the match in play, if its buttons allow, and returns whether it can take a hand. */
  turnTo(phone) {
    while (phone.button("Decide later")) phone.tap("Decide later");
    if (phone.button("It is the same match")) return false;
    const here = () => this.real.get(stateOf(phone).current) === this.match;
    const offered = phone.page.exportsOf("matches.js").offeredMatch(stateOf(phone));
    if (!here() && offered && this.real.get(offered.id) === this.match) phone.tap("Open it");
    if (!here() && (phone.button("Other players") || !stateOf(phone).current)) {
      const first = this.random.pick([0, 1, 2, 3]);
      if (phone.button("Play again") && this.random.chance(0.6)) phone.tap("Play again");
      else {
        if (phone.button("Other players")) phone.tap("Other players");
        phone.tap(...CLOCKWISE.slice(first), ...CLOCKWISE.slice(0, first), "Start the match");
      }
      this.real.set(stateOf(phone).current, this.match);
    }
    return here() && phone.text().includes("Who declared?");
  }

  async disturb() {
    const { chance, pick } = this.random;
    for (const phone of this.phones) {
      if (chance(0.3)) phone.signal = chance(0.5);
      const loss = pick([0, 0, 0.3]);
      phone.fate = () => (chance(loss) ? pick(["no signal", "answer lost", "answer lost"]) : "answered");
      if (chance(0.08)) {
        count("reloads");
        await phone.load();
      }
    }
    for (let step = pick([1, 2, 4]); step > 0; step--) {
      await this.wait(pick([40, 120, 400]));
      for (const phone of this.phones.filter(() => chance(0.7))) this.answer(phone);
    }
  }

  /** A wrong hand is entered, and undone a moment later, by which time another phone may have settled it. */
  async slip(phone) {
    this.enter(phone, this.randomHand(), SLIP);
    await this.wait(this.random.pick([0, 40, 120, 1300]));
    const undoers = this.phones.filter((each) => each === phone || this.random.chance(0.3));
    for (const each of undoers) {
      while (each.button("Decide later")) each.tap("Decide later");
      const last = shownOn(each)?.hands.at(-1);
      if (!last || this.real.get(last.id) !== SLIP || !each.button("Undo")) continue;
      each.tap("Undo hand");
      if (each.button("Yes, undo")) each.tap("Yes, undo");
      count("undos");
      if (each === phone) return;
    }
  }

  async playHand() {
    const { chance, pick } = this.random;
    clock.now += 3 * 60 * 1000;
    const able = () => this.phones.filter((phone) => chance(0.55) && this.turnTo(phone));
    if (chance(0.2)) {
      const phone = pick(this.phones);
      if (this.turnTo(phone)) await this.slip(phone);
    }
    const hand = this.randomHand();
    let keepers = able();
    if (!keepers.length) keepers = this.phones.filter((phone) => this.turnTo(phone)).slice(0, 1);
    if (!keepers.length) return this.settle();
    this.match.push(hand);
    count("hands");
    for (const phone of keepers) {
      if (this.turnTo(phone)) this.enter(phone, hand, hand);
      await this.wait(pick([0, 0, 120]));
    }
    const lost = (names) => this.match.filter(({ declarer, sevens }) => !sevens && names.includes(declarer)).length;
    if (lost(["Ona", "Jonas"]) === 2 || lost(["Aldona", "Petras"]) === 2) this.played.push([]);
    return this.disturb();
  }

  /** What a table's key may no longer change, the phone lists, and the organiser enters as it is listed. */
  async callOrganiser(phone) {
    const entry = stateOf(phone).queue.find(({ refusal }) => refusal?.code === "key_expired");
    if (!entry) return;
    assert.ok(phone.text(".entries").includes(entry.label.split("\n")[0]));
    count("organiser called");
    const path = `matches/${entry.match}/`;
    if (entry.type === "remove") await organiser("DELETE", `${path}hands/${entry.hand}/`);
    else if (entry.agreed && entry.seen === (await organiser("GET", path)).version) {
      const body = phone.page.exportsOf("merging.js").bodyOf(entry);
      await organiser("POST", `${path}reconcile/`, { ...body, version: entry.seen });
    }
  }

  /** The signal returns, and every question is answered. */
  async settle() {
    for (const phone of this.phones) phone.regainSignal();
    for (let round = 0; round < 40; round++) {
      await this.wait(240);
      const waiting = this.phones.filter((phone) => stateOf(phone).queue.length);
      if (!waiting.length) return true;
      for (const phone of waiting) {
        this.answer(phone);
        await this.callOrganiser(phone);
        if (phone.button("Try again")) phone.tap("Try again");
      }
      if (round > 12) await this.freeTable(waiting);
    }
    return false;
  }

  /** A match that waits for the table gets its turn when the one in play there has been played out. */
  async freeTable(waiting) {
    const busy = waiting.some((phone) => stateOf(phone).queue.some(({ refusal }) => refusal?.code === "table_busy"));
    const phone = busy && this.match.length && this.phones.find((each) => this.turnTo(each));
    if (!phone) return;
    const hand = { declarer: "Ona", sevens: 0 };
    clock.now += 3 * 60 * 1000;
    this.match.push(hand);
    this.enter(phone, hand, hand);
    if (this.match.filter(({ declarer, sevens }) => !sevens && declarer !== "Aldona").length === 2) this.played.push([]);
  }
}

const inWords = (hands) => hands.map(({ declarer, sevens }) => `${declarer} ${sevens}`).join(", ");

async function run(seed) {
  const random = randomFrom(seed);
  const table = await newTable();
  const phones = [];
  for (let left = random.chance(0.4) ? 3 : 2; left > 0; left--) phones.push(await table.phone({ proxied: random.chance(0.3) }));
  const evening = new Evening(random, table, phones);
  evening.real.set(table.match.split("/")[1], evening.match);
  for (let hands = random.pick([4, 6, 10]); hands > 0; hands--) await evening.playHand();
  const settled = await evening.settle();
  assert.ok(settled, `left waiting: ${phones.map((phone) => JSON.stringify(stateOf(phone).queue)).join("\n")}`);
  const stored = (await table.matches()).map(({ names, hands }) => inWords(
    hands.map(({ declarer, sevens }) => ({ declarer: names[declarer[0]][declarer[1] - 1], sevens: sevens ?? 0 })),
  ));
  assert.deepEqual(stored.filter(Boolean).sort(), evening.played.map(inWords).filter(Boolean).sort());
}

for (let seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) test(`evening ${seed}`, () => run(seed));

test("the runs met what they are meant to", (context) => {
  context.diagnostic(JSON.stringify(counts));
  for (const what of ["sheets agreed", "same match", "undos", "reloads"]) assert.ok(counts[what], what);
});
