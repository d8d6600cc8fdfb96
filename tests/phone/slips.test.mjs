// No single tap loses anything.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clock } from "./browser.mjs";
import { CLUB, Phone, SIX_MARKS_TO_B, newTable, organiser, sevens, textOf } from "./table.mjs";

const THREE = ["b 1 rams", "b 2 rams", "b 3 rams"];
const CAT = [SIX_MARKS_TO_B, SIX_MARKS_TO_B];

async function tableWith(hands, settings = {}) {
  const table = await newTable({ seated: false });
  await organiser("PATCH", CLUB, settings);
  table.match = await table.seat({ hands });
  return [table, await table.phone(), await table.phone()];
}

const threeHands = () => tableWith([1, 2, 3].map((count) => sevens("a1", count)));
const namesInClub = async () => (await organiser("GET", `${CLUB}players/`)).results.map(({ name }) => name);

test("every phone says what was undone and can put it back, and a second Undo asks first", async () => {
  const [table, one, two] = await threeHands();
  one.tap("Undo hand 3");
  await clock.pass(2000);
  for (const phone of [one, await two.load()]) await phone.sees("Hand 3 is undone 3 rams to Aldona and Petras", ".bar");
  two.tap("Undo hand 2");
  await two.sees("Hand 3 has just been undone.");
  two.tap("Cancel", "Put it back");
  await one.sees("Undo hand 3", ".bar");
  assert.deepEqual([await table.written(), one.button("Put it back")], [THREE, undefined]);
});

test("two Undos at one moment take one hand", async () => {
  const [table, one, two] = await threeHands();
  for (const phone of [one, two]) phone.tap("Undo");
  await clock.pass(2000);
  assert.deepEqual(await table.written(), THREE.slice(0, 2));
});

test("every undone hand can be put back", async () => {
  const [table, phone] = await threeHands();
  phone.tap("Undo", "Undo", "Yes, undo", "Undo", "Yes, undo");
  await phone.sendsEverything();
  assert.deepEqual(await table.written(), []);
  phone.tap("Put it back", "Put it back", "Put it back");
  await phone.sendsEverything();
  assert.deepEqual(await table.written(), THREE);
});

test("after a change, Undo names that change and says that it is undone", async () => {
  const [table, phone] = await threeHands();
  for (const [choice, what, said] of [
    ["Remove", "the removal", "Hand 2 is back"],
    ["Correct", "the correction", "Hand 2 is as it was"],
    ["Insert", "the insert", "The inserted hand is taken out"],
  ]) {
    phone.tap("Change 2", choice);
    if (choice !== "Remove") phone.sevens("Ona", 4);
    phone.tap("Save the change");
    await phone.sendsEverything();
    assert.notDeepEqual(await table.written(), THREE);
    phone.tap(`Undo ${what}`);
    await phone.sees(said, ".bar");
    await phone.sendsEverything();
    assert.deepEqual(await table.written(), THREE);
  }
});

test("Undo asks before it reopens a result", async () => {
  const [table, phone] = await tableWith(CAT, { require_confirmation: true });
  phone.tap("We agree", "We agree", "Undo hand 2");
  await phone.sees("The result is confirmed.The match would go on.");
  await phone.sendsEverything();
  assert.equal((await table.matches())[0].status, "finished");
  phone.tap("Yes, undo");
  await phone.sendsEverything();
  assert.equal((await table.matches())[0].status, "playing");
});

test("Play again leaves the last result in view and open to correction, until the next match has a hand", async () => {
  const [table, one, two] = await tableWith(CAT);
  await two.sees("Ona and Jonas won!", ".sheet");
  two.tap("Change 1", "Insert", "Aldona", "2 sevens");
  one.tap("Play again");
  await clock.pass(2000);
  two.tap("Declarers won", "Save the change");
  await two.sendsEverything();
  assert.deepEqual(await table.written(), ["a 2 rams", "b 6 marks", "b 6 marks"]);
  const late = await table.phone();
  for (const phone of [one, late]) await phone.sees("The last match: Ona and Jonas won!");
  late.tap("See it", "Undo", "Yes, undo");
  await one.sees("In play at this table:");
  late.tap("Put it back");
  await one.sees("The last match:");
  one.tap("Everyone passed");
  await two.sees("The next match has begun.");
  assert.equal(two.button("Change"), undefined);
});

