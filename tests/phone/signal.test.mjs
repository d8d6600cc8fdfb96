// No hand is lost or doubled when the signal, the answer, the key or the match goes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clock } from "./browser.mjs";
import { CLUB, Phone, SIX_MARKS_TO_B, newTable, organiser, sevens } from "./table.mjs";

test("a lost answer doubles nothing, and can be undone", async () => {
  const table = await newTable();
  const phone = await table.phone();
  phone.fate = () => "answer lost";
  phone.sevens("Ona", 2);
  await phone.sees("No signal. 1 waiting to be sent");
  await clock.pass(5000);
  assert.deepEqual(await table.written(), ["b 2 rams"]);
  phone.sevens("Ona", 2);
  phone.regainSignal();
  await phone.sendsEverything();
  assert.deepEqual(await table.written(), ["b 2 rams", "b 2 rams"]);

  phone.fate = () => "answer lost";
  phone.auction("Ona");
  await clock.pass(5000);
  assert.equal((await table.written()).length, 3);
  phone.tap("Undo");
  phone.regainSignal();
  await phone.sendsEverything();
  assert.deepEqual(await table.written(), ["b 2 rams", "b 2 rams"]);
});

for (const [what, answer, said] of [
  ["a wifi's sign-in page", { status: 200, text: "<h1>Sign in</h1>" }, "No signal."],
  ["a server in trouble", { status: 503, text: "away" }, "Server trouble."],
]) {
  test(`${what} is not taken for an answer`, async () => {
    const table = await newTable();
    const phone = await table.phone();
    phone.fate = () => answer;
    phone.sevens("Ona", 2);
    await phone.sees(`${said} 1 waiting to be sent`);
    phone.regainSignal();
    await phone.sendsEverything();
    assert.deepEqual(await table.written(), ["b 2 rams"]);
  });
}

test("hands wait for the new card when the key is replaced", async () => {
  const table = await newTable();
  const phone = await table.phone();
  const { url } = await organiser("POST", `tables/${table.id}/rotate-key/`);
  phone.sevens("Ona", 2);
  await phone.sees("This table’s card has been replaced.");
  await phone.sees("Hand 1: 2 rams to Aldona and Petras", ".notice .entries");
  phone.page.close();
  await (await new Phone(new URL(url).pathname, phone).load()).sendsEverything();
  assert.deepEqual(await table.written(), ["b 2 rams"]);
});

test("hands wait while the match is locked, and the next match goes on", async () => {
  const table = await newTable();
  const phone = await table.phone();
  await organiser("PATCH", table.match, { locked: true });
  phone.sevens("Ona", 2);
  await phone.sees("Not accepted. This match is locked.");
  await organiser("PATCH", table.match, { locked: false });
  phone.tap("Try again");
  await phone.sendsEverything();
  assert.deepEqual(await table.written(), ["b 2 rams"]);

  await organiser("PUT", `${table.match}result/`, { winner: "a" });
  const following = await table.seat();
  phone.sevens("Ona", 3);
  await phone.sees("Open it");
  phone.tap("Open it");
  phone.sevens("Ona", 4);
  await phone.sees("Hand 2: 3 rams to Aldona and Petras", ".notice .entries");
  await clock.pass(1000);
  assert.deepEqual(await table.written(following), ["b 4 rams"]);
  phone.tap("Discard");
  await phone.sees("Discard all this for good?Hand 2: 3 rams");
  phone.press("Discard", phone.all(".panel")[0]);
  await phone.sendsEverything();
});

test("a hand that came after the ending can reopen the match", async () => {
  const table = await newTable();
  const phone = await table.phone();
  await organiser("PUT", `${table.match}ruling/`, { kind: "time" });
  await organiser("PUT", `${table.match}end/`, { after: null });
  phone.sevens("Ona", 2);
  await phone.sees("Go on with the match");
  phone.tap("Go on with the match");
  await phone.sendsEverything();
  assert.deepEqual(await table.written(), ["b 2 rams"]);
});

test("agreeing to a result that has changed is reported and not retried", async () => {
  const table = await newTable({ seated: false });
  await organiser("PATCH", CLUB, { require_confirmation: true });
  const match = await table.seat({ hands: [SIX_MARKS_TO_B, SIX_MARKS_TO_B] });
  const phone = await table.phone();
  await organiser("PUT", `${match}hands/${(await organiser("GET", match)).hands[1].id}/`, sevens("a", 1));
  phone.press("We agree", phone.group("Ona and Jonas"));
  await phone.sees("Not accepted. The result is no longer the one that you saw.");
  await phone.sendsEverything();
  await phone.sees("Who declared?");
});

test("a browser that saves nothing says so, and still sends", async () => {
  const table = await newTable();
  const phone = await table.phone({ storage: { get() {}, set() { throw new Error("full"); } } });
  await phone.sees("This browser is not saving anything.");
  phone.sevens("Ona", 2);
  await phone.sendsEverything();
  assert.deepEqual(await table.written(), ["b 2 rams"]);
});
