// How a phone hears of what happens elsewhere.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clock } from "./browser.mjs";
import { newTable, organiser, sevens } from "./table.mjs";

async function follower(options) {
  const table = await newTable();
  const phone = await table.phone(options);
  await clock.pass(2000);
  return { phone, match: table.match, enter: () => organiser("POST", `${table.match}hands/`, sevens("a", 2)) };
}

test("with a stream, a quiet table asks nothing, and a hand shows at once", async () => {
  const { phone, enter } = await follower();
  const asked = [];
  phone.fate = (method, path) => asked.push(path) && "answered";
  await clock.pass(60000);
  assert.deepEqual(asked.filter((path) => !path.includes("/changes/")), []);
  await enter();
  await clock.pass(100);
  assert.equal(phone.hands().length, 1);
});

test("the phone that entered a hand does not fetch its sheet again", async () => {
  const { phone, match } = await follower();
  const tags = [];
  phone.fate = (method, path, headers) => {
    if (method === "GET" && path.includes("/matches/")) tags.push(headers["If-None-Match"]);
    return "answered";
  };
  phone.sevens("Ona", 2);
  await phone.sendsEverything();
  await clock.pass(2000);
  const { version } = await organiser("GET", match);
  assert.deepEqual(tags.map((tag) => tag.split("-")[0]), [`"${version}`]);
});

test("a change is not forgotten when reading it fails", async () => {
  const { phone, enter } = await follower();
  phone.fate = (method, path) => (path.includes("/changes/") ? "answered" : "no signal");
  await enter();
  await phone.sees("No signal");
  phone.fate = () => "answered";
  await phone.sees("Hand 2 ·");
});

test("behind a proxy that holds streams back, it polls", async () => {
  const { phone, enter } = await follower({ proxied: true });
  await enter();
  await clock.pass(1400);
  assert.equal(phone.hands().length, 1);
});

test("a hidden page asks nothing, and catches up when it is shown", async () => {
  const { phone, enter } = await follower();
  const { document, fire } = phone.page;
  fire(Object.assign(document, { hidden: true }), "visibilitychange");
  await clock.pass(500);
  await enter();
  await clock.pass(5000);
  assert.equal(phone.hands().length, 0);
  fire(Object.assign(document, { hidden: false }), "visibilitychange");
  await clock.pass(200);
  assert.equal(phone.hands().length, 1);
});