for (const signal of [true, false]) {
  test(`an empty match is taken back, ${signal ? "with" : "without"} a signal`, async () => {
    const [table, one, two] = await tableWith(CAT);
    one.signal = signal;
    one.tap("Play again");
    await clock.pass(2000);
    if (signal) two.tap("Open it");
    one.tap("Undo the new match", "Yes, undo");
    one.regainSignal();
    await one.sendsEverything();
    for (const phone of [one, two]) await phone.sees("Play again", ".panel");
    assert.equal((await table.matches()).length, 1);
  });
}

test("hands for a match that another phone took back start it again", async () => {
  const [table, one, two] = await tableWith([]);
  two.signal = false;
  two.sevens("Ona", 1);
  one.tap("Undo the new match", "Yes, undo");
  await one.sees("Who is playing?");
  await clock.pass(500);
  assert.deepEqual(await table.matches(), []);
  two.regainSignal();
  await two.sendsEverything();
  assert.deepEqual(await table.written(), ["b 1 rams"]);
});

for (const [choice, losers, written] of [["They go with", "Aldona", "a 1 rams"], ["They stay with", "Ona", "b 1 rams"]]) {
  test(`new seats are shown first: ${choice}…`, async () => {
    const [table, phone] = await tableWith([sevens("a1", 1)]);
    phone.tap("Seats and first dealer", "Ona:", "Jonas:", "Aldona:", "Petras:");
    phone.tap("Aldona", "Ona", "Petras", "Jonas", "Save the change", choice);
    await phone.sees(`1 ram to ${losers} and`, ".panel .hands");
    await clock.pass(500);
    assert.deepEqual((await table.matches())[0].sides, table.sides);
    phone.tap("Save the change");
    await phone.sendsEverything();
    assert.deepEqual([await table.written(), phone.hands()[0].split(" ")[3]], [[written], losers]);
  });
}

test("a like name is offered first, and a guest is made only with their match", async () => {
  const phone = await (await newTable({ seated: false })).phone();
  const before = await namesInClub();
  for (const typed of ["Onna", "ona", "Oan", "Ona Petraitienė"]) {
    phone.type("search", typed);
    assert.equal(phone.all(".roster button").map(textOf).includes("Ona"), true, typed);
    assert.equal(phone.button("Add a guest"), undefined);
  }
  phone.type("search", "Onna");
  phone.tap("None of these. Add a guest", "Onna: free this seat");
  phone.type("search", "Ona");
  phone.tap("Someone else with this name", "Cancel", "Ona");
  phone.type("search", "Rasa");
  phone.tap("Add a guest: Rasa");
  await clock.pass(2000);
  assert.deepEqual(await namesInClub(), before);
  phone.tap("Only two", "Start the match");
  await phone.sendsEverything();
  assert.deepEqual((await namesInClub()).filter((name) => !before.includes(name)), ["Rasa"]);
});

