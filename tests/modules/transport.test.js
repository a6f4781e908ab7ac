import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, connect, fail, receive } from "#modules/core/transport.js";
import "./with_resolvers.js";

const promisesRun = () => new Promise(setImmediate);

test("a message waits until its line is connected", async () => {
  const reply = ask("early", { text: "one" });
  connect("early", ({ number, text }) => receive("early", { number, text }));
  assert.equal((await reply).text, "one");
});

test("a late reply is not taken for that of a later message", async () => {
  const posted = [];
  connect("late", (message) => posted.push(message));
  ask("late", { text: "one" });
  const reply = ask("late", { text: "two" });
  await promisesRun();
  for (const message of posted) receive("late", message);
  assert.equal((await reply).text, "two");
});

test("a failure ends the wait on its own line alone", async () => {
  const [view, action] = [ask("view", {}), ask("action", {})];
  fail("view", "No server.");
  receive("action", { number: 1 });
  assert.deepEqual([await view, await action], [{ fault: "No server." }, { number: 1 }]);
});
