// Two phones kept the same match, and make one sheet of it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clock } from "./browser.mjs";
import { CLUB, SIX_MARKS_TO_B, newTable, organiser, sevens, textOf } from "./table.mjs";

const QUESTION = "Two phones kept the score.";
const rams = (...counts) => counts.map((count) => `b ${count} rams`);
const marked = (phone) => phone.all(".compared .badge").map(textOf);

/** Each hand is won by Ona with so many sevens, a few minutes after the last. */
async function play(phones, ...counts) {
  for (const count of counts) {
    clock.now += 3 * 60 * 1000;
    for (const phone of phones) phone.sevens("Ona", count);
    await clock.pass(200);
  }
}

async function oneOffline(options) {
  const table = await newTable(options);
  const [away, here] = [await table.phone(), await table.phone()];
  await clock.pass(500);
  away.signal = false;
  return { table, away, here };
}

async function answer(phone, question, ...taps) {
  await phone.sees(question);
  for (const name of taps) {
    phone.tap(name);
    await clock.pass(300);
  }
}

test("a hand that only one phone has takes its place before those that both have", async () => {
  const { table, away, here } = await oneOffline();
  await play([away], 1);
  await play([away, here], 2, 3, 4);
  away.regainSignal();
  await away.sees(QUESTION);
  assert.deepEqual(marked(away), ["only on this phone", ...Array(3).fill("on both phones")]);
  await away.sees("10 rams", ".panel .sheet");
  assert.deepEqual(await table.written(), rams(2, 3, 4));
  away.tap("Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual(await table.written(), rams(1, 2, 3, 4));
  await here.sees("Hand 5 ·");
});

test("with no overlap the earlier hands go first, whichever phone is heard first", async () => {
  const { table, away, here } = await oneOffline();
  here.signal = false;
  await play([here], 1);
  await play([away], 2, 3);
  await play([here], 4);
  here.regainSignal();
  await here.sendsEverything();
  away.regainSignal();
  await answer(away, QUESTION, "Yes, this sheet is right");
  assert.deepEqual(await table.written(), rams(1, 2, 3, 4));
});

test("ten equal hands need one tap", async () => {
  const { table, away, here } = await oneOffline();
  await play([away, here], 1, 2, 3, 4, 1, 1, 2, 2, 3, 4);
  away.regainSignal();
  await answer(away, "Both have the same 10 hands.", "Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual(await table.written(), rams(1, 2, 3, 4, 1, 1, 2, 2, 3, 4));
});

test("each line can be changed, and changed back", async () => {
  const { table, away, here } = await oneOffline();
  await play([away], 1, 2);
  await play([here], 2, 3, 4);
  away.regainSignal();
  await answer(away, QUESTION, "Change 2", "These were two different hands", "Change 1", "This hand was not played");
  await answer(away, "Left out", "Change 4", "This hand was not played", "Change 3", "This hand was not played");
  await answer(away, "Left out", "Put it back", "Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual(await table.written(), rams(2, 2, 3));
});

test("the question can wait while play goes on, and is not asked again for later hands", async () => {
  const { table, away, here } = await oneOffline();
  await play([away, here], 1, 2);
  away.regainSignal();
  await answer(away, QUESTION, "Decide later");
  await play([away], 3, 4);
  away.tap("Undo");
  await answer(away, "still to be compared", "Compare them");
  await clock.pass(500);
  assert.deepEqual(marked(away), ["on both phones", "on both phones", "only on this phone"]);
  away.tap("Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual(await table.written(), rams(1, 2, 3));
});

for (const end of ["Play again", "a lock"]) {
  test(`equal hands are settled in one tap after ${end}`, async () => {
    const { table, away, here } = await oneOffline();
    for (const phone of [away, here]) phone.loseMatch("Aldona");
    await here.sendsEverything();
    if (end === "a lock") await organiser("PATCH", table.match, { locked: true });
    else here.tap(end, "Everyone passed");
    await here.sendsEverything();
    away.regainSignal();
    await answer(away, "Both have the same 2 hands.", "Yes, this sheet is right");
    await away.sendsEverything();
    assert.deepEqual(await table.written(), ["b 6 marks", "b 6 marks"]);
  });
}

test("a hand that came too late is listed for the organiser, and settles once they have entered it", async () => {
  const { table, away, here } = await oneOffline();
  await play([away], 3);
  for (const phone of [away, here]) phone.loseMatch("Aldona");
  here.tap("Play again", "Everyone passed");
  await here.sendsEverything();
  away.regainSignal();
  await answer(away, QUESTION, "Yes, this sheet is right");
  await away.sees("only a scorer or an organiser can change it");
  assert.deepEqual(away.all(".entries li").map((line) => textOf(line).slice(0, 14)), ["Hand 1: 3 rams"]);
  const before = (await organiser("GET", table.match)).hands[0].id;
  await organiser("POST", `${table.match}hands/`, { ...sevens("a1", 3), before });
  await answer(away, "Both have the same 3 hands.", "Yes, this sheet is right");
  await away.sendsEverything();
});

async function bothStart(first, second) {
  const phones = await oneOffline({ seated: false });
  phones.away.tap(...first, "Start the match");
  phones.here.tap(...second, "Start the match");
  await phones.here.sendsEverything();
  return phones;
}

test("the same four, tapped from another first name, are the same match", async () => {
  const { table, away, here } = await bothStart(["Aldona", "Jonas", "Petras", "Ona"], ["Ona", "Aldona", "Jonas", "Petras"]);
  await play([away], 1);
  await play([away, here], 2);
  away.regainSignal();
  await answer(away, "Another phone has started a match here", "It is the same match", "Yes, this sheet is right");
  await away.sendsEverything();
  const [match, ...others] = await table.matches();
  assert.deepEqual([match.hands.map((hand) => hand.declarer), match.rams, others], [["a1", "a1"], { a: 0, b: 3 }, []]);
});

test("another match waits for the first to end, and is not asked about again", async () => {
  const four = ["Ona", "Aldona", "Jonas", "Petras"];
  const { table, away, here } = await bothStart(four, four);
  await play([away], 1);
  away.regainSignal();
  await answer(away, "Another phone has started a match here", "Ours is another match");
  await clock.pass(15000);
  await away.sees("will be sent once that match has ended");
  here.loseMatch("Ona");
  await away.sendsEverything();
  assert.deepEqual((await table.matches()).map((match) => match.hands.length), [2, 1]);
});

test("a rematch that both phones kept to its end is stored once", async () => {
  const { table, away, here } = await oneOffline();
  for (const phone of [away, here]) {
    phone.loseMatch("Aldona");
    phone.tap("Play again");
    phone.loseMatch("Ona");
  }
  here.tap("Play again", "Everyone passed");
  await here.sendsEverything();
  away.regainSignal();
  await answer(away, QUESTION, "Yes, this sheet is right", "It is the same match", "Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual((await table.matches()).map((match) => match.hands.length), [2, 2, 1]);
});

for (const [choice, expected] of [["Yes, it is the same hand", rams(2)], ["This was a new hand", rams(2, 2)]]) {
  test(`a hand like one just entered elsewhere: ${choice}`, async () => {
    const table = await newTable();
    const [first, second] = [await table.phone(), await table.phone()];
    first.sevens("Ona", 2);
    await second.sees("Hand 2 ·");
    second.sevens("Jonas", 2);
    await answer(second, "Another phone has already entered this hand", choice);
    await second.sendsEverything();
    assert.deepEqual(await table.written(), expected);
  });
}

test("a hand called new is compared again with an equal one that has arrived since", async () => {
  const { table, away, here } = await oneOffline();
  await play([here], 2);
  await play([away], 2);
  away.regainSignal();
  await away.sees("Another phone has already entered this hand");
  away.signal = false;
  await answer(away, "Another phone", "This was a new hand");
  here.sevens("Ona", 2);
  await here.sendsEverything();
  away.regainSignal();
  await answer(away, "only on the other phone", "Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual(await table.written(), rams(2, 2));
});

test("calling one hand new does not answer for the next that is like it", async () => {
  const { table, away, here } = await oneOffline();
  await play([here], 2);
  await play([away], 2);
  away.regainSignal();
  await away.sees("Another phone has already entered this hand");
  away.signal = false;
  await answer(away, "Another phone", "This was a new hand", "Decide later");
  await play([away], 2);
  away.regainSignal();
  await answer(away, "Compare them", "Compare them");
  await answer(away, QUESTION, textOf(away.all(".compared .both button")[0]), "These were two different hands");
  await answer(away, QUESTION, "Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual(await table.written(), rams(2, 2, 2));
});

for (const playedOut of [false, true]) {
  test(`a match last heard of as over is asked about once reopened${playedOut ? " and played out" : ""}`, async () => {
    const table = await newTable();
    const [away, here] = [await table.phone(), await table.phone()];
    here.loseMatch("Aldona");
    await away.sees("The match is over");
    here.tap("Play again");
    here.loseMatch("Ona");
    await here.sendsEverything();
    await clock.pass(2000);
    away.signal = false;
    here.tap("Undo hand", "Yes, undo");
    away.tap("Other players", "Ona", "Aldona", "Jonas", "Petras", "Start the match");
    await play([away, here], 1);
    if (playedOut) here.auction("Ona", false, "No points");
    await here.sendsEverything();
    away.regainSignal();
    await answer(away, "It is the same match", "It is the same match", "Yes, this sheet is right");
    await away.sendsEverything();
    assert.deepEqual((await table.matches()).map((match) => match.hands.length), [2, playedOut ? 3 : 2]);
  });
}

test("the match on the screen stays the current one until its successor can be shown", async () => {
  const { away, here } = await oneOffline();
  here.loseMatch("Aldona");
  here.tap("Play again", "Everyone passed");
  await here.sendsEverything();
  away.regainSignal();
  for (let ms = 0; ms < 600; ms += 10) {
    await clock.pass(10);
    assert.ok(away.all(`[data-key="${away.page.exportsOf("store.js").stored().current}"]`).length, `at ${ms} ms`);
  }
  await away.sees("Hand 2 ·");
});

test("undoing a duplicate leaves the other phone's hand", async () => {
  const { table, away, here } = await oneOffline();
  await play([away, here], 2);
  away.tap("Undo");
  away.regainSignal();
  await away.sendsEverything();
  assert.deepEqual([away.hands(), await table.written()], [["2 rams to Aldona and Petras"], rams(2)]);
});

test("a hand that arrives between two taps is compared", async () => {
  const table = await newTable();
  const phone = await table.phone();
  phone.tap("Ona");
  await organiser("POST", `${table.match}hands/`, sevens("a", 2));
  await phone.sees("2 rams to Aldona and Petras");
  phone.tap("3 sevens", "Declarers won");
  await phone.sees(QUESTION);
  assert.deepEqual(marked(phone), ["only on the other phone", "only on this phone"]);
});

test("of two corrections of one hand, a person chooses", async () => {
  const table = await newTable({ seated: false });
  const match = await table.seat({ hands: [SIX_MARKS_TO_B] });
  const phone = await table.phone();
  phone.tap("Change 1", "Correct this hand", "Ona", "3 sevens", "Declarers won", "Save the change");
  await organiser("PUT", `${match}hands/${(await organiser("GET", match)).hands[0].id}/`, sevens("a", 4));
  await phone.sees("4 rams to Aldona and Petras", ".versions");
  phone.tap("This phone is right");
  await phone.sendsEverything();
  assert.deepEqual(await table.written(match), rams(3));
});

test("waiting hands stay with their names when another phone has changed the seats", async () => {
  const { table, away } = await oneOffline();
  await play([away], 1, 2);
  await organiser("PATCH", table.match, { sides: { a: table.sides.b, b: table.sides.a }, hands_follow: "names" });
  away.regainSignal();
  await away.sendsEverything();
  assert.deepEqual(await table.written(), ["a 1 rams", "a 2 rams"]);
});

test("a friendly is scored by the rules that the phone showed, and the next by the new ones", async () => {
  const { table, away } = await oneOffline({ seated: false });
  await organiser("PATCH", CLUB, { rules: { target_marks: 6, false_bid: "marks" } });
  away.tap("Ona", "Aldona", "Only two", "Start the match");
  away.auction("Ona", false, "No points");
  away.loseMatch("Aldona");
  await away.sees("Ona won!");
  away.regainSignal();
  await away.sendsEverything();
  assert.deepEqual((await table.matches())[0].outcome, { winner: "a", reason: "marks", stake: "0.00" });
  await clock.pass(2000);
  away.signal = false;
  away.tap("Play again", "Ona", "None: an auction", "False bid 6 marks to Ona");
  await away.sees("Aldona won!");
});

test("the questions that release 1.0 left open are asked anew", async () => {
  const { table, away, here } = await oneOffline();
  await play([away, here], 1, 2);
  away.page.close();
  const [[name, text]] = away.storage;
  const { queue, matches, values, own, roster, current, heardAt } = JSON.parse(text);
  const [first, second] = queue.map((entry) => ({ ...entry, sides: undefined, tappedAt: undefined }));
  const old = { match: current, last_match: current, open: true };
  const waiting = [{ ...first, question: { kind: "conflict" } }, second];
  away.storage.set(name, JSON.stringify({ queue: waiting, matches, values, own, roster, current, heardAt, table: old }));
  away.signal = true;
  await answer(await away.load(), "Both have the same 2 hands.", "Yes, this sheet is right");
  await away.sendsEverything();
  assert.deepEqual(await table.written(), rams(1, 2));
});