test("the phone names the event and round that it is scoring, and counts down whatever its own clock says", async () => {
  const table = await newTable({ seated: false });
  const phone = await table.phone({ slowBy: 7 * 3600 * 1000 });
  const event = `events/${(await organiser("POST", `${CLUB}events/`, { name: "Friday", format: "swiss" })).id}/`;
  for (const players of Object.values(table.sides)) {
    await organiser("POST", `${event}entrants/`, { pair: (await organiser("POST", `${CLUB}pairs/`, { players })).id });
  }
  const { id, matches: [drawn] } = await organiser("POST", `${event}rounds/`, { number: 1 });
  const { url } = await organiser("PATCH", `matches/${drawn.id}/`, { table: table.id });
  for (const each of [phone, await new Phone(new URL(url).pathname).load()]) await each.sees("Friday · Round 1");
  assert.equal(phone.text(".countdown"), "");

  const setClock = (change) => organiser("PATCH", `rounds/${id}/`, change);
  await setClock({ ends_at: new Date(clock.now + 630 * 1000).toISOString() });
  await clock.pass(5000);
  assert.match(phone.text(".countdown"), /^Time left: 10:2[4-6]$/);
  phone.signal = false;
  await clock.pass(55000);
  await phone.load();
  await clock.pass(5000);
  assert.match(phone.text(".countdown"), /^Time left: 9:2[4-6]$/);
  phone.regainSignal();
  const { seconds_left } = await setClock({ paused: true });
  await clock.pass(9000);
  assert.equal(phone.text(".countdown"), `The clock is paused at 9:${seconds_left - 540}`);
  await setClock({ ends_at: new Date(clock.now - 1000).toISOString() });
  await phone.sees("Time has been called.");
  assert.equal(phone.text(".countdown"), "");
});

async function looseSheet(names, navigator) {
  const phone = await new Phone("/score/", { navigator }).load();
  for (const [seat, name] of Object.entries(names)) phone.type(seat, name);
  return phone;
}

test("a loose sheet keeps the evening's matches, the score and the debt, and shares them", async () => {
  const asked = [];
  const navigator = { share: async ({ text }) => asked.push(text), storage: { persist: async () => asked.push("persist") } };
  const phone = await looseSheet({ a1: "Ona", b1: "Jonas" }, navigator);
  phone.type("stake_fixed", "0.70");
  phone.tap("Start the match");
  for (const loser of ["Jonas", "Ona", "Jonas"]) {
    phone.loseMatch(loser);
    phone.tap("Play again");
  }
  assert.deepEqual(asked, ["persist"]);
  await (await phone.load()).sees("Ona 2 : 1 JonasJonas to pay Ona: 0.70", ".evening");
  phone.tap("Undo the new match", "Yes, undo", "See it 2", "Change 2", "Correct");
  phone.auction("Jonas", true, "No points");
  phone.tap("Save the change");
  phone.auction("Jonas", true, "No points");
  phone.tap("Share as text");
  assert.match(asked.at(-1), /^Avinas, .+\nOna 2 : 1 Jonas\nJonas to pay Ona: 0.70\n\n1\. Ona won! .+\n2\. Jonas won! .+\n3\. /);
  phone.tap("Clear this evening");
  phone.press("Clear this evening", phone.all(".panel")[0]);
  assert.deepEqual(phone.all(".evening"), []);
});

test("a partner typed as Jonelis is the dummy, and doubles", async () => {
  const phone = await looseSheet({ a1: "Ona", a2: " jonelis", b1: "Jonas" });
  assert.equal(phone.button("Start the match"), undefined);
  phone.type("b2", "Rasa");
  phone.tap("Start the match");
  phone.sevens("Ona", 1);
  assert.deepEqual(phone.hands(), ["2 rams to Jonas and Rasa"]);
});

test("after a change of language nothing stays in the old one", async () => {
  const loose = await looseSheet({ a1: "Ona", b1: "Jonas" });
  loose.tap("Start the match");
  const [table, seated] = await threeHands();
  await organiser("PATCH", table.match, { locked: true });
  for (const phone of [loose, seated]) phone.sevens("Ona", 4);
  await seated.sees("Not accepted.");
  for (const phone of [loose, seated]) {
    await phone.load("lt");
    await clock.pass(1000);
    assert.match(phone.text(), /4 avinus/);
    assert.doesNotMatch(phone.text(), /\b(rams?|Won|Hand|locked|Declared)\b/);
  }
});
